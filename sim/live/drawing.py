"""Draws results over the host's picture, in a region of its own that no capture sees."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from panda3d import core

from gazecast.render.heat import MARK
from gazecast.render.nodes import geometry_of, vertex_data
from gazecast.sim.live.messages import Answer

ABOVE_THE_SCENE = 5
"""The host's 3D region sorts at 0, and its 2D ones from 10."""
SHORTEST_JUMP = 5.0
RING_SIZE, PLACE_SIZE = 0.05, 0.03
"""Radii, in halves of the picture's height."""
CYAN, WHITE, BLACK, GREEN = (*np.divide(MARK, 255), 1), (1, 1, 1, 1), (0, 0, 0, 0.7), (0.35, 1, 0.45, 1)


class Drawing:
    """Everything is kept as world points and projected for each frame, so it stays on the world between results."""

    def __init__(self, window: Any) -> None:
        self.window, self._root = window, core.NodePath("gazecast")
        self._root.set_depth_test(False)
        self._root.set_depth_write(False)
        self._root.set_two_sided(True)
        self._root.set_transparency(core.TransparencyAttrib.M_alpha)
        self._root.set_bin("unsorted", 0)
        self._root.node().set_bounds(core.OmniBoundingVolume())
        self._root.node().set_final(True)
        lens = core.OrthographicLens()
        lens.film_size = 2, 2
        lens.set_near_far(-1, 1)
        self._region = window.make_mono_display_region()
        self._region.camera = self._root.attach_new_node(core.Camera("gazecast", lens))
        self._heat, self._marks = (self._root.attach_new_node(core.GeomNode(name)) for name in ("heat", "marks"))
        self._texture = core.Texture("gazecast")
        self._texture.auto_texture_scale, self._texture.compression = core.ATS_none, core.Texture.CM_off
        self._heat.set_texture(self._texture)
        self._answer: Answer | None = None
        self._grid: tuple[int, ...] = ()

    def take(self, answer: Answer) -> None:
        self._answer, heat, surface = answer, answer.heat, answer.surface
        if heat is None or surface is None:
            return
        if (self._texture.y_size, self._texture.x_size) != heat.shape[:2]:
            form = core.Texture.F_srgb_alpha if self.window.get_fb_properties().srgb_color else core.Texture.F_rgba8
            self._texture.setup_2d_texture(*heat.shape[1::-1], core.Texture.T_unsigned_byte, form)
            self._texture.wrap_u = self._texture.wrap_v = core.SamplerState.WM_clamp
            self._texture.minfilter = self._texture.magfilter = core.SamplerState.FT_linear
        self._texture.set_ram_image(heat)
        if surface.shape[:2] != self._grid:
            self._grid = surface.shape[:2]
            self._uvs, self._triangles = _grid(*self._grid)

    def is_far_from(self, eye: np.ndarray) -> bool:
        """Whether the camera has jumped by more than the distance of what the last result shows."""
        if self._answer is None or (moved := np.linalg.norm(eye - self._answer.frame.eye)) < SHORTEST_JUMP:
            return False
        depths = self._answer.frame.depth[::8, ::8]
        return bool(2 * np.count_nonzero(depths < moved) > np.count_nonzero(np.isfinite(depths)))

    def cover(self, part: core.LVecBase4, sort: int) -> None:
        """Follows the camera's own region of the window."""
        self._region.dimensions, self._region.sort = part, max(sort + 1, ABOVE_THE_SCENE)

    def show(
        self,
        view: np.ndarray,
        projection: np.ndarray,
        opacity: float,
        trail: Sequence[np.ndarray],
        waypoints: bool,
        places: bool,
    ) -> None:
        """`trail` ends with the current fixation."""
        self._heat.node().remove_all_geoms()
        self._marks.node().remove_all_geoms()
        if (answer := self._answer) is None:
            return
        to_clip, aspect = (projection @ view)[[0, 1, 3]], projection[1, 1] / projection[0, 0]
        if answer.surface is not None and opacity > 0:
            points = _on_screen(to_clip, answer.surface.reshape(-1, 3), answer.frame.eye)
            is_seen = ~np.isnan(points[:, 0])
            triangles = self._triangles if is_seen.all() else self._triangles[is_seen[self._triangles].all(axis=1)]
            self._heat.node().add_geom(_geometry(core.GeomTriangles, np.nan_to_num(points), triangles, self._uvs))
            self._heat.set_alpha_scale(opacity)
        if waypoints:
            points = _on_screen(to_clip, answer.waypoints)
            self._mark(core.GeomPoints, points, np.flatnonzero(~np.isnan(points[:, 0])), CYAN, 2)
        if places:
            self._lines(_rings(_on_screen(to_clip, answer.hiding_places), PLACE_SIZE, aspect), GREEN, 2)
        if len(trail):
            points = _on_screen(to_clip, np.array(trail))
            self._lines(points[None], CYAN, 2)
            self._lines(_rings(points[:-1], RING_SIZE / 5, aspect), CYAN, 2)
            self._lines(_rings(points[-1:], RING_SIZE, aspect), WHITE, 3)

    def clear(self) -> None:
        self._answer = None
        for node in (self._heat, self._marks):
            node.node().remove_all_geoms()

    def close(self) -> None:
        self.window.remove_display_region(self._region)
        self._texture.release_all()
        self._root.remove_node()

    def _lines(self, strips: np.ndarray, colour: tuple[float, ...], width: float) -> None:
        """`strips` is (lines, points, 3)."""
        numbers, points = np.arange(strips[..., 0].size).reshape(strips.shape[:2]), strips.reshape(-1, 3)
        pairs = np.stack([numbers[:, :-1], numbers[:, 1:]], axis=-1).reshape(-1, 2)
        for paint, thickness in ((BLACK, width + 2), (colour, width)):
            self._mark(core.GeomLines, points, pairs[~np.isnan(points[pairs, 0]).any(axis=1)], paint, thickness)

    def _mark(
        self, kind: Any, points: np.ndarray, indices: np.ndarray, colour: tuple[float, ...], width: float
    ) -> None:
        if len(indices):
            thickness = core.RenderModeAttrib.make(core.RenderModeAttrib.M_unchanged, width)
            state = core.RenderState.make(core.ColorAttrib.make_flat(colour), thickness)
            self._marks.node().add_geom(_geometry(kind, np.nan_to_num(points), indices), state)


