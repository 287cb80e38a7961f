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
    error = _standard_error((values - mean) * (1 if weights is None else weights / weights.mean()), clusters)
    if not share:
        return _student(mean, error, count)
    if error < 1e-12:
        return _wilson(mean, count)
    return _wilson(mean, mean * (1 - mean) / error**2 * (_Z / _t_quantile(count)) ** 2)


def difference_interval(differences: Values, clusters: Clusters, weights: Values | None = None) -> Estimate:
    """The mean of paired differences between shares."""
    value, low, high = mean_interval(differences, clusters, share=False, weights=weights)
    if low is None or high is None or high - low < 1e-12:
        # Every pair differs alike, so the only doubt left is how many unseen pairs might not.
        unseen = 1 - (_wilson(1, int(clusters.max()) + 1).low or 0)
        low, high = value - unseen * (1 + value), value + unseen * (1 - value)
    return Estimate(value, max(-1.0, low), min(1.0, high))


def ratio_interval(numerators: Values, denominators: Values, clusters: Clusters) -> Estimate:
    """The ratio of two means of paired values, by the delta method. The denominators' mean must not be 0."""
    scale = float(denominators.mean())
    ratio = float(numerators.mean()) / scale
    count = int(clusters.max()) + 1
    if count < 2:
        return Estimate(ratio, None, None)
    error = _standard_error((numerators - ratio * denominators) / scale, clusters)
    if error < 1e-12:
        # No pair differs from the ratio, which says little about how many might.
        return Estimate(ratio, None, None)
    margin = _t_quantile(count) * error
    return Estimate(ratio, max(0.0, ratio - margin), ratio + margin)


def _standard_error(residuals: Values, clusters: Clusters) -> float:
    totals = np.bincount(clusters, weights=residuals)
    return math.sqrt(len(totals) / (len(totals) - 1) * float(np.square(totals).sum())) / len(residuals)


def _student(mean: float, error: float, count: int) -> Estimate:
    margin = _t_quantile(count) * error
    return Estimate(mean, mean - margin, mean + margin)


def _t_quantile(count: int) -> float:
    from scipy.special import stdtrit

    return float(stdtrit(count - 1, 0.975))


def _wilson(share: float, size: float) -> Estimate:
    # Written out because it takes a fractional size, and importing scipy.stats takes half a second.
    weight = _Z**2 / size
    centre = (share + weight / 2) / (1 + weight)
    margin = math.sqrt(share * (1 - share) * weight + weight**2 / 4) / (1 + weight)
    return Estimate(share, min(share, max(0.0, centre - margin)), max(share, min(1.0, centre + margin)))
