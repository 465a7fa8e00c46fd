"""`gaze`, the recommended prediction of where a searcher looks."""

from collections.abc import Mapping
from typing import Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import as_map, check_picture
from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings

FULL_SALIENCE = 0.2
"""About where `salience` peaks in a busy picture. The other ingredients peak near 1."""
FULL_LIKENESS = 0.25
"""About how far a figure in the open rises above the likest tenth of a view."""
DISTRACTION = 0.2
"""The share that all other places lose to something that is sure to be noticed."""
AIM_DEG = 0.75
"""The eyes aim at a thing as a whole, and `likeness` peaks at one point of it."""


class GazeWeights(Settings):
    """Each ingredient's share in `gaze`. Only their ratios matter. The defaults are not fitted to recordings.

    `fitted` is the picture's part, with its own pull to the centre. `own` counts only if there is such a map.
    `noticing` is no share: from 0 to 1, it says how far a figure or a lookalike that is sure to be noticed lifts the
    map towards its top.
    """

    hiding: float = Field(default=0.4, ge=0, title="--weight hiding")
    concealment: float = Field(default=0.1, ge=0, title="--weight concealment")
    fitted: float = Field(default=0.3, ge=0, title="--weight fitted")
    likeness: float = Field(default=0.7, ge=0, title="--weight likeness")
    motion: float = Field(default=1.0, ge=0, title="--weight motion")
    salience: float = Field(default=0.0, ge=0, title="--weight salience")
    centre: float = Field(default=0.0, ge=0, title="--weight centre")
    own: float = Field(default=0.3, ge=0, title="--weight own")
    noticing: float = Field(default=1.0, ge=0, le=1, title="--weight noticing")

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if not any(weight for name, weight in self if name != "noticing"):
            raise ValueError("At least one of the GazeWeights other than noticing must be above 0.")
        return self


def centre(picture: np.ndarray, ppd: float | None = None) -> np.ndarray:
    """The baseline that knows nothing of the picture but its size. The arguments are those of `salience`."""
    check_picture(picture)
    pixels_per_degree(picture, ppd)
    return centre_prior(*picture.shape[:2])


def centre_prior(height: int, width: int) -> np.ndarray:
    """float32 (height, width): a Gaussian that is 1 in the middle, with a sigma of a quarter of each side."""
    down, across = (np.exp(-8 * ((np.arange(side) + 0.5) / side - 0.5) ** 2) for side in (height, width))
    return np.outer(down.astype(np.float32), across.astype(np.float32))


def checked_own_map(values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
    values = as_map(values, "--own-map")
    if values.shape != shape:
        raise InputError(
            f"--own-map is {values.shape[1]} x {values.shape[0]}, but the view is {shape[1]} x {shape[0]}."
        )
    if not 0 <= values.min() <= values.max() <= 1:
        raise InputError(f"--own-map runs from {values.min():g} to {values.max():g}. Scale it to lie within 0 and 1.")
    return values.astype(np.float32)


def gaze(maps: Mapping[str, np.ndarray], weights: GazeWeights, ppd: float) -> np.ndarray:
    """float32 (height, width), from 0 to 1: the weighted mean of the ingredients in `maps`, on like scales.

    Where something may be noticed, all of that but `motion` is lifted towards its top by the chance of noticing.
    """
    shape = next(iter(maps.values())).shape
    shares = {name: weight for name, weight in weights if weight and (name in maps or name == "centre")}
    noticing = shares.pop("noticing", 0)
    if not shares:
        raise InputError("No map that there is has a --weight above 0.")
    mean, total = np.zeros(shape, np.float32), sum(shares.values())
    moving = shares.pop("motion", 0) / total
    for name, weight in shares.items():
        ingredient = centre_prior(*shape) if name == "centre" else maps[name]
        if name == "salience":
            ingredient = np.minimum(ingredient / np.float32(FULL_SALIENCE), 1)
        elif name == "likeness":
            ingredient = _standing_out(ingredient, ppd)
        cv2.scaleAdd(ingredient, weight / total, mean, mean)
    if noticing:
        mean *= 1 - DISTRACTION * noticing * maps["noticing"].max()
        mean += cv2.multiply(maps["noticing"], np.float32(1 - moving) - mean, scale=noticing)
    if moving:
        cv2.scaleAdd(maps["motion"], moving, mean, mean)
    return np.clip(mean, 0, 1, out=mean)


def _standing_out(likeness: np.ndarray, ppd: float) -> np.ndarray:
    """In some levels everything is somewhat like the figure, which guides nobody."""
    step = max(round(ppd * AIM_DEG / 5), 1)
    peaks = cv2.dilate(likeness, np.ones((step, step), np.uint8))[step // 2 :: step, step // 2 :: step]
    if not peaks.any():
        return np.zeros_like(likeness)
    rise = ((peaks - np.percentile(peaks[peaks > 0], 90)) / FULL_LIKENESS).clip(0, 1).astype(np.float32) ** 2
    side = min(2 * round(ppd * AIM_DEG / step) + 1, 11)
    spread = cv2.dilate(rise, cv2.getStructuringElement(cv2.MORPH_ELLIPSE, (side, side)))
    return cv2.resize(cv2.blur(spread, (side // 2 | 1,) * 2), likeness.shape[::-1])
