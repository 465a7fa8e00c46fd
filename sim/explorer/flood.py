"""Advances a whole frontier of the flood fill by one pace in each of the six directions."""

from typing import Any

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.explorer.clearance import PlanPoint, is_blocked
from gazecast.sim.explorer.footing import find_floors
from gazecast.sim.explorer.lattice import DIRECTIONS, EMPTY, NONE, Lattice, first_spot, has_room, place
from gazecast.sim.explorer.obstacles import Obstacles
from gazecast.sim.explorer.walker import Body


@kernel
def advance(
    lattice: Lattice, obstacles: Obstacles, body: Body, circles: np.ndarray, frontier: np.ndarray, reached: np.ndarray
) -> tuple[int, int, bool]:
    """Links the spots of `frontier` to their neighbours inside any of `circles` (x, y, radius).

    Returns how many of them there was room for, how many new spots it listed in `reached`, and whether the
    circles stopped a pace.
    """
    count, stopped = 0, False
    for done in range(len(frontier)):
        if not has_room(lattice, 6):
            return done, count, stopped
        spot = lattice.spots[frontier[done]]
        for direction in range(6):
            if spot.neighbours[direction] != NONE:
                continue
            i, j = spot.i + DIRECTIONS[direction, 0], spot.j + DIRECTIONS[direction, 1]
            number = first_spot(lattice, obstacles, body, i, j)
            if number == EMPTY:
                continue
            while (
                not lattice.spots[number].lowest
                and lattice.spots[number].z - spot.z > spot.z - lattice.spots[number + 1].z
            ):
                number += 1
            other, back = lattice.spots[number], (direction + 3) % 6
            # Regions are kept or dropped whole, so no link may join two, as one from just out of range could.
            is_free = other.neighbours[back] == NONE and (other.region == 0 or other.region == spot.region)
            if not is_free or not _can_pace(lattice, obstacles, body, spot, other):
                continue
            if not other.region:
                if not _in_range(circles, place(lattice, body, i, j)):
                    stopped = True
                    continue
                other.region, reached[count] = spot.region, number
                count += 1
            spot.neighbours[direction], other.neighbours[back] = number, frontier[done]
    return len(frontier), count, stopped


@inlined
def _can_pace(lattice: Lattice, obstacles: Obstacles, body: Body, a: Any, b: Any) -> bool:
    low, high, climb = np.float64(min(a.z, b.z)), np.float64(max(a.z, b.z)), np.float64(max(a.climb, b.climb))
    if high - low > climb:
        if high - low > 2 * climb:
            return False
        # A steep stair has two risers in a pace, with a tread between them.
        x, y = place(lattice, body, (a.i + b.i) / 2, (a.j + b.j) / 2)
        has_tread = False
        for floor in range(find_floors(obstacles, body, x, y, lattice.floors)):
            has_tread |= high - climb <= lattice.floors[floor, 0] <= low + climb
        if not has_tread:
            return False
    if a.roomy and b.roomy:
        return True
    start, end = place(lattice, body, a.i, a.j), place(lattice, body, b.i, b.j)
    return not is_blocked(obstacles, body, start, end, low, high, climb)


@inlined
def _in_range(circles: np.ndarray, point: PlanPoint) -> bool:
    for circle in range(len(circles)):
        if (circles[circle, 0] - point[0]) ** 2 + (circles[circle, 1] - point[1]) ** 2 <= circles[circle, 2] ** 2:
            return True
    return False
