"""Materials as a file describes them, before any picture is looked for or decoded."""

from dataclasses import dataclass
from pathlib import Path

import numpy as np

from gazecast.assets.parts import CUTOFF, PLAIN, Material

Colour = tuple[float, float, float, float]

OPAQUE = 0.0
"""The cutoff of a surface that ignores alpha."""


@dataclass(frozen=True, eq=False)
class Picture:
    """A picture that a level names or holds.

    Attributes:
        name: as the level writes it.
        named_by: the file that the name is relative to.
        content: an embedded picture file, or uint8 (height, width, 4) pixels with the top row first.
    """

    name: str
    named_by: Path | None = None
    content: bytes | np.ndarray | None = None


@dataclass(frozen=True, eq=False)
class Surface(Material):
    """A material that has no texture yet.

    Attributes:
        picture: what becomes the texture.
        mask: replaces the picture's alpha with its own, or with its brightness if it has none.
        cutoff: the alpha under which the file wants a hole.
        uv_matrix: (2, 3), takes the file's (u, v, 1) to the picture, with (0, 0) at its bottom left.
    """

    picture: Picture | None = None
    mask: Picture | None = None
    cutoff: float = CUTOFF
    uv_matrix: np.ndarray | None = None


def undescribed(name: str = "", *, has_vertex_colours: bool) -> Surface:
    """For triangles whose material is absent: grey, unless their vertices bring colours of their own."""
    return Surface(name) if has_vertex_colours else Surface(name, PLAIN.colour)


def rgba(rgb: np.ndarray | list[float] | tuple[float, ...], alpha: float = 1.0) -> Colour:
    red, green, blue, alpha = np.clip(np.nan_to_num([*rgb[:3], alpha], nan=1.0), 0, 1).tolist()
    return red, green, blue, alpha


def displayed(linear: np.ndarray) -> np.ndarray:
    """Linear colours (..., 3 or 4) as sRGB. Alpha stays as it is."""
    colours = np.clip(linear, 0.0, 1.0)
    rgb = colours[..., :3]
    colours[..., :3] = np.where(rgb <= 0.0031308, rgb * 12.92, 1.055 * rgb ** (1 / 2.4) - 0.055)
    return colours
