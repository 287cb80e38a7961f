"""The user's own cases, from whatever file they are in. They are private."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from hoofbeats.benchmarks.base import Benchmark, Source, Task, Unavailable
from hoofbeats.benchmarks.cases.reading import read_cases
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tasks import case_task
from hoofbeats.errors import InputError
from hoofbeats.inputs.documents import YAML
from hoofbeats.inputs.hub import locate
from hoofbeats.inputs.tables import file_hash, kind_of, read_table
from hoofbeats.records import Case

BUILT_CASES = "cases.jsonl"
"""Where a folder that `hoofbeats build` wrote has its cases, among other tables."""


class OwnCases(Benchmark):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if not setup.data:
            raise InputError("Name your cases with --data: a file, a folder, or ORG/NAME on the Hugging Face Hub.")
        self._paths, self._origin = locate(setup.data, "test", main_file=BUILT_CASES)

    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        if name == "pathway":
            from hoofbeats.benchmarks.pathways.own import pathway_tasks

            return pathway_tasks("cases", self._paths[0], self.setup, private=True)
        if self._holds_pathways:
            raise Unavailable(f"{self._paths[0].name} holds pathways, not single cases. Its task is cases:pathway.")
        return [case_task(name, *self._loaded, self.setup)]

    @cached_property
    def _holds_pathways(self) -> bool:
        path = self._paths[0]
        if kind_of(path) not in (".json", ".jsonl", ".ndjson"):
            return kind_of(path) in YAML
        return isinstance(next(read_table(path, {}, {"steps": ()})).cells.get("steps"), list)

    @cached_property
    def _loaded(self) -> tuple[Source, list[Case]]:
        cases, notes = read_cases(self._paths, self.setup)
        origin = {**self._origin, "sha256": file_hash(*self._paths)}
        if self.setup.columns:
            origin["columns"] = ", ".join(f"{role}={column}" for role, column in sorted(self.setup.columns.items()))
        return Source("cases", origin, private=True, notes=notes), cases
