"""The four ways to ask for a case's diagnosis, which every benchmark of case reports shares."""

from collections.abc import Sequence
from importlib import import_module
from typing import Any

from hoofbeats.benchmarks.base import Source, Task
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.records import Case

CASE_TASKS = {
    "choice": ("choice", "Choice"),
    "likelihood": ("likelihood", "OptionLikelihood"),
    "open": ("open_answer", "OpenAnswer"),
    "differential": ("differential", "Differential"),
}


def case_task(name: str, source: Source, cases: Sequence[Case], setup: Setup) -> Task[Any, Any]:
    # Imported on use: the reply parsers and the grader take longer to load than a small run takes.
    module, kind = CASE_TASKS[name]
    task: Task[Any, Any] = getattr(import_module(f"{__name__}.{module}"), kind)(name, source, cases, setup)
    return task
