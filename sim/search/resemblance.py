"""How far an outlined thing could pass for a figure, by its shape or its colour. The constants are judgements."""

import math
from functools import cache

import cv2
import numpy as np

from gazecast.scenes.figure import default_figure
from gazecast.scenes.frame import Frame
from gazecast.sim.search.items import Pixels
from gazecast.sim.search.outlines import pixel_m

BY_SIZE_ALONE, BY_COLOUR_ALONE = 0.05, 0.6
"""The resemblance of anything of a person's size, and of such a thing in a colour that the picture otherwise lacks."""
ODD_HUE = 15.0, 40.0
"""Distances in CIELAB's a and b from all but a fiftieth of the picture, at which a colour starts to be odd, and is."""
BAND_M, BANDS = 0.05, 40
"""An outline is compared with a person's by its width in bands, from the top down."""
HEAD_BANDS, SHOULDER_BANDS = 5, 12
SCALES = 0.88, 1.0, 1.12
FAIR_ERROR = 0.21
"""The mean error of the logarithms of those widths at which a shape's resemblance has fallen to 0.37."""
MOST_ERROR = 0.6
"""Of one band, so that an arm or a rifle does not decide."""
TELLING_M = 1.0
"""Less of an outline's height than this says less."""


class Resemblance:
    """Judges things in one frame."""

    def __init__(self, frame: Frame) -> None:
        self._frame, self._hues = frame, _hues(frame.colour[::8, ::8].reshape(-1, 3))

    def of(self, pixels: Pixels) -> float:
        """From 0 to 1."""
        return max(BY_SIZE_ALONE, self._shape(pixels), BY_COLOUR_ALONE * self._oddness(pixels))

    def _shape(self, pixels: Pixels) -> float:
        """Near 1 for a person in any clothes, who faces any way and does not lie down. Cover may hide the legs."""
        a_pixel, rows = pixel_m(self._frame, pixels), pixels[0] - pixels[0].min()
        by_row = np.bincount(rows) * a_pixel
        count = min(int(len(by_row) * a_pixel / BAND_M), BANDS)
        widths = np.interp((np.arange(count) + 0.5) * BAND_M / a_pixel - 0.5, np.arange(len(by_row)), by_row)
        # Each width is known only to about half a pixel.
        errors = np.abs(np.log((widths + a_pixel / 2) / (_profiles()[:, :count] + a_pixel / 2))).clip(max=MOST_ERROR)
        # A head over shoulders tells more than all the rest.
        error = ((errors[:, :SHOULDER_BANDS].mean(axis=1) + errors.mean(axis=1)) / 2).min()
        narrows = np.interp(widths[HEAD_BANDS:SHOULDER_BANDS].max() / widths[:HEAD_BANDS].mean(), (1.05, 1.3), (0, 1))
        return float(narrows * math.exp(-((error / FAIR_ERROR) ** 8)) * min(count * BAND_M / TELLING_M, 1))

    def _oddness(self, pixels: Pixels) -> float:
        distances = np.linalg.norm(self._hues - _hues(self._frame.colour[pixels]).mean(axis=0), axis=1)
        nearest = np.partition(distances, len(distances) // 50)[len(distances) // 50]
        return float(np.interp(nearest, ODD_HUE, (0, 1)))


def _hues(colours: np.ndarray) -> np.ndarray:
    """(n, 2): CIELAB's a and b, roughly."""
    return cv2.cvtColor(colours[None], cv2.COLOR_RGB2Lab)[0, :, 1:].astype(float)


@cache
def _profiles() -> np.ndarray:
    """(shapes, BANDS): the metres that the bundled figure fills of each band, in some postures, facings and sizes."""
    profiles, fine = [], 5
    for posture in ("standing", "kneeling", "crouching"):
        for degrees in (0, 45, 90):
            corners = default_figure(posture).turned(degrees).corners
            points = np.stack([corners[..., 0] + 1, corners[..., 2].max() - corners[..., 2]], axis=-1) * fine / BAND_M
            canvas = np.zeros((BANDS * fine, round(2 * fine / BAND_M)), np.uint8)
            for triangle in points.round().astype(np.int32):
                cv2.fillConvexPoly(canvas, triangle, (1,))
            widths, depths = canvas.sum(axis=1) * BAND_M / fine, (np.arange(BANDS) + 0.5) * fine
            profiles += [scale * np.interp(depths / scale, np.arange(len(widths)), widths) for scale in SCALES]
    return np.array(profiles)
