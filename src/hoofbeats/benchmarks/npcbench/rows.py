"""Reads a release's rows into types that name only the fields we use, so that no other can reach a model."""

from collections.abc import Callable, Mapping
from pathlib import Path
from typing import Annotated, TypeAlias, TypeVar

import msgspec
from msgspec import Meta

from hoofbeats.errors import InputError
from hoofbeats.inputs.tables import read_table

R = TypeVar("R")
Name: TypeAlias = Annotated[str, Meta(min_length=1)] | int
"""An id or a group, which is compared as a string."""
Letter: TypeAlias = Annotated[str, Meta(pattern=r"^[A-Z]\Z")]
Options: TypeAlias = Annotated[dict[Letter, str], Meta(min_length=1)]


def read_rows(path: Path, shape: type[R], id_of: Callable[[R], object]) -> dict[str, R]:
    """The rows by id. A row's `__post_init__` may raise ValueError to say what is wrong with it."""
    rows: dict[str, R] = {}
    for row in read_table(path, {}):
        try:
            typed = msgspec.convert(row.written, shape)
        except msgspec.ValidationError as error:
            raise row.error(f"{error}. Check that this is NPCBench's own file, unchanged.") from error
        if (name := str(id_of(typed))) in rows:
            raise row.error(f"the id '{name}' is in an earlier row too. Keep one.")
        rows[name] = typed
    return rows


def read_document(path: Path, shape: type[R]) -> R:
    try:
        return msgspec.json.decode(path.read_bytes(), type=shape)
    except (OSError, msgspec.DecodeError, RecursionError) as error:
        raise InputError(f"Cannot read {path}: {error}. Download it again.") from error


def check_gold(gold: object, allowed: Mapping[str, object] | tuple[str, ...] | list[str]) -> None:
    if str(gold) not in allowed:
        raise ValueError(f"the right answer '{gold}' is not one of {', '.join(allowed)}")


def needed(text: str | None, field: str, name: str, path: Path) -> str:
    """A field that scoring does without, and asking cannot."""
    if not text:
        raise InputError(f"{path}: '{name}' has no '{field}', so it cannot be asked. Its replies can still be scored.")
    return text


def groups_of(row: object, *fields: str) -> dict[str, tuple[str, ...]]:
    values = {field: getattr(row, field) for field in fields}
    return {field: (str(value),) for field, value in values.items() if isinstance(value, str | int) and value != ""}
