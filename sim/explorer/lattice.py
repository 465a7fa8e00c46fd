"""The hexagonal lattice of paces, and the spots on it where the walker can stand.

A cell is a point of the plan, and holds one spot for each storey. Cells are surveyed when the walk first comes near.
"""

import math
from typing import NamedTuple

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.explorer.clearance import PlanPoint, is_blocked
from gazecast.sim.explorer.footing import MAX_STOREYS, find_floors
from gazecast.sim.explorer.obstacles import Obstacles
from gazecast.sim.explorer.walker import Body

ROW_SPACING = math.sqrt(3) / 2
DIRECTIONS = np.array([(1, 0), (0, 1), (-1, 1), (-1, 0), (0, -1), (1, -1)])
"""The six ways to a neighbouring cell, anticlockwise from +X. Direction d + 3 is the opposite of d."""
PAGE = 32
NONE = -1
UNSURVEYED, EMPTY = 0, -1
"""What a cell holds if not the number of its first spot. Spot 0 is never used."""
SPOTS, PAGES = 0, 1
"""Places in `Lattice.used`."""

SPOT = np.dtype(
    [
        ("neighbours", np.int32, 6),  # where a pace in each direction leads, or NONE
        ("i", np.int32),
        ("j", np.int32),
        ("z", np.float32),
        ("climb", np.float32),
        ("region", np.int32),  # the flood that reached it; 0 before any has
        ("roomy", np.bool_),  # nothing is near enough to block half a pace in any direction
        ("lowest", np.bool_),  # the last spot of its cell
    ],
    align=True,
)


class Lattice(NamedTuple):
    """Cell (i, j) lies at `corner` + pace x (i + j / 2, j x ROW_SPACING), relative to the level's origin.

    Attributes:
        page_numbers: for each square of PAGE x PAGE cells, its place in `pages`, or 0 until it is needed.
        pages: (pages, PAGE, PAGE) cells, indexed [page, j, i].
        used: how many spots and pages there are.
        floors: room for one survey to work in.
    """

    corner: PlanPoint
    page_numbers: np.ndarray
    pages: np.ndarray
    spots: np.ndarray
    used: np.ndarray
    floors: np.ndarray


@inlined
def place(lattice: Lattice, body: Body, i: float, j: float) -> PlanPoint:
    return lattice.corner[0] + (i + j / 2) * body.pace, lattice.corner[1] + j * ROW_SPACING * body.pace


@inlined
def has_room(lattice: Lattice, cells: int) -> bool:
    """Whether that many more cells can be surveyed before the arrays must grow."""
    spots_left, pages_left = len(lattice.spots) - lattice.used[SPOTS], len(lattice.pages) - lattice.used[PAGES]
    return spots_left >= cells * MAX_STOREYS and pages_left >= cells


@inlined
def first_spot(lattice: Lattice, obstacles: Obstacles, body: Body, i: int, j: int) -> int:
    """The highest spot of a cell, or EMPTY. The others follow it, down to one marked `lowest`."""
    if not (0 <= j // PAGE < lattice.page_numbers.shape[0] and 0 <= i // PAGE < lattice.page_numbers.shape[1]):
        return EMPTY
    if not lattice.page_numbers[j // PAGE, i // PAGE]:
        lattice.page_numbers[j // PAGE, i // PAGE] = lattice.used[PAGES]
        lattice.used[PAGES] += 1
    page = lattice.pages[lattice.page_numbers[j // PAGE, i // PAGE]]
    if page[j % PAGE, i % PAGE] == UNSURVEYED:
        page[j % PAGE, i % PAGE] = _survey(lattice, obstacles, body, i, j)
    return page[j % PAGE, i % PAGE]


@inlined
def _widened(body: Body) -> Body:
    """Two such bodies, a pace apart, cover all that the real one sweeps between them."""
    radius = math.sqrt(body.radius**2 + (body.pace / 2) ** 2)
    shin_radius = math.sqrt(body.shin_radius**2 + (body.pace / 2) ** 2)
    return Body(body.height, radius, body.knee, shin_radius, body.sole_radius, body.climb, body.gradient, body.pace)


@kernel
def _survey(lattice: Lattice, obstacles: Obstacles, body: Body, i: int, j: int) -> int:
    here, first = place(lattice, body, i, j), lattice.used[SPOTS]
    for floor in range(find_floors(obstacles, body, here[0], here[1], lattice.floors)):
        z, climb = lattice.floors[floor]
        roomy = not is_blocked(obstacles, _widened(body), here, here, z, z, climb)
        if roomy or not is_blocked(obstacles, body, here, here, z, z, climb):
            spot = lattice.spots[lattice.used[SPOTS]]
            spot.i, spot.j, spot.z, spot.climb, spot.region, spot.roomy, spot.lowest = i, j, z, climb, 0, roomy, False
            for direction in range(6):
                spot.neighbours[direction] = NONE
            lattice.used[SPOTS] += 1
    if lattice.used[SPOTS] == first:
        return EMPTY
    lattice.spots[lattice.used[SPOTS] - 1].lowest = True
    return first


@kernel
def survey_cells(lattice: Lattice, obstacles: Obstacles, body: Body, cells: np.ndarray, firsts: np.ndarray) -> int:
    """Fills `firsts` with each cell's `first_spot`. Returns how many cells there was room for."""
    for index in range(len(cells)):
        if not has_room(lattice, 1):
            return index
        firsts[index] = first_spot(lattice, obstacles, body, cells[index, 0], cells[index, 1])
    return len(cells)
