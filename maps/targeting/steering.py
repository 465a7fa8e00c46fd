"""Rotation in the picture plane with no new convolutions (Freeman and Adelson, 1991)."""

import numpy as np

from gazecast.maps.targeting.filters import ANGLES, ORDERS


def steering(angles_deg: np.ndarray) -> np.ndarray:
    """(angles, 10, 10): matrices that take a pattern's ten responses to those of the pattern turned anticlockwise.

    A derivative of order n holds only the harmonics n, n - 2, ..., -n of its angle, so n + 1 angles determine it.
    """
    between = np.radians(angles_deg)[:, None, None] + ANGLES[:, None] - ANGLES
    order = ORDERS[:, None]
    harmonics = sum(np.cos((order - 2 * step) * between) * (step <= order) for step in range(order.max() + 1))
    return harmonics / (order + 1) * (order == ORDERS)
