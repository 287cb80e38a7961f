"""What the two tasks that have options share."""

from collections import Counter
from collections.abc import Sequence
from string import ascii_uppercase

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.options import comparable, fault_in, in_plain_style, shuffled
from hoofbeats.benchmarks.tasks.single_case import NO_CASE, CaseTask
from hoofbeats.digests import seeded_number
from hoofbeats.grading.graders import Graders
from hoofbeats.records import Case, Item


class WithOptions(CaseTask[Item]):
    controls: tuple[str, ...] = (NO_CASE,)
    keeps_published_order = False

    @property
    def most_options(self) -> int:
        return len(ascii_uppercase)

    def usable(self, cases: Sequence[Case]) -> Sequence[Case]:
        if not any(len(case.options) > 1 for case in cases):
            raise Unavailable(f"{self.title} needs options, and this data has no distractors.")
        kept = super().usable(cases)
        if not self.as_in_paper:
            kept = [replace(case, options=tuple(map(in_plain_style, case.options))) for case in kept]
        elif self.keeps_published_order:
            return kept
        return [shuffled(case, self._seed(case)) for case in kept]

    def _seed(self, case: Case) -> int:
        """Cases that differ only in their images must not all get one order."""
        return seeded_number(self.setup.seed, case.images[0].sha256) if case.images else self.setup.seed

    def obstacle(self, case: Case) -> str | None:
        if len(case.options) < 2:
            return "no distractors"
        if len(case.options) > self.most_options:
            return f"over {self.most_options} options"
        return None if has_its_gold(case) else "gold not among the options"

    def fault(self, case: Case) -> str | None:
        return super().fault(case) or fault_in(case.options)

    def commonest_position(self) -> int:
        return Counter(case.gold_index for case in self.cases).most_common(1)[0][0]

    def grade(self, answers: list[Item], graders: Graders) -> list[Item]:
        """Reading an option has already graded it."""
        return answers


def has_its_gold(case: Case) -> bool:
    return case.options[case.gold_index] == case.gold or _is_accepted(case, case.gold_index)


def is_right(case: Case, chosen: int) -> bool:
    return chosen == case.gold_index or (bool(case.also_accepted) and _is_accepted(case, chosen))


def _is_accepted(case: Case, position: int) -> bool:
    return comparable(case.options[position]) in map(comparable, (case.gold, *case.also_accepted))
