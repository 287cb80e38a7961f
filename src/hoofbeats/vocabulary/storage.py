"""The one file format of the shipped and the fetched tables: a stamp, then compressed MessagePack."""

import os
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec

from hoofbeats.errors import HoofbeatsError, InputError

_STAMP = b"hoofbeats vocabulary, format 1\n"

T = TypeVar("T")


def write_table(path: Path, table: msgspec.Struct) -> None:
    """Readers see the old file or the new one, never a part."""
    partial = path.with_name(f".{path.name}.{os.getpid()}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        partial.write_bytes(_STAMP + zlib.compress(msgspec.msgpack.encode(table)))
        partial.replace(path)
    except OSError as error:
        raise HoofbeatsError(
            f"Cannot write {path}: {error.strerror}. Set HOOFBEATS_HOME to a folder with room that you own."
        ) from error


def read_table(path: Path, kind: type[T]) -> T:
    try:
        content = path.read_bytes()
        if not content.startswith(_STAMP):
            raise ValueError("it is in another format")
        return msgspec.msgpack.decode(zlib.decompress(content[len(_STAMP) :]), type=kind)
    except (OSError, ValueError, zlib.error, msgspec.DecodeError) as error:
        raise InputError(
            f"Cannot read the vocabulary table {path}: {error}. Delete it and run `hoofbeats fetch` again."
        ) from error
