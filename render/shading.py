"""How the figure is turned and lit at a waypoint. The fast method, the reference and targets all use this."""

import math

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.lanes import WIDTH, Lanes
from gazecast.scenes.figure import Figure
from gazecast.scenes.lighting import Lighting

CORNERS, NORMAL, COLOUR, CLOSED, FIELDS = 0, 9, 12, 15, 16
"""Where each value lies in a block of the facet table."""
UNSEEN = -1.0
"""The colour of a facet at the back of a closed shell."""

Vector = tuple[float, float, float]


def facet_table(figure: Figure) -> np.ndarray:
    """float32 (blocks, FIELDS, WIDTH): the figure in blocks of sixteen facets."""
    first, second, third = figure.corners.astype(np.float64).swapaxes(0, 1)
    normals = np.cross(second - first, third - first)
    normals /= np.linalg.norm(normals, axis=1, keepdims=True) + 1e-30
    rows = np.column_stack([figure.corners.reshape(-1, 9), normals, figure.colours, figure.closed])
    never_seen = np.concatenate([np.tile(first[0], 3), np.zeros(6), [True]])
    rows = np.vstack([rows, np.tile(never_seen, (-len(rows) % WIDTH, 1))])
    table = lanes.aligned_zeros(len(rows) // WIDTH, FIELDS, WIDTH)
    table[:] = rows.reshape(-1, WIDTH, FIELDS).swapaxes(1, 2)
    return table


def light_table(lighting: Lighting) -> np.ndarray:
    """(3, 3): the ambient colour, the sun's colour and the direction to the sun."""
    return np.array([lighting.ambient, lighting.sun, lighting.to_sun], np.float64)


def lit_facets(figure: Figure, offset: np.ndarray, lighting: Lighting) -> tuple[np.ndarray, np.ndarray]:
    """The facets that can be seen of a figure at `offset` from the eye: corners from the eye, and RGBA bytes."""
    table = facet_table(figure)
    packed = np.empty(len(table) * WIDTH, np.float32)
    _shade_all(table, tuple(offset), light_table(lighting), packed)
    seen = np.flatnonzero(packed != UNSEEN)
    x, y = back_direction(tuple(offset))
    corners = figure.corners[seen] @ np.array([[y, -x, 0], [x, y, 0], [0, 0, 1]]) + offset
    return corners.astype(np.float32), packed[seen].astype("<u4").view(np.uint8).reshape(-1, 4)


@kernel
def back_direction(offset: Vector) -> tuple[float, float]:
    """Where the figure's +Y points in plan when it faces the observer."""
    distance = math.sqrt(offset[0] ** 2 + offset[1] ** 2)
    return (offset[0] / distance, offset[1] / distance) if distance > 1e-9 else (0.0, 1.0)


@inlined
def in_figure_axes(vector: Vector, back: tuple[float, float]) -> Vector:
    return vector[0] * back[1] - vector[1] * back[0], vector[0] * back[0] + vector[1] * back[1], vector[2]


@inlined
def field(table: np.ndarray, block: int, number: int) -> Lanes:
    return lanes.load(table, (block * FIELDS + number) * WIDTH)


@inlined
def shade(table: np.ndarray, block: int, offset: Vector, to_sun: Vector, light: np.ndarray) -> Lanes:
    """The packed colours of one block of facets. `offset` and `to_sun` are in the figure's axes.

    As in the level's shader, the side that is seen is the one that is lit.
    """
    towards_eye = towards_sun = colour = lanes.spread(0)
    for axis in range(3):
        normal = field(table, block, NORMAL + axis)
        towards_eye -= normal * (field(table, block, CORNERS + axis) + offset[axis])
        towards_sun += normal * to_sun[axis]
    front = towards_eye > 0
    sunlight = lanes.maximum(lanes.where(front, towards_sun, 0 - towards_sun), 0)
    for channel in range(2, -1, -1):
        lit = field(table, block, COLOUR + channel) * lanes.multiply_add(sunlight, light[1, channel], light[0, channel])
        colour = lanes.multiply_add(colour, 256, lanes.rint(lanes.minimum(lit, 255)))
    return lanes.where(front | (field(table, block, CLOSED) == 0), colour, UNSEEN)


@inlined
def offset_and_sun(offset: Vector, light: np.ndarray) -> tuple[Vector, Vector]:
    """What `shade` needs to know of a figure at `offset` from the eye."""
    back = back_direction(offset)
    return in_figure_axes(offset, back), in_figure_axes((light[2, 0], light[2, 1], light[2, 2]), back)


@kernel
def _shade_all(table: np.ndarray, offset: Vector, light: np.ndarray, packed: np.ndarray) -> None:
    own_offset, to_sun = offset_and_sun(offset, light)
    for block in range(len(table)):
        lanes.store(packed, block * WIDTH, shade(table, block, own_offset, to_sun, light))
