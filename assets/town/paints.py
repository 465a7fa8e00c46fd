"""The town's surfaces, and the paints that tint them."""

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator

from gazecast.assets.parts import Material
from gazecast.assets.town import textures


class Surface(NamedTuple):
    """A texture that repeats every `metres`, or is stretched once over each face if that is 0.

    A draped one is laid over the land as a whole, instead of onto each face's plane.
    """

    draw: Callable[[Generator], np.ndarray] | None
    metres: float = 0
    draped: bool = False


SURFACES = {
    "paint": Surface(None),
    "plaster": Surface(textures.plaster, 8),
    "ashlar": Surface(
        partial(textures.masonry, size=256, courses=9, blocks=5, joint=1.2, unevenness=0.2, variety=0.05), 3
    ),
    "rubble": Surface(
        partial(textures.masonry, size=512, courses=19, blocks=10, joint=3.5, unevenness=1.5, variety=0.085), 3
    ),
    "cobbles": Surface(
        partial(textures.masonry, size=512, courses=18, blocks=16, joint=2.6, unevenness=0.9, variety=0.045), 5
    ),
    "flagstones": Surface(partial(textures.masonry, size=256, courses=6, blocks=5, joint=1.5, unevenness=0), 4),
    "roof-tiles": Surface(textures.roof_tiles, 4),
    "bark": Surface(textures.bark, 1.5),
    "planks": Surface(textures.planks, 1.2),
    "shutter": Surface(textures.shutter),
    "glazing": Surface(textures.glazing),
    "leaves": Surface(partial(textures.foliage, leaves=170, leaf=(6, 3))),
    "blossom": Surface(partial(textures.foliage, leaves=170, leaf=(5, 4), blossom=0.62)),
    "bakery-sign": Surface(partial(textures.sign, word="FORNO")),
    "bar-sign": Surface(partial(textures.sign, word="BAR")),
    "scrub": Surface(textures.scrub, 90, draped=True),
}


def material(name: str) -> Material:
    """Draws the named surface."""
    draw = SURFACES[name].draw
    if draw is None:
        return Material(name)
    picture = (np.clip(draw(np.random.default_rng(list(name.encode()))), 0, 1) * 255).astype(np.uint8)
    texture = np.full((*picture.shape[:2], 4), 255, np.uint8)
    texture[..., : max(picture.shape[2], 3)] = picture
    return Material(name, texture=texture)


class Paint(NamedTuple):
    """One of `SURFACES`, and the tint (0-255) that goes into the vertex colours."""

    surface: str
    red: float
    green: float
    blue: float


WHITEWASH = Paint("plaster", 255, 245, 222)
CREAM = Paint("plaster", 255, 235, 196)
OCHRE = Paint("plaster", 255, 204, 120)
APRICOT = Paint("plaster", 255, 190, 142)
SIENNA = Paint("plaster", 228, 138, 104)
ROSE = Paint("plaster", 250, 192, 176)
SKY_BLUE = Paint("plaster", 196, 218, 226)
TRIM = Paint("plaster", 255, 246, 222)
LIMESTONE = Paint("ashlar", 255, 236, 200)
SANDSTONE = Paint("ashlar", 255, 220, 170)
RUBBLE = Paint("rubble", 246, 222, 184)
COBBLES = Paint("cobbles", 238, 216, 184)
FLAGSTONES = Paint("flagstones", 246, 230, 204)
FLOOR_TILES = Paint("flagstones", 216, 150, 112)
ROOF_TILES = Paint("roof-tiles", 232, 138, 92)
TERRACOTTA = Paint("plaster", 214, 126, 86)
PINE = Paint("planks", 226, 184, 128)
OAK = Paint("planks", 146, 102, 68)
BARK = Paint("bark", 168, 146, 116)
IRON = Paint("paint", 52, 56, 58)
CHROME = Paint("paint", 226, 230, 232)
BRONZE = Paint("paint", 104, 110, 84)
SOOT = Paint("paint", 30, 28, 28)
WATER = Paint("plaster", 104, 172, 180)
GLAZING = Paint("glazing", 255, 255, 255)
BLOSSOM = Paint("blossom", 255, 255, 255)
ROOM = Paint("plaster", 255, 214, 164)
DIM_PLASTER = Paint("plaster", 190, 156, 122)
STAINED_GLASS = Paint("paint", 58, 70, 96)
SPRAY = Paint("paint", 226, 244, 255)
CANVAS = Paint("paint", 252, 244, 224)
RED = Paint("paint", 198, 62, 50)
GREEN = Paint("paint", 70, 130, 98)
BLUE = Paint("paint", 72, 124, 172)
TEAL = Paint("paint", 104, 170, 172)
YELLOW = Paint("paint", 244, 198, 84)
ORANGE = Paint("paint", 244, 140, 44)
BROWN = Paint("paint", 134, 92, 62)
