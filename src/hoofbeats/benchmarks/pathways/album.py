"""The images of a benchmark. Each is found and hashed once, and only if a step that will be asked shows it."""

from collections.abc import Callable, Iterable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

from hoofbeats.benchmarks.pathways.form import Picture
from hoofbeats.errors import InputError
from hoofbeats.inputs.images import read_image
from hoofbeats.records import Image

_READERS = 4
_FILES_PER_JOB = 64


class Located(NamedTuple):
    path: str
    sha256: str | None = None
    """What its hash must be, if the data says."""


class Album:
    def __init__(self, locate: Callable[[Picture], Sequence[Located]]) -> None:
        self._locate = locate
        self._images: dict[Picture, tuple[Image, ...]] = {}

    def load(self, pictures: Iterable[Picture]) -> None:
        """Find them all before reading any, so that a missing one is reported at once."""
        located = {picture: self._locate(picture) for picture in dict.fromkeys(pictures) if picture not in self._images}
        files = [file for own in located.values() for file in own]
        jobs = [files[start : start + _FILES_PER_JOB] for start in range(0, len(files), _FILES_PER_JOB)]
        with ThreadPoolExecutor(_READERS) as readers:
            images = (image for job in readers.map(_read, jobs) for image in job)
            self._images |= {picture: tuple(next(images) for _ in own) for picture, own in located.items()}

    def images(self, pictures: Sequence[Picture]) -> tuple[Image, ...]:
        if any(picture not in self._images for picture in pictures):
            self.load(pictures)
        return tuple(image for picture in pictures for image in self._images[picture])


def _read(files: Sequence[Located]) -> list[Image]:
    images = [read_image(file.path) for file in files]
    for file, image in zip(files, images, strict=True):
        if file.sha256 not in (None, image.sha256):
            raise InputError(f"{file.path} does not have the hash that the data gives for it. Download it again.")
    return images
