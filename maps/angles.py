"""Pixels per degree of visual angle."""

import math

import numpy as np

from gazecast.maps.errors import InputError

DEFAULT_WIDTH_DEG = 40.0


def positive(value: float, option: str) -> float:
    try:
        if 0 < value < math.inf:
            return float(value)
    except TypeError:
        pass
    raise InputError(f"{option} must be a number above 0, not {value!r}.")


def pixels_per_degree(picture: np.ndarray, ppd: float | None) -> float:
    return picture.shape[1] / DEFAULT_WIDTH_DEG if ppd is None else positive(ppd, "--ppd")


def screen_ppd(width_px: float, width_cm: float, distance_cm: float) -> float:
    """A screen's width in pixels over the angle that it fills.

    >>> round(screen_ppd(1920, width_cm=52, distance_cm=71))  # the paper's display
    48
    """
    half_angle = math.atan(positive(width_cm, "--screen-width") / 2 / positive(distance_cm, "--distance"))
    return positive(width_px, "--screen") / math.degrees(2 * half_angle)
