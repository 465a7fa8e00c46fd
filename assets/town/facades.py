"""One storey of one side of a building, drawn from a string with a letter for each bay.

Capitals can be passed or seen through, and small letters are shut:
W w window, G g glazed window (G with flowers), D d door, B balcony, A arch, S s shop under an awning, . blank wall.
"""

from itertools import pairwise
from typing import NamedTuple

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Span, about, grown
from gazecast.assets.town.paints import Paint
from gazecast.assets.town.plants import window_box
from gazecast.assets.town.props import awning, railing
from gazecast.assets.town.walls import SILL, THICKNESS, Band, Hole, plug, reveal, wall

_HEAD = 2.35
_SHADOW = 0.7


class Style(NamedTuple):
    """The paints of a building's walls, of its shutters, doors and awnings, and of its footing."""

    wall: Paint
    joinery: Paint
    footing: Paint = paints.LIMESTONE


def facade(
    mesh: Mesh, style: Style, bays: str, length: float, height: float, *, ground: bool, eaves: bool, lined: bool
) -> None:
    """Draws the wall and all that is set in it. A lined wall has an inner face too."""
    pitch = length / len(bays)
    holes = [(kind, _hole(kind, (bay + 0.5) * pitch, pitch, height)) for bay, kind in enumerate(bays) if kind != "."]
    shadow_line = height - (0.62 if eaves else 0)
    bands = [Band(style.wall, (SILL if ground else 0, shadow_line), (0.93 if ground else 1, 1 if eaves else 0.93))]
    if ground:
        bands.insert(0, Band(style.footing, (0, SILL), (0.85, 0.95)))
    if eaves:
        bands.append(Band(style.wall, (shadow_line, height), (_SHADOW, 0.6)))
    wall(mesh, length, bands, [hole for _, hole in holes], paints.ROOM if lined else None)
    for kind, hole in holes:
        if kind in "WwGg":
            _window(mesh, style, kind, hole, ground, lined)
        elif kind == "A":
            reveal(mesh, paints.LIMESTONE, hole, trim=0.2)
        else:
            _door(mesh, style, kind, hole)


def _hole(kind: str, centre: float, pitch: float, height: float) -> Hole:
    if kind == "A":
        return Hole(about(centre, min(pitch - 0.7, 2.5)), (0, height - 0.6), arched=True)
    if kind in "WwGg":
        return Hole(about(centre, 1.05), (SILL, _HEAD))
    return Hole(about(centre, 1.9 if kind in "Ss" else 1.2), (0, _HEAD))


def _window(mesh: Mesh, style: Style, kind: str, hole: Hole, ground: bool, lined: bool) -> None:
    reveal(mesh, paints.TRIM, hole, THICKNESS if lined else 0.14)
    mesh.box(paints.TRIM, grown(hole.x, 0.18), (-0.12, THICKNESS + 0.02), (SILL - 0.07, SILL + 0.02))
    if not ground:
        _cast_shadow(mesh, style.wall, grown(hole.x, 0.18), SILL, 0.24)
    if kind == "w":
        for leaf in pairwise((hole.x[0], sum(hole.x) / 2, hole.x[1])):
            mesh.panel(style.joinery._replace(surface="shutter"), leaf, 0.1, hole.z, (1, 0.75))
        return
    _open_shutters(mesh, style, hole)
    if kind != "W":
        plug(mesh, paints.GLAZING, hole, 0.14, (1, 0.7))
    if kind == "G":
        window_box(mesh.at(sum(hole.x) / 2, -0.22, SILL - 0.1))


def _door(mesh: Mesh, style: Style, kind: str, hole: Hole) -> None:
    reveal(mesh, paints.TRIM, hole, trim=0.15)
    mesh.box(paints.TRIM, grown(hole.x, 0.02), (-0.06, THICKNESS + 0.02), (0, 0.03))
    if kind in "ds":
        plug(mesh, style.joinery._replace(surface="planks"), hole, 0.2, (0.9, 0.6))
    if kind == "D":
        leaf = mesh.at(hole.x[0], THICKNESS, turn=115)
        leaf.panel(style.joinery._replace(surface="planks"), (0, 1.1), 0, hole.z, (0.8, 0.6))
    if kind in "Ss":
        awning(mesh.at(z=2.85), style.joinery, grown(hole.x, 0.3), reach=1.3, drop=0.4)
    if kind == "B":
        _open_shutters(mesh, style, hole)
        left, right = grown(hole.x, 1.0)
        mesh.at(z=-0.3).box(paints.TRIM, (left - 0.05, right + 0.05), (-1.25, 0), (0.16, 0.3))
        for x in (left + 0.3, right - 0.3):
            mesh.rod(paints.TRIM, (x, 0.05, -0.65), (x, -0.9, -0.12), 0.09)
        railing(mesh, [(left, 0, 0), (left, -1.2, 0), (right, -1.2, 0), (right, 0, 0)])


def _open_shutters(mesh: Mesh, style: Style, hole: Hole) -> None:
    (left, right), (low, high) = hole.x, hole.z
    for hinge, edge in ((left - 0.04, left - 0.54), (right + 0.04, right + 0.54)):
        corners = (hinge, -0.07, low + 0.04), (edge, -0.14, low + 0.04), (edge, -0.14, high), (hinge, -0.07, high)
        mesh.quad(style.joinery._replace(surface="shutter"), *(corners if edge > hinge else corners[::-1]))
    # The sun is on the left of the fronts that it lights best.
    mesh.panel(style.wall, (right + 0.2, right + 0.64), -0.02, (low + 0.01, high - 0.12), (_SHADOW, _SHADOW))


def _cast_shadow(mesh: Mesh, paint: Paint, x: Span, top: float, drop: float) -> None:
    """A darker patch of the wall's own texture, under something that juts out."""
    (left, right), low, slant = x, top - drop, drop * 0.4
    corners = (left + slant, -0.02, low), (right + slant, -0.02, low), (right, -0.02, top), (left, -0.02, top)
    mesh.quad(paint, *corners, (_SHADOW + 0.08, _SHADOW - 0.1))
