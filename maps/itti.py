"""The salience model of Itti, Koch and Niebur (1998), which is the baseline of Jungkunz and Darken."""

import cv2
import numpy as np

from gazecast.maps.pyramid import pyramid, stretched
from gazecast.maps.salience import LEVELS, across_scales, colours, finest_channels, orientations

DARK = 0.1
"""Hue cannot be seen below this share of the highest intensity."""
LEAST_PEAK = 0.1
"""Local maxima below this share of the highest are ripples, and do not compete with it."""
FLAT = 1e-5
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def itti(picture: np.ndarray, ppd: float | None = None) -> np.ndarray:
    """Salience in which a feature counts for more the fewer its peaks are. The arguments are those of `salience`.

    Returns:
        float32 (height, width), from 0 to 1. Each picture is scaled by its own values, so maps do not compare.
    """
    red, green, blue = finest_channels(picture, ppd)
    intensity = (red + green + blue) / 3
    scale = np.divide(1, intensity, out=np.zeros_like(intensity), where=intensity > DARK * intensity.max())
    reds, greens, blues, yellows = cv2.split(colours(red * scale, green * scale, blue * scale))
    intensities = pyramid(intensity, *LEVELS)
    opponents = pyramid(cv2.merge([reds - greens, blues - yellows]), *LEVELS)
    edges = {number: orientations(level) for number, level in intensities.items()}
    conspicuities = (
        across_scales(intensities, _each_normalised),
        across_scales(opponents, _each_normalised),
        _each_normalised(across_scales(edges, _each_normalised)),
    )
    first, second, third = (normalised(features.sum(axis=2)) for features in conspicuities)
    return stretched((first + second + third) / 3, picture).clip(0, 1)


def normalised(values: np.ndarray) -> np.ndarray:
    """The operator N: scales to 0 to 1, then multiplies by (1 - the mean of the other local maxima) squared."""
    lowest, highest, _, _ = cv2.minMaxLoc(values)
    if highest - lowest < FLAT:
        return np.zeros_like(values)
    values = (values - lowest) / (highest - lowest)
    is_peak = (values == cv2.dilate(values, _NEIGHBOURS)) & (values > LEAST_PEAK)
    # A peak that is several pixels wide is one peak.
    _, numbers = cv2.connectedComponents(is_peak.view(np.uint8))
    heights = values[is_peak][np.unique(numbers[is_peak], return_index=True)[1]]
    return values * (1 - (float(heights.sum()) - 1) / max(len(heights) - 1, 1)) ** 2


def _each_normalised(features: np.ndarray) -> np.ndarray:
    return cv2.merge([normalised(feature) for feature in cv2.split(features)])
