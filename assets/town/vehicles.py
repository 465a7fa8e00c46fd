"""Parked vehicles. Each is centred on its frame's origin and points along +X."""

import math
from collections.abc import Sequence
from typing import NamedTuple

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Point, about
from gazecast.assets.town.paints import Paint
from gazecast.assets.town.props import barrel, crates

_GLASS = Paint("paint", 112, 140, 160)
_TYRE = Paint("paint", 48, 47, 48)


class _Plan(NamedTuple):
    """The outline of the bodywork at one height: a rectangle with rounded corners."""

    z: float
    back: float
    front: float
    half_width: float
    rounding: float = 0.3

    def ring(self, margin: float = 0) -> list[Point]:
        """Twelve points, three to a corner, starting at the front left."""
        inset, reach = self.rounding, self.rounding + margin
        front, back, side = self.front - inset, self.back + inset, self.half_width - inset
        return [
            (x + reach * math.cos(angle), y + reach * math.sin(angle), self.z)
            for corner, (x, y) in enumerate([(front, side), (back, side), (back, -side), (front, -side)])
            for angle in (math.radians(90 * corner + 45 * step) for step in range(3))
        ]


def car(mesh: Mesh, paint: Paint) -> None:
    """A small round-shouldered saloon."""
    waist = _Plan(0.95, -1.55, 0.98, 0.7, 0.25)
    body = [
        _Plan(0.24, -1.8, 1.8, 0.72),
        _Plan(0.5, -1.88, 1.88, 0.79),
        _Plan(0.78, -1.82, 1.84, 0.78),
        _Plan(0.89, -1.72, 1.62, 0.72),
        waist,
    ]
    _bodywork(mesh, paint, body)
    _cabin(mesh, paint, paints.CANVAS, waist, _Plan(1.36, -1.1, 0.5, 0.6, 0.2), pillars=[-0.3])
    _running_gear(mesh, body[1], axles=(-1.12, 1.15), radius=0.3, lamps=0.68, doors=(-0.3, 0.72))


def van(mesh: Mesh, paint: Paint) -> None:
    """A two-tone minibus."""
    waist = _Plan(1.25, -2.12, 2.08, 0.86)
    body = [_Plan(0.3, -2.1, 2.1, 0.83), _Plan(0.55, -2.16, 2.16, 0.89), _Plan(1.1, -2.15, 2.15, 0.89)]
    _bodywork(mesh, paint, body)
    mesh.loft(paints.CANVAS, [body[-1].ring(), waist.ring()], smooth=True)
    _cabin(mesh, paints.CANVAS, paints.CANVAS, waist, _Plan(1.78, -2.02, 1.84, 0.78), pillars=[-0.9, 0, 0.9])
    _running_gear(mesh, body[1], axles=(-1.25, 1.3), radius=0.34, lamps=0.88, doors=(-0.7, 0, 0.8))


def lorry(mesh: Mesh, paint: Paint) -> None:
    """A farm lorry with a load on its wooden bed."""
    waist = _Plan(1.35, 0.2, 1.6, 0.86, 0.2)
    body = [
        _Plan(0.4, 0.2, 2.5, 0.86),
        _Plan(0.6, 0.2, 2.56, 0.92),
        _Plan(1.05, 0.2, 2.54, 0.9),
        _Plan(1.28, 0.2, 2.35, 0.86),
        waist,
    ]
    _bodywork(mesh, paint, body)
    _cabin(mesh, paint, paint, waist, _Plan(1.88, 0.25, 1.35, 0.76, 0.2), pillars=[])
    _running_gear(mesh, body[1]._replace(back=-2.5), axles=(-1.45, 1.7), radius=0.4, lamps=0.92, doors=(0.55, 1.2))
    mesh.box(paints.SOOT, (-2.45, 0.3), (-0.6, 0.6), (0.4, 0.9))
    mesh.box(paints.OAK, (-2.5, 0.12), (-0.95, 0.95), (0.85, 0.95))
    mesh.moulding(paints.OAK, (-2.5, 0.12), (-0.95, 0.95), [(0, 0.95), (0, 1.35), (-0.05, 1.35), (-0.05, 0.95)])
    crates(mesh.at(-1.2, 0.2, 0.95), [1, 2])
    barrel(mesh.at(-2.0, -0.4, 0.95))


