"""What a reader must be told about a result's steps, and the share of them in each class of failure."""

from collections import Counter
from collections.abc import Callable, Iterator

from msgspec.structs import replace

from hoofbeats.benchmarks.pathways.failures import CLASSES, UNCLASSED, metric_name
from hoofbeats.benchmarks.pathways.written import ACCURACY
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.records import MISSING, Grade, Item, Outcome
from hoofbeats.results import Metric


def share(tally: Tally, holds: Callable[[Item], bool]) -> Metric:
    """The share of the items of which something is true."""
    scored = (replace(item, outcome=Outcome.ANSWERED, grade=Grade({"it": float(holds(item))})) for item in tally.items)
    return Tally(list(scored)).mean("it")


def failure_shares(tally: Tally) -> dict[str, Metric]:
    def in_class(name: str) -> Metric:
        return share(tally, lambda item: item.details.get("failure") == name)

    return {metric_name(name): in_class(name) for name in _failures(tally)}


def remarks(tally: Tally, helping_control: str | None) -> Iterator[str]:
    items = tally.items
    if failures := _failures(tally):
        listed = ", ".join(f"{count:,} {name}" for name, count in failures.items())
        yield f"Failures{f' (classed with the control {helping_control})' if helping_control else ''}: {listed}."
    if thinned := sum("thinned" in item.details for item in items):
        yield (
            f"{thinned:,} of {len(items):,} requests had more images than the model takes, and were thinned. "
            "`hoofbeats export` gives the counts."
        )
    if unread := sum("state_unread" in item.details for item in items):
        yield f"{unread:,} of {len(items):,} states could not be read, so the answer came from the state before."
    if unsure := sum(ACCURACY in item.grade.bounds and item.outcome not in MISSING for item in items):
        yield f"The marking of {unsure:,} answers in the model's own words is uncertain. --judge SPEC settles them."


def _failures(tally: Tally) -> dict[str, int]:
    """Empty where no rule settled anything."""
    counts = Counter(item.details.get("failure") for item in tally.items)
    found = {name: counts[name] for name in CLASSES if counts[name]}
    return found if found.keys() - {UNCLASSED} else {}
