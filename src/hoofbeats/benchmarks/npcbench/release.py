"""The files of a release, in a folder or on the Hub. Each is fetched, and each archive unpacked, when first needed."""

import os
import posixpath
import re
import tempfile
from collections.abc import Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import NamedTuple

from hoofbeats.benchmarks.base import Unavailable
from hoofbeats.benchmarks.pathways.album import Located
from hoofbeats.digests import digest
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.inputs.archives import is_archive, unpack
from hoofbeats.inputs.downloads import home
from hoofbeats.inputs.images import inside
from hoofbeats.inputs.tables import file_hash

REPOSITORY = "pengkaiScience/NPCBench"
_SHA256 = re.compile("[0-9a-f]{64}")
_FROM_HUB = re.compile(r"hf:(?P<repository>[\w.-]+/[\w.-]+)(?:@(?P<revision>[\w./-]+))?")


class Bundle(NamedTuple):
    """Images that come together: as archives that unpack where they lie, or already unpacked."""

    archives: str
    loose: str


CARDS = Bundle("L3/images_and_inputs.*", "L3/assets/*")
PLANE_GROUPS = Bundle("L3/extensions/images-*", "L3/extensions/images/*")
CAREPATH = Bundle("L6/carepath.*", "L6/*/assets/*")


class Release:
    def __init__(self, data: str | None) -> None:
        self._hub = _FROM_HUB.fullmatch(data or f"hf:{REPOSITORY}")
        self._root = None if self._hub else Path(data or "").expanduser()
        if self._root and not self._root.is_dir():
            raise InputError(f"{data} is not a folder. Name the folder of NPCBench that holds L1, L2 and the rest.")
        self._unpacked: list[Path] = []
        self._fetch = cache(self._download)
        self._open = cache(self._unpack)

    def table(self, relative: str, bundle: Bundle | None = None) -> Path:
        """A file of rows, which may lie in a bundle."""
        path = self.find(relative, bundle)
        if path is None:
            raise Unavailable(f"{self._name} has no {relative}. Name the folder that holds L1, L2 and the rest.")
        return path

    def find(self, relative: str, bundle: Bundle | None = None) -> Path | None:
        """What an archive holds may lie one folder deeper than documented, as its top folder's name is not known."""
        if not (self._root and (self._root / relative).is_file()):
            self.fetch(relative)
        top, _, rest = relative.partition("/")

        def search() -> Path | None:
            found = (
                path for layer in self._layers() for name in (rest, f"*/{rest}") for path in (layer / top).glob(name)
            )
            return next(found, None)

        if bundle and not search():
            self._open(bundle)
        return search()

    def folder_of(self, table: Path) -> str:
        """Where a file lies in the release, whether or not it came from an archive."""
        layer = next(layer for layer in reversed(list(self._layers())) if table.is_relative_to(layer))
        return table.parent.relative_to(layer).as_posix()

    def image(self, folders: Sequence[str], relative: str, bundle: Bundle) -> Located:
        """An image that is named from one of some folders. If it is named for its hash, that is checked."""
        names = [posixpath.normpath(posixpath.join(folder, relative.replace("\\", "/"))) for folder in folders]
        inside(self._fetch(()), names[0], trust_links=True)
        if not (path := self._first_file(names)):
            self._open(bundle)
        if not (path := path or self._first_file(names)):
            raise InputError(
                f"The image {names[0]} is missing from {self._name}. Add it, or the archive that holds it."
            )
        stem = posixpath.basename(names[0]).partition(".")[0]
        return Located(path, stem if _SHA256.fullmatch(stem) else None)

    def origin(self, tables: Sequence[Path]) -> dict[str, str]:
        """The revision, and the hashes of the files that hold the right answers."""
        root = self._fetch(())
        place = {"hub": self._name, "revision": root.name} if self._hub else {"file": root.resolve().name}
        return place | self.hashes(tables) | {"sha256": file_hash(*tables)}

    def hashes(self, tables: Sequence[Path]) -> dict[str, str]:
        return {f"{self.folder_of(table)}/{table.name}": file_hash(table) for table in tables}

    def fetch(self, *patterns: str) -> None:
        self._fetch(patterns)

    def fetch_all(self) -> list[Path]:
        self.fetch("L?/*.json", "L?/*.jsonl", "O1/*.jsonl")
        for bundle in (CARDS, PLANE_GROUPS, CAREPATH):
            self._open(bundle)
        return list(self._layers())

    @property
    def _name(self) -> str:
        return self._hub["repository"] if self._hub else str(self._root)

    def _layers(self) -> Iterator[Path]:
        """Folders that each hold some of the release's files, under the release's own paths."""
        yield self._fetch(())
        yield from self._unpacked

    def _first_file(self, names: Sequence[str]) -> str | None:
        for layer in self._layers():
            for name in names:
                if os.path.isfile(f"{layer}/{name}"):  # noqa: PTH113 (it runs for every image)
                    # The Hub's cache is made of links, and a repository cannot add any of its own.
                    return inside(layer, name, trust_links=bool(self._hub))
        return None

    def _download(self, patterns: tuple[str, ...]) -> Path:
        """The release's top folder, with these files in it. All of them come from the commit of the first."""
        if self._hub and (patterns or not self._root):
            from hoofbeats.inputs.hub import snapshot

            revision = self._root.name if self._root else self._hub["revision"] or "main"
            self._root = snapshot(self._name, revision, patterns)
        assert self._root
        return self._root

    def _unpack(self, bundle: Bundle) -> None:
        """Unpack a bundle's archives into the cache, whole or not at all. The user's folder is never written to."""
        root = self._fetch(bundle)
        for archive in sorted(filter(is_archive, root.glob(bundle.archives))):
            status, store = archive.stat(), home() / "npcbench"
            place = archive.relative_to(root)
            layer = store / digest(str(archive.resolve()), str(place), status.st_size, status.st_mtime_ns).hex()
            if not layer.is_dir():
                _check_download(archive)
                store.mkdir(parents=True, exist_ok=True)
                with tempfile.TemporaryDirectory(dir=store) as scratch:
                    (whole := Path(scratch, "whole")).mkdir()
                    unpack(archive, whole / place.parent)
                    if not layer.is_dir():
                        whole.rename(layer)
            self._unpacked.append(layer)


def download_all() -> list[Path]:
    return Release(None).fetch_all()


def _check_download(archive: Path) -> None:
    """The Hub's cache links each large file to a blob that is named for the hash it should have."""
    expected = archive.readlink().name if archive.is_symlink() else ""
    if _SHA256.fullmatch(expected) and file_hash(archive) != expected:
        raise HoofbeatsError(
            f"{archive} does not have the hash that the Hub gives. Delete {archive.resolve()} and run again."
        )
