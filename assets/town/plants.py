"""Trees and flowers, whose leaves are cut-out sprays. Each stands on its frame's origin."""

import numpy as np
from numpy.random import Generator

from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Mesh, Point
from gazecast.assets.town.paints import Paint

_PLANE_LEAVES = Paint("leaves", 176, 206, 96)
_CYPRESS_LEAVES = Paint("leaves", 98, 136, 84)
_SHRUB_LEAVES = Paint("leaves", 122, 168, 84)


def _seeded(mesh: Mesh) -> Generator:
    """Random numbers that depend only on where a plant stands, so that moving one changes no other."""
    return np.random.default_rng(np.rint(mesh.to_world[:3, 3] * 100).astype(int) % 2**16)


def sprays(mesh: Mesh, paint: Paint, centre: Point, radii: Point, count: int, size: float) -> None:
    """Scatters square sprays over an ellipsoid. They lean outwards, so that the mass is lit as one round thing."""
    rng = _seeded(mesh.at(*centre))
    outward = rng.normal(size=(count, 3))
    outward /= np.linalg.norm(outward, axis=1, keepdims=True)
    depth = rng.uniform(0.55, 1, (count, 1))
    facing = outward + rng.normal(0, 0.8, (count, 3)) * [1, 1, 0.6]
    across = np.cross(facing, rng.normal(size=(count, 3)))
    axes = np.stack([across, np.cross(facing, across)], axis=1)
    axes *= size / 2 / np.linalg.norm(axes, axis=-1, keepdims=True)
    corners = (centre + outward * depth * radii)[:, None] + [(-1, -1), (1, -1), (1, 1), (-1, 1)] @ axes
    shades = 0.52 + 0.4 * depth[:, 0] + 0.16 * outward[:, 2]
    for (a, b, c, d), shade in zip(corners.tolist(), shades.tolist(), strict=True):
        mesh.quad(paint, a, b, c, d, (shade, shade))


def plane_tree(mesh: Mesh, height: float = 7.5, leaf_size: float = 1.5) -> None:
    """A broad tree in a stone ring. Smaller leaves, for one seen from close by, cost more triangles."""
    rng, fork, spread = _seeded(mesh), 0.38 * height, 0.24 * height
    mesh.lathe(paints.LIMESTONE, [(0.85, 0), (0.85, 0.16), (0.68, 0.16)], 10, smooth=False)
    mesh.lathe(paints.BARK, [(0.68, 0.16), (0.34, 0.1), (0.22, 0.5), (0.18, fork - 0.4), (0.2, fork)], shade=(0.8, 1))
    crown = mesh.at(name="crown")
    for bough in range(7):
        reach, rise = (spread, rng.uniform(0.6, 0.74)) if bough < 5 else (0.4 * spread, 0.85)
        angle = 1.26 * bough * (1 + (bough > 4)) + rng.uniform(-0.3, 0.3)
        end = (reach * np.cos(angle), reach * np.sin(angle), rise * height)
        mesh.rod(paints.BARK, (0, 0, fork - 0.25), end, 0.12, taper=0.3, sides=5)
        sprays(
            crown, _PLANE_LEAVES, end, (0.75 * spread, 0.75 * spread, 0.5 * spread), round(45 / leaf_size**2), leaf_size
        )


def cypress(mesh: Mesh) -> None:
    height = _seeded(mesh).uniform(12, 15)
    mesh.lathe(paints.BARK, [(0.22, 0), (0.16, 2.6)], 5)
    profile = [(0.1, 2.4), (0.65, 3.2), (0.65, 0.5 * height), (0, height)]
    mesh.lathe(_CYPRESS_LEAVES._replace(surface="bark"), profile, 6, (0.45, 0.7))
    for radius, rise in ((0.85, 0.42), (0.65, 0.62), (0.25, 0.82)):
        sprays(mesh, _CYPRESS_LEAVES, (0, 0, rise * height), (radius, radius, 0.18 * height), 36, 0.9 + 0.6 * radius)


def potted_shrub(mesh: Mesh) -> None:
    mesh.lathe(paints.TERRACOTTA, [(0.18, 0), (0.3, 0.42), (0.33, 0.48), (0, 0.44)], shade=(0.8, 1))
    sprays(mesh, _SHRUB_LEAVES, (0, 0, 0.88), (0.32, 0.32, 0.38), 45, 0.55)


def window_box(mesh: Mesh) -> None:
    mesh.box(paints.TERRACOTTA, (-0.45, 0.45), (-0.09, 0.09), (0.01, 0.18))
    sprays(mesh, paints.BLOSSOM, (0, -0.05, 0.25), (0.45, 0.08, 0.1), 8, 0.5)


def bougainvillea(mesh: Mesh, height: float, reach: float) -> None:
    """Climbs a wall that faces -Y, and spreads along its top towards +X."""
    mesh.rod(paints.BARK, (0, -0.15, 0), (0.15, -0.08, height), 0.06, taper=0.5)
    sprays(mesh, _SHRUB_LEAVES, (0.05, -0.15, 0.6 * height), (0.3, 0.1, 0.35 * height), 20, 0.7)
    sprays(mesh, paints.BLOSSOM, (reach / 2 - 0.3, -0.2, height), (reach / 2 + 0.3, 0.25, 0.5), 55, 0.85)
