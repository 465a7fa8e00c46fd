"""The maps that a pixelbank gives. Each is float32 (height, width), from 0 to 1. A pixel with no entry counts as 0.

All but `concealment` are those of Jungkunz and Darken, section 2.1.
"""

import numpy as np

from gazecast.maps.pixelbank import Pixelbank

HALF_CONCEALED_DEG = 4.0
"""The visible size at which `concealment` is half of `blending`: that of a whole figure 26 m away."""


def hiding(pixelbank: Pixelbank) -> np.ndarray:
    """1 - the least visible fraction at each pixel. High where a figure could show a little and hide the rest."""
    return pixelbank.greatest(1 - pixelbank.placements["visible_fraction"])


def blending(pixelbank: Pixelbank) -> np.ndarray:
    """1 - the least contrast at each pixel, the paper's "contrast map". High where a figure would blend in."""
    return pixelbank.greatest(_blends_in(pixelbank.placements))


def relevance(hiding: np.ndarray, blending: np.ndarray) -> np.ndarray:
    """The mean of the two maps."""
    return (hiding + blending) / 2


def combined(relevance: np.ndarray, salience: np.ndarray) -> np.ndarray:
    """The paper's best predictor, section 4: relevance and salience, equally weighted."""
    return (relevance + salience) / 2


def concealment(pixelbank: Pixelbank) -> np.ndarray:
    """`blending` with each placement weighed by its visible size, since nobody overlooks a large figure."""
    return pixelbank.greatest(concealed(pixelbank.placements))


def concealed(placements: np.ndarray) -> np.ndarray:
    """Each placement's value in `concealment`."""
    return _blends_in(placements) / (1 + (placements["size_deg"] / HALF_CONCEALED_DEG) ** 4)


def _blends_in(placements: np.ndarray) -> np.ndarray:
    return 1 - np.minimum(placements["contrast"], 1)
