"""What the two tasks that are answered with names of diseases share."""

from collections import Counter
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from hoofbeats.benchmarks.options import comparable, without_full_stop
from hoofbeats.benchmarks.tally import Tally
from hoofbeats.benchmarks.tasks.single_case import WrittenTask
from hoofbeats.grading.diagnosis import Relation, Verdict
from hoofbeats.grading.graders import Graders
from hoofbeats.records import Case, Grade, Item, Ruling

UNCERTAIN = "uncertain"
Scores = dict[str, float]
_BEST_FIRST = (Relation.SAME, Relation.BROADER, Relation.NARROWER, Relation.TOO_BROAD, Relation.DIFFERENT)


class Named(NamedTuple):
    """The diagnoses that a reply names, likeliest first, before they are graded."""

    case: Case
    item: Item
    names: tuple[str, ...]
    text: str


class ByName(WrittenTask[Named]):
    baselines = ("majority",)

    def commonest_golds(self) -> list[str]:
        counts = Counter(comparable(case.gold) for case in self.all_cases)
        spellings = {comparable(case.gold): without_full_stop(case.gold) for case in self.all_cases}
        return [spellings[gold] for gold, _ in counts.most_common()]

    def prepare(self, graders: Graders) -> None:
        graders.check_judge()

    def graded_by(self, graders: Graders) -> dict[str, Any]:
        return graders.describe_diagnoses()

    def notes(self, tally: Tally, graders: Graders) -> list[str]:
        unsure = int(tally.total(UNCERTAIN))
        if not unsure:
            return []
        return [
            f"The grader is unsure of a diagnosis in {unsure:,} of {len(tally.items):,} replies. "
            "--judge SPEC sends only those pairs to a model."
        ]


def verdicts_on(answers: Sequence[Named], graders: Graders) -> list[list[Verdict | None]]:
    """For each name in each answer, its best verdict against any accepted diagnosis; None if a judge gave none."""
    verdicts = graders.diagnoses(
        (gold, name) for case, _, names, _ in answers for gold in (case.gold, *case.also_accepted) for name in names
    )

    def against_all(case: Case, name: str) -> Verdict | None:
        if not case.also_accepted:
            return verdicts[case.gold, name]
        best = _best([verdicts[gold, name] for gold in (case.gold, *case.also_accepted)])
        return best and graders.settled(case.gold, name, best, case.also_accepted)

    return [[against_all(case, name) for name in names] for case, _, names, _ in answers]


def _best(verdicts: Sequence[Verdict | None]) -> Verdict | None:
    given = [verdict for verdict in verdicts if verdict]
    best = min(given, key=lambda verdict: (_BEST_FIRST.index(verdict.relation), not verdict.certain), default=None)
    if best is None or (best.relation is Relation.SAME and best.certain):
        return best
    if len(given) < len(verdicts):
        return None
    return best if all(verdict.certain for verdict in given) else best.doubted("another accepted diagnosis may fit")


def graded(names: Sequence[str], verdicts: Sequence[Verdict], score: Callable[[tuple[Relation, ...]], Scores]) -> Grade:
    """Scores by the verdicts as given, and the range from every unsure one being wrong to every one being right."""
    rulings = tuple(
        Ruling(name, verdict.relation, verdict.reason, verdict.certain)
        for name, verdict in zip(names, verdicts, strict=True)
    )
    scores = score(tuple(verdict.relation for verdict in verdicts))
    if all(verdict.certain for verdict in verdicts):
        return Grade(scores, rulings=rulings)
    extremes = [
        score(tuple(verdict.relation if verdict.certain else supposed for verdict in verdicts))
        for supposed in (Relation.DIFFERENT, Relation.BROADER, Relation.SAME)
    ]
    return Grade({**scores, UNCERTAIN: 1.0}, ranges([scores, *extremes]), rulings)


def ranges(possible: Sequence[Scores]) -> dict[str, tuple[float, float]]:
    spans = {}
    for name in dict.fromkeys(name for scores in possible for name in scores):
        values = [scores.get(name, 0.0) for scores in possible]
        if min(values) < max(values):
            spans[name] = min(values), max(values)
    return spans
