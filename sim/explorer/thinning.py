"""Thins the lattice of paces to the mesh of waypoints.

The waypoints are the spots a whole step apart. Where a door or an alley lets no whole step through, the paces that
lead through it become waypoints too. Spots are taken in the plan's order, so the result does not depend on the start.
"""

from typing import NamedTuple

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.explorer.lattice import NONE, PAGE, SPOTS, Lattice

DETOUR_STEPS = 3
"""A passage gets waypoints of its own if going round it on the mesh is this many steps longer."""


class Mesh(NamedTuple):
    """A value for each spot.

    Attributes:
        paths: bit d is set if the pace in direction d is part of a link.
        nearest, paces, homeward: the nearest waypoint on the lattice of steps, how far it is, and which way.
        queue, visited: room for searches, which mark spots with their own number.
    """

    neighbours: np.ndarray
    is_waypoint: np.ndarray
    paths: np.ndarray
    nearest: np.ndarray
    paces: np.ndarray
    homeward: np.ndarray
    queue: np.ndarray
    visited: np.ndarray


def thin(lattice: Lattice, kept_regions: np.ndarray, paces_per_step: int) -> tuple[np.ndarray, np.ndarray]:
    """Returns the spots that are waypoints, and the links (n, 2) between them by their places in that list."""
    count = lattice.used[SPOTS]
    kinds = np.bool_, np.uint8, np.int32, np.int32, np.uint8, np.int32, np.int32
    mesh = Mesh(lattice.spots["neighbours"], *(np.zeros(count, kind) for kind in kinds))
    order = np.empty(count, np.int32)
    order = order[: _list_in_plan_order(lattice, kept_regions, paces_per_step, order, mesh.is_waypoint)]
    _link_whole_steps(mesh, order, paces_per_step)
    _find_nearest_waypoints(mesh, order)
    off_mesh = order[mesh.paths[order] == 0]
    off_mesh = off_mesh[np.argsort(mesh.paces[off_mesh], kind="stable")]
    _add_passages(mesh, off_mesh, paces_per_step)

    waypoints = order[mesh.is_waypoint[order]]
    mesh.nearest[waypoints] = np.arange(len(waypoints))
    links = np.empty((3 * len(waypoints), 2), np.int32)
    return waypoints, links[: _list_links(mesh, waypoints, links)]


@kernel
def _list_in_plan_order(
    lattice: Lattice, kept_regions: np.ndarray, paces_per_step: int, order: np.ndarray, is_waypoint: np.ndarray
) -> int:
    count = 0
    for j in range(lattice.page_numbers.shape[0] * PAGE):
        for page_column, page in enumerate(lattice.page_numbers[j // PAGE]):
            for i in range(page_column * PAGE, (page_column + 1) * PAGE if page else 0):
                number = lattice.pages[page, j % PAGE, i % PAGE]
                while number > 0:
                    if kept_regions[lattice.spots[number].region]:
                        order[count], is_waypoint[number] = number, i % paces_per_step == j % paces_per_step == 0
                        count += 1
                    number = 0 if lattice.spots[number].lowest else number + 1
    return count


@inlined
def _add_path(mesh: Mesh, spot: int, direction: int) -> int:
    other = mesh.neighbours[spot, direction]
    mesh.paths[spot] |= 1 << direction
    mesh.paths[other] |= 1 << (direction + 3) % 6
    return other


@kernel
def _link_whole_steps(mesh: Mesh, order: np.ndarray, paces_per_step: int) -> None:
    for start in order:
        for direction in range(3 if mesh.is_waypoint[start] else 0):
            spot = start
            for _ in range(paces_per_step):
                spot = mesh.neighbours[spot, direction] if spot != NONE else NONE
            if spot != NONE:
                spot = start
                for _ in range(paces_per_step):
                    spot = _add_path(mesh, spot, direction)


@kernel
def _find_nearest_waypoints(mesh: Mesh, order: np.ndarray) -> None:
    head = tail = 0
    for spot in order:
        if mesh.is_waypoint[spot]:
            mesh.nearest[spot], mesh.queue[tail] = spot, spot
            tail += 1
    for first in order:
        while head < tail:
            spot = mesh.queue[head]
            head += 1
            for direction in range(6):
                other = mesh.neighbours[spot, direction]
                if other != NONE and not mesh.nearest[other]:
                    mesh.nearest[other], mesh.paces[other] = mesh.nearest[spot], mesh.paces[spot] + 1
                    mesh.homeward[other], mesh.queue[tail] = (direction + 3) % 6, other
                    tail += 1
        if not mesh.nearest[first]:  # a region too small to hold a point of the lattice of steps
            mesh.is_waypoint[first], mesh.nearest[first], mesh.queue[tail] = True, first, first
            tail += 1


@kernel
def _add_passages(mesh: Mesh, off_mesh: np.ndarray, paces_per_step: int) -> None:
    """Adds the ways through that the mesh lacks, shortest first, and then the ways into dead ends."""
    searches = 0
    for spot in off_mesh:
        for direction in range(6):
            other = mesh.neighbours[spot, direction]
            if other == NONE or mesh.nearest[other] == mesh.nearest[spot] or mesh.paces[other] > mesh.paces[spot]:
                continue
            searches += 1
            limit = mesh.paces[spot] + 1 + mesh.paces[other] + DETOUR_STEPS * paces_per_step
            if not _search(mesh, searches, mesh.nearest[spot], mesh.nearest[other], limit):
                _add_path(mesh, spot, direction)
                _lead_home(mesh, spot)
                _lead_home(mesh, other)
    for spot in off_mesh[::-1]:
        searches += 1
        if mesh.paces[spot] > paces_per_step and not _search(mesh, searches, spot, NONE, paces_per_step):
            _lead_home(mesh, spot)


@inlined
def _lead_home(mesh: Mesh, spot: int) -> None:
    while mesh.paces[spot]:
        mesh.is_waypoint[spot] = True
        spot = _add_path(mesh, spot, mesh.homeward[spot])


@inlined
def _search(mesh: Mesh, search: int, start: int, goal: int, limit: int) -> bool:
    """Whether links lead to `goal` within `limit` paces or, if that is NONE, any paces lead to any waypoint."""
    mesh.queue[0], mesh.visited[start], head, tail = start, search, 0, 1
    for _ in range(limit + 1):
        frontier, head = mesh.queue[head:tail], tail
        for spot in frontier:
            if spot == goal or (goal == NONE and mesh.is_waypoint[spot]):
                return True
            for direction in range(6):
                other = mesh.neighbours[spot, direction]
                is_open = other != NONE if goal == NONE else mesh.paths[spot] >> direction & 1 != 0
                if is_open and mesh.visited[other] != search:
                    mesh.queue[tail], mesh.visited[other] = other, search
                    tail += 1
    return False


@kernel
def _list_links(mesh: Mesh, waypoints: np.ndarray, links: np.ndarray) -> int:
    """`mesh.nearest` holds each waypoint's place in `waypoints`."""
    count = 0
    for start in waypoints:
        for direction in range(3):
            if mesh.paths[start] >> direction & 1:
                spot = mesh.neighbours[start, direction]
                while not mesh.is_waypoint[spot]:
                    spot = mesh.neighbours[spot, direction]
                links[count, 0], links[count, 1] = mesh.nearest[start], mesh.nearest[spot]
                count += 1
    return count
