"""The features that a model can weigh, by name. docs/fitted.md describes them."""

from collections.abc import Callable, Collection

import cv2
import numpy as np

from gazecast.maps.fitted.cues import CELLS_PER_DEG, Cues

Feature = Callable[[Cues], np.ndarray]
FAINT = 0.001
"""A measurement whose mean over the picture is far below this counts as absent."""


def relative(values: np.ndarray, blur_deg: float) -> np.ndarray:
    """The logarithm of a blurred measurement over its mean. A weight on it is thus an exponent."""
    smooth = cv2.GaussianBlur(values, (0, 0), blur_deg * CELLS_PER_DEG, borderType=cv2.BORDER_REFLECT)
    return np.log(0.5 + smooth / (smooth.mean() + FAINT))


def from_below(values: np.ndarray, deg: float) -> np.ndarray:
    """At each cell, the value that lies so far below it."""
    return values.take(np.arange(len(values)) + round(deg * CELLS_PER_DEG), axis=0, mode="clip")


def _border(cues: Cues) -> np.ndarray:
    half_height, half_width = cues.half_field_deg
    return np.exp(-np.minimum((1 - abs(cues.down)) * half_height, (1 - abs(cues.across)) * half_width))


PICTURE_FEATURES: dict[str, Feature] = {
    "off_centre": lambda cues: np.hypot(cues.down, cues.across),
    "sideways": lambda cues: cues.across**2,
    "lowness": lambda cues: cues.down,
    "border": _border,
    "fine_corners": lambda cues: relative(cues.fine.corners, 1),
    "coarse_corners": lambda cues: relative(cues.coarse.corners, 1),
    "clutter": lambda cues: relative(cues.fine.corners, 6),
    "edges": lambda cues: relative(cues.coarse.edges, 0.5),
    "uprights_below": lambda cues: from_below(relative(cues.fine.uprights, 1), 1),
    "enclosure": lambda cues: relative(cues.enclosure, 0.5),
    "skin": lambda cues: relative(cues.skin * cues.fine.corners * 10, 0.5),
    "yellow": lambda cues: relative(cues.yellow, 0.5),
}
TARGET_FEATURES: dict[str, Feature] = {
    "at_match": lambda cues: 1 / (1 + np.hypot(*cues.from_match_deg) ** 2 / 2),
    "off_match_height": lambda cues: np.log1p(abs(cues.from_match_deg[0])),
}
FEATURES = PICTURE_FEATURES | TARGET_FEATURES

FREE_FEATURES = tuple(PICTURE_FEATURES)
SEARCH_FEATURES = (
    *("off_centre", "sideways", "border", "fine_corners", "coarse_corners", "clutter", "uprights_below"),
    *TARGET_FEATURES,
)


def feature_maps(cues: Cues, names: Collection[str]) -> np.ndarray:
    """float32 (features, rows, columns). Without a target, the target's features are 0."""
    maps = np.zeros((len(names), *cues.shape), np.float32)
    for values, name in zip(maps, names, strict=True):
        if cues.target is not None or name not in TARGET_FEATURES:
            values[:] = FEATURES[name](cues)
    return maps
