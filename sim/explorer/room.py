"""Whether a figure's body fits at a waypoint, in its posture and facing."""

import math

import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.render.shading import back_direction
from gazecast.scenes.figure import Figure
from gazecast.scenes.level import Level
from gazecast.sim.explorer.clearance import TOUCH, is_blocked
from gazecast.sim.explorer.footing import MAX_STOREYS, find_floors
from gazecast.sim.explorer.obstacles import Obstacles, obstacles_of
from gazecast.sim.explorer.walker import Body, Walker

UNEVEN = 0.2
"""Metres by which the floor under a lying or kneeling body may differ from that at its waypoint."""


class Room:
    """A figure needs the walker's width and its own height. Unless it stands, also its length, on level floor."""

    def __init__(self, level: Level, walker: Walker) -> None:
        self._obstacles, self._origin, self._walker = obstacles_of(level), level.origin, walker

    def fits(self, figure: Figure, points: np.ndarray, eye: np.ndarray) -> np.ndarray:
        """bool (points,), for a figure that is turned from facing `eye`."""
        (_, front, _), (_, back, height) = figure.turned(-figure.turn_deg).bounds
        body = self._walker.body._replace(height=round(height, 3))
        if figure.posture == "standing":
            front = back = 0.0
        else:
            body = body._replace(climb=UNEVEN, knee=UNEVEN, shin_radius=body.radius)
            front, back = min(front + body.radius, 0), max(back - body.radius, 0)
        found, floors = np.empty(len(points), bool), np.empty((MAX_STOREYS, 2))
        turn = math.radians(figure.turn_deg)
        _fits(self._obstacles, body, (front, back), turn, points - self._origin, eye - self._origin, floors, found)
        return found


@kernel
def _fits(
    obstacles: Obstacles,
    body: Body,
    ends: tuple[float, float],
    turn: float,
    points: np.ndarray,
    eye: np.ndarray,
    floors: np.ndarray,
    found: np.ndarray,
) -> None:
    cosine, sine = math.cos(turn), math.sin(turn)
    for index in range(len(points)):
        x, y, z = points[index]
        away_x, away_y = back_direction((x - eye[0], y - eye[1], 0.0))
        along_x, along_y = away_x * cosine - away_y * sine, away_x * sine + away_y * cosine
        head, feet = (x + along_x * ends[0], y + along_y * ends[0]), (x + along_x * ends[1], y + along_y * ends[1])
        fits = not is_blocked(obstacles, body, head, feet, z, z, body.climb + TOUCH)
        for end in (head, feet):
            if fits and ends[0] < ends[1]:
                fits = False
                for storey in range(find_floors(obstacles, body, end[0], end[1], floors)):
                    fits |= abs(floors[storey, 0] - z) <= UNEVEN
        found[index] = fits
