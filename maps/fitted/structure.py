"""The structure tensor: how strongly a picture changes around each place, and in which directions."""

from typing import NamedTuple

import cv2
import numpy as np

WINDOW_SIGMA = 1.5
"""In pixels of the level."""
FAINT_CHANGE = 0.01


class Structure(NamedTuple):
    """float32 (height, width) each: root mean squares of the change per pixel, where white less black is 1.

    Attributes:
        corners: in the direction that changes least. A straight edge has none.
        uprights: from left to right, as across an upright edge.
        horizontals: from top to bottom.
    """

    corners: np.ndarray
    uprights: np.ndarray
    horizontals: np.ndarray

    @property
    def isotropy(self) -> np.ndarray:
        """From 0, on a straight edge or a plain surface, to 0.5, where the picture changes alike in all directions."""
        return self.corners**2 / (self.uprights**2 + self.horizontals**2 + FAINT_CHANGE**2)


def structure(level: np.ndarray) -> Structure:
    """Of a uint8 RGB picture. The channels are averaged after squaring, so an edge between two hues counts too."""
    across, down = (
        cv2.Sobel(level, cv2.CV_32F, *order, scale=1 / (8 * 255), borderType=cv2.BORDER_REFLECT)
        for order in ((1, 0), (0, 1))
    )
    xx, yy, xy = (_windowed(first * second) for first, second in ((across, across), (down, down), (across, down)))
    mean, spread = (xx + yy) / 2, np.sqrt(((xx - yy) / 2) ** 2 + xy**2)
    return Structure(np.sqrt(np.maximum(mean - spread, 0)), np.sqrt(xx), np.sqrt(yy))


def _windowed(products: np.ndarray) -> np.ndarray:
    mean = cv2.transform(products, np.full((1, 3), 1 / 3))
    return cv2.GaussianBlur(mean, (9, 9), WINDOW_SIGMA, borderType=cv2.BORDER_REFLECT)