def _bodywork(mesh: Mesh, paint: Paint, plans: Sequence[_Plan]) -> None:
    mesh.loft(paint, [plan.ring() for plan in plans], (0.72, 1.1), smooth=True)
    floor = plans[0]
    mesh.sheet(paints.SOOT, (floor.back + 0.1, floor.front - 0.1), about(0, 2 * floor.half_width - 0.2), floor.z)


def _cabin(mesh: Mesh, paint: Paint, roof: Paint, waist: _Plan, top: _Plan, pillars: Sequence[float]) -> None:
    lower, upper = waist.ring(), top.ring()
    for index in range(12):
        glazed = index % 3 == 0
        corners = lower[index - 1], lower[index], upper[index], upper[index - 1]
        mesh.quad(_GLASS if glazed else paint, *corners, (0.4, 1) if glazed else (1, 1), smooth=not glazed)
    for x in pillars:
        for side in (-1, 1):
            mesh.rod(paint, (x, side * waist.half_width, waist.z), (x, side * top.half_width, top.z), 0.045)
    crown = top._replace(z=top.z + 0.1).ring(-0.12)
    middle = ((top.back + top.front) / 2, 0, top.z + 0.14)
    mesh.loft(roof, [top.ring(0.02), crown, [middle] * 12], smooth=True)


def _running_gear(
    mesh: Mesh, plan: _Plan, axles: Sequence[float], radius: float, lamps: float, doors: Sequence[float]
) -> None:
    """Wheels, bumpers, lamps and door seams, fitted to the widest outline of the body."""
    for side in (-1, 1):
        y = side * plan.half_width
        for x in axles:
            wheel = mesh.at(x, y, radius, tilt=-90 * side)
            wheel.lathe(_TYRE, [(0, -0.2), (radius, -0.2), (radius, 0.03), (0.6 * radius, 0.06)], 12)
            wheel.lathe(paints.CHROME, [(0.6 * radius, 0.06), (0.4 * radius, 0.04), (0, 0.1)], 12, (1, 0.8))
            arch = [
                (x + 1.2 * radius * math.cos(a), radius + 1.2 * radius * math.sin(a))
                for a in (step * math.pi / 6 for step in range(7))
            ]
            mesh.loft(
                paints.SOOT,
                [[(u, y + side * 0.02, z), (u, y - side * 0.1, z), (x, y + side * 0.02, radius)] for u, z in arch],
            )
        for x in doors:
            mesh.rod(paints.IRON, (x, y, plan.z - 0.1), (x, y, lamps + 0.12), 0.009, sides=3)
            mesh.rod(paints.CHROME, (x + 0.06, y, lamps + 0.07), (x + 0.2, y, lamps + 0.07), 0.022, sides=3)
        for x, turn, lens, size in ((plan.front, 90, paints.CANVAS, 0.11), (plan.back, -90, paints.RED, 0.07)):
            lamp = mesh.at(x, side * (plan.half_width - 0.28), lamps, turn=turn, tilt=90)
            lamp.lathe(paints.CHROME, [(size, -0.2), (size, 0.02), (0.8 * size, 0.02)])
            lamp.lathe(lens, [(0.8 * size, 0.02), (0, 0.06)])
    for x, turn in ((plan.front, 90), (plan.back, -90)):
        end = mesh.at(x, turn=turn)
        end.box(paints.CHROME, about(0, 2 * plan.half_width - 0.1), (-0.08, 0.25), (plan.z - 0.16, plan.z - 0.06))
        end.box(paints.IRON if turn > 0 else paints.CANVAS, (-0.28, 0.28), (-0.025, 0.1), (lamps - 0.14, lamps + 0.03))
