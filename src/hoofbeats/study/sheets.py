"""A result's items as columns, so that comparing models need not decode every item."""

from collections.abc import Sequence

import msgspec
from msgspec import Struct

from hoofbeats.records import Grade, Item, Outcome

OUTCOMES = tuple(Outcome)
_CODES = {outcome: code for code, outcome in enumerate(OUTCOMES)}


class Roster(Struct, frozen=True, eq=False):
    """What was asked. Models that were asked the same share one."""

    ids: list[str]
    steps: list[int]
    repeats: list[int]
    golds: list[str]
    clusters: list[str]
    weights: list[float]
    groups: dict[str, list[tuple[str, ...]]]


class Marks(Struct, frozen=True):
    """How one model did."""

    outcomes: bytes
    """Each item's place in `OUTCOMES`."""
    grades: list[Grade]
    """The distinct grades, without their rulings."""
    grade_of: list[int]
    reply_ids: list[int]


def roster_of(items: Sequence[Item]) -> Roster:
    groupings = dict.fromkeys(grouping for item in items for grouping in item.groups)
    return Roster(
        [item.id for item in items],
        [item.step for item in items],
        [item.repeat for item in items],
        [item.gold for item in items],
        [item.cluster or item.id for item in items],
        [item.weight for item in items],
        {grouping: [item.groups.get(grouping, ()) for item in items] for grouping in groupings},
    )


def marks_of(items: Sequence[Item]) -> Marks:
    encode = msgspec.msgpack.Encoder().encode
    places: dict[bytes, int] = {}
    grade_of = [
        places.setdefault(encode(Grade(grade.scores, grade.bounds, (), grade.step_score)), len(places))
        for grade in (item.grade for item in items)
    ]
    return Marks(
        bytes(_CODES[item.outcome] for item in items),
        [msgspec.msgpack.decode(packed, type=Grade) for packed in places],
        grade_of,
        [item.reply_id for item in items],
    )
