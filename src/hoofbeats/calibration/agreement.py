"""How well each grader agrees with people's labels, and how well the people agree with one another."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np

from hoofbeats.benchmarks.tally import numbered
from hoofbeats.calibration.findings import Agreement, Workload
from hoofbeats.results import Metric
from hoofbeats.stats.agreement import cohen_kappa, krippendorff_alpha, share_among
from hoofbeats.stats.intervals import Estimate, Values
from hoofbeats.study.labels import Verdicts
from hoofbeats.study.subjects import Opinions

BETWEEN_RATERS = "rater against rater"
_POSITIVE = ("same", "met", "yes")


class _Vote(NamedTuple):
    label: str
    other: str
    cluster: str
    weight: float


def agreements(
    title: str, labelled: Sequence[Opinions], graders: Mapping[str, Verdicts], weights: Mapping[str, float]
) -> Iterator[Agreement]:
    """A disagreement that is not yet adjudicated counts as part of a vote for each side, so hard items stay in."""
    for grader, verdicts in graders.items():
        asked = [
            (one, votes, verdict)
            for one in labelled
            for question, verdict in verdicts.get(one.subject.id, {}).items()
            if (votes := one.votes(question))
        ]
        votes_ = [
            _Vote(vote, verdict, _cluster(one), weights.get(one.subject.id, 1) / len(votes))
            for one, votes, verdict in asked
            for vote in votes
        ]
        if asked:
            yield _agreement(title, grader, len(asked), votes_, [(vote.label, vote.other) for vote in votes_], votes_)
    shared = [
        (one, [given[name] for name in sorted(given)])
        for one in labelled
        for question in dict.fromkeys(question for marking in one.raters.values() for question in marking.answers)
        if len(given := one.given(question)) > 1
    ]
    pairs = [
        _Vote(first, second, _cluster(one), weights.get(one.subject.id, 1) * 2 / (len(votes) * (len(votes) - 1)))
        for one, votes in shared
        for first, second in itertools.combinations(votes, 2)
    ]
    if shared:
        units = [_Vote("", "", _cluster(one), weights.get(one.subject.id, 1)) for one, _ in shared]
        yield _agreement(title, BETWEEN_RATERS, len(shared), pairs, [votes for _, votes in shared], units)


def workload(title: str, drawn: int, labelled: Sequence[Opinions], weights: Mapping[str, float]) -> Workload:
    several = np.array([sum(bool(marking.answers) for marking in one.raters.values()) > 1 for one in labelled], bool)
    clusters = numbered(map(_cluster, labelled))
    own = np.array([weights.get(one.subject.id, 1.0) for one in labelled])
    disputed = np.array([bool(one.disputed) for one in labelled], bool)
    borderline = np.array(
        [any(marking.borderline or not marking.answers for marking in one.markings) for one in labelled], bool
    )
    return Workload(
        labels=title,
        drawn=drawn,
        labelled=len(labelled),
        by_several=int(several.sum()),
        waiting=sum(one.is_waiting for one in labelled),
        adjudication_rate=_metric(share_among(disputed, several, clusters, own)),
        borderline=_metric(share_among(borderline, np.ones(len(own), bool), clusters, own)),
    )


def _agreement(
    title: str, grader: str, count: int, votes: Sequence[_Vote], groups: Sequence[Sequence[str]], units: Sequence[_Vote]
) -> Agreement:
    """Alpha takes each unit's whole group of answers; the rest take them in pairs."""
    names = sorted({name for vote in votes for name in vote[:2]}, key=lambda name: (name not in _POSITIVE, name))
    labels, others = (np.array([names.index(str(vote[side])) for vote in votes]) for side in (0, 1))
    clusters, weights = numbered(vote.cluster for vote in votes), np.array([vote.weight for vote in votes])
    counts: Values = np.array([[group.count(name) for name in names] for group in groups], dtype=float)
    alpha = krippendorff_alpha(
        counts, numbered(unit.cluster for unit in units), np.array([unit.weight for unit in units])
    )
    is_positive, every = np.isin(names, _POSITIVE), np.ones(len(votes), bool)

    def share(hits: np.ndarray, among: np.ndarray = every) -> Metric | None:
        return _metric(share_among(hits, among, clusters, weights))

    return Agreement(
        labels=title,
        grader=grader,
        n=count,
        agreement=share(labels == others) or Metric(0.0, None, None),
        kappa=_metric(cohen_kappa(labels, others, clusters, weights)),
        alpha=_metric(alpha),
        sensitivity=share(is_positive[others], is_positive[labels]),
        specificity=share(~is_positive[others], ~is_positive[labels]),
        confusion={
            label: {
                other: cell
                for column, other in enumerate(names)
                if (cell := share((labels == row) & (others == column)))
            }
            for row, label in enumerate(names)
        },
    )


def _cluster(opinions: Opinions) -> str:
    return opinions.subject.cluster or opinions.subject.id


def _metric(estimate: Estimate | None) -> Metric | None:
    return Metric(*estimate) if estimate else None
