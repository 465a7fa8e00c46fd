"""Gaussian pyramids whose levels all cover exactly the same field, so that nothing drifts between scales."""

import cv2
import numpy as np

LEVEL_2_PPD = 12.0
"""Pixels per degree at level 2 of the paper's display, which has 48 at level 0."""
_BINOMIAL = np.array([1, 4, 6, 4, 1], np.float32) / 16


def scaled_size(picture: np.ndarray, scale: float) -> tuple[int, int]:
    """Width and height, of at least a pixel."""
    return max(round(picture.shape[1] * scale), 1), max(round(picture.shape[0] * scale), 1)


def level_2(picture: np.ndarray, ppd: float) -> np.ndarray:
    """A uint8 picture as float32 from 0 to 1, reduced to 12 pixels per degree but never enlarged."""
    size = scaled_size(picture, min(LEVEL_2_PPD / ppd, 1))
    return cv2.resize(picture, size, interpolation=cv2.INTER_AREA).astype(np.float32) / 255


def halved(level: np.ndarray) -> np.ndarray:
    """The next coarser level."""
    height, width = level.shape[:2]
    smooth = cv2.sepFilter2D(level, -1, _BINOMIAL, _BINOMIAL, borderType=cv2.BORDER_REFLECT)
    return cv2.resize(smooth, ((width + 1) // 2, (height + 1) // 2))


def pyramid(finest: np.ndarray, first: int, last: int) -> dict[int, np.ndarray]:
    """The levels from `first`, which is given, to `last`, by their numbers."""
    levels = {first: finest}
    for number in range(first, last):
        levels[number + 1] = halved(levels[number])
    return levels


def stretched(level: np.ndarray, like: np.ndarray) -> np.ndarray:
    """A coarse level interpolated to the size of a finer one."""
    return cv2.resize(level, like.shape[1::-1])


def reduced_to(values: np.ndarray, longest_side: int) -> np.ndarray:
    """Never enlarged."""
    scale = min(longest_side / max(values.shape[:2]), 1)
    size = scaled_size(values, scale)
    return cv2.resize(values, size, interpolation=cv2.INTER_AREA)
