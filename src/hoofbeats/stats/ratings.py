"""Ratings from games between pairs of players, on Elo's scale: 400 points are odds of ten to one."""

import math
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components
from scipy.special import expit, ndtri

from hoofbeats.stats.intervals import Clusters, Estimate, Values

START, SCALE, K = 1500.0, 400.0, 32.0
_POINTS = SCALE / math.log(10)
_PRIOR_SPREAD = 400.0
_STEPS = 200


class Games(NamedTuple):
    first: NDArray[np.intp]
    second: NDArray[np.intp]
    outcomes: Values
    """1 where the first player won, 0 where the second did, and in between for a tie or a split vote."""


def bradley_terry(games: Games, players: int, clusters: Clusters) -> list[Estimate]:
    """Maximum-likelihood ratings whose mean is 1500. They do not depend on the order of the games.

    No such ratings exist where some players never lose to the rest, or never meet them. Only then a weak normal prior
    keeps them finite. Each interval rests on the larger of the model's own variance and the cluster-robust one.
    """
    sides = np.eye(players)[games.first] - np.eye(players)[games.second]
    beats = np.zeros((players, players))
    np.add.at(beats, (games.first, games.second), games.outcomes)
    np.add.at(beats, (games.second, games.first), 1 - games.outcomes)
    prior = 0.0 if connected_components(beats, connection="strong")[0] == 1 else (_POINTS / _PRIOR_SPREAD) ** 2
    centring = np.eye(players) - 1 / players
    strengths = np.zeros(players)
    for _ in range(_STEPS):
        chances = expit(sides @ strengths)
        information = sides.T @ (sides * (chances * (1 - chances))[:, None]) + prior * centring
        covariance = centring @ np.linalg.inv(information + 1 / players)
        step = covariance @ (sides.T @ (games.outcomes - chances) - prior * strengths)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-10:
            break
    scores = np.zeros((int(clusters.max()) + 1, players))
    np.add.at(scores, clusters, sides * (games.outcomes - chances)[:, None])
    variances = np.maximum(np.diag(covariance), np.square(scores @ covariance).sum(axis=0))
    ratings, margins = START + _POINTS * strengths, _POINTS * ndtri(0.975) * np.sqrt(variances)
    return [
        Estimate(rating, rating - margin, rating + margin)
        for rating, margin in zip(ratings.tolist(), margins.tolist(), strict=True)
    ]


def elo(games: Games, players: int) -> list[float]:
    """As the Wilhelm Foundation's arena keeps it. It depends on the order of the games, and has no interval."""
    ratings = [START] * players
    for first, second, outcome in zip(*(column.tolist() for column in games), strict=True):
        gain = K * (outcome - 1 / (1 + 10 ** ((ratings[second] - ratings[first]) / SCALE)))
        ratings[first] += gain
        ratings[second] -= gain
    return ratings
