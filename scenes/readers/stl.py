"""Reads STL through trimesh."""

import io
from pathlib import Path

import numpy as np
from trimesh.exchange.stl import load_stl

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.surfaces import undescribed
from gazecast.scenes.text import read_text

HEADER_BYTES, TRIANGLE_BYTES = 84, 50


def read(path: Path) -> Model:
    loaded = load_stl(io.BytesIO(_whole(path)))
    nodes = []
    for solid in loaded["geometry"].values() if "geometry" in loaded else [loaded]:
        part = Part("", solid["vertices"], solid["faces"].astype(np.int32), undescribed(has_vertex_colours=False))
        nodes.append(Node(solid["metadata"].get("name", ""), parts=[part]))
    return Model(Node(children=nodes), "z")


def _whole(path: Path) -> bytes:
    """The file as trimesh needs it, which takes a binary one of the wrong length for text and drops unended solids."""
    with path.open("rb") as file:
        declared = int.from_bytes(file.read(HEADER_BYTES)[-4:], "little")
    length = HEADER_BYTES + TRIANGLE_BYTES * declared
    if length <= path.stat().st_size < length + TRIANGLE_BYTES:  # Some exporters pad the end.
        check_triangle_count(declared)
        return path.read_bytes()[:length]
    lines = [line for line in read_text(path).splitlines() if line.strip()]
    if not lines or not lines[-1].strip().lower().startswith("endsolid"):
        raise Fault("it is cut off or is not an STL file")
    # The normals go unused, and trimesh logs a traceback for the "-1.#IND" of a degenerate one.
    return "\n".join(line for line in lines if not line.lstrip().lower().startswith("facet")).encode()
