"""Houses, and rows of them on a pavement. A house's front runs along X and faces -Y."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import zip_longest

from gazecast.assets.town import paints, stairs
from gazecast.assets.town.facades import Style, facade
from gazecast.assets.town.ground import KERB, pavement
from gazecast.assets.town.mesh import Mesh
from gazecast.assets.town.roofs import chimney, hipped_roof, parapet
from gazecast.assets.town.walls import INDOORS, THICKNESS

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
    mesh.box(paints.FLAGSTONES, x, y, (-_DOORSTEP - KERB, 0), (0.8, 0.8))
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
            _ceiling(mesh.at(z=level * height), house, depth, stairwell=not eaves and not house.outer_stair)
    if house.arcade:
        inner = mesh.at(0, _ARCADE_DEPTH, name="arcade")
        shaded = style._replace(
            wall=paints.Paint("plaster", 176, 150, 122), footing=paints.Paint("ashlar", 170, 156, 136)
        )
        facade(
            inner.at(THICKNESS),
            shaded,
            house.arcade,
            width - 2 * THICKNESS,
            height,
            ground=True,
            eaves=True,
            lined=True,
        )
    if house.outer_stair:
        _outer_stair(mesh.at(width - _LANDING - THICKNESS, -stairs.WIDTH, name="stairs"), house)

    roof = mesh.at(z=house.storeys * height, name="roof")
    if house.terrace:
        parapet(roof, style.wall, width, depth, gap=_LANDING if house.outer_stair else 0)
    else:
        hipped_roof(roof, width, depth)
        chimney(roof.at(width * 0.25, depth * 0.3), style.wall, 2.1)


def _ceiling(mesh: Mesh, house: House, depth: float, stairwell: bool) -> None:
    """Covers a storey with the next floor, and leads a flight up through it."""
    height, right, back = house.storey, house.width - THICKNESS, depth - THICKNESS
    slabs = [((THICKNESS, right), (THICKNESS, back - stairs.WIDTH * stairwell))]
    if stairwell:
        foot = (house.width - stairs.run(height)) / 2
        slabs += [(x, (back - stairs.WIDTH, back)) for x in ((THICKNESS, foot), (house.width - foot, right))]
        stairs.flight(mesh.at(foot, back - stairs.WIDTH, name="stairs"), paints.TRIM, height, shade=INDOORS)
    open_air = mesh.to_world[2, 3] + 2 * height > house.storeys * height + 1
    floors = mesh.at(name="floors")
    for x, y in slabs:
        floors.box(paints.OAK, x, y, (height - 0.2, height - 0.03), (0.7, 0.7))
        floors.sheet(paints.FLOOR_TILES, x, y, height, 1 if open_air else INDOORS)


def _outer_stair(mesh: Mesh, house: House) -> None:
    """A flight that ends on a landing at the frame's origin, behind a low wall."""
    rise, paint, end = house.storey, house.style.wall, _LANDING + THICKNESS
    length, guard = stairs.run(rise), 0.8
    stairs.flight(mesh.at(-length), paints.FLAGSTONES, rise, solid=True)
    mesh.box(paints.FLAGSTONES, (0, _LANDING), (0, stairs.WIDTH + THICKNESS), (rise - 0.1, rise + 0.02))
    mesh.box(paint, (_LANDING, end), (0, stairs.WIDTH), (-0.2, rise + guard), (0.8, 1))
    tops = [(-length, guard), (0, rise + guard), (end, rise + guard)]
    sections = [[(x, -0.22, -0.2), (x, 0, -0.2), (x, 0, top), (x, -0.22, top)] for x, top in tops]
    copings = [[(x, -0.27, top), (x, 0.05, top), (x, 0.05, top + 0.08), (x, -0.27, top + 0.08)] for x, top in tops]
    for finish, rings in ((paint, sections), (paints.TERRACOTTA, copings)):
        mesh.loft(finish, rings)
        mesh.quad(finish, *rings[0][::-1])
        mesh.quad(finish, *rings[-1])
