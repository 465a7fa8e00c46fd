"""Puts figures into the scene to be found."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError
from gazecast.scenes.figure import Figure, Target, default_figure
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import as_points, spelt
from gazecast.sim.explorer.footing import MAX_STOREYS, find_floors
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.starts import drop_costs
from gazecast.sim.explorer.walker import Walker

LOWEST_HEADROOM = 0.45
"""Metres; a prone figure fits under a lorry."""


def place_figures(level: Level, points: ArrayLike, figures: Sequence[Figure] | None = None) -> list[Target]:
    """Drops a figure to the floor at or below each world point. By default each is the bundled one, standing.

    >>> place_figures(demo_level(), [(0, -10, 1.5)], [default_figure("kneeling")])[0].position
    (0.0, -10.0, 0.0)
    """
    points = as_points(points, "--place")
    if not len(points):
        return []
    obstacles, floors, targets = obstacles_of(level), np.empty((MAX_STOREYS, 2)), []
    for point, figure in zip(points, figures or [default_figure()] * len(points), strict=True):
        body = Walker(height=max(figure.bounds[1, 2], LOWEST_HEADROOM), slope=60).body
        x, y, z = point - level.origin
        heights = floors[: find_floors(obstacles, body, x, y, floors), 0]
        costs = drop_costs(z - heights, body)
        if not np.isfinite(costs).any():
            raise InputError(f"--place {spelt(point)} has no floor at or below it. `gazecast explore` draws a plan.")
        height = round(float(heights[costs.argmin()] + level.origin[2]), 4)
        targets.append(Target(figure, (float(point[0]), float(point[1]), height)))
    return targets
