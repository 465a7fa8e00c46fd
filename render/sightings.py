"""What either method measures of each drawn figure, and the pixelbank that follows from it."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.maps.contrast import contrast
from gazecast.maps.pixelbank import PLACEMENT, POSE, Pixelbank, Status, boxes_of, middles_of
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


class Pose(NamedTuple):
    """One figure at all waypoints. In `status`, those that were drawn count as hidden."""

    figure: Figure
    status: np.ndarray
    batches: list[Batch]


def assemble(frame: Frame, points: np.ndarray, poses: Sequence[Pose]) -> Pixelbank:
    """Joins batches into a pixelbank whose placements are in the order of the waypoints, and then of the poses."""
    batches = [batch for pose in poses for batch in pose.batches]
    seen = np.concatenate([np.empty(0, SIGHTING), *(sightings for sightings, _ in batches)])
    words = np.concatenate([np.empty(0, np.uint16), *(words for _, words in batches)])
    firsts = np.cumsum([0, *(len(words) for _, words in batches)])[:-1]
    seen["mask_start"] += np.repeat(firsts, [len(sightings) for sightings, _ in batches])
    pose_of = np.repeat(np.arange(len(poses)), [sum(len(each) for each, _ in pose.batches) for pose in poses])
    order = np.argsort(seen["waypoint"] * len(poses) + pose_of)
    seen, pose_of, statuses = seen.take(order), pose_of[order], np.array([pose.status for pose in poses])
    statuses[pose_of, seen["waypoint"]] = Status.VISIBLE
    described = np.array([(figure.posture, figure.turn_deg) for figure, _, _ in poses], POSE)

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
    length = np.array([_length(pose.figure) for pose in poses])[pose_of]
    length *= frame.magnification(*middles_of(boxes_of(seen)))
    placements["size_deg"] = np.degrees(2 * np.arctan2(length * np.sqrt(fraction) / 2, distance))
    placements["pose"], placements["posture"] = pose_of, described["posture"][pose_of]
    placements["facing_deg"] = (
        np.degrees(np.arctan2(to_eye[:, 0], to_eye[:, 1])) - described["turn_deg"][pose_of]
    ) % 360
    starts = np.ascontiguousarray(seen["mask_start"])
    return Pixelbank(frame.size[::-1], described, statuses, placements, words, starts)


def _length(figure: Figure) -> float:
    """Its greater extent across the line of sight, for an observer at its own level."""
    return float(np.ptp(figure.bounds, axis=0)[::2].max())
