"""Opens a study's file, and keeps its format."""

import sqlite3
from pathlib import Path
from types import TracebackType
from typing import Self

from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.study import batches, labels, replies, scores

DEFAULT_FOLDER = "hoofbeats-study"
FILE_NAME = "study.sqlite"
FORMAT_VERSION = 1
_APPLICATION_ID = 0x484F4F46  # "HOOF"

_SCHEMA = f"""
BEGIN IMMEDIATE;
{replies.SCHEMA}
{batches.SCHEMA}
{scores.SCHEMA}
{labels.SCHEMA}
PRAGMA application_id = {_APPLICATION_ID};
PRAGMA user_version = {FORMAT_VERSION};
COMMIT;
"""


class Study:
    """An open study. Use it in a `with` block, which turns storage faults into plain errors."""

    def __init__(self, folder: str | Path, *, create: bool = False) -> None:
        self.path = Path(folder, FILE_NAME)
        if not create and not self.exists(folder):
            raise InputError(f"There is no study in {folder}. Run a benchmark first, or name one with --study.")
        try:
            if not self.path.exists():
                Path(folder).mkdir(mode=0o700, parents=True, exist_ok=True)
                self.path.touch(mode=0o600)
            # The engine's thread and the caller's take turns; they never use it at once.
            self.connection = sqlite3.connect(self.path, timeout=60, check_same_thread=False)
            self._prepare()
        except (OSError, sqlite3.Error) as error:
            raise InputError(f"Cannot open {self.path}: {error}. Name another folder with --study.") from error
        self.replies = replies.ReplyLog(self.connection)
        self.batches = batches.BatchLedger(self.connection)
        self.scores = scores.ScoreBook(self.connection)
        self.labels = labels.LabelBook(self.connection)

    @staticmethod
    def exists(folder: str | Path) -> bool:
        return Path(folder, FILE_NAME).is_file()

    def protect(self, out: Path) -> None:
        if str(out.resolve()).startswith(str(self.path.resolve())):
            raise InputError(f"{out} is the study itself. Name another file with --out.")

    def _prepare(self) -> None:
        application, version, tables = self.connection.execute(
            "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_master) "
            "FROM pragma_application_id, pragma_user_version"
        ).fetchone()
        if tables and application != _APPLICATION_ID:
            raise sqlite3.DatabaseError("it is another program's database")
        if version > FORMAT_VERSION:
            raise InputError(f"{self.path} has format {version}, newer than this release. Upgrade hoofbeats.")
        # With a write-ahead log, a commit survives the death of the process without waiting for the disk.
        self.connection.execute("PRAGMA synchronous = NORMAL")
        self.connection.execute("PRAGMA wal_autocheckpoint = 8000")
        if not tables:
            self.connection.execute("PRAGMA journal_mode = WAL")
            self.connection.executescript(_SCHEMA)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: TracebackType | None) -> None:
        self.connection.close()
        if isinstance(error, sqlite3.Error):
            raise HoofbeatsError(
                f"Cannot use {self.path}: {error}. Saved replies are kept: "
                "check the disk's space and permissions, then run the same command."
            ) from error
