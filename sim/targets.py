"""Puts figures into the scene to be found."""

from collections.abc import Sequence

from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError, expect
from gazecast.scenes.figure import FIGURE_MAKERS, Figure, Target, default_figure
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import as_points, spelt
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.starts import floor_under
from gazecast.sim.explorer.walker import Walker

LOWEST_HEADROOM = 0.45
"""Metres; a prone figure fits under a lorry."""


def place_figures(level: Level, points: ArrayLike, figures: Figure | Sequence[Figure] | None = None) -> list[Target]:
    """Drops a figure to the floor at or below each world point. By default each is the bundled one, standing.

    >>> place_figures(demo_level(), [(0, -10, 1.5)], [default_figure("kneeling")])[0].position
    (0.0, -10.0, 0.0)
    """
    expect(level, Level, "load_level(path)")
    points = as_points(points, "--place")
    if not isinstance(figures, Sequence):
        figures = [figures or default_figure()] * len(points)
    if len(figures) != len(points):
        raise InputError(f"Give a figure for each of the {len(points)} points, not {len(figures)}.")
    if not len(points):
        return []
    obstacles, targets = obstacles_of(level), []
    for point, figure in zip(points, figures, strict=True):
        expect(figure, Figure, FIGURE_MAKERS)
        body = Walker(height=max(figure.bounds[1, 2], LOWEST_HEADROOM), slope=60).body
        if (floor := floor_under(obstacles, body, point - level.origin)) is None:
            raise InputError(
                f"--place {spelt(point)} has no floor with headroom at or below it. `gazecast explore` draws a plan."
            )
        targets.append(Target(figure, (float(point[0]), float(point[1]), round(float(floor + level.origin[2]), 4))))
    return targets
