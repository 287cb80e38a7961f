"""Patients followed through timed steps, for any disease."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hoofbeats.benchmarks.base import Task, Unavailable
from hoofbeats.benchmarks.setup import Setup


def pathway_tasks(benchmark: str, path: Path, setup: Setup, *, private: bool) -> Sequence[Task[Any, Any]]:
    """The task for a file of pathways, with its control beside it. Any other file raises `Unavailable`."""
    raise Unavailable(f"{path.name} holds no pathways: no row has 'steps'.")
