"""What the overlays and watchers of one level share: its worker, its task and the survey of its geometry."""

import logging
import threading
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, Protocol

import numpy as np
from panda3d import core
from pydantic import Field

from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings
from gazecast.maps.threads import THREADS
from gazecast.scenes.loading import load_level
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.link import Link, WorkerLost
from gazecast.sim.live.messages import Answer, Leave, Survey

TASK, FAILURE_EVENT = "gazecast", "gazecast-failure"
JUST_BEFORE_DRAWING = 49
WORKER_THREADS = min(max(THREADS - 1, 1), 4)
"""The host keeps a core to itself."""
SETTLING_FRAMES = 15
"""A level that has changed is read again once it has been still for this long. Frames, so that a run repeats."""
log = logging.getLogger("gazecast")


class Terrain(Settings):
    """How a host's level is walked.

    Attributes:
        scale: metres in one of the host's units.
        ignore, passable, no_walk: patterns of node or material names, as for `load_level`.
    """

    scale: float = Field(default=1.0, gt=0)
    walker: Walker = Walker()
    ignore: tuple[str, ...] = ()
    passable: tuple[str, ...] = ()
    no_walk: tuple[str, ...] = ()


class Client(Protocol):
    def on_frame(self) -> None: ...
    def on_answer(self, answer: Answer) -> None: ...


class Session:
    """Get one with `join`. It ends when its last client leaves."""

    def __init__(self, base: Any, level: core.NodePath, terrain: Terrain) -> None:
        self.base, self.terrain, self.link = base, terrain, Link("gazecast.sim.live.analyst:Analyst", WORKER_THREADS)
        self.failure: str | None = None
        self.watcher_has_drawn = False
        self._clients: dict[int, Client] = {}
        self._numbered = 0
        self._reading: threading.Thread | None = None
        self._is_surveyed, self._notes = False, tuple[str, ...]()
        self._still_frames: int | None = None
        self.set_level(level)
        self._task = base.task_mgr.add(self._each_frame, TASK, sort=JUST_BEFORE_DRAWING, priority=-100)

    def add(self, client: Client) -> int:
        self._numbered += 1
        self._clients[self._numbered] = client
        return self._numbered

    def leave(self, number: int) -> None:
        del self._clients[number]
        if not self.failure:
            self.link.send(Leave(number))
        if not self._clients:
            _sessions.remove(self)
            self._task.remove()
            del self._task  # The garbage collector cannot see a cycle through a task.
            self.link.close()

    def set_level(self, level: core.NodePath) -> None:
        self.level, self._outline, self._still_frames = checked_node(level, "level"), _outline(level), None
        # A copy shares its geometry, so it costs little, and the host can go on changing its own.
        holder = core.NodePath("")
        holder.set_transform(level.get_parent().get_net_transform() if level.has_parent() else holder.get_transform())
        holder.set_texture_off(10_000)
        arguments = holder, level.copy_to(holder), self._reading
        self._reading = threading.Thread(target=self._survey, args=arguments, name=TASK, daemon=True)
        self._reading.start()

    def is_ready(self, wait: bool) -> bool:
        """Whether looks can be sent."""
        if wait and self._reading:
            self._reading.join()
        return self._is_surveyed and not self.failure

    def deliver(self, wait: bool = False) -> None:
        """Hands each answer that has come to its client. With `wait`, there is at least one, or a failure."""
        try:
            while not self.failure and (answer := self.link.receive(wait)):
                wait = False
                for note in set(answer.notes) - set(self._notes):
                    log.warning("gazecast: %s", note)
                self._notes = answer.notes
                if client := self._clients.get(answer.client):
                    client.on_answer(answer)
        except WorkerLost as error:
            self.fail(str(error))

    def fail(self, cause: str) -> None:
        self.failure = cause
        log.error("%s", cause)
        self.base.messenger.send(FAILURE_EVENT, [cause])

    def _each_frame(self, task: Any) -> int:
        self.watcher_has_drawn = False
        self.deliver()
        self._watch_level()
        for client in list(self._clients.values()):
            client.on_frame()
        return task.cont

    def _watch_level(self) -> None:
        if self.level.is_empty() or self.failure:
            return
        if (outline := _outline(self.level)) != self._outline:
            self._outline, self._still_frames = outline, 0
        elif self._still_frames is not None:
            self._still_frames += 1
            if self._still_frames >= SETTLING_FRAMES:
                self.set_level(self.level)

    def _survey(self, holder: core.NodePath, copy: core.NodePath, earlier: threading.Thread | None) -> None:
        """`holder` is the parent of `copy`, and is passed only to keep it alive."""
        if earlier:
            earlier.join()
        level, options = None, self.terrain.model_dump(exclude={"walker"})
        try:
            level = load_level(copy, **options)
        except InputError as error:
            log.warning("gazecast: no figure can stand in this level. %s", error)
        finally:
            self.link.send(Survey(level and replace(level, uvs=np.empty((0, 2), np.float32)), self.terrain.walker))
            self._is_surveyed = True


_sessions: list[Session] = []


def join(base: Any, level: core.NodePath, terrain: Terrain) -> Session:
    checked_node(level, "level")
    if getattr(base, "win", None) is None:
        raise InputError("gazecast needs a ShowBase with a window or an offscreen buffer, and not `window-type none`.")
    if core.get_default_coordinate_system() != core.CS_zup_right:
        raise InputError("gazecast needs Panda3D's default coordinate system, which has Z up.")
    same: Sequence[Session] = [
        each
        for each in _sessions
        if (each.base, each.level, each.terrain, each.failure) == (base, level, terrain, None)
    ]
    if not same:
        _sessions.append(Session(base, level, terrain))
    return same[0] if same else _sessions[-1]


def checked_node(node: Any, name: str) -> core.NodePath:
    if not isinstance(node, core.NodePath) or node.is_empty():
        raise InputError(f"The {name} must be a NodePath with a node in it, not {node!r}.")
    return node


def _outline(level: core.NodePath) -> tuple[object, ...]:
    """Panda3D keeps these up to date, so asking each frame costs nothing."""
    bounds = level.get_bounds()
    extent = () if bounds.is_empty() or bounds.is_infinite() else (*bounds.get_min(), *bounds.get_max())
    return level.get_net_transform(), level.node().get_nested_vertices(), extent
