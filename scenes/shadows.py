"""What the sun sees of a level, and so which points it lights."""

from typing import NamedTuple

import numpy as np

from gazecast.maps.compiled import inlined


class ShadowMaps(NamedTuple):
    """Depth pictures from the sun, the finest first.

    Attributes:
        to_texels: float64 (maps, 3, 4); each takes a world vector from the eye to a column, a row and a depth.
        depths: float32 (maps, side, side), beyond which a point is in shadow.
    """

    to_texels: np.ndarray
    depths: np.ndarray


NO_SHADOWS = ShadowMaps(np.empty((0, 3, 4)), np.empty((0, 1, 1), np.float32))


@inlined
def is_sunlit(shadows: ShadowMaps, x: float, y: float, z: float) -> bool:
    """For a world vector from the eye. What no map covers is lit."""
    side = shadows.depths.shape[1]
    for number in range(len(shadows.depths)):
        matrix = shadows.to_texels[number]
        column = matrix[0, 0] * x + matrix[0, 1] * y + matrix[0, 2] * z + matrix[0, 3]
        row = matrix[1, 0] * x + matrix[1, 1] * y + matrix[1, 2] * z + matrix[1, 3]
        if 1 <= column < side - 1 and 1 <= row < side - 1:
            depth = matrix[2, 0] * x + matrix[2, 1] * y + matrix[2, 2] * z + matrix[2, 3]
            return depth <= shadows.depths[number, int(row), int(column)]
    return True
