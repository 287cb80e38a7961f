"""Matches a file's column names to a caller's."""

import re
import unicodedata
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import Any

from hoofbeats.errors import InputError

ROWS_ABOVE_HEADER = 30
_LONGEST_NAME = 200

Columns = Mapping[str, Sequence[str]]
"""Each column's name and the other names that files give it."""
Numbered = Iterator[tuple[int, Mapping[str, Any]]]


@lru_cache(maxsize=4096)
def plain_name(name: str) -> str:
    """What all spellings of a column's name have in common."""
    return re.sub(r"[^\w]|(?<=.)_", "", unicodedata.normalize("NFKC", name).strip().casefold())


def distinct_names(names: Iterable[str]) -> list[str]:
    """Repeats are padded with spaces, so that no column hides another."""
    distinct: dict[str, None] = {}
    repeats: dict[str, int] = {}
    for name in map(str.strip, names):
        distinct[name + " " * repeats.get(name, 0)] = None
        repeats[name] = repeats.get(name, 0) + 1
    return list(distinct)


class Header:
    def __init__(self, path: Path, required: Columns, optional: Columns) -> None:
        self._path = path
        self._required = required
        self._spellings = {
            name: [plain_name(spelling) for spelling in (name, *others)]
            for name, others in {**required, **optional}.items()
        }
        self._matched: dict[tuple[str, ...], list[tuple[str, str]]] = {}

    def known(self, keys: Iterable[str]) -> int:
        """How many of the caller's columns these names would give."""
        present = {plain_name(key) for key in keys if len(key) < _LONGEST_NAME}
        return sum(not present.isdisjoint(spellings) for spellings in self._spellings.values())

    def match(self, keys: tuple[str, ...], number: int) -> list[tuple[str, str]]:
        """The caller's name and the file's, for each column that the file has."""
        if keys not in self._matched:
            self._matched[keys] = list(self._match(keys, number))
        return self._matched[keys]

    def _match(self, keys: tuple[str, ...], number: int) -> Iterator[tuple[str, str]]:
        where = f"{self._path}, row {number}"
        by_spelling: dict[str, list[str]] = {}
        for key in keys:
            by_spelling.setdefault(plain_name(key), []).append(key)
        for name, spellings in self._spellings.items():
            found = next(filter(None, map(by_spelling.get, spellings)), [])
            if len(found) > 1:
                raise InputError(f"{where}: the column '{found[0]}' appears twice. Keep one.")
            if found:
                yield name, found[0]
            elif name in self._required:
                wanted = " or ".join(f"'{spelling}'" for spelling in (name, *self._required[name]))
                seen = ", ".join(key[:40] for key in keys[:12])
                raise InputError(f"{where}: no column {wanted} among: {seen}. Add or rename it.")
