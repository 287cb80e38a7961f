"""The rows of `steps` as a flat table. What is nested in a row becomes JSON in a cell."""

import itertools
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import msgspec
import polars

from hoofbeats.errors import InputError
from hoofbeats.exports.order import Export, Written
from hoofbeats.exports.steps import every_step, privacy_notes
from hoofbeats.inputs.sheets import LONGEST_CELL, MOST_ROWS, as_text_in_csv, new_workbook

_TEXT, _WHOLE, _REAL = polars.String, polars.Int64, polars.Float64
_COLUMNS = {
    **dict.fromkeys(("benchmark", "task", "model", "protocol"), _TEXT),
    **{
        "reveal": _WHOLE,
        "control": _TEXT,
        "repeat": _WHOLE,
        "id": _TEXT,
        "step": _WHOLE,
        "outcome": _TEXT,
        "score": _REAL,
    },
    **dict.fromkeys(
        ("gold", "answer", "prompt", "reply", "reasoning", "scores", "rulings", "groups", "details"), _TEXT
    ),
    **dict.fromkeys(("continuations", "logliks", "usage"), _TEXT),
    "cost": _REAL,
}
_ROWS_AT_ONCE = 5000


def write_csv(export: Export) -> Written:
    count = 0
    with export.open() as file:
        for frame in _frames(export):
            safe = frame.with_columns(as_text_in_csv(polars.col(_TEXT)))
            file.write(
                safe.write_csv(include_header=not count).encode("utf-8" if count or not export.out else "utf-8-sig")
            )
            count += len(frame)
    return Written(count, notes=privacy_notes(export))


def write_parquet(export: Export) -> Written:
    count, out = 0, export.place
    with tempfile.TemporaryDirectory() as folder:
        for frame in _frames(export):
            frame.write_parquet(Path(folder, f"{count:012}.parquet"))
            count += len(frame)
        polars.scan_parquet(folder).sink_parquet(out)
    return Written(count, notes=privacy_notes(export))


def write_xlsx(export: Export) -> Written:
    if (count := sum(result.n for result in export.results())) >= MOST_ROWS:
        raise InputError(f"{count:,} rows do not fit a worksheet. Choose some with --model, or use --format parquet.")
    cut = 0
    with new_workbook(export.place) as workbook:
        sheet = workbook.add_worksheet("items")
        sheet.freeze_panes(1, 0)
        sheet.write_row(0, 0, _COLUMNS, workbook.add_format({"bold": True}))
        for number, row in enumerate(map(_flat, every_step(export)), 1):
            for column, cell in enumerate(row):
                if isinstance(cell, str):
                    sheet.write_string(number, column, cell[:LONGEST_CELL])
                    cut += len(cell) > LONGEST_CELL
                elif cell is not None:
                    sheet.write_number(number, column, cell)
    too_long = [f"{cut:,} cells were cut to Excel's {LONGEST_CELL:,} characters. Other formats keep them whole."]
    return Written(count, notes=[*privacy_notes(export), *too_long * bool(cut)])


def _frames(export: Export) -> Iterator[polars.DataFrame]:
    rows = map(_flat, every_step(export))
    while some := list(itertools.islice(rows, _ROWS_AT_ONCE)):
        yield polars.DataFrame(some, schema=_COLUMNS, orient="row")


def _flat(row: dict[str, Any]) -> list[Any]:
    return [
        (msgspec.json.encode(cell).decode() if cell else None) if isinstance(cell, dict | list | tuple) else cell
        for cell in map({**row, "outcome": row["outcome"].value}.get, _COLUMNS)
    ]
