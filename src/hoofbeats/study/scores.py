"""Results and their items. They are derived from replies, so a later run may replace them."""

import hashlib
import sqlite3
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

import msgspec
from msgspec.structs import replace

from hoofbeats.digests import digest
from hoofbeats.records import Item
from hoofbeats.results import Result
from hoofbeats.study.sheets import Marks, Roster, marks_of, roster_of

SCHEMA = """
CREATE TABLE IF NOT EXISTS results (id INTEGER PRIMARY KEY, slot BLOB NOT NULL UNIQUE, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS items (
    result INTEGER NOT NULL REFERENCES results,
    position INTEGER NOT NULL,
    body TEXT NOT NULL,
    PRIMARY KEY (result, position)
);
CREATE TABLE IF NOT EXISTS screenings (key BLOB PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS rosters (digest BLOB PRIMARY KEY, body BLOB NOT NULL);
CREATE TABLE IF NOT EXISTS marks (
    result INTEGER PRIMARY KEY REFERENCES results,
    roster BLOB NOT NULL REFERENCES rosters,
    body BLOB NOT NULL
);
"""

_encode = msgspec.json.Encoder().encode
_decode_result = msgspec.json.Decoder(Result).decode
_decode_item = msgspec.json.Decoder(Item).decode


class ScoreBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self._rosters: dict[bytes, Roster] = {}

    def save(self, result: Result, items: Sequence[Item]) -> None:
        """Replace the earlier result of the same experiment, unless this is only a trial of fewer cases."""
        slot = _slot(result)
        with self._database:
            if (earlier := self.same_experiment(result)) and _is_part_of(result, earlier):
                return
            (result_id,) = self._database.execute(
                "INSERT INTO results VALUES (NULL, ?, ?) "
                "ON CONFLICT (slot) DO UPDATE SET body = excluded.body RETURNING id",
                (slot, _encode(result).decode()),
            ).fetchone()
            self._database.execute("DELETE FROM items WHERE result = ?", (result_id,))
            self._database.executemany(
                "INSERT INTO items VALUES (?, ?, ?)",
                ((result_id, position, _encode(item).decode()) for position, item in enumerate(items)),
            )
            self._save_columns(result_id, items)

    def _save_columns(self, result_id: int, items: Sequence[Item]) -> None:
        roster, marks = (msgspec.msgpack.encode(part) for part in (roster_of(items), marks_of(items)))
        key = hashlib.sha256(roster).digest()
        self._database.execute("INSERT OR IGNORE INTO rosters VALUES (?, ?)", (key, roster))
        self._database.execute("INSERT OR REPLACE INTO marks VALUES (?, ?, ?)", (result_id, key, marks))
        self._database.execute("DELETE FROM rosters WHERE digest NOT IN (SELECT roster FROM marks)")

    def screening(self, key: bytes) -> bytes | None:
        """What the audit found in these very rows, if they have been screened before."""
        row = self._database.execute("SELECT body FROM screenings WHERE key = ?", (key,)).fetchone()
        return bytes(row[0]) if row else None

    def keep_screening(self, key: bytes, body: bytes) -> None:
        with self._database:
            self._database.execute("INSERT OR IGNORE INTO screenings VALUES (?, ?)", (key, body))

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """Inside it, reads see the study as it was at the first of them, whatever a run writes meanwhile."""
        self._database.execute("SAVEPOINT reading")
        try:
            yield
        finally:
            self._database.execute("RELEASE reading")

    def results(self) -> list[Result]:
        """Every stored result, requested models first."""
        rows = self._database.execute("SELECT body FROM results ORDER BY id")
        return sorted((_decode_result(body) for (body,) in rows), key=lambda result: result.reference)

    def uncontrolled(self, result: Result) -> Result | None:
        """The same experiment without its control, if it has been run."""
        return self.same_experiment(replace(result, control=None))

    def same_experiment(self, result: Result) -> Result | None:
        row = self._database.execute("SELECT body FROM results WHERE slot = ?", (_slot(result),)).fetchone()
        return _decode_result(row[0]) if row else None

    def items(self, result: Result) -> Iterator[Item]:
        rows = self._database.execute(
            "SELECT items.body FROM items JOIN results ON result = id WHERE slot = ? ORDER BY position",
            (_slot(result),),
        )
        return (_decode_item(body) for (body,) in rows)

    def items_at(self, result: Result, positions: Sequence[int]) -> dict[int, Item]:
        rows = self._database.execute(
            "SELECT position, body FROM items WHERE result = (SELECT id FROM results WHERE slot = ?) "
            "AND position IN (SELECT value FROM json_each(?))",
            (_slot(result), _encode(positions).decode()),
        )
        return {position: _decode_item(body) for position, body in rows}

    def columns(self, result: Result) -> tuple[Roster, Marks]:
        """The items as columns, in the order of `items`."""
        key, marks = self._database.execute(
            "SELECT roster, marks.body FROM marks JOIN results ON result = id WHERE slot = ?", (_slot(result),)
        ).fetchone()
        if key not in self._rosters:
            (roster,) = self._database.execute("SELECT body FROM rosters WHERE digest = ?", (key,)).fetchone()
            self._rosters[key] = msgspec.msgpack.decode(roster, type=Roster)
        return self._rosters[key], msgspec.msgpack.decode(marks, type=Marks)


def _slot(result: Result) -> bytes:
    """What makes two results different experiments. A built-in prompt is known by name, so new wording replaces old."""
    origin = result.provenance
    return digest(
        (result.benchmark, result.task, result.model, result.protocol, result.reveal, result.control),
        (result.reference, origin.data["sha256"], origin.prompt["name"], origin.seed, origin.cuts),
        (origin.selection, origin.data.get("columns")),
    )


def _is_part_of(result: Result, earlier: Result) -> bool:
    return result.provenance.limit is not None and result.n < earlier.n
