"""Decodes a level's pictures, reduced as far as it takes to fit in memory."""

import io
import os
import struct
import warnings
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import TypeVar

import numpy as np
from PIL import Image, JpegImagePlugin

from gazecast.scenes.pictures import eight_bit, open_picture

LONGEST_SIDE = 4096
TOTAL_BYTES = 200_000_000
PIXELS_IN_FLIGHT = 40_000_000
"""Bounds how many pictures are decoded at once, since each is whole before it is reduced."""

Source = Path | bytes | np.ndarray
Size = tuple[int, int]
Result = TypeVar("Result")


def decode(sources: Sequence[Source], copies: Sequence[int]) -> list[np.ndarray | None]:
    """uint8 (height, width, 4) for each source, or None where it is unreadable.

    Args:
        copies: how many arrays the caller may make of each picture, all of which have to fit.
    """
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="PIL")  # Odd metadata, and sizes that are dealt with here.
        sizes = [_attempt(source, lambda image: image.size) or (1, 1) for source in sources]
        side = LONGEST_SIDE
        while side > 1 and np.dot([4 * np.prod(_fitted(size, side)) for size in sizes], copies) > TOTAL_BYTES:
            side //= 2
        largest = max((width * height for width, height in sizes), default=1)
        with ThreadPoolExecutor(max(1, min(os.cpu_count() or 1, PIXELS_IN_FLIGHT // largest))) as pool:
            return list(pool.map(lambda source: _attempt(source, lambda image: _pixels(image, side)), sources))


def resized(channel: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    return np.asarray(Image.fromarray(channel).resize((shape[1], shape[0]), Image.Resampling.BILINEAR))


def _attempt(source: Source, read: Callable[[Image.Image], Result]) -> Result | None:
    try:
        with _open(source) as image:
            return read(image)
    except Exception:  # noqa: BLE001  The boundary with Pillow, whose decoders raise many kinds on a damaged file.
        return None


def _open(source: Source) -> Image.Image:
    if isinstance(source, np.ndarray):
        return Image.fromarray(source)
    content = source.read_bytes() if isinstance(source, Path) else source
    if content.startswith(b"\xff\xd8\xff"):
        # Image.open refuses the 16k JPEGs of scans, though they can be decoded at a fraction of their size.
        return JpegImagePlugin.JpegImageFile(io.BytesIO(content))
    if content.startswith(b"\x01\xda") and content[10:12] == b"\x00\x02":
        return _sgi_with_alpha(content)
    return open_picture(io.BytesIO(content))


def _sgi_with_alpha(content: bytes) -> Image.Image:
    """Pillow lacks grey-and-alpha SGI (.inta), whose two planes lie as one grey picture of twice the height does."""
    width, height = struct.unpack_from(">HH", content, 6)
    with Image.open(io.BytesIO(content[:4] + struct.pack(">4H", 2, width, 2 * height, 1) + content[12:])) as planes:
        return Image.merge("LA", [planes.crop((0, top, width, top + height)) for top in (height, 0)])


def _fitted(size: Size, side: int) -> Size:
    factor = min(1, side / max(size))
    return max(1, round(size[0] * factor)), max(1, round(size[1] * factor))


def _pixels(image: Image.Image, side: int) -> np.ndarray:
    size = _fitted(image.size, side)
    image.draft(None, size)
    image = eight_bit(image)
    if image.size != size:
        # Band by band, because Pillow blackens what is transparent, and an opaque surface shows that too.
        bands = [image.getchannel(band).resize(size, Image.Resampling.BOX) for band in image.getbands()]
        image = Image.merge(image.mode, bands)
    return np.array(image if image.mode == "RGBA" else image.convert("RGBA"))
