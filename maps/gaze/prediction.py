"""`gaze`, the recommended prediction of where a searcher looks."""

from typing import Self

import cv2
import numpy as np
from pydantic import Field, model_validator

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.pyramid import check_picture
from gazecast.maps.settings import Settings

FULL_SALIENCE = 0.2
"""About where `salience` peaks in a busy picture. The other ingredients peak near 1."""


class GazeWeights(Settings):
    """Each ingredient's share in `gaze`. Only their ratios matter. The defaults are not fitted to recordings."""

    hiding: float = Field(default=0.35, ge=0)
    concealment: float = Field(default=0.15, ge=0)
    salience: float = Field(default=0.3, ge=0)
    centre: float = Field(default=0.2, ge=0)

    @model_validator(mode="after")
    def _weighs_something(self) -> Self:
        if not self.total:
            raise ValueError("At least one of the GazeWeights must be above 0.")
        return self

    @property
    def total(self) -> float:
        return sum(weight for _, weight in self)


def centre(picture: np.ndarray, ppd: float | None = None) -> np.ndarray:
    """The baseline that knows nothing of the picture but its size. The arguments are those of `salience`."""
    check_picture(picture)
    pixels_per_degree(picture, ppd)
    return centre_prior(*picture.shape[:2])


def centre_prior(height: int, width: int) -> np.ndarray:
    """float32 (height, width): a Gaussian that is 1 in the middle, with a sigma of a quarter of each side."""
    down, across = (np.exp(-8 * ((np.arange(side) + 0.5) / side - 0.5) ** 2) for side in (height, width))
    return np.outer(down.astype(np.float32), across.astype(np.float32))


def gaze(hiding: np.ndarray, concealment: np.ndarray, salience: np.ndarray, weights: GazeWeights) -> np.ndarray:
    """float32 (height, width), from 0 to 1: the weighted mean of the ingredients, on like scales."""
    mean = centre_prior(*hiding.shape) * (weights.centre / weights.total)
    for weight, ingredient in (
        (weights.hiding, hiding),
        (weights.concealment, concealment),
        (weights.salience / FULL_SALIENCE, np.minimum(salience, FULL_SALIENCE)),
    ):
        cv2.scaleAdd(ingredient, weight / weights.total, mean, mean)
    return np.minimum(mean, 1, out=mean)
