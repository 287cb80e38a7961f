"""Reads a DICOM series or a NIfTI file into voxels and their place in the patient."""

import math
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import nibabel
import numpy as np
import pydicom
from nibabel.filebasedimages import ImageFileError
from nibabel.spatialimages import HeaderDataError
from numpy.typing import NDArray
from pydicom.errors import InvalidDicomError
from pydicom.misc import is_dicom
from pydicom.pixels.processing import apply_modality_lut

from hoofbeats.errors import InputError
from hoofbeats.inputs.volumes import WINDOWS

MOST_VOXELS = 1_000_000_000
_PATIENT_TO_RAS = np.diag([-1.0, -1.0, 1.0, 1.0])
"""DICOM's axes point to the patient's left and back; NIfTI's to the right and front."""
_DAMAGE = (
    *(ImageFileError, HeaderDataError, InvalidDicomError, zlib.error),
    *(OSError, EOFError, ValueError, AttributeError, RuntimeError, TypeError),
)


class Scan(NamedTuple):
    voxels: NDArray[np.float32]
    """The last axis runs across the slices as they were acquired."""
    affine: NDArray[np.float64]
    """From a voxel's indices to millimetres towards the patient's right, front and head."""
    window: tuple[float, float] | None = None
    inverted: bool = False


def read_scan(files: Sequence[Path], name: str) -> Scan:
    try:
        if len(files) == 1 and files[0].name.lower().endswith((".nii", ".nii.gz")):
            return _nifti(files[0])
        return _dicom(files)
    except _DAMAGE as error:
        cause = str(error).partition("\n")[0].rstrip(".:")
        raise InputError(
            f"Cannot read the volume '{name}': {cause}. Export it again, or give its slices as images."
        ) from error


def _check_size(shape: Sequence[int]) -> None:
    if math.prod(shape) > MOST_VOXELS:
        raise ValueError(f"it has over {MOST_VOXELS:,} voxels")


def _nifti(path: Path) -> Scan:
    image: Any = nibabel.load(path)
    if len(image.shape) < 3 or math.prod(image.shape[3:]) > 1:
        raise ValueError("it is not one three-dimensional volume")
    if not (image.header["sform_code"] or image.header["qform_code"]):
        raise ValueError("its header does not say which side is the patient's left")
    _check_size(image.shape)
    return Scan(image.get_fdata(dtype=np.float32).reshape(image.shape[:3]), image.affine)


def _dicom(files: Sequence[Path]) -> Scan:
    slices = [one for one in (pydicom.dcmread(file) for file in files if is_dicom(file)) if "PixelData" in one]
    _check_series(slices)
    first = slices[0]
    along_row, along_column = np.array(first.ImageOrientationPatient, dtype=float).reshape(2, 3)
    normal = np.cross(along_row, along_column)
    # File names and instance numbers need not follow the patient's anatomy. Positions do.
    slices.sort(key=lambda one: float(normal @ np.array(one.ImagePositionPatient, dtype=float)))
    positions = np.array([one.ImagePositionPatient for one in slices], dtype=float)
    if (np.diff(positions @ normal) < 1e-3).any():
        raise ValueError("it has several images at one position")
    row_spacing, column_spacing = map(float, first.PixelSpacing)
    across = (positions[-1] - positions[0]) / (len(slices) - 1) if len(slices) > 1 else normal
    affine = np.eye(4)
    affine[:3] = np.column_stack([along_column * row_spacing, along_row * column_spacing, across, positions[0]])
    voxels = np.stack([apply_modality_lut(one.pixel_array, one).astype(np.float32) for one in slices], axis=-1)
    inverted = first.PhotometricInterpretation == "MONOCHROME1"
    return Scan(voxels, _PATIENT_TO_RAS @ affine, _window(slices[len(slices) // 2]), inverted)


def _check_series(slices: Sequence[pydicom.Dataset]) -> None:
    if not slices:
        raise ValueError("it holds no DICOM image, and is no .nii or .nii.gz file")
    if len({one.get("SeriesInstanceUID") for one in slices}) > 1:
        raise ValueError("the folder holds more than one series")
    for one in slices:
        if int(one.get("NumberOfFrames") or 1) > 1 or one.get("SamplesPerPixel", 1) > 1:
            raise ValueError("it has multi-frame or colour images")
        if not all(one.get(field) for field in ("ImageOrientationPatient", "ImagePositionPatient", "PixelSpacing")):
            raise ValueError("its header does not say how it lies in the patient")
        if not np.allclose(one.ImageOrientationPatient, slices[0].ImageOrientationPatient, atol=1e-3):
            raise ValueError("its images lie in different planes, as when a localiser is among them")
        if one.get("BurnedInAnnotation") == "YES":
            raise ValueError("its header says that text which may identify the patient is burned into the pixels")
    _check_size((slices[0].Rows, slices[0].Columns, len(slices)))


def _window(dataset: pydicom.Dataset) -> tuple[float, float] | None:
    centre, width = dataset.get("WindowCenter"), dataset.get("WindowWidth")
    if centre is not None and width:
        return float(np.ravel(centre)[0]), float(np.ravel(width)[0])
    return WINDOWS["soft-tissue"] if dataset.get("Modality") == "CT" else None
