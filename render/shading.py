"""How the figure is turned and lit at a waypoint. The fast method, the reference and targets all use this."""

import math
from typing import Any, NamedTuple

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.lanes import WIDTH, Lanes
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.shadows import ShadowMaps, is_sunlit

CORNERS, NORMAL, COLOUR, CLOSED, FIELDS = 0, 9, 12, 15, 16
"""Where each value lies in a block of the facet table."""
UNSEEN = -1.0
"""The colour of a facet at the back of a closed shell."""

MIDDLE_HEIGHT = 0.9
"""Metres above the feet. The whole figure is fogged as that point is."""

Vector = tuple[float, float, float]


class Light(NamedTuple):
    """A frame's lighting as the compiled code needs it."""

    ambient: Vector
    sun: Vector
    to_sun: Vector
    fog: Vector
    extinction: float
    shadows: ShadowMaps


class Setting(NamedTuple):
    """What `shade` needs to know of one figure. The vectors are in its own axes."""

    offset: Vector
    to_sun: Vector
    clear: float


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


def light_of(frame: Frame) -> Light:
    lighting = frame.lighting
    vectors: Any = (tuple(map(float, v)) for v in (lighting.ambient, lighting.sun, lighting.to_sun, lighting.horizon))
    return Light._make((*vectors, lighting.extinction, frame.shadows))


def all_sunlit(table: np.ndarray) -> np.ndarray:
    """float32, a 1 for each facet."""
    return lanes.aligned_zeros(len(table) * WIDTH) + np.float32(1)


def lit_facets(figure: Figure, offset: np.ndarray, light: Light) -> tuple[np.ndarray, np.ndarray]:
    """The facets that can be seen of a figure at `offset` from the eye: corners from the eye, and RGBA bytes."""
    table = facet_table(figure)
    packed = np.empty(len(table) * WIDTH, np.float32)
    _shade_all(table, tuple(offset), light, all_sunlit(table), packed)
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


@kernel
def transmittance(extinction: float, distance: float) -> float:
    """The share of a colour that comes through fog."""
    return math.exp(-extinction * distance) if extinction else 1.0


@inlined
def shade(table: np.ndarray, block: int, setting: Setting, light: Light, sunlit: np.ndarray) -> Lanes:
    """The packed colours of one block of facets. As in the level's shader, the side that is seen is the one lit."""
    towards_eye = towards_sun = colour = lanes.spread(0)
    for axis in range(3):
        normal = field(table, block, NORMAL + axis)
        towards_eye -= normal * (field(table, block, CORNERS + axis) + setting.offset[axis])
        towards_sun += normal * setting.to_sun[axis]
    front = towards_eye > 0
    sunlight = lanes.maximum(lanes.where(front, towards_sun, 0 - towards_sun), 0) * lanes.load(sunlit, block * WIDTH)
    for channel in range(2, -1, -1):
        strength = lanes.multiply_add(sunlight, light.sun[channel], light.ambient[channel])
        lit = lanes.minimum(field(table, block, COLOUR + channel) * strength, 255)
        fogged = lanes.multiply_add(lit, setting.clear, light.fog[channel] * (1 - setting.clear))
        colour = lanes.multiply_add(colour, 256, lanes.rint(fogged))
    return lanes.where(front | (field(table, block, CLOSED) == 0), colour, UNSEEN)


@inlined
def setting_of(table: np.ndarray, offset: Vector, light: Light, sunlit: np.ndarray) -> Setting:
    """For a figure at `offset` from the eye. With shadows, it also fills `sunlit`, by each facet's middle."""
    back = back_direction(offset)
    for facet in range(len(sunlit) if len(light.shadows.depths) else 0):
        corners = table[facet // WIDTH, CORNERS:, facet % WIDTH]
        x, y = (corners[0] + corners[3] + corners[6]) / 3, (corners[1] + corners[4] + corners[7]) / 3
        z = offset[2] + (corners[2] + corners[5] + corners[8]) / 3
        x, y = offset[0] + x * back[1] + y * back[0], offset[1] - x * back[0] + y * back[1]
        sunlit[facet] = is_sunlit(light.shadows, x, y, z)
    distance = math.sqrt(offset[0] ** 2 + offset[1] ** 2 + (offset[2] + MIDDLE_HEIGHT) ** 2)
    clear = transmittance(light.extinction, distance)
    return Setting(in_figure_axes(offset, back), in_figure_axes(light.to_sun, back), clear)


@kernel
def _shade_all(table: np.ndarray, offset: Vector, light: Light, sunlit: np.ndarray, packed: np.ndarray) -> None:
    setting = setting_of(table, offset, light, sunlit)
    for block in range(len(table)):
        lanes.store(packed, block * WIDTH, shade(table, block, setting, light, sunlit))
