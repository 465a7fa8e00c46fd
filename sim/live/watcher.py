"""A simulated observer behind a character's eyes."""

import math
from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
from panda3d import core

from gazecast.maps.angles import positive
from gazecast.maps.errors import InputError
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.scenes.figure import Figure
from gazecast.scenes.view import NEAR, Display
from gazecast.sim.live.gaze_log import GazeLog
from gazecast.sim.live.messages import Answer, Happening, live_size
from gazecast.sim.live.seer import Checked, Seer, settings_of
from gazecast.sim.live.session import Terrain, checked_node
from gazecast.sim.observers.detection import Detection
from gazecast.sim.observers.observer import Eyes

ASPECT, FAR = 1.6, 10_000.0


class GazeEvent(NamedTuple):
    """What `NAME-fixation`, `NAME-detection` and `NAME-false-alarm` bring.

    Attributes:
        time_s: on the watcher's own clock, which its steps add up to.
        point: in the host's world; None in the sky.
        target: the registered node that was fixated or detected, if any.
    """

    watcher: "Watcher"
    time_s: float
    point: core.LPoint3 | None
    target: core.NodePath | None


class Watcher(Seer):
    """Searches what a node faces along its +Y, and notices registered targets. Call `step` with the simulation.

    Args:
        base, level, figure, weights, terrain: as for `GazeOverlay`. One level and terrain have one worker.
        head: where the eyes are.
        name: starts its events' names.
        body: is left out of its own view; by default `head`.
        fov: degrees across.
        looks_per_second: how often its picture is renewed. Its eyes move at their own pace.
        fixed_step: waits for each look's result, so that a run repeats exactly.
        log: a CSV file that its fixations and alarms are added to.
    """

    detection = Checked(settings_of(Detection))
    fov = Checked(lambda degrees: Display(fov=degrees).fov)
    looks_per_second = Checked(lambda rate: positive(rate, "looks_per_second"))

    def __init__(
        self,
        base: Any,
        level: core.NodePath,
        head: core.NodePath,
        *,
        name: str = "watcher",
        body: core.NodePath | None = None,
        fov: float = 60.0,
        looks_per_second: float = 2.0,
        figure: Figure | Sequence[Figure] | None = None,
        weights: GazeWeights | None = None,
        eyes: Eyes | None = None,
        detection: Detection | None = None,
        seed: int = 0,
        terrain: Terrain | None = None,
        fixed_step: bool = False,
        log: str | PathLike[str] | None = None,
    ) -> None:
        self.head, self.name, self.time_s = checked_node(head, "head"), name, 0.0
        self._body = core.NodePath(checked_node(head if body is None else body, "body"))
        self.fov, self.looks_per_second, self.detection = fov, looks_per_second, detection
        self._log = None if log is None else GazeLog(log)
        super().__init__(base, level, figure, weights, eyes, seed, terrain, fixed_step)
        self._own_tag, self._camera = self._looking.session.tag(self._body), core.Camera("gazecast")
        self._targets: dict[int, core.NodePath] = {}
        self._fixated: Happening | None = None
        self._next_look_s = 0.0

    def add_target(self, node: core.NodePath) -> None:
        """Someone who can be detected, by how their real model looks. Targets are no cover."""
        if (key := checked_node(node, "target").get_key()) not in self._targets and node != self._body:
            self._targets[key] = core.NodePath(node)
            self._looking.session.tag(self._targets[key])

    def remove_target(self, node: core.NodePath) -> None:
        if own := self._targets.pop(checked_node(node, "target").get_key(), None):
            self._looking.session.untag(own)

    def step(self, seconds: float) -> None:
        """Lets time pass, and sends the events that fall in it."""
        if not 0 <= seconds < math.inf:
            raise InputError(f"A step takes a number of seconds from 0 up, not {seconds}.")
        if self.is_closed:
            return
        self._looking.send(self.fixed_step)
        self.time_s += seconds
        while happening := self._looking.due(self.time_s):
            self._tell(happening)
        if not self.is_closed and self.time_s >= self._next_look_s - 1e-9 and self._may_look():
            self._look()

    @property
    def point(self) -> core.LPoint3 | None:
        """What the eyes are on, in the host's world; None in the sky, and before the first look."""
        return self._point_of(self._fixated) if self._fixated else None

    @property
    def ray(self) -> tuple[core.LPoint3, core.LVector3]:
        """The gaze's origin and unit direction in the host's world. Before the first look, it is straight ahead."""
        to_world = self.head.get_net_transform().get_mat()
        origin = core.LPoint3(to_world.get_row3(3))
        towards = self._in_host_units(self._fixated.point) - origin if self._fixated else to_world.get_row3(1)
        return origin, core.LVector3(towards).normalized()

    @property
    def node(self) -> core.NodePath | None:
        """The target that the eyes are on, or else the nearest visible geometry along `ray`. It is found when asked."""
        if self._fixated and self._fixated.target in self._targets:
            return self._targets[self._fixated.target]
        if not self._fixated or self._fixated.is_sky:
            return None
        probe, hits, traverser = core.CollisionNode("gazecast"), core.CollisionHandlerQueue(), core.CollisionTraverser()
        probe.add_solid(core.CollisionRay(*self.ray))
        probe.from_collide_mask = core.GeomNode.get_default_collide_mask()
        scene = self.level.get_top()
        attached = scene.attach_new_node(probe)  # Panda3D tests only colliders that are in the graph.
        traverser.add_collider(attached, hits)
        traverser.traverse(scene)
        attached.remove_node()
        hits.sort_entries()
        nodes = (hit.into_node_path for hit in hits.entries)
        return next((node for node in nodes if not node.is_hidden() and not self._body.is_ancestor_of(node)), None)

    def close(self) -> None:
        if not self.is_closed:
            for node in (self._body, *self._targets.values()):
                self._looking.session.untag(node)
            self._targets.clear()
        super().close()

    def on_frame(self) -> None:
        if not self.fixed_step:
            self._looking.send()

    def on_answer(self, answer: Answer) -> None:
        self._looking.receive(answer)

    def _may_look(self) -> bool:
        looking, session = self._looking, self._looking.session
        if self.head.is_empty() or self.level.is_empty() or self.head.get_net_transform().is_singular():
            return False
        # Watchers take turns, so that no frame has to draw for all of them.
        has_turn = self.fixed_step or not (session.watcher_has_drawn or looking.in_flight)
        return has_turn and not looking.is_armed and session.is_ready(self.fixed_step)

    def _look(self) -> None:
        scale, placed, lens = self._looking.session.terrain.scale, self.head.get_net_transform(), core.PerspectiveLens()
        lens.set_fov(self.fov)
        lens.aspect_ratio = ASPECT
        lens.set_near_far(NEAR / scale, FAR / scale)
        self._camera.set_lens(lens)
        self._camera.camera_mask = (
            self._looking.session.base.cam.node().camera_mask
            if self._looking.session.base.cam
            else self._camera.camera_mask
        )
        period = 1 / self.looks_per_second
        self._next_look_s = max(self._next_look_s, self.time_s - period / 2) + period
        spheres = {
            key: _sphere(node) * scale for key, node in self._targets.items() if not node.get_bounds().is_empty()
        }
        place = core.TransformState.make_pos_quat_scale(placed.pos, placed.quat, core.LVecBase3(1))
        times, mind = (self.time_s, self._next_look_s), self._mind(detection=self.detection)
        self._looking.arm(self._camera, place, live_size(ASPECT), times, mind, [self._own_tag], spheres)
        self._looking.session.watcher_has_drawn = True

    def _tell(self, happening: Happening) -> None:
        target = None if happening.target is None else self._targets.get(happening.target)
        if happening.kind == "detection" and target is None:
            return
        event = GazeEvent(self, happening.time_s, self._point_of(happening), target)
        if happening.kind == "rested":
            if self._log and self._fixated:
                self._log.add(
                    self.name,
                    "fixation",
                    self._fixated.time_s,
                    happening.time_s - self._fixated.time_s,
                    event.point,
                    target,
                )
            return
        if happening.kind == "fixation":
            self._fixated = happening
        elif self._log:
            self._log.add(self.name, happening.kind, happening.time_s, None, event.point, target)
        self._looking.session.base.messenger.send(f"{self.name}-{happening.kind}", [event])

    def _point_of(self, happening: Happening) -> core.LPoint3 | None:
        return None if happening.is_sky else self._in_host_units(happening.point)


def _sphere(node: core.NodePath) -> np.ndarray:
    """x, y, z and the radius in the world. Panda3D keeps a node's bounds in its parent's frame."""
    bounds = node.get_bounds()
    if bounds.is_infinite():
        return np.array([*node.get_net_transform().pos, 1.0])
    if node.has_parent():
        bounds.xform(node.get_parent().get_net_transform().get_mat())
    low, high = np.array(bounds.get_min()), np.array(bounds.get_max())
    return np.append((low + high) / 2, (high - low).max() / 2)
