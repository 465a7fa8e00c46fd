"""Collects quadrilaterals drawn in nested local frames, and turns them into parts."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import Self

import numpy as np

from gazecast.assets.parts import Part
from gazecast.assets.town.paints import SURFACES, Paint, material

Point = tuple[float, float, float]
Span = tuple[float, float]


@dataclass(frozen=True)
class Mesh:
    """A named place to draw in. Those made by `at` share their parent's list of faces.

    Faces run anticlockwise seen from outside. A shade multiplies the paint; a pair of shades runs from bottom to top.
    """

    node: str = ""
    to_world: np.ndarray = field(default_factory=lambda: np.eye(4))
    faces: list[tuple] = field(default_factory=list)

    def at(self, x: float = 0, y: float = 0, z: float = 0, *, turn: float = 0, tilt: float = 0, name: str = "") -> Self:
        """A frame tilted about X, turned anticlockwise about Z (degrees) and moved. A name makes it a child node."""
        cos, sin = math.cos(math.radians(turn)), math.sin(math.radians(turn))
        upright, lean = math.cos(math.radians(tilt)), math.sin(math.radians(tilt))
        step = [[cos, -sin * upright, sin * lean, x], [sin, cos * upright, -cos * lean, y], [0, lean, upright, z]]
        node = f"{self.node}/{name}".strip("/")
        return replace(self, node=node, to_world=self.to_world @ [*step, [0, 0, 0, 1]])

    def sides(self, width: float, depth: float) -> list[tuple[Self, float]]:
        """The front, right, back and left of a rectangle, with their lengths. X runs along each, and Y inwards."""
        corners = [(0, 0, width), (width, 0, depth), (width, depth, width), (0, depth, depth)]
        return [(self.at(x, y, turn=90 * side), length) for side, (x, y, length) in enumerate(corners)]

    def quad(
        self, paint: Paint, a: Point, b: Point, c: Point, d: Point, shade: Span = (1, 1), smooth: bool = False
    ) -> None:
        """A face whose bottom edge is `a` to `b`. It is a triangle if `c` and `d` are the same."""
        self.faces.append((self, paint.surface, (*a, *b, *c, *d, *paint[1:], *shade, smooth)))

    def panel(self, paint: Paint, x: Span, y: float, z: Span, shade: Span = (1, 1)) -> None:
        """An upright rectangle that faces -Y."""
        self.quad(paint, (x[0], y, z[0]), (x[1], y, z[0]), (x[1], y, z[1]), (x[0], y, z[1]), shade)

    def sheet(self, paint: Paint, x: Span, y: Span, z: float, shade: float = 1) -> None:
        """A level rectangle."""
        self.quad(paint, (x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z), (shade, shade))

    def box(self, paint: Paint, x: Span, y: Span, z: Span, shade: Span = (1, 1)) -> None:
        """A block. One that starts at or below z = 0 stands on something, and has no underside."""
        self.loft(paint, [rectangle(x, y, z[0]), rectangle(x, y, z[1])], shade)
        self.sheet(paint, x, y, z[1], shade[1])
        if z[0] > 0:
            self.sheet(paint, x, y[::-1], z[0], shade[0])

    def loft(self, paint: Paint, rings: Sequence[Sequence[Point]], shade: Span = (1, 1), smooth: bool = False) -> None:
        """An open tube through rings that have equal numbers of points."""
        step = (shade[1] - shade[0]) / (len(rings) - 1)
        for band, (lower, upper) in enumerate(pairwise(rings)):
            shades = (shade[0] + step * band, shade[0] + step * (band + 1))
            for index in range(len(lower)):
                self.quad(paint, lower[index - 1], lower[index], upper[index], upper[index - 1], shades, smooth)

    def lathe(
        self, paint: Paint, profile: Sequence[Span], sides: int = 8, shade: Span = (1, 1), smooth: bool = True
    ) -> None:
        """Spins a profile of (radius, z) about the Z axis."""
        angles = [(side + 0.5) * math.tau / sides for side in range(sides)]
        self.loft(paint, [[(r * math.cos(a), r * math.sin(a), z) for a in angles] for r, z in profile], shade, smooth)

    def moulding(self, paint: Paint, x: Span, y: Span, profile: Sequence[Span], shade: Span = (1, 1)) -> None:
        """Runs a profile of (distance outwards, z) round a rectangle, with mitred corners."""
        self.loft(paint, [rectangle(grown(x, out), grown(y, out), z) for out, z in profile], shade)

    def rod(self, paint: Paint, start: Point, end: Point, radius: float, taper: float = 1, sides: int = 4) -> None:
        """An open tube between two points."""
        x, y, z = (to - origin for origin, to in zip(start, end, strict=True))
        along = self.at(
            *start, turn=math.degrees(math.atan2(x, -y)), tilt=math.degrees(math.atan2(math.hypot(x, y), z))
        )
        along.lathe(paint, [(radius, 0), (radius * taper, math.hypot(x, y, z))], sides, smooth=sides > 4)


def rectangle(x: Span, y: Span, z: float) -> list[Point]:
    return [(x[0], y[0], z), (x[1], y[0], z), (x[1], y[1], z), (x[0], y[1], z)]


def grown(span: Span, margin: float) -> Span:
    return span[0] - margin, span[1] + margin


def about(centre: float, length: float) -> Span:
    return centre - length / 2, centre + length / 2


@dataclass(frozen=True)
class Quads:
    """A mesh's faces in the world, as arrays.

    Attributes:
        owners: each face's node and surface.
        corners, colours: float (faces, 4, 3).
        grain: float (faces, 3), the direction in which a texture runs across a level face.
        smooth: bool (faces,), lit as part of a curved surface.
    """

    owners: list[tuple[str, str]]
    corners: np.ndarray
    colours: np.ndarray
    grain: np.ndarray
    smooth: np.ndarray

    @classmethod
    def of(cls, mesh: Mesh) -> Self:
        frames, surfaces, numbers = zip(*mesh.faces, strict=True)
        local, tints, shades, smooth = np.split(np.array(numbers), [12, 15, 17], axis=1)
        to_world = np.array([frame.to_world for frame in frames])
        return cls(
            owners=[(frame.node, surface) for frame, surface in zip(frames, surfaces, strict=True)],
            corners=local.reshape(-1, 4, 3) @ to_world[:, :3, :3].transpose(0, 2, 1) + to_world[:, None, :3, 3],
            colours=tints[:, None] / 255 * shades.repeat(2, axis=1)[..., None],
            grain=to_world[:, :3, 0],
            smooth=smooth[:, 0] > 0,
        )

    def normals(self) -> np.ndarray:
        """float (faces, 4, 3): unit normals, shared between smooth faces that meet."""
        flat = _unit(np.cross(self.corners[:, 2] - self.corners[:, 0], self.corners[:, 3] - self.corners[:, 1]))
        normals = flat[:, None].repeat(4, axis=1)
        millimetres = np.rint(self.corners[self.smooth] * 1000 + 0.123).astype(np.int64)
        _, vertex = np.unique(millimetres @ [1 << 42, 1 << 21, 1], return_inverse=True)
        sums = np.zeros((vertex.size, 3))
        np.add.at(sums, vertex, normals[self.smooth])
        normals[self.smooth] = _unit(sums[vertex])
        return normals

    def parts(self) -> list[Part]:
        """One part for each node and surface."""
        halves = np.array([[0, 1, 2], [0, 2, 3]])
        edges = self.corners[:, 1:] - self.corners[:, :1]
        areas = np.cross(edges[:, :2], edges[:, 1:])
        has_area = np.linalg.norm(areas, axis=-1) > 1e-8
        normals, uvs = self.normals(), self._uvs(_unit(areas.sum(axis=1)))
        rgba = np.pad(np.clip(self.colours, 0, 1), [(0, 0), (0, 0), (0, 1)], constant_values=1)

        groups: dict[tuple[str, str], list[int]] = {}
        for face, owner in enumerate(self.owners):
            groups.setdefault(owner, []).append(face)
        materials = {surface: material(surface) for surface in {surface for _, surface in groups}}
        return [
            Part(
                node,
                self.corners[faces].reshape(-1, 3),
                (4 * np.arange(len(faces))[:, None, None] + halves)[has_area[faces]],
                materials[surface],
                normals[faces].reshape(-1, 3) if self.smooth[faces].any() else None,
                uvs[faces].reshape(-1, 2),
                rgba[faces].reshape(-1, 4),
            )
            for (node, surface), faces in ((owner, np.array(faces)) for owner, faces in groups.items())
        ]

    def _uvs(self, normals: np.ndarray) -> np.ndarray:
        """Projects textures onto each face's plane, so that they run on unbroken from one face to the next."""
        across = np.where(np.abs(normals[:, 2:]) > 0.999, self.grain, _unit(np.cross([0, 0, 1], normals)))
        in_metres = self.corners @ np.stack([across, np.cross(normals, across)], axis=-1)
        surfaces = [SURFACES[surface] for _, surface in self.owners]
        draped = np.array([surface.draped for surface in surfaces])
        # Spread outwards with height, or steep hillsides would be streaked.
        in_metres[draped] = self.corners[draped, :, :2] * (1 + self.corners[draped, :, 2:] / 120)
        repeat = np.array([surface.metres for surface in surfaces])[:, None, None]
        return np.where(repeat > 0, in_metres / np.where(repeat > 0, repeat, 1), [(0, 0), (1, 0), (1, 1), (0, 1)])


def _unit(vectors: np.ndarray) -> np.ndarray:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=-1, keepdims=True), 1e-12)
