"""Image files that a data set names. They are never decoded here, so a model gets their original bytes."""

import hashlib
import os
import re
from pathlib import Path

from hoofbeats.errors import InputError
from hoofbeats.records import Image

LARGEST_IMAGE = 100_000_000  # bytes
_MEDIA_TYPE = re.compile(
    rb"(?P<png>\x89PNG\r\n\x1a\n)|(?P<jpeg>\xff\xd8\xff)|(?P<gif>GIF8[79]a)|(?P<webp>RIFF....WEBP)", re.S
)


def inside(root: Path, relative: str, *, trust_links: bool = False) -> str:
    """Where a path that the data names really leads, which must be within `root`. It need not exist."""
    resolve = os.path.abspath if trust_links else os.path.realpath
    try:
        top = resolve(root)
        path = resolve(Path(top, relative.replace("\\", "/")))
    except ValueError as error:
        raise InputError(f"{relative!r} cannot name a file. Correct it.") from error
    if path != top and not path.startswith(top.rstrip(os.sep) + os.sep):
        raise InputError(f"'{relative}' leads outside the data folder {root}. Move the file inside, and name it so.")
    return path


def find_image(root: Path, relative: str) -> str:
    """The place of an image that exists within `root`, found without reading it."""
    path = inside(root, relative)
    if not os.path.isfile(path):  # noqa: PTH113 (unlike Path.is_file, it also says no to a name that is too long)
        raise InputError(f"The image '{relative}' is missing from {root}. Add it, or correct its name.")
    return path


def read_image(path: str) -> Image:
    """The record of an image that `find_image` found."""
    try:
        with Path(path).open("rb") as file:
            if os.fstat(file.fileno()).st_size > LARGEST_IMAGE:
                raise InputError(f"{path} is over {LARGEST_IMAGE // 10**6} MB. Save a smaller view of it.")
            content = file.read()
    except OSError as error:
        raise InputError(f"Cannot read the image {path}: {error.strerror}. Check the file.") from error
    kind = _MEDIA_TYPE.match(content)
    if kind is None:
        raise InputError(f"{path} is not a PNG, JPEG, GIF or WebP image. Save it as one of those.")
    return Image(path, hashlib.sha256(content).hexdigest(), f"image/{kind.lastgroup}")


def load_image(root: Path, relative: str) -> Image:
    """An image within `root`, with its hash and the type that its bytes show."""
    return read_image(find_image(root, relative))
