"""What every reader returns."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

import numpy as np

from gazecast.assets.parts import Part

Axis = Literal["x", "y", "z"]


@dataclass(eq=False)
class Node:
    """A node of a scene graph. A node with several parents is an instance under each.

    Attributes:
        matrix: float64 (4, 4) from this node to its parent, for column vectors; (copies, 4, 4) repeats the node.
        parts: in this node's coordinates, with `Surface` materials. Their `node` is filled in on placement.
    """

    name: str = ""
    matrix: np.ndarray = field(default_factory=lambda: np.eye(4))
    parts: list[Part] = field(default_factory=list)
    children: list["Node"] = field(default_factory=list)


@dataclass(frozen=True, eq=False)
class Model:
    """A level in its file's own axes and units.

    Attributes:
        files: what was read besides the level's own file and its pictures.
    """

    root: Node
    up: Axis
    metres_per_unit: float = 1.0
    files: tuple[Path, ...] = ()
