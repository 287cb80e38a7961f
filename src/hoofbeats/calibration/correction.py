"""Scores and differences as clinicians would have graded them, by prediction-powered inference."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from statistics import fmean
from typing import NamedTuple

import numpy as np
from msgspec.structs import replace

from hoofbeats.benchmarks.tally import numbered
from hoofbeats.calibration.findings import Corrected
from hoofbeats.calibration.units import Graded, Unit
from hoofbeats.grading.overrides import RELATION
from hoofbeats.grading.rubric import MET, SCORE, Rubric
from hoofbeats.records import MISSING, Item
from hoofbeats.results import Metric
from hoofbeats.stats import difference_interval, mean_interval
from hoofbeats.stats.intervals import Values
from hoofbeats.stats.prediction_powered import Sample, corrected, total_error
from hoofbeats.study.samples import Place
from hoofbeats.study.subjects import Kind, Opinions

CORRECTABLE = ("same", "top1_score2", SCORE)
"""The headline metrics to which each label adds its own part."""
FEWEST_LABELS = 20
"""With fewer, one label stands for so many grades that a correction is noise."""


class Population:
    """The units that could have been drawn, and those of them that were drawn and have a label."""

    def __init__(self, frame: Mapping[str, Place], drawn: Mapping[str, Opinions], graded: Sequence[Graded]) -> None:
        strata = {name: place.stratum for name, place in frame.items()}
        for unit in (unit for one in graded for unit in one.units if unit):
            strata.setdefault(unit.id, "not yet in a sample")
        self.rows = {name: row for row, name in enumerate(strata)}
        self.labelled = {name: one for name, one in drawn.items() if any(marking.answers for marking in one.markings)}
        self.sample = Sample(numbered(strata.values()), np.array([name in self.labelled for name in strata], bool))

    @property
    def weights(self) -> dict[str, float]:
        weights = self.sample.weights if self.rows else ()
        return {name: float(weights[self.rows[name]]) for name in self.labelled}


class _Score(NamedTuple):
    automatic: float
    best_known: float
    unit: int | None
    cluster: str


_Scores = dict[tuple[str, int, int], _Score]


def corrections(title: str, models: Mapping[str, Graded], population: Population) -> Iterator[Corrected]:
    if (
        len({unit.id for one in models.values() for unit in one.units if unit} & population.labelled.keys())
        < FEWEST_LABELS
    ):
        return
    scores = {name: own for name, graded in models.items() if (own := _scores(graded, population))}
    parts = {name: _parts(list(own.values()), population) for name, own in scores.items()}
    mean_errors = np.mean([errors for errors, _ in parts.values()], axis=0)
    mean_reach = np.mean([reach for _, reach in parts.values()], axis=0)
    for name, own in scores.items():
        automatic, best_known = np.array([score[:2] for score in own.values()]).T
        clusters = numbered(score.cluster for score in own.values())
        row = Corrected(
            task=title,
            model=name,
            automatic=Metric(*mean_interval(automatic, clusters)),
            corrected=Metric(*corrected(mean_interval(best_known, clusters), *parts[name], population.sample)),
        )
        if len(scores) > 1:
            lean = mean_errors - parts[name][0], np.abs(mean_reach - parts[name][1]), population.sample
            _, low, high = total_error(*lean, 1 - 0.05 / len(scores))
            is_shown = low is not None and high is not None and (low > 0 or high < 0)
            favour = Metric(*total_error(*lean))
            row = replace(row, favour=favour, is_favoured=favour.value > 0 if is_shown else None)
        yield row
    for first, second in itertools.combinations(scores, 2):
        if shared := [key for key in scores[first] if key in scores[second]]:
            sides = [[scores[name][key] for key in shared] for name in (first, second)]
            own_scores, other_scores = (np.array([score[:2] for score in side]) for side in sides)
            automatic, best_known = (own_scores - other_scores).T
            clusters = numbered(score.cluster for score in sides[0])
            errors, reach = np.array(_parts(sides[0], population)) - _parts(sides[1], population)
            true = corrected(difference_interval(best_known, clusters), errors, np.abs(reach), population.sample, -1.0)
            lead = Metric(*difference_interval(automatic, clusters))
            yield Corrected(task=title, model=first, minus=second, automatic=lead, corrected=Metric(*true))


def reach_of(graded: Graded, population: Population) -> Values:
    """The most by which each unit can move a result's score."""
    return _parts(list(_scores(graded, population).values()), population)[1]


def _scores(graded: Graded, population: Population) -> _Scores:
    scores = {}
    for item, unit in zip(graded.items, graded.units, strict=True):
        if item.outcome not in MISSING:
            automatic = _score(item, unit, None) if unit else 0.0
            opinions = population.labelled.get(unit.id) if unit else None
            best_known = _score(item, unit, opinions) if unit and opinions else automatic
            row = population.rows[unit.id] if unit else None
            scores[item.id, item.step, item.repeat] = _Score(automatic, best_known, row, item.cluster or item.id)
    return scores


def _score(item: Item, unit: Unit, opinions: Opinions | None) -> float:
    """Where raters differ and nobody has adjudicated, the mean of their scores."""
    markings = [] if opinions is None else [opinions.adjudication] if opinions.adjudication else opinions.markings
    answers = [unit.verdicts | marking.answers for marking in markings if marking.answers] or [unit.verdicts]
    if unit.kind is Kind.DIAGNOSIS:
        return sum(own[RELATION] == "same" for own in answers) / len(answers)
    rubric = Rubric.of(item)
    numbers = [str(number) for number in range(1, len(rubric.criteria) + 1)]
    return min(1.0, fmean(rubric.score([own.get(number) == MET for number in numbers]) for own in answers))


def _parts(scores: Sequence[_Score], population: Population) -> tuple[Values, Values]:
    """Each unit's error and reach in the mean of some scores."""
    known = [score for score in scores if score.unit is not None]
    rows, size = np.array([score.unit for score in known], dtype=np.intp), len(population.rows)
    errors = np.bincount(rows, [score.best_known - score.automatic for score in known], size)
    return errors / max(1, len(scores)), np.bincount(rows, minlength=size) / max(1, len(scores))
