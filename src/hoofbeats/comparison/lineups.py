"""Sorts results into those that may be compared, and says why others are kept apart."""

from collections import Counter, defaultdict
from collections.abc import Collection, Sequence
from typing import NamedTuple

from hoofbeats.benchmarks.setup import WHOLE_CASE
from hoofbeats.digests import digest
from hoofbeats.results import Result


class Lineup(NamedTuple):
    title: str
    models: dict[str, Result]
    baselines: dict[str, Result]
    warnings: list[str]

    @property
    def first(self) -> Result:
        return next(iter(self.models.values()))


def conditions(result: Result) -> dict[str, str]:
    """What must be the same in two results of a task for the difference between them to be the models'."""
    origin = result.provenance
    graders = origin.graders
    judge = f"with {graders['judge']['label']} " if "judge" in graders else ""
    return {
        "data": origin.data["sha256"][:12],
        "columns": origin.data.get("columns", "as named"),
        "protocol": result.protocol,
        "prompt": f"{origin.prompt['name']} {origin.prompt.get('version', '')}".strip(),
        "grader": judge + digest(graders).hex()[:8],
        "seed": str(origin.seed),
        "cuts": origin.cuts,
        "selection": " and ".join(origin.selection) or "all cases",
    }


def experiment(result: Result) -> tuple[str, str, int, str | None]:
    return result.benchmark, result.task, result.reveal, result.control


def line_up(results: Sequence[Result], *, pool: bool) -> list[Lineup]:
    by_experiment = defaultdict(list)
    for result in results:
        by_experiment[experiment(result)].append(result)
    return [lineup for alike in by_experiment.values() for lineup in _lineups(alike, pool)]


def _lineups(results: Sequence[Result], pool: bool) -> list[Lineup]:
    requested = [result for result in results if not result.reference]
    sets = defaultdict(list)
    for result in requested:
        sets[result.primary if pool else tuple(conditions(result).values())].append(result)
    apart = _differing([members[0] for members in sets.values()])
    lineups = []
    for members in sorted(sets.values(), key=len, reverse=True):
        first, pooled = members[0], _differing(members)
        warnings = []
        if apart:
            remedy = "They have no headline metric in common." if pool else "--pool compares them all the same."
            warnings.append(f"Other runs of this task are kept apart: they differ in {', '.join(apart)}. {remedy}")
        if pooled:
            warnings.append(f"Pooled runs differ in {', '.join(pooled)}, so a difference may not be the models' own.")
        twice = {label for label, count in Counter(result.model for result in members).items() if count > 1}
        models = {_marked(one.model, one, pooled if one.model in twice else ()): one for one in members}
        baselines = {
            result.model: result
            for result in results
            # Baselines are never sent to a judge.
            if result.reference and result.model not in models and _differing([result, first]) in ([], ["grader"])
        }
        lineups.append(Lineup(_marked(_title(first), first, apart), models, baselines, warnings))
    return lineups


def _differing(results: Sequence[Result]) -> list[str]:
    each = [conditions(result) for result in results]
    return [name for name in (each[0] if each else ()) if len({own[name] for own in each}) > 1]


def _title(result: Result) -> str:
    parts = [f"{result.benchmark}:{result.task}"]
    parts += [f"first {result.reveal}% of each case"] * (result.reveal != WHOLE_CASE)
    parts += [f"control {result.control}"] * bool(result.control)
    return ", ".join(parts + result.provenance.selection)


def _marked(name: str, result: Result, differing: Collection[str]) -> str:
    marks = [f"{condition} {value}" for condition, value in conditions(result).items() if condition in differing]
    return f"{name} ({', '.join(marks)})" if marks else name
