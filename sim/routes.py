"""Routes through the waypoint graph, and points spaced along them."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components, dijkstra

from gazecast.maps.errors import InputError
from gazecast.render.plan import STOREY_HEIGHT
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import Waypoints, spelt
from gazecast.sim.explorer.explore import PERSON
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.starts import SUNKEN, floor_under

REACH = 2.0
"""Metres in plan, beyond a step, within which a stop needs a waypoint."""
AHEAD = 3.0
"""Metres. A walker faces the place this far along the way, which rounds its corners."""
SLACK = 1.01
"""How much more than the cheapest a straight stretch may cost, since uneven ground breaks the lattice's ties."""


class Way(NamedTuple):
    """The rows of a route's waypoints, and their points moved onto the straight stretches that they follow."""

    rows: np.ndarray
    points: np.ndarray


def route(level: Level, waypoints: Waypoints, stops: np.ndarray, costs: np.ndarray | None = None) -> Way:
    """The shortest way through some world points. `costs` weigh each one's metres."""
    if not len(waypoints.links):
        raise InputError("A route needs the links of a walk, which a table of waypoints lacks. Leave that table out.")
    first, second = waypoints.links.T
    lengths = np.linalg.norm(waypoints.points[first] - waypoints.points[second], axis=1)
    weights = lengths if costs is None else lengths * (costs[first] + costs[second]) / 2
    graph = csr_array((weights, (first, second)), shape=(len(waypoints),) * 2)
    graph += graph.T
    ends = _joined(level, waypoints, stops, connected_components(graph)[1])
    stretches = [Way(np.array(ends[:1]), waypoints.points[ends[:1]])]
    for start, end in pairwise(ends):
        left, towards_end = dijkstra(graph, indices=end, return_predecessors=True)
        rows = [start]
        while rows[-1] != end:
            rows.append(int(towards_end[rows[-1]]))
        # On a lattice many ways are equally short, and most of them wander.
        while len(rows) > 1:
            reach, longest, stride = 1, Way(np.array(rows[1:2]), waypoints.points[rows[1:2]]), len(rows) - 2
            while stride:
                goal = rows[min(reach + stride, len(rows) - 1)]
                if straight := _straight(waypoints, graph, rows[0], goal, SLACK * (left[rows[0]] - left[goal])):
                    reach, longest = rows.index(goal), straight
                stride = (stride + (stride > 1)) // 2
            stretches.append(longest)
            rows = rows[reach:]
    return Way(*map(np.concatenate, zip(*stretches, strict=True)))


def _straight(waypoints: Waypoints, graph: csr_array, row: int, goal: int, budget: float) -> Way | None:
    """The links that keep within half a step of the line to `goal`, if there are such and they cost no more."""
    origin, rows = waypoints.points[row, :2], []
    if not (length := np.linalg.norm(offset := waypoints.points[goal, :2] - origin)):
        return None
    axes, done = np.array([offset, (-offset[1], offset[0])]) / length, 0.0
    while row != goal:
        own = slice(*graph.indptr[row : row + 2])
        along, aside = axes @ (waypoints.points[graph.indices[own], :2] - origin).T
        best = np.where(along > done + 0.49 * waypoints.step, np.abs(aside), np.inf).argmin()
        row, budget = graph.indices[own][best], budget - graph.data[own][best]
        if along[best] <= done or abs(aside[best]) > 0.51 * waypoints.step or budget < 0:
            return None
        done = along[best]
        rows.append(row)
    points = waypoints.points[rows]
    points[:, :2] = origin + np.outer((points[:, :2] - origin) @ axes[0], axes[0])
    return Way(np.array(rows), points)


def _joined(level: Level, waypoints: Waypoints, stops: np.ndarray, regions: np.ndarray) -> list[int]:
    """A waypoint for each stop, all in one region. A stop that lies in a crate gets one beside the crate."""
    choices = [_waypoints_under(level, waypoints, stop) for stop in stops]
    shared = regions[choices[0]]
    for stop, rows in zip(stops, choices, strict=True):
        if not len(shared := shared[np.isin(shared, regions[rows])]):
            raise InputError(
                f"There is no way on foot from {spelt(stops[0])} to {spelt(stop)}. `gazecast explore` draws a plan."
            )
    return [int(rows[regions[rows] == shared[0]][0]) for rows in choices]


def _waypoints_under(level: Level, waypoints: Waypoints, point: np.ndarray) -> np.ndarray:
    """The rows of those that could stand for a point on their floor or above it, the nearest first."""
    offsets = point - waypoints.points
    aside, drop = np.hypot(offsets[:, 0], offsets[:, 1]), offsets[:, 2]
    floor = floor_under(obstacles_of(level), PERSON.body, point - level.origin)
    deepest = np.inf if floor is None else point[2] - level.origin[2] - floor + STOREY_HEIGHT
    if not len(rows := np.flatnonzero((aside <= REACH + waypoints.step) & (drop >= -SUNKEN) & (drop < deepest))):
        raise InputError(
            f"No waypoint lies on the floor at or below {spelt(point)}, so there is no way on foot to it from where "
            "the walk starts. `gazecast explore` draws a plan."
        )
    rows = rows[np.argsort(aside[rows] + np.abs(drop[rows]) / 2, kind="stable")]
    return rows[np.abs(drop[rows] - drop[rows[0]]) < STOREY_HEIGHT]


def distances_along(points: np.ndarray) -> np.ndarray:
    return np.append(0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def spaced(points: np.ndarray, every: float, most: int, count: int | None = None) -> tuple[np.ndarray, np.ndarray]:
    """Places along a line from its start, and unit vectors along the way there. A `count` spreads that many over it."""
    along = distances_along(points)
    if (length := along[-1]) < 1e-6:
        raise InputError(f"The way from {spelt(points[0])} has no length. Give points that lie apart.")
    if not count and length / every >= most:
        raise InputError(f"{length:,.0f} m at every {every:g} m is over the limit of {most:,} places. Raise `every`.")
    steps = np.linspace(0, length, count) if count else np.arange(0, length + 1e-6, every)

    def at(distances: np.ndarray) -> np.ndarray:
        return np.column_stack([np.interp(distances, along, axis) for axis in points.T])

    def heading(reach: float) -> np.ndarray:
        behind = np.minimum(steps, length - reach)
        return at(behind + reach) - at(behind)

    ahead = heading(AHEAD)
    turns_back = np.linalg.norm(ahead, axis=1) < min(AHEAD, length) / 3
    ahead[turns_back] = heading(1e-4)[turns_back]
    return at(steps), ahead / np.linalg.norm(ahead, axis=1, keepdims=True)
