"""Pixels per degree of visual angle."""

import math

import numpy as np

from gazecast.maps.checks import positive
from gazecast.maps.errors import InputError

DEFAULT_WIDTH_DEG = 40.0
FINEST_SCREEN = 200
"""Pixels per degree."""


def pixels_per_degree(picture: np.ndarray, ppd: float | None) -> float:
    if ppd is None:
        return picture.shape[1] / DEFAULT_WIDTH_DEG
    degrees = picture.shape[1] / positive(ppd, "--ppd")
    if degrees > 360 or (degrees < 0.999 and ppd > FINEST_SCREEN):
        raise InputError(
            f"--ppd {ppd:g} makes a picture of {picture.shape[1]:,} pixels {degrees:.3g} degrees wide. "
            "Give its width in pixels over its width in degrees."
        )
    return float(ppd)


def screen_ppd(width_px: float, width_cm: float, distance_cm: float) -> float:
    """A screen's width in pixels over the angle that it fills.

    >>> round(screen_ppd(1920, width_cm=52, distance_cm=71))  # the paper's display
    48
    """
    half_angle = math.atan(positive(width_cm, "--screen-width") / 2 / positive(distance_cm, "--distance"))
    return positive(width_px, "--screen") / math.degrees(2 * half_angle)
