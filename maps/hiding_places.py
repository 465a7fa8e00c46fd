"""Ranks the placements of a pixelbank as places to hide."""

import numpy as np

from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.relevance import concealed

LEAST_FRACTION, LEAST_PIXELS = 0.05, 6
"""Less than this of a figure is a sliver, which could neither be made out nor see the observer."""
LEAST_SCORE = 0.4
LEAST_SPACING = 2.0
"""Metres."""


def best_hiding_places(pixelbank: Pixelbank, count: int = 8) -> list[int]:
    """Rows of its placements, best first by cover plus concealment, apart in the world and in the frame."""
    placements = pixelbank.placements
    scores = 1 - placements["visible_fraction"] + concealed(placements)
    eligible = (placements["visible_fraction"] >= LEAST_FRACTION) & (placements["visible_px"] >= LEAST_PIXELS)
    eligible &= scores >= LEAST_SCORE
    x, y, z, left, top, right, bottom = (placements[name] for name in ("x", "y", "z", "left", "top", "right", "bottom"))
    chosen: list[int] = []
    while len(chosen) < count and eligible.any():
        best = int(np.where(eligible, scores, -1).argmax())
        chosen.append(best)
        margin = max(np.sqrt(placements["total_px"][best]), pixelbank.shape[1] / 50)
        eligible &= (x - x[best]) ** 2 + (y - y[best]) ** 2 + (z - z[best]) ** 2 >= LEAST_SPACING**2
        across = np.maximum(left - right[best], left[best] - right)
        eligible &= np.maximum(across, np.maximum(top - bottom[best], top[best] - bottom)) > margin
    return chosen
