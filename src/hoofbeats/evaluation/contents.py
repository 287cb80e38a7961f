"""`list`: what there is to run, and what a study holds."""

from pathlib import Path

from msgspec import Struct
from msgspec.structs import replace

from hoofbeats.benchmarks.catalogue import all_benchmarks
from hoofbeats.benchmarks.prompts import is_stale
from hoofbeats.evaluation.opening import current_study
from hoofbeats.models.providers import all_providers
from hoofbeats.results import Result, Results
from hoofbeats.study import DEFAULT_FOLDER, Study


class Listing(Struct, frozen=True):
    benchmarks: dict[str, dict[str, str]]
    """Each benchmark's tasks, with what they ask."""
    models: dict[str, str]
    """The forms of a model spec."""
    results: list[Result]


def load_results(study: str | Path = DEFAULT_FOLDER) -> Results:
    """Every result in a study. One whose built-in prompt has changed since is marked `stale`."""
    with current_study(study) as opened:
        return Results([_marked(result) for result in opened.scores.results()])


def list_all(study: str | Path = DEFAULT_FOLDER) -> Listing:
    """The benchmarks, the kinds of model, and the study's results if there is a study."""
    return Listing(
        {name: entry.tasks for name, entry in all_benchmarks().items()},
        {provider.form: provider.summary for provider in all_providers().values()},
        load_results(study).results if Study.exists(study) else [],
    )


def _marked(result: Result) -> Result:
    return replace(result, stale=result.stale or is_stale(result.provenance.prompt))
