"""Maps as pictures to look at."""

import cv2
import numpy as np

from gazecast.render.encoding import jpeg

PALETTE = cv2.applyColorMap(np.arange(256, dtype=np.uint8)[:, None], cv2.COLORMAP_INFERNO)[:, 0, ::-1].copy()
"""uint8 (256, 3), red, green and blue."""
ALPHAS = np.interp(np.arange(256), (0, 128), (0.45, 1))
"""Low values are more transparent, so that the scene shows where there is nothing to see in the map."""
OPACITY = 0.85
THUMBNAIL_ROWS = 150
MARK = 25, 227, 255
"""A colour that the palette lacks."""
FULL_RANGE = "hiding", "blending", "relevance", "concealment", "motion"
"""Shown from 0 to 1. The other maps use a small part of that range, and are shown up to their peak."""


def shades(values: np.ndarray, name: str) -> tuple[np.ndarray, float]:
    """A map as uint8 places in the palette, and the value that the last place stands for."""
    top = 1.0 if name in FULL_RANGE else max(float(np.ceil(values.max() * 100) / 100), 0.05)
    return cv2.convertScaleAbs(values, alpha=255 / top), top


def heat_picture(picture: np.ndarray, values: np.ndarray, name: str) -> np.ndarray:
    """uint8 RGB: a map in the palette's colours, over a grey copy of the picture."""
    places, alphas = shades(values, name)[0], OPACITY * ALPHAS
    heat = cv2.applyColorMap(places, (PALETTE * alphas[:, None]).astype(np.uint8)[:, None])
    through = cv2.LUT(places, (255 * (1 - alphas)).astype(np.uint8))
    grey = cv2.multiply(cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), through, scale=1 / 255)
    return cv2.add(heat, cv2.cvtColor(grey, cv2.COLOR_GRAY2RGB))


def thumbnail(picture: np.ndarray, gaze: np.ndarray) -> bytes:
    """A small JPEG of a scene, beside its gaze map."""
    height, width = gaze.shape
    size = min(max(round(THUMBNAIL_ROWS * width / height), 1), 4 * THUMBNAIL_ROWS), THUMBNAIL_ROWS
    stride = max(height // (2 * THUMBNAIL_ROWS), 1)
    small, values = (
        cv2.resize(each[::stride, ::stride], size, interpolation=cv2.INTER_AREA) for each in (picture, gaze)
    )
    return jpeg(np.hstack([small, heat_picture(small, values, "gaze")]), quality=85)
