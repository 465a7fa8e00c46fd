"""Turns a scene graph into parts in the world."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from functools import cache

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import check_triangle_count
from gazecast.scenes.readers.model import Node
from gazecast.scenes.readers.transforms import for_normals, mirrors

# Exchange formats have no word for these, so Unreal, Unity and Godot go by a node's name.
COLLISION_ONLY = re.compile(r"^U(CX|BX|CP|SP)_|-(conv)?colonly$")
LEVEL_OF_DETAIL = re.compile(r"(.*)_LOD(\d+)", re.IGNORECASE)


def place(root: Node, to_world: np.ndarray) -> list[Part]:
    """Every instance of every part that is drawn, in world coordinates and named after its nodes."""
    children = cache(_drawn_children)

    @cache
    def triangle_count(node: Node) -> int:
        own = sum(len(part.triangles) for part in node.parts)
        return node.matrix.size // 16 * (own + sum(map(triangle_count, children(node))))

    # Counted first, because a small file can nest instances into more than memory holds.
    check_triangle_count(triangle_count(root))
    instances: dict[Part, list[tuple[str, np.ndarray]]] = defaultdict(list)
    waiting = [(root, "", to_world[None])]
    while waiting:
        node, path, outer = waiting.pop()
        if triangle_count(node):
            path = "/".join(filter(None, [path, node.name]))
            matrices = (outer[:, None] @ node.matrix.reshape(-1, 4, 4)).reshape(-1, 4, 4)
            for part in node.parts:
                instances[part].append((path, matrices))
            waiting += [(child, path, matrices) for child in reversed(children(node))]
    return [copy for part, places in instances.items() if len(part.triangles) for copy in _copies(part, places)]


def _drawn_children(node: Node) -> list[Node]:
    details = {child: found for child in node.children if (found := LEVEL_OF_DETAIL.fullmatch(child.name))}
    finest = {found[1] for found in details.values() if int(found[2]) == 0}
    coarse = {child for child, found in details.items() if int(found[2]) > 0 and found[1] in finest}
    return [child for child in node.children if child not in coarse and not COLLISION_ONLY.search(child.name)]


def _copies(part: Part, places: list[tuple[str, np.ndarray]]) -> Iterator[Part]:
    """One part for each node path, all transformed in one step."""
    matrices = np.concatenate([matrices for _, matrices in places])
    positions = _turned(part.positions, matrices[:, :3, :3])
    positions += matrices[:, None, :3, 3]
    normals = None
    if part.normals is not None:
        normals = _turned(part.normals, for_normals(matrices).astype(np.float32))
        normals /= np.maximum(np.sqrt(np.einsum("cvi,cvi->cv", normals, normals)), 1e-30)[..., None]
    windings = np.array([part.triangles, part.triangles[:, ::-1]]) if (flip := mirrors(matrices)).any() else None
    end = 0
    for path, own in places:
        count = len(own)
        rows, end = slice(end, end + count), end + count
        triangles = part.triangles[None] if windings is None else windings[flip[rows].astype(int)]
        if count > 1:
            triangles = triangles + (np.arange(count, dtype=np.int32) * len(part.positions))[:, None, None]
        yield replace(
            part,
            node=path,
            positions=positions[rows].reshape(-1, 3),
            triangles=triangles.reshape(-1, 3),
            normals=None if normals is None else normals[rows].reshape(-1, 3),
            uvs=_repeated(part.uvs, count),
            colours=_repeated(part.colours, count),
        )


def _turned(vectors: np.ndarray, matrices: np.ndarray) -> np.ndarray:
    """(copies, vectors, 3). NumPy is three times as fast on contiguous arrays of one type."""
    return np.ascontiguousarray(vectors, matrices.dtype) @ np.ascontiguousarray(matrices.swapaxes(1, 2))


def _repeated(values: np.ndarray | None, count: int) -> np.ndarray | None:
    return values if values is None or count == 1 else np.tile(values, (count, 1))
