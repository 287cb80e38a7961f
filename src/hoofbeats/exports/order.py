"""What every writer is given, and what it gives back."""

from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO, Any, NamedTuple

import click
import msgspec
from msgspec import Struct

from hoofbeats.comparison.questions import Questions
from hoofbeats.errors import InputError
from hoofbeats.results import Result
from hoofbeats.study import Study


class Written(Struct, frozen=True):
    count: int
    unit: str = "rows"
    notes: Sequence[str] = ()


class Export(NamedTuple):
    study: Study
    format: str
    out: Path | None
    include_cases: bool
    include_test_cases: bool
    questions: Questions

    @property
    def place(self) -> Path:
        if self.out is None:
            raise InputError(f"--format {self.format} cannot go to standard output. Say where with --out.")
        return self.out

    def results(self) -> list[Result]:
        """Those of the models that were asked for."""
        return [result for result in self.questions.chosen(self.study.scores.results()) if not result.reference]

    def open(self) -> IO[Any]:
        return click.open_file(str(self.out or "-"), "wb")

    def write_lines(self, rows: Iterable[object]) -> int:
        encode, count = msgspec.json.Encoder().encode, 0
        with self.open() as file:
            for row in rows:
                file.write(encode(row) + b"\n")
                count += 1
        return count
