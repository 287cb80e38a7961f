"""Which cases are asked: those that meet every `--where`, up to `--limit`."""

import itertools
import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple, Protocol, TypeVar

from hoofbeats.benchmarks.setup import Setup
from hoofbeats.errors import InputError

_CONDITION = re.compile(r"\s*([^<>=]+?)\s*(<=|>=|<|>|=)\s*(\S.*?)\s*")
_NUMBER_OR_DATE = re.compile(r"\d+(\.\d+)?|\d{4}(-\d\d?){1,2}")


class Grouped(Protocol):
    @property
    def groups(self) -> Mapping[str, tuple[str, ...]]: ...


C = TypeVar("C", bound=Grouped)


class _Condition(NamedTuple):
    grouping: str
    operator: str
    value: str

    def is_met_by(self, value: str) -> bool:
        if self.operator == "=":
            return value.casefold() == self.value.casefold()
        if not _NUMBER_OR_DATE.fullmatch(value):
            return False
        # A case dated only by its year passes a cut-off within that year on neither side.
        (first, last), (earliest, latest) = _span(value), _span(self.value)
        return {">=": first >= earliest, ">": first > latest, "<=": last <= latest, "<": last < earliest}[self.operator]


def named_groupings(setup: Setup) -> set[str]:
    """The groupings that the user filters or breaks down by, in plain spelling."""
    return {*map(_plain, setup.by), *(_parse(text).grouping for text in setup.where)}


def find_grouping(name: str, cases: Iterable[Grouped]) -> str:
    """A grouping's own name, from the user's spelling of it."""
    known = {grouping for case in cases for grouping in case.groups}
    for wanted in (_plain(name), f"inferred_{_plain(name)}"):
        for grouping in known:
            if _plain(grouping) == wanted:
                return grouping
    raise InputError(f"These cases have no '{name}' to select by. They have: {', '.join(sorted(known)) or 'nothing'}.")


def select(cases: Sequence[C], setup: Setup) -> list[C]:
    """Conditions of the form KEY=VALUE on one key are alternatives; all others must hold together."""
    for name in setup.by:
        find_grouping(name, cases)
    alternatives: dict[object, list[_Condition]] = defaultdict(list)
    for condition in map(_parse, setup.where):
        found = condition._replace(grouping=find_grouping(condition.grouping, cases))
        alternatives[found.grouping if found.operator == "=" else found].append(found)

    def is_chosen(case: C) -> bool:
        return all(
            any(one.is_met_by(value) for one in conditions for value in case.groups.get(one.grouping, ()))
            for conditions in alternatives.values()
        )

    chosen = list(itertools.islice(filter(is_chosen, cases), setup.limit))
    if cases and not chosen:
        grouping = next(iter(alternatives.values()))[0].grouping
        values = sorted({value for case in cases for value in case.groups.get(grouping, ())})
        raise InputError(
            f"No case meets --where {', '.join(setup.where)}. Values of {grouping}: {', '.join(values[:40])}."
        )
    return chosen


def _parse(text: str) -> _Condition:
    found = _CONDITION.fullmatch(text)
    if not found:
        raise InputError(f"Cannot read --where {text}. Write KEY=VALUE, such as sex=female or 'published>=2020'.")
    if found[2] != "=" and not _NUMBER_OR_DATE.fullmatch(found[3]):
        raise InputError(f"--where {text}: after {found[2]}, give a number or a date such as 2021-06-30.")
    return _Condition(_plain(found[1]), found[2], found[3])


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name.strip().casefold())


def _span(value: str) -> tuple[list[float], list[float]]:
    """The first and last day that a partial date may mean. A number is its own span."""
    parts = [float(part) for part in value.split("-")]
    return parts + [0, 1, 1][len(parts) :], parts + [0, 12, 31][len(parts) :]
