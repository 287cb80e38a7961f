"""A solver that never sees the case. What it scores above chance, the options give away.

It is a conditional logit over each option's cues, fitted on four fifths of the rows and scored on the rest, in turn.
"""

import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from hoofbeats.auditing.cues import FEATURES, Feature, feature_table
from hoofbeats.benchmarks.options import comparable
from hoofbeats.benchmarks.tally import numbered
from hoofbeats.digests import seeded_number
from hoofbeats.records import Case
from hoofbeats.stats import mean_interval

FOLDS = 5
BEYOND_CHANCE = 3.3
"""In standard errors: about one false alarm in a thousand tries of a cue."""
_PENALTY = 2.0
_NEWTON_STEPS = 8
_ENOUGH_TO_FIT = 4_000  # questions, for some forty weights
_SETTLED = 0.01
_TIE = 1e-5
_PRIOR = Feature("commonest_answer", "is often right in other rows", "is seldom right in other rows")

_Values = NDArray[np.floating]
_Rows = NDArray[np.intp]


class Cue(Struct, frozen=True):
    """One thing about an option that points to the gold more often than chance would have it."""

    family: str
    description: str
    """Completes "the gold ..."."""
    accuracy: float
    """Of choosing by this cue alone, ties split."""
    ids: list[str]
    """The rows in which it helps."""


class BlindScore(Struct, frozen=True):
    n: int
    accuracy: float
    low: float | None
    high: float | None
    chance: float
    """0 where there are no options to guess among."""
    beats_chance: bool
    cues: list[Cue]
    """The strongest first."""
    solved: list[str]


def blind_accuracy(cases: Sequence[Case]) -> BlindScore:
    """Empty options are left out. Where no row has a distractor, the solver names the commonest gold of other rows."""
    asked = [case for case in cases if _distractors(case)]
    if not asked:
        return _by_commonest_gold(cases)
    questions = _Questions([(case.options[case.gold_index], *_distractors(case)) for case in asked])
    folds = _folds(asked)
    table = feature_table(questions.options)
    design = questions.with_extremes(table)
    credit, priors = np.zeros(len(asked)), np.zeros(len(table))
    for fold in np.unique(folds):
        prior = questions.gold_rates(folds, fold)
        known = np.column_stack([design, prior])
        held_out = folds == fold
        credit[held_out] = questions.credit(known @ questions.fit(known, ~held_out))[held_out]
        priors[held_out[questions.owners]] = prior[held_out[questions.owners]]
    columns = [*zip(FEATURES, table.T, strict=True), (_PRIOR, priors)]
    cues = [cue for feature, values in columns if (cue := _cue(feature, values, questions, asked))]
    chance = 1 / questions.sizes
    beats_chance = (credit - chance).sum() > BEYOND_CHANCE * np.sqrt((chance * (1 - chance)).sum())
    return _scored(asked, credit, float(chance.mean()), bool(beats_chance), cues)


class _Top(NamedTuple):
    has_gold: NDArray[np.bool_]
    size: _Rows


