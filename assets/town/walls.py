"""Walls with holes in them. A wall runs along X from its frame's origin, faces -Y and is `THICKNESS` deep."""

import math
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from gazecast.assets.town.mesh import Mesh, Point, Span
from gazecast.assets.town.paints import Paint

THICKNESS = 0.3
SILL = 0.9
INDOORS = 0.48
"""The shade of rooms, which stands in for the shadow of their roofs."""


class Hole(NamedTuple):
    """An opening. The top of an arched one is a semicircle."""

    x: Span
    z: Span
    arched: bool = False

    def head(self, margin: float = 0, y: float = 0) -> list[Point]:
        """The top edge from left to right, grown by a margin."""
        (left, right), top = self.x, self.z[1]
        if not self.arched:
            return [(left - margin, y, top + margin), (right + margin, y, top + margin)]
        radius, angles = (right - left) / 2, [math.pi * step / 8 for step in range(9)]
        reach = radius + margin
        return [(left + radius - reach * math.cos(a), y, top - radius + reach * math.sin(a)) for a in angles]

    def outline(self, margin: float = 0, y: float = 0) -> list[Point]:
        """Up the left side, over the head and down the right side."""
        return [(self.x[0] - margin, y, self.z[0]), *self.head(margin, y), (self.x[1] + margin, y, self.z[0])]


class Band(NamedTuple):
    """A level strip of wall with one paint and one gradient of shade."""

    paint: Paint
    z: Span
    shade: Span = (1, 1)

    def shade_at(self, z: float) -> float:
        return self.shade[0] + (self.shade[1] - self.shade[0]) * (z - self.z[0]) / (self.z[1] - self.z[0])


def wall(mesh: Mesh, length: float, bands: Sequence[Band], holes: Sequence[Hole], lining: Paint | None = None) -> None:
    """Draws the outer face, and the inner one if it has a lining. Holes are in order from left to right."""
    _face(mesh, (0, length), 0, bands, holes)
    if lining:
        inner = Band(lining, (0, bands[-1].z[1]), (INDOORS, INDOORS * 0.7))
        _face(mesh, (THICKNESS, length - THICKNESS), THICKNESS, [inner], holes)


def _face(mesh: Mesh, x: Span, y: float, bands: Sequence[Band], holes: Sequence[Hole]) -> None:
    for band in bands:
        low, high = band.z
        cutting = [hole for hole in holes if hole.z[0] < high and hole.z[1] > low]
        edges = [x[0], *(edge for hole in cutting for edge in hole.x), x[1]]
        pieces = [(pier, band.z) for pier in zip(edges[::2], edges[1::2], strict=True)]
        pieces += [(hole.x, z) for hole in cutting for z in ((low, hole.z[0]), (hole.z[1], high)) if z[0] < z[1]]
        for span, z in pieces:
            mesh.panel(band.paint, span, y, z, (band.shade_at(z[0]), band.shade_at(z[1])))
        for hole in cutting:
            if hole.arched and hole.z[1] <= high:
                shade = (band.shade_at(hole.z[1]),) * 2
                for a, b in pairwise(hole.head(y=y)):
                    corner = (hole.x[a[0] + b[0] > sum(hole.x)], y, hole.z[1])
                    mesh.quad(band.paint, a, b, corner, corner, shade)


def reveal(mesh: Mesh, paint: Paint, hole: Hole, depth: float = THICKNESS, trim: float = 0.12) -> None:
    """Lines a hole to some depth, and frames it with a band of stone that stands proud of the wall."""
    front, back, outer = hole.outline(y=-0.04), hole.outline(y=depth), hole.outline(trim, y=-0.04)
    for this, following in pairwise(range(len(front))):
        mesh.quad(paint, front[this], back[this], back[following], front[following], (0.8, 0.8))
        mesh.quad(paint, front[this], front[following], outer[following], outer[this])


def plug(mesh: Mesh, paint: Paint, hole: Hole, y: float, shade: Span = (1, 1)) -> None:
    """Closes a hole with a flat leaf."""
    for (left, _, left_top), (right, _, right_top) in pairwise(hole.head()):
        mesh.quad(paint, (left, y, hole.z[0]), (right, y, hole.z[0]), (right, y, right_top), (left, y, left_top), shade)
