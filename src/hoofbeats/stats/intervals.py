"""95% intervals that respect clusters: repeats of a case, or cases from one article."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_Z = 1.959963984540054
Values = NDArray[np.float64]
Clusters = NDArray[np.intp]
"""Each value's cluster, numbered from 0 with no gaps."""


class Estimate(NamedTuple):
    value: float
    low: float | None
    high: float | None


def mean_interval(values: Values, clusters: Clusters, *, share: bool = True, weights: Values | None = None) -> Estimate:
    """A mean and its interval. Weights must be above 0.

    A share of independent 0s and 1s gets Wilson's interval. Any other share gets Wilson's interval at the
    sample size that its cluster-robust variance implies (Korn and Graubard's idea), so it stays within 0 to 1.
    A mean that is not a share gets Student's.
    """
    if weights is not None and weights.min() == weights.max():
        weights = None
    mean = float(np.average(values, weights=weights))
    count = int(clusters.max()) + 1
    if share and weights is None and count == len(values) and bool(((values == 0) | (values == 1)).all()):
        return _wilson(mean, count)
    if count < 2:
        return _wilson(mean, 1) if share else Estimate(mean, None, None)
    shares = _normalised(weights, len(values))
    spread = _spread((values - mean) * shares, clusters, shares)
    if not share:
        return Estimate(mean, mean - spread.margin(), mean + spread.margin())
    if spread.error < 1e-12:
        return _wilson(mean, count)
    return _wilson(mean, mean * (1 - mean) * (_Z / spread.margin()) ** 2)


def difference_interval(differences: Values, clusters: Clusters, weights: Values | None = None) -> Estimate:
    """The mean of paired differences between scores that lie within 0 to 1."""
    value, count = float(np.average(differences, weights=weights)), int(clusters.max()) + 1
    if count < 2 or np.ptp(differences) < 1e-12:
        # Every pair differs alike, so the only doubt left is how many unseen pairs might not.
        unseen = 1 - (_wilson(1, count).low or 0)
        return Estimate(value, value - unseen * (1 + value), value + unseen * (1 - value))
    centre, spread = _padded(differences, clusters, weights)
    low, high = min(value, centre - spread.margin()), max(value, centre + spread.margin())
    return Estimate(value, max(-1.0, low), min(1.0, high))


def detectable_difference(
    differences: Values, clusters: Clusters, weights: Values | None = None, level: float = 0.05
) -> float | None:
    """The true difference that a two-sided test on this many such pairs would find four times in five.

    None where the pairs are too few to find any, or too alike to judge by.
    """
    if 0.5 ** int(clusters.max()) >= level or np.ptp(differences) < 1e-12:
        return None
    spread = _padded(differences, clusters, weights)[1]
    # The last term corrects for continuity: an exact test moves in steps of one case.
    step = np.abs(differences * _normalised(weights, len(differences)))[differences != 0].min()
    smallest = spread.margin(1 - level / 2) + spread.margin(0.8) + float(step)
    return smallest if smallest <= 1 else None


def gap_interval(first: Estimate, second: Estimate) -> Estimate:
    """The first minus the second, where they are of different cases: Newcombe's method."""
    gap = first.value - second.value
    if first.low is None or first.high is None or second.low is None or second.high is None:
        return Estimate(gap, None, None)
    below = math.hypot(first.value - first.low, second.high - second.value)
    above = math.hypot(first.high - first.value, second.value - second.low)
    return Estimate(gap, gap - below, gap + above)


def ratio_interval(numerators: Values, denominators: Values, clusters: Clusters) -> Estimate:
    """The ratio of two means of paired values, by the delta method. The denominators' mean must not be 0."""
    scale = float(denominators.mean())
    ratio = float(numerators.mean()) / scale
    count = int(clusters.max()) + 1
    if count < 2:
        return Estimate(ratio, None, None)
    shares = _normalised(None, len(numerators))
    spread = _spread((numerators - ratio * denominators) / scale * shares, clusters, shares)
    if spread.error < 1e-12:
        # No pair differs from the ratio, which says little about how many might.
        return Estimate(ratio, None, None)
    return Estimate(ratio, max(0.0, ratio - spread.margin()), ratio + spread.margin())


class _Spread(NamedTuple):
    error: float
    freedom: float

    def margin(self, quantile: float = 0.975) -> float:
        from scipy.special import stdtrit

        return float(stdtrit(self.freedom, quantile)) * self.error


def _normalised(weights: Values | None, count: int) -> Values:
    return np.full(count, 1 / count) if weights is None else weights / weights.sum()


def _spread(residuals: Values, clusters: Clusters, shares: Values) -> _Spread:
    """Bell and McCaffrey's standard error and degrees of freedom, which allow for clusters of unequal weight.

    With equal weights they are the usual cluster-robust error, and the number of clusters less one.
    """
    totals, leverage = np.bincount(clusters, weights=residuals), np.bincount(clusters, weights=shares)
    error = math.sqrt(float((totals**2 / (1 - leverage)).sum()))
    odds = leverage**2 / (1 - leverage)
    return _Spread(error, 1 / float(leverage @ leverage + odds.sum() ** 2 - odds @ odds))


def _padded(differences: Values, clusters: Clusters, weights: Values | None) -> tuple[float, _Spread]:
    """Agresti and Min's remedy for pairs that seldom differ: two more pairs, half of one won by each side."""
    shares = _normalised(weights, len(differences))
    mean = float(differences @ shares)
    error, freedom = _spread((differences - mean) * shares, clusters, shares)
    size = 1 / float(shares @ shares)
    shrink = size / (size + 2)
    return mean * shrink, _Spread(shrink * math.hypot(error, float(np.abs(differences).max()) / size), freedom)


def _wilson(share: float, size: float) -> Estimate:
    # Written out because it takes a fractional size, and importing scipy.stats takes half a second.
    weight = _Z**2 / size
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
    return Estimate(share, min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin)))
