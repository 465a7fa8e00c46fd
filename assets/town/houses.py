"""Houses, and rows of them on a pavement. A house's front runs along X and faces -Y."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from gazecast.assets.town import paints, stairs
from gazecast.assets.town.facades import Style, facade
from gazecast.assets.town.ground import KERB, pavement
from gazecast.assets.town.mesh import Mesh, grown
from gazecast.assets.town.props import railing
from gazecast.assets.town.roofs import chimney, hipped_roof, parapet
from gazecast.assets.town.walls import INDOORS, THICKNESS, Hole, plug, reveal

_DOORSTEP = 0.06
_ARCADE_DEPTH = 3.0
_LANDING = 1.3


@dataclass(frozen=True)
class House:
    """A house with an open door or arch has rooms and stairs. Any other is an empty shell.

    Attributes:
        front, right, back, left: the bays of each storey from the ground up, separated by spaces (see `facades`).
        terrace: it has a flat roof that can be walked on, instead of a tiled one.
        arcade: the bays of a wall set back behind the ground storey's front.
        outer_stair: its one flight runs up the front, instead of inside along the back wall.
    """

    name: str
    width: float
    style: Style
    front: str
    right: str = ""
    back: str = ""
    left: str = ""
    storey: float = 3.1
    terrace: bool = False
    arcade: str = ""
    outer_stair: bool = False

    @property
    def storeys(self) -> int:
        return len(self.front.split())

    @property
    def enterable(self) -> bool:
        return any(kind in self.front for kind in "DSA")


def row(mesh: Mesh, houses: Sequence[House], depth: float) -> None:
    """Stands houses side by side, from left to right."""
    x = 0.0
    for index, house in enumerate(houses):
        setback = 0.3 * (index % 2)  # breaks up the street front, and keeps neighbours' mouldings apart
        _house(mesh.at(x, setback, KERB + _DOORSTEP, name=house.name), house, depth - 2 * setback)
        x += house.width + 0.03
    pavement(mesh.at(name=f"{houses[0].name}/pavement"), x, depth)


def _house(mesh: Mesh, house: House, depth: float) -> None:
    width, height, style = house.width, house.storey, house.style
    x, y = (0, width), (0, depth)
    mesh.box(paints.FLAGSTONES, x, y, (-_DOORSTEP - KERB, 0))
    sides = (side.split() for side in (house.front, house.right, house.back, house.left))
    for level, storey in enumerate(zip_longest(*sides, fillvalue=".")):
        floor = mesh.at(z=level * height, name="walls")
        eaves = level == house.storeys - 1 and not house.terrace
        for (side, length), bays in zip(floor.sides(width, depth), storey, strict=True):
            facade(side, style, bays, length, height, ground=level == 0, eaves=eaves, lined=house.enterable)
        if not eaves:
            course = [(0, height - 0.2), (0.07, height - 0.14), (0.07, height - 0.03), (0, height - 0.02)]
            floor.moulding(paints.TRIM, x, y, course)
        if house.enterable:
            _ceiling(mesh.at(z=level * height), house, depth, top=level == house.storeys - 1)
    if house.arcade:
        inner, length = mesh.at(THICKNESS, _ARCADE_DEPTH, name="arcade"), width - 2 * THICKNESS
        dim = Style(paints.DIM_PLASTER, style.joinery, paints.DIM_PLASTER)
        facade(inner, dim, house.arcade, length, height - 0.2, ground=True, eaves=True, lined=True)
    if house.outer_stair:
        _outer_stair(mesh.at(width - _LANDING - THICKNESS, 0.04 - stairs.WIDTH, -_DOORSTEP, name="stairs"), house)

    roof = mesh.at(z=house.storeys * height, name="roof")
    if house.terrace:
        parapet(roof, style.wall, width, depth, gap=_LANDING if house.outer_stair else 0)
    else:
        hipped_roof(roof, width, depth)
        chimney(roof.at(width * 0.25, depth * 0.3), style.wall, 2.1)


def _ceiling(mesh: Mesh, house: House, depth: float, top: bool) -> None:
    """Covers a storey with the next floor, and leads a flight up through it."""
    height, right, back = house.storey, house.width - THICKNESS, depth - THICKNESS
    open_air = top and house.terrace
    stairwell = (open_air or not top) and not house.outer_stair
    slabs = [((THICKNESS, right), (THICKNESS, back - stairs.WIDTH * stairwell))]
    if stairwell:
        foot = (house.width - stairs.run(height)) / 2
        slabs += [(x, (back - stairs.WIDTH, back)) for x in ((THICKNESS, foot), (house.width - foot, right))]
        flight = mesh.at(foot, back - stairs.WIDTH, name="stairs")
        stairs.flight(flight.at(y=0.04), paints.TRIM, height, shade=INDOORS)
        if open_air:
            railing(
                flight, [(-0.05, stairs.WIDTH, height), (-0.05, -0.05, height), (stairs.run(height), -0.05, height)]
            )
    floors = mesh.at(name="floors")
    for x, y in slabs:
        floors.box(paints.OAK, grown(x, 0.02), grown(y, 0.02), (height - 0.2, height - 0.03), (0.7, 0.7))
        floors.sheet(paints.FLOOR_TILES, x, y, height, 1 if open_air else INDOORS)


def _outer_stair(mesh: Mesh, house: House) -> None:
    """A flight that ends on a landing at the frame's origin, with a cellar door under it."""
    rise, end = house.storey + _DOORSTEP, _LANDING + THICKNESS
    length = stairs.run(rise)
    stairs.flight(mesh.at(-length), paints.RUBBLE, rise, solid=True)
    mesh.box(paints.RUBBLE, (0, end - 0.02), (0, stairs.WIDTH), (0, rise - 0.05))
    mesh.box(paints.FLAGSTONES, (0, end + 0.09), (-0.05, stairs.WIDTH + THICKNESS), (rise - 0.1, rise + 0.02))
    cellar = Hole((-0.1, 1.1), (0, 2.1), arched=True)
    reveal(mesh.at(y=-0.02), paints.TRIM, cellar, depth=0.02, trim=0.16)
    plug(mesh, house.style.joinery._replace(surface="planks"), cellar, -0.02, (1, 0.75))
    railing(mesh, [(0.2 - length, 0, 0.2), (0, 0, rise), (end, 0, rise), (end, stairs.WIDTH, rise)], height=0.9)
