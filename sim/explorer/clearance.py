"""Whether the walker's body meets any triangle on a straight way.

Triangles are cut to the body's height and measured in plan. Unlike rays, that misses no rail or sheet, however thin.
"""

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.explorer.obstacles import Obstacles, find_in_box
from gazecast.sim.explorer.walker import Body

PlanPoint = tuple[float, float]
TOUCH = 0.001
"""Metres by which the body may overlap a surface, so that an exact fit is a fit."""


@kernel
def is_blocked(
    obstacles: Obstacles, body: Body, start: PlanPoint, end: PlanPoint, low: float, high: float, climb: float
) -> bool:
    """For a walk between floors at the heights `low` and `high`, stepping over what is under `climb`."""
    (x0, y0), (x1, y1), reach = start, end, body.radius
    shin, knee, crown = high + climb, high + max(body.knee, climb), low + body.height - TOUCH
    box_low, box_high = (
        (min(x0, x1) - reach, min(y0, y1) - reach, shin),
        (max(x0, x1) + reach, max(y0, y1) + reach, crown),
    )
    for index in range(find_in_box(obstacles, box_low, box_high)):
        corners = obstacles.corners[obstacles.found[index]]
        for bottom, top, radius in ((knee, crown, body.radius), (shin, min(knee, crown), body.shin_radius)):
            sides = _cut(corners, start, bottom, top, obstacles.polygon)
            if sides and _is_within(obstacles.polygon[0], sides, (x1 - x0, y1 - y0), radius - TOUCH):
                return True
    return False


@inlined
def _cut(corners: np.ndarray, origin: PlanPoint, bottom: float, top: float, polygon: np.ndarray) -> int:
    """Leaves in `polygon[0]` the part of a triangle between two heights, and returns its number of corners."""
    for corner in range(3):
        point = polygon[0, corner]
        point[0], point[1], point[2] = (
            corners[corner, 0] - origin[0],
            corners[corner, 1] - origin[1],
            corners[corner, 2],
        )
    count = 3
    for source, height, side in ((0, bottom, 1.0), (1, top, -1.0)):
        kept = 0
        for corner in range(count):
            a, b = polygon[source, corner], polygon[source, corner + 1 if corner + 1 < count else 0]
            a_inside, b_inside = (a[2] - height) * side >= 0, (b[2] - height) * side >= 0
            for keep, along in ((a_inside, 0.0), (a_inside != b_inside, (height - a[2]) / (b[2] - a[2]))):
                if keep:
                    for axis in range(3):
                        polygon[1 - source, kept, axis] = a[axis] + along * (b[axis] - a[axis])
                    kept += 1
        count = kept
    return count


@inlined
def _is_within(polygon: np.ndarray, sides: int, way: PlanPoint, radius: float) -> bool:
    """Whether a convex polygon comes within `radius` of the way, which starts at (0, 0)."""
    start, least_turn, greatest_turn = (0.0, 0.0), np.inf, -np.inf
    for side in range(sides):
        following = side + 1 if side + 1 < sides else 0
        a, b = (polygon[side, 0], polygon[side, 1]), (polygon[following, 0], polygon[following, 1])
        nearest = min(_squared_distance(start, a, b), _squared_distance(way, a, b), _squared_distance(a, start, way))
        turn = _turn(a, b, start)
        crosses = turn * _turn(a, b, way) < -1e-18 and _turn(start, way, a) * _turn(start, way, b) < -1e-18
        if nearest < radius**2 or crosses:
            return True
        least_turn, greatest_turn = min(least_turn, turn), max(greatest_turn, turn)
    # It may also surround the way, as a low ceiling does.
    return (least_turn >= -1e-12 and greatest_turn > 1e-6) or (greatest_turn <= 1e-12 and least_turn < -1e-6)


@inlined
def _turn(a: PlanPoint, b: PlanPoint, point: PlanPoint) -> float:
    return (b[0] - a[0]) * (point[1] - a[1]) - (b[1] - a[1]) * (point[0] - a[0])


@inlined
def _squared_distance(point: PlanPoint, a: PlanPoint, b: PlanPoint) -> float:
    """From a point to the segment from `a` to `b`."""
    dx, dy, px, py = b[0] - a[0], b[1] - a[1], point[0] - a[0], point[1] - a[1]
    along = min(max((px * dx + py * dy) / (dx * dx + dy * dy + 1e-30), 0.0), 1.0)
    return (px - along * dx) ** 2 + (py - along * dy) ** 2
