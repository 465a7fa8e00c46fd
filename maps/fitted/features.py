"""The features that a model can weigh, by name. docs/fitted.md describes them."""

from collections.abc import Callable, Collection

import cv2
import numpy as np

from gazecast.maps.fitted.cues import CELLS_PER_DEG, Cues

Feature = Callable[[Cues], np.ndarray]
FAINT = 0.001
"""A measurement whose mean over the picture is far below this counts as absent."""
SKIN_GAIN = 10
"""Skin covers little of a picture, so its detail would otherwise always be faint."""
ALIKE = 0.4
"""The spread, in natural logarithms, within which corners count as equally strong."""


def _blurred(values: np.ndarray, across_deg: float, down_deg: float | None = None) -> np.ndarray:
    across, down = across_deg * CELLS_PER_DEG, (down_deg or across_deg) * CELLS_PER_DEG
    return cv2.GaussianBlur(values, (0, 0), sigmaX=across, sigmaY=down, borderType=cv2.BORDER_REFLECT)


def _relative(values: np.ndarray, across_deg: float, down_deg: float | None = None) -> np.ndarray:
    """The logarithm of a blurred measurement over its mean. A weight on it is thus an exponent."""
    smooth = _blurred(values, across_deg, down_deg)
    return np.log(0.5 + smooth / (smooth.mean() + FAINT))


def _below(values: np.ndarray, deg: float) -> np.ndarray:
    """At each cell, the value that lies so far below it."""
    return values.take(np.arange(len(values)) + round(deg * CELLS_PER_DEG), axis=0, mode="clip")


def _border(cues: Cues) -> np.ndarray:
    half_height, half_width = cues.half_field_deg
    return np.exp(-np.minimum((1 - abs(cues.down)) * half_height, (1 - abs(cues.across)) * half_width))


def _uprights_passed(cues: Cues) -> np.ndarray:
    """The share of the upright edges that is above each row. In a blank picture they count as evenly spread."""
    in_row = cues.coarse.uprights.mean(axis=1, keepdims=True) + FAINT
    return (in_row.cumsum(axis=0) - in_row / 2) / in_row.sum()


def _to_match_deg(cues: Cues) -> np.ndarray:
    return np.hypot(*cues.from_match_deg)


def _near_match(cues: Cues) -> np.ndarray:
    return 1 / (1 + _to_match_deg(cues) / 3)


def _match_texture(cues: Cues) -> np.ndarray:
    """Where corners are about as strong as at the match."""
    strength = np.log(_blurred(cues.coarse.corners, 0.75) + 3 * FAINT)
    difference = (strength - strength.flat[_to_match_deg(cues).argmin()]) / ALIKE
    return _relative(np.exp(-(difference**2) / 2), 2)


PICTURE_FEATURES: dict[str, Feature] = {
    "off_centre": lambda cues: np.hypot(cues.down, cues.across),
    "sideways": lambda cues: cues.across**2,
    "lowness": lambda cues: cues.down,
    "border": _border,
    "corners": lambda cues: _relative(cues.coarse.corners, 1),
    "fine_corners": lambda cues: _relative(cues.fine.corners, 1),
    "clutter": lambda cues: _relative(cues.fine.corners, 6),
    "fine_isotropy": lambda cues: _relative(cues.fine.isotropy, 0.5),
    "broad_isotropy": lambda cues: _relative(cues.broad.isotropy, 2),
    "corners_below": lambda cues: _below(_relative(cues.coarse.corners, 1), 1),
    "uprights_below": lambda cues: _below(_relative(cues.fine.uprights, 1), 1),
    "horizontals_below": lambda cues: _below(_relative(cues.fine.horizontals, 1), 2),
    "uprights_above": lambda cues: _below(_relative(cues.coarse.uprights, 1), -4),
    "horizontals_above": lambda cues: _below(_relative(cues.coarse.horizontals, 1), -4),
    "uprights_passed": _uprights_passed,
    "light_band": lambda cues: _relative(cues.lightness, 6, 1),
    "enclosure": lambda cues: _relative(cues.hollows.sum(axis=0), 0.5),
    "dark_enclosure": lambda cues: _relative(cues.hollows[0], 1),
    "rare_colour": lambda cues: _relative(cues.rarity, 0.5),
    "hue_edges": lambda cues: _relative(cues.hue_edges, 0.5),
    "skin_detail": lambda cues: _relative(cues.skin * cues.fine.corners * SKIN_GAIN, 0.5),
    "yellow": lambda cues: _relative(cues.yellow, 0.5),
}
TARGET_FEATURES: dict[str, Feature] = {
    "at_match": lambda cues: 1 / (1 + _to_match_deg(cues) ** 2 / 2),
    "near_match": _near_match,
    "corners_near_match": lambda cues: _near_match(cues) * _relative(cues.fine.corners, 1),
    "off_match_height": lambda cues: np.log1p(abs(cues.from_match_deg[0])),
    "below_match": lambda cues: np.tanh(cues.from_match_deg[0] / 2),
    "match_texture": _match_texture,
}
FEATURES = PICTURE_FEATURES | TARGET_FEATURES

FREE_FEATURES = (
    *("off_centre", "lowness", "border", "corners", "clutter", "fine_isotropy", "broad_isotropy"),
    *("corners_below", "horizontals_below", "uprights_above", "horizontals_above", "uprights_passed"),
    *("enclosure", "dark_enclosure", "rare_colour", "hue_edges", "skin_detail", "yellow"),
)
SEARCH_FEATURES = (
    *("off_centre", "sideways", "border", "corners", "fine_corners", "clutter"),
    *("uprights_below", "horizontals_below", "light_band", *TARGET_FEATURES),
)


def feature_maps(cues: Cues, names: Collection[str]) -> np.ndarray:
    """float32 (features, rows, columns). Without a match, the target's features are 0."""
    maps = np.zeros((len(names), *cues.shape), np.float32)
    for values, name in zip(maps, names, strict=True):
        if name not in TARGET_FEATURES or cues.match is not None:
            values[:] = FEATURES[name](cues)
    return maps
