"""A row's images: files beside the table, or bytes within it."""

import base64
import binascii
import hashlib
import os
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from hoofbeats.benchmarks.cases.cells import entries
from hoofbeats.errors import HoofbeatsError, InputError
from hoofbeats.inputs.downloads import home
from hoofbeats.inputs.images import load_image, read_image
from hoofbeats.inputs.tables import Row
from hoofbeats.records import Image


def read_images(row: Row, columns: Sequence[str]) -> tuple[Image, ...]:
    named = [entry for column in columns for entry in _entries(row, column) if entry]
    try:
        return tuple(_image(row.path.parent, entry) for entry in named)
    except InputError as error:
        raise row.error(str(error)) from error


def _entries(row: Row, column: str) -> list[Any]:
    value = row.cells.get(column)
    if isinstance(value, bytes) or (isinstance(value, str) and value.startswith("data:")):
        return [value]
    return entries(row, column, "|\n;")


def _image(folder: Path, entry: Any) -> Image:
    if isinstance(entry, dict):
        entry = entry.get("bytes") or entry.get("path") or entry.get("url") or ""
    if isinstance(entry, bytes):
        return _kept(entry)
    name = str(entry).strip()
    if name.startswith(("http://", "https://")):
        raise InputError("an image is given by a web address. Download it, and name the file instead.")
    if not name.startswith("data:"):
        return load_image(folder, name)
    try:
        return _kept(base64.b64decode(name.partition(",")[2]))
    except (binascii.Error, ValueError) as error:
        raise InputError("an image's data: address is not base64. Save the row again.") from error


def _kept(content: bytes) -> Image:
    """Models read images from files, so one that lies within a table gets a file that only its owner can read."""
    path = home() / "images" / hashlib.sha256(content).hexdigest()
    try:
        if not path.exists():
            path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
            descriptor, partial = tempfile.mkstemp(dir=path.parent)
            with os.fdopen(descriptor, "wb") as file:
                file.write(content)
            Path(partial).replace(path)
    except OSError as error:
        raise HoofbeatsError(f"Cannot write to {path.parent}: {error.strerror}. Set HOOFBEATS_HOME.") from error
    return read_image(str(path))
