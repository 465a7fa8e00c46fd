"""Finds the floors at a point of the plan, one for each storey.

The sole is seven points, and a floor is the highest level that bears four of them. So a crack, a bevel or a rail
under one point changes nothing, and on a plane the level is that of the middle point.
"""

import math

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.lanes import WIDTH, Lanes
from gazecast.sim.explorer.obstacles import MAX_SURFACES, Obstacles, find_in_box
from gazecast.sim.explorer.walker import Body

MAX_STOREYS = 256
BEARING_POINTS = 4
FAR = 1e30
NO_WALK = np.inf
"""The gradient given to a surface that may not be stood on."""

_ANGLES = np.radians(13 + 60 * np.arange(6))  # askew, so that no gap along an axis holds three points
SOLE = np.full((2, WIDTH), np.nan, np.float32)
SOLE[:, 0], SOLE[:, 1:7] = 0, [np.cos(_ANGLES), np.sin(_ANGLES)]


@kernel
def find_floors(obstacles: Obstacles, body: Body, x: float, y: float, floors: np.ndarray) -> int:
    """Fills `floors`, highest first, and returns their number.

    A row is a floor's height and the rise that one pace from it may have, which a slope makes more than the climb.
    """
    surfaces = _list_surfaces(obstacles, body, x, y)
    count, ceiling = 0, FAR
    while count < MAX_STOREYS:
        heights, gradients = _highest_below(obstacles.surfaces, surfaces, ceiling)
        level = top = lanes.greatest(heights)
        while lanes.count_bits(lanes.to_bits(heights >= level)) < BEARING_POINTS:
            level = lanes.greatest(lanes.where(heights < level, heights, -np.inf))
        if level == -np.inf:
            break
        if top - level > body.height:
            ceiling = top  # that is overhead, and bears nothing
            continue
        ceiling = level - body.height + 0.001
        gentle = gradients <= body.gradient
        gaps = lanes.where(gentle, lanes.maximum(heights - level, level - heights), np.inf)
        forbidden = lanes.to_bits((heights >= level) & (gradients == NO_WALK))
        if lanes.least(gaps) <= body.climb and not forbidden:
            gradient = lanes.greatest(lanes.where(gaps <= body.knee, gradients, 0))
            floors[count, 0] = lanes.greatest(lanes.where(gaps == lanes.least(gaps), heights, -np.inf))
            floors[count, 1] = max(body.climb, gradient * max(body.pace, body.shin_radius)) + 0.001
            count += 1
    return count


@inlined
def _list_surfaces(obstacles: Obstacles, body: Body, x: float, y: float) -> int:
    """For each triangle over or under the sole, notes its height at each point of the sole and its gradient."""
    reach = body.sole_radius
    sole_x, sole_y = lanes.load(SOLE, 0) * reach, lanes.load(SOLE, WIDTH) * reach
    count = 0
    for index in range(find_in_box(obstacles, (x - reach, y - reach, -FAR), (x + reach, y + reach, FAR))):
        triangle = obstacles.found[index]
        corners = obstacles.corners[triangle]
        ax, ay, az = corners[0, 0] - x, corners[0, 1] - y, np.float64(corners[0, 2])
        ux, uy, uz = corners[1, 0] - x - ax, corners[1, 1] - y - ay, corners[1, 2] - az
        vx, vy, vz = corners[2, 0] - x - ax, corners[2, 1] - y - ay, corners[2, 2] - az
        area = ux * vy - uy * vx
        if abs(area) < 1e-9:
            continue
        scale = 1 / area
        u = sole_x * (vy * scale) - sole_y * (vx * scale) + (ay * vx - ax * vy) * scale
        v = sole_y * (ux * scale) - sole_x * (uy * scale) + (ax * uy - ay * ux) * scale
        inside = (u >= -1e-6) & (v >= -1e-6) & (u + v <= 1 + 1e-6)
        if lanes.to_bits(inside) and count < MAX_SURFACES:
            gradient = math.sqrt((uz * vy - vz * uy) ** 2 + (vz * ux - uz * vx) ** 2) * abs(scale)
            lanes.store(obstacles.surfaces, 2 * count * WIDTH, lanes.where(inside, u * uz + v * vz + az, -np.inf))
            lanes.store(
                obstacles.surfaces, (2 * count + 1) * WIDTH, NO_WALK if obstacles.no_walk[triangle] else gradient
            )
            count += 1
    return count


@inlined
def _highest_below(surfaces: np.ndarray, count: int, ceiling: float) -> tuple[Lanes, Lanes]:
    heights, gradients = lanes.spread(-np.inf), lanes.spread(FAR)
    for surface in range(count):
        height, gradient = lanes.load(surfaces, 2 * surface * WIDTH), lanes.load(surfaces, (2 * surface + 1) * WIDTH)
        # Of surfaces that coincide the steepest counts, so that their order does not.
        higher = (
            (height < ceiling)
            & (height > -np.inf)
            & ((height > heights) | (height == heights) & (gradient > gradients))
        )
        heights, gradients = lanes.where(higher, height, heights), lanes.where(higher, gradient, gradients)
    return heights, gradients
