"""Stretches the body's shells over the posed skeleton."""

import numpy as np

from gazecast.assets.figure.body import SHELLS, Shell
from gazecast.assets.figure.skeleton import POSTURES, Posture, Skeleton
from gazecast.assets.parts import Material, Part

_WHITE = Material("figure")


def build_figure(posture: Posture = "standing") -> Part:
    """A clothed person, 1.8 m tall when standing, who rests on z = 0, is centred in plan and looks along -Y.

    Every posture has the same triangles, each of one colour. They form closed shells, wound anticlockwise from outside.
    """
    if posture not in POSTURES:
        raise ValueError(f"No posture is called {posture!r}. Choose from {', '.join(POSTURES)}.")
    skeletons = {side: Skeleton(posture, side) for side in (1, -1)}
    corners, colours = [], []
    for shell in SHELLS:
        triangles, paint = _faces(shell)
        for side in (1, -1) if shell.paired else (1,):
            # Mirroring turns a shell inside out, so the right side's corners run backwards.
            corners.append(_vertices(shell, skeletons[side])[triangles[:, ::side]])
            colours.append(paint)

    positions = np.concatenate(corners).reshape(-1, 3)
    low, high = positions.min(axis=0), positions.max(axis=0)
    positions -= [*(low + high)[:2] / 2, low[2]]
    rgba = np.ones((len(positions), 4))
    rgba[:, :3] = np.concatenate(colours).repeat(3, axis=0) / 255
    return Part("figure", positions, np.arange(len(positions)).reshape(-1, 3), _WHITE, colours=rgba)


def _vertices(shell: Shell, skeleton: Skeleton) -> np.ndarray:
    # Half a step back, so that face 0 looks straight ahead (or down, in a lengthwise shell).
    angles = (np.arange(shell.sides) - 0.5) * 2 * np.pi / shell.sides
    circle = np.column_stack([np.sin(angles), -np.cos(angles)])
    plane = np.array([[-1, 0, 0], [0, 0, 1]] if shell.lengthwise else [[1, 0, 0], [0, 1, 0]])
    return np.concatenate(
        [skeleton.move(r.bone, r.centre + (circle * r.radii) @ plane, at_joint=r.at_joint) for r in shell.rings]
    )


def _faces(shell: Shell) -> tuple[np.ndarray, np.ndarray]:
    """The shell's triangles and their colours."""
    sides, bands = shell.sides, len(shell.rings) - 1
    grid = np.arange((bands + 1) * sides).reshape(-1, sides)
    onward = np.roll(grid, -1, axis=1)
    quads = np.stack([grid[:-1], onward[:-1], onward[1:], grid[1:]], axis=-1)
    fan = np.array([(0, corner, corner + 1) for corner in range(1, sides - 1)])
    triangles = np.concatenate([quads[..., [0, 1, 2, 0, 2, 3]].reshape(-1, 3), fan[:, ::-1], fan + bands * sides])

    ring_colours = np.array([ring.colour for ring in shell.rings])
    quad_colours = ring_colours[:-1, None].repeat(sides, axis=1)
    for band, faces, colour in shell.patches:
        quad_colours[band, [*faces, *(-face for face in faces)]] = colour
    end_colours = ring_colours[[0, -1]].repeat(len(fan), axis=0)
    return triangles, np.concatenate([quad_colours.reshape(-1, 3).repeat(2, axis=0), end_colours])
