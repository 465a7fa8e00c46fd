"""`motion`: what moved between two frames, with the camera's own movement taken out by depth."""

import math

import cv2
import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.maps.pyramid import scaled_size

UNNOTICED = 12
"""Of 255. A smaller change of colour is put down to resampling."""
FULL_CHANGE = 24.0
"""The mean further change over a place at which `motion` reaches 0.63."""
POOLING_DEG = 0.25
SAME_DEPTH = 1.03
_NEIGHBOURS = np.ones((3, 3), np.uint8)


def motion_between(
    earlier: tuple[np.ndarray, np.ndarray], later: tuple[np.ndarray, np.ndarray], to_earlier: np.ndarray, ppd: float
) -> np.ndarray:
    """float32, from 0 to 1, in the later frame. Each frame is its colour and its depth.

    `to_earlier` is 3 x 4. It takes a later pixel's (column, row, 1, 1 / depth) to where a still point was in the
    earlier frame, as (column, row, 1) times its depth then over its depth now.
    """
    colour, depth = earlier
    # A moved camera samples each surface at other points, so a still one lies within its neighbours' range.
    has_moved = not np.allclose(to_earlier, np.eye(3, 4), atol=1e-6)
    neighbours = _NEIGHBOURS if has_moved else _NEIGHBOURS[:1, :1]
    ranges = cv2.erode(colour, neighbours), cv2.dilate(colour, neighbours)
    nearness = cv2.dilate(1 / depth, neighbours)
    change: np.ndarray = np.zeros(later[1].shape, np.float32)
    _compare(*ranges, nearness, np.ascontiguousarray(later[0]), 1 / later[1], to_earlier, change)
    if has_moved:  # Rails that are thinner than a pixel flicker.
        change = cv2.morphologyEx(change, cv2.MORPH_OPEN, _NEIGHBOURS[:2, :2])

    height, width = later[1].shape
    scale = min(2 / (POOLING_DEG * ppd), 1)
    size = scaled_size(change, scale)
    pooled = cv2.GaussianBlur(cv2.resize(change, size, interpolation=cv2.INTER_AREA), (0, 0), POOLING_DEG * ppd * scale)
    return cv2.resize(1 - np.exp(-pooled / np.float32(FULL_CHANGE)), (width, height)).clip(0, 1)


@kernel
def _compare(
    lowest: np.ndarray,
    highest: np.ndarray,
    earlier_nearness: np.ndarray,
    colour: np.ndarray,
    nearness: np.ndarray,
    to_earlier: np.ndarray,
    change: np.ndarray,
) -> None:
    height, width = earlier_nearness.shape
    across, down, away = to_earlier[0], to_earlier[1], to_earlier[2]
    for row in range(change.shape[0]):
        for column in range(change.shape[1]):
            near = nearness[row, column]
            ratio = away[0] * column + away[1] * row + away[2] + away[3] * near
            x = (across[0] * column + across[1] * row + across[2] + across[3] * near) / ratio + 0.5
            y = (down[0] * column + down[1] * row + down[2] + down[3] * near) / ratio + 0.5
            if not (ratio > 0 and 0 <= x < width and 0 <= y < height):
                continue
            then = math.floor(y), math.floor(x)
            # What was hidden then has nothing to be compared with.
            if earlier_nearness[then] > SAME_DEPTH * near / ratio:
                continue
            beyond = np.int64(0)
            for channel in range(3):
                value = np.int64(colour[row, column, channel])
                beyond = max(beyond, lowest[then][channel] - value, value - highest[then][channel])
            change[row, column] = max(beyond - UNNOTICED, 0)
