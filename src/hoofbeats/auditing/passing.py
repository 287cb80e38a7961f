"""The quick checks that every run makes, so that a result can show its score on the rows that pass them."""

from typing import Any, NamedTuple

from hoofbeats.auditing.screening import screen
from hoofbeats.benchmarks.base import Task
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.benchmarks.tasks.with_options import WithOptions
from hoofbeats.results import SCALED, Metric

_FAULTS = {
    "leak": "name the answer in their text",
    "empty_case": "have no text",
    "cut_off": "stop in mid-sentence",
    "duplicate": "repeat an earlier row",
    "bad_gold": "have no usable gold",
    "bad_options": "have an empty or repeated option",
    "distractor_equals_gold": "have a distractor that means the gold",
}
_FEWEST_ROWS, _TELLING_SHARE = 10, 0.5


class Screening(NamedTuple):
    unfit: frozenset[str] | None
    """None where the task has nothing that can be audited."""
    warnings: list[str]

    def touches(self, tally: Tally) -> bool:
        return bool(self.unfit) and any(item.id in (self.unfit or ()) for item in tally.items)

    def score(self, task: Task[Any, Any], tally: Tally) -> dict[str, Metric]:
        """The headline metric on the rows that pass. A patient's whole pathway fails with any of its steps."""
        if self.unfit is None:
            return {}
        spoilt = {item.cluster for item in tally.items if item.id in self.unfit} if not tally.weights.all() else ()
        passes = [item.id not in self.unfit and item.cluster not in spoilt for item in tally.items]
        if not any(passes):
            return {}
        metric = tally.mean(task.primary, share=not task.primary.startswith(SCALED), weights=tally.weights * passes)
        return {f"{task.primary}_audited": metric}


def screen_task(task: Task[Any, Any]) -> Screening:
    asked = {case.id for case in task.cases}
    cases = [case for case in task.published if case.id in asked or not task.has_diagnoses]
    if not cases:
        return Screening(None, [])
    with_options = isinstance(task, WithOptions) or not task.has_diagnoses
    found = screen(cases, with_options=with_options, diagnoses=task.has_diagnoses)
    # Replies made elsewhere may be scored against a file of golds alone.
    if not any(case.text for case in cases):
        found = {name: hits for name, hits in found.items() if name not in ("empty_case", "duplicate")}
    counts = {name: len({case.id for case, _ in hits}) for name, hits in found.items() if hits}
    warnings = [f"{count:,} of {len(cases):,} rows {_FAULTS[name]}." for name, count in counts.items()]
    if with_options and task.has_diagnoses and task.setup.protocol == "paper" and len(cases) >= _FEWEST_ROWS:
        told = sum(
            [option.endswith(".") for option in case.options].count(True) == 1 and case.gold.endswith(".")
            for case in cases
        )
        if told > _TELLING_SHARE * len(cases):
            warnings.append(f"In {told:,} of {len(cases):,} rows, only the right option ends in a full stop.")
    return Screening(frozenset(case.id for hits in found.values() for case, _ in hits), warnings)
