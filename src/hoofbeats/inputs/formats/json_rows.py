"""JSON Lines, an array, or one object that holds the table, whatever the file's extension."""

import itertools
import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any, TextIO

import msgspec

from hoofbeats.errors import InputError
from hoofbeats.inputs.header import Header, Numbered

_REMEDY = "Give one JSON object a line, or one array of objects."
_SPACE = re.compile(r"\s*")
_SURROGATE = re.compile(r"\\u[dD][89a-fA-F]")
_LENIENT = json.JSONDecoder(strict=False, parse_constant=lambda name: None)


def json_rows(file: TextIO, path: Path, columns: Header) -> Numbered:
    values = _values(file, path)
    first = list(itertools.islice(values, 2))
    if len(first) == 1:
        values = enumerate(_table_in(first.pop()[1], columns), 1)
    for number, row in itertools.chain(first, values):
        if not isinstance(row, dict):
            raise InputError(f"{path}, row {number}: not an object. {_REMEDY}")
        yield number, row


def _values(file: TextIO, path: Path) -> Iterator[tuple[int, Any]]:
    lines = ((number, line) for number, line in enumerate(file, 1) if line.strip() and not line.startswith("```"))
    for count, (number, line) in enumerate(lines):
        try:
            found = _decode(line)
        except (ValueError, RecursionError) as error:
            if count:
                raise InputError(f"{path}, row {number}: {_cause(error)}. {_REMEDY}") from error
            yield from enumerate(_whole_document("\n" * (number - 1) + line + file.read(), path), 1)
        else:
            yield from ((number, value) for value in found)


def _whole_document(text: str, path: Path) -> list[Any]:
    try:
        return _decode(text.rstrip().removesuffix("```"))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}, line {getattr(error, 'lineno', 1)}: {_cause(error)}. {_REMEDY}") from error


def _decode(text: str) -> list[Any]:
    try:
        return [msgspec.json.decode(text)]
    except msgspec.DecodeError:
        return list(_as_python_writes_it(text))


def _as_python_writes_it(text: str) -> Iterator[Any]:
    """Values one after another, which may hold NaN or half of an emoji."""
    end = 0
    while (space := _SPACE.match(text, end)) and (start := space.end()) < len(text):
        value, end = _LENIENT.raw_decode(text, start)
        if _SURROGATE.search(text, start, end):
            value = json.loads(re.sub("[\ud800-\udfff]", "\ufffd", json.dumps(value, ensure_ascii=False)))
        yield value


def _cause(error: Exception) -> str:
    if isinstance(error, json.JSONDecodeError):
        return f"not JSON ({error.msg.removesuffix(' at').lower()} at column {error.colno})"
    return "the JSON is nested too deeply" if isinstance(error, RecursionError) else "a number is too long"


def _table_in(document: Any, columns: Header) -> list[Any]:
    """The rows of a file that is one value: an array, a wrapped array, columns, rows by their ids, or a lone row."""
    if not isinstance(document, dict):
        return document if isinstance(document, list) else [document]
    known, values = columns.known(document), list(document.values())
    if isinstance(names := document.get("columns"), list) and _all_are(list, document.get("data")):
        return [dict(zip(map(str, names), cells, strict=False)) for cells in document["data"]]
    wrapped = [rows for rows in values if _all_are(dict, rows) and columns.known(rows[0]) > known]
    if wrapped:
        return [row for rows in wrapped for row in rows]
    if _all_are(dict, values):
        if columns.known(values[0]) > known:
            return [row if "id" in row else {"id": name, **row} for name, row in document.items()]
        if len(values) > 1 and all(column.keys() == values[0].keys() for column in values):
            return [{name: column[index] for name, column in document.items()} for index in values[0]]
    if _all_are(list, values) and len(values) > 1 and len(set(map(len, values))) == 1:
        return [dict(zip(document, cells, strict=True)) for cells in zip(*values, strict=True)]
    return [document]


def _all_are(kind: type, values: Any) -> bool:
    return isinstance(values, list) and bool(values) and all(isinstance(value, kind) for value in values)
