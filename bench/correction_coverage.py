"""How often the calibration's 95% intervals hold the truth, in simulated studies with an erring grader.

python bench/correction_coverage.py [STUDIES]
"""

import sys
from collections import defaultdict
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from common import print_table

from hoofbeats.stats import Estimate, difference_interval, mean_interval
from hoofbeats.stats.agreement import cohen_kappa, krippendorff_alpha
from hoofbeats.stats.prediction_powered import Sample, allocate, corrected
from hoofbeats.stats.ratings import Games, bradley_terry

ACCURACIES = (0.45, 0.35)
UNSURE = 0.15
"""The share of pairs that the grader is unsure of. It errs on these `Scene.unsure` times as often."""


class Scene(NamedTuple):
    name: str
    cases: int
    labels: int
    missed: tuple[float, float] = (0.10, 0.10)
    """For each model, how often a right answer that the grader is sure of is graded wrong."""
    credited: float = 0.02
    unsure: float = 4.0
    per_article: int = 1


SCENES = [
    Scene("strict grader", 2000, 200),
    Scene("few labels", 2000, 50),
    Scene("many labels", 2000, 1000),
    Scene("small study", 100, 60),
    Scene("every pair labelled", 200, 400),
    Scene("grader favours one model", 2000, 300, missed=(0.2, 0.02)),
    Scene("nearly faultless grader", 2000, 200, missed=(0.01, 0.01), credited=0.002),
    Scene("four cases an article", 2000, 200, per_article=4),
]


def one_study(scene: Scene, random: np.random.Generator) -> Iterator[tuple[str, Estimate, float]]:
    articles = np.arange(scene.cases) // scene.per_article
    ease = np.where(random.random(scene.cases) < 0.7, random.random(scene.cases)[articles], random.random(scene.cases))
    true = np.array(
        [
            np.where(random.random(scene.cases) < 0.7, ease, random.random(scene.cases)) < accuracy
            for accuracy in ACCURACIES
        ]
    )
    unsure = random.random(true.shape) < UNSURE
    slips = np.where(true, np.array(scene.missed)[:, None], scene.credited) * np.where(unsure, scene.unsure, 1)
    graded = true ^ (random.random(true.shape) < slips)

    strata = (2 * graded + unsure).ravel()
    counts = allocate(np.bincount(strata, minlength=4).tolist(), [0.22, 0.45] * 2, [0] * 4, scene.labels)
    labelled = np.zeros(true.size, dtype=bool)
    for stratum, count in enumerate(counts):
        labelled[random.choice(np.flatnonzero(strata == stratum), count, replace=False)] = True
    sample = Sample(strata, labelled)
    best = np.where(labelled.reshape(true.shape), true, graded).astype(float)
    errors = (true.astype(float) - graded) / scene.cases
    first, both = np.array([[1.0], [0.0]]), np.array([[1.0], [-1.0]])

    def correct(plain: Estimate, signs: np.ndarray, lowest: float) -> Estimate:
        reach = np.broadcast_to(np.abs(signs) / scene.cases, true.shape)
        return corrected(plain, (errors * signs).ravel(), reach.ravel(), sample, lowest)

    yield "uncorrected", mean_interval(graded[0].astype(float), articles), ACCURACIES[0]
    yield "score", correct(mean_interval(best[0], articles), first, 0), ACCURACIES[0]
    yield "difference", correct(difference_interval(best[0] - best[1], articles), both, -1), -np.diff(ACCURACIES)[0]


def one_audit(items: int, slips: float, random: np.random.Generator) -> Iterator[tuple[str, Estimate | None, float]]:
    """Two raters who each slip now and then, and an arena of four models."""
    true = random.random(items) < 0.3
    first, second = ((true ^ (random.random(items) < slips)).astype(np.intp) for _ in range(2))
    positive = 0.3 * (1 - slips) + 0.7 * slips
    kappa = 1 - slips * (1 - slips) / (positive * (1 - positive))
    alone, even = np.arange(items), np.ones(items)
    yield "kappa", cohen_kappa(first, second, alone, even), kappa
    yield "alpha", krippendorff_alpha(np.eye(2)[first] + np.eye(2)[second], alone, even), kappa
    ratings = np.array([1650.0, 1550.0, 1450.0, 1350.0])
    one = random.integers(4, size=items)
    other = (one + random.integers(1, 4, size=items)) % 4
    wins = random.random(items) < 1 / (1 + 10 ** ((ratings[other] - ratings[one]) / 400))
    yield "rating", bradley_terry(Games(one, other, wins.astype(float)), 4, alone)[0], ratings[0]


def summed_up(trials: Iterator[tuple[str, Estimate | None, float]]) -> list[str]:
    held, widths = defaultdict(list), defaultdict(list)
    for name, estimate, truth in trials:
        if estimate and estimate.low is not None and estimate.high is not None:
            held[name].append(estimate.low <= truth <= estimate.high)
            widths[name].append(estimate.high - estimate.low)
    return [f"{np.mean(held[name]):.1%} (width {np.mean(widths[name]):.3g})" for name in held]


def main(studies: int) -> None:
    random = np.random.default_rng(0)
    print_table(
        f"Coverage of the clinicians' score, {studies:,} studies each",
        ["scene", "cases", "labels", "uncorrected score", "corrected score", "corrected difference"],
        (
            [*scene[:3], *summed_up(trial for _ in range(studies) for trial in one_study(scene, random))]
            for scene in SCENES
        ),
    )
    print_table(
        "Coverage of agreement and ratings",
        ["items", "slips", "kappa", "alpha", "Bradley-Terry"],
        (
            [items, slips, *summed_up(trial for _ in range(studies) for trial in one_audit(items, slips, random))]
            for items in (40, 300)
            for slips in (0.02, 0.15)
        ),
    )


if __name__ == "__main__":
    main(int(sys.argv[1]) if len(sys.argv) > 1 else 2000)
