"""What the benchmark scripts share: real rows, whole-process timing, and a server that answers at once."""

import json
import os
import subprocess
import sys
import tempfile
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rich.console import Console
from rich.table import Table

HERE = Path(__file__).resolve().parent
DATA = Path(os.environ.get("HOOFBEATS_TEST_DATA", HERE.parents[1] / "shared" / "data")).resolve()
HOOFBEATS = [sys.executable, "-m", "hoofbeats"]
SMALL_MODEL = "HuggingFaceTB/SmolLM2-135M-Instruct"

# A child's peak memory starts at its parent's, so a small process stands between.
_LAUNCHER = """
import os, sys, time
started = time.perf_counter()
_, status, usage = os.wait4(os.posix_spawnp(sys.argv[2], sys.argv[2:], os.environ), 0)
with open(sys.argv[1], "w") as file:
    print(time.perf_counter() - started, usage.ru_maxrss, os.waitstatus_to_exitcode(status), file=file)
"""


class Measured(NamedTuple):
    seconds: float
    megabytes: float
    stdout: str


def measure(command: Sequence[object], *, cwd: Path | None = None, statuses: Sequence[int] = (0,)) -> Measured:
    """The wall time and peak memory of a whole process."""
    with tempfile.NamedTemporaryFile("r") as figures:
        launch = [sys.executable, "-S", "-c", _LAUNCHER, figures.name, *map(str, command)]
        ran = subprocess.run(launch, cwd=cwd, capture_output=True, text=True, check=False)
        seconds, peak, status = figures.read().split() or (0, 0, -1)
    if int(status) not in statuses:
        sys.exit(f"{' '.join(map(str, command))[:300]} ended with {status}:\n{ran.stderr[-3000:]}")
    return Measured(float(seconds), int(peak) / (2**20 if sys.platform == "darwin" else 2**10), ran.stdout)


class Stopwatch:
    def __enter__(self) -> "Stopwatch":
        self._started = time.perf_counter()
        return self

    def __exit__(self, *_: object) -> None:
        self.seconds = time.perf_counter() - self._started


@contextmanager
def instant_server(reply: str = "B", delay: float = 0.0) -> Iterator[str]:
    """An OpenAI-compatible server in a process of its own. Yields its address, ending in /v1."""
    command = [sys.executable, str(HERE / "instant_server.py"), reply, str(delay)]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            assert server.stdout
            yield f"http://127.0.0.1:{int(server.stdout.readline())}/v1"
        finally:
            server.kill()


def real_rows(name: str) -> list[dict[str, Any]]:
    if not (DATA / name).is_file():
        sys.exit(f"This needs real rows in {DATA / name}. Set HOOFBEATS_TEST_DATA to their folder.")
    with (DATA / name).open(encoding="utf-8") as file:
        return [json.loads(line) for line in file]


def cupcase_rows(count: int, longest: int | None = None) -> Iterator[dict[str, Any]]:
    """Real rows, repeated as needed, each made distinct so that no reply can be reused."""
    rows = real_rows("cupcase/cupcase_test_complete.jsonl")
    for number in range(count):
        row = rows[number % len(rows)]
        text = f"Patient {number}. {row['clean_case_presentation'][:longest]}"
        yield {**row, "row": number, "clean_case_presentation": text}


def write_rows(path: Path, rows: Iterable[dict[str, Any]]) -> Path:
    with path.open("w", encoding="utf-8") as file:
        file.writelines(json.dumps(row) + "\n" for row in rows)
    return path


def print_table(title: str, headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    table = Table(*headings, title=title, title_justify="left", box=None)
    for row in rows:
        table.add_row(*(f"{cell:,.2f}" if isinstance(cell, float) else str(cell) for cell in row))
    Console(width=160).print(table, "")
