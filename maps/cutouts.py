"""The visible pixels of some figures, cut out of the picture in which they show."""

from collections.abc import Sequence
from typing import NamedTuple, Self

import numpy as np

CLEAR = -1.0
"""Stands for a pixel of a cut-out's box that is not the figure's."""


class Cutouts(NamedTuple):
    """Each has a box of colours, which are packed as red + 256 green + 65,536 blue.

    Attributes:
        boxes: int64 (n, 4): left, top, right and bottom; the last two are exclusive.
        depths: float64 (n,), how far away each one is, in metres along the view axis.
        starts: int64 (n,), the place in `colours` of each box's top left pixel.
        strides: int64 (n,), how far apart its rows lie there.
        colours: float32, those of all boxes.
    """

    boxes: np.ndarray
    depths: np.ndarray
    starts: np.ndarray
    strides: np.ndarray
    colours: np.ndarray

    @classmethod
    def of_pixels(cls, picture: np.ndarray, depth: np.ndarray, pixels: Sequence[tuple[np.ndarray, np.ndarray]]) -> Self:
        """From the rows and the columns of the pixels of one figure or more, in an RGB picture."""
        boxes, depths, patches = [], [], []
        for rows, columns in pixels:
            left, top, right, bottom = columns.min(), rows.min(), columns.max() + 1, rows.max() + 1
            patch = np.full((bottom - top, right - left), CLEAR, np.float32)
            patch[rows - top, columns - left] = picture[rows, columns] @ (1, 256, 65536)
            boxes.append((left, top, right, bottom))
            depths.append(np.median(depth[rows, columns]))
            patches.append(patch.ravel())
        corners = np.array(boxes, np.int64)
        starts = np.cumsum([0, *map(len, patches)])[:-1]
        colours = np.concatenate(patches)
        return cls(corners, np.array(depths, float), starts, corners[:, 2] - corners[:, 0], colours)
