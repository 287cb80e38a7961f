"""Picks three distractors among a gold's neighbours so that, over a whole set, nothing marks the gold out.

The nearest three would leave the gold in the middle of its options, and usually the shortest and best known.
"""

import itertools
import re
from collections.abc import Sequence
from functools import cache, lru_cache

import numpy as np
from numpy.typing import NDArray
from rapidfuzz import fuzz, process

from hoofbeats.building.similarity import Vectors

_NEARNESS = 12.0
"""What one unit of similarity to the gold is worth, against imbalance."""


class Balancer:
    def __init__(self) -> None:
        self._drift: NDArray[np.float64] | float = 0.0

    def best(
        self, names: Sequence[str], vectors: Vectors, nearness: Vectors, fame: Sequence[Sequence[int]]
    ) -> tuple[list[int], NDArray[np.float64]]:
        """Three of the names after the first, which is the gold; and how they lean, for `take`."""
        sets = _sets(len(names))
        meaning = vectors @ vectors.T
        spelling = process.cdist(names, names, scorer=fuzz.ratio, processor=str.lower) / 100
        words = [frozenset(re.findall(r"\w+", name.lower())) for name in names]
        shared = np.array([[len(one & other) / (len(one | other) or 1) for other in words] for one in words])
        between = np.stack([meaning, spelling, shared])[:, sets[:, :, None], sets[:, None, :]] * (1 - np.eye(4))
        own = np.array([(*_traits(name), *known) for name, known in zip(names, fame, strict=True)]).T[:, sets]
        values = np.concatenate([between.sum(axis=3), between[1:].max(axis=3), own]).round(5)
        highest, lowest = (values == extreme(values, axis=2, keepdims=True) for extreme in (np.max, np.min))
        place = np.sign(values[:, :, :1] - values).sum(axis=2) / 6
        # For each feature: whether the gold is the highest, whether it is the lowest, and its rank, each less chance.
        leans = np.concatenate([*(one[:, :, 0] / one.sum(axis=2) - 0.25 for one in (highest, lowest)), place]).T
        costs = (leans * (self._drift + leans / 2)).sum(axis=1) / 2 - _NEARNESS * nearness[sets[:, 1:]].mean(axis=1)
        return sets[(best := costs.argmin()), 1:].tolist(), leans[best]

    def take(self, lean: NDArray[np.float64]) -> None:
        self._drift = self._drift + lean


@cache
def _sets(count: int) -> NDArray[np.intp]:
    return np.array([(0, *three) for three in itertools.combinations(range(1, count), 3)])


@lru_cache(maxsize=1 << 15)
def _traits(name: str) -> tuple[float, ...]:
    marks = (
        bool(re.search(pattern, name)) for pattern in (r"\d", ",", "-", r"[A-Z]\w?[A-Z]", r" [A-Z][a-z]", r"[(\[]")
    )
    return len(name), name.count(" "), *marks
