"""What one look shows of a figure at each waypoint.

A frame's edge is no cover, so each waypoint is measured once, in a frame that holds its whole figure: one for each face
of a cube round the eye, and for each band of distance, since near figures need far fewer pixels to a degree.
"""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from gazecast.maps.cutouts import Cutouts
from gazecast.maps.pixelbank import Status, middles_of
from gazecast.render.fast import fast_poses
from gazecast.render.stage import render_frame
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import Lighting
from gazecast.scenes.view import MAX_SIDE, NEAR, View
from gazecast.sim.audit.watch import Look
from gazecast.sim.search.conspicuity import appearances
from gazecast.sim.search.sector import SectorSearch

BANDS = 6.0, 24.0
"""Metres."""
FIGURE_PX = 48
"""How tall a figure is at the far end of a near band, unless `ppd` gives fewer."""
WIDEST = 3.0
"""The tangent of half of a frame's angle. It cuts only figures within arm's reach."""
SIDE_STEP = 16
SURROUND_M = 0.8
"""How much of what lies round each figure a frame holds too."""
CROWN_TO_EYES, HALF_HEAD = 0.11, 0.08
"""Metres."""


def measure(
    level: Level,
    look: Look,
    points: np.ndarray,
    figures: Sequence[Figure],
    lighting: Lighting,
    searching: SectorSearch,
    ppd: float,
) -> np.ndarray:
    """float32 (3, figures, points): the visible fraction, the chance of being found, and 1 where the head shows."""
    found = np.zeros((3, len(figures), len(points)), np.float32)
    for rows, view in _frames(look.eye, points, figures, ppd):
        found[..., rows] = _in_frame(render_frame(level, view, lighting), look, points[rows], figures, searching)
    return found


def _in_frame(
    frame: Frame, look: Look, points: np.ndarray, figures: Sequence[Figure], searching: SectorSearch
) -> np.ndarray:
    found = np.zeros((3, len(figures), len(points)), np.float32)

    def visit(number: int, seen: np.ndarray, cutouts: Cutouts) -> None:
        feet = points[seen["waypoint"]]
        rays = frame.rays(*middles_of(cutouts.boxes))
        up_deg = np.degrees(np.arctan2(rays[:, 2], np.hypot(rays[:, 0], rays[:, 1])))
        appearance = appearances(frame, cutouts, seen["visible_px"])
        chances = searching.chance(appearance, look.aside_deg(feet), up_deg)
        fractions = seen["visible_px"] / seen["total_px"]
        found[:, number, seen["waypoint"]] = fractions, chances, _heads_show(frame, feet, figures[number])

    for number, pose in enumerate(fast_poses(frame, points, figures, 0, visit=visit)):
        found[:, number, pose.status == Status.TOO_NEAR] = 1
    return found


def _heads_show(frame: Frame, feet: np.ndarray, figure: Figure) -> np.ndarray:
    """Whether the middle or either side of each head does, at the height of its eyes."""
    columns, rows, depths = frame.project(feet + np.array([0, 0, figure.bounds[1, 2] - CROWN_TO_EYES])).T
    width, height = frame.size
    columns = columns + np.outer([-1, 0, 1], HALF_HEAD * frame.projection[0, 0] * width / 2 / np.maximum(depths, NEAR))
    scene = frame.depth[rows.round().clip(0, height - 1).astype(int), columns.round().clip(0, width - 1).astype(int)]
    return (scene > depths).any(axis=0)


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
        tangents = np.minimum(_extent(ahead, middles, halves + SURROUND_M), min(WIDEST, MAX_SIDE / 2 / focal))
        width, tall = (np.ceil(2 * focal * tangents / SIDE_STEP).astype(int) * SIDE_STEP).clip(max=MAX_SIDE).tolist()
        fov = min(2 * math.degrees(math.atan(width / 2 / focal)), 160)
        yield rows, View(eye=tuple(eye), look_at=tuple(eye + ahead), size=(width, tall), fov=fov)


def _extent(ahead: np.ndarray, middles: np.ndarray, halves: np.ndarray) -> np.ndarray:
    """The greatest tangents of some boxes in a camera, to either side and up or down."""
    turn = View(eye=(0, 0, 0), look_at=tuple(ahead)).matrix[:3, :3]
    middles, halves = middles @ turn.T, np.abs(turn) @ halves
    tangents = (np.abs(middles[:, :2]) + halves[:2]) / np.maximum(-middles[:, 2:] - halves[2], 1e-6)
    return np.maximum(tangents.max(axis=0), 0.01)
