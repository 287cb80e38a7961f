"""Puts the subjects that people have labelled to further judges, so that they can be compared side by side."""

from collections.abc import Collection, Iterator, Sequence
from typing import Any

from hoofbeats.benchmarks.base import Source
from hoofbeats.calibration.units import as_clinicians_say
from hoofbeats.evaluation.privacy import check_destination
from hoofbeats.grading import rubric
from hoofbeats.grading.judge import Judge, Question
from hoofbeats.grading.judged_diagnoses import about_pair
from hoofbeats.grading.overrides import RELATION
from hoofbeats.study.labels import Verdicts
from hoofbeats.study.subjects import MATCH, Kind, Subject

_COUNTS_AS_A_MATCH = {"same_or_broader": ("same", "broader"), "match": ("same", "broader", "narrower")}


def on_its_scale(subject: Subject, relation: str) -> dict[str, str]:
    """A relation as the answer to a subject's own question."""
    if subject.kind is Kind.MATCH:
        return {MATCH: "yes" if relation in _COUNTS_AS_A_MATCH.get(subject.scale, ("same",)) else "no"}
    return {RELATION: as_clinicians_say(relation)}


def ask_judge(judge: Judge, subjects: Sequence[Subject], allowed_hosts: Collection[str]) -> Verdicts:
    check_destination(Source("", {}, any(subject.private for subject in subjects)), judge.backend, allowed_hosts)
    asked = [(subject, *question) for subject in subjects for question in _questions(subject)]
    verdicts: Verdicts = {}
    for (subject, name, _), verdict in zip(asked, judge.ask([question for *_, question in asked]), strict=True):
        if isinstance(verdict, rubric.Verdict):
            verdicts.setdefault(subject.id, {})[name] = rubric.MET if verdict.criteria_met else rubric.NOT_MET
        elif verdict:
            verdicts[subject.id] = on_its_scale(subject, verdict.relation)
    return verdicts


def _questions(subject: Subject) -> Iterator[tuple[str, Question[Any]]]:
    if subject.kind in (Kind.DIAGNOSIS, Kind.MATCH):
        yield RELATION, about_pair(" or ".join([subject.gold, *subject.also_accepted]), subject.prediction)
    case = "\n\n".join(message.text for message in subject.messages)
    for number, criterion in enumerate(subject.criteria, 1):
        asked = rubric.Criterion("", "", criterion.text, -1 if criterion.is_error else 1)
        yield str(number), asked.question(case, subject.prediction)
