"""How enclosed each place is, after the Boolean maps of Zhang and Sclaroff (2013).

They cut a channel at many thresholds and keep the regions that do not reach the border. A pixel is in such a region
from its own value up to the level at which a flood from the border reaches it, so one flood gives every threshold.
"""

import numpy as np

from gazecast.maps.compiled import kernel

LEVELS = 256
_END, _UNREACHED = -1, -2


def hollows(channel: np.ndarray) -> np.ndarray:
    """float32, the shape of a uint8 channel: the sum over all thresholds of the enclosed regions below each.

    The regions of one threshold are divided by the root of their share of the area, so that rare ones count for more.

    >>> hollows(np.array([[9, 9, 9, 9], [9, 7, 9, 7], [9, 9, 9, 9]], np.uint8)).nonzero()
    (array([1]), array([1]))
    """
    flooded = flood_levels(channel)
    opened, closed = (np.bincount(levels.ravel(), minlength=LEVELS) for levels in (channel, flooded))
    shares = np.maximum((opened - closed).cumsum(), 1) / channel.size
    below = np.append(0, (shares**-0.5).cumsum() / LEVELS).astype(np.float32)
    return below.take(flooded) - below.take(channel)


def flood_levels(heights: np.ndarray) -> np.ndarray:
    """uint8: the level to which water outside the picture must rise to reach each pixel through its four sides."""
    levels = heights.copy()
    following = np.full(heights.shape, _END, np.int32)
    following[1:-1, 1:-1] = _UNREACHED
    _flood(levels.ravel(), heights.shape[1], following.ravel(), np.full(LEVELS, _END, np.int32))
    return levels


@kernel
def _flood(levels: np.ndarray, width: int, following: np.ndarray, first: np.ndarray) -> None:
    """The shore's pixels wait in one linked list for each level."""
    for start in range(len(levels)):
        if following[start] == _END:
            following[start], first[levels[start]] = first[levels[start]], start
    for level in range(LEVELS):
        while first[level] != _END:
            pixel = first[level]
            first[level] = following[pixel]
            for beside in (pixel - width, pixel + width, pixel - 1, pixel + 1):
                if 0 <= beside < len(levels) and following[beside] == _UNREACHED:
                    reached = max(levels[beside], level)
                    levels[beside], following[beside], first[reached] = reached, first[reached], beside
