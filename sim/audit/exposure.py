"""What one look shows of a figure at each waypoint.

A frame's edge is no cover, so each waypoint is measured once, in a frame that holds its whole figure: one for each face
of a cube round the eye, and for each band of distance, since near figures need far fewer pixels to a degree.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gazecast.maps.pixelbank import Status
from gazecast.render.fast import fast_poses
from gazecast.render.stage import render_frame
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import Lighting
from gazecast.scenes.view import MAX_SIDE, NEAR, View
from gazecast.sim.search.detection import Detection
from gazecast.sim.sights import change_contrast

BANDS = 6.0, 24.0
"""Metres."""
FIGURE_PX = 48
"""How tall a figure is at the far end of a near band, unless `ppd` gives fewer."""
WIDEST = 3.0
"""The tangent of half of a frame's angle. It cuts only figures within arm's reach."""
SIDE_STEP = 16
CROWN_TO_EYES, HALF_HEAD = 0.11, 0.08
"""Metres."""


def measure(
    level: Level,
    eye: np.ndarray,
    points: np.ndarray,
    figures: Sequence[Figure],
    lighting: Lighting,
    detection: Detection,
    ppd: float,
) -> np.ndarray:
    """float32 (3, figures, points): the visible fraction, the chance of detection, and 1 where the head shows."""
    found = np.zeros((3, len(figures), len(points)), np.float32)
    for rows, view in _frames(eye, points, figures, ppd):
        frame = render_frame(level, view, lighting)
        for number, pose in enumerate(fast_poses(frame, points[rows], figures, 0, with_change=True)):
            found[:, number, rows[pose.status == Status.TOO_NEAR]] = 1
            for seen, _ in pose.batches:
                fractions = seen["visible_px"] / seen["total_px"]
                own = rows[seen["waypoint"]]
                heads = _heads_show(frame, points[own], pose.figure)
                found[:, number, own] = fractions, _chances(frame, seen, detection), heads
    return found


def _heads_show(frame: Frame, feet: np.ndarray, figure: Figure) -> np.ndarray:
    """Whether the middle or either side of each head does, at the height of its eyes."""
    columns, rows, depths = frame.project(feet + np.array([0, 0, figure.bounds[1, 2] - CROWN_TO_EYES])).T
    width, height = frame.size
    columns = columns + np.outer([-1, 0, 1], HALF_HEAD * frame.projection[0, 0] * width / 2 / np.maximum(depths, NEAR))
    scene = frame.depth[rows.round().clip(0, height - 1).astype(int), columns.round().clip(0, width - 1).astype(int)]
    return (scene > depths).any(axis=0)


def _chances(frame: Frame, seen: np.ndarray, detection: Detection) -> list[float]:
    a_pixel = frame.steradians((seen["top"] + seen["bottom"] - 1) / 2, (seen["left"] + seen["right"] - 1) / 2)
    sizes = np.degrees(np.sqrt(seen["visible_px"] * a_pixel))
    contrasts = change_contrast(*(seen["change"] / (3 * seen["visible_px"][:, None])).T)
    return [
        detection.chance(size, contrast, 0) for size, contrast in zip(sizes.tolist(), contrasts.tolist(), strict=True)
    ]


def _frames(
    eye: np.ndarray, points: np.ndarray, figures: Sequence[Figure], ppd: float
) -> Iterator[tuple[np.ndarray, View]]:
    height = max(float(figure.bounds[1, 2]) for figure in figures)
    reach = max(figure.reach for figure in figures)
    # The point of each figure's axis that is nearest to the eye decides its face.
    nearest = points - eye
    nearest[:, 2] = np.clip(0, nearest[:, 2], nearest[:, 2] + height)
    axes = np.abs(nearest).argmax(axis=1)
    is_back = np.take_along_axis(nearest, axes[:, None], axis=1)[:, 0] < 0
    groups = (2 * axes + is_back) * 3 + np.digitize(np.linalg.norm(nearest, axis=1), BANDS)
    for group in np.unique(groups).tolist():
        rows, (face, band) = np.flatnonzero(groups == group), divmod(group, 3)
        middles, halves = points[rows] - eye + (0, 0, height / 2), np.array([reach, reach, height / 2])
        ahead = np.eye(3)[face // 2] * (-1 if face % 2 else 1)
        # Only a frame's size depends on the waypoints, so each is measured on the same pixels after any edit.
        sharpest = FIGURE_PX * BANDS[band] / height if band < len(BANDS) else math.inf
        focal = min(math.degrees(ppd), sharpest, MAX_SIDE / 2.5)
        tangents = np.minimum(_extent(ahead, middles, halves), min(WIDEST, MAX_SIDE / 2 / focal))
        width, tall = (np.ceil(2 * focal * tangents / SIDE_STEP).astype(int) * SIDE_STEP).clip(max=MAX_SIDE).tolist()
        fov = min(2 * math.degrees(math.atan(width / 2 / focal)), 160)
        yield rows, View(eye=tuple(eye), look_at=tuple(eye + ahead), size=(width, tall), fov=fov)


def _extent(ahead: np.ndarray, middles: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """The greatest tangents of some boxes in a camera, to either side and up or down."""
    turn = View(eye=(0, 0, 0), look_at=tuple(ahead)).matrix[:3, :3]
    middles, halves = middles @ turn.T, np.abs(turn) @ halves
    tangents = (np.abs(middles[:, :2]) + halves[:2]) / np.maximum(-middles[:, 2:] - halves[2], 1e-6)
    return np.maximum(tangents.max(axis=0), 0.01)
