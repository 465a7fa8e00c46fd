"""A log-linear model of where fixations fall: its weights, their file, and the map that they give."""

import json
from collections.abc import Mapping
from dataclasses import dataclass
from importlib.resources import as_file, files
from numbers import Real
from os import PathLike
from pathlib import Path
from typing import Literal, Self

import cv2
import numpy as np

from gazecast.maps.errors import InputError, expect
from gazecast.maps.fitted.cues import Cues
from gazecast.maps.fitted.features import FEATURES, feature_maps

FORMAT, VERSION = "gazecast fitted model", 1
MAX_BYTES = 1 << 20
MAX_WEIGHT = 1000
LEAST_LOG = -40
"""No place is less likely than this beside the peak, so that float32 holds a probability above 0 everywhere."""


@dataclass(frozen=True)
class FittedModel:
    """The probability of a fixation is proportional to the exponential of the weighted sum of the features.

    Attributes:
        weights: by the feature's name. Features that are not named are not computed.

    >>> FittedModel({"off_centre": -2}).weights["off_centre"]
    -2.0
    """

    weights: Mapping[str, float]

    def __post_init__(self) -> None:
        if not isinstance(self.weights, Mapping):
            raise InputError(f"The weights must be numbers by name, not {type(self.weights).__name__}.")
        for name, weight in self.weights.items():
            if name not in FEATURES:
                raise InputError(f"There is no feature {name!r}. The features are {', '.join(FEATURES)}.")
            if isinstance(weight, bool) or not isinstance(weight, Real) or not abs(weight) <= MAX_WEIGHT:
                raise InputError(
                    f"The weight of {name} must be a number from -{MAX_WEIGHT} to {MAX_WEIGHT}, not {weight!r}."
                )
        object.__setattr__(self, "weights", {name: float(weight) for name, weight in self.weights.items()})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads the model.json of `gazecast fit`, or what `save` wrote."""
        try:
            with Path(path).open("rb") as file:
                record = json.loads(file.read(MAX_BYTES))
        except OSError as error:
            raise InputError(
                f"{path} cannot be read: {error.strerror}. Give the model.json from `gazecast fit`."
            ) from None
        except (ValueError, RecursionError):
            record = None
        if not isinstance(record, dict) or record.get("format") != FORMAT or not {"version", "weights"} <= set(record):
            raise InputError(f"{path} is damaged, or is not a fitted model. Make it again with `gazecast fit`.")
        if record["version"] != VERSION:
            raise InputError(
                f"{path} has format version {record['version']!r}, and this gazecast reads {VERSION}. "
                "Make it again with `gazecast fit`."
            )
        try:
            return cls(record["weights"])
        except InputError as error:
            raise InputError(f"{path}: {error}") from None

    def save(self, path: str | PathLike[str]) -> None:
        record = {"format": FORMAT, "version": VERSION, "weights": self.weights}
        try:
            Path(path).write_text(json.dumps(record, indent=2) + "\n", "utf-8")
        except OSError as error:
            raise InputError(f"Cannot write {path}: {error.strerror}. Choose another path.") from None

    def map_from(self, features: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """The map of a picture of this shape, from its `feature_maps` in the order of `weights`."""
        logs = np.einsum("f,frc->rc", np.array(list(self.weights.values())), features)
        cells = np.exp(np.maximum(logs - logs.max(), LEAST_LOG)).astype(np.float32)
        values = cv2.resize(cells, (shape[1], shape[0]))
        return np.divide(values, values.max(), out=values)


def bundled_model(task: Literal["search", "free"]) -> FittedModel:
    """The weights for searching for a target or for free viewing, as fitted to public recordings."""
    if task not in ("search", "free"):
        raise InputError(f"The bundled models are 'search' and 'free', not {task!r}.")
    with as_file(files("gazecast.assets") / "fitted" / f"{task}.json") as path:
        return FittedModel.load(path)


def fitted(
    picture: np.ndarray, ppd: float | None = None, target: np.ndarray | None = None, model: FittedModel | None = None
) -> np.ndarray:
    """Where people look in a picture, by features whose weights were fitted to recorded fixations.

    Args:
        picture: uint8 (height, width, 3), red, green and blue.
        ppd: pixels per degree; by default the picture is 40 degrees wide.
        target: what is searched for: uint8 RGB or RGBA, at the picture's scale. Without it, its features are left out.
            It is taken to be in the picture.
        model: by default the bundled one for search if there is a target, and else that for free viewing.

    Returns:
        float32 (height, width), proportional to the probability of a fixation at each pixel, with a peak of 1.

    >>> picture = np.full((300, 480, 3), 128, np.uint8)
    >>> picture[92:108, 342:358] = 200, 0, 0
    >>> bool(fitted(picture)[100, 350] > 0.9)
    True
    """
    if model is None:
        model = bundled_model("free" if target is None else "search")
    expect(model, FittedModel, "FittedModel.load(path)")
    return model.map_from(feature_maps(Cues(picture, ppd, target), model.weights), picture.shape)
