"""What the two tasks that have options share."""

from collections import Counter
from collections.abc import Sequence

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.options import fault_in, in_plain_style, shuffled
from hoofbeats.benchmarks.tasks.single_case import NO_CASE, CaseTask
from hoofbeats.grading.graders import Graders
from hoofbeats.records import Case, Item


class WithOptions(CaseTask[Item]):
    controls = (NO_CASE,)
    keeps_published_order = False

    def usable(self, cases: Sequence[Case]) -> Sequence[Case]:
        if not any(len(case.options) > 1 for case in cases):
            raise Unavailable(f"{self.title} needs options, and this data has no distractors.")
        kept = super().usable(cases)
        if not self.as_in_paper:
            kept = [replace(case, options=tuple(map(in_plain_style, case.options))) for case in kept]
        elif self.keeps_published_order:
            return kept
        return [shuffled(case, self.setup.seed) for case in kept]

    def fault(self, case: Case) -> str | None:
        return super().fault(case) or ("no distractors" if len(case.options) < 2 else fault_in(case.options))

    def commonest_position(self) -> int:
        return Counter(case.gold_index for case in self.cases).most_common(1)[0][0]

    def grade(self, answers: list[Item], graders: Graders) -> list[Item]:
        """Reading an option has already graded it."""
        return answers
