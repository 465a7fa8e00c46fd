"""Reads PLY. trimesh refuses a binary file that mixes triangles and quads, which is what Blender writes."""

import re
import struct
from pathlib import Path
from typing import NamedTuple

import numpy as np

from gazecast.scenes.readers.binary import runs, values_at
from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.polygons import triangulate
from gazecast.scenes.readers.surfaces import OPAQUE, Picture, Surface, undescribed
from gazecast.scenes.text import decode_text

NAMES = {
    "b": "char int8",
    "B": "uchar uint8",
    "h": "short int16",
    "H": "ushort uint16",
    "i": "int int32",
    "I": "uint uint32",
    "f": "float float32",
    "d": "double float64",
}
TYPES = {name: code for code, names in NAMES.items() for name in names.split()}
Columns = dict[str, np.ndarray]


class Property(NamedTuple):
    name: str
    kind: str
    count_kind: str | None = None


class Element(NamedTuple):
    name: str
    rows: int
    properties: list[Property]


def read(path: Path) -> Model:
    content = path.read_bytes()
    header = re.match(rb"(?:\xef\xbb\xbf)?\s*ply\s.*?\send_header[ \t]*(?:\r\n|\n|\r)", content, re.DOTALL | re.I)
    if not header:
        raise Fault("it is cut off or is not a PLY file")
    text = decode_text(header[0])
    tables = _tables(text, content[header.end() :])
    vertices, faces = tables.get("vertex", {}), tables.get("face", {})
    index_name = next((name for name in ("vertex_indices", "vertex_index") if name in faces), None)
    if index_name is None:
        raise Fault("it is a point cloud, with no faces", "Make a mesh of it first")
    positions = np.column_stack([vertices[axis] for axis in "xyz"])
    indices = faces[index_name].astype(np.int64)
    corners, polygons = triangulate(positions, indices, faces[f"{index_name} count"])
    triangles = indices[corners]
    uvs = _first(vertices, triangles, "s t", "u v", "texture_u texture_v")
    if len(faces.get("texcoord", [])) == 2 * len(indices):
        uvs = Indexed(faces["texcoord"].reshape(-1, 2), corners)
    colours = _colours(vertices, triangles) or _colours(faces, np.repeat(polygons[:, None], 3, axis=1))
    mesh = Mesh(Indexed(positions, triangles), _first(vertices, triangles, "nx ny nz"), uvs, colours)
    names = re.findall(r"(?i)comment\s+texturefile\s+([^\r\n]*\S)", text) if uvs else []
    surfaces = [Surface(picture=Picture(name, path), cutoff=OPAQUE) for name in names]
    plain = undescribed(has_vertex_colours=colours is not None)
    labels = faces["texnumber"][polygons] if "texnumber" in faces else np.zeros(len(polygons))
    parts = [each.part(surfaces[label] if 0 <= label < len(names) else plain) for label, each in mesh.split(labels)]
    return Model(Node(parts=parts), "z")


def _first(columns: Columns, indices: np.ndarray, *spellings: str) -> Indexed | None:
    for names in map(str.split, spellings):
        if all(name in columns for name in names):
            return Indexed(np.column_stack([columns[name] for name in names]), indices)
    return None


def _colours(columns: Columns, indices: np.ndarray) -> Indexed | None:
    """Without alpha, which scanners use for other things."""
    found = _first(columns, indices, "red green blue", "r g b", "diffuse_red diffuse_green diffuse_blue")
    if found is None:
        return None
    highest = found.values.max(initial=0)
    full = 65535 if highest > 255 else 255 if highest > 1 or found.values.dtype.kind != "f" else 1
    return Indexed(found.values / np.float32(full), indices)


def _tables(header: str, body: bytes) -> dict[str, Columns]:
    elements: list[Element] = []
    order = None
    for words in map(str.split, header.lower().splitlines()):
        match words:
            case ["format", encoding, *_]:
                order = {"ascii": None, "binary_little_endian": "<", "binary_big_endian": ">"}[encoding]
            case ["element", name, rows]:
                elements.append(Element(name, int(rows), []))
                check_triangle_count(int(rows) if name == "face" else 0)
            case ["property", "list", count_kind, kind, name]:
                elements[-1].properties.append(Property(name, TYPES[kind], TYPES[count_kind]))
            case ["property", kind, name]:
                elements[-1].properties.append(Property(name, TYPES[kind]))
    if order is None:  # Text reads as a binary file in which every field is a double.
        body = np.fromstring(body, sep=" ").tobytes()
    tables, offset = {}, 0
    for element in elements:
        stored = [
            Property(name, order + kind if order else "=d", count_kind and (order + count_kind if order else "=d"))
            for name, kind, count_kind in element.properties
        ]
        if element.rows and stored:
            columns, offset = _columns(body, offset, element.rows, stored)
            tables[element.name] = columns
    return tables


def _columns(body: bytes, start: int, rows: int, properties: list[Property]) -> tuple[Columns, int]:
    """An element's values by name, with a list's lengths under "NAME count", and the offset of what follows."""
    offsets = _row_starts(body, start, rows, properties)
    columns = {}
    for name, kind, count_kind in properties:
        size = struct.calcsize(kind)
        if count_kind:
            counts = columns[f"{name} count"] = values_at(body, offsets, count_kind).astype(np.int64)
            offsets = offsets + struct.calcsize(count_kind)
            columns[name] = values_at(body, runs(offsets, counts, size), kind)
            offsets = offsets + counts * size
        else:
            columns[name] = values_at(body, offsets, kind)
            offsets = offsets + size
    return columns, int(offsets[-1])


def _row_starts(body: bytes, start: int, rows: int, properties: list[Property]) -> np.ndarray:
    """Assumes that rows are as long as the one before, and looks again only where that turns out wrong."""
    sizes = [(struct.calcsize(kind), struct.Struct(count) if count else None) for _, kind, count in properties]
    lengths: list[int] = []
    repeats: list[int] = []
    left, offset, streak = rows, start, 0
    while left > 0:
        end, counts = offset, []
        for size, counter in sizes:
            if counter and end + counter.size <= len(body):
                count = counter.unpack_from(body, end)[0]
                counts.append((end, counter.format, count))
                end += counter.size + size * max(int(count), 0)
            else:
                end += counter.size if counter else size
        if end > len(body):
            raise Fault(f"it is cut off, with {left:,} rows still to come")
        length, run = end - offset, 1
        streak = streak + 1 if lengths[-1:] == [length] else 0
        if streak > 32:  # Only a long run repays NumPy's overhead.
            steps = length * np.arange(max(1, min(left, 8 * streak, (len(body) - offset) // length)))
            same = np.ones(len(steps), bool)
            for place, kind, count in counts:
                same &= values_at(body, place + steps, kind) == count
            run = len(steps) if same.all() else max(1, int(same.argmin()))
            streak += run
        lengths.append(length)
        repeats.append(run)
        left, offset = left - run, offset + length * run
    each = np.repeat(lengths, repeats)
    return start + np.cumsum(each) - each
