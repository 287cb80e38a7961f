"""Rows of a table file, whichever way it was saved."""

import csv
import hashlib
import io
import itertools
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

import msgspec

from hoofbeats.errors import InputError

SUFFIXES = (".csv", ".tsv", ".jsonl", ".ndjson", ".json", ".parquet")
LONGEST_CELL = 10_000_000
_SEPARATORS = ",;\t|"
_ROWS_ABOVE_HEADER = 30

Columns = Mapping[str, Sequence[str]]
"""Each column's name and the other names that files give it."""
_Numbered = Iterator[tuple[int, Mapping[str, Any]]]


@dataclass(frozen=True, slots=True)
class Row:
    """A row's cells under the caller's column names, and where it is in its file."""

    path: Path
    number: int
    cells: dict[str, Any]

    def text(self, column: str) -> str:
        """A cell as text; an absent one is empty."""
        value = self.cells.get(column)
        if isinstance(value, dict | list):
            raise self.error(f"'{column}' holds a {type(value).__name__}. Give it as text.")
        if isinstance(value, float) and value.is_integer():
            value = int(value)
        return "" if value is None else str(value)

    def error(self, message: str) -> InputError:
        return InputError(f"{self.path}, row {self.number}: {message}")


def read_table(path: Path, required: Columns, optional: Columns | None = None) -> Iterator[Row]:
    """Every row that is not empty. Letter case, spaces and punctuation in column names do not matter."""
    columns = _Header(path, required, optional or {})
    count = 0
    try:
        for number, cells in _numbered_rows(path, columns):
            if any(value is not None and value != "" for value in cells.values()):
                count += 1
                yield Row(path, number, {name: cells[key] for name, key in columns.match(tuple(cells), number)})
    except UnicodeDecodeError as error:
        raise InputError(f"{path} is not UTF-8 text. Save it as UTF-8 (in Excel, 'CSV UTF-8').") from error
    except OSError as error:
        raise InputError(f"Cannot read {path}: {error.strerror or error}. Name a table file.") from error
    if not count:
        raise InputError(f"{path} has no rows.")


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


@lru_cache(maxsize=4096)
def _plain(name: str) -> str:
    return re.sub(r"[^\w]|(?<=.)_", "", name.casefold())


class _Header:
    """Matches a file's column names to the caller's."""

    def __init__(self, path: Path, required: Columns, optional: Columns) -> None:
        self._path = path
        self._required = required
        self._spellings = {
            name: [_plain(spelling) for spelling in (name, *others)]
            for name, others in {**required, **optional}.items()
        }
        self._matched: dict[tuple[str, ...], list[tuple[str, str]]] = {}

    def known(self, keys: Iterable[str]) -> int:
        present = {_plain(key) for key in keys if len(key) < 200}
        return sum(not present.isdisjoint(spellings) for spellings in self._spellings.values())

    def match(self, keys: tuple[str, ...], number: int) -> list[tuple[str, str]]:
        if keys not in self._matched:
            self._matched[keys] = list(self._match(keys, number))
        return self._matched[keys]

    def _match(self, keys: tuple[str, ...], number: int) -> Iterator[tuple[str, str]]:
        where = f"{self._path}, row {number}"
        for name, spellings in self._spellings.items():
            by_spelling = ([key for key in keys if _plain(key) == spelling] for spelling in spellings)
            found = next(filter(None, by_spelling), [])
            if len(found) > 1:
                raise InputError(f"{where}: the column '{found[0]}' appears twice. Keep one.")
            if found:
                yield name, found[0]
            elif name in self._required:
                wanted = " or ".join(f"'{spelling}'" for spelling in (name, *self._required[name]))
                seen = ", ".join(key[:40] for key in keys[:12])
                raise InputError(f"{where}: no column {wanted} among: {seen}. Add or rename it.")


def _numbered_rows(path: Path, columns: _Header) -> _Numbered:
    suffix = path.suffix.lower()
    if suffix == ".parquet":
        yield from _parquet_rows(path)
    elif suffix in (".json", ".jsonl", ".ndjson"):
        yield from _json_rows(path)
    elif suffix in (".csv", ".tsv", ".txt"):
        yield from _delimited_rows(path, columns)
    else:
        path.open("rb").close()
        raise InputError(f"{path}: cannot read this kind of file. Save it as one of: {', '.join(SUFFIXES)}.")


def _parquet_rows(path: Path) -> _Numbered:
    import polars

    try:
        with path.open("rb") as file:
            frame = polars.read_parquet(file)
    except polars.exceptions.PolarsError as error:
        raise InputError(f"{path} is not a whole Parquet file ({error}). Save it again.") from error
    yield from enumerate(frame.iter_rows(named=True), 1)


def _json_rows(path: Path) -> _Numbered:
    """JSON Lines or one array, whatever the extension: RareArena's `.json` files hold lines."""
    with path.open(encoding="utf-8-sig") as file:
        lines = ((number, line) for number, line in enumerate(file, 1) if line.strip())
        for number, line in lines:
            if line.lstrip().startswith("["):
                for position, row in enumerate(_decode(line + file.read(), list, f"{path}"), 1):
                    if not isinstance(row, dict):
                        raise InputError(f"{path}, row {position}: not an object. Give one object a row.")
                    yield position, row
            else:
                yield number, _decode(line, dict, f"{path}, row {number}")


def _decode(text: str, shape: type, where: str) -> Any:
    try:
        return msgspec.json.decode(text, type=shape)
    except (msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"{where}: {error}. Give one JSON object a line, or one array of objects.") from error


def _delimited_rows(path: Path, columns: _Header) -> _Numbered:
    csv.field_size_limit(LONGEST_CELL)
    with path.open(encoding="utf-8-sig", newline="") as file:
        top = list(itertools.islice(file, _ROWS_ABOVE_HEADER))
        if not top:
            return
        start, separator = _find_header(top, columns)
        rows = csv.reader(itertools.chain(top[start:], file), delimiter=separator, strict=True)
        number = start + 1
        try:
            header = next(rows)
            columns.match(tuple(header), number)
            for cells in rows:
                number += 1
                if any(cell.strip() for cell in cells[len(header) :]):
                    raise csv.Error(f"{len(cells)} cells under {len(header)} column names")
                if cells != header and any(map(str.strip, cells)):
                    yield (
                        number,
                        dict(zip(header, itertools.chain(cells, itertools.repeat("")), strict=False)),
                    )
        except csv.Error as error:
            raise InputError(
                f"{path}, near row {number}: {error}. Put text that holds {separator!r} or a quote "
                "in double quotes, and close every quote."
            ) from error


def _find_header(lines: list[str], columns: _Header) -> tuple[int, str]:
    """The first line and separator that give the most known column names."""

    def known(candidate: tuple[int, str]) -> int:
        index, separator = candidate
        return columns.known(next(csv.reader(io.StringIO(lines[index][:20_000]), delimiter=separator), []))

    return max(itertools.product(range(len(lines)), _SEPARATORS), key=known)
