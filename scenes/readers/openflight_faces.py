"""Turns the faces and meshes of one OpenFlight node into parts."""

from collections.abc import Iterator

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.openflight_palettes import Palettes
from gazecast.scenes.readers.openflight_records import Op, Record
from gazecast.scenes.readers.polygons import check_indices, fan, strip, triangulate

FACE_BYTES = 80
FACE = np.dtype(
    {
        "names": ["draw", "white", "texture", "material", "transparency", "flags", "light", "packed", "index"],
        "formats": ["i1", "i1", ">i2", ">i2", ">u2", ">u4", "u1", ">u4", ">u4"],
        "offsets": [18, 19, 28, 30, 40, 44, 48, 56, 68],
        "itemsize": FACE_BYTES,
    }
)
SOLID = (0, 1, 4)
"""The other ways of drawing a face are wireframes and lights."""
NO_COLOUR, PACKED_COLOUR, HIDDEN = 1 << 30, 1 << 28, 1 << 26
BY_VERTEX_COLOUR, LIT = (1, 3), (2, 3)
TRIANGLE_STRIP, TRIANGLE_FAN, QUAD_STRIP = 1, 2, 3


def face_parts(faces: list[Record], palettes: Palettes) -> Iterator[Part]:
    lists = [b"".join(map(_vertex_list, face.children)) for face in faces]
    offsets, indices = np.unique(np.frombuffer(b"".join(lists), ">i4").astype(np.int64), return_inverse=True)
    vertices = palettes.vertices(offsets)
    corners, owners = triangulate(vertices[:, :3], indices, np.array(list(map(len, lists))) // 4)
    return _parts(vertices, indices[corners], _fields([face.content for face in faces])[owners], palettes)


def mesh_parts(mesh: Record, palettes: Palettes) -> Iterator[Part]:
    pool = mesh.extra(Op.VERTEX_POOL)
    primitives = [child for child in mesh.children if child.code == Op.MESH_PRIMITIVE]
    if pool and primitives:
        vertices = palettes.pool(pool)
        triangles = np.concatenate([_primitive_triangles(each, vertices) for each in primitives])
        # A mesh has a face's fields, four bytes further on.
        yield from _parts(vertices, triangles, _fields([mesh.content[4:]]).repeat(len(triangles)), palettes)


def _vertex_list(record: Record) -> bytes:
    if record.code == Op.MORPH_VERTEX_LIST:
        return np.frombuffer(record.content, ">i4")[1::2].tobytes()
    return record.content[4:] if record.code == Op.VERTEX_LIST else b""


def _fields(contents: list[bytes]) -> np.ndarray:
    return np.frombuffer(b"".join(each[:FACE_BYTES].ljust(FACE_BYTES, b"\xff") for each in contents), FACE)


def _primitive_triangles(primitive: Record, vertices: np.ndarray) -> np.ndarray:
    kind, count = primitive.value(4, "h"), primitive.value(8, "I")
    indices = np.frombuffer(primitive.content, f">u{primitive.value(6, 'H')}", count, 12).astype(np.int64)
    check_indices(indices, len(vertices))
    if kind in (TRIANGLE_STRIP, QUAD_STRIP):
        return indices[strip(count)]
    return indices[fan(count) if kind == TRIANGLE_FAN else triangulate(vertices[:, :3], indices, np.array([count]))[0]]


def _parts(vertices: np.ndarray, triangles: np.ndarray, faces: np.ndarray, palettes: Palettes) -> Iterator[Part]:
    """`faces` has a row for each triangle."""
    drawn = np.isin(faces["draw"], SOLID) & (faces["flags"] & HIDDEN == 0)
    triangles, faces = triangles[drawn], faces[drawn]
    flat = palettes.colours(faces["packed"], faces["index"], faces["flags"] & PACKED_COLOUR > 0)
    flat[faces["flags"] & NO_COLOUR > 0] = 1
    by_vertex = np.isin(faces["light"], BY_VERTEX_COLOUR)[:, None] & ~np.isnan(vertices[:, 8])[triangles]
    white = (faces["white"] != 0) & (faces["texture"] >= 0)
    flat[white], by_vertex[white] = 1, False
    shades, shade = np.unique(flat, axis=0, return_inverse=True)
    mesh = Mesh(
        Indexed(vertices[:, :3], triangles),
        Indexed(vertices[:, 3:6], triangles),
        Indexed(vertices[:, 6:8], triangles),
        Indexed(np.vstack([shades, vertices[:, 8:]]), np.where(by_vertex, len(shades) + triangles, shade[:, None])),
    )
    # A material's colour is for lighting, so an unlit face shows it only for want of any other.
    blank = (flat == 1).all(axis=1) & ~by_vertex.any(axis=1) & (faces["texture"] < 0)
    tinted = np.isin(faces["light"], LIT) | blank
    looks = np.column_stack([faces["texture"], faces["material"], faces["transparency"], tinted])
    distinct, labels = np.unique(looks, axis=0, return_inverse=True)
    for label, piece in mesh.split(labels):
        yield piece.part(palettes.surface(*distinct[label].tolist()))
