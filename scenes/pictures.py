"""Reads the pictures that users bring."""

from collections.abc import Iterator
from contextlib import contextmanager
from os import PathLike
from pathlib import Path
from typing import IO

import numpy as np
from PIL import ExifTags, Image, ImageOps, UnidentifiedImageError

from gazecast.maps.errors import InputError

MAX_PIXELS = 8192 * 8192
BEHIND = 128, 128, 128, 255
"""What shows through a transparent picture: the mid grey of an experiment's screen."""


def load_picture(path: str | PathLike[str], *, keep_alpha: bool = False) -> np.ndarray:
    """uint8 (height, width, 3): a picture as a viewer shows it, turned as its EXIF data says.

    With `keep_alpha`, one that has transparency has four channels, as a target may.
    """
    with opened_picture(path) as stored:
        image = eight_bit(ImageOps.exif_transpose(stored))
    if image.mode == "RGBA" and keep_alpha:
        return np.asarray(image)
    if image.mode == "RGBA":
        image = Image.alpha_composite(Image.new("RGBA", image.size, BEHIND), image)
    return np.asarray(image if image.mode == "RGB" else image.convert("RGB"))


def picture_shape(path: str | PathLike[str]) -> tuple[int, int]:
    """The height and width that `load_picture` gives."""
    with opened_picture(path) as stored:
        # Pillow has turned a TIFF's size already.
        is_on_its_side = stored.format != "TIFF" and stored.getexif().get(ExifTags.Base.Orientation) in (5, 6, 7, 8)
        return stored.size if is_on_its_side else (stored.height, stored.width)


@contextmanager
def opened_picture(path: str | PathLike[str]) -> Iterator[Image.Image]:
    too_large = InputError(f"{path} has more than the limit of {MAX_PIXELS:,} pixels. Reduce it.")
    try:
        # Given a path, Pillow 11 scrambles a turned TIFF that is not compressed.
        with Path(path).open("rb") as file, open_picture(file) as stored:
            if stored.width * stored.height > MAX_PIXELS:
                raise too_large
            yield stored
    except (Image.DecompressionBombError, Image.DecompressionBombWarning):
        raise too_large from None
    except (OSError, SyntaxError, EOFError) as error:
        cause = getattr(error, "strerror", None) or "it is damaged, or is not a picture. Save it again as PNG or JPEG"
        raise InputError(f"{path} cannot be read: {cause}.") from None


def open_picture(source: IO[bytes]) -> Image.Image:
    if (image := Image.open(source)).format == "EPS":  # Pillow would start Ghostscript to read it.
        image.close()
        raise UnidentifiedImageError
    return image


def eight_bit(image: Image.Image) -> Image.Image:
    """The picture in the mode L, RGB or RGBA."""
    if image.mode.startswith(("I", "F")):  # Pillow's own conversion clips these at 255.
        values = np.nan_to_num(np.asarray(image, np.float32), posinf=0)
        # Only 16 bits say what white is. Highlights may go some way past it.
        whites = (65535,) if image.mode.startswith("I;16") else (1, 255, 65535)
        white = next((each for each in whites if values.max() < 4 * each), values.max())
        image = Image.fromarray(np.rint(np.clip(values / white, 0, 1) * 255).astype(np.uint8))
    if image.mode not in ("RGB", "RGBA", "L") or "transparency" in image.info:
        image = image.convert("RGBA")
    return image
