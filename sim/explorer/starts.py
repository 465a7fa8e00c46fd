"""Drops a given point to the floor, and finds room to stand near it."""

import numpy as np

from gazecast.sim.explorer.clearance import TOUCH, is_blocked
from gazecast.sim.explorer.footing import MAX_STOREYS, find_floors
from gazecast.sim.explorer.obstacles import Obstacles
from gazecast.sim.explorer.walk import Region, Walk
from gazecast.sim.explorer.walker import Body

ON_FLOOR, SUNKEN = 0.1, 0.4
"""Metres that a point may lie under its floor: always, and if there is no other floor below."""
SEARCH_RADIUS, BESIDE_RADIUS = 1.0, 3.0
"""Metres round a point in which a spot is looked for, and in which the floor round a table is."""


def floor_under(obstacles: Obstacles, body: Body, point: np.ndarray) -> float | None:
    """The height of the floor at or below a point. Both are relative to the level's origin."""
    floors = np.empty((MAX_STOREYS, 2))
    heights = floors[: find_floors(obstacles, body, point[0], point[1], floors), 0]
    for tolerance in (ON_FLOOR, SUNKEN):
        if len(below := heights[heights <= point[2] + tolerance]):
            return float(below[0])
    return None


def spot_under(walk: Walk, point: np.ndarray) -> int | None:
    """The nearest spot on the floor at or below a world point, on the point's side of any wall."""
    local, reach = point - walk.level.origin, SEARCH_RADIUS + walk.body.radius
    floor = floor_under(walk.obstacles, walk.body, local)
    spots = _spots_round(walk, point, reach)
    positions = walk.positions(spots) - walk.level.origin
    rises = positions[:, 2] - (local[2] if floor is None else floor)
    costs = np.linalg.norm(positions[:, :2] - local[:2], axis=1) + 2 * np.abs(rises)
    probe = walk.body._replace(radius=0.01, shin_radius=0.01)
    for index, (x, y, z) in enumerate(positions):
        costs[index] += (
            2 * reach * is_blocked(walk.obstacles, probe, tuple(local[:2]), (x, y), z, z, probe.climb + TOUCH)
        )
    costs[positions[:, 2] > local[2] + SUNKEN] = np.inf
    return int(spots[costs.argmin()]) if np.isfinite(costs).any() else None


def region_beside(walk: Walk, eye: np.ndarray) -> Region | None:
    """The largest region near an eye that someone with an eye at that height could be standing on."""
    spots = _spots_round(walk, eye, BESIDE_RADIUS)
    positions = walk.positions(spots)
    drops = eye[2] - positions[:, 2]
    suitable = spots[(drops >= 0) & (drops <= 1.5 * walk.body.height) & walk.in_range(positions)]
    return max(map(walk.region_of, suitable.tolist()), key=lambda region: region.area, default=None)


def _spots_round(walk: Walk, point: np.ndarray, reach: float) -> np.ndarray:
    steps = np.linspace(-reach, reach, 41)
    offsets = np.stack(np.meshgrid(steps, steps), axis=-1).reshape(-1, 2)
    return np.unique(walk.spots_at(point[:2] + offsets)[0])
