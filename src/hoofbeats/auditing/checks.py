"""Every check, in the order in which they are shown, each with what it tells the user."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby

from hoofbeats.auditing import balance, debris, meanings, screening
from hoofbeats.auditing.blind import BlindScore
from hoofbeats.auditing.findings import Finding
from hoofbeats.auditing.training import overlap
from hoofbeats.benchmarks.options import comparable
from hoofbeats.records import Case

_Hits = Iterable[tuple[Case, str]]
_UNFIT = " The audited score leaves these out."
_CUES_NAMED = 3


def blind_findings(blind: BlindScore, restyled: float | None) -> Iterator[Finding]:
    if blind.beats_chance:
        message = f"The options give the gold away: {blind.accuracy:.1%} are solved without the case"
        message += (
            "." if restyled is None else f", and {restyled:.1%} once the fair protocol has put them in one style."
        )
        yield Finding("blind_solver", len(blind.solved), blind.solved, message)
    families = list(dict.fromkeys(cue.family for cue in blind.cues))
    for family, group in groupby(
        sorted(blind.cues, key=lambda cue: families.index(cue.family)), lambda cue: cue.family
    ):
        cues = list(group)[:_CUES_NAMED]
        first, *others = (f"that {cue.description} scores {cue.accuracy:.1%}" for cue in cues)
        helped: dict[str, str] = {}
        for cue in cues:
            helped |= {name: f"the gold {cue.description}" for name in cue.ids if name not in helped}
        message = "; one ".join([f"Picking an option {first}", *others]) + f". Chance is {blind.chance:.1%}."
        yield Finding(f"cue_{family}", len(helped), list(helped), message, helped)


def row_findings(cases: Sequence[Case], *, diagnoses: bool) -> tuple[list[Finding], set[str]]:
    """The findings, and the ids of the unfit rows. `diagnoses` is false where the golds are answers of another kind."""
    with_options = [case for case in cases if case.options]
    hits = screening.screen(cases, with_options=bool(with_options), diagnoses=diagnoses)
    unfit = {case.id for rows in hits.values() for case, _ in rows}
    hits["duplicate"] = _with_originals(hits["duplicate"], cases)
    if diagnoses:
        hits["leak_synonym"] = _beyond(hits["leak"], meanings.other_names_in_text(cases))
    if diagnoses and with_options:
        same, hits["distractor_related"] = meanings.kindred_distractors(with_options)
        hits["distractor_synonym"] = _beyond(hits["distractor_equals_gold"], same)
        hits["missing_options"] = list(balance.fewer_options(cases))
    hits["maybe_cut_off"] = list(debris.unfinished(cases))
    hits["scraping_debris"] = list(debris.debris(cases))
    hits["several_patients"] = list(debris.several_patients(cases))
    findings = [_finding(check, message, hits[check]) for check, message in _MESSAGES.items() if hits.get(check)]
    findings += [_finding("answer_position", *skew) for skew in balance.answer_position(cases)]
    findings += [_finding("class_imbalance", *skew) for skew in balance.class_imbalance(cases)]
    return findings, unfit


def training_findings(cases: Sequence[Case], training: str) -> Iterator[Finding]:
    if shares := overlap({case.id: case.text for case in cases}, training):
        hits = [(case, f"about {shares[case.id]:.0%} of it") for case in cases if case.id in shares]
        yield _finding("training_overlap", "The training data holds at least half of the case's wording.", hits)


_MESSAGES = {
    "leak": "The text names the gold diagnosis, or has the abbreviation that the gold gives for it." + _UNFIT,
    "leak_synonym": "The text has a synonym or a usual abbreviation of the gold diagnosis, or names its main disease.",
    "distractor_equals_gold": "A distractor is the gold, but for spelling or a word such as 'unspecified'." + _UNFIT,
    "distractor_synonym": "A distractor is another name for the gold.",
    "distractor_related": "A distractor is a parent or a subtype of the gold, so that it may be right too.",
    "bad_gold": "The gold is empty, a placeholder, or a list of problems and not one diagnosis." + _UNFIT,
    "bad_options": "An option is empty or repeated, or the gold is not among them." + _UNFIT,
    "missing_options": "The row has fewer options than most, so a guess is more often right.",
    "empty_case": "The row has neither text nor images." + _UNFIT,
    "duplicate": "Rows have the same or nearly the same text. The audited score keeps only the first of them.",
    "cut_off": "The text is cut off: it stops inside a word or a sentence." + _UNFIT,
    "maybe_cut_off": "The text does not end as a sentence does, as most others do. It may be cut off.",
    "scraping_debris": "The text has scraping debris: a web page's link text, markup, or garbled characters.",
    "several_patients": "The text speaks of a second case or patient, though the row has one gold.",
}


def _finding(check: str, message: str, hits: _Hits) -> Finding:
    seen: dict[str, str] = {}
    for case, evidence in hits:
        seen.setdefault(case.id, " ".join(evidence.split())[:160])
    return Finding(check, len(seen), list(seen), message, {name: text for name, text in seen.items() if text})


def _beyond(known: _Hits, hits: _Hits) -> list[tuple[Case, str]]:
    named = {case.id for case, _ in known}
    return [(case, evidence) for case, evidence in hits if case.id not in named]


def _with_originals(repeats: _Hits, cases: Sequence[Case]) -> list[tuple[Case, str]]:
    by_id = {case.id: case for case in cases}
    hits = []
    for copy, name in repeats:
        conflict = ", with another gold" * (comparable(copy.gold) != comparable(by_id[name].gold))
        hits += [(by_id[name], f"repeated by {copy.id}{conflict}"), (copy, f"repeats {name}{conflict}")]
    return hits
