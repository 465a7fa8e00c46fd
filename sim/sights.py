"""What an observer sees of the figures that were put into a view."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError
from gazecast.render.fast import fast_pixelbank
from gazecast.scenes.figure import Target
from gazecast.scenes.frame import Frame

MAX_TARGETS = 255
MOST_PIXELS = 400
"""Of each figure, for measuring how far a fixation is from it."""
LEAST_BRIGHTNESS = 16.0
"""Of 255. In the dark, a change of a few steps is not a high contrast."""


class Sight(NamedTuple):
    """One placed figure. `x` and `y` are the middle of its visible pixels, and None if it has none.

    Attributes:
        size_deg: the root of its visible area.
        contrast: the root mean square of the change that it makes to the picture, over the brightness that it covers.
    """

    posture: str
    position: tuple[float, float, float]
    x: float | None = None
    y: float | None = None
    visible_px: int = 0
    visible_fraction: float = 0.0
    size_deg: float = 0.0
    contrast: float = 0.0


class Sighted(NamedTuple):
    """A figure as detection needs it. `pixels` are (n, 2), x and y of a sample of its visible ones."""

    pixels: np.ndarray
    ppd: float
    """Where it is. A wide view has more pixels for a degree at its edges."""
    size_deg: float
    contrast: float

    @classmethod
    def at(cls, rows: np.ndarray, columns: np.ndarray, size_deg: float, contrast: float) -> "Sighted":
        drawn = np.random.default_rng(0).permutation(len(rows))[:MOST_PIXELS]
        pixels = np.column_stack([columns[drawn], rows[drawn]]).astype(float)
        return cls(pixels, math.sqrt(len(rows)) / size_deg, size_deg, contrast)


def sighted(rows: np.ndarray, columns: np.ndarray, empty: Frame, frame: Frame) -> Sighted:
    """Measures the figure at some pixels. `frame` has it, and `empty` has not."""
    behind = empty.colour[rows, columns].astype(float)
    contrast = float(change_contrast(np.mean((frame.colour[rows, columns] - behind) ** 2), behind.mean()))
    return Sighted.at(rows, columns, math.degrees(math.sqrt(frame.steradians(rows, columns).sum())), contrast)


def change_contrast(squared_change: ArrayLike, behind: ArrayLike) -> np.ndarray:
    """`Sight.contrast`, from means over a figure's visible pixels and the three channels."""
    return np.minimum(np.sqrt(squared_change) / np.maximum(behind, LEAST_BRIGHTNESS), 1.0)


def sights_of(targets: Sequence[Target], empty: Frame, frame: Frame) -> tuple[tuple[Sight, ...], np.ndarray]:
    """Also a uint8 picture of their numbers, from 1. `frame` has the targets in it, and `empty` has not."""
    if len(targets) > MAX_TARGETS:
        raise InputError(f"There are {len(targets):,} figures to --place; the limit is {MAX_TARGETS}.")
    banks = [fast_pixelbank(empty, np.array([target.position]), [target.figure], 0) for target in targets]
    shown = [number for number, bank in enumerate(banks) if len(bank.placements)]
    numbers = np.zeros(frame.depth.shape, np.uint8)
    for number in sorted(shown, key=lambda number: -banks[number].placements["depth"][0]):
        numbers[banks[number].mask(0)] = number + 1
    sights = [Sight(target.figure.posture, target.position) for target in targets]
    for number in shown:
        left, top, right, bottom = banks[number].boxes[0]
        rows, columns = np.add(np.nonzero(numbers[top:bottom, left:right] == number + 1), [[top], [left]])
        if len(rows):
            _, _, size_deg, contrast = sighted(rows, columns, empty, frame)
            fraction = len(rows) / int(banks[number].placements["total_px"][0])
            middle = float(columns.mean()), float(rows.mean())
            sights[number] = Sight(*sights[number][:2], *middle, len(rows), fraction, size_deg, contrast)
    return tuple(sights), numbers
