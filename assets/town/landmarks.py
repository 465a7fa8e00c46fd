"""The church, its bell tower and the town wall."""

import math
from itertools import product

import numpy as np

from gazecast.assets.town import paints, stairs
from gazecast.assets.town.ground import KERB, pavement
from gazecast.assets.town.mesh import Mesh, Span, about, grown
from gazecast.assets.town.props import bench
from gazecast.assets.town.roofs import hipped_roof
from gazecast.assets.town.walls import INDOORS, THICKNESS, Band, Hole, plug, reveal, wall

_CORNICE = [(0, -0.3), (0.16, -0.14), (0.16, 0), (0, 0.03)]


def church(mesh: Mesh, width: float = 9, depth: float = 7, height: float = 8) -> None:
    """A gabled nave with an open door, whose front runs along X."""
    pavement(mesh.at(name="pavement"), width, depth)
    mesh = mesh.at(z=KERB)
    mesh.box(paints.FLAGSTONES, (0, width), (0, depth), (-KERB, 0.04), (0.7, 0.7))
    middle, apex, stone = width / 2, height + 0.24 * width, paints.LIMESTONE
    door = Hole(about(middle, 2.2), (0, 3.9), arched=True)
    for index, (side, length) in enumerate(mesh.at(z=0.04).sides(width, depth)):
        wall(side, length, [Band(stone, (0, height), (0.9, 1))], [] if index else [door], paints.ROOM)
        for x in (0.35, length - 0.35, *([] if index else [middle - 2.2, middle + 2.2])):
            side.box(paints.TRIM, about(x, 0.6), (-0.14, 0.1), (0, height - 0.2))
        if index % 2 == 0:
            side.quad(stone, (0, 0, height), (width, 0, height), (middle, 0, apex), (middle, 0, apex))
            half = (-0.4, -0.4, height - 0.05), (-0.4, depth + 0.4, height - 0.05)
            ridge = (middle, depth + 0.4, apex + 0.15), (middle, -0.4, apex + 0.15)
            side.quad(paints.ROOF_TILES, half[1], half[0], ridge[1], ridge[0])
            for x in (-0.4, width + 0.4):
                side.rod(paints.TRIM, (x, -0.2, height - 0.2), (middle, -0.2, apex), 0.2)
    reveal(mesh.at(z=0.04), paints.TRIM, door, trim=0.4)
    mesh.at(z=height).moulding(paints.TRIM, (0, width), (0, depth), _CORNICE)
    for x, y in product((middle - 2.3, middle + 2.3), (2.4, 4.2)):
        bench(mesh.at(x, y, 0.04, turn=180, name="pews"))
    rose = mesh.at(middle, 0, 5.9, tilt=90)
    rose.lathe(paints.TRIM, [(1.15, 0), (1.05, 0.14), (0.85, 0.03)], 16, smooth=False)
    rose.lathe(paints.STAINED_GLASS, [(0.85, 0.03), (0, 0.03)], 16)
    for turn in range(0, 180, 30):
        rose.at(turn=turn).rod(paints.TRIM, (-0.88, 0, 0.05), (0.88, 0, 0.05), 0.04, sides=3)


