"""The Panda3D program that the window and the recorder both show."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from direct.showbase.ShowBase import ShowBase
from panda3d import core

from gazecast.maps.errors import GazecastError
from gazecast.render.offscreen import NO_OPENGL, OFFSCREEN_MODULE, egl_log
from gazecast.render.plain_nodes import NO_WALK, PASSABLE, add_lights, figure_model, level_model
from gazecast.scenes.figure import Target
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT
from gazecast.scenes.view import NEAR, View
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.live.overlay import GazeOverlay
from gazecast.sim.live.session import Terrain

FAR = 20_000.0
NO_WINDOW = "No window could be opened. With no display, give --record FILE.gif or FILE.mp4."


class Scene:
    """It owns the process's ShowBase. Its world starts at the level's origin, which keeps survey coordinates exact."""

    def __init__(self, level: Level, view: View, walker: Walker, is_offscreen: bool, **overlay: Any) -> None:
        settings = ["win-size {} {}".format(*view.size), "audio-library-name null", "print-pipe-types false"]
        settings += [
            "notify-level error",
            "notify-level-device fatal",
            "textures-power-2 none",
            "window-title gazecast",
        ]
        settings += [f"load-display {OFFSCREEN_MODULE}", "window-type offscreen"] if is_offscreen else []
        core.load_prc_file_data("gazecast", "\n".join(settings))
        egl_log().severity = core.NS_error
        self.base, self.origin = ShowBase(windowType="none"), level.origin
        self.base.windowType = "offscreen" if is_offscreen else "onscreen"
        self.base.open_main_window(requireWindow=False)
        if self.base.win is None:
            raise GazecastError(NO_OPENGL if is_offscreen else NO_WINDOW)
        self.base.disable_mouse()
        self.base.win.set_clear_color((*np.add(DAYLIGHT.horizon, DAYLIGHT.zenith) / 510, 1))
        self.base.camLens.set_near_far(NEAR, FAR)
        model = level_model(level)
        model.set_pos(0, 0, 0)
        model.reparent_to(self.base.render)
        add_lights(self.base.render)
        self.look(view)
        terrain = Terrain(
            walker=walker,
            passable=(PASSABLE,) * bool(level.passable.any()),
            no_walk=(NO_WALK,) * bool(level.no_walk.any()),
        )
        self.overlay = GazeOverlay(self.base, model, terrain=terrain, fixed_step=is_offscreen, **overlay)
        self.figures: list[tuple[Target, core.NodePath]] = []

    def look(self, view: View) -> None:
        lens = self.base.camLens
        aspect = self.base.get_aspect_ratio()
        lens.set_fov(view.fov)
        lens.aspect_ratio = aspect
        self.base.camera.set_pos(*(view.eye - self.origin))
        self.base.camera.look_at(core.Point3(*(view.look_at - self.origin)))

    @property
    def view(self) -> View:
        eye = np.array(self.base.camera.get_pos()) + self.origin
        look_at = eye + 10 * np.array(self.base.camera.get_quat().get_forward())
        return View(
            eye=tuple(eye.round(3)), look_at=tuple(look_at.round(3)), fov=round(self.base.camLens.get_hfov(), 2)
        )

    def add_figures(self, targets: Sequence[Target]) -> None:
        """They face the camera as it is now."""
        for target in targets:
            node = figure_model(target.figure)
            node.reparent_to(self.base.render)
            node.set_pos(*(target.position - self.origin))
            node.heads_up(core.Point3(self.base.camera.get_x(), self.base.camera.get_y(), node.get_z()))
            self.overlay.add_target(node)
            self.figures.append((target, node))

    def remove_last_figure(self) -> None:
        if self.figures:
            _, node = self.figures.pop()
            self.overlay.remove_target(node)
            node.remove_node()
