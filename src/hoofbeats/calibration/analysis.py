"""Sorts a study's labels into sets, and works out each set's agreement, corrections and ratings."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence

from hoofbeats.calibration.agreement import agreements, workload
from hoofbeats.calibration.arena import ratings
from hoofbeats.calibration.correction import CORRECTABLE, Population, corrections
from hoofbeats.calibration.findings import Calibration
from hoofbeats.calibration.judges import on_its_scale
from hoofbeats.calibration.units import Graded, graded_results, grader_of
from hoofbeats.comparison.lineups import line_up
from hoofbeats.grading.graders import Graders
from hoofbeats.results import Result
from hoofbeats.study import Study
from hoofbeats.study.labels import Verdicts
from hoofbeats.study.subjects import WINNER, Kind, Marking, Opinions

TITLES = {Kind.DIAGNOSIS: "diagnoses", Kind.RUBRIC: "rubric criteria", Kind.CASE: "built cases", Kind.ARENA: "arena"}


def analyse_labels(study: Study, results: Sequence[Result]) -> Calibration:
    opinions, drawn = study.labels.opinions(), {subject.id: subject for subject in study.labels.sample.drawn()}
    graded = {id(one.result): one for one in graded_results(study, results)}
    frame = {name: place for kind in TITLES for name, place in study.labels.sample.frame(kind).items()}
    population = Population(frame, {name: one for name, one in opinions.items() if name in drawn}, [*graded.values()])
    sets = defaultdict(list)
    for name, one in opinions.items():
        # Labels that came from elsewhere are no part of the sample, and may not be clinicians'.
        imported = f"{one.subject.origin}, labelled by {', '.join(sorted(one.raters))}"
        sets[TITLES[one.subject.kind] if name in drawn else imported].append(one)
    graders = _automatic(graded.values(), [one for name, one in opinions.items() if name not in drawn])
    graders |= study.labels.verdicts()
    sizes, weights = Counter(TITLES[subject.kind] for subject in drawn.values()), population.weights
    return Calibration(
        [workload(title, sizes[title], own, weights) for title, own in sets.items()],
        [
            row
            for title, own in sets.items()
            for row in agreements(title, list(map(_comparable, own)), graders, weights)
        ],
        [
            row
            for lineup in line_up([one.result for one in graded.values()], pool=False)
            if lineup.first.primary in CORRECTABLE
            for row in corrections(
                lineup.title, {name: graded[id(one)] for name, one in lineup.models.items()}, population
            )
        ],
        list(ratings(sets.get(TITLES[Kind.ARENA], []))),
    )


def _automatic(graded: Iterable[Graded], imported: Sequence[Opinions]) -> dict[str, Verdicts]:
    verdicts: dict[str, Verdicts] = defaultdict(dict)
    for one in graded:
        verdicts[grader_of(one.result)] |= {unit.id: unit.verdicts for unit in one.units if unit}
    offline = Graders(None).offline
    for subject in (one.subject for one in imported):
        relation = offline().grade(subject.gold, subject.prediction).relation
        verdicts["offline grader"].setdefault(subject.id, on_its_scale(subject, relation))
    return verdicts


def _comparable(opinions: Opinions) -> Opinions:
    """In the arena, raters are compared on the winner alone."""
    if opinions.subject.kind is not Kind.ARENA:
        return opinions
    return Opinions(opinions.subject, {name: Marking({WINNER: vote}) for name, vote in opinions.given(WINNER).items()})
