"""Clinicians' labels. Rows are only ever added: a change or an undo is a new row."""

import sqlite3
import time
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from typing import NamedTuple

import msgspec

from hoofbeats.study import recipes, samples
from hoofbeats.study.subjects import Label, Marking, Opinions, Rater, Role

SCHEMA = f"""
{samples.SCHEMA}
{recipes.SCHEMA}
CREATE TABLE IF NOT EXISTS labels (
    id INTEGER PRIMARY KEY,
    subject TEXT NOT NULL REFERENCES subjects,
    rater TEXT NOT NULL,
    role TEXT NOT NULL,
    given REAL NOT NULL,
    via TEXT NOT NULL,
    body TEXT NOT NULL
);
CREATE INDEX IF NOT EXISTS labels_by_rater ON labels (rater, role, subject);
CREATE TRIGGER IF NOT EXISTS labels_are_never_changed BEFORE UPDATE ON labels
    BEGIN SELECT raise(ABORT, 'labels are never changed'); END;
CREATE TRIGGER IF NOT EXISTS labels_are_never_deleted BEFORE DELETE ON labels
    BEGIN SELECT raise(ABORT, 'labels are never deleted'); END;
CREATE TABLE IF NOT EXISTS applied (label INTEGER PRIMARY KEY);
CREATE TABLE IF NOT EXISTS verdicts (
    judge TEXT NOT NULL,
    subject TEXT NOT NULL REFERENCES subjects,
    body TEXT NOT NULL,
    PRIMARY KEY (judge, subject)
);
"""

_encode = msgspec.json.Encoder().encode
_decode_marking = msgspec.json.Decoder(Marking | None).decode
_decode_answers = msgspec.json.Decoder(dict[str, str]).decode
_LATEST = "WHERE body != 'null' AND id IN (SELECT max(id) FROM labels {} GROUP BY rater, role, subject)"

Verdicts = dict[str, dict[str, str]]
"""A grader's or a judge's answers, by subject and question."""


class NewLabel(NamedTuple):
    subject: str
    rater: Rater
    via: str
    marking: Marking | None


class LabelBook:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database
        self.sample = samples.SampleBook(database)
        self.recipes = recipes.RecipeBook(database)
        self.remember = self.recipes.remember

    def add(self, labels: Iterable[NewLabel]) -> None:
        """Save all or none. They are on the disk when this returns, so not even a power cut loses them."""
        now = time.time()
        rows = [(new.subject, new.rater.name, new.rater.role, now, new.via, _text(new.marking)) for new in labels]
        with self._synced():
            self._database.executemany("INSERT INTO labels VALUES (NULL, ?, ?, ?, ?, ?, ?)", rows)

    def last_id(self) -> int:
        return int(self._database.execute("SELECT coalesce(max(id), 0) FROM labels").fetchone()[0])

    def are_applied(self) -> bool:
        """Whether the stored results have been graded with every label in view."""
        return bool(
            self._database.execute("SELECT coalesce(max(label), 0) >= ? FROM applied", (self.last_id(),)).fetchone()[0]
        )

    def mark_applied(self, last_id: int) -> None:
        with self._database:
            self._database.execute("INSERT OR IGNORE INTO applied VALUES (?)", (last_id,))

    def history(self, after: int = 0) -> list[Label]:
        """Every label ever given, oldest first."""
        return self._select("WHERE id > ?", after)

    def standing(self, rater: Rater | None = None) -> list[Label]:
        """Each rater's latest label on each subject, unless it was withdrawn; oldest first."""
        if rater:
            return self._select(_LATEST.format("WHERE rater = ? AND role = ?"), rater.name, rater.role)
        return self._select(_LATEST.format(""))

    def opinions(self) -> dict[str, Opinions]:
        standing = self.standing()
        return Opinions.gather(self.sample.subjects({label.subject for label in standing}), standing)

    def save_verdicts(self, judge: str, verdicts: Mapping[str, Mapping[str, str]]) -> None:
        rows = ((judge, subject, _text(answers)) for subject, answers in verdicts.items())
        with self._database:
            self._database.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?)", rows)

    def verdicts(self) -> dict[str, Verdicts]:
        """By judge: those of judges that were asked only for comparison, and those that came with imported labels."""
        found: dict[str, Verdicts] = {}
        for judge, subject, body in self._database.execute("SELECT judge, subject, body FROM verdicts ORDER BY rowid"):
            found.setdefault(judge, {})[subject] = _decode_answers(body)
        return found

    def _select(self, condition: str, *values: object) -> list[Label]:
        rows = self._database.execute(f"SELECT * FROM labels {condition} ORDER BY id", values)
        return [
            Label(number, subject, Rater(name, Role(role)), given, via, _decode_marking(body))
            for number, subject, name, role, given, via, body in rows
        ]

    @contextmanager
    def _synced(self) -> Iterator[None]:
        (usual,) = self._database.execute("PRAGMA synchronous").fetchone()
        self._database.execute("PRAGMA synchronous = FULL")
        self._database.execute("PRAGMA fullfsync = ON")  # on macOS, a plain fsync stops at the drive's cache
        try:
            with self._database:
                yield
        finally:
            self._database.execute(f"PRAGMA synchronous = {usual}")


def _text(value: object) -> str:
    return _encode(value).decode()
