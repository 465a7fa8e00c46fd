"""Draws a level, and figures in it, with Panda3D."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from panda3d import core

from gazecast.render.nodes import figure_node, level_node
from gazecast.render.offscreen import offscreen
from gazecast.render.shading import lit_facets
from gazecast.scenes.figure import Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.view import NEAR, View

TOP_ROW_FIRST = np.diag([1.0, -1.0, 1.0, 1.0])
FAR_OFF = 20.0
"""Metres. A view with nothing nearer, as from the air, is drawn with a farther near plane.

The usual one leaves the z-buffer too coarse there: at 200 m, flat ground would hide a figure's boots.
"""


class Stage:
    """A level that is ready to be drawn from any number of views."""

    def __init__(self, level: Level) -> None:
        self._origin = level.origin
        self._level_node = level_node(level)

    def frame(self, view: View, lighting: Lighting = DAYLIGHT, targets: Sequence[Target] = ()) -> Frame:
        """Renders the level under a sky, with any targets standing in it."""
        frame = self._frame(view, lighting, targets, NEAR)
        if FAR_OFF < (nearest := float(frame.depth.min())) < np.inf:
            frame = self._frame(view, lighting, targets, near=nearest / 2)
        _paint_sky(frame)
        return frame

    def _frame(self, view: View, lighting: Lighting, targets: Sequence[Target], near: float) -> Frame:
        with self.drawn(view, lighting, targets, near) as (pixels, z):
            colour = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)
            return Frame(colour, metres(z, near), view.matrix, view.projection_from(near), lighting)

    @contextmanager
    def drawn(
        self, view: View, lighting: Lighting, targets: Sequence[Target], near: float, with_level: bool = True
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Lends RGBA bytes and the z-buffer. Alpha is 255 where a target shows, and 0 elsewhere."""
        rotation = view.matrix
        rotation[:3, 3] = 0  # vectors start at the eye, which keeps float32 precise
        to_clip = TOP_ROW_FIRST @ view.projection_from(near) @ rotation
        scene = core.NodePath("scene")
        scene.set_shader_input("to_clip", _panda_matrix(to_clip))
        if with_level:
            self._level_node.instance_to(scene)
            scene.set_shader_inputs(
                eye=core.Vec3(*(view.eye - self._origin)),
                ambient=core.Vec3(*lighting.ambient),
                sun=core.Vec3(*lighting.sun),
                to_sun=core.Vec3(*lighting.to_sun),
            )
        for target in targets:
            figure_node(*lit_facets(target.figure, np.subtract(target.position, view.eye), lighting)).reparent_to(scene)
        try:
            with offscreen().drawn(scene, view.size) as pictures:
                yield pictures
        finally:
            scene.node().remove_all_children()


_stages: WeakKeyDictionary[Level, Stage] = WeakKeyDictionary()


def stage_of(level: Level) -> Stage:
    """The level's one stage, which lasts as long as the level, so that later views upload nothing."""
    if level not in _stages:
        _stages[level] = Stage(level)
    return _stages[level]


def render_frame(level: Level, view: View, lighting: Lighting = DAYLIGHT, targets: Sequence[Target] = ()) -> Frame:
    """The picture and the depth that an observer sees.

    >>> render_frame(demo_level(), DEMO_VIEW).colour.shape
    (1200, 1920, 3)
    """
    return stage_of(level).frame(view, lighting, targets)


def metres(z: np.ndarray, near: float) -> np.ndarray:
    """Turns z-buffer values into depths along the view axis."""
    with np.errstate(divide="ignore"):
        return np.float32(near) / (1 - z)


def _panda_matrix(matrix: np.ndarray) -> core.Mat4:
    return core.Mat4(*matrix.T.ravel())


def _paint_sky(frame: Frame) -> None:
    """Fills what nothing covers with a gradient, which is smooth enough to be worked out on a coarse grid."""
    width, height = frame.size
    centres = (np.arange(48) + 0.5) / 48
    rays = frame.rays(centres[:, None] * height - 0.5, centres * width - 0.5)
    rise = np.maximum(rays[..., 2:] / np.linalg.norm(rays, axis=-1, keepdims=True), 0)
    horizon, zenith = np.array(frame.lighting.horizon), np.array(frame.lighting.zenith)
    sky = np.rint(zenith + (horizon - zenith) * (1 - rise) ** 4).astype(np.uint8)
    cv2.copyTo(cv2.resize(sky, frame.size), np.isinf(frame.depth).view(np.uint8), frame.colour)
