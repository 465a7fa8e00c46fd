"""Pavements inside the town, and the plain and hills round it."""

import math
from itertools import pairwise

import numpy as np

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Span
from gazecast.assets.town.paints import Paint

KERB = 0.12
_PAVEMENT_WIDTH = 1.9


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
    mesh.at(name="fields").moulding(Paint("scrub", 186, 180, 122), x, y, [(260, 0), (0, 0)])
    rng = np.random.default_rng(4)
    ranges = [
        (150, 13, Paint("scrub", 186, 192, 150)),
        (205, 26, Paint("scrub", 172, 194, 192)),
        (260, 42, Paint("paint", 186, 208, 236)),
    ]
    angles, waves = np.linspace(0, math.tau, 144, endpoint=False), np.arange(3, 30)[:, None]
    for radius, height, paint in ranges:
        swell = (np.sin(waves * angles + rng.uniform(0, math.tau, waves.shape)) / waves**1.3).sum(axis=0)
        crest = height * (1 + 0.8 * swell)
        # Too steep to climb, so that nobody takes the backdrop for ground to be searched.
        rings = [
            list(zip(reach * np.cos(angles), reach * np.sin(angles), z, strict=True))
            for reach, z in ((radius, 0 * crest), (radius + 0.7 * crest, crest))
        ]
        mesh.at(name="hills").loft(paint, rings, smooth=True)
