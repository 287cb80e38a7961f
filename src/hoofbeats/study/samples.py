"""The review's sample: what could have been drawn, what was, and who is to look at it."""

import secrets
import sqlite3
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import NamedTuple

import msgspec

from hoofbeats.records import Record
from hoofbeats.study.subjects import Kind, Rater, Role, Subject

SCHEMA = """
CREATE TABLE IF NOT EXISTS subjects (id TEXT PRIMARY KEY, position INTEGER, body TEXT NOT NULL);
CREATE TABLE IF NOT EXISTS frame (
    subject TEXT PRIMARY KEY,
    kind TEXT NOT NULL,
    stratum TEXT NOT NULL,
    rank INTEGER NOT NULL
) WITHOUT ROWID;
CREATE TABLE IF NOT EXISTS raters (token TEXT PRIMARY KEY, name TEXT NOT NULL, role TEXT NOT NULL, UNIQUE (name, role));
CREATE TABLE IF NOT EXISTS assignments (
    rater TEXT NOT NULL,
    subject TEXT NOT NULL REFERENCES subjects,
    PRIMARY KEY (rater, subject)
);
CREATE TABLE IF NOT EXISTS sampling (id INTEGER PRIMARY KEY CHECK (id = 1), body TEXT NOT NULL);
"""

_encode = msgspec.json.Encoder().encode
_decode_subject = msgspec.json.Decoder(Subject).decode


class Sampling(Record, frozen=True, omit_defaults=False):
    """The choices that a review keeps from one start to the next."""

    seed: int = 0
    overlap: float = 0.25
    overlap_raters: int = 2


class Place(NamedTuple):
    """Where a subject stands in the order in which its stratum is drawn. It is fixed when it is first seen."""

    stratum: str
    rank: int


class SampleBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def sampling(self) -> Sampling | None:
        row = self._database.execute("SELECT body FROM sampling").fetchone()
        return msgspec.json.decode(row[0], type=Sampling) if row else None

    def frame(self, kind: Kind) -> dict[str, Place]:
        rows = self._database.execute("SELECT subject, stratum, rank FROM frame WHERE kind = ?", (kind,))
        return {subject: Place(stratum, rank) for subject, stratum, rank in rows}

    def extend_frame(self, kind: Kind, places: Mapping[str, Place]) -> None:
        rows = ((subject, kind, *places[subject]) for subject in sorted(places))
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO frame VALUES (?, ?, ?, ?)", rows)

    def keep(self, subjects: Iterable[Subject]) -> None:
        """Store subjects that were labelled elsewhere, without making them part of the sample."""
        rows = ((subject.id, _encode(subject).decode()) for subject in subjects)
        with self._database:
            self._database.executemany("INSERT OR IGNORE INTO subjects VALUES (?, NULL, ?)", rows)

    def extend(self, subjects: Sequence[Subject]) -> None:
        """Add to the end of the sample."""
        with self._database:
            (last,) = self._database.execute("SELECT coalesce(max(position), 0) FROM subjects").fetchone()
            self._database.executemany(
                "INSERT INTO subjects VALUES (?, ?, ?) ON CONFLICT (id) DO UPDATE "
                "SET position = excluded.position, body = excluded.body WHERE position IS NULL",
                ((subject.id, place, _encode(subject).decode()) for place, subject in enumerate(subjects, last + 1)),
            )

    def drawn(self) -> list[Subject]:
        rows = self._database.execute("SELECT body FROM subjects WHERE position IS NOT NULL ORDER BY position")
        return [_decode_subject(body) for (body,) in rows]

    def subjects(self, ids: Collection[str]) -> dict[str, Subject]:
        rows = self._database.execute(
            "SELECT id, body FROM subjects WHERE id IN (SELECT value FROM json_each(?))", (_encode(list(ids)).decode(),)
        )
        return {name: _decode_subject(body) for name, body in rows}

    def team(self) -> dict[str, Rater]:
        """By the secret in each one's link."""
        rows = self._database.execute("SELECT token, name, role FROM raters ORDER BY rowid")
        return {token: Rater(name, Role(role)) for token, name, role in rows}

    def deal(self, sampling: Sampling, team: Sequence[Rater], queues: Mapping[str, Sequence[str]]) -> None:
        """Replace the team and its queues. Whoever stays keeps their link."""
        tokens = {rater: token for token, rater in self.team().items()}
        with self._database:
            self._database.execute("INSERT OR REPLACE INTO sampling VALUES (1, ?)", (_encode(sampling).decode(),))
            self._database.execute("DELETE FROM raters")
            self._database.executemany(
                "INSERT INTO raters VALUES (?, ?, ?)",
                ((tokens.get(rater) or _new_token(), rater.name, rater.role) for rater in team),
            )
            self._database.execute("DELETE FROM assignments")
            self._database.executemany(
                "INSERT INTO assignments VALUES (?, ?)",
                ((name, subject) for name, queue in queues.items() for subject in queue),
            )

    def renew_links(self) -> None:
        renewed = [(_new_token(), token) for token in self.team()]
        with self._database:
            self._database.executemany("UPDATE raters SET token = ? WHERE token = ?", renewed)

    def queue(self, name: str) -> list[str]:
        rows = self._database.execute("SELECT subject FROM assignments WHERE rater = ? ORDER BY rowid", (name,))
        return [subject for (subject,) in rows]


def _new_token() -> str:
    return secrets.token_hex(16)
