"""Picks a view for a user who gave none."""

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.progress import Progress, silent
from gazecast.maps.relevance import hiding
from gazecast.render.fast import fast_pixelbank
from gazecast.render.stage import stage_of
from gazecast.scenes.figure import default_figure
from gazecast.scenes.level import Level
from gazecast.scenes.view import Display, View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.starts import middle_of

EYE_HEIGHT = 1.7
CANDIDATES = 60
PREVIEW_WIDTH, PREVIEW_WAYPOINTS = 160, 20_000
NEAR_SURFACE = 5.0
"""Metres. A view that is filled by anything nearer is a poor one."""


def choose_view(level: Level, waypoints: Waypoints, display: Display, progress: Progress = silent) -> View:
    """Of some views from one waypoint towards another, the one that shows the most cover and the least near wall."""
    if not len(waypoints):
        raise InputError("There are no waypoints to choose a view from. Give --eye and --look-at.")
    distances = np.linalg.norm(waypoints.points - middle_of(level), axis=1)
    points = waypoints.points[np.argsort(distances, kind="stable")[:PREVIEW_WAYPOINTS]]
    stage, generator = stage_of(level), np.random.default_rng(0)
    width, height = display.size
    preview_size = PREVIEW_WIDTH, min(max(round(PREVIEW_WIDTH * height / width), 16), 4 * PREVIEW_WIDTH)

    scored = []
    for number in range(CANDIDATES):
        standing, seen = generator.choice(points, 2)
        eye, bearing = np.add(standing, (0, 0, EYE_HEIGHT)), np.arctan2(*(seen - standing)[1::-1])
        look_at = eye + 10 * np.array([np.cos(bearing), np.sin(bearing), 0])
        aim = {"eye": eye.round(2).tolist(), "look_at": look_at.round(2).tolist(), "fov": display.fov}
        frame = stage.frame(View(**aim, size=preview_size))
        pixelbank = fast_pixelbank(frame, points, default_figure(), min_distance=NEAR_SURFACE)
        cover = (hiding(pixelbank) > 0.2).mean()
        score = np.log1p(len(pixelbank.placements)) * np.sqrt(cover + 0.001) * (frame.depth > NEAR_SURFACE).mean() ** 3
        scored.append((score, aim))
        progress("Choosing a view", number + 1, CANDIDATES)
    return View(**max(scored, key=lambda pair: pair[0])[1], size=display.size)
