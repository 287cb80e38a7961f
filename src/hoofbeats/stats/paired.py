"""Tests of paired differences, and what follows from making many of them."""

import math
from collections.abc import Collection, Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.special import bdtr

from hoofbeats.stats.intervals import Clusters, Values

LEVEL = 0.05
SMALLEST_P = 1e-12
"""Below this, rounding in the transform would decide the digits."""
_FINEST_SPREAD = 2048
_SPREADS_COVERED = 8
_COMMON_MULTIPLE = 720_720
"""Of 1 to 16, so that means over that many repeats fall on whole numbers."""


def sign_flip_test(differences: Values, clusters: Clusters, weights: Values | None = None) -> float:
    """The two-sided p-value of the permutation test that swaps two models' scores, a whole cluster at a time.

    On independent right-or-wrong cases it is McNemar's exact test. Every swap is counted, none sampled.
    """
    totals = np.bincount(clusters, weights=differences if weights is None else differences * weights)
    totals = totals[np.abs(totals) > 1e-12]
    if not len(totals):
        return 1.0
    steps = _on_a_lattice(totals.astype(np.float64))
    sizes, counts = np.unique(np.abs(steps), return_counts=True)
    if len(sizes) == 1:
        return min(1.0, 2 * float(bdtr(min((steps > 0).sum(), (steps < 0).sum()), len(steps), 0.5)))
    return _both_tails(sizes, counts, abs(int(steps.sum())))


def holm(p_values: Sequence[float]) -> list[float]:
    # statsmodels has this, and the tests compare with it, but importing it takes longer than a whole comparison.
    order = np.argsort(p_values)
    adjusted = np.empty(len(order))
    adjusted[order] = np.maximum.accumulate(np.asarray(p_values)[order] * np.arange(len(order), 0, -1))
    return [min(1.0, float(p)) for p in adjusted]


def tied_groups(count: int, different: Collection[tuple[int, int]]) -> list[list[int]]:
    """The largest sets of 0 to count - 1 that hold no pair known to differ: a compact letter display's letters."""
    groups = {frozenset(range(count))}
    for pair in different:
        split = {group for group in groups if group.issuperset(pair)}
        groups -= split
        halves = {group - {member} for group in split for member in pair}
        groups |= {half for half in halves if not any(half < other for other in (*groups, *halves))}
    return sorted(sorted(group) for group in groups)


def _on_a_lattice(totals: Values) -> NDArray[np.int64]:
    """Whole multiples of the totals' common unit, or of a fine one where they have none.

    Rounding treats both signs alike, so the test of the rounded totals is still exact.
    """
    spread = math.sqrt(float(totals @ totals))
    smallest = np.abs(totals).min()
    if spread / smallest <= _FINEST_SPREAD:
        whole: NDArray[np.int64] = np.rint(totals / smallest * _COMMON_MULTIPLE).astype(np.int64)
        whole //= np.gcd.reduce(whole)
        if np.linalg.norm(whole) <= _FINEST_SPREAD:
            return whole
    return np.rint(totals / spread * _FINEST_SPREAD).astype(np.int64)


def _both_tails(sizes: NDArray[np.int64], counts: NDArray[np.intp], observed: int) -> float:
    """The chance that sizes with random signs sum to at least `observed`, from the sum's characteristic function."""
    # By Hoeffding's inequality, less than SMALLEST_P lies beyond this reach.
    reach = math.ceil(_SPREADS_COVERED * math.sqrt(float(counts @ sizes**2)))
    if observed >= reach:
        return SMALLEST_P
    length = 1 << (2 * reach).bit_length()
    spectrum = np.ones(length // 2 + 1)
    alive = np.arange(len(spectrum))
    for size, count in zip(sizes, counts, strict=True):
        spectrum[alive] *= np.cos(2 * np.pi * size / length * alive) ** count
        alive = alive[np.abs(spectrum[alive]) > 1e-20]
    chances = np.fft.irfft(spectrum, length)
    return min(1.0, max(SMALLEST_P, 2 * float(chances[observed : length // 2].sum())))
