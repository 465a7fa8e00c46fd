"""The viewer's keys, mouse and text."""

from collections.abc import Callable
from functools import partial
from itertools import cycle
from typing import Any

import numpy as np
from direct.gui.OnscreenText import OnscreenText
from panda3d import core

from gazecast.assets.figure import POSTURES
from gazecast.maps.errors import GazecastError, InputError
from gazecast.render.layers import LAYERS
from gazecast.scenes.figure import Target, default_figure
from gazecast.sim.viewer.scene import Scene
from gazecast.sim.viewer.stroll import Stroll

WALKING, RUNNING = 3.0, 12.0
"""Metres a second."""
TURNING_DEG = 70.0
KEYS = """W A S D  walk, with Shift to run
Drag or arrows  look
F  fly, with Q and E for down and up
1 to 9, 0  layer     N  none
- and =  opacity
O  waypoints     H  hiding places
P  drop a figure at the cross
T  its posture     Backspace  remove
V  save this view
F1  hide these keys     Esc  quit"""


class Window:
    def __init__(self, scene: Scene, stroll: Stroll, save: Callable[[], str]) -> None:
        self._scene, self._stroll, self._overlay, base = scene, stroll, scene.overlay, scene.base
        self._postures = cycle(POSTURES)
        self._posture, self._is_flying, self._message = next(self._postures), False, ""
        self._dragged_from: core.Point2 | None = None
        style: dict[str, Any] = {
            "scale": 0.045,
            "fg": (1, 1, 1, 1),
            "bg": (0, 0, 0, 0.55),
            "align": core.TextNode.A_left,
        }
        self._keys = OnscreenText(KEYS, parent=base.a2dTopLeft, pos=(0.03, -0.06), **style)
        self._status = OnscreenText("", parent=base.a2dBottomLeft, pos=(0.03, 0.04), mayChange=True, **style)
        OnscreenText("+", scale=0.06, pos=(0, -0.015), fg=(1, 1, 1, 0.8))
        actions: dict[str, Callable[[], object]] = {
            **{
                key: partial(setattr, self._overlay, "layer", name)
                for key, name in zip("1234567890", LAYERS, strict=True)
            },
            "n": partial(setattr, self._overlay, "layer", None),
            "-": partial(self._fade, -0.1),
            "=": partial(self._fade, 0.1),
            "o": partial(_toggle, self._overlay, "show_waypoints"),
            "h": partial(_toggle, self._overlay, "show_hiding_places"),
            "f": partial(_toggle, self, "_is_flying"),
            "t": lambda: setattr(self, "_posture", next(self._postures)),
            "p": self._drop,
            "backspace": scene.remove_last_figure,
            "v": lambda: setattr(self, "_message", save()),
            "f1": lambda: self._keys.show() if self._keys.is_hidden() else self._keys.hide(),
            "escape": base.task_mgr.stop,
        }
        for key, action in actions.items():
            base.accept(key, self._act, [action])
        base.exitFunc = self._overlay.close
        base.task_mgr.add(self._each_frame, "gazecast viewer")

    def run(self) -> None:
        clock = core.ClockObject.get_global_clock()
        clock.mode = clock.M_limited  # Or it would take the worker's time too.
        clock.set_frame_rate(60)
        with self._overlay:
            self._scene.base.task_mgr.run()
            if self._overlay.failure:
                raise GazecastError(self._overlay.failure)

    def _act(self, action: Callable[[], object]) -> None:
        self._message = ""
        try:
            action()
        except InputError as error:
            self._message = str(error)

    def _fade(self, change: float) -> None:
        self._overlay.opacity = min(max(round(self._overlay.opacity + change, 2), 0), 1)

    def _drop(self) -> None:
        frame = self._overlay.latest and self._overlay.latest.frame
        point = frame.point_at(frame.size[1] / 2, frame.size[0] / 2) if frame else np.full(3, np.nan)
        if frame and np.isfinite(point).all():
            # Short of the surface, so that a figure stands before a wall and not in it.
            point += 0.4 * (frame.eye - point) / np.linalg.norm(frame.eye - point)
            if (floor := self._stroll.floor_at(point)) is not None:
                x, y, z = (np.append(point[:2], floor) + self._scene.origin).round(3).tolist()
                self._scene.add_figures([Target(default_figure(self._posture), (x, y, z))])
                return
        raise InputError("There is no floor under the cross.")

    def _each_frame(self, task: Any) -> int:
        self._move(min(core.ClockObject.get_global_clock().dt, 0.2))
        overlay = self._overlay
        waiting = "The worker stopped." if overlay.failure else "" if overlay.latest else "Exploring..."
        parts = overlay.layer or "no layer", "flying" if self._is_flying else "walking", f"drops {self._posture}"
        if (status := "   |   ".join(filter(None, (*parts, waiting or self._message)))) != self._status.text:
            self._status.text = status
        return task.cont

    def _move(self, seconds: float) -> None:
        base, button = self._scene.base, core.KeyboardButton
        camera, mouse = base.camera, base.mouseWatcherNode

        def axis(less: Any, more: Any) -> int:
            return int(mouse.is_button_down(more)) - int(mouse.is_button_down(less))

        turn = TURNING_DEG * seconds * np.array([axis(button.right(), button.left()), axis(button.down(), button.up())])
        pointer = core.Point2(mouse.get_mouse()) if mouse.has_mouse() and mouse.is_button_down("mouse1") else None
        if pointer is not None and self._dragged_from is not None:
            turn += np.array(pointer - self._dragged_from) * (-1, 1) * np.array(base.camLens.get_fov())
        self._dragged_from = pointer
        camera.set_hpr(camera.get_h() + turn[0], np.clip(camera.get_p() + turn[1], -89, 89), 0)

        if any(keys := (axis("a", "d"), axis("s", "w"), axis("q", "e"))):
            eye, length = (
                np.array(camera.get_pos(), float),
                seconds * (RUNNING if mouse.is_button_down("shift") else WALKING),
            )
            level_turn = core.Mat3.rotate_mat(camera.get_h(), core.Vec3.up())
            way = length * np.array(level_turn.xform(core.Vec3(*keys).normalized()), float)
            camera.set_pos(*(eye + way if self._is_flying else self._stroll.walk(eye, way[:2])))


def _toggle(owner: object, name: str) -> None:
    setattr(owner, name, not getattr(owner, name))
