"""Draws a level, and figures in it, with Panda3D."""

from collections.abc import Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from dataclasses import replace
from functools import partial
from weakref import WeakKeyDictionary

import cv2
import numpy as np
from panda3d import core

from gazecast.render.nodes import figure_node, level_node
from gazecast.render.offscreen import offscreen
from gazecast.render.shading import Light, light_of, lit_facets
from gazecast.render.weather import shadow_maps, weather
from gazecast.scenes.figure import Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, UNLIT, Lighting
from gazecast.scenes.view import NEAR, Point, View

TOP_ROW_FIRST = np.diag([1.0, -1.0, 1.0, 1.0])
FAR_OFF = 20.0
"""Metres. A view with nothing nearer, as from the air, is drawn with a farther near plane.

The usual one leaves the z-buffer too coarse there: at 200 m, flat ground would hide a figure's boots.
"""
FOG_DEPTH = 100.0
"""Metres of fog overhead, through which the sky shows."""


class Stage:
    """A level that is ready to be drawn from any number of views."""

    def __init__(self, level: Level) -> None:
        self._origin = level.origin
        self._level_node = level_node(level)

    def frame(self, view: View, lighting: Lighting = DAYLIGHT, targets: Sequence[Target] = ()) -> Frame:
        """Renders the level under a sky, with any targets standing in it."""
        return self.frames(view, lighting, targets)[1]

    def frames(self, view: View, lighting: Lighting, targets: Sequence[Target]) -> tuple[Frame, Frame]:
        """As `frame`, without the targets and with them."""
        empty = self._bare_frame(view, lighting, NEAR)
        if FAR_OFF < (nearest := float(empty.depth.min())) < np.inf:
            empty = self._bare_frame(view, lighting, near=nearest / 2)
        near, sunless = -empty.projection[2, 3] / 2, empty.colour
        if lighting.shadows:
            sunless = self._bare_frame(view, lighting.model_copy(update={"sun": (0, 0, 0)}), near).colour
            empty = replace(empty, shadows=shadow_maps(empty, partial(self._depth_from_sun, view.eye)))
        if lighting.shadows or lighting.visibility:
            weather(empty, sunless)
        _paint_sky(empty)
        return empty, self.with_targets(view, empty, targets)

    def with_targets(self, view: View, frame: Frame, targets: Sequence[Target]) -> Frame:
        """A copy of the frame that `view` gave. Its depth stands in for the level, which is not drawn again."""
        if not targets:
            return frame
        colour, depth = frame.colour.copy(), frame.depth.copy()
        near = max(min(np.dot(-view.matrix[2, :3], np.subtract(t.position, view.eye)) / 2 - 1 for t in targets), NEAR)
        with self.drawn(view, light_of(frame), targets, near, with_level=False) as (pixels, z):
            drawn = np.flatnonzero(z < 1)
            depths = metres(z.flat[drawn], near)
            shown = np.unravel_index(drawn[is_in_front := depths < depth.flat[drawn]], depth.shape)
            colour[shown], depth[shown] = pixels[shown][:, :3], depths[is_in_front]
        return replace(frame, colour=colour, depth=depth)

    def _bare_frame(self, view: View, lighting: Lighting, near: float) -> Frame:
        with self._drawn(_to_clip(view, near), view.eye, view.size, lighting) as (pixels, z):
            colour = cv2.cvtColor(pixels, cv2.COLOR_RGBA2RGB)
            depth, projection = metres(z, near), view.projection_from(near)
            return Frame(colour, depth, view.matrix, projection, lighting, shown_deg=view.shown_deg)

    def _depth_from_sun(self, eye: Point, to_clip: np.ndarray, side: int) -> np.ndarray:
        with self._drawn(to_clip, eye, (side, side), UNLIT) as (_, z):
            return z.copy()

    def drawn(
        self, view: View, light: Light, targets: Sequence[Target], near: float, with_level: bool = True
    ) -> AbstractContextManager[tuple[np.ndarray, np.ndarray]]:
        """Lends RGBA bytes and the z-buffer. Alpha is 255 where a target shows. The level has no shadows or fog."""
        nodes = [figure_node(*lit_facets(t.figure, np.subtract(t.position, view.eye), light)) for t in targets]
        return self._drawn(_to_clip(view, near), view.eye, view.size, light if with_level else None, nodes)

    @contextmanager
    def _drawn(
        self,
        to_clip: np.ndarray,
        eye: Point,
        size: tuple[int, int],
        level_light: Light | Lighting | None,
        figures: Sequence[core.NodePath] = (),
    ) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        scene = core.NodePath("scene")
        scene.set_shader_input("to_clip", core.Mat4(*to_clip.T.ravel()))
        if level_light is not None:
            self._level_node.instance_to(scene)
            scene.set_shader_inputs(
                eye=core.Vec3(*(eye - self._origin)),
                ambient=core.Vec3(*level_light.ambient),
                sun=core.Vec3(*level_light.sun),
                to_sun=core.Vec3(*level_light.to_sun),
            )
        for figure in figures:
            figure.reparent_to(scene)
        try:
            with offscreen().drawn(scene, size) as pictures:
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


def _to_clip(view: View, near: float) -> np.ndarray:
    rotation = view.matrix
    rotation[:3, 3] = 0  # vectors start at the eye, which keeps float32 precise
    return TOP_ROW_FIRST @ view.projection_from(near) @ rotation


def _paint_sky(frame: Frame) -> None:
    """Fills what nothing covers with a gradient, which is smooth enough to be worked out on a coarse grid."""
    width, height = frame.size
    centres = (np.arange(48) + 0.5) / 48
    rays = frame.rays(centres[:, None] * height - 0.5, centres * width - 0.5)
    rise = np.maximum(rays[..., 2:] / np.linalg.norm(rays, axis=-1, keepdims=True), 0)
    horizon, zenith = np.array(frame.lighting.horizon), np.array(frame.lighting.zenith)
    clear = np.exp(-frame.lighting.extinction * FOG_DEPTH / np.maximum(rise, 1e-6))
    sky = np.rint(horizon + (zenith - horizon) * (1 - (1 - rise) ** 4) * clear).astype(np.uint8)
    cv2.copyTo(cv2.resize(sky, frame.size), np.isinf(frame.depth).view(np.uint8), frame.colour)
