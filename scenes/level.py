"""A level as plain arrays, which rays and rendering share."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np

from gazecast.assets.parts import Material, Part

MAX_COORDINATE = 1e9
"""Metres. Beyond this a coordinate is damage and not a place, and squared areas overflow float32."""


@dataclass(frozen=True, eq=False, repr=False)
class Level:
    """Triangles in metres with Z up, and how they look. Make one with `load_level`.

    Attributes:
        origin: float64 (3,). A world position is `origin + positions`, which keeps survey coordinates exact.
        positions: float32 (vertices, 3).
        normals: float32 (vertices, 3); zero where a triangle is lit flat.
        uvs: float32 (vertices, 2).
        colours: uint8 (vertices, 4).
        triangles: int32 (triangles, 3).
        material_ids, node_ids: int32 (triangles,), each triangle's place in `materials` and `nodes`.
        passable: bool (triangles,), drawn but no obstacle and no floor.
        no_walk: bool (triangles,), an obstacle but no floor.
        files: every file that was read, the level's own first.
        missing_textures: textures that the level names but that could not be found or read.
    """

    name: str
    origin: np.ndarray
    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    colours: np.ndarray
    triangles: np.ndarray
    material_ids: np.ndarray
    node_ids: np.ndarray
    materials: tuple[Material, ...]
    nodes: tuple[str, ...]
    passable: np.ndarray
    no_walk: np.ndarray
    files: tuple[Path, ...] = ()
    missing_textures: tuple[str, ...] = ()

    @classmethod
    def from_parts(cls, parts: Sequence[Part], name: str = "level") -> Self:
        """Joins parts whose positions are in world coordinates."""
        vertex_counts = [len(part.positions) for part in parts]
        triangle_counts = [len(part.triangles) for part in parts]
        firsts = np.cumsum([0, *vertex_counts])
        materials = {material: index for index, material in enumerate(dict.fromkeys(p.material for p in parts))}
        nodes = {node: index for index, node in enumerate(dict.fromkeys(part.node for part in parts))}

        world = np.concatenate([part.positions for part in parts], dtype=np.float64)
        # The median, because one stray object moves the bounds' centre far from everything else.
        origin = np.round(np.median(world[:: len(world) // 10_000 + 1], axis=0))
        normals = np.zeros((len(world), 3), np.float32)
        uvs = np.zeros((len(world), 2), np.float32)
        colours = np.full((len(world), 4), 255, np.uint8)
        for part, first, end in zip(parts, firsts, firsts[1:], strict=False):
            if part.normals is not None:
                normals[first:end] = part.normals
            if part.uvs is not None:
                uvs[first:end] = part.uvs
            if part.colours is not None:
                colours[first:end] = np.rint(np.clip(part.colours, 0, 1) * 255)
        triangles = [part.triangles.astype(np.int32) + int(first) for part, first in zip(parts, firsts, strict=False)]
        return cls(
            name=name,
            origin=origin,
            positions=(world - origin).astype(np.float32),
            normals=normals,
            uvs=uvs,
            colours=colours,
            triangles=np.concatenate(triangles),
            material_ids=np.repeat(np.array([materials[part.material] for part in parts], np.int32), triangle_counts),
            node_ids=np.repeat(np.array([nodes[part.node] for part in parts], np.int32), triangle_counts),
            materials=tuple(materials),
            nodes=tuple(nodes),
            passable=np.zeros(sum(triangle_counts), bool),
            no_walk=np.zeros(sum(triangle_counts), bool),
        )

    @property
    def corners(self) -> np.ndarray:
        """float32 (triangles, 3, 3): each triangle's corners, relative to `origin`."""
        return self.positions[self.triangles]

    @cached_property
    def area_vectors(self) -> np.ndarray:
        """float32 (triangles, 3): each triangle's normal, as long as its area in square metres."""
        first, second, third = (self.positions[self.triangles[:, corner]] for corner in range(3))
        return np.cross(second - first, third - first) / 2

    @property
    def area(self) -> float:
        """The area of all triangles, in square metres."""
        return float(np.linalg.norm(self.area_vectors, axis=1).sum(dtype=np.float64))

    @cached_property
    def bounds(self) -> np.ndarray:
        """float64 (2, 3): the low and the high corner in the world."""
        used = np.zeros(len(self.positions), bool)
        used[self.triangles] = True
        positions = self.positions[used]
        return self.origin + np.array([positions.min(axis=0), positions.max(axis=0)])

    @property
    def textures(self) -> list[np.ndarray]:
        """The distinct pictures that the materials use."""
        return list({id(m.texture): m.texture for m in self.materials if m.texture is not None}.values())

    def __repr__(self) -> str:
        return f"Level({self.name!r}, {len(self.triangles):,} triangles)"
