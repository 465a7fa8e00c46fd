"""Tiled roofs and roof terraces, over a rectangle that starts at the frame's origin."""

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, grown, rectangle
from gazecast.assets.town.paints import Paint
from gazecast.assets.town.walls import THICKNESS

PARAPET = 0.95


def hipped_roof(mesh: Mesh, width: float, depth: float, slope: float = 0.48, overhang: float = 0.45) -> None:
    x, y, run = (0, width), (0, depth), min(width, depth) / 2
    mesh.moulding(paints.TRIM, x, y, [(0, -0.2), (0.12, -0.02), (overhang - 0.04, 0)], (0.8, 0.7))
    eaves = [(overhang - 0.04, 0), (overhang, 0.12)]
    mesh.moulding(paints.ROOF_TILES, x, y, eaves, (0.75, 0.95))
    top = 0.12 + (run + overhang) * slope
    mesh.moulding(paints.ROOF_TILES, x, y, [eaves[1], (-run, top)])
    ridge = rectangle(grown(x, -run), grown(y, -run), top)
    for corner, end in zip(rectangle(grown(x, overhang), grown(y, overhang), 0.12), ridge, strict=True):
        mesh.rod(paints.TERRACOTTA, corner, end, 0.1)
    if width != depth:
        mesh.rod(paints.TERRACOTTA, ridge[0], ridge[2], 0.1)


def chimney(mesh: Mesh, paint: Paint, height: float) -> None:
    x, y = (-0.35, 0.35), (-0.28, 0.28)
    mesh.moulding(paint, x, y, [(0, 0), (0, height)], (0.75, 1))
    mesh.moulding(paints.SOOT, x, y, [(0, height), (-0.08, height), (-0.08, height + 0.16)])
    mesh.moulding(paints.ROOF_TILES, x, y, [(-0.08, height + 0.16), (0.12, height + 0.16), (-0.28, height + 0.42)])


def parapet(mesh: Mesh, paint: Paint, width: float, depth: float, gap: float = 0) -> None:
    """A low wall round a terrace, with a gap at the right-hand end of its front."""
    for index, (side, length) in enumerate(mesh.sides(width, depth)):
        # Each side stops where the next begins, so that no faces overlap at the corners.
        end = length - THICKNESS - (gap if index == 0 else 0)
        side.box(paint, (0, end), (0, THICKNESS), (0, PARAPET - 0.04), (0.92, 1))
        side.box(paints.TERRACOTTA, (-0.05, end - 0.05), (-0.05, THICKNESS + 0.05), (PARAPET - 0.08, PARAPET))
