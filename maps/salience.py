"""Salience after Itti, Koch and Niebur (1998), with the three changes of Jungkunz and Darken, section 2.2.

Every step is scaled by the range that it could have, never by the values that it has.
"""

import math
from collections.abc import Callable, Sequence

import cv2
import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import check_picture
from gazecast.maps.pyramid import halved, level_2, pyramid, stretched

CENTRES, SURROUND_STEPS = (2, 3, 4), (3, 4)
LEVELS = CENTRES[0], CENTRES[-1] + SURROUND_STEPS[-1]
ANGLES = 0, 45, 90, 135
GABOR_RADIUS, GABOR_SIGMA, GABOR_WAVELENGTH = 4, 2.0, 5.0
"""In pixels of each level."""


def salience(picture: np.ndarray, ppd: float | None = None) -> np.ndarray:
    """How much each place differs from its surroundings in intensity, colour and orientation.

    Args:
        picture: uint8 (height, width, 3), red, green and blue.
        ppd: pixels per degree; by default the picture is 40 degrees wide.

    Returns:
        float32 (height, width), from 0 to 1. A blank picture gives 0, and maps compare across pictures.

    >>> float(salience(np.full((300, 480, 3), 128, np.uint8)).max()) < 1e-6
    True
    """
    red, green, blue = finest_channels(picture, ppd)
    intensities = pyramid(intensity(red, green, blue), *LEVELS)
    hues = pyramid(colours(red, green, blue), *LEVELS)
    edges = {number: orientations(level) for number, level in intensities.items()}
    mean = (conspicuity(intensities) + conspicuity(hues) + conspicuity(edges)) / 3
    return stretched(mean.clip(0, 1), picture)


def finest_channels(picture: np.ndarray, ppd: float | None) -> Sequence[np.ndarray]:
    """Red, green and blue at level 2."""
    check_picture(picture)
    return cv2.split(level_2(picture, pixels_per_degree(picture, ppd)))


def intensity(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> np.ndarray:
    """Equation 8."""
    return 0.299 * red + 0.587 * green + 0.114 * blue


def colours(red: np.ndarray, green: np.ndarray, blue: np.ndarray) -> np.ndarray:
    """(height, width, 4): equations 9 to 12. The last is printed with + b, which would make blue yellow."""
    yellow = (red + green) / 2 - np.abs(red - green) / 2 - blue
    tuned = red - (green + blue) / 2, green - (red + blue) / 2, blue - (red + green) / 2, yellow
    return np.maximum(cv2.merge(tuned), 0)


def orientations(intensities: np.ndarray) -> np.ndarray:
    """(height, width, 4): the Gabor energy at each angle."""
    energies = []
    for gabor in GABORS:
        even, odd = (cv2.filter2D(intensities, -1, part, borderType=cv2.BORDER_REFLECT) for part in gabor)
        energies.append(np.sqrt(even**2 + odd**2))  # cv2.magnitude's last bit varies from run to run
    return cv2.merge(energies)


def conspicuity(levels: dict[int, np.ndarray]) -> np.ndarray:
    """The mean of the centre-surround maps of all features in a pyramid."""
    return across_scales(levels).mean(axis=2) / (len(CENTRES) * len(SURROUND_STEPS))


def across_scales(levels: dict[int, np.ndarray], each: Callable[[np.ndarray], np.ndarray] = np.asarray) -> np.ndarray:
    """(height, width, features) at level 4: the sum of the six centre-surround maps (equations 13 to 16).

    `each` is applied to them before they are added.
    """
    total = None
    for centre in CENTRES:
        fine = levels[centre]
        near, far = (each(cv2.absdiff(fine, stretched(levels[centre + step], fine))) for step in SURROUND_STEPS)
        total = near + far if total is None else near + far + halved(total)
    return np.atleast_3d(np.asarray(total))


def _gabor(angle: float) -> tuple[np.ndarray, np.ndarray]:
    """An even and an odd kernel whose joint response to values from 0 to 1 is at most 1, and to a flat field 0."""
    y, x = np.mgrid[-GABOR_RADIUS : GABOR_RADIUS + 1, -GABOR_RADIUS : GABOR_RADIUS + 1]
    envelope = np.exp(-(x**2 + y**2) / (2 * GABOR_SIGMA**2))
    along = x * math.cos(math.radians(angle)) + y * math.sin(math.radians(angle))
    wave = np.exp(2j * np.pi * along / GABOR_WAVELENGTH)
    gabor = envelope * (wave - np.average(wave, weights=envelope))
    gabor /= np.abs(gabor).sum() / 2
    return gabor.real.astype(np.float32), gabor.imag.astype(np.float32)


GABORS = [_gabor(angle) for angle in ANGLES]
