"""Moves an eye through a level as its walker could: over steps, and not through walls."""

import numpy as np

from gazecast.scenes.level import Level
from gazecast.sim.explorer.clearance import TOUCH, is_blocked
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.starts import floor_under
from gazecast.sim.explorer.walker import LONGEST_PACE, Walker
from gazecast.sim.viewpoint import EYE_HEIGHT


class Stroll:
    """Points are relative to the level's origin."""

    def __init__(self, level: Level, walker: Walker) -> None:
        self._obstacles, self._body = obstacles_of(level), walker.body

    def floor_at(self, point: np.ndarray) -> float | None:
        return floor_under(self._obstacles, self._body, point)

    def walk(self, eye: np.ndarray, way: np.ndarray) -> np.ndarray:
        """Where an eye gets to along a way in plan. It slides along walls, and drops from ledges."""
        paces = int(np.linalg.norm(way) / LONGEST_PACE) + 1
        for _ in range(paces):
            tries = (self._pace(eye, way * part / paces) for part in ((1, 1), (1, 0), (0, 1)))
            eye = next((reached for reached in tries if reached is not None), eye)
        return eye

    def _pace(self, eye: np.ndarray, way: np.ndarray) -> np.ndarray | None:
        body, (x, y), feet = self._body, eye[:2] + way, eye[2] - EYE_HEIGHT
        if (floor := self.floor_at(np.array([x, y, feet + body.climb - 0.1]))) is None:
            return None
        level, start = max(feet, floor), (eye[0], eye[1])
        # An eye that starts too near a wall has to be able to leave it.
        is_stuck = is_blocked(self._obstacles, body, start, start, level, level, body.climb + TOUCH)
        if not is_stuck and is_blocked(self._obstacles, body, start, (x, y), level, level, body.climb + TOUCH):
            return None
        return np.array([x, y, floor + EYE_HEIGHT])
