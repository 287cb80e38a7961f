"""Several results' scores side by side: a row per question, with its repeats averaged."""

import math
from collections.abc import Mapping
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from hoofbeats.benchmarks.tally import numbered
from hoofbeats.errors import InputError
from hoofbeats.records import MISSING, Outcome
from hoofbeats.results import SCALED, Metric, Result
from hoofbeats.stats import mean_interval
from hoofbeats.stats.intervals import Clusters, Values
from hoofbeats.study import ScoreBook
from hoofbeats.study.sheets import OUTCOMES, Marks, Roster

Rows = NDArray[np.intp]
Mask = NDArray[np.bool_]
CUT_SHORT = (Outcome.TRUNCATED, Outcome.TOO_LONG, Outcome.FILTERED)
"""They score 0 by a setting or a filter, not for a wrong answer."""


class NotByCase(InputError):
    """A metric that a result lacks, or that is no mean of its items' scores."""


class Column:
    """One result. Arrays by row hold NaN where it has nothing; those named for items are in the study's order."""

    def __init__(self, result: Result, roster: Roster, marks: Marks, rows: Rows, size: int, metric: str) -> None:
        self.result, self.roster, self.marks = result, roster, marks
        self.item_rows = rows
        """-1 for an item outside the panel."""
        self.item_outcomes = np.frombuffer(marks.outcomes, dtype=np.uint8)
        self.item_grades = np.array(marks.grade_of)
        self.item_scores = np.array([grade.scores.get(metric, 0.0) for grade in marks.grades])[self.item_grades]
        self._size, self._metric = size, metric
        missing = self.ended(*MISSING)
        self._kept = ~self._dropped(missing)
        self.item_weights = self._weights()
        self.item_graded = self._kept & ~missing & (self.item_weights > 0)
        self.as_scored = self._by_row(self.item_scores, self._kept)
        """With our misses as 0, as a result has them."""
        self.at_best = self._by_row(np.where(missing, 1.0, self.item_scores), self._kept)
        self.graded = self._by_row(self.item_scores, self.item_graded)

    def ended(self, *outcomes: Outcome) -> Mask:
        return np.isin(self.item_outcomes, [OUTCOMES.index(outcome) for outcome in outcomes])

    @cached_property
    def extremes(self) -> tuple[Values, Values]:
        """Each row's score were every item in doubt to go against the model, and were every one to go for it."""
        plain = [(grade.scores.get(self._metric, 0.0),) * 2 for grade in self.marks.grades]
        ends = [grade.bounds.get(self._metric, own) for grade, own in zip(self.marks.grades, plain, strict=True)]
        least, most = np.array(ends)[self.item_grades].T
        unheard = self.ended(*MISSING, *CUT_SHORT)
        if not self.item_weights.all():
            # One item carries the whole episode's score, which any of its steps may have spoilt.
            episodes = numbered(zip(self.roster.clusters, self.roster.repeats, strict=True))
            unheard = np.isin(episodes, episodes[unheard])
        everything = np.ones(len(least), dtype=bool)
        return self._by_row(least, everything), self._by_row(np.where(unheard, 1.0, most), everything)

    def _dropped(self, missing: Mask) -> Mask:
        """Where the paper's protocol scored fewer items than were asked."""
        count = self.result.n - self.result.scored
        return self.ended(*MISSING, Outcome.FILTERED) if count > missing.sum() else missing & bool(count)

    def _weights(self) -> Values:
        """Those under which the items' mean is the stored score."""
        headline, stored = np.array(self.roster.weights), self.result.metrics.get(self._metric)
        if self._metric == self.result.primary:
            return headline
        for weights in (np.ones(len(headline)), headline):
            counted = weights * self._kept
            if stored and math.isclose(counted @ self.item_scores, stored.value * counted.sum(), abs_tol=1e-6):
                return weights
        problem = "is not a mean over its items" if stored else "was not measured"
        raise NotByCase(
            f"--metric: {self._metric} {problem} in {self.result.benchmark}:{self.result.task}. "
            f"Try one of: {', '.join(self.result.featured)}."
        )

    def _by_row(self, values: Values, counted: Mask) -> Values:
        counted = counted & (self.item_rows >= 0) & (self.item_weights > 0)
        rows = self.item_rows[counted]
        totals, counts = (np.bincount(rows, weights, self._size) for weights in (values[counted], None))
        means: Values = np.divide(totals, counts, out=np.full(self._size, np.nan), where=counts > 0)
        return means


