"""Straight flights of stairs, which rise along X from the frame's origin."""

import math

from gazecast.assets.town.mesh import Mesh
from gazecast.assets.town.paints import Paint

WIDTH = 1.35
_TREAD = 0.28
_STEEPEST_RISER = 0.185


def run(rise: float) -> float:
    """The length of a flight. Its last tread is level with the floor that it leads to."""
    return math.ceil(rise / _STEEPEST_RISER) * _TREAD


def flight(mesh: Mesh, paint: Paint, rise: float, *, shade: float = 1, solid: bool = False) -> None:
    """A solid flight stands on the ground. Any other has a sloping underside, which leaves headroom for one below."""
    length = run(rise)
    steps = round(length / _TREAD)
    riser = rise / steps
    for step in range(steps):
        near, far, top = step * _TREAD, (step + 1) * _TREAD, (step + 1) * riser
        under_near, under_far = (0, 0) if solid else (top - riser - 0.2, top - 0.2)
        mesh.sheet(paint, (near, far), (0, WIDTH), top, shade)
        foot = top - riser
        mesh.quad(paint, (near, WIDTH, foot), (near, 0, foot), (near, 0, top), (near, WIDTH, top), (0.7 * shade, shade))
        for y in (0, WIDTH):
            mesh.quad(paint, (near, y, under_near), (far, y, under_far), (far, y, top), (near, y, top), (shade, shade))
    if not solid:
        under = (0, 0, -0.2), (0, WIDTH, -0.2), (length, WIDTH, rise - 0.2), (length, 0, rise - 0.2)
        mesh.quad(paint, *under, (shade, shade))
