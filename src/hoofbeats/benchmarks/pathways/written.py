"""Keys for answers in the model's own words: a short answer, a diagnosis, or prose under a rubric."""

import itertools
from collections.abc import Mapping, Sequence
from typing import Any, Self

from hoofbeats.answers.differential import read_diagnosis
from hoofbeats.answers.short import names_only, read_short_answer, wording
from hoofbeats.benchmarks.pathways.keys import Key, Mark, Reading, Sheet
from hoofbeats.benchmarks.visible import Visible
from hoofbeats.errors import InputError
from hoofbeats.grading import rubric
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.rubric import Criterion, Rubric, Verdict
from hoofbeats.records import Grade, Ruling

ACCURACY = "accuracy"
REQUIREMENT_UNMET = "requirement unmet"
_IN_DOUBT = {ACCURACY: (0.0, 1.0)}


class ShortAnswer(Key):
    """The same words settle it. Other wording goes to the judge, or without one is marked as uncertain."""

    def __init__(self, accepted: Sequence[str], wrong: Sequence[str] = ()) -> None:
        self.gold = " or ".join(accepted)
        self._accepted = accepted
        self._known = [*accepted, *wrong]

    @property
    def accepted(self) -> Sequence[str]:
        return self._accepted

    def read(self, visible: Visible) -> Reading:
        return Reading(None if visible.ended else read_short_answer(visible.text))

    def mark(self, reading: Reading) -> Mark:
        if reading.answer is None:
            return Mark(False)
        known = list(map(wording, self._known))
        if (words := wording(reading.answer)) in known:
            return Mark(known.index(words) < len(self._accepted))
        named = names_only(reading.answer, self._known)
        return Mark(named is not None and named < len(self._accepted), Grade(bounds=_IN_DOUBT))

    @classmethod
    def mark_all(cls, work: Sequence[tuple[Self, Sheet]], graders: Graders) -> list[Mark]:
        marks = super().mark_all(work, graders)
        if graders.judge:
            unsure = {at: work[at][0]._criterion() for at, mark in enumerate(marks) if mark.grade.bounds}
            questions = [
                one.question(work[at][1].prompt, work[at][1].reading.answer or "") for at, one in unsure.items()
            ]
            for (at, criterion), verdict in zip(unsure.items(), graders.judge.ask(questions), strict=True):
                grade = Grade(rulings=(criterion.ruling(verdict),))
                marks[at] = Mark(bool(verdict and verdict.criteria_met), grade, graded=verdict is not None)
        return marks

    @classmethod
    def graded_by(cls, graders: Graders) -> dict[str, Any]:
        return _judge(graders, "answers in other words")

    def _criterion(self) -> Criterion:
        return Criterion("", "", f"Commits to this answer, or to one with the same meaning: {self.gold}", 1)


class Diagnosis(ShortAnswer):
    """Graded as any other diagnosis is: right if it is the same disease as one that is accepted."""

    def read(self, visible: Visible) -> Reading:
        if visible.ended:
            return Reading(None)
        short = read_short_answer(visible.text)
        return Reading(short if self._is_verbatim(short) else read_diagnosis(visible.text))

    @classmethod
    def mark_all(cls, work: Sequence[tuple[Self, Sheet]], graders: Graders) -> list[Mark]:
        pairs = [key._pairs(sheet.reading.answer) for key, sheet in work]
        verdicts = graders.diagnoses(itertools.chain(*pairs)) if any(pairs) else {}
        marks = []
        for (_, sheet), own in zip(work, pairs, strict=True):
            rulings = [
                Ruling(pair[1], one.relation, one.reason, one.certain) for pair in own if (one := verdicts[pair])
            ]
            same = sorted((ruling for ruling in rulings if ruling.verdict == "same"), key=lambda one: not one.certain)
            deciding = same[:1] or sorted(rulings, key=lambda one: one.certain)[:1]
            grade = Grade(bounds={} if all(one.certain for one in deciding) else _IN_DOUBT, rulings=tuple(deciding))
            is_verbatim = sheet.reading.answer is not None and not own
            marks.append(Mark(is_verbatim or bool(same), grade, graded=bool(same) or len(rulings) == len(own)))
        return marks

    @classmethod
    def graded_by(cls, graders: Graders) -> dict[str, Any]:
        return graders.describe_diagnoses()

    def _is_verbatim(self, answer: str | None) -> bool:
        return answer is not None and wording(answer) in map(wording, self.accepted)

    def _pairs(self, answer: str | None) -> list[tuple[str, str]]:
        return [] if answer is None or self._is_verbatim(answer) else [(gold, answer) for gold in self.accepted]


class Prose(Key):
    """Right if it meets every essential requirement of its rubric and makes no major error."""

    request = "prose"

    def __init__(self, scheme: Rubric) -> None:
        self.rubric = scheme
        self.gold = " ".join(one.text for one in scheme.criteria if one.essential and not one.is_error)
        self.imported: Mapping[str, Verdict | None] | None = None
        """Verdicts made elsewhere, by criterion."""

    def read(self, visible: Visible) -> Reading:
        return Reading(None if visible.ended else visible.text or None)

    def read_officially(self, reply: str) -> Reading | None:
        """The official judge is shown the whole reply, reasoning included."""
        return Reading(reply.strip())

    @classmethod
    def mark_all(cls, work: Sequence[tuple[Self, Sheet]], graders: Graders) -> list[Mark]:
        verdicts = [key._known_verdicts(sheet, has_judge=graders.judge is not None) for key, sheet in work]
        if graders.judge:
            unsettled = [
                (own, at, question)
                for (key, sheet), own in zip(work, verdicts, strict=True)
                if None in own
                for at, question in enumerate(key.rubric.questions(sheet.prompt, sheet.reading.answer or ""))
                if own[at] is None
            ]
            judged = graders.judge.ask([question for _, _, question in unsettled])
            for (own, at, _), verdict in zip(unsettled, judged, strict=True):
                own[at] = verdict
        return [key._mark(own, sheet, graders) for (key, sheet), own in zip(work, verdicts, strict=True)]

    @classmethod
    def graded_by(cls, graders: Graders) -> dict[str, Any]:
        return _judge(graders, "every criterion")

    def _known_verdicts(self, sheet: Sheet, *, has_judge: bool) -> list[Verdict | None]:
        criteria = self.rubric.criteria
        if sheet.reading.answer is None or not (sheet.reading.answer or self.imported is not None):
            return [Verdict(False, "There is no answer.")] * len(criteria)
        if self.imported is None and not has_judge:
            raise InputError("A rubric needs verdicts. Name a model with --judge, or a file with --judgments.")
        return [(self.imported or {}).get(criterion.id) for criterion in criteria]

    def _mark(self, verdicts: Sequence[Verdict | None], sheet: Sheet, graders: Graders) -> Mark:
        judged = tuple(map(Criterion.ruling, self.rubric.criteria, verdicts))
        rulings = graders.criteria(sheet.reading.answer, judged) if sheet.reading.answer else judged
        failed = self.rubric.failed(rulings)
        return Mark(
            bool(sheet.reading.answer) and not failed,
            self.rubric.grade(rulings),
            graded=all(ruling.verdict != rubric.NO_VERDICT for ruling in rulings),
            failure=REQUIREMENT_UNMET if any(not criterion.is_error for criterion in failed) else None,
            details={**self.rubric.details(), "case": sheet.prompt},
        )


def _judge(graders: Graders, scope: str) -> dict[str, Any]:
    return {"judge": {**graders.judge.description, "prompt": rubric.VERSION, "scope": scope}} if graders.judge else {}
