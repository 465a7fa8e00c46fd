"""Reads Wavefront OBJ through tinyobjloader, and refuses what that would silently read as zero or skip."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

import numpy as np
import tinyobjloader

from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.mtl import read_materials, statement_name
from gazecast.scenes.readers.polygons import triangulate
from gazecast.scenes.readers.surfaces import undescribed
from gazecast.scenes.text import read_text

# Each starts with a line break, which the search skips to far faster than it tries "^" everywhere.
NAMING = re.compile(r"\n[ \t]*+(usemtl|mtllib|o|g)(?!\S)(.*)")
NUMBER = r"[ \t]++[-+]?+(?:[0-9]++\.?+[0-9]*+|\.[0-9]++)(?:[eE][-+]?+[0-9]++)?+"
BAD_VERTEX = re.compile(rf"\n[ \t]*+v(?:(?=\s)(?!{NUMBER}{NUMBER}{NUMBER}\s)|t[ \t][^,\n]*+,)")
COLOURED_VERTEX = re.compile(rf"\n[ \t]*+v(?:{NUMBER}){{6}}".encode())
COMMENT = re.compile(r"#.*")


class Parsed(NamedTuple):
    """`indices` has a position, a normal and a UV for each corner; `sizes` and `labels` have a row for each face."""

    positions: np.ndarray
    normals: np.ndarray
    uvs: np.ndarray
    colours: np.ndarray | None
    indices: np.ndarray
    sizes: np.ndarray
    labels: np.ndarray


@dataclass
class Naming:
    """Follows the statements that name things, and gives each combination of them a material number.

    tinyobjloader keeps only one of object and group, and only the first word of a material's name.
    """

    libraries: list[str] = field(default_factory=list)
    current: dict[str, str] = field(default_factory=lambda: {"o": "", "g": "", "usemtl": ""})
    numbers: dict[tuple[str, ...], int] = field(default_factory=lambda: {("", "", ""): 0})

    def rewrite(self, statement: re.Match[str]) -> str:
        keyword, name = statement[1], statement_name(statement[2])
        if keyword == "mtllib":
            self.libraries.append(name)
            return "\n"
        if keyword == "o":
            self.current["g"] = ""
        self.current[keyword] = name
        return f"\nusemtl {self.numbers.setdefault(tuple(self.current.values()), len(self.numbers))}"


def read(path: Path) -> Model:
    naming = Naming()
    mesh, labels = _mesh(*_parse(path, naming))
    libraries = _find_libraries(naming.libraries, path)
    surfaces = {name: surface for library in libraries for name, surface in read_materials(library).items()}
    surfaces = {name.casefold(): surface for name, surface in surfaces.items()} | surfaces
    root = Node()
    nodes: dict[tuple[str, ...], Node] = {(): root}
    names = list(naming.numbers)
    for label, piece in mesh.split(labels):
        owner, group, material = names[label]
        route = tuple(dict.fromkeys(filter(None, [owner, group])))
        for depth, name in enumerate(route):
            if route[: depth + 1] not in nodes:
                nodes[route[: depth + 1]] = Node(name)
                nodes[route[:depth]].children.append(nodes[route[: depth + 1]])
        surface = surfaces.get(material) or surfaces.get(material.casefold())
        surface = surface or undescribed(material, has_vertex_colours=mesh.colours is not None)
        nodes[route].parts.append(piece.part(surface))
    return Model(root, "y", files=tuple(libraries))


def _mesh(parsed: Parsed, last_line: list[str]) -> tuple[Mesh, np.ndarray]:
    """The triangles, and the number that `Naming` gave to each."""
    corners, faces = triangulate(parsed.positions, parsed.indices[:, 0], parsed.sizes)
    vertex, normal, uv = (parsed.indices[:, column][corners] for column in range(3))
    if _stops_midway(last_line, last_vertex_is_used=len(parsed.positions) - 1 == vertex.max(initial=-1)):
        raise Fault(f"it is cut off in its last line ({' '.join(last_line)[:60]!r})")
    colours = parsed.colours
    mesh = Mesh(
        Indexed(parsed.positions, vertex),
        _optional(parsed.normals, normal),
        _optional(parsed.uvs, uv),
        None if colours is None else Indexed(colours / (255 if colours.max() > 2 else 1), vertex),
    )
    return mesh, np.maximum(parsed.labels[faces], 0)


def _prepared(path: Path, naming: Naming) -> tuple[bytes, list[str]]:
    """The file as tinyobjloader can take it, and the words after its last line break."""
    text = read_text(path)
    check_triangle_count(text.count("\nf "))  # At least this many, known long before the parse would end.
    if "\r" in text:
        text = text.replace("\r\n", "\n").replace("\r", "\n")
    last_line = text[text.rfind("\n") + 1 :].partition("#")[0].split()
    text = f"mtllib numbers\n{text}\n"
    text = NAMING.sub(naming.rewrite, text)
    text = COMMENT.sub("", text)
    if "\\" in text:
        text = re.sub(r"\\[ \t]*\n", " ", text)
    if bad := BAD_VERTEX.search(text):
        start = bad.start() + 1
        number, line = text.count("\n", 0, start), text[start : start + 80].partition("\n")[0]
        raise Fault(
            f"the vertex on line {number} has a missing value or one that is not a number ({line.strip()!r})",
            "Correct it or export again, with a point as the decimal mark",
        )
    return text.encode(), last_line


def _parse(path: Path, naming: Naming) -> tuple[Parsed, list[str]]:
    """A function of its own, so that the text and tinyobjloader's copies of everything are freed on return."""
    content, last_line = _prepared(path, naming)
    reader, config = tinyobjloader.ObjReader(), tinyobjloader.ObjReaderConfig()
    config.triangulate = False  # So that a bad index is seen, and concave faces are cut as in other formats.
    library = "".join(f"newmtl {number}\n" for number in naming.numbers.values())
    if not reader.ParseFromString(content, library, config):
        line_number = re.search(r"Line (\d+)", reader.Error(), re.IGNORECASE)
        where = f"line {int(line_number[1]) - 1}" if line_number else "a face"
        raise Fault(f"{where} has an index that is zero, out of range or not a number")
    attributes, shapes = reader.GetAttrib(), [shape.mesh for shape in reader.GetShapes()]
    colours = _mended(attributes.numpy_colors()).reshape(-1, 3)
    nothing = np.empty(0, np.int32)
    parsed = Parsed(
        positions=_mended(attributes.numpy_vertices()).reshape(-1, 3),
        normals=_mended(attributes.numpy_normals()).reshape(-1, 3),
        uvs=_mended(attributes.numpy_texcoords()).reshape(-1, 2),
        colours=colours if (colours != 1).any() and COLOURED_VERTEX.search(content) else None,
        indices=np.concatenate([nothing, *(_mended(shape.numpy_indices()) for shape in shapes)]).reshape(-1, 3),
        # Not numpy_num_face_vertices, which wraps round at 256 corners.
        sizes=np.concatenate([nothing, *(np.array(shape.num_face_vertices, np.int32) for shape in shapes)]),
        labels=np.concatenate([nothing, *(_mended(shape.numpy_material_ids()) for shape in shapes)]),
    )
    return parsed, last_line


