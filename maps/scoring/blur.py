"""The Gaussian that allows for the tracker's error (Jungkunz and Darken, section 3.2)."""

import cv2
import numpy as np

from gazecast.maps.checks import as_map
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.errors import InputError

MAX_RADIUS = 2000


def blur(values: np.ndarray, radius: float) -> np.ndarray:
    """A map smoothed as the paper does before scoring it, where `radius` is the pixels in one degree.

    Sigma is a third of the radius, and the borders reflect. Flat regions stay exactly tied.

    >>> np.unique(blur(np.full((30, 41), 0.37), radius=9)).size
    1
    """
    values = as_map(values)
    if not 0 <= radius <= MAX_RADIUS:
        raise InputError(
            f"The blur's radius must be from 0 to {MAX_RADIUS:,} pixels, not {radius:g}. Check --ppd and --blur."
        )
    if not (reach := int(radius + 0.5)):
        return values
    weights = cv2.getGaussianKernel(2 * reach + 1, radius / 3)[reach:, 0].astype(values.dtype)
    padded = cv2.copyMakeBorder(values, reach, reach, reach, reach, cv2.BORDER_REFLECT)
    smooth = np.empty_like(values)
    _blur(padded.ravel(), weights, np.empty(padded.shape[1], values.dtype), smooth)
    return smooth


# OpenCV's filters round a row's last pixels differently, which breaks ties. Here all pixels take the same steps.
@inlined
def _convolve(source: np.ndarray, stride: int, weights: np.ndarray, out: np.ndarray) -> None:
    reach = len(weights) - 1
    for column in range(len(out)):
        out[column] = 0
    for step in range(reach, -1, -1):
        before, after = source[(reach - step) * stride :], source[(reach + step) * stride :]
        weight = weights[step] if step else weights[0] * np.float32(0.5)
        for column in range(len(out)):
            out[column] += weight * (before[column] + after[column])


@kernel
def _blur(padded: np.ndarray, weights: np.ndarray, line: np.ndarray, smooth: np.ndarray) -> None:
    for row in range(len(smooth)):
        _convolve(padded[row * len(line) :], len(line), weights, line)
        _convolve(line, 1, weights, smooth[row])
