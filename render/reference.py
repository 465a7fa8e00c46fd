"""The paper's pixelbank: Panda3D draws the whole scene once for each waypoint. It is the fast method's oracle."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.maps.contrast import background_box
from gazecast.maps.pixelbank import Pixelbank, pack_mask
from gazecast.maps.progress import Progress, silent
from gazecast.render.projection import Fits, find_candidates
from gazecast.render.shading import light_of
from gazecast.render.sightings import SIGHTING, Batch, Pose, assemble
from gazecast.render.stage import Stage, metres
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.view import View


def reference_pixelbank(
    stage: Stage,
    view: View,
    frame: Frame,
    points: np.ndarray,
    figures: Sequence[Figure],
    min_distance: float,
    progress: Progress = silent,
    fits: Fits | None = None,
) -> Pixelbank:
    """As `fast_pixelbank`, where `frame` is what `stage` shows from `view`."""
    poses, nearest_surface = [], float(frame.depth.min())
    for figure in figures:
        status, candidates = find_candidates(frame, points, figure, min_distance, fits)
        poses.append(Pose(figure, status, []))
        for done, (waypoint, offset, _, nearest) in enumerate(zip(*candidates, strict=True), 1):
            near = min(nearest_surface, nearest) / 2  # as far as can be, which makes the z-buffer finest
            if batch := _measure(stage, view, frame, Target(figure, tuple(frame.eye + offset)), waypoint, near):
                poses[-1].batches.append(batch)
            progress("Drawing a frame for each waypoint", done, len(candidates.waypoints))
    return assemble(frame, points, poses)


def _measure(stage: Stage, view: View, frame: Frame, target: Target, waypoint: int, near: float) -> Batch | None:
    with stage.drawn(view, light_of(frame), [target], near, with_level=False) as (_, z):
        silhouette = z < 1
    if not silhouette.any():
        return None
    left, top, right, bottom = background_box(_box(silhouette), *frame.size)
    window = np.s_[top:bottom, left:right]

    with stage.drawn(view, light_of(frame), [target], near) as (pixels, z):
        colour, depth = pixels[window].copy(), metres(z[window], near)
    level_depth, silhouette = frame.depth[window], silhouette[window]
    visible = colour[..., 3] == 255
    if not visible.any():
        return None
    mean_depth = depth[visible].mean(dtype=np.float64)
    background = ~silhouette & (level_depth > mean_depth)

    sighting = np.zeros(1, SIGHTING)
    sighting["waypoint"], sighting["depth"] = waypoint, mean_depth
    sighting["total_px"], sighting["visible_px"] = np.count_nonzero(silhouette), np.count_nonzero(visible)
    sighting["background_px"] = np.count_nonzero(background)
    sighting["figure_squares"] = _squares(colour, visible)
    sighting["background_squares"] = _squares(frame.colour[window], background)
    x0, y0, x1, y1 = _box(visible)
    sighting[["left", "top", "right", "bottom"]] = left + x0, top + y0, left + x1, top + y1
    return sighting, pack_mask(visible[y0:y1, x0:x1], left + x0)


def _box(mask: np.ndarray) -> tuple[int, int, int, int]:
    left, top, width, height = cv2.boundingRect(mask.view(np.uint8))
    return left, top, left + width, top + height


def _squares(colour: np.ndarray, mask: np.ndarray) -> list[int]:
    return [np.square(colour[..., channel][mask], dtype=np.int64).sum() for channel in range(3)]
