"""The pieces that models are made of, whether built here or read from a file."""

from dataclasses import dataclass, field
from typing import Literal

import numpy as np

Wrap = Literal["repeat", "clamp", "mirror"]
CUTOFF = 0.5
"""A surface has a hole where its alpha is under this."""


@dataclass(frozen=True, eq=False)
class Material:
    """How a surface looks. It shows `colour` x texture x vertex colour, and is a hole where alpha is under 0.5.

    Attributes:
        colour: red, green, blue and alpha as displayed (sRGB), 0-1.
        texture: uint8 (height, width, 4), top row first. Materials that use one picture share one array.
        wrap: what the texture does outside 0-1, along u and along v.
    """

    name: str = ""
    colour: tuple[float, float, float, float] = (1.0, 1.0, 1.0, 1.0)
    texture: np.ndarray | None = None
    wrap: tuple[Wrap, Wrap] = ("repeat", "repeat")


PLAIN = Material(colour=(0.8, 0.8, 0.8, 1.0))
"""For surfaces that have neither a material nor vertex colours."""


@dataclass(frozen=True, eq=False)
class Part:
    """Triangles of one node that share one material.

    Attributes:
        node: the names from the outermost node down to this one, joined by "/".
        positions: float (vertices, 3).
        triangles: integer (triangles, 3), rows of `positions`.
        normals: float (vertices, 3). Without them, or where they are zero, each triangle is lit flat.
        uvs: float (vertices, 2), with (0, 0) at the texture's bottom left.
        colours: float (vertices, 4), as displayed (sRGB), 0-1.
    """

    node: str
    positions: np.ndarray
    triangles: np.ndarray
    material: Material = field(default=PLAIN)
    normals: np.ndarray | None = None
    uvs: np.ndarray | None = None
    colours: np.ndarray | None = None