def _mended(array: np.ndarray) -> np.ndarray:
    """Under NumPy 2, tinyobjloader 2.0.0rc13 fills a whole array but gives it a stride of zero."""
    return np.lib.stride_tricks.as_strided(array, strides=(array.itemsize,))


def _optional(values: np.ndarray, indices: np.ndarray) -> Indexed | None:
    """An attribute that some corners lack, which have an index of -1 and get zeros."""
    return Indexed(np.vstack([np.zeros_like(values[:1]), values]), indices + 1) if len(values) else None


def _stops_midway(words: list[str], *, last_vertex_is_used: bool) -> bool:
    """Whether a last line that has no line break shows that more was to come. OBJ has no end mark."""
    if words[:1] == ["f"]:
        forms = {re.sub(r"-?\d+", "1", corner) for corner in words[1:]}
        return len(words) < 4 or len(forms) > 1
    return words[:1] in (["v"], ["vt"], ["vn"]) and not last_vertex_is_used


def _find_libraries(statements: list[str], path: Path) -> list[Path]:
    finder = Finder()
    found: list[Path | None] = []
    for statement in dict.fromkeys(statements):
        whole = finder.find(statement, path)
        found += [whole] if whole else [finder.find(name, path) for name in statement.split()]
    if not any(found):  # The pair was renamed, and the statement was not.
        found = [finder.find(f"{path.stem}.mtl", path)]
    return list(dict.fromkeys(filter(None, found)))
