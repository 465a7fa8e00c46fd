"""Where figures fall in the frame, and which are too near or outside it. Both pixelbank methods start here."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.lanes import Lanes
from gazecast.maps.pixelbank import Status
from gazecast.render.shading import Vector, back_direction, in_figure_axes
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.view import NEAR

MIN_DISTANCE = 3.0
"""Metres from the eye within which waypoints are skipped by default."""
SOLE_GAP = 0.002
"""Metres by which a figure above the eye is raised, or its soles would show through a thin floor."""

Row = tuple[np.float32, np.float32, np.float32, np.float32]
Matrix = tuple[Row, Row, Row]
Fits = Callable[[Figure, np.ndarray, np.ndarray], np.ndarray]
"""Flags the points at which a figure has room, given the eye."""


class Candidates(NamedTuple):
    """The figures that may show in a frame.

    Attributes:
        waypoints: (n,) their waypoints' numbers.
        offsets: (n, 3) world vectors from the eye to their feet.
        boxes: (n, 4) left, top, right and bottom of the pixels that each can cover.
        nearest: (n,) a depth that no part of each is nearer than.
    """

    waypoints: np.ndarray
    offsets: np.ndarray
    boxes: np.ndarray
    nearest: np.ndarray

    def take(self, rows: np.ndarray) -> "Candidates":
        return Candidates(*(values[rows] for values in self))


def find_candidates(
    frame: Frame, points: np.ndarray, figure: Figure, min_distance: float, fits: Fits | None = None
) -> tuple[np.ndarray, Candidates]:
    """Returns each waypoint's status, in which candidates count as hidden until they are drawn, and the candidates."""
    count = len(points)
    status = np.empty(count, np.uint8)
    found = Candidates(np.empty(count, np.int64), np.empty((count, 3)), np.empty((count, 4), np.int64), np.empty(count))
    low, high = figure.bounds
    corners = np.array(np.meshgrid(*zip(low, high, strict=True), (0, 0)), np.float32)[:3].reshape(3, -1)
    width, height = frame.size
    sides = np.array([[1, 0, 0.5], [-1, 0, width - 0.5], [0, 1, 0.5], [0, -1, height - 0.5]]) @ frame.to_pixels
    sides /= np.linalg.norm(sides, axis=1, keepdims=True) * np.linalg.norm(corners, axis=0).max()
    count = _find(points, frame.eye, frame.to_pixels, frame.size, sides, corners, float(min_distance), status, found)
    found = Candidates(*(values[:count] for values in found))
    if fits is None:
        return status, found
    has_room = fits(figure, points[found.waypoints], frame.eye)
    status[found.waypoints[~has_room]] = Status.NO_ROOM
    return status, found.take(has_room)


@inlined
def figure_to_pixels(to_pixels: np.ndarray, offset: Vector) -> Matrix:
    """`Frame.to_pixels` for the points of a figure that stands at `offset` from the eye."""
    return _row(to_pixels[0], offset), _row(to_pixels[1], offset), _row(to_pixels[2], offset)


@inlined
def transform(row: Row, x: Lanes, y: Lanes, z: Lanes) -> Lanes:
    return lanes.multiply_add(x, row[0], lanes.multiply_add(y, row[1], lanes.multiply_add(z, row[2], row[3])))


@inlined
def _row(row: np.ndarray, offset: Vector) -> Row:
    x, y, z = in_figure_axes((row[0], row[1], row[2]), back_direction(offset))
    return np.float32(x), np.float32(y), np.float32(z), np.float32(_dot(row, offset))


@inlined
def _dot(row: np.ndarray, vector: Vector) -> float:
    return row[0] * vector[0] + row[1] * vector[1] + row[2] * vector[2]


@inlined
def _span(places: Lanes, size: int) -> tuple[int, int]:
    """The pixels from the least to the greatest place, with room for rounding, inside the frame."""
    return max(math.ceil(lanes.least(places) - 0.02), 0), min(math.floor(lanes.greatest(places) + 0.02) + 1, size)


@kernel
def _find(
    points: np.ndarray,
    eye: np.ndarray,
    to_pixels: np.ndarray,
    size: tuple[int, int],
    sides: np.ndarray,
    corners: np.ndarray,
    min_distance: float,
    status: np.ndarray,
    found: Candidates,
) -> int:
    """`sides` measure distance inside the frame's four side planes, in radii of the figure."""
    width, height = size
    x, y, z = lanes.load(corners, 0), lanes.load(corners, lanes.WIDTH), lanes.load(corners, 2 * lanes.WIDTH)
    count = 0
    for waypoint in range(len(points)):
        offset = points[waypoint, 0] - eye[0], points[waypoint, 1] - eye[1], points[waypoint, 2] - eye[2]
        too_near = offset[0] ** 2 + offset[1] ** 2 + offset[2] ** 2 < min_distance**2
        status[waypoint] = Status.TOO_NEAR if too_near else Status.OUTSIDE
        inside = min(_dot(sides[0], offset), _dot(sides[1], offset), _dot(sides[2], offset), _dot(sides[3], offset))
        if too_near or inside < -1:
            continue
        offset = offset[0], offset[1], offset[2] + (SOLE_GAP if offset[2] > 0 else 0)
        matrix = figure_to_pixels(to_pixels, offset)
        across, down, depth = (
            transform(matrix[0], x, y, z),
            transform(matrix[1], x, y, z),
            transform(matrix[2], x, y, z),
        )
        if not (
            lanes.to_bits(across > depth * -0.5)
            and lanes.to_bits(across < depth * (width - 0.5))
            and lanes.to_bits(down > depth * -0.5)
            and lanes.to_bits(down < depth * (height - 0.5))
            and lanes.to_bits(depth > 0)
        ):
            continue
        if lanes.least(depth) < NEAR:
            status[waypoint] = Status.TOO_NEAR
            continue
        status[waypoint] = Status.HIDDEN
        left, right = _span(across / depth, width)
        top, bottom = _span(down / depth, height)
        if left < right and top < bottom:
            found.waypoints[count], found.nearest[count] = waypoint, lanes.least(depth)
            found.offsets[count, 0], found.offsets[count, 1], found.offsets[count, 2] = offset
            box = found.boxes[count]
            box[0], box[1], box[2], box[3] = left, top, right, bottom
            count += 1
    return count
