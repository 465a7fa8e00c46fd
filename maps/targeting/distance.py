"""One scale's term of the saliency image S (equation 4), which is low where the picture is like the target."""

import numpy as np

from gazecast.maps.targeting.correlation import correlated
from gazecast.maps.targeting.iconic import Level
from gazecast.maps.targeting.memory import Recall


def squared_distances(
    level: Level, recall: Recall, rows: range | None = None, columns: range | None = None
) -> np.ndarray:
    """float32 (poses, rows, columns), for the target's centre at each cell.

    It is the sum over the memorised vectors by their shares, each compared at its own offset from that centre.
    """
    rows, columns = rows or range(level.shape[0]), columns or range(level.shape[1])
    points = np.flatnonzero(recall.shares.any(axis=0))
    length = len(level.planes)
    offsets = np.tile(recall.offsets[points] + level.margin, (length, 1))
    taps = np.column_stack([np.arange(length).repeat(len(points)), offsets])
    weights = (-2 * recall.shares[:, points, None] * recall.vectors[:, points]).mT.reshape(-1, len(taps))
    # Between unit vectors, the squared distance is 2 less twice their product.
    return correlated(level.planes, taps, weights, rows, columns, 2 * recall.shares[0].sum())


def match_of(distances: np.ndarray) -> np.ndarray:
    """The correlation, from -1 to 1, that a mean squared distance stands for."""
    return np.clip(1 - distances / 2, -1, 1)
