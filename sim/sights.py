"""What an observer sees of the figures that were put into a view."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.render.fast import fast_pixelbank
from gazecast.scenes.figure import Target
from gazecast.scenes.frame import Frame

MAX_TARGETS = 255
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
        rows, columns = np.nonzero(numbers[top:bottom, left:right] == number + 1)
        if len(rows):
            pixels = rows + top, columns + left
            behind = empty.colour[pixels].astype(float)
            change = math.sqrt(np.mean((frame.colour[pixels] - behind) ** 2))
            sights[number] = sights[number]._replace(
                x=float(pixels[1].mean()),
                y=float(pixels[0].mean()),
                visible_px=len(rows),
                visible_fraction=len(rows) / int(banks[number].placements["total_px"][0]),
                size_deg=math.sqrt(len(rows)) / frame.ppd,
                contrast=min(change / max(float(behind.mean()), LEAST_BRIGHTNESS), 1.0),
            )
    return tuple(sights), numbers
