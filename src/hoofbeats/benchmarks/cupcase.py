"""CUPCase (Perets et al., AAAI 2025): case reports, each with its diagnosis and three ICD-10-CM distractors."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from hoofbeats.benchmarks.base import Benchmark, Source, Task
from hoofbeats.benchmarks.disciplines import INFERRED, infer_disciplines
from hoofbeats.benchmarks.selection import named_groupings
from hoofbeats.benchmarks.setup import Setup
from hoofbeats.benchmarks.tasks import case_task
from hoofbeats.inputs.hub import hub_split
from hoofbeats.inputs.tables import Row, file_hash, read_table
from hoofbeats.records import Case

REPOSITORY = "ofir408/CupCase"
REVISION = "157a85b1a0fa6d0e25e5209a1cdaf41cf1ff8753"

_REQUIRED = {"clean_case_presentation": ("clean text",), "correct_diagnosis": ("final diagnosis",)}
_OPTIONAL: dict[str, tuple[str, ...]] = {"row": (), **{f"distractor{rank}": () for rank in range(1, 6)}}


class CupCase(Benchmark):
    def __init__(self, setup: Setup) -> None:
        super().__init__(setup)
        paths, origin = ([Path(setup.data)], {"file": Path(setup.data).name}) if setup.data else download()
        self.cases = read_cases(paths)
        self.source = Source("cupcase", {**origin, "sha256": file_hash(*paths)})
        # Linking every gold takes longer than asking a fast server, so it waits until it is wanted.
        if named_groupings(setup):
            disciplines = infer_disciplines(case.gold for case in self.cases)
            self.cases = [replace(case, groups={INFERRED: (disciplines[case.gold],)}) for case in self.cases]

    def tasks(self, name: str) -> Sequence[Task[Any, Any]]:
        return [case_task(name, self.source, self.cases, self.setup)]


def download() -> tuple[list[Path], dict[str, str]]:
    paths, commit = hub_split(REPOSITORY, REVISION, "test")
    return paths, {"hub": REPOSITORY, "revision": commit}


def read_cases(paths: Sequence[Path]) -> list[Case]:
    """The rows as published, with the gold as the last option."""
    rows = [row for path in paths for row in read_table(path, _REQUIRED, _OPTIONAL)]
    # An extract of the split keeps its rows' ids if it numbers them in a column.
    numbers = [row.text("row").strip() for row in rows]
    if not all(numbers) or len(set(numbers)) < len(rows):
        numbers = [str(position) for position in range(len(rows))]
    return [_case(number, row) for number, row in zip(numbers, rows, strict=True)]


def _case(number: str, row: Row) -> Case:
    # The authors' working file lists five neighbours by rank, of which they kept the middle three.
    ranks = (2, 3, 4) if "distractor5" in row.cells else (1, 2, 3, 4)
    distractors = tuple(row.text(column) for rank in ranks if (column := f"distractor{rank}") in row.cells)
    gold = row.text("correct_diagnosis")
    return Case(number, row.text("clean_case_presentation"), gold, (*distractors, gold), len(distractors))
