"""Pavements inside the town, and the plain and hills round it."""

import math
from itertools import pairwise

import numpy as np

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Span
from gazecast.assets.town.paints import Paint

KERB = 0.12
_PAVEMENT_WIDTH = 1.9
_FIELDS = Paint("scrub", 206, 194, 128)
# Each range's distance, mean height and paint.
_HILLS = [(150, 22, Paint("scrub", 158, 174, 146)), (230, 40, Paint("paint", 134, 160, 186))]


def pavement(mesh: Mesh, width: float, depth: float) -> None:
    """A kerbed strip round a rectangle, cut into slabs so that their corners can take the shade."""
    out, tucked_under = _PAVEMENT_WIDTH, 0.4
    for side, length in mesh.sides(width, depth):
        for slab in pairwise(np.linspace(-out, length - tucked_under, round(length / 1.5)).tolist()):
            side.sheet(paints.FLAGSTONES, slab, (-out, tucked_under), KERB)
        for stone in pairwise(np.linspace(-out, length + out, round(length / 3)).tolist()):
            side.panel(paints.LIMESTONE, stone, -out, (0, KERB), (0.75, 0.95))


def countryside(mesh: Mesh, x: Span, y: Span) -> None:
    """Fields outside the given rectangle, and ranges of hills that fade into the haze."""
    mesh.at(name="fields").moulding(_FIELDS, x, y, [(_HILLS[-1][0], 0), (0.5, 0)])
    rng = np.random.default_rng(7)
    angles, waves = np.linspace(0, math.tau, 220, endpoint=False), np.arange(3, 90)[:, None]
    for radius, height, paint in _HILLS:
        ripples = np.sin(waves * angles + rng.uniform(0, math.tau, waves.shape))
        # Higher in the north, where they are the demo's backdrop.
        crest = height * (1 + 0.5 * (ripples / waves**1.2).sum(axis=0) + 0.3 * np.sin(angles))
        # Too steep to climb, so that nobody takes them for ground to be searched.
        foot, top = (
            np.column_stack([reach * np.cos(angles), reach * np.sin(angles), z]).tolist()
            for reach, z in ((radius, 0 * crest), (radius + 0.6 * crest, crest))
        )
        # Haze is as bright on a shaded slope as on a sunlit one, so the shaded ones are painted paler.
        for index, haze in enumerate((1.14 - 0.2 * np.sin(angles + 0.6)).tolist()):
            corners = foot[index], foot[index - 1], top[index - 1], top[index]
            mesh.at(name="hills").quad(paint, *corners, (1.12 * haze, haze), smooth=True)
