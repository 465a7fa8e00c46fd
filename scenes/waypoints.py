"""The places where a person could stand, and the links that can be walked between them."""

from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Self

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.checks import positive
from gazecast.maps.errors import InputError
from gazecast.scenes.level import MAX_COORDINATE
from gazecast.scenes.tables.points import read_points
from gazecast.scenes.tables.writing import write_table

if TYPE_CHECKING:
    import networkx

MAX_WAYPOINTS = 5_000_000


@dataclass(frozen=True, eq=False, repr=False)
class Waypoints:
    """Made by `explore`, by `Waypoints.load`, or from any points: `Waypoints([(0, 20, 0), (3, 20, 0)])`.

    Attributes:
        points: float64 (n, 3), world points on the floor.
        links: integer (m, 2), rows of `points`; each link once.
        starts: (s, 3), where the walk began in each separate region.
        step: metres between neighbours.
        notes: what the explorer has to say about the walk.
    """

    points: np.ndarray
    links: np.ndarray = field(default_factory=lambda: np.empty((0, 2), np.int32))
    starts: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
    step: float = 0.5
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "points", as_points(self.points, "Waypoints"))
        object.__setattr__(self, "starts", as_points(self.starts, "starts"))
        positive(self.step, "step")
        links = np.asarray(self.links) if len(self.links) else np.empty((0, 2), np.int32)
        if links.shape[1:] != (2,) or links.dtype.kind not in "iu" or ((links < 0) | (links >= len(self))).any():
            raise InputError(f"A link is two row numbers of the {len(self):,} waypoints, from 0.")
        object.__setattr__(self, "links", links)

    @cached_property
    def graph(self) -> "networkx.Graph[int]":
        """Nodes are rows of `points`, with `x`, `y` and `z`; edges have a `length` in metres."""
        import networkx

        graph: networkx.Graph[int] = networkx.Graph()
        graph.add_nodes_from((row, {"x": x, "y": y, "z": z}) for row, (x, y, z) in enumerate(self.points.tolist()))
        lengths = np.linalg.norm(self.points[self.links[:, 0]] - self.points[self.links[:, 1]], axis=1)
        graph.add_weighted_edges_from(zip(*self.links.T.tolist(), lengths.tolist(), strict=True), weight="length")
        return graph

    def nearest(self, point: ArrayLike) -> int:
        """The row of the waypoint nearest to a world point."""
        return int(np.linalg.norm(self.points - as_points(point, "nearest"), axis=1).argmin())

    def save(self, path: str | PathLike[str]) -> None:
        """Writes the points as CSV."""
        write_table(path, dict(zip("xyz", self.points.T, strict=True)))

    def save_links(self, path: str | PathLike[str]) -> None:
        write_table(path, dict(zip("ab", self.links.T, strict=True)))

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        """Reads the columns x, y and z of a table, in metres."""
        return cls(as_points(read_points(Path(path), MAX_WAYPOINTS), str(path)))

    def __len__(self) -> int:
        return len(self.points)

    def __repr__(self) -> str:
        return f"Waypoints({len(self):,} points, {len(self.links):,} links)"


def as_points(values: ArrayLike, name: str) -> np.ndarray:
    """One point or many as float64 (n, 3). `name` tells the user which input is wrong."""
    try:
        points = np.ascontiguousarray(np.atleast_2d(values) if np.size(values) else np.empty((0, 3)), np.float64)
    except (TypeError, ValueError):
        points = np.empty(0)
    if points.shape[1:] != (3,) or not (np.abs(points) <= MAX_COORDINATE).all():
        raise InputError(f"{name}: a point is three numbers, X,Y,Z, each between -1e9 and 1e9 metres.")
    return points


def spelt(point: ArrayLike) -> str:
    """A point as the command line takes it, to the centimetre."""
    return ",".join(
        np.format_float_positional(value, trim="-") for value in np.round(np.asarray(point, float), 2) + 0.0
    )
