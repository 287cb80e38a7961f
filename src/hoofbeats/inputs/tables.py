"""Rows of a table file, whichever way it was saved."""

import gzip
import hashlib
import math
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, TextIO

from hoofbeats.errors import InputError
from hoofbeats.inputs.formats.delimited import delimited_rows
from hoofbeats.inputs.formats.json_rows import json_rows
from hoofbeats.inputs.header import Columns as Columns
from hoofbeats.inputs.header import Header, Numbered

_DELIMITED = (".csv", ".tsv")
_JSON = (".jsonl", ".ndjson", ".json")
_COLUMNAR = (".parquet", ".arrow", ".feather", ".ipc")
_WORKBOOKS = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
SUFFIXES = (*_DELIMITED, *_JSON, *_COLUMNAR, *_WORKBOOKS)


@dataclass(frozen=True, slots=True)
class Row:
    """A row's cells under the caller's column names, and where it is in its file."""

    path: Path
    number: int
    cells: dict[str, Any]
    written: Mapping[str, Any] = field(default_factory=dict)
    """Every cell, under the file's own names."""

    def text(self, column: str) -> str:
        """A cell as text; an absent one is empty."""
        value = self.cells.get(column)
        if isinstance(value, dict | list):
            raise self.error(f"'{column}' holds a {type(value).__name__}. Give it as text.")
        return cell_text(value)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path}, row {self.number}: {message}")


def cell_text(value: object) -> str:
    """Spreadsheets and data frames hold whole numbers as floats, and empty cells as NaN."""
    if isinstance(value, float):
        return "" if math.isnan(value) else str(int(value) if value.is_integer() else value)
    return "" if value is None else str(value)


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> Iterator[Row]:
    """Every row that is not empty. Letter case, spaces and punctuation in column names do not matter."""
    columns = Header(path, required, optional or {})
    count = 0
    with reading(path):
        for number, cells in _numbered_rows(path, columns):
            if any(value.strip() if isinstance(value, str) else value is not None for value in cells.values()):
                count += 1
                yield Row(path, number, {name: cells[key] for name, key in columns.match(tuple(cells), number)}, cells)
    if not count:
        raise InputError(f"{path} has no rows.")


def is_table(path: Path) -> bool:
    return kind_of(path) in SUFFIXES


def kind_of(path: Path) -> str:
    """The suffix that says what a file holds: `.jsonl` in `cases.JSONL.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def open_text(path: Path) -> TextIO:
    if path.suffix.lower() == ".gz":
        return gzip.open(path, "rt", encoding="utf-8-sig", newline="")
    return path.open(encoding="utf-8-sig", newline="")


@contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turns what can go wrong with a file into a message for its owner."""
    try:
        yield
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel, 'CSV UTF-8') or as XLSX.") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"Cannot read {path}: {cause}. Name a table file.") from error


def file_hash(*paths: Path) -> str:
    """The SHA-256 of the files' bytes, one after the other."""
    combined = hashlib.sha256()
    for path in paths:
        try:
            with path.open("rb") as file:
                hashlib.file_digest(file, lambda: combined)
        except OSError as error:
            raise InputError(f"Cannot read {path}: {error.strerror}. Check the file's name.") from error
    return combined.hexdigest()


def _numbered_rows(path: Path, columns: Header) -> Numbered:
    kind = kind_of(path)
    if kind in _COLUMNAR:
        from hoofbeats.inputs.formats.columnar import columnar_rows

        yield from columnar_rows(path)
    elif kind in _WORKBOOKS:
        from hoofbeats.inputs.formats.workbooks import workbook_rows

        yield from workbook_rows(path, columns)
    else:
        with open_text(path) as file:
            if kind not in (*_JSON, *_DELIMITED, ".txt"):
                raise InputError(f"{path}: cannot read this kind of file. Save it as one of: {', '.join(SUFFIXES)}.")
            yield from (json_rows if kind in _JSON else delimited_rows)(file, path, columns)
