"""A live gaze overlay for any Panda3D program."""

import math
from collections import deque
from collections.abc import Sequence
from typing import Any

import numpy as np
from panda3d import core

from gazecast.maps.checks import positive
from gazecast.maps.errors import InputError
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.render.layers import LAYERS
from gazecast.scenes.figure import Figure
from gazecast.scenes.view import NARROWEST_DEG, WIDEST_DEG
from gazecast.sim.live.drawing import Drawing
from gazecast.sim.live.host import matrices
from gazecast.sim.live.messages import LIVE_PIXELS, Answer, live_size
from gazecast.sim.live.seer import Checked, Seer
from gazecast.sim.live.session import Terrain, checked_node
from gazecast.sim.search.observer import Eyes

MOST_IN_FLIGHT = 2
"""One is analysed while the next is drawn."""
AHEAD_S = 0.15
"""The eyes are worked out this far ahead, so that their fixations arrive in time."""
FINEST = 4
"""A larger window is captured at this many times the live pixels, and averaged down."""


def _layer(name: Any) -> str | None:
    if name is not None and name not in LAYERS:
        raise InputError(f"There is no layer {name!r}. Choose from {', '.join(LAYERS)}.")
    return name


def _share(value: Any) -> float:
    if not isinstance(value, int | float | np.number) or not 0 <= value <= 1:
        raise InputError(f"The opacity is a number from 0 to 1, not {value!r}.")
    return float(value)


def _count(value: Any) -> int:
    if not isinstance(value, int | np.integer) or not 0 <= value <= 1000:
        raise InputError(f"The trail is a number of fixations from 0 to 1,000, not {value!r}.")
    return int(value)


def _camera(node: Any) -> core.NodePath:
    checked_node(node, "camera")
    found = node if isinstance(node.node(), core.Camera) else node.find("**/+Camera")
    if found.is_empty() or not found.node().get_lens().is_perspective():
        raise InputError(f"{node} is no camera with a PerspectiveLens. Give one such as base.cam.")
    return found


class GazeOverlay(Seer):
    """Draws where an observer would look over what a camera shows. Every keyword but `terrain` can be set later too.

    Args:
        base: the ShowBase.
        level: the node whose geometry is walked. Everything that the camera shows counts as cover.
        camera: by default `base.cam`.
        layer: the map that is drawn, or None.
        trail: how many fixations are drawn, the current one included.
        ppd: the window's pixels per degree at the observer's eye; by default things look as large as in life.
        figure, weights: as for `map_view`.
        terrain: the host's unit of length, and how its level is walked.
        fixed_step: makes each frame wait for the result of the frame before, as for a recording.
    """

    camera = Checked(_camera)
    layer = Checked(_layer)
    opacity = Checked(_share)
    trail = Checked(_count)
    ppd = Checked(lambda value: None if value is None else positive(value, "ppd"))

    def __init__(
        self,
        base: Any,
        level: core.NodePath,
        *,
        camera: core.NodePath | None = None,
        layer: str | None = "gaze",
        opacity: float = 0.7,
        trail: int = 6,
        show_waypoints: bool = False,
        show_hiding_places: bool = False,
        ppd: float | None = None,
        figure: Figure | Sequence[Figure] | None = None,
        weights: GazeWeights | None = None,
        eyes: Eyes | None = None,
        seed: int = 0,
        terrain: Terrain | None = None,
        fixed_step: bool = False,
    ) -> None:
        self.camera = getattr(base, "cam", None) if camera is None else camera
        self.layer, self.opacity, self.trail = layer, opacity, trail
        self.ppd = ppd
        self.show_waypoints, self.show_hiding_places = show_waypoints, show_hiding_places
        super().__init__(base, level, figure, weights, eyes, seed, terrain, fixed_step)
        self._drawing, self._fixations = Drawing(base.win), deque[np.ndarray](maxlen=1000)
        self._time_s = 0.0

    @property
    def fixation(self) -> core.LPoint3 | None:
        """The point that the eyes are on, in the host's units."""
        return self._in_host_units(self._fixations[-1]) if self._fixations else None

    def close(self) -> None:
        """Removes every node, task, buffer and process that no other overlay or watcher needs."""
        if not self.is_closed:
            self._drawing.close()
        super().close()

    def on_frame(self) -> None:
        looking, camera, window = self._looking, self.camera, self._looking.session.base.win
        self._time_s += max(core.ClockObject.get_global_clock().dt, 0)  # The host may set its clock back.
        looking.send(self.fixed_step)
        if window is None:
            return
        if window != self._drawing.window:
            self._drawing.close()
            self._drawing = Drawing(window)
        if self.failure or camera.is_empty() or not camera.node().get_lens().is_perspective():
            self._drawing.clear()
            return
        lens, place, region = camera.node().get_lens(), camera.get_net_transform(), self._region()
        scene = camera.node().scene or camera.get_top()
        if place.is_singular() or not looking.has_level_in(scene) or (region and not region.active):
            self._drawing.clear()
            return
        part = region.dimensions if region else core.LVecBase4(0, 1, 0, 1)
        if looking.in_flight < MOST_IN_FLIGHT and looking.may_arm(self.fixed_step):
            times, mind = (self._time_s, self._time_s + AHEAD_S), self._mind(layer=self.layer or "gaze")
            sky = region.get_clear_color() if region and region.get_clear_color_active() else None
            size, shown_deg = self._capture_size(lens, part), self._shown_deg(part)
            targets = self._drawn_targets(scene, camera.node())
            looking.arm(camera.node(), scene, place, size, times, mind, sky=sky, shown_deg=shown_deg, targets=targets)
        while happening := looking.due(self._time_s):
            if happening.kind == "fixation":
                self._fixations.append(happening.point)
        if self._drawing.is_far_from(np.array(place.get_pos()) * looking.session.terrain.scale):
            self._drawing.clear()
            self._fixations.clear()
        trail = [self._fixations[-back] for back in range(min(self.trail, len(self._fixations)), 0, -1)]
        self._drawing.cover(part, region.sort if region else 0)
        view, projection = matrices(place, lens, looking.session.terrain.scale)
        opacity = self.opacity if self.layer else 0
        self._drawing.show(view, projection, opacity, trail, self.show_waypoints, self.show_hiding_places)

    def on_answer(self, answer: Answer) -> None:
        self._looking.receive(answer)
        self._drawing.take(answer)

    def _region(self) -> core.DisplayRegion | None:
        """A camera that draws through a filter, as with simplepbr, has none, and is taken to fill the window."""
        window = self._looking.session.base.win
        return next((region for region in self.camera.node().display_regions if region.window == window), None)

    def _shown_deg(self, region: core.LVecBase4) -> float | None:
        """Kept within a view's limits, since resizing a window must not fail."""
        if self.ppd is None:
            return None
        width = self._looking.session.base.win.size[0] * (region[1] - region[0])
        return min(max(width / self.ppd, NARROWEST_DEG), WIDEST_DEG)

    def _capture_size(self, lens: core.Lens, region: core.LVecBase4) -> tuple[int, int]:
        width, height = self._looking.session.base.win.size
        shown = width * (region[1] - region[0]) * height * (region[3] - region[2])
        # In steps, so that dragging a window's edge makes few new buffers.
        steps = min(max(math.floor(3 * math.sqrt(shown / LIVE_PIXELS) + 0.01), 3), 3 * math.isqrt(FINEST))
        return live_size(round(lens.aspect_ratio * 40) / 40, LIVE_PIXELS * (steps / 3) ** 2)
