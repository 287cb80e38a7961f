"""An image's pixels, for the few callers that must look at them."""

import PIL.Image
import PIL.ImageOps

from hoofbeats.errors import InputError
from hoofbeats.records import Image


def read_pixels(image: Image) -> PIL.Image.Image:
    """Upright, in RGB."""
    try:
        with PIL.Image.open(image.path) as opened:
            upright = PIL.ImageOps.exif_transpose(opened)
    except (OSError, PIL.Image.DecompressionBombError) as error:
        raise InputError(f"Cannot read the image {image.path}: {error}. Save it again, or a smaller view.") from error
    if upright.mode.startswith("I"):
        # Pillow would clip 16 bits to white.
        upright = upright.convert("I").point(lambda level: level / 257)
    return upright.convert("RGB")
