"""Prediction-powered inference: a score from automatic grades, corrected by a stratified sample of true ones.

A *unit* is what one label is about. It may stand behind several items and several models. Its *error* is how much
the score would change if its automatic grade gave way to the true one, and its *reach* is the most that this can be.
"""

import heapq
import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.special import ndtri

from hoofbeats.stats.intervals import Clusters, Estimate, Values

_UNSEEN_ERRORS = 0.4
"""Added to each stratum's sample. A few labels often hold no error at all, which does not show that there is none."""


class Sample(NamedTuple):
    strata: Clusters
    """Each unit's stratum."""
    labelled: NDArray[np.bool_]
    """Within a stratum, these are a simple random sample."""

    @property
    def weights(self) -> Values:
        """How many units each labelled one stands for; 0 for the rest."""
        sizes, counts = np.bincount(self.strata), np.bincount(self.strata, self.labelled)
        weights: Values = self.labelled * (sizes / np.maximum(counts, 1))[self.strata]
        return weights


def total_error(errors: Values, reach: Values, sample: Sample, confidence: float = 0.95) -> Estimate:
    """The sum of all units' errors, from those of the labelled units. The interval is for these units alone."""
    strata, labelled = sample
    errors = np.where(labelled, errors, 0.0)
    sizes, counts = np.bincount(strata), np.bincount(strata, labelled)
    some = np.maximum(counts, 1)
    squares = np.bincount(strata, errors**2) - np.bincount(strata, errors) ** 2 / some
    typical = np.bincount(strata, reach**2) / np.maximum(np.bincount(strata, reach > 0), 1)
    spread = (np.maximum(squares, 0) + _UNSEEN_ERRORS * typical) / np.maximum(counts - 1, 1)
    # However few its labels, a stratum cannot hide more than its unlabelled units can reach.
    variances = np.minimum(sizes * (sizes - counts) / some * spread, np.bincount(strata, reach * ~labelled) ** 2)
    total, margin = float(sample.weights @ errors), float(ndtri((1 + confidence) / 2)) * math.sqrt(variances.sum())
    return Estimate(total, total - margin, total + margin)


def corrected(best_known: Estimate, errors: Values, reach: Values, sample: Sample, lowest: float = 0.0) -> Estimate:
    """A score, or with `lowest` -1 a difference of scores, as true grades would give it.

    `best_known` is the plain estimate, with true grades where there are any and automatic ones elsewhere. Its interval
    is the doubt that comes from the cases; the doubt that comes from the labels is added in quadrature.
    """
    total, _, most = total_error(errors, reach, sample)
    value = min(1.0, max(lowest, best_known.value + total - float(errors[sample.labelled].sum())))
    if best_known.low is None or best_known.high is None or most is None:
        return Estimate(value, None, None)
    below = math.hypot(best_known.value - best_known.low, most - total)
    above = math.hypot(best_known.high - best_known.value, most - total)
    return Estimate(value, max(lowest, value - below), min(1.0, value + above))


def allocate(sizes: list[int], spreads: list[float], taken: list[int], more: int) -> list[int]:
    """How many units each stratum should have in all, with `more` added to those already taken.

    Each goes where it lowers the variance most (Neyman's allocation), once every stratum has two.
    """
    counts = list(taken)

    def priority(stratum: int) -> tuple[int, float, int]:
        count = counts[stratum]
        return min(count, 2), -sizes[stratum] * spreads[stratum] / math.sqrt(max(1, count * (count + 1))), stratum

    waiting = sorted(priority(stratum) for stratum, size in enumerate(sizes) if counts[stratum] < size)
    while waiting and more > 0:
        stratum = heapq.heappop(waiting)[-1]
        counts[stratum] += 1
        more -= 1
        if counts[stratum] < sizes[stratum]:
            heapq.heappush(waiting, priority(stratum))
    return counts


def expected_margin(reach: Values, strata: Clusters, counts: Values, error_rates: Values) -> float:
    """The margin that `total_error` can be expected to give, with these labels and rates of error in the strata."""
    sizes, squares = np.bincount(strata), np.bincount(strata, reach**2)
    some = np.maximum(counts, 1)
    unseen = _UNSEEN_ERRORS * squares / np.maximum(np.bincount(strata, reach > 0), 1) / np.maximum(counts - 1, 1)
    spread = error_rates * squares / np.maximum(sizes, 1) + unseen
    variances = np.minimum(sizes * (sizes - counts) / some * spread, np.bincount(strata, reach) ** 2)
    return float(ndtri(0.975)) * math.sqrt(variances.sum())


def labels_for_share(share: float, width: float) -> int:
    """How many independent labels give a share, such as agreement, a 95% interval this wide."""
    return math.ceil(share * (1 - share) * (2 * float(ndtri(0.975)) / width) ** 2)
