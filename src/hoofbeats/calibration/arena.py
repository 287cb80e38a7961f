"""Ratings from clinicians' preferences between two replies."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np

from hoofbeats.benchmarks.tally import numbered
from hoofbeats.calibration.findings import Rating
from hoofbeats.results import Metric
from hoofbeats.stats.ratings import Games, bradley_terry, elo
from hoofbeats.study.subjects import WINNER, Opinions

DIMENSIONS = ("accuracy", "reasoning", "tool use", "safety")
SIDES = ("A", "B")
_OUTCOMES = {"A": 1.0, "B": 0.0, "tie": 0.5}


class _Game(NamedTuple):
    first: str
    second: str
    outcome: float
    cluster: str


def ratings(labelled: Sequence[Opinions]) -> Iterator[Rating]:
    """Each pair of replies is one game, however many raters saw it."""
    scopes: dict[str, list[_Game]] = defaultdict(list, {name: [] for name in ("overall", *DIMENSIONS)})
    for one in labelled:
        subject = one.subject
        outcomes = {name: _by_marks(one, name) for name in DIMENSIONS}
        for scope in ("overall", *(f"category: {name}" for name in subject.categories)):
            outcomes[scope] = [_OUTCOMES[vote] for vote in one.votes(WINNER)]
        first, second = (contender.model for contender in subject.contenders)
        for scope, own in outcomes.items():
            scopes[scope] += [_Game(first, second, fmean(own), subject.cluster)] if own else []
    for scope, played in scopes.items():
        yield from _rated(scope, played) if played else ()


def _by_marks(opinions: Opinions, dimension: str) -> list[float]:
    """The Foundation's rule: the higher mark wins, and two marks of 0 are no game."""
    questions = [f"{side} {dimension}" for side in SIDES]
    given = [marking.answers for marking in opinions.markings if all(map(marking.answers.__contains__, questions))]
    marks = [[int(answers[question]) for question in questions] for answers in given]
    return [0.5 if first == second else float(first > second) for first, second in marks if first or second]


def _rated(scope: str, played: Sequence[_Game]) -> list[Rating]:
    models = sorted({name for game in played for name in (game.first, game.second)})
    first, second = np.array([[models.index(game.first), models.index(game.second)] for game in played]).T
    games = Games(first, second, np.array([game.outcome for game in played]))
    fitted = bradley_terry(games, len(models), numbered(game.cluster for game in played))
    counts, running = np.bincount([*first, *second]).tolist(), elo(games, len(models))
    rated = [
        Rating(scope=scope, model=name, games=counts[at], rating=Metric(*fitted[at]), elo=running[at])
        for at, name in enumerate(models)
    ]
    return sorted(rated, key=lambda one: -one.rating.value)
