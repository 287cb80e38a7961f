"""Draws the sample, says how large it should be, and deals it out. What has been drawn stays drawn."""

import bisect
import math
import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from hoofbeats.calibration.correction import CORRECTABLE, Population, reach_of
from hoofbeats.calibration.units import UNSURE, Graded
from hoofbeats.digests import seeded_number
from hoofbeats.reviewing.candidates import Candidate
from hoofbeats.stats.prediction_powered import allocate, expected_margin, labels_for_share
from hoofbeats.study.labels import LabelBook
from hoofbeats.study.samples import Place, SampleBook, Sampling
from hoofbeats.study.subjects import Kind, Rater, Role, Subject

ADJUDICATOR = Rater("adjudicator", Role.ADJUDICATOR)
_EXPECTED_AGREEMENT = 0.85
_ERROR_RATES = {True: 0.25, False: 0.03}
"""What is assumed beforehand of grades that are unsure, and of the rest."""


def draw(book: SampleBook, kind: Kind, candidates: Mapping[str, Candidate], size: int, seed: int) -> list[Subject]:
    """The subjects to add, so that there are `size` of this kind."""
    frame = book.frame(kind)
    # Newcomers get strata of their own, or those drawn earlier would be no random sample of theirs.
    wave = len(frame)
    new = {
        name: Place(f"{wave} {one.stratum}", seeded_number(seed, name))
        for name, one in candidates.items()
        if name not in frame
    }
    book.extend_frame(kind, new)
    frame |= new
    drawn = {subject.id for subject in book.drawn() if subject.kind is kind}
    waiting = defaultdict(list)
    for name in sorted(candidates.keys() - drawn, key=lambda name: frame[name].rank):
        waiting[frame[name].stratum].append(name)
    taken, strata = Counter(frame[name].stratum for name in drawn), sorted(waiting)
    before = [taken[stratum] for stratum in strata]
    sizes = [taken[stratum] + len(waiting[stratum]) for stratum in strata]
    counts = allocate(sizes, list(map(_spread, strata)), before, size - len(drawn))
    chosen = (
        name
        for stratum, count in zip(strata, counts, strict=True)
        for name in waiting[stratum][: count - taken[stratum]]
    )
    # In no order of strata, which would hint at the automatic grade and bias a review that stops halfway.
    return [candidates[name].subject() for name in sorted(chosen, key=lambda name: seeded_number(seed, "order", name))]


def labels_needed(width: float, graded: Sequence[Graded], candidates: Iterable[Candidate]) -> tuple[int, int | None]:
    """For agreement to have an interval this wide; and for every score's correction to, if any can be corrected."""
    frame = {one.id: Place(one.stratum, 0) for one in candidates if one.kind in (Kind.DIAGNOSIS, Kind.RUBRIC)}
    for_agreement = labels_for_share(_EXPECTED_AGREEMENT, width)
    population = Population(frame, {}, graded)
    reaches = [reach_of(one, population) for one in graded if one.result.primary in CORRECTABLE]
    if not (reaches and frame):
        return for_agreement, None
    strata = population.sample.strata
    sizes = np.bincount(strata).tolist()
    rates = np.full(len(sizes), _ERROR_RATES[False])
    rates[strata[: len(frame)]] = [_error_rate(place.stratum) for place in frame.values()]
    spreads = np.sqrt(rates)
    spreads[strata[: len(frame)]] = [_spread(place.stratum) for place in frame.values()]

    def is_enough(count: int) -> bool:
        counts = np.array(allocate(sizes, spreads.tolist(), [0] * len(sizes), count), dtype=float)
        return all(2 * expected_margin(reach, strata, counts, rates) <= width for reach in reaches)

    return for_agreement, bisect.bisect_left(range(len(frame)), True, key=is_enough)


def deal(labels: LabelBook, names: Sequence[str], sampling: Sampling) -> None:
    """Whoever has labelled a subject keeps it. The rest go to those with the least to do."""
    standing, labelled = labels.standing(), defaultdict(list)
    for label in standing:
        if label.rater.role is Role.RATER:
            labelled[label.subject].append(label.rater.name)
    # A sheet that is out with a rater must stay theirs.
    for name in names:
        for subject_id in labels.sample.queue(name):
            labelled[subject_id] += [name] * (name not in labelled[subject_id])
    is_same_team = set(names) <= {rater.name for rater in labels.sample.team().values()}
    done = {(label.subject, label.rater.name) for label in standing}
    queues: dict[str, list[str]] = {name: [] for name in names}
    seen: Counter[Kind] = Counter()
    for subject in labels.sample.drawn():
        seen[subject.kind] += 1
        is_shared = math.ceil(seen[subject.kind] * sampling.overlap) > math.ceil(
            (seen[subject.kind] - 1) * sampling.overlap
        )
        holders = [name for name in labelled[subject.id] if is_same_team or (subject.id, name) in done]
        others = sorted(
            set(names) - set(holders), key=lambda name: (len(queues[name]), seeded_number(subject.id, name))
        )
        wanted = sampling.overlap_raters if is_shared else 1
        for name in [*holders, *others[: max(0, wanted - len(holders))]]:
            queues.get(name, []).append(subject.id)
    labels.sample.deal(sampling, [*map(Rater, names), ADJUDICATOR], queues)


def _error_rate(stratum: str) -> float:
    return _ERROR_RATES[stratum.endswith((UNSURE, "rubric"))]


def _spread(stratum: str) -> float:
    items = re.search(r"\bx(\d+) ", stratum)
    return math.sqrt(_error_rate(stratum)) * (int(items[1]) if items else 1)
