"""The meshes of COLLADA files."""

from collections.abc import Iterator
from xml.etree.ElementTree import Element

import numpy as np

from gazecast.scenes.readers.collada_document import Document, numbers
from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.polygons import fan, strip, triangulate, with_holes

PRIMITIVES = ("triangles", "polylist", "polygons", "tristrips", "trifans")


def primitives(geometry: Element) -> Iterator[Element]:
    return (each for each in geometry.iterfind("mesh/*") if each.tag in PRIMITIVES and each.get("count") != "0")


def read_mesh(document: Document, primitive: Element, uv_set: str | None) -> Mesh:
    inputs = primitive.findall("input")
    stride = max(int(each.get("offset", 0)) for each in inputs) + 1
    columns: dict[str, tuple[str | None, int]] = {}
    for outer in sorted(inputs, key=lambda each: each.get("set") != uv_set):
        shared = outer.get("semantic") == "VERTEX"
        for each in document.need("vertices", outer.get("source")).iter("input") if shared else [outer]:
            columns.setdefault(each.get("semantic", ""), (each.get("source"), int(outer.get("offset", 0))))
    positions = document.table(columns["POSITION"][0])[:, :3].reshape(-1, 3)
    indices, corners = _triangles(primitive, stride, positions, columns["POSITION"][1])

    def attribute(semantic: str, width: int) -> Indexed | None:
        if semantic not in columns or document.find("source", columns[semantic][0]) is None:
            return None
        values, rows = document.table(columns[semantic][0]), indices[:, columns[semantic][1]][corners]
        # 3ds Max writes -1 for a corner that has no UV.
        return Indexed(values[:, :width], np.maximum(rows, 0)) if len(values) and values.shape[1] >= width else None

    return Mesh(
        Indexed(positions, indices[:, columns["POSITION"][1]][corners]),
        attribute("NORMAL", 3),
        attribute("TEXCOORD", 2),
        attribute("COLOR", 3),  # Without alpha, which holds blend weights more often than opacity.
    )


def _triangles(primitive: Element, stride: int, positions: np.ndarray, column: int) -> tuple[np.ndarray, np.ndarray]:
    """(corners, stride) indices, and (triangles, 3) rows of them."""
    lists = [numbers(each, np.int64).reshape(-1, stride) for each in primitive.findall("p")]
    sizes = np.array([len(each) for each in lists], np.int64)
    indices = np.concatenate([np.empty((0, stride), np.int64), *lists])
    if primitive.tag in ("tristrips", "trifans"):
        pattern = strip if primitive.tag == "tristrips" else fan
        runs = [pattern(size) + start for size, start in zip(sizes, np.cumsum(sizes) - sizes, strict=True)]
        return indices, np.concatenate([np.empty((0, 3), np.int64), *runs])
    if primitive.tag == "polylist":
        sizes = numbers(primitive.find("vcount"), np.int64)
    elif primitive.tag == "triangles":
        if len(indices) < 3 * int(primitive.get("count", 0)):
            raise Fault("a mesh has fewer triangles than it declares")
        sizes = np.full(len(indices) // 3, 3)
    corners = [triangulate(positions, indices[:, column], sizes)[0]]
    pieces, start = [indices], len(indices)
    for holed in primitive.iterfind("ph"):
        rings = [numbers(ring, np.int64).reshape(-1, stride) for ring in holed]
        corners.append(start + with_holes([positions[ring[:, column]] for ring in rings]))
        pieces += rings
        start += sum(map(len, rings))
    return np.concatenate(pieces), np.concatenate(corners)
