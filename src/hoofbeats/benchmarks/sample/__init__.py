"""Short cases, invented and written by a model. They show that things work; they measure nothing."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hoofbeats.benchmarks.base import Benchmark, Source, Task
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tasks import case_task
from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import file_hash, read_table
from hoofbeats.records import Case

CASES = Path(__file__).with_name("cases.jsonl")
_GROUPINGS = ("discipline", "sex")


class Sample(Benchmark):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        if setup.data:
            raise InputError("sample has its own cases. Leave out --data.")
        self.source = Source("sample", {"file": CASES.name, "sha256": file_hash(CASES)})
        columns = dict.fromkeys(("id", "case", "diagnosis", "distractors", *_GROUPINGS), ())
        self.cases = [
            Case(
                row.text("id"),
                row.text("case"),
                row.text("diagnosis"),
                (row.text("diagnosis"), *row.cells["distractors"]),
                groups={name: (row.text(name),) for name in _GROUPINGS},
            )
            for row in read_table(CASES, columns)
        ]

    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        if name == "pathway":
            from hoofbeats.benchmarks.pathways.own import pathway_tasks

            return pathway_tasks("sample", CASES.with_name("pathways.yaml"), self.setup, private=False)
        return [case_task(name, self.source, self.cases, self.setup)]
