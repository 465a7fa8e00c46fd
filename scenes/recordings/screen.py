"""From a screen's pixels to those of the picture that was shown on it."""

from typing import Literal

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.values import SCREEN

Shown = Literal["centred", "fitted", "stretched"] | tuple[float, float] | tuple[float, float, float, float]
"""Or the picture's left and top on the screen, and perhaps its width and height there."""


def on_picture(
    name: str, rows: pl.DataFrame, shape: tuple[int, ...], shown: Shown | None
) -> tuple[np.ndarray, np.ndarray, float]:
    """The fixations' x and y in the picture, and its pixels for each of the screen's."""
    size, points = np.array(shape[1::-1], float), rows.select("x", "y").to_numpy()
    screens = rows.select(SCREEN).to_numpy().astype(float) if SCREEN[0] in rows else np.full_like(points, np.nan)
    if shown is None:
        for width, height in screens[(np.abs(screens - size) > 0).any(axis=1)][:1]:
            raise InputError(
                f"The fixations on {name or 'the picture'} are pixels of a {width:.0f} x {height:.0f} screen, but its "
                f"map is {shape[1]} x {shape[0]}. If the map's size is right, say where the picture was: "
                "--shown centred, fitted, stretched or LEFT,TOP."
            )
        return points[:, 0], points[:, 1], 1.0
    if isinstance(shown, tuple):
        corner, extent = np.array(shown[:2]), np.array(shown[2:] or size)
        if (extent <= 0).any():
            raise InputError("--shown needs a width and a height above 0.")
    elif np.isnan(screens).any():
        raise InputError(f"--shown {shown} needs the screen's pixels. Give --screen WIDTHxHEIGHT.")
    else:
        fitted = size * (screens / size).min(axis=1, keepdims=True)
        extent = {"centred": size, "fitted": fitted, "stretched": screens}[shown]
        corner = (screens - extent) / 2
    zoom = size / extent
    x, y = (points * zoom + ((0.5 - corner) * zoom - 0.5)).T
    return x, y, float(zoom[..., 0].mean())
