"""RareArena's question, and its grading under the original rule and the strict one."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Source
from hoofbeats.benchmarks.rarearena.rows import ORPHA_ID
from hoofbeats.benchmarks.rarearena.strict_rule import Accepted, StrictRule
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tasks.by_name import Named, ranges
from hoofbeats.benchmarks.tasks.differential import LENGTH, Differential, scores_by_depth, with_verdicts
from hoofbeats.grading.diagnosis import Relation
from hoofbeats.grading.graders import Graders
from hoofbeats.grading.judge import Judge
from hoofbeats.grading.judged_diagnoses import about_list
from hoofbeats.records import MISSING, Case, Generate, Item, Outcome, Ruling

_STRICT = "_strict"
_PAPER_SETTINGS = {"temperature": 0.1, "max_tokens": 4096}
_Points = tuple[int, int, int]
"""A strict score: the least that it could be, as graded, and the most."""


class RareDifferential(Differential):
    def __init__(
        self, name: str, source: Source, cases: Sequence[Case], setup: Setup, strict: StrictRule | None
    ) -> None:
        super().__init__(name, source, cases, setup)
        self._strict = strict
        if strict:
            self.rules = ("", _STRICT)
            self.featured = (*self.featured, "top1_strict_total", "top5_strict_total")
        if self.as_in_paper:
            # The authors' scripts wrote no row for these, and divided by the rows present.
            self.dropped = MISSING | {Outcome.FILTERED}

    def prompt_name(self) -> str:
        return "rare-differential"

    def request(self, case: Case, text: str) -> Generate:
        request = super().request(case, text)
        return replace(request, **_PAPER_SETTINGS) if self.as_in_paper else request

    def disease_of(self, item: Item) -> str:
        return item.groups[ORPHA_ID][0] if ORPHA_ID in item.groups else super().disease_of(item)

    def graded_by(self, graders: Graders) -> dict[str, Any]:
        return super().graded_by(graders) | ({"strict_rule": self._strict.sha256} if self._strict else {})

    def grade(self, answers: list[Named], graders: Graders) -> list[Item]:
        if self.as_in_paper and graders.judge:
            return self._judged_whole(answers, graders.judge)
        items = super().grade(answers, graders)
        if not self._strict:
            return items
        grader = graders.offline()

        @cache
        def sameness(reference: str, name: str) -> bool | None:
            """None where they are probably the same."""
            verdict = grader.grade(reference, name)
            return verdict.relation is Relation.SAME and (verdict.certain or None)

        return [
            _with_strict(
                item,
                [_strict_points(ruling, self._accepted(answer.case), sameness) for ruling in item.grade.rulings],
            )
            for item, answer in zip(items, answers, strict=True)
        ]

    def _accepted(self, case: Case) -> Accepted:
        return self._strict.accepted(case) if self._strict else Accepted(case.gold, ())

    def _judged_whole(self, answers: list[Named], judge: Judge) -> list[Item]:
        """The judge reads each reply itself."""
        written = [answer for answer in answers if answer.text]
        questions = [about_list(answer.case.gold, *self._accepted(answer.case), answer.text) for answer in written]
        verdicts = iter(judge.ask(questions))
        items = []
        for _, item, _, text in answers:
            judged = next(verdicts) if text else []
            if judged is None:
                items.append(replace(item, outcome=Outcome.UNGRADED))
            elif judged:
                names, relations, points = zip(*judged[:LENGTH], strict=True)
                answered = with_verdicts(replace(item, outcome=Outcome.ANSWERED, answer=names), names, relations)
                items.append(_with_strict(answered, [(point,) * 3 for point in points]))
            else:
                items.append(replace(item, outcome=Outcome.UNPARSED, answer=None) if item.answer else item)
        return items


def _strict_points(ruling: Ruling, accepted: Accepted, sameness: Callable[[str, str], bool | None]) -> _Points:
    is_gold = ruling.verdict == Relation.SAME
    least, points, most = 2 * (is_gold and ruling.certain), 2 * is_gold, 2 * (is_gold or not ruling.certain)
    for worth, reference in ((2, accepted.official_name), *((1, parent) for parent in accepted.parents)):
        if least < worth and (same := sameness(reference, ruling.subject)) is not False:
            least, points, most = max(least, worth * bool(same)), max(points, worth), max(most, worth)
    return least, points, most


def _with_strict(item: Item, points: Sequence[_Points]) -> Item:
    if not any(most for _, _, most in points):
        return item
    least, graded, most = (scores_by_depth(column, _STRICT) for column in zip(*points, strict=True))
    bounds = item.grade.bounds if least is most else item.grade.bounds | ranges([least, graded, most])
    return replace(item, grade=replace(item.grade, scores=item.grade.scores | graded, bounds=bounds))
