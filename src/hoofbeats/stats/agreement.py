"""Agreement between raters, with intervals that respect clusters and sampling weights.

Kappa and alpha are both one less the ratio of observed to expected disagreement. Their intervals are those of the
observed disagreement, a share, linearised so that the doubt in the expected one counts too. Unlike the usual
large-sample interval, this one does not shrink to a point when the raters never differ.
"""

import numpy as np
from numpy.typing import NDArray

from hoofbeats.stats.intervals import Clusters, Estimate, Values, mean_interval

Categories = NDArray[np.intp]
"""Each item's category, numbered from 0."""


def share_among(
    hits: NDArray[np.bool_], among: NDArray[np.bool_], clusters: Clusters, weights: Values
) -> Estimate | None:
    """Such as sensitivity: the share of hits among the positive items. None where there are no such items."""
    if not among.any():
        return None
    renumbered = np.unique(clusters[among], return_inverse=True)[1]
    return mean_interval(hits[among].astype(float), renumbered, weights=weights[among])


def cohen_kappa(first: Categories, second: Categories, clusters: Clusters, weights: Values) -> Estimate | None:
    """None where both raters only ever use one category, so that chance explains everything."""
    size = int(max(first.max(), second.max())) + 1
    rows, columns = (np.bincount(side, weights, size) / weights.sum() for side in (first, second))
    chance = float(rows @ columns)
    pull = 2 * chance - columns[first] - rows[second]
    return _beyond_chance((first != second).astype(float), 1 - chance, pull, clusters, weights)


def krippendorff_alpha(counts: Values, clusters: Clusters, weights: Values) -> Estimate | None:
    """For nominal data. `counts` has a row for each item: how many of its two or more raters chose each category."""
    raters = counts.sum(axis=1)
    differing = 1 - (counts * (counts - 1)).sum(axis=1) / (raters * (raters - 1))
    shares = weights @ counts / (weights @ raters)
    chance, without_replacement = float(shares @ shares), raters.sum() / (raters.sum() - 1)
    pull = 2 * (chance - counts @ shares / raters) * without_replacement
    return _beyond_chance(differing, float((1 - chance) * without_replacement), pull, clusters, weights * raters)


def _beyond_chance(
    differing: Values, expected: float, pull: Values, clusters: Clusters, weights: Values
) -> Estimate | None:
    """`pull` is each item's influence on the expected disagreement."""
    if expected < 1e-12:
        return None
    observed = float(np.average(differing, weights=weights))
    linearised = differing - observed / expected * pull if observed < 1 - 1e-9 else differing
    _, least, most = mean_interval(linearised, clusters, weights=weights)
    value = 1 - observed / expected
    if least is None or most is None:
        return Estimate(value, None, None)
    return Estimate(value, min(value, max(-1.0, 1 - most / expected)), 1 - least / expected)
