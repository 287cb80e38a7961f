"""The provider batches that are still out. Each is written down before it is submitted, so none is paid for twice."""

import sqlite3
from typing import Any

import msgspec

from hoofbeats.records import Record

SCHEMA = "CREATE TABLE IF NOT EXISTS batches (token TEXT PRIMARY KEY, model BLOB NOT NULL, body TEXT NOT NULL);"


class OpenBatch(Record, frozen=True):
    token: str
    submitted: float
    calls: dict[str, tuple[dict[str, Any], int, bool]]
    """By custom id: the settings sent, the number of images, and whether the budget capped the output."""
    reserved: float = 0.0
    """The most that it can cost, where a budget was set."""
    remote: str | None = None
    """The provider's id, once it has confirmed the submission."""


class BatchLedger:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def write(self, model: bytes, batch: OpenBatch) -> None:
        row = (batch.token, model, msgspec.json.encode(batch).decode())
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO batches VALUES (?, ?, ?)", row)

    def close(self, batch: OpenBatch) -> None:
        with self._database:
            self._database.execute("DELETE FROM batches WHERE token = ?", (batch.token,))

    def still_out(self, model: bytes) -> list[OpenBatch]:
        rows = self._database.execute("SELECT body FROM batches WHERE model = ? ORDER BY rowid", (model,))
        return [msgspec.json.decode(body, type=OpenBatch) for (body,) in rows]

    def reserved(self) -> float:
        return float(
            self._database.execute("SELECT total(json_extract(body, '$.reserved')) FROM batches").fetchone()[0]
        )
