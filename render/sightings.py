"""What either method measures of each drawn figure, and the pixelbank that follows from it."""

import numpy as np

from gazecast.maps.contrast import contrast
from gazecast.maps.pixelbank import PLACEMENT, Pixelbank, Status
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame

SIGHTING = np.dtype(
    [
        *((name, np.int64) for name in ("waypoint", "visible_px", "total_px", "background_px", "mask_start")),
        *((name, np.int64) for name in ("left", "top", "right", "bottom")),
        ("depth", np.float64),
        ("figure_squares", np.float64, 3),
        ("background_squares", np.float64, 3),
    ]
)

Batch = tuple[np.ndarray, np.ndarray]
"""The sightings of some visible figures, and the mask words that their `mask_start` counts in."""


def assemble(frame: Frame, points: np.ndarray, figure: Figure, status: np.ndarray, batches: list[Batch]) -> Pixelbank:
    """Joins batches into a pixelbank whose placements are in the waypoints' order."""
    seen = np.concatenate([np.empty(0, SIGHTING), *(sightings for sightings, _ in batches)])
    words = np.concatenate([np.empty(0, np.uint16), *(words for _, words in batches)])
    firsts = np.cumsum([0, *(len(words) for _, words in batches)])[:-1]
    seen["mask_start"] += np.repeat(firsts, [len(sightings) for sightings, _ in batches])
    seen = seen.take(np.argsort(seen["waypoint"]))
    status[seen["waypoint"]] = Status.VISIBLE

    placements = np.empty(len(seen), PLACEMENT)
    for name in ("waypoint", "visible_px", "total_px", "depth", "left", "top", "right", "bottom"):
        placements[name] = seen[name]
    feet = points[seen["waypoint"]]
    to_eye = frame.eye - feet
    fraction, distance = seen["visible_px"] / seen["total_px"], np.linalg.norm(to_eye, axis=1)
    placements["x"], placements["y"], placements["z"] = feet.T
    placements["visible_fraction"], placements["distance"] = fraction, distance
    placements["contrast"] = contrast(
        seen["figure_squares"], seen["visible_px"], seen["background_squares"], seen["background_px"]
    )
    # From the figure's length and not from its pixels, which the frame's edge cuts although it is no cover.
    length = np.ptp(figure.bounds, axis=0).max()
    placements["size_deg"] = np.degrees(2 * np.arctan2(length * np.sqrt(fraction) / 2, distance))
    placements["posture"] = figure.posture
    placements["facing_deg"] = np.degrees(np.arctan2(to_eye[:, 0], to_eye[:, 1])) % 360
    return Pixelbank(frame.size[::-1], status, placements, words, np.ascontiguousarray(seen["mask_start"]))
