"""`merge`: add other studies' replies, results and labels to one. Merging the same study again changes nothing."""

import sqlite3
from collections.abc import Sequence
from pathlib import Path

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from hoofbeats.errors import InputError
from hoofbeats.records import MISSING
from hoofbeats.results import Result
from hoofbeats.study.file import DEFAULT_FOLDER, FILE_NAME, Study

_SHARED_TABLES = ("models", "requests", "recipes", "frame", "verdicts", "batches", "sampling")
_SAME_REPLY = "a.model = b.model AND a.request = b.request AND a.repeat = b.repeat AND a.received = b.received"
_SAME_LABEL = "a.subject = b.subject AND a.rater = b.rater AND a.role = b.role AND a.given = b.given"


class Merged(Struct, frozen=True):
    """How many of each were added."""

    replies: int
    results: int
    labels: int

    def to_json(self) -> str:
        return msgspec.json.encode(self).decode()


def merge(sources: str | Path | Sequence[str | Path], *, study: str | Path = DEFAULT_FOLDER) -> Merged:
    """The sources are only read. Where two hold the same experiment, the result with more grades is kept."""
    folders = [Path(one) for one in ([sources] if isinstance(sources, str | Path) else sources)]
    folders = [folder.parent if folder.name == FILE_NAME else folder for folder in folders]
    for folder in folders:
        if not Study.exists(folder):
            raise InputError(f"There is no study in {folder}. Name a folder that holds {FILE_NAME}.")
    added = [0, 0, 0]
    with Study(study, create=True) as target:
        for folder in folders:
            with Study(folder) as source:
                if not source.path.samefile(target.path):
                    added = [total + count for total, count in zip(added, _add(source, target), strict=True)]
    return Merged(*added)


def _add(source: Study, target: Study) -> tuple[int, int, int]:
    database = target.connection
    database.execute("ATTACH ? AS other", (str(source.path),))
    with database:
        replies, labels = _copy_facts(database)
    new_ids = dict(database.execute(f"SELECT b.id, a.id FROM other.replies b JOIN main.replies a ON {_SAME_REPLY}")) | {
        0: 0
    }
    database.execute("DETACH other")
    results = 0
    for result in source.scores.results():
        held = target.scores.same_experiment(result)
        if held is None or _merit(result) > _merit(held):
            items = [
                replace(
                    item,
                    reply_id=new_ids[item.reply_id],
                    earlier_replies=tuple(map(new_ids.__getitem__, item.earlier_replies)),
                )
                for item in source.scores.items(result)
            ]
            target.scores.save(result, items)
            results += 1
    return replies, results, labels


def _copy_facts(database: sqlite3.Connection) -> tuple[int, int]:
    for table in _SHARED_TABLES:
        database.execute(f"INSERT OR IGNORE INTO main.{table} SELECT * FROM other.{table}")
    database.execute(
        "INSERT OR IGNORE INTO main.subjects SELECT id, "
        "position + (SELECT coalesce(max(position), 0) FROM main.subjects), body FROM other.subjects"
    )
    replies = database.execute(
        "INSERT INTO main.replies SELECT NULL, model, request, repeat, received, finish, body FROM other.replies b "
        f"WHERE NOT EXISTS (SELECT 1 FROM main.replies a WHERE {_SAME_REPLY}) ORDER BY id"
    )
    labels = database.execute(
        "INSERT INTO main.labels SELECT NULL, subject, rater, role, given, via, body FROM other.labels b "
        f"WHERE NOT EXISTS (SELECT 1 FROM main.labels a WHERE {_SAME_LABEL}) ORDER BY id"
    )
    database.execute("DELETE FROM main.applied")
    return replies.rowcount, labels.rowcount


def _merit(result: Result) -> tuple[int, str]:
    missing = sum(result.outcomes.get(outcome, 0) for outcome in MISSING)
    return result.n - missing, result.provenance.last_reply or ""
