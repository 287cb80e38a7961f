"""Images on their way to a server: their encoding, a provider's limits, and a bound on the bytes in flight."""

import asyncio
import base64
from collections.abc import AsyncIterator, Iterator, Sequence
from contextlib import asynccontextmanager, contextmanager
from pathlib import Path
from typing import NamedTuple

from msgspec import Raw

from hoofbeats.errors import InputError
from hoofbeats.records import Image

_BYTES_IN_FLIGHT = 64 * 2**20
_ROOM_FOR_TEXT = 0.98


class ImageLimits(NamedTuple):
    most: int | None = None
    request_bytes: int | None = None
    many: tuple[int, int] | None = None
    """Beyond this many images, none may have more than this many pixels a side."""

    def fitting(self, images: Sequence[Image], size: int) -> int:
        """How many of these images, which take `size` bytes as base64, can be sent."""
        fits = min(len(images), self.most or len(images))
        if self.request_bytes and size > self.request_bytes * _ROOM_FOR_TEXT:
            fits = min(fits, int(len(images) * self.request_bytes * _ROOM_FOR_TEXT / size))
        if self.many and fits > self.many[0] and max(map(_longest_side, images)) > self.many[1]:
            return self.many[0]
        return fits


class Allowance:
    """Makes calls wait while too many bytes of images are in memory. One call may always go."""

    def __init__(self) -> None:
        self._held = 0
        self._freed = asyncio.Condition()

    @asynccontextmanager
    async def holding(self, size: int) -> AsyncIterator[None]:
        async with self._freed:
            await self._freed.wait_for(lambda: not self._held or self._held + size <= _BYTES_IN_FLIGHT)
            self._held += size
        try:
            yield
        finally:
            self._held -= size
            async with self._freed:
                self._freed.notify_all()


def size_in_base64(images: Sequence[Image]) -> int:
    total = 0
    for image in images:
        with _reading(image) as path:
            total += path.stat().st_size
    return total * 4 // 3


def in_base64(image: Image, prefix: str = "") -> Raw:
    """A finished JSON string, so that the encoder need not look through it for characters to escape."""
    with _reading(image) as path:
        return Raw(b"".join((b'"', prefix.encode(), base64.b64encode(path.read_bytes()), b'"')))


def _longest_side(image: Image) -> int:
    import PIL.Image

    with _reading(image) as path, PIL.Image.open(path) as opened:
        return max(opened.size)


@contextmanager
def _reading(image: Image) -> Iterator[Path]:
    try:
        yield Path(image.path)
    except OSError as error:
        raise InputError(f"Cannot read the image {image.path}: {error.strerror or error}. Put it back.") from error
