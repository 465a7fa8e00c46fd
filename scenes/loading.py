"""One call that loads a level of any format."""

import math
import os
from collections.abc import Sequence
from dataclasses import replace
from itertools import compress
from pathlib import Path
from typing import TYPE_CHECKING, Literal

import numpy as np

from gazecast.assets.parts import Part
from gazecast.maps.errors import InputError
from gazecast.scenes.level import MAX_COORDINATE, Level
from gazecast.scenes.readers.faults import Fault, as_faults
from gazecast.scenes.readers.formats import format_of, read_here
from gazecast.scenes.readers.isolation import read_in_child
from gazecast.scenes.readers.model import Model
from gazecast.scenes.readers.painting import paint
from gazecast.scenes.readers.patterns import matching
from gazecast.scenes.readers.placement import place
from gazecast.scenes.readers.transforms import affine

if TYPE_CHECKING:
    from panda3d.core import NodePath

TO_Z_UP = {
    "x": np.array([[0, -1, 0], [0, 0, -1], [1, 0, 0]]),
    "y": np.array([[1, 0, 0], [0, 0, -1], [0, 1, 0]]),
    "z": np.eye(3),
}


def load_level(
    source: "str | os.PathLike[str] | NodePath",
    *,
    up: Literal["y", "z"] | None = None,
    scale: float | None = None,
    ignore: Sequence[str] = (),
    passable: Sequence[str] = (),
    no_walk: Sequence[str] = (),
) -> Level:
    """Loads a level, in metres with Z up.

    Patterns are shell wildcards, in any letter case, for the name of a material or of any node above a triangle.

    Args:
        source: a glTF, GLB, OBJ, COLLADA, FBX, OpenFlight, egg, bam, PLY or STL file, or a Panda3D node.
        up: the axis that points up in the source, in place of the one that its format declares.
        scale: metres per unit of the source, in place of the unit that its format declares.
        ignore: patterns for what is left out, such as a sky box.
        passable: patterns for what is drawn but is no obstacle, such as doors and grass.
        no_walk: patterns for what cannot be stood on, such as water.

    Raises:
        InputError: the source or a setting cannot be used.
    """
    if up not in (None, "y", "z"):
        raise InputError(f"--up must be y or z, not {up!r}.")
    if scale is not None and not 0 < scale < math.inf:
        raise InputError(f"--scale must be a positive number of metres per unit (0.01 for centimetres), not {scale}.")
    path = Path(source) if isinstance(source, str | os.PathLike) else None
    try:
        with as_faults():
            model = _read_file(path) if path else _read_node(source)
            parts = place(model.root, affine(TO_Z_UP[up or model.up] * (scale or model.metres_per_unit)))
            level = _assemble(parts, path.name if path else model.root.name, ignore, passable, no_walk)
            level = replace(level, files=tuple(dict.fromkeys([*([path] if path else []), *model.files, *level.files])))
            if not level.area_vectors.any():
                raise Fault("none of its triangles has any area", "Export it again, or correct --scale")
            return level
    except Fault as fault:
        raise InputError(f"{source}: {fault}") from fault


def _read_file(path: Path) -> Model:
    return read_in_child(path) if format_of(path).isolated else read_here(path)


def _read_node(node: "NodePath") -> Model:
    from gazecast.scenes.readers.nodepath import read_live

    return read_live(node)


def _assemble(
    parts: list[Part], name: str, ignore: Sequence[str], passable: Sequence[str], no_walk: Sequence[str]
) -> Level:
    if not parts:
        raise Fault("it has no triangles to draw", "Check that it is what its extension says, and export it as a mesh")
    kept = ~matching(parts, ignore, "--ignore")
    if not kept.any():
        raise Fault("--ignore leaves no triangles", "Use a narrower pattern")
    counts = kept * np.array([len(part.triangles) for part in parts])
    passable_mask = np.repeat(matching(parts, passable, "--passable"), counts)
    no_walk_mask = np.repeat(matching(parts, no_walk, "--no-walk"), counts)
    parts = list(compress(parts, kept))
    for part in parts:
        if not -MAX_COORDINATE < part.positions.min() <= part.positions.max() < MAX_COORDINATE:
            raise Fault(
                f"a vertex{f' of {part.node!r}' if part.node else ''} is not a number, or is impossibly far away",
                "Export it again, correct --scale, or leave that node out with --ignore",
            )
    painted = paint(parts)
    return replace(
        Level.from_parts(painted.parts, name or "level"),
        passable=passable_mask,
        no_walk=no_walk_mask,
        files=painted.files,
        missing_textures=painted.missing,
    )
