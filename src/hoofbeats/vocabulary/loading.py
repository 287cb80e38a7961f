"""Finds the index to use: the shipped one, or one that also has the user's fetched releases."""

import hashlib
from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache
from pathlib import Path

import msgspec

from hoofbeats.errors import HoofbeatsError
from hoofbeats.inputs.downloads import home
from hoofbeats.vocabulary.index import RULES, Index, build_index
from hoofbeats.vocabulary.records import MONDO, Entry, Release
from hoofbeats.vocabulary.storage import read_table, write_table
from hoofbeats.vocabulary.vocabulary import Vocabulary

TABLES = Path(__file__).with_name("tables")

_EXTENDED_CODE_LENGTH = len("ICD10CM:S02.0XXA")


def fetched_folder() -> Path:
    return home() / "vocabulary"


def load_vocabulary() -> Vocabulary:
    """The shipped tables, with whatever `fetch_vocabulary` has added."""
    fetched = sorted(fetched_folder().glob("*.release"))
    return _load(tuple((path, path.stat().st_mtime_ns, path.stat().st_size) for path in fetched))


def icd10cm_codes() -> list[Entry]:
    """Every chapter, block and code with its own description and parent, in the order of the tabular list."""
    return read_table(TABLES / "icd10cm.table", Release).entries


def shipped_index() -> Index:
    return _merged_index([], "")


@lru_cache(maxsize=1)
def _load(fetched: tuple[tuple[Path, int, int], ...]) -> Vocabulary:
    if not fetched:
        return Vocabulary(read_table(TABLES / "index.table", Index))
    paths = [path for path, _, _ in fetched]
    digest = _digest([*paths, TABLES / "index.table"])
    cached = fetched_folder() / f"{digest}.index"
    with suppress(HoofbeatsError):
        return Vocabulary(read_table(cached, Index))
    index = _merged_index([read_table(path, Release) for path in paths], digest)
    # The index only saves time, so a read-only folder must not stop the work.
    with suppress(HoofbeatsError, OSError):
        for stale in fetched_folder().glob("*.index"):
            stale.unlink()
        write_table(cached, index)
    return Vocabulary(index)


def _digest(paths: Sequence[Path]) -> str:
    return hashlib.sha256(b"".join(path.read_bytes() for path in paths)).hexdigest()[:8]


def _merged_index(fetched: Sequence[Release], digest: str) -> Index:
    mondo, icd = (read_table(TABLES / f"{name}.table", Release) for name in ("mondo", "icd10cm"))
    # A seventh character mostly records the encounter, not the disease.
    codes = [entry for entry in icd.entries if len(entry.id) < _EXTENDED_CODE_LENGTH]
    releases = [*_with_newer_mondo(mondo, fetched), msgspec.structs.replace(icd, entries=codes)]
    version = "+".join(f"{release.name}-{release.version}" for release in releases)
    return build_index(releases, f"{version}+words-{RULES}" + (f"+{digest}" if digest else ""))


def _with_newer_mondo(shipped: Release, fetched: Sequence[Release]) -> list[Release]:
    """A fetched Mondo term replaces the shipped one, so that a release's corrections take effect."""
    entries = [entry for release in fetched for entry in release.entries if entry.id.startswith(MONDO)]
    superseded = {entry.id for entry in entries if entry.name}
    superseded |= {retired for entry in entries for retired in entry.equivalents}
    kept = [entry for entry in shipped.entries if not (entry.name and entry.id in superseded)]
    return [msgspec.structs.replace(shipped, entries=kept), *fetched]