class _Questions:
    """Every option of every question in one flat column, each question's gold first."""

    def __init__(self, options: list[tuple[str, ...]]) -> None:
        self.options = options
        self.sizes = np.array([len(own) for own in options])
        self.golds = np.cumsum(self.sizes) - self.sizes
        self.owners = np.repeat(np.arange(len(options)), self.sizes)
        self._names = numbered(option.strip(" .").casefold() for own in options for option in own)

    def top(self, scores: _Values) -> _Top:
        is_top = self._is_top(scores)
        return _Top(is_top[self.golds], np.add.reduceat(is_top, self.golds, dtype=np.intp))

    def credit(self, scores: _Values) -> _Values:
        has_gold, size = self.top(scores)
        return has_gold / size

    def with_extremes(self, table: _Values) -> _Values:
        """Each column on one scale and, where it is a measure, whether it is a question's highest or lowest."""
        is_measure = ((table != 0) & (table != 1)).any(axis=0)
        measures = table[:, is_measure]
        scaled = measures / (2 * measures.std(axis=0) + _TIE)
        return np.hstack([table[:, ~is_measure], scaled, self._is_top(measures), self._is_top(-measures)])

    def gold_rates(self, folds: _Rows, held_out: int) -> _Values:
        """The log odds that each option is a gold where it stands in other folds, the held-out one never counted."""
        own_fold = folds[self.owners]
        counts = np.zeros((2, FOLDS, self._names.max() + 1))
        np.add.at(counts[0], (own_fold, self._names), 1 / self.sizes[self.owners])
        np.add.at(counts[1], (folds, self._names[self.golds]), 1)
        counts[:, held_out] = 0
        expected, observed = counts.sum(axis=1)[:, self._names] - counts[:, own_fold, self._names]
        rates: _Values = np.log((observed + 1) / (expected + 1))
        return rates

    def fit(self, design: _Values, used: NDArray[np.bool_]) -> _Values:
        """Newton's method on the penalised log-likelihood of the golds."""
        weights = np.zeros(design.shape[1])
        if not used.any():
            return weights
        used = used & (np.cumsum(used) % math.ceil(used.sum() / _ENOUGH_TO_FIT) == 0)
        sizes, design = self.sizes[used], design[used[self.owners]]
        golds = np.cumsum(sizes) - sizes
        for _ in range(_NEWTON_STEPS):
            scores = design @ weights
            odds = np.exp(scores - np.repeat(np.maximum.reduceat(scores, golds), sizes))
            weighted = design * (odds / np.repeat(np.add.reduceat(odds, golds), sizes))[:, None]
            expected = np.add.reduceat(weighted, golds)
            gradient = (design[golds] - expected).sum(axis=0) - _PENALTY * weights
            curvature = weighted.T @ design - expected.T @ expected + _PENALTY * np.eye(len(weights))
            step = np.linalg.solve(curvature, gradient)
            weights += step
            if np.abs(step).max() < _SETTLED:
                break
        return weights

    def _is_top(self, scores: _Values) -> NDArray[np.bool_]:
        is_top: NDArray[np.bool_] = scores >= np.maximum.reduceat(scores, self.golds)[self.owners] - _TIE
        return is_top


def _cue(feature: Feature, values: _Values, questions: _Questions, cases: Sequence[Case]) -> Cue | None:
    """The feature as a rule of thumb, if it beats a gold placed at random."""
    chance = 1 / questions.sizes
    found = []
    for description, signed in ((feature.more, values), (feature.less, -values)):
        has_gold, size = questions.top(signed)
        credit = has_gold / size
        if (credit - chance).sum() > BEYOND_CHANCE * np.sqrt((chance / size - chance**2).sum()) + _TIE:
            helped = [cases[at].id for at in np.flatnonzero(credit > chance).tolist()]
            found.append(Cue(feature.family, description, float(credit.mean()), helped))
    return max(found, key=lambda cue: cue.accuracy, default=None)


def _distractors(case: Case) -> list[str]:
    return [option for at, option in enumerate(case.options) if at != case.gold_index and option.strip()]


def _folds(cases: Sequence[Case]) -> _Rows:
    """One patient's rows, and copies of one text, share a fold. The order of the rows does not matter."""
    units = [case.cluster or (case.images[0].sha256 if case.images else case.text[:400]) or case.id for case in cases]
    ranks = {unit: rank for rank, unit in enumerate(sorted(set(units), key=seeded_number))}
    return np.array([ranks[unit] % FOLDS for unit in units], dtype=np.intp)


def _by_commonest_gold(cases: Sequence[Case]) -> BlindScore:
    golds, folds = [comparable(case.gold) for case in cases], _folds(cases).tolist()
    guesses = [
        Counter(gold for gold, own in zip(golds, folds, strict=True) if own != fold).most_common(1)
        for fold in range(FOLDS)
    ]
    credit = np.array([float(gold in dict(guesses[fold])) for gold, fold in zip(golds, folds, strict=True)])
    return _scored(cases, credit, 0.0, False, [])


def _scored(cases: Sequence[Case], credit: _Values, chance: float, beats_chance: bool, cues: list[Cue]) -> BlindScore:
    clusters = numbered(case.cluster or case.id for case in cases)
    accuracy, low, high = mean_interval(credit.astype(np.float64), clusters, share=True)
    solved = [case.id for case, own in zip(cases, credit, strict=True) if own == 1]
    ranked = sorted(cues, key=lambda cue: -cue.accuracy)
    return BlindScore(len(cases), accuracy, low, high, chance, beats_chance, ranked, solved)
