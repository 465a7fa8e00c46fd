"""Street furniture. Each piece stands on its frame's origin and faces -Y."""

import math
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Point, Span, about, grown
from gazecast.assets.town.paints import Paint


def railing(mesh: Mesh, path: Sequence[Point], height: float = 1.0) -> None:
    """Iron bars along a path, which may climb."""
    for start, end in pairwise(np.array(path)):
        for lift in (0.08, height):
            mesh.at(z=lift).rod(paints.IRON, tuple(start), tuple(end), 0.028)
        dx, dy, _ = end - start
        for x, y, z in np.linspace(start, end, round(math.hypot(dx, dy) / 0.15), endpoint=False).tolist():
            mesh.at(x, y, z, turn=math.degrees(math.atan2(dy, dx))).panel(paints.IRON, (0, 0.026), 0, (0, height))


def awning(mesh: Mesh, paint: Paint, x: Span, reach: float, drop: float) -> None:
    """Striped canvas that slopes down towards -Y and ends in a valance."""
    edges = np.linspace(*x, round((x[1] - x[0]) / 0.56) * 2 + 2).tolist()
    for index, (left, right) in enumerate(pairwise(edges)):
        stripe = paints.CANVAS if index % 2 else paint
        mesh.quad(stripe, (left, -reach, -drop), (right, -reach, -drop), (right, 0, 0), (left, 0, 0))
        mesh.panel(stripe, (left, right), -reach, (-drop - 0.17, -drop))


