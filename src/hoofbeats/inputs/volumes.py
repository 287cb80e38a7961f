"""DICOM series and NIfTI volumes, cut into slices that hold pixels and nothing from the header."""

import os
import tempfile
from importlib.util import find_spec
from pathlib import Path
from typing import Literal, NamedTuple, TypeAlias

from hoofbeats.digests import digest
from hoofbeats.errors import InputError
from hoofbeats.inputs.downloads import home
from hoofbeats.inputs.images import inside
from hoofbeats.inputs.tables import file_hash

Plane: TypeAlias = Literal["axial", "coronal", "sagittal"]
WINDOWS = {"brain": (40.0, 80.0), "soft-tissue": (40.0, 400.0), "lung": (-600.0, 1500.0), "bone": (400.0, 1800.0)}
"""The usual centres and widths for CT, in Hounsfield units."""
_RENDERING_VERSION = 1


class Volume(NamedTuple):
    path: str
    plane: Plane | None = None
    """None for the plane in which it was acquired."""
    slices: int = 8
    window: tuple[float, float] | None = None
    """Its centre and width."""


def slice_files(root: Path, volume: Volume) -> list[str]:
    """A volume's slices as PNG files. They are kept where only their owner can read them, and made once."""
    files = _files(root, volume.path)
    store = home() / "slices"
    folder = store / digest(_RENDERING_VERSION, file_hash(*files), volume[1:]).hex()
    if not folder.is_dir():
        if not all(map(find_spec, ("pydicom", "nibabel", "PIL"))):
            raise InputError(f"'{volume.path}' is a volume, which needs the imaging extra: pip install '.[imaging]'.")
        from hoofbeats.inputs.scans import read_scan
        from hoofbeats.inputs.slices import write_slices

        store.mkdir(mode=0o700, parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=store) as scratch:
            write_slices(read_scan(files, volume.path), volume, Path(scratch, "slices"))
            if not folder.is_dir():
                Path(scratch, "slices").rename(folder)
    return sorted(map(str, folder.iterdir()))


def _files(root: Path, relative: str) -> list[Path]:
    path = Path(inside(root, relative))
    names = [f"{relative}/{entry.name}" for entry in sorted(path.iterdir())] if os.path.isdir(path) else [relative]  # noqa: PTH112
    files = [Path(file) for name in names if os.path.isfile(file := inside(root, name))]  # noqa: PTH113
    if not files:
        raise InputError(
            f"The volume '{relative}' is missing from {root}. Name a NIfTI file or a folder of DICOM files."
        )
    return files
