"""Checks on a set as a whole: where its golds stand, how often each recurs, and how many options its rows have."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from math import sqrt
from string import ascii_uppercase

from hoofbeats.auditing.blind import BEYOND_CHANCE
from hoofbeats.auditing.screening import Hits
from hoofbeats.benchmarks.options import comparable
from hoofbeats.records import Case

_FEWEST_ROWS = 5
_LEAST_SHARE = 0.01
_TIMES_AN_EVEN_SHARE = 1.5

Skew = Iterator[tuple[str, list[tuple[Case, str]]]]
"""A message and its rows, if there is anything to say."""


def answer_position(cases: Sequence[Case]) -> Skew:
    asked = [case for case in cases if len(case.options) > 1]
    found = []
    for place in (-1, *range(max((len(case.options) for case in asked), default=0))):
        chances = [1 / len(case.options) for case in asked if place < len(case.options)]
        rows = [case for case in asked if case.gold_index == (place if place >= 0 else len(case.options) - 1)]
        spread = sqrt(sum(chance * (1 - chance) for chance in chances))
        found.append(((len(rows) - sum(chances)) / spread if spread else 0, place, rows, sum(chances)))
    excess, place, rows, expected = max(found, key=lambda one: one[0])
    if excess > BEYOND_CHANCE:
        where = "the last option" if place < 0 else f"option {ascii_uppercase[place : place + 1] or place + 1}"
        yield (
            f"The gold is {where} in {len(rows) / len(asked):.1%} of the rows, where chance would give "
            f"{expected / len(asked):.1%}. A prompt that lists the options in the data's order gives that away.",
            [(case, "") for case in rows],
        )


def class_imbalance(cases: Sequence[Case]) -> Skew:
    members = defaultdict(list)
    for case in cases:
        members[comparable(case.gold)].append(case)
    even = len(cases) / max(2, len(members))
    spread = sqrt(even * (1 - even / len(cases)))
    limit = max(_FEWEST_ROWS, _LEAST_SHARE * len(cases), _TIMES_AN_EVEN_SHARE * even, even + BEYOND_CHANCE * spread)
    common = sorted((rows for rows in members.values() if len(rows) >= limit), key=len, reverse=True)
    if common:
        yield (
            f"{len(common):,} of the {len(members):,} different golds take {sum(map(len, common)) / len(cases):.1%} of "
            f"the rows. Always giving the commonest scores {len(common[0]) / len(cases):.1%}.",
            [(case, f"{rows[0].gold[:80]} ({len(rows):,} rows)") for rows in common for case in rows],
        )


def fewer_options(cases: Sequence[Case]) -> Hits:
    usual, _ = Counter(len(case.options) for case in cases).most_common(1)[0]
    return ((case, f"{len(case.options)} of {usual}") for case in cases if len(case.options) < usual)