def stall(mesh: Mesh, canvas: Paint, produce: Sequence[Paint]) -> None:
    """A market counter under a ridged awning, with room behind it for the seller."""
    for turn in (0, 180):
        half = mesh.at(turn=turn)
        awning(half.at(z=2.85), canvas, (-1.5, 1.5), reach=1.3, drop=0.5)
        for x in (-1.38, 1.38):
            half.rod(paints.OAK, (x, -1.1, 0), (x, -1.1, 2.4), 0.045)
    mesh.box(paints.PINE, (-1.3, 1.3), (-1.05, -0.25), (0, 0.82), (0.7, 0.8))
    for x, fruit in zip(np.linspace(-0.95, 0.95, len(produce)).tolist(), produce, strict=True):
        tray = mesh.at(x, -0.7, 0.9, tilt=18)
        tray.box(paints.PINE, (-0.29, 0.29), (-0.36, 0.36), (-0.08, 0.08))
        for index in range(9):
            heap = tray.at(0.17 * (index % 3 - 1), 0.22 * (index // 3 - 1), 0.08, turn=40 * index)
            heap.lathe(fruit, [(0.11, 0), (0.08, 0.09), (0, 0.13)], 4, (0.7, 1.1))


def crates(mesh: Mesh, stacks: Sequence[int], size: float = 0.7) -> None:
    """A line of stacks along X, each so many crates high."""
    span = about(0, size)
    for place, count in enumerate(stacks):
        for level in range(count):
            crate = mesh.at(place * size * 1.16, 0, level * size, turn=(place * 7 + level * 11) % 17 - 8)
            crate.box(paints.PINE, grown(span, -0.025), grown(span, -0.025), (0, size - 0.025), (0.72, 0.85))
            for side, _ in crate.at(span[0], span[0]).sides(size, size):
                for edge in ((0, 0.08), (size - 0.08, size)):
                    side.panel(paints.PINE, edge, 0, (0, size))
                    side.panel(paints.PINE, (0.08, size - 0.08), 0, edge)
                brace = (0.08, 0, 0.08), (0.18, 0, 0.08), (size - 0.08, 0, size - 0.08), (size - 0.18, 0, size - 0.08)
                side.quad(paints.PINE, *brace)


def barrel(mesh: Mesh) -> None:
    mesh.lathe(paints.OAK, [(0.28, 0), (0.35, 0.3), (0.35, 0.65), (0.28, 0.95)], 10)
    mesh.lathe(paints.OAK, [(0.28, 0.92), (0, 0.92)], 10, smooth=False)
    for hoop in ([(0.355, 0.22), (0.37, 0.28)], [(0.37, 0.67), (0.355, 0.73)]):
        mesh.lathe(paints.IRON, hoop, 10)


def low_wall(mesh: Mesh, length: float, height: float = 1.0) -> None:
    """Runs along X between two piers."""
    mesh.box(paints.RUBBLE, (0, length), (-0.2, 0.2), (0, height - 0.04))
    mesh.box(paints.LIMESTONE, (0, length), (-0.25, 0.25), (height - 0.08, height))
    for x in (0, length):
        pier = [(0, 0), (0, height + 0.1), (0.05, height + 0.12), (0.05, height + 0.2), (-0.3, height + 0.3)]
        mesh.moulding(paints.LIMESTONE, about(x, 0.6), about(0, 0.6), pier)


def fountain(mesh: Mesh) -> None:
    basin = [(2.5, 0), (2.5, 0.14), (2.15, 0.14), (2.1, 0.7), (2.22, 0.74), (2.22, 0.86), (1.9, 0.86), (1.9, 0.6)]
    mesh.lathe(paints.LIMESTONE, basin, smooth=False)
    mesh.at(name="water").lathe(paints.WATER, [(1.9, 0.7), (0, 0.7)])
    stem = [(0.5, 0.6), (0.42, 1.0), (0.2, 1.15), (0.28, 1.4), (0.18, 1.7), (0.75, 1.88), (1.0, 2.1), (0.2, 2.06)]
    finial = [(0.11, 2.4), (0.17, 2.6), (0.1, 2.75), (0.48, 2.95), (0.1, 2.95), (0.07, 3.15), (0.14, 3.3), (0, 3.5)]
    mesh.lathe(paints.TRIM, stem + finial, 12, (0.9, 1.05))
    for turn in range(15, 360, 60):
        jet = [(0.95, 0, 2.1), (1.15, 0, 2.0), (1.32, 0, 1.55), (1.45, 0, 0.7)]
        for start, end in pairwise(jet):
            mesh.at(turn=turn, name="water").rod(paints.SPRAY, start, end, 0.018, sides=3)


def lamp_post(mesh: Mesh) -> None:
    mesh.lathe(paints.IRON, [(0.14, 0), (0.1, 0.7), (0.05, 0.85), (0.035, 3.2), (0.12, 3.32)], 6)
    mesh.lathe(paints.CANVAS, [(0.12, 3.32), (0.22, 3.72)], 4, smooth=False)
    mesh.lathe(paints.IRON, [(0.2, 3.72), (0.29, 3.72), (0.05, 3.92), (0, 4.08)], 4, smooth=False)


def bench(mesh: Mesh) -> None:
    mesh.box(paints.OAK, (-0.9, 0.9), (-0.22, 0.22), (0.42, 0.47))
    for z in (0.58, 0.75):
        mesh.box(paints.OAK, (-0.9, 0.9), (0.22, 0.26), (z, z + 0.12))
    for x in (-0.75, 0.75):
        mesh.rod(paints.IRON, (x, -0.18, 0), (x, -0.18, 0.43), 0.035)
        mesh.rod(paints.IRON, (x, 0.22, 0), (x, 0.29, 0.87), 0.035)


def cafe_table(mesh: Mesh) -> None:
    """A round table with two chairs, under a parasol."""
    mesh.lathe(paints.IRON, [(0.25, 0), (0.025, 0.08), (0.025, 2.7)], 5)
    mesh.lathe(paints.CANVAS, [(0.47, 0.55), (0.45, 0.75), (0, 0.75)], 10, smooth=False)
    mesh.lathe(paints.CANVAS, [(1.35, 2.15), (1.35, 2.28), (0, 2.8)], smooth=False)
    for turn in (90, 270):
        chair = mesh.at(turn=turn).at(0, 0.75)
        chair.box(paints.OAK, (-0.2, 0.2), (-0.2, 0.2), (0.42, 0.46))
        chair.panel(paints.OAK, (-0.2, 0.2), 0.21, (0.68, 0.88))
        for x in (-0.19, 0.19):
            chair.rod(paints.IRON, (x, -0.19, 0), (x, -0.18, 0.43), 0.02, sides=3)
            chair.rod(paints.IRON, (x, 0.19, 0), (x, 0.23, 0.88), 0.02, sides=3)


def signboard(mesh: Mesh, surface: str) -> None:
    mesh.box(paints.OAK, (-1.0, 1.0), (-0.1, 0.05), (0.01, 0.5))
    mesh.panel(Paint(surface, 255, 255, 255), (-1.0, 1.0), -0.12, (0.01, 0.5))


def washing_line(mesh: Mesh, length: float, height: float) -> None:
    """Runs along X between two poles. What hangs from it ends 0.8 m below."""
    for x in (0, length):
        mesh.rod(paints.IRON, (x, 0, 0), (x, 0, height + 0.05), 0.03)
    mesh.rod(paints.IRON, (0, 0, height), (length, 0, height), 0.015, sides=3)
    cloths = [(paints.CANVAS, 0.8), (paints.BLUE, 0.55), (paints.CANVAS, 0.65), (paints.RED, 0.5), (paints.YELLOW, 0.6)]
    for index, x in enumerate(np.arange(0.5, length - 0.9, 0.8).tolist()):
        paint, drop = cloths[index % len(cloths)]
        mesh.at(x, 0, height, tilt=-8 - index % 3 * 6).panel(paint, (0, 0.25 + drop / 2), 0, (-drop, 0), (1, 0.9))
