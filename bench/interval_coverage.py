"""Do the 95% intervals cover the truth 93 to 97% of the time, and do the tests hold their level, on clustered data?

python bench/interval_coverage.py [--trials N]
"""

import argparse
import itertools
import sys
from typing import NamedTuple

import numpy as np
from scipy.special import ndtr, ndtri

from hoofbeats.stats import difference_interval, mean_interval
from hoofbeats.stats.intervals import Clusters, Estimate, Values, detectable_difference, gap_interval
from hoofbeats.stats.paired import LEVEL, holm, sign_flip_test

GAP = 0.05


class Design(NamedTuple):
    name: str
    clusters: int
    sizes: tuple[int, ...]
    """A cluster's size is drawn from these."""
    alike: float
    """The share of a case's latent variance that comes from its cluster."""
    score: float
    weighted: bool = False
    """Each cluster counts the same, whatever its size."""
    continuous: bool = False


DESIGNS = [
    Design("50 independent cases", 50, (1,), 0.0, 0.6),
    Design("250 independent cases, high score", 250, (1,), 0.0, 0.88),
    Design("1,000 articles of 1 to 4 patients", 1000, (1, 1, 1, 1, 1, 2, 4), 0.5, 0.25),
    Design("100 cases, 5 repeats", 100, (5,), 0.8, 0.5),
    Design("100 patients of 1 to 6 turns", 100, (1, 2, 3, 4, 6), 0.5, 0.7),
    Design("100 patients of 27 cards", 100, (27,), 0.3, 0.4),
    Design("30 patients of 1 to 12 turns", 30, (1, 1, 2, 3, 5, 12), 0.5, 0.6),
    Design("84 patients, mean of their means", 84, (1, 2, 3), 0.5, 0.7, weighted=True),
    Design("42 cases of 1 to 4 rubric scores", 42, (1, 2, 3, 4), 0.5, 0.55, continuous=True),
]


def draw(design: Design, scores: list[float], random: np.random.Generator) -> tuple[Values, Clusters, Values | None]:
    """A row of scores for each model, with these true means. Half of all variance is shared between models."""
    sizes = random.choice(design.sizes, design.clusters)
    clusters = np.repeat(np.arange(design.clusters), sizes)

    def effects(count: int) -> Values:
        return (random.normal(size=count) + random.normal(size=(len(scores), count))) / np.sqrt(2)

    latent = np.sqrt(design.alike) * effects(design.clusters)[:, clusters]
    latent += np.sqrt(1 - design.alike) * effects(len(clusters))
    skill = ndtri(scores)[:, None]
    values = ndtr(latent + skill * np.sqrt(2)) if design.continuous else (latent < skill).astype(float)
    return values, clusters, 1 / sizes[clusters] if design.weighted else None


def covers(estimate: Estimate, truth: float) -> bool:
    return estimate.low is not None and estimate.high is not None and estimate.low <= truth <= estimate.high


def trial(design: Design, random: np.random.Generator) -> list[bool]:
    # The truth varies a little, since at one fixed share the coverage of any interval jumps with the count.
    score = design.score + random.uniform(-0.03, 0.03)
    (*equals, worse), clusters, weights = draw(design, [score] * 4 + [score - GAP], random)
    (other,), other_clusters, other_weights = draw(design, [score - GAP], random)
    own = mean_interval(equals[0], clusters, weights=weights)
    p_values = [sign_flip_test(one - two, clusters, weights) for one, two in itertools.combinations(equals, 2)]
    return [
        covers(own, score),
        covers(difference_interval(equals[0] - worse, clusters, weights), GAP),
        covers(gap_interval(own, mean_interval(other, other_clusters, weights=other_weights)), GAP),
        p_values[0] < LEVEL,
        min(holm(p_values)) < LEVEL,
        sign_flip_test(equals[0] - equals[1], np.arange(len(clusters)), weights) < LEVEL,
    ]


def power(design: Design, trials: int, random: np.random.Generator) -> float:
    """How often the test finds a true difference of the size that is said to be detectable."""
    said = []
    for _ in range(50):
        (one, two), clusters, weights = draw(design, [design.score] * 2, random)
        said.append(detectable_difference(one - two, clusters, weights) or 1.0)
    half = float(np.median(said)) / 2
    found = 0
    for _ in range(trials):
        (one, two), clusters, weights = draw(design, [design.score + half, design.score - half], random)
        found += sign_flip_test(one - two, clusters, weights) < LEVEL
    return found / trials


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=4000)
    trials = parser.parse_args().trials
    noise = 2 * np.sqrt(LEVEL * (1 - LEVEL) / trials)
    print("| Design | Score | Paired difference | Gap | One test | Holm, 6 pairs | Ignoring clusters | Power |")
    print("|---" * 8 + "|")
    held = True
    for seed, design in enumerate(DESIGNS):
        random = np.random.default_rng(seed)
        rates = np.mean([trial(design, random) for _ in range(trials)], axis=0)
        held &= all(0.93 <= rate <= 0.97 for rate in rates[:3]) and max(rates[3:5]) <= LEVEL + noise
        cells = (f"{rate:.1%}" for rate in (*rates, power(design, trials // 4, random)))
        print("|", " | ".join([design.name, *cells]), "|", flush=True)
    sys.exit(0 if held else "An interval or a test is outside its target.")


if __name__ == "__main__":
    main()
