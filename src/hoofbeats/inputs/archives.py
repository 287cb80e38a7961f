"""Tar and zip archives, read without trusting their names, links or sizes."""

import lzma
import shutil
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path, PurePosixPath, PureWindowsPath
from typing import IO, NamedTuple

from hoofbeats.errors import InputError

SUFFIXES = (".tar", ".tar.gz", ".tgz", ".tar.bz2", ".tar.xz", ".zip")
MOST_MEMBERS = 2_000_000
GREATEST_EXPANSION = 200
"""Times its own size that an archive may unpack to, beyond the allowance that any archive has."""
_ALLOWANCE = 256_000_000
_DAMAGE = (tarfile.TarError, zipfile.BadZipFile, zlib.error, lzma.LZMAError, EOFError, OSError, RuntimeError)


class Member(NamedTuple):
    """A regular file in an archive. It can be read only until the next one is drawn."""

    archive: Path
    name: PurePosixPath
    """Relative, and with no `..`."""
    size: int
    file: IO[bytes]

    def read(self) -> bytes:
        with _reading(self.archive):
            return self.file.read()


def is_archive(path: Path) -> bool:
    return path.name.lower().endswith(SUFFIXES)


def members(archive: Path, skip: Callable[[str], None] | None = None) -> Iterator[Member]:
    """The regular files, in one pass.

    A link, a device or a name that leads out of the archive is an error, unless `skip` takes its name.
    """
    with _reading(archive):
        room = _ALLOWANCE + GREATEST_EXPANSION * archive.stat().st_size
        entries = _zip_entries(archive) if archive.suffix.lower() == ".zip" else _tar_entries(archive)
        for count, (name, size, file) in enumerate(entries, 1):
            path = PurePosixPath(name.replace("\\", "/"))
            room -= size
            if room < 0 or count > MOST_MEMBERS:
                raise InputError(f"{archive} unpacks to far more than its size suggests. Check where it came from.")
            if file and path.parts and not PureWindowsPath(name).anchor and ".." not in path.parts:
                yield Member(archive, path, size, file)
            elif skip:
                skip(name)
            else:
                raise InputError(f"{archive} is not safe to open: {name[:200]!r} is not a plain file inside it.")


def unpack(archive: Path, destination: Path) -> None:
    """Write an archive's files below a folder that holds no links."""
    for member in members(archive):
        target = destination / member.name
        with _reading(archive):
            target.parent.mkdir(parents=True, exist_ok=True)
            with target.open("wb") as file:
                shutil.copyfileobj(member.file, file)


@contextmanager
def _reading(archive: Path) -> Iterator[None]:
    try:
        yield
    except _DAMAGE as error:
        cause = getattr(error, "strerror", None) or str(error).partition("\n")[0]
        raise InputError(f"Cannot unpack {archive}: {cause}. Check that it is whole and that there is room.") from error


def _tar_entries(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with tarfile.open(archive) as tar:
        for entry in tar:
            if not entry.isdir():
                yield entry.name, entry.size, tar.extractfile(entry) if entry.isfile() else None


def _zip_entries(archive: Path) -> Iterator[tuple[str, int, IO[bytes] | None]]:
    with zipfile.ZipFile(archive) as zipped:
        for entry in zipped.infolist():
            if not entry.is_dir():
                with zipped.open(entry) as file:
                    yield entry.filename, entry.file_size, None if stat.S_ISLNK(entry.external_attr >> 16) else file
