"""Files fetched once and kept in the user's cache."""

import os
import shutil
import tempfile
from http.client import HTTPException
from pathlib import Path

from hoofbeats.errors import HoofbeatsError


def home() -> Path:
    """The folder for downloads and other things that can be made again."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache")
    return Path(os.environ.get("HOOFBEATS_HOME") or cache / "hoofbeats")


def download(url: str, destination: Path) -> Path:
    """Save a URL whole or not at all."""
    from urllib.request import urlopen

    destination.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=destination.parent) as scratch:
        partial = Path(scratch, destination.name)
        try:
            with urlopen(url, timeout=60) as response, partial.open("wb") as file:
                shutil.copyfileobj(response, file)
                if response.length:
                    raise HTTPException(f"the connection closed {response.length} bytes early")
        except (OSError, HTTPException) as error:
            raise HoofbeatsError(
                f"Could not download {url}: {error}. Try again, or download it yourself and name the file."
            ) from error
        partial.replace(destination)
    return destination
