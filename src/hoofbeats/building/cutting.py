"""Cuts a story before its confirming tests and before its diagnosis, and keeps the captions that give nothing away."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from hoofbeats.answers.patterns import any_of
from hoofbeats.building.drafts import Draft
from hoofbeats.building.giveaways import Giveaways

_CONFIRMING = re.compile(
    any_of(
        r"biops\w+ histo(?:patho)?log\w+ patholog(?:y|ical)_(?:exam|report|show"
        r"|reveal)\w* immuno(?:histo|cyto|stain|fluor|phenotyp)\w+",
        r"cytolog\w+ aspirat(?:e|ion)\b microscop\w+ (?:genetic|molecular|mutation(?:al)?|DNA"
        r"|gene)_(?:test|analys|stud|panel)\w* sequenc(?:ing|ed)",
        r"karyotyp\w+ cultures?\b serolog\w+ PCR\b flow_cytometry enzyme_(?:assay"
        r"|activity) electrophoresis angiogra\w+ autopsy",
    ),
    re.I,
)
_A_TEST = re.compile(
    r"\b(?:CT|MRI?|PET|ECG|EEG|scan|imaging|laboratory|\w+(?:graphy|gram|scopy|sound)|radiograph|x-ray|levels?|tests?)\b",
    re.I,
)
_AFTERWARDS = re.compile(
    any_of(
        r"(?:was|were)_(?:\w+ly_)?discharged post-?operativ\w+ (?:at|on"
        r"|during)_(?:\S+_){0,3}follow-?up uneventful\w* recovered",
        r"(?:was|were)_(?:\w+ly_|then_)?(?:started|commenced|begun|initiated|treated)\b died passed_away",
    ),
    re.I,
)
_ANNOUNCES = re.compile(
    r"\b(?:final|definitive) diagnosis|\bdiagnosis (?:of .{3,90} )?was (?:\w+ )?(?:made"
    r"|confirmed|established)|\bconfirm\w+ the diagnosis",
    re.I,
)
_REFERENCE = re.compile(r"\b(Fig(?:ure)?s?\.?|Tables?)\s*((?:\d+[a-z]?(?:\(\w\))?(?:[,–-]\s?|,? and )?)+)", re.I)
_OPENING_WORDS = 60
"""So many words of a story are the history, where earlier tests and treatments belong."""


class Cuts(NamedTuple):
    """Positions of sentences."""

    first_confirming_test: int
    first_diagnosis: int


def cuts_by_rule(story: Sequence[str], giveaways: Giveaways) -> Cuts:
    """A story that never names its diagnosis ends where treatment starts after a test."""
    opening = next((at for at in range(len(story)) if _words(story[:at]) >= _OPENING_WORDS), len(story))
    named = next(
        (at for at, one in enumerate(story) if giveaways.any_in(one) or (at >= opening and _ANNOUNCES.search(one))),
        len(story),
    )
    confirming = [at for at in range(opening, named) if _CONFIRMING.search(story[at])]
    tests = confirming or [at for at in range(opening, named) if _A_TEST.search(story[at])]
    # Treatment that precedes the last test is part of the puzzle.
    last_test = (tests[0] if named == len(story) else tests[-1]) if tests else opening
    end = next((at for at in range(last_test + 1, named) if _AFTERWARDS.search(story[at])), named)
    return Cuts(min(end, confirming[0] if confirming else tests[-1] if tests else end), end)


def cut(draft: Draft, story: Sequence[str], cuts: Cuts, giveaways: Giveaways, fewest_words: int) -> str | None:
    """Fill in the draft's two parts, or say why that cannot be done. Rules have the last word on leaks."""
    leaking = [at for at, sentence in enumerate(story) if giveaways.any_in(sentence)]
    end = min([cuts.first_diagnosis, *leaking])
    kept = list(story[:end])
    # A record may name the gold in a heading or a problem list and then go on to present the patient.
    if draft.private and _words(kept) < fewest_words:
        end = min(
            [
                len(story),
                *(at for at in leaking if _words(story[:at]) >= 2 * fewest_words),
                *(at for at in range(len(story)) if at > end and _AFTERWARDS.search(story[at])),
            ]
        )
        kept = ["" if at in leaking else sentence for at, sentence in enumerate(story[:end])]
    if _words(kept) < fewest_words:
        return f"under {fewest_words} words {'come before the diagnosis is named' if leaking else 'of case text'}"
    split = min(cuts.first_confirming_test, end)
    split = split if _words(kept[:split]) >= fewest_words else end
    shown: set[str] = set()
    draft.screening, draft.test_results = (
        _with_captions("".join(part).strip(), draft, giveaways, shown) for part in (kept[:split], kept[split:])
    )
    return None


def _with_captions(text: str, draft: Draft, giveaways: Giveaways, shown: set[str]) -> str:
    lines = [text]
    for kind, numbers in _REFERENCE.findall(text):
        for name in (f"{'Table' if kind[0] in 'Tt' else 'Figure'} {number}" for number in re.findall(r"\d+", numbers)):
            if name in draft.captions and name not in shown and not giveaways.any_in(draft.captions[name]):
                lines.append(f"{name}: {draft.captions[name]}")
            shown.add(name)
    return "\n\n".join(lines)


def _words(story: Sequence[str]) -> int:
    return sum(len(sentence.split()) for sentence in story)
