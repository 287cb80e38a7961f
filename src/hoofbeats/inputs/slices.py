"""Draws a scan's slices as a radiologist sees them."""

from pathlib import Path

import numpy as np
from nibabel.orientations import apply_orientation, axcodes2ornt, io_orientation, ornt_transform
from PIL import Image

from hoofbeats.errors import InputError
from hoofbeats.inputs.scans import Scan
from hoofbeats.inputs.volumes import Plane, Volume

_VIEWS: dict[Plane, str] = {"sagittal": "IPL", "coronal": "ILP", "axial": "PLI"}
"""Where in the patient one goes by moving down a slice, to its right, and on to the next.

They come in the order of the axes that they cut across.
"""
_PERCENTILES = (0.5, 99.5)
_LONGEST_SIDE = 2048


def write_slices(scan: Scan, volume: Volume, folder: Path) -> None:
    """An oblique scan is shown in the nearest plane, without resampling."""
    stored = io_orientation(scan.affine)  # type: ignore[no-untyped-call]
    if np.isnan(stored).any():
        raise InputError(f"The header of '{volume.path}' does not say how it lies in the patient. Export it again.")
    plane = volume.plane or list(_VIEWS)[int(stored[2, 0])]
    turn = ornt_transform(stored, axcodes2ornt(_VIEWS[plane]))  # type: ignore[no-untyped-call]
    voxels = apply_orientation(scan.voxels, turn)  # type: ignore[no-untyped-call]
    spacing = np.linalg.norm(scan.affine[:3, :3], axis=0)[np.argsort(turn[:, 0])][:2]
    # Pixels are made square, at the finer of the two spacings.
    sides = np.array(voxels.shape[:2]) * spacing / spacing.min()
    height, width = np.maximum(1, np.rint(sides * min(1, _LONGEST_SIDE / sides.max()))).astype(int).tolist()
    low, high = _levels(scan, volume)
    depth = voxels.shape[2]
    count = min(volume.slices, depth)
    folder.mkdir()
    for number in range(count):
        # The middle of each of equal slabs, as the outermost slices are often empty.
        values = np.nan_to_num(voxels[:, :, (2 * number + 1) * depth // (2 * count)], nan=low)
        brightness = np.clip((values - low) / max(high - low, 1e-9), 0, 1)
        grey = np.rint(255 * (1 - brightness if scan.inverted else brightness)).astype(np.uint8)
        picture = Image.fromarray(grey).resize((width, height), Image.Resampling.BILINEAR)
        picture.save(folder / f"{plane}_{number + 1:03}.png")


def _levels(scan: Scan, volume: Volume) -> tuple[float, float]:
    """The values that are drawn black and white."""
    if window := volume.window or scan.window:
        centre, width = window
        return centre - width / 2, centre + width / 2
    finite = scan.voxels[np.isfinite(scan.voxels)]
    if not finite.size:
        raise InputError(f"'{volume.path}' holds no values. Export it again.")
    low, high = np.percentile(finite, _PERCENTILES)
    return (float(low), float(high)) if low < high else (float(finite.min()), float(finite.max()))
