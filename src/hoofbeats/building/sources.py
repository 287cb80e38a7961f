"""Reads whatever the user names into drafts. One bad article is an exclusion, and the rest go on."""

import gzip
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path, PurePath

from hoofbeats.building.drafts import Draft, Exclusion, Stage
from hoofbeats.building.jats import read_articles
from hoofbeats.building.outputs import MANIFEST
from hoofbeats.building.records import read_records
from hoofbeats.errors import InputError
from hoofbeats.inputs.archives import is_archive, members
from hoofbeats.inputs.tables import is_table, kind_of

LARGEST_ARTICLE = 50_000_000
_ARTICLES = (".xml", ".nxml")
_TOO_LARGE = f"over {LARGEST_ARTICLE // 10**6} MB"


def read_source(
    source: str, columns: Mapping[str, str], since: str | None, until: str | None
) -> Iterator[Draft | Exclusion]:
    path = Path(source).expanduser()
    if source.lower().startswith("pmc:"):
        from hoofbeats.building.pmc import query_articles

        yield from query_articles(source[len("pmc:") :], since, until)
    elif path.is_dir():
        yield from _from_folder(path)
    elif not path.is_file():
        raise InputError(f"There is no file or folder {source}. For a journal's articles, write 'pmc:JOURNAL'.")
    elif is_table(path):
        yield from read_records(path, columns, until)
    elif is_archive(path) or _is_article(path):
        yield from _from_file(path, path.name)
    else:
        raise InputError(f"{source} is neither JATS XML, an archive of it, nor a table. Save it as one of those.")


def _is_article(path: PurePath) -> bool:
    return kind_of(Path(path)) in _ARTICLES and not path.name.startswith(".")


def _from_folder(folder: Path) -> Iterator[Draft | Exclusion]:
    """Tables are read only when they are named: in a folder of articles, one is as likely an index."""
    files = [path for path in sorted(folder.rglob("*")) if (_is_article(path) or is_archive(path)) and path.is_file()]
    if not files:
        hint = "It is a built set already." if (folder / MANIFEST).is_file() else "For a table, name the file itself."
        raise InputError(f"{folder} holds no .xml or .nxml article, and no archive. {hint}")
    for path in files:
        name = path.relative_to(folder).as_posix()
        if path.resolve().is_relative_to(folder.resolve()):
            yield from _from_file(path, name)
        else:
            yield Exclusion(name, "a link that leads out of the folder", Stage.FOUND)


def _from_file(path: Path, name: str) -> Iterator[Draft | Exclusion]:
    try:
        if is_archive(path):
            yield from _from_archive(path, name)
            return
        with (gzip.open if path.suffix.lower() == ".gz" else open)(path, "rb") as file:
            content = file.read(LARGEST_ARTICLE + 1)
        yield from (
            read_articles(content, name)
            if len(content) <= LARGEST_ARTICLE
            else [Exclusion(name, _TOO_LARGE, Stage.FOUND)]
        )
    except (OSError, EOFError, zlib.error, InputError) as error:
        yield Exclusion(name, f"cannot be read: {getattr(error, 'strerror', None) or error}", Stage.FOUND)


def _from_archive(path: Path, name: str) -> Iterator[Draft | Exclusion]:
    unsafe: list[str] = []
    for member in members(path, unsafe.append):
        if _is_article(member.name):
            source = f"{name}/{member.name}"
            yield from (
                read_articles(member.read(), source)
                if member.size <= LARGEST_ARTICLE
                else [Exclusion(source, _TOO_LARGE, Stage.FOUND)]
            )
    yield from (
        Exclusion(f"{name}/{entry[:200]}", "not a plain file inside the archive", Stage.FOUND) for entry in unsafe
    )
