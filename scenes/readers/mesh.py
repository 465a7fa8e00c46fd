"""Triangles whose attributes each have their own indices, and the way from them to a `Part`."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import NamedTuple, Self

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.polygons import check_indices
from gazecast.scenes.readers.surfaces import Surface
from gazecast.scenes.readers.transforms import for_normals


class Indexed(NamedTuple):
    """Rows of values, and (triangles, 3) the row at each corner."""

    values: np.ndarray
    indices: np.ndarray


@dataclass(frozen=True, eq=False)
class Mesh:
    """Attributes as `Part` describes them, except that colours may lack alpha."""

    positions: Indexed
    normals: Indexed | None = None
    uvs: Indexed | None = None
    colours: Indexed | None = None

    def __post_init__(self) -> None:
        for kind, (values, indices) in self._attributes().items():
            check_indices(indices, len(values), kind.removesuffix("s").replace("position", "vertex"))

    def split(self, labels: np.ndarray) -> Iterator[tuple[int, "Mesh"]]:
        """Each distinct label, with the triangles that have it."""
        if len(labels) and (labels == labels[0]).all():
            yield int(labels[0]), self
        elif len(labels):
            order = np.argsort(labels, kind="stable")
            for rows in np.split(order, np.flatnonzero(np.diff(labels[order])) + 1):
                chosen = {kind: Indexed(each.values, each.indices[rows]) for kind, each in self._attributes().items()}
                yield int(labels[rows[0]]), Mesh(**chosen)

    def skinned(self, joints: np.ndarray, vertices: np.ndarray, followed: np.ndarray, weights: np.ndarray) -> Self:
        """The mesh when `vertices[i]` follows the (4, 4) matrix `joints[followed[i]]` with `weights[i]`."""
        positions, corners = self.positions
        blend = np.zeros((len(positions), 4, 4))
        np.add.at(blend, vertices, joints[followed] * weights[:, None, None])
        blend[blend[:, 3, 3] == 0] = np.eye(4)
        blend /= blend[:, 3:, 3:]
        moved = Indexed(np.einsum("vij,vj->vi", blend[:, :3, :3], positions) + blend[:, :3, 3], corners)
        if self.normals is None:
            return replace(self, positions=moved)
        vertex, rows = _weld([corners.ravel(), self.normals.indices.ravel()])
        turned = np.einsum("vij,vj->vi", for_normals(blend)[rows[0]], self.normals.values[rows[1]])
        return replace(self, positions=moved, normals=Indexed(turned, vertex.reshape(-1, 3)))

    def part(self, surface: Surface) -> Part:
        """One vertex for each combination of attributes that a corner uses, and no others."""
        attributes = self._attributes()
        vertex, rows = _weld([each.indices.ravel() for each in attributes.values()])
        values = {kind: each.values[used] for (kind, each), used in zip(attributes.items(), rows, strict=True)}
        positions = values.pop("positions")
        # Exporters leave NaN in the normals and UVs of degenerate faces, which does the level no harm.
        values = {kind: np.where(np.isfinite(each), each, 0).astype(np.float32) for kind, each in values.items()}
        if "uvs" in values and surface.uv_matrix is not None:
            values["uvs"] = values["uvs"] @ surface.uv_matrix[:, :2].T + surface.uv_matrix[:, 2]
        if "colours" in values and values["colours"].shape[1] == 3:
            values["colours"] = np.column_stack([values["colours"], np.ones(len(positions), np.float32)])
        return Part("", positions, vertex.reshape(-1, 3), surface, **values)

    def _attributes(self) -> dict[str, Indexed]:
        return {kind: each for kind, each in vars(self).items() if each is not None}


def _weld(columns: list[np.ndarray]) -> tuple[np.ndarray, list[np.ndarray]]:
    """Numbers the distinct rows of a table of indices. Returns each row's number, and the columns without repeats."""
    first, vertex = _distinct(columns[0])
    for column in columns[1:]:
        # Most meshes have one normal and one UV for each position, and those need no sorting.
        if not np.array_equal(column[first][vertex], column):
            first, vertex = _distinct(vertex.astype(np.int64) * (int(column.max()) + 1) + column)
    return vertex, [column[first] for column in columns]


def _distinct(keys: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A place in `keys` for each distinct key, and each key's rank among them."""
    if len(keys) and int(keys.max()) - int(keys.min()) < 4 * len(keys):
        offsets = keys - keys.min()
        place = np.full(int(offsets.max()) + 1, -1, np.int32)
        place[offsets] = np.arange(len(keys), dtype=np.int32)
        present = place >= 0
        return place[present], (np.cumsum(present, dtype=np.int32) - 1)[offsets]
    _, places, ranks = np.unique(keys, return_index=True, return_inverse=True)
    return places, ranks.astype(np.int32)
