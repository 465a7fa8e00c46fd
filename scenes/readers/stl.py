"""Reads STL through trimesh."""

import io
from pathlib import Path

import numpy as np
from trimesh.exchange.stl import load_stl

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.surfaces import undescribed
from gazecast.scenes.text import decode_text

HEADER_BYTES, TRIANGLE_BYTES = 84, 50


def read(path: Path) -> Model:
    loaded = load_stl(io.BytesIO(_whole(path.read_bytes())))
    nodes = []
    for solid in loaded["geometry"].values() if "geometry" in loaded else [loaded]:
        part = Part("", solid["vertices"], solid["faces"].astype(np.int32), undescribed(has_vertex_colours=False))
        nodes.append(Node(solid["metadata"].get("name", ""), parts=[part]))
    return Model(Node(children=nodes), "z")


def _whole(content: bytes) -> bytes:
    """The file as trimesh needs it, which takes a binary one of the wrong length for text and drops unended solids."""
    declared = int.from_bytes(content[HEADER_BYTES - 4 : HEADER_BYTES], "little")
    length = HEADER_BYTES + TRIANGLE_BYTES * declared
    if length <= len(content) < length + TRIANGLE_BYTES:  # Some exporters pad the end.
        check_triangle_count(declared)
        return content[:length]
    lines = [line for line in decode_text(content).splitlines() if line.strip()]
    if not lines or not lines[-1].strip().lower().startswith("endsolid"):
        raise Fault("it is cut off or is not an STL file")
    # The normals go unused, and trimesh logs a traceback for the "-1.#IND" of a degenerate one.
    return "\n".join(line for line in lines if not line.lstrip().lower().startswith("facet")).encode()
