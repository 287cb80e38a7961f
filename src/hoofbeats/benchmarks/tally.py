"""Turns items' grades into metrics, with intervals and the range that our own misses leave."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable, Sequence
from functools import cached_property

import numpy as np

from hoofbeats.records import MISSING, Item, Outcome
from hoofbeats.results import Metric
from hoofbeats.stats import difference_interval, mean_interval, ratio_interval
from hoofbeats.stats.intervals import Clusters, Values


class Tally:
    """The scores of some items, as columns."""

    def __init__(self, items: Sequence[Item], dropped: Collection[Outcome] = ()) -> None:
        self.items = items
        self.outcomes = Counter(item.outcome for item in items)
        self._dropped = np.array([item.outcome in dropped for item in items], dtype=bool)
        self._missing = np.array([item.outcome in MISSING for item in items], dtype=bool)
        self._scores: dict[str, Values] = defaultdict(lambda: np.zeros(len(items)))
        self._doubts: dict[str, dict[int, tuple[float, float]]] = defaultdict(dict)
        for position, item in enumerate(items):
            for name, score in item.grade.scores.items():
                self._scores[name][position] = score
            for name, bounds in item.grade.bounds.items():
                self._doubts[name][position] = bounds

    @property
    def scored(self) -> int:
        return int((~self._dropped).sum())

    @property
    def complete(self) -> bool:
        return not (self._missing | self._dropped).any()

    @cached_property
    def clusters(self) -> Clusters:
        """Items of one case, patient or article are not independent."""
        return numbered(item.cluster or item.id for item in self.items)

    @cached_property
    def weights(self) -> Values:
        """Those of the headline metric."""
        return np.array([item.weight for item in self.items])

    def total(self, name: str) -> float:
        return float(self._scores[name].sum())

    def mean_over(self, groups: Clusters, name: str) -> Metric:
        """The plain mean of the groups' means, the groups being the units that were sampled."""
        sizes = np.bincount(groups, weights=~self._dropped)
        return self.mean(name, weights=1 / np.maximum(sizes, 1)[groups], clusters=groups)

    def mean(
        self,
        name: str,
        *,
        share: bool = True,
        weights: Values | None = None,
        clusters: Clusters | None = None,
    ) -> Metric:
        """A missing item scores 0, and the interval reaches up to what it would be had they all been right."""
        weights = np.ones(len(self.items)) if weights is None else weights
        clusters = self.clusters if clusters is None else clusters
        counted = (weights > 0) & ~self._dropped
        scores = self._scores[name]
        bounds = self._bounds(name, weights)
        if not counted.any():
            return Metric(0.0, None, None, bounds)
        if not counted.all():
            clusters = np.unique(clusters[counted], return_inverse=True)[1]
        value, low, high = mean_interval(scores[counted], clusters, share=share, weights=weights[counted])
        if self._missing[counted].any():
            at_best = np.where(self._missing, 1.0, scores)[counted]
            high = mean_interval(at_best, clusters, share=share, weights=weights[counted]).high
        return Metric(value, low, high, bounds)

    def share_of(self, other: "Tally", name: str) -> Metric | None:
        """This score as a share of the same cases' score in another tally; None where that is 0."""
        own, others, clusters, weights = self._paired(other, name)
        if not others.any():
            return None
        return Metric(*ratio_interval(own * weights, others * weights, clusters))

    def difference_from(self, other: "Tally", name: str) -> Metric | None:
        """This score minus another's on the items that both have; None where there are none."""
        own, others, clusters, weights = self._paired(other, name)
        return Metric(*difference_interval(own - others, clusters, weights)) if len(own) else None

    def _paired(self, other: "Tally", name: str) -> tuple[Values, Values, Clusters, Values]:
        theirs = other._graded_positions()
        pairs = [(own, theirs[key]) for key, own in self._graded_positions().items() if key in theirs]
        own, others = np.array(pairs, dtype=np.intp).reshape(-1, 2).T
        clusters = np.unique(self.clusters[own], return_inverse=True)[1]
        return self._scores[name][own], other._scores[name][others], clusters, self.weights[own]

    def _graded_positions(self) -> dict[tuple[str, int, int], int]:
        graded = np.flatnonzero(~(self._missing | self._dropped) & (self.weights > 0)).tolist()
        return {((item := self.items[at]).id, item.step, item.repeat): at for at in graded}

    def _bounds(self, name: str, weights: Values) -> tuple[float, float] | None:
        doubts = self._doubts[name]
        if (not doubts and self.complete) or not weights.any():
            return None
        low, high = self._scores[name].copy(), np.where(self._missing, 1.0, self._scores[name])
        if doubts:
            low[list(doubts)], high[list(doubts)] = np.array(list(doubts.values())).T
        return float(np.average(low, weights=weights)), float(np.average(high, weights=weights))


def numbered(labels: Iterable[Hashable]) -> Clusters:
    numbers: dict[Hashable, int] = {}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels], dtype=np.intp)


def complement(metric: Metric) -> Metric:
    """The share of items that a share leaves out."""
    low, high = (None if end is None else 1 - end for end in (metric.high, metric.low))
    return Metric(1 - metric.value, low, high, metric.bounds and (1 - metric.bounds[1], 1 - metric.bounds[0]))
