"""The triangles that block the walker, in a tree that finds those near a place."""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import kernel
from gazecast.maps.lanes import WIDTH
from gazecast.scenes.level import Level

Corner = tuple[float, float, float]
MAX_TIERS = 8
MAX_SURFACES = 4096
"""The most surfaces above one another that the walker considers."""


class Obstacles(NamedTuple):
    """Triangles relative to the level's origin, and a tree of their boxes with sixteen children to a node.

    Attributes:
        corners: float32 (triangles, 3, 3).
        no_walk: bool (triangles,).
        boxes: (nodes, 6, WIDTH), the low and the high corners of each node's children. The root is last.
        first_child: (nodes,) the number of the first child node, or -1 less that of the first triangle.
        pending, found, surfaces, polygon: room for one query to work in.
    """

    corners: np.ndarray
    no_walk: np.ndarray
    boxes: np.ndarray
    first_child: np.ndarray
    pending: np.ndarray
    found: np.ndarray
    surfaces: np.ndarray
    polygon: np.ndarray


_trees: WeakKeyDictionary[Level, tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]] = WeakKeyDictionary()


def obstacles_of(level: Level) -> Obstacles:
    """The tree lasts as long as the level. Each caller gets room of its own for queries."""
    if level not in _trees:
        _trees[level] = _tree(level)
    return Obstacles(
        *_trees[level],
        pending=np.empty(WIDTH * MAX_TIERS, np.int64),
        found=np.empty(len(level.triangles), np.uint32),
        surfaces=lanes.aligned_zeros(MAX_SURFACES, 2, WIDTH),
        polygon=np.empty((2, 8, 3)),
    )


def _tree(level: Level) -> tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray]:
    solid = np.flatnonzero(~level.passable)
    solid = solid[np.argsort(_z_order(level.positions)[level.triangles[solid, 0]])]
    corners = level.positions.take(level.triangles[solid], axis=0)
    first, second, third = corners.swapaxes(0, 1)
    extents = np.hstack([np.minimum(np.minimum(first, second), third), np.maximum(np.maximum(first, second), third)])
    tiers: list[np.ndarray] = []
    first_children, below = [], 0
    while not tiers or len(extents) > 1:
        count = max(-(-len(extents) // WIDTH), 1)
        empty = np.tile(np.repeat(np.array([np.inf, -np.inf], np.float32), 3), (count * WIDTH - len(extents), 1))
        tier = np.ascontiguousarray(np.vstack([extents, empty]).reshape(count, WIDTH, 6).swapaxes(1, 2))
        first_children.append(below + np.arange(count) * WIDTH if tiers else -1 - np.arange(count) * WIDTH)
        below += len(tiers[-1]) if tiers else 0
        tiers.append(tier)
        extents = np.hstack([tier[:, :3].min(axis=2), tier[:, 3:].max(axis=2)])
    return corners, level.no_walk[solid], np.concatenate(tiers), np.concatenate(first_children)


@kernel
def find_in_box(obstacles: Obstacles, low: Corner, high: Corner) -> int:
    """Lists in `obstacles.found` the triangles whose boxes meet a box, and returns how many they are."""
    obstacles.pending[0], waiting, count = len(obstacles.boxes) - 1, 1, 0
    while waiting:
        waiting -= 1
        node = obstacles.pending[waiting]
        meeting = (1 << WIDTH) - 1
        for axis in range(3):
            child_low = lanes.load(obstacles.boxes, (node * 6 + axis) * WIDTH)
            child_high = lanes.load(obstacles.boxes, (node * 6 + 3 + axis) * WIDTH)
            meeting &= lanes.to_bits((child_low <= high[axis]) & (child_high >= low[axis]))
        first = obstacles.first_child[node]
        while meeting:
            if first < 0:
                obstacles.found[count] = -1 - first + lanes.lowest_bit(meeting)
                count += 1
            else:
                obstacles.pending[waiting] = first + lanes.lowest_bit(meeting)
                waiting += 1
            meeting &= meeting - 1
    return count


def _z_order(points: np.ndarray) -> np.ndarray:
    """Morton codes on a 6 cm grid: points with near codes lie near each other."""
    cells = np.clip(points * 16 + (1 << 20), 0, (1 << 21) - 1).astype(np.uint64)
    spread = sum(((np.arange(1 << 11, dtype=np.uint64) >> bit) & 1) << (3 * bit) for bit in range(11))
    x, y, z = (np.take(spread, cells & 2047) | np.take(spread, cells >> 11) << 33).T
    return x | y << 1 | z << 2