class Panel:
    """The rows are all that the models were asked. What only a baseline was asked is left out."""

    def __init__(
        self, book: ScoreBook, models: Mapping[str, Result], baselines: Mapping[str, Result], metric: str
    ) -> None:
        self.metric = metric
        results = {**models, **baselines}
        stored = {name: book.columns(result) for name, result in results.items()}
        self._rosters = sorted({stored[name][0]: None for name in models}, key=lambda roster: len(roster.ids))[::-1]
        # With the gold in the key, an id that means another case in other data is not paired.
        places: dict[tuple[str, int, str], int] = {}
        self._rows = {
            roster: np.array([places.setdefault(key, len(places)) for key in _keys(roster)]) for roster in self._rosters
        }
        for roster in {roster for roster, _ in stored.values()} - self._rows.keys():
            self._rows[roster] = np.array([places.get(key, -1) for key in _keys(roster)])
        self.ids, self.steps, self.golds = map(list, zip(*places, strict=True))
        self.size = len(places)
        self.columns = {
            name: Column(results[name], roster, marks, self._rows[roster], self.size, metric)
            for name, (roster, marks) in stored.items()
        }
        self.weights = np.zeros(self.size)
        cluster_names = np.empty(self.size, dtype=object)
        for roster, column in {self.columns[name].roster: self.columns[name] for name in reversed([*models])}.items():
            self.weights[column.item_rows] = column.item_weights
            cluster_names[column.item_rows] = roster.clusters
        self.cluster_names: list[str] = cluster_names.tolist()
        self.clusters = numbered(self.cluster_names)
        self.counted: Rows = np.flatnonzero(self.weights > 0)
        """The rows that make the score."""

    def leave_out(self, rows: Mask) -> None:
        self.counted = self.counted[~rows[self.counted]]

    def groupings(self) -> list[str]:
        return list(dict.fromkeys(grouping for roster in self._rosters for grouping in roster.groups))

    def groups(self, grouping: str) -> list[tuple[str, ...]]:
        """Each row's values."""
        values: list[tuple[str, ...]] = [()] * self.size
        for roster in self._rosters:
            for row, own in zip(self._rows[roster].tolist(), roster.groups.get(grouping, ()), strict=False):
                values[row] = values[row] or own
        return values

    def having(self, *scores: Values, among: Rows | None = None) -> Rows:
        """The rows for which all of these have a value."""
        rows = self.counted if among is None else among
        return rows[~np.isnan(sum((own[rows] for own in scores), np.zeros(len(rows))))]

    def clusters_of(self, rows: Rows) -> Clusters:
        return np.unique(self.clusters[rows], return_inverse=True)[1]

    def mean(self, scores: Values, rows: Rows) -> Metric:
        share = not self.metric.startswith(SCALED)
        return Metric(*mean_interval(scores[rows], self.clusters_of(rows), share=share, weights=self.weights[rows]))

    def score(self, name: str, rows: Rows) -> Metric:
        """As a run would give it for these rows alone. The model must have a score for each."""
        column = self.columns[name]
        metric = self.mean(column.as_scored, rows)
        if np.array_equal(column.as_scored[rows], column.at_best[rows]):
            return metric
        best = self.mean(column.at_best, rows)
        return Metric(metric.value, metric.low, best.high, (metric.value, best.value))


def _keys(roster: Roster) -> "zip[tuple[str, int, str]]":
    return zip(roster.ids, roster.steps, roster.golds, strict=True)