def bell_tower(mesh: Mesh) -> None:
    """A square shaft with a stair that winds up inside it to the belfry."""
    rise, flights, belfry, stone = 1.1, 12, 3.4, paints.SANDSTONE
    landing = THICKNESS + stairs.WIDTH
    width, shaft = 2 * landing + stairs.run(rise), flights * rise
    span, inside = (0, width), (THICKNESS - 0.02, width - THICKNESS + 0.02)
    mesh = mesh.at(z=KERB + 0.06)
    mesh.box(paints.LIMESTONE, grown(span, 0.1), grown(span, 0.1), (-KERB - 0.06, 0))
    door = Hole((0.45, 1.55), (0, 2.6), arched=True)
    arches = [Hole(about(width / 2 + offset, 1.35), (0.5, 2.7), arched=True) for offset in (-0.95, 0.95)]
    sides = [side for side, _ in mesh.sides(width, width)]
    for side in sides:
        wall(side, width, [Band(stone, (0, shaft), (0.9, 1))], [door] if side is sides[0] else [], stone)
        plug(side, paints.SOOT, Hole(about(width / 2, 0.4), (6.6, 8), arched=True), -0.02)
        top = side.at(z=shaft)
        _clock(top.at(width / 2, 0, -1.7, tilt=90))
        wall(top, width, [Band(stone, (0, belfry), (1, 0.85))], arches, stone)
        for arch in arches:
            reveal(top, paints.TRIM, arch)
            top.box(paints.TRIM, grown(arch.x, 0.15), (-0.1, THICKNESS + 0.02), (0.4, 0.52))
    reveal(sides[0], paints.TRIM, door)
    for z in (5, shaft - 3.4, shaft):
        mesh.at(z=z).moulding(paints.TRIM, span, span, _CORNICE)

    for number in range(flights):
        turn = sides[number % 4].at(y=inside[0], z=number * rise, name="stairs")
        stairs.flight(turn.at(landing), paints.TRIM, rise, shade=INDOORS)
        if number < flights - 1:
            turn.box(paints.OAK, (width - landing, inside[1]), (0, stairs.WIDTH + 0.02), (rise - 0.15, rise))
    mesh.at(name="floor").box(paints.OAK, inside, (inside[0], landing), (shaft - 0.15, shaft))
    bell = [(0.6, 1.3), (0.42, 1.6), (0.32, 2.2), (0.06, 2.4), (0.06, belfry)]
    mesh.at(width / 2, width / 2, shaft, name="bell").lathe(paints.BRONZE, bell)
    mesh.sheet(paints.OAK, span, span, shaft + belfry - 0.05)
    hipped_roof(mesh.at(z=shaft + belfry, name="roof"), width, width, slope=0.75)


def _clock(mesh: Mesh) -> None:
    mesh.lathe(paints.IRON, [(1.0, 0), (1.0, 0.08), (0.92, 0.08)], 16, smooth=False)
    mesh.lathe(paints.CANVAS, [(0.92, 0.08), (0, 0.08)], 16)
    for hour in range(12):
        mesh.at(turn=30 * hour).sheet(paints.IRON, (-0.035, 0.035), (0.66, 0.85), 0.1)
    for turn, length, z in ((-65, 0.5, 0.12), (60, 0.75, 0.14)):
        mesh.at(turn=turn).sheet(paints.IRON, (-0.04, 0.04), (-0.12, length), z)


def town_wall(mesh: Mesh, x: Span, y: Span, height: float = 6) -> None:
    """Battlements round a rectangle, with a tower at each corner and a shut gate in the south."""
    mesh.moulding(paints.RUBBLE, x, y, [(1.4, 0), (1.1, height), (0, height), (0, 0)])
    for side, length in mesh.at(x[0], y[0]).sides(x[1] - x[0], y[1] - y[0]):
        for centre in np.linspace(3.5, length - 3.5, math.floor(length / 2.8)).tolist():
            side.at(z=height).box(paints.RUBBLE, about(centre, 1.5), (-0.6, 0), (0, 0.9))
        tower = side.at(-0.6, -0.6, name="towers")
        tower.lathe(paints.RUBBLE, [(2.8, 0), (2.5, height + 2), (2.9, height + 2.5), (2.9, height + 3.6)], 10)
        tower.lathe(paints.ROOF_TILES, [(2.9, height + 3.6), (3.3, height + 3.5), (0, height + 5.6)], 10, smooth=False)
    gate, archway = mesh.at(0, y[0] + 0.6, turn=180, name="gate"), Hole((1.4, 5), (0, 4.8), arched=True)
    for index, (side, length) in enumerate(gate.at(-3.2).sides(6.4, 3)):
        wall(side, length, [Band(paints.SANDSTONE, (0, height + 3))], [] if index % 2 else [archway])
        if index % 2 == 0:
            reveal(side, paints.LIMESTONE, archway, trim=0.4)
            plug(side, paints.OAK, archway, 0.3, (0.9, 0.6))
    hipped_roof(gate.at(-3.2, 0, height + 3), 6.4, 3)
