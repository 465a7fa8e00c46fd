"""Picks a view for a user who gave none."""

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.hiding_places import LEAST_FRACTION
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.progress import Progress, silent
from gazecast.render.fast import fast_pixelbank
from gazecast.render.projection import MIN_DISTANCE
from gazecast.render.stage import stage_of
from gazecast.scenes.figure import default_figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.view import Display, View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.main_regions import middle_of

EYE_HEIGHT = 1.7
CANDIDATES = 80
PREVIEW_WIDTH, PREVIEW_WAYPOINTS = 160, 20_000
NEAR_SURFACE = 8.0
"""Metres. A view that is filled by anything nearer is a poor one."""


def choose_view(level: Level, waypoints: Waypoints, display: Display, progress: Progress = silent) -> View:
    """Of some views from one waypoint towards another, the one that shows the most cover and the least near wall."""
    return ranked_views(level, waypoints, display, CANDIDATES, 0, progress)[0]


def ranked_views(
    level: Level, waypoints: Waypoints, display: Display, count: int, seed: int, progress: Progress
) -> list[View]:
    """That many such views, the best first."""
    if not len(waypoints):
        raise InputError("There are no waypoints to choose a view from. Give --eye and --look-at.")
    distances = np.linalg.norm(waypoints.points - middle_of(level), axis=1)
    points = waypoints.points[np.argsort(distances, kind="stable")[:PREVIEW_WAYPOINTS]]
    stage, generator = stage_of(level), np.random.default_rng(seed)
    width, height = display.size
    preview_size = PREVIEW_WIDTH, min(max(round(PREVIEW_WIDTH * height / width), 16), 4 * PREVIEW_WIDTH)

    scored = []
    for number in range(count):
        standing, seen = generator.choice(points, 2)
        eye, bearing = np.add(standing, (0, 0, EYE_HEIGHT)), np.arctan2(*(seen - standing)[1::-1])
        look_at = eye + 10 * np.array([np.cos(bearing), np.sin(bearing), 0])
        aim = {"eye": eye.round(2).tolist(), "look_at": look_at.round(2).tolist(), "fov": display.fov}
        frame = stage.frame(View(**aim, size=preview_size))
        pixelbank = fast_pixelbank(frame, points, [default_figure()], MIN_DISTANCE)
        scored.append((_interest(frame, pixelbank), aim))
        progress("Choosing a view", number + 1, count)
    return [View(**display.model_dump() | aim) for _, aim in sorted(scored, key=lambda pair: -pair[0])]


def _interest(frame: Frame, pixelbank: Pixelbank) -> float:
    """High for many separate pieces of cover, ground to search, and nothing in the observer's face."""
    fractions = pixelbank.placements["visible_fraction"]
    cover = pixelbank.greatest((1 - fractions) * (fractions >= LEAST_FRACTION))
    edges_of_cover = np.abs(np.diff(cover, axis=1)).mean()
    openness = np.minimum(frame.depth / NEAR_SURFACE, 1).mean()
    return float(np.sqrt((edges_of_cover + 1e-4) * (fractions.sum() + 1) ** 0.5) * openness**6)
