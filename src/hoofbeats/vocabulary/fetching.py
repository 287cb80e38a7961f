"""Adds official releases to the shipped vocabulary."""

import gzip
import zlib
from collections.abc import Sequence
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec

from hoofbeats.errors import InputError
from hoofbeats.inputs.downloads import download
from hoofbeats.vocabulary.loading import fetched_folder, load_vocabulary
from hoofbeats.vocabulary.records import Entry, Release
from hoofbeats.vocabulary.storage import read_table, write_table

URLS = {
    "mondo": "https://purl.obolibrary.org/obo/mondo.obo",
    "orphanet": "https://www.orphadata.com/data/xml/en_product1.xml",
}
_FORMATS = {"mondo": "mondo.obo, mondo.json or an SSSOM table", "orphanet": "an Orphadata XML file"}


class FetchSummary(msgspec.Struct, frozen=True):
    name: str
    version: str
    counts: dict[str, int]
    """Of all that has been fetched under this name: concepts, synonyms, parents and cross-references."""
    path: Path


def fetch_vocabulary(name: str, file: Path | None = None) -> FetchSummary:
    """Download the official release, or read `file`, and add it to what earlier calls have stored."""
    if name not in URLS:
        raise InputError(f"There is no vocabulary {name!r}. Choose {' or '.join(URLS)}.")
    if file is None:
        with TemporaryDirectory() as folder:
            release = _read(name, download(URLS[name], Path(folder, URLS[name].rpartition("/")[2])))
    else:
        release = _read(name, file)
    path = fetched_folder() / f"{name}.release"
    earlier = read_table(path, Release).entries if path.exists() else []
    if name == "mondo":
        earlier = _without_outdated(earlier, release)
    entries = _combine([*earlier, *release.entries])
    write_table(path, Release(name, release.version, entries))
    load_vocabulary()  # builds the index now, so that no later command waits for it
    counts = {
        "concepts": sum(bool(entry.name) for entry in entries),
        "synonyms": sum(len(entry.synonyms) for entry in entries),
        "parents": sum(len(entry.parents) for entry in entries),
        "cross-references": sum(len(entry.equivalents) for entry in entries),
    }
    return FetchSummary(name, release.version, counts, path)


def _read(name: str, path: Path) -> Release:
    try:
        content = path.read_bytes()
        if content.startswith(b"\x1f\x8b"):
            content = gzip.decompress(content)
        release = _parse(name, content, path)
    except (OSError, EOFError, zlib.error, UnicodeDecodeError) as error:
        raise InputError(f"Cannot read {path}: {error}. Give {_FORMATS[name]}.") from error
    if release is None or not release.entries:
        raise InputError(f"{path} holds no {name} terms or exact mappings. Give {_FORMATS[name]}.")
    return release


def _parse(name: str, content: bytes, path: Path) -> Release | None:
    """The content tells the format, since downloads get renamed."""
    from hoofbeats.vocabulary.formats import mondo, orphanet

    if name == "orphanet" and b"<JDBOR" in content:
        return orphanet.read_orphanet(content, path)
    text = content.decode("utf-8-sig")
    if "subject_id\t" in text or "\tsubject_id" in text:
        return mondo.read_sssom(text, path)
    if name == "mondo" and text.lstrip().startswith("{"):
        return mondo.read_obo_graph(text, path)
    if name == "mondo" and "[Term]" in text:
        return mondo.read_obo(text, path)
    return None


def _without_outdated(earlier: Sequence[Entry], release: Release) -> list[Entry]:
    """A Mondo release is whole, so only the mappings outlive it. Orphanet's files each tell a part."""
    if not any(entry.name for entry in release.entries):
        return list(earlier)
    return [Entry(entry.id, equivalents=entry.equivalents) for entry in earlier if entry.equivalents]


def _combine(entries: Sequence[Entry]) -> list[Entry]:
    """One entry for each id: the latest name, and everything else that any file said."""
    combined: dict[str, Entry] = {}
    for new in entries:
        old = combined.get(new.id, new)
        combined[new.id] = Entry(
            id=new.id,
            name=new.name or old.name,
            synonyms=tuple(dict.fromkeys(old.synonyms + new.synonyms)),
            parents=tuple(dict.fromkeys(old.parents + new.parents)),
            equivalents=tuple(dict.fromkeys(old.equivalents + new.equivalents)),
        )
    return list(combined.values())
