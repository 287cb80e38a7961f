"""How each result was made, so that it can be graded again from saved replies when clinicians settle a grade.

A recipe holds paths on this machine, which is why it is no part of a result: results go into reports.
"""

import sqlite3
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import msgspec

from hoofbeats.digests import digest
from hoofbeats.records import Record
from hoofbeats.results import Result

SCHEMA = "CREATE TABLE IF NOT EXISTS recipes (result BLOB PRIMARY KEY, body TEXT NOT NULL);"


class Recipe(Record, frozen=True):
    setup: dict[str, Any]
    files: tuple[str, ...]
    """Of imported replies, and then of imported judgments."""
    folder: str
    """What the setup's paths are relative to."""


class RecipeBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def remember(self, result: Result, setup: msgspec.Struct, files: Sequence[str], folder: str) -> None:
        body = msgspec.json.encode(Recipe(msgspec.to_builtins(setup), tuple(files), str(Path(folder).resolve())))
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO recipes VALUES (?, ?)", (_key(result), body.decode()))

    def find(self, result: Result) -> Recipe | None:
        row = self._database.execute("SELECT body FROM recipes WHERE result = ?", (_key(result),)).fetchone()
        return msgspec.json.decode(row[0], type=Recipe) if row else None


def _key(result: Result) -> bytes:
    return digest(result.benchmark, result.task, result.model, result.protocol, result.control, result.provenance)
