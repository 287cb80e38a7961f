"""Everything of each kind that could be drawn. A subject's material is read only once it is."""

import math
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

from msgspec.structs import replace

from hoofbeats.answers.reasoning import split_reasoning
from hoofbeats.benchmarks.disciplines import infer_disciplines
from hoofbeats.benchmarks.setup import WHOLE_CASE
from hoofbeats.building.outputs import BuiltCase, read_built
from hoofbeats.calibration.units import Graded, Unit
from hoofbeats.comparison.lineups import line_up
from hoofbeats.digests import digest, seeded_number
from hoofbeats.grading.overrides import accepted_too
from hoofbeats.grading.rubric import Rubric
from hoofbeats.records import Generate, Item, Message, Outcome
from hoofbeats.results import Result
from hoofbeats.study import Study
from hoofbeats.study.subjects import Contender, Criterion, Kind, Subject

_IN_OWN_WORDS = ("open", "differential", "rds", "rdc", "consult")


class Candidate(NamedTuple):
    id: str
    kind: Kind
    stratum: str
    subject: Callable[[], Subject]


def graded_answers(study: Study, graded: Sequence[Graded]) -> Iterator[Candidate]:
    """A label that settles many items is worth more, so such units have strata of their own."""
    shared: Counter[str] = Counter()
    for one in graded:
        shared |= Counter(unit.id for unit in one.units if unit)
    # Private results come first, so that a pair which both kinds of result hold is treated as private.
    for result, items, units in sorted(graded, key=lambda one: not one.result.private):
        for item, unit in zip(items, units, strict=True):
            if unit:
                stratum = f"x{4 ** int(math.log2(shared[unit.id]) // 2)} {unit.stratum}"
                yield Candidate(unit.id, unit.kind, stratum, partial(_graded_answer, study, result, item, unit))


def contests(study: Study, results: Sequence[Result], seed: int) -> Iterator[Candidate]:
    """For each case, two of the models that answered it, drawn and ordered by the seed."""
    asked = [one for one in results if one.task in _IN_OWN_WORDS and one.reveal == WHOLE_CASE and not one.control]
    for lineup in line_up([one for one in asked if one.provenance.prompt["name"] != "unknown"], pool=False):
        answers: dict[str, list[tuple[str, Item]]] = {}
        for model, result in lineup.models.items():
            for item in study.scores.items(result) if result.provenance.model["provider"] != "baseline" else ():
                if item.outcome is Outcome.ANSWERED and not item.repeat:
                    answers.setdefault(item.id, []).append((model, item))
        for case, own in answers.items():
            pair = sorted(own, key=lambda answer: seeded_number(seed, case, answer[0]))[:2]
            if len(pair) == 2:
                name = digest(
                    Kind.ARENA,
                    lineup.first.provenance.data["sha256"],
                    case,
                    lineup.first.task,
                    [model for model, _ in pair],
                ).hex()
                yield Candidate(name, Kind.ARENA, lineup.title, partial(_contest, study, name, lineup.first, pair))


def built_cases(folder: Path) -> Iterator[Candidate]:
    built = read_built(folder)
    for case in built.cases:
        name = case_subject_id(case)
        subject = Subject(
            name,
            Kind.CASE,
            built.manifest.private,
            str(folder.resolve()),
            case.id,
            messages=(Message("user", case.case),),
            gold=case.diagnosis,
            distractors=case.distractors,
            source_text=built.originals.get(case.id, ""),
        )
        yield Candidate(name, Kind.CASE, "built", partial(_given, subject))


def case_subject_id(case: BuiltCase) -> str:
    """A verdict holds only for the very text that was seen."""
    return digest(Kind.CASE, case.id, case.case, case.diagnosis, case.distractors).hex()


def _given(subject: Subject) -> Subject:
    return subject


def _about(study: Study, name: str, kind: Kind, result: Result, item: Item) -> Subject:
    request = study.replies.exchange(item.reply_id)[0]
    messages = request.messages if isinstance(request, Generate) else ()
    if not messages and (case := item.details.get("case")):
        messages = (Message("user", str(case)),)
    return Subject(name, kind, result.private, result.benchmark, item.id, item.cluster or item.id, messages, item.gold)


def _graded_answer(study: Study, result: Result, item: Item, unit: Unit) -> Subject:
    subject = _about(study, unit.id, unit.kind, result, item)
    if unit.kind is Kind.DIAGNOSIS:
        return replace(subject, prediction=item.grade.rulings[0].subject, also_accepted=accepted_too(item))
    criteria = tuple(Criterion(one.text, one.is_error) for one in Rubric.of(item).criteria)
    return replace(subject, gold="", prediction=str(item.answer), criteria=criteria)


def _contest(study: Study, name: str, result: Result, pair: Sequence[tuple[str, Item]]) -> Subject:
    contenders = []
    for model, item in pair:
        reply = study.replies.exchange(item.reply_id)[1]
        text, reasoning, _ = split_reasoning(reply.text)
        contenders.append(Contender(model, text, reply.reasoning or reasoning, reply.trace))
    categories = item.groups.get("category") or item.groups.get("discipline") or item.groups.get("tag")
    categories = categories or (infer_disciplines([item.gold])[item.gold],)
    return replace(_about(study, name, Kind.ARENA, result, item), contenders=tuple(contenders), categories=categories)
