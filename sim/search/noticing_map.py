"""The part of `gaze` that figures and their lookalikes add."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.sim.search.detection import USUAL_OFF_DEG, Detection
from gazecast.sim.search.items import Item

SPREAD_DEG, SPREAD_CELLS = 0.4, 3
"""How far round an item it reaches."""


def noticing_map(items: Sequence[Item], size: tuple[int, int], ppd: float) -> np.ndarray:
    """float32 (height, width): over each item, the chance that a fixation at the usual distance notices it."""
    scale = min(SPREAD_CELLS / (SPREAD_DEG * ppd), 1)
    columns, rows = (max(round(side * scale), 1) for side in size)
    cells, detection = np.zeros((rows, columns), np.float32), Detection()
    chances = [
        float(detection.noticing_chance(item.appearance, USUAL_OFF_DEG)) * (item.resemblance or 1) for item in items
    ]
    width = 2 * max(round(SPREAD_DEG * ppd * scale), 1) + 1
    for number in np.argsort(chances):
        outline = cv2.convexHull(((items[number].points + 0.5) * np.divide((columns, rows), size)).astype(np.int32))
        cv2.fillConvexPoly(cells, outline, (chances[number],))
        cv2.polylines(cells, [outline], True, (chances[number],), width)
    return cv2.resize(cv2.blur(cells, (width, width)), size)
