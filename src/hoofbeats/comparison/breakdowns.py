"""Scores for parts of the cases, and for each repeat."""

import re
import statistics
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hoofbeats.benchmarks.disciplines import INFERRED, UNKNOWN, infer_disciplines
from hoofbeats.benchmarks.selection import select
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.comparison.findings import Cutoff, Repeats, Share
from hoofbeats.comparison.panel import Panel, Rows
from hoofbeats.errors import InputError
from hoofbeats.results import Metric
from hoofbeats.stats.intervals import Estimate, gap_interval

PUBLISHED = "published"
INFERRED_CATEGORY = "inferred_category"
_ALIASES = {"age": "age_group", "gender": "sex", "disease_category": "category", "date": PUBLISHED}
_AGES = ("infant", "child", "adolescent", "adult", "older adult")


def offered_groupings(panel: Panel) -> list[str]:
    """Those that the data has, then those that can be inferred where each gold is a diagnosis."""
    own = panel.groupings()
    result = next(iter(panel.columns.values())).result
    if result.benchmark == "npcbench" or result.task == "pathway":
        return own
    inferred = {"discipline": INFERRED, "category": INFERRED_CATEGORY}
    return list(dict.fromkeys([*own, *(name for plain, name in inferred.items() if plain not in own)]))


def grouping_called(name: str, offered: Sequence[str]) -> str | None:
    spelled = {_plain(grouping): grouping for grouping in offered}
    plain = _plain(name)
    usual = _ALIASES.get(plain, plain)
    return next((spelled[one] for one in (plain, usual, f"inferred_{usual}") if one in spelled), None)


def members(panel: Panel, grouping: str) -> dict[str, Rows]:
    """The rows of each value of a grouping. A row may have several."""
    values = panel.groups(grouping) if grouping in panel.groupings() else _inferred(panel.golds, grouping)
    rows = defaultdict(list)
    for row in panel.counted.tolist():
        for value in values[row] or (UNKNOWN,):
            rows[value].append(row)
    return {value: np.array(rows[value]) for value in sorted(rows, key=_natural)}


def subgroups(panel: Panel, names: Sequence[str], rows: Mapping[str, Rows]) -> dict[str, dict[str, Share]]:
    return {
        value: {name: share for name in names if (share := share_of(panel, name, own))} for value, own in rows.items()
    }


def share_of(panel: Panel, name: str, among: Rows) -> Share | None:
    rows = panel.having(panel.columns[name].as_scored, among=among)
    return Share(len(rows), panel.score(name, rows)) if len(rows) else None


def cutoffs(panel: Panel, dates: Mapping[str, str]) -> Iterator[Cutoff]:
    """A case counts as before if its date lies wholly within or before the cut-off."""
    grouping = grouping_called(PUBLISHED, panel.groupings()) or grouping_called("year", panel.groupings())
    if not grouping or not dates:
        return
    days = [_Day({PUBLISHED: (value,)}, rows) for value, rows in members(panel, grouping).items()]
    sides = {date: [_dated(days, f"{operator}{date}") for operator in ("<=", ">")] for date in set(dates.values())}
    for name, date in dates.items():
        before, after = (share_of(panel, name, rows) for rows in sides[date])
        change = Metric(*gap_interval(_estimate(after), _estimate(before))) if before and after else None
        asked = len(panel.having(panel.columns[name].as_scored))
        undated = asked - sum(share.n for share in (before, after) if share)
        yield Cutoff(model=name, date=date, before=before, after=after, change=change, undated=undated)


def repeats(panel: Panel, names: Sequence[str]) -> Iterator[Repeats]:
    for name in names:
        column = panel.columns[name]
        if column.result.provenance.repeats < 2:
            continue
        counted = column.item_graded & np.isin(column.item_rows, panel.counted)
        repeat, rows = np.array(column.roster.repeats)[counted], column.item_rows[counted]
        scores, weights = column.item_scores[counted], column.item_weights[counted]
        means = [float(np.average(scores[repeat == one], weights=weights[repeat == one])) for one in np.unique(repeat)]
        if len(means) > 1:
            changed = np.unique(rows[~np.isclose(scores, column.graded[rows])])
            share = len(changed) / len(np.unique(rows))
            yield Repeats(model=name, scores=means, deviation=statistics.stdev(means), changed=share)


class _Day(NamedTuple):
    groups: dict[str, tuple[str, ...]]
    rows: Rows


def _dated(days: Sequence[_Day], condition: str) -> Rows:
    try:
        return np.concatenate([day.rows for day in select(days, Setup(where=(PUBLISHED + condition,)))])
    except InputError:  # No case is on this side.
        return np.empty(0, dtype=np.intp)


def _inferred(golds: Sequence[str], grouping: str) -> list[tuple[str, ...]]:
    if grouping == INFERRED:
        disciplines = infer_disciplines(golds)
        return [(disciplines[gold],) for gold in golds]
    from hoofbeats.vocabulary import load_vocabulary

    vocabulary = load_vocabulary()
    concepts = {gold: vocabulary.link(gold) for gold in set(golds)}
    categories = {gold: vocabulary.categories(concept) if concept else () for gold, concept in concepts.items()}
    return [categories[gold] for gold in golds]


def _estimate(share: Share) -> Estimate:
    return Estimate(share.score.value, share.score.low, share.score.high)


def _plain(name: str) -> str:
    return re.sub(r"\W+", "_", name.strip().casefold())


def _natural(value: str) -> tuple[bool, int, list[str]]:
    """Ages in order, 9 before 10, and the unknown last."""
    padded = [part.rjust(20, "0") if part.isdigit() else part for part in re.split(r"(\d+)", value.casefold())]
    return value == UNKNOWN, _AGES.index(value) if value in _AGES else len(_AGES), padded