def _on_screen(to_clip: np.ndarray, points: np.ndarray, origin: Any = (0, 0, 0)) -> np.ndarray:
    """float32 (n, 3): x and z from -1 to 1 over the picture, or NaN behind the camera."""
    x, z, depth = (
        to_clip[:, :3].astype(points.dtype) @ points.T + (to_clip @ (*origin, 1)).astype(points.dtype)[:, None]
    )
    depth[depth < 0.01] = np.nan
    return np.column_stack([x / depth, np.zeros_like(x), z / depth]).astype(np.float32, copy=False)


def _rings(middles: np.ndarray, radius: float, aspect: float) -> np.ndarray:
    angles = np.linspace(0, 2 * np.pi, 25)
    return middles[:, None] + radius * np.column_stack([np.cos(angles) / aspect, 0 * angles, np.sin(angles)])


def _grid(rows: int, columns: int) -> tuple[np.ndarray, np.ndarray]:
    uvs = np.stack(np.meshgrid(np.linspace(0, 1, columns), np.linspace(1, 0, rows)), axis=-1).reshape(-1, 2)
    corners = np.arange(rows * columns).reshape(rows, columns)[:-1, :-1].reshape(-1, 1)
    return uvs.astype(np.float32), (corners + np.array([0, 1, columns, 1, columns + 1, columns])).reshape(-1, 3).astype(
        np.int32
    )


def _geometry(kind: Any, points: np.ndarray, indices: np.ndarray, uvs: np.ndarray | None = None) -> core.Geom:
    columns = {"vertex": points.astype(np.float32, copy=False)} | ({} if uvs is None else {"texcoord": uvs})
    return geometry_of(vertex_data(**columns), indices.astype(np.int32, copy=False), kind)
