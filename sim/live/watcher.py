"""A simulated observer behind a character's eyes."""

import math
from collections.abc import Sequence
from os import PathLike
from typing import Any, NamedTuple

from panda3d import core

from gazecast.maps.checks import positive
from gazecast.maps.errors import InputError
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.scenes.figure import Figure
from gazecast.scenes.view import NEAR, Display
from gazecast.sim.live.gaze_log import GazeLog
from gazecast.sim.live.host import sphere_of
from gazecast.sim.live.messages import Answer, Happening, live_size
from gazecast.sim.live.seer import Checked, Seer, settings_of
from gazecast.sim.live.session import Terrain, checked_node
from gazecast.sim.search.detection import Detection
from gazecast.sim.search.observer import Eyes

ASPECT, FAR = 1.6, 10_000.0
LARGEST_BODY = 2.0
"""A radius in metres."""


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
        body: is left out of its own view; by default the model that `head` is on, if that is of a person's size.
        camera_mask: as a camera's. Nodes that are hidden from all of its bits are not seen.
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
        camera_mask: core.BitMask32 | None = None,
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
        self._body = None if body is None else core.NodePath(checked_node(body, "body"))
        self._place, self._camera = head.get_net_transform(), core.Camera("gazecast")
        if camera_mask is not None:
            self._camera.camera_mask = camera_mask
        self.fov, self.looks_per_second, self.detection = fov, looks_per_second, detection
        self._log = None if log is None else GazeLog(log)
        super().__init__(base, level, figure, weights, eyes, seed, terrain, fixed_step)
        self._fixated: Happening | None = None
        self._is_resting, self._next_look_s = False, 0.0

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
        to_world = (self._place if self.head.is_empty() else self.head.get_net_transform()).get_mat()
        origin = core.LPoint3(to_world.get_row3(3))
        towards = self._in_host_units(self._fixated.point) - origin if self._fixated else to_world.get_row3(1)
        return origin, core.LVector3(towards).normalized()

    @property
    def node(self) -> core.NodePath | None:
        """The target that the eyes are on, or else the visible geometry at `point`. It is found when asked."""
        if self._fixated and self._fixated.target in self._targets:
            return self._targets[self._fixated.target]
        if (point := self.point) is None or self.head.is_empty():
            return None
        probe, hits, traverser = core.CollisionNode("gazecast"), core.CollisionHandlerQueue(), core.CollisionTraverser()
        probe.add_solid(core.CollisionRay(*self.ray))
        probe.from_collide_mask = core.GeomNode.get_default_collide_mask()
        scene = self.head.get_top()
        attached = scene.attach_new_node(probe)  # Panda3D tests only colliders that are in the graph.
        traverser.add_collider(attached, hits)
        traverser.traverse(scene)
        attached.remove_node()
        body, mask = self._own_body(), self._camera.camera_mask
        seen = (
            hit
            for hit in hits.entries
            if not (hit.into_node_path.is_hidden(mask) or body.is_ancestor_of(hit.into_node_path))
        )
        nearest = min(seen, key=lambda hit: (hit.get_surface_point(scene) - point).length(), default=None)
        return nearest and nearest.into_node_path

    def close(self) -> None:
        self._end_fixation(self.time_s)
        super().close()

    def on_frame(self) -> None:
        if not self.fixed_step:
            self._looking.send()

    def on_answer(self, answer: Answer) -> None:
        self._looking.receive(answer)

    def _may_look(self) -> bool:
        looking = self._looking
        if self.head.is_empty() or self.head.get_net_transform().is_singular():
            return False
        # Watchers take turns, so that no frame has to draw for all of them.
        has_turn = self.fixed_step or not (looking.session.watcher_has_drawn or looking.in_flight)
        return has_turn and looking.has_level_in(self.head.get_top()) and looking.may_arm(self.fixed_step)

    def _look(self) -> None:
        scale, lens = self._looking.session.terrain.scale, core.PerspectiveLens()
        lens.set_fov(self.fov)
        lens.aspect_ratio = ASPECT
        lens.set_near_far(NEAR / scale, FAR / scale)
        self._camera.set_lens(lens)
        period, self._place = 1 / self.looks_per_second, self.head.get_net_transform()
        self._next_look_s = max(self._next_look_s, self.time_s - period / 2) + period
        self._looking.arm(
            self._camera,
            self.head.get_top(),
            core.TransformState.make_pos_quat_scale(self._place.pos, self._place.quat, core.LVecBase3(1)),
            live_size(ASPECT),
            (self.time_s, self._next_look_s),
            self._mind(detection=self.detection),
            hidden=[self._own_body()],
            targets=self._other_targets(),
        )
        self._looking.session.watcher_has_drawn = True

    def _other_targets(self) -> list[core.NodePath]:
        """Those that are drawn, and are not the watcher itself."""
        drawn = self._drawn_targets(self.head.get_top(), self._camera)
        return [node for node in drawn if not (node.is_ancestor_of(self.head) or node == self._body)]

    def _own_body(self) -> core.NodePath:
        if self._body is not None:
            return self._body
        model = next((node for node in self.head.ancestors if node.node().get_nested_vertices()), None)
        if model is None or sphere_of(model)[3] * self._looking.session.terrain.scale > LARGEST_BODY:
            return self.head
        return (
            self.head if any(map(model.is_ancestor_of, filter(None, [self.level, *self._other_targets()]))) else model
        )

    def _tell(self, happening: Happening) -> None:
        if happening.kind == "rested":
            self._end_fixation(happening.time_s)
            return
        event = self._event_of(happening)
        if happening.kind == "detection" and event.target is None:
            return
        if happening.kind == "fixation":
            self._fixated, self._is_resting = happening, True
        elif self._log:
            self._log.add(self.name, happening.kind, event.time_s, None, event.point, event.target)
        self._looking.session.base.messenger.send(f"{self.name}-{happening.kind}", [event])

    def _end_fixation(self, time_s: float) -> None:
        if self._log and self._fixated and self._is_resting:
            event = self._event_of(self._fixated)
            self._log.add(self.name, "fixation", event.time_s, time_s - event.time_s, event.point, event.target)
        self._is_resting = False

    def _event_of(self, happening: Happening) -> GazeEvent:
        target = None if happening.target is None else self._targets.get(happening.target)
        return GazeEvent(self, happening.time_s, self._point_of(happening), target)

    def _point_of(self, happening: Happening) -> core.LPoint3 | None:
        return None if happening.is_sky else self._in_host_units(happening.point)
