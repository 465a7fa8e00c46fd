"""Tiny hand-built levels, and a ray caster that shares no code with either pixelbank method."""

from pathlib import Path

import numpy as np

from gazecast import Figure, Level, View
from gazecast.assets.parts import Material, Part

KNOWN = Path(__file__).parent / "known"
BOX_TRIANGLES = np.array(
    [(0, 1, 3), (0, 3, 2), (4, 6, 7), (4, 7, 5), (0, 4, 5), (0, 5, 1),
     (2, 3, 7), (2, 7, 6), (0, 2, 6), (0, 6, 4), (1, 5, 7), (1, 7, 3)]
)  # fmt: skip
QUAD_TRIANGLES = np.array([(0, 1, 2), (0, 2, 3)])
QUAD_UVS = np.array([(0, 0), (1, 0), (1, 1), (0, 1.0)])


def paint(grey=0.6, alpha=1.0):
    return Material(colour=(*np.broadcast_to(grey, 3), alpha))


def box(low, high, grey=0.6, node="box"):
    corners = np.array(np.meshgrid(*zip(low, high, strict=True), indexing="ij"), float).reshape(3, -1).T
    return Part(node, corners, BOX_TRIANGLES, paint(grey))


def quad(corners, material=None, node="quad", **more):
    return Part(node, np.array(corners, float), QUAD_TRIANGLES, material or paint(), uvs=QUAD_UVS, **more)


def floor(x0, y0, x1, y1, z=0.0, grey=0.8, node="floor"):
    return quad([(x0, y0, z), (x1, y0, z), (x1, y1, z), (x0, y1, z)], paint(grey), node)


def screen(x0, x1, y, z0, z1, material=None, **more):
    """An upright sheet that faces -Y."""
    return quad([(x0, y, z0), (x1, y, z0), (x1, y, z1), (x0, y, z1)], material, **more)


def turn(degrees):
    cosine, sine = np.cos(np.radians(degrees)), np.sin(np.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def level_of(*parts, degrees=0.0, shift=(0, 0, 0)):
    """The parts, turned about the z axis and then shifted."""
    moved = [Part(**vars(part) | {"positions": part.positions @ turn(degrees).T + shift}) for part in parts]
    return Level.from_parts(moved)


def figure_of(*parts):
    model = level_of(*parts)
    return Figure.from_model(model, np.column_stack([np.eye(3), model.origin]))


def northward(size=(320, 200), height=1.7, fov=40):
    return View(eye=(0, 0, height), look_at=(0, 10, height), size=size, fov=fov)


def cast(corners, view):
    """The depth of the nearest of some world triangles at each pixel's centre."""
    width, height = view.size
    forward = np.subtract(view.look_at, view.eye) / np.linalg.norm(np.subtract(view.look_at, view.eye))
    right = np.cross(forward, (0, 0, 1)) / np.linalg.norm(np.cross(forward, (0, 0, 1)))
    pitch = 2 * np.tan(np.radians(view.fov / 2)) / width
    rows, columns = np.mgrid[:height, :width] + 0.5
    rays = forward + pitch * (
        (columns - width / 2)[..., None] * right - (rows - height / 2)[..., None] * np.cross(right, forward)
    )
    depth = np.full((height, width), np.inf)
    for triangle in np.asarray(corners, float) - view.eye:
        if abs(np.linalg.det(triangle)) > 1e-12:
            weights = rays @ np.linalg.inv(triangle)
            hit = (weights >= 0).all(axis=-1)
            depth[hit] = np.minimum(depth[hit], 1 / weights[hit].sum(axis=-1))
    return depth


def write_obj(path, *parts):
    """Saves parts as a Y-up OBJ file."""
    lines, first = [], 1
    for part in parts:
        lines += [f"o {part.node}", *(f"v {x} {z} {-y}" for x, y, z in part.positions.tolist())]
        lines += ["f {} {} {}".format(*triangle) for triangle in (part.triangles + first).tolist()]
        first += len(part.positions)
    path.write_text("\n".join(lines) + "\n")
    return path
