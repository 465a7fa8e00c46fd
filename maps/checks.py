"""Checks of the arguments that many maps take."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError, expect


def checked_start(start: ArrayLike | None, size: tuple[int, ...]) -> tuple[float, float]:
    """Where the eyes start in a picture of some width and height; by default its centre."""
    width, height = size
    try:
        x, y = ((width - 1) / 2, (height - 1) / 2) if start is None else np.array(start, float).tolist()
        if 0 <= x <= width - 1 and 0 <= y <= height - 1:
            return x, y
    except (TypeError, ValueError):
        pass
    raise InputError(f"--start must be X,Y within the picture of {width} x {height} pixels, not {start!r}.")


def positive(value: float, option: str) -> float:
    try:
        if 0 < value < math.inf:
            return float(value)
    except TypeError:
        pass
    raise InputError(f"{option} must be a number above 0, not {value!r}.")


def check_picture(picture: np.ndarray) -> None:
    expect(picture, np.ndarray, "load_picture(path)")
    if picture.dtype != np.uint8 or picture.shape[2:] != (3,) or not picture.size:
        raise InputError(
            f"A picture is a uint8 array of shape (height, width, 3), not {picture.dtype} {picture.shape}."
        )


def as_map(values: np.ndarray, name: str = "A map") -> np.ndarray:
    """Contiguous float32 (height, width), or float64 where that is needed to keep the values apart."""
    values = np.asarray(values)
    if values.ndim != 2 or not values.size or values.dtype.kind not in "buif":
        raise InputError(f"{name} must be real numbers of shape (height, width), not {values.dtype} {values.shape}.")
    return np.ascontiguousarray(values, np.float32 if np.can_cast(values.dtype, np.float32) else np.float64)
