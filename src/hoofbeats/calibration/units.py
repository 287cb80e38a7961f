"""What clinicians could label in a study's results, with the automatic grade of each."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from hoofbeats.benchmarks.setup import WHOLE_CASE
from hoofbeats.digests import digest
from hoofbeats.grading.overrides import RELATION, accepted_too, automatic, is_rubric, pair_key
from hoofbeats.grading.rubric import NO_VERDICT
from hoofbeats.records import Item, Outcome
from hoofbeats.results import Result
from hoofbeats.study import Study
from hoofbeats.study.subjects import Kind

RELATIONS = ("same", "broader", "narrower", "different")
UNSURE = " (unsure)"
_GRADERS = {"diagnosis", "judge", "judgments"}


class Unit(NamedTuple):
    """An item's first diagnosis, or its answer under a rubric. Models that said the same share one id."""

    id: str
    kind: Kind
    verdicts: dict[str, str]
    """By question, as they were before any override."""
    stratum: str


class Graded(NamedTuple):
    result: Result
    items: list[Item]
    units: list[Unit | None]


def graded_results(study: Study, results: Sequence[Result]) -> Iterator[Graded]:
    """Clinicians' time goes to whole cases with no control, unless the study has none."""
    graded = [one for one in results if not one.reference and one.provenance.graders.keys() & _GRADERS]
    for result in [one for one in graded if one.reveal == WHOLE_CASE and not one.control] or graded:
        items = list(study.scores.items(result))
        yield Graded(result, items, list(map(unit_of, items)))


def unit_of(item: Item) -> Unit | None:
    if item.outcome is not Outcome.ANSWERED or not item.grade.rulings:
        return None
    if is_rubric(item):
        rulings = enumerate(map(automatic, item.grade.rulings), 1)
        verdicts = {str(number): ruling.verdict for number, ruling in rulings if ruling.verdict != NO_VERDICT}
        name = digest(Kind.RUBRIC, item.answer, [ruling.subject for ruling in item.grade.rulings]).hex()
        return Unit(name, Kind.RUBRIC, verdicts, "rubric")
    ruling = automatic(item.grade.rulings[0])
    if (relation := as_clinicians_say(ruling.verdict)) not in RELATIONS:
        return None
    name = diagnosis_id(item.gold, ruling.subject, accepted_too(item))
    return Unit(name, Kind.DIAGNOSIS, {RELATION: relation}, relation + UNSURE * (not ruling.certain))


def diagnosis_id(gold: str, prediction: str, also_accepted: Sequence[str] = ()) -> str:
    return digest(Kind.DIAGNOSIS, pair_key(gold, prediction, also_accepted)).hex()


def as_clinicians_say(relation: str) -> str:
    return "different" if relation == "too_broad" else str(relation)


def grader_of(result: Result) -> str:
    graders = result.provenance.graders
    judge = graders.get("judge", {}).get("label")
    if "diagnosis" in graders:
        return f"offline grader with {judge}" if judge else "offline grader"
    return judge or "imported judgments"
