"""What an overlay and a watcher both do: take looks, send them off, and play back what came of them."""

from collections import deque
from collections.abc import Mapping, Sequence
from functools import cached_property
from typing import Any

import numpy as np
from panda3d import core

from gazecast.maps.relevance import combined
from gazecast.maps.salience import salience
from gazecast.scenes.frame import Frame
from gazecast.sim.live.capture import Capture
from gazecast.sim.live.host import draws_linear_light, lighting_of, matrices, sphere_of
from gazecast.sim.live.messages import Answer, Happening, Look, Mind, Snapshot
from gazecast.sim.live.session import Session, log


class LiveMaps:
    """One result. Each map is an attribute: float32 (height, width) at the live size, from 0 to 1.

    Attributes:
        frame: the picture that was analysed, in metres.
    """

    hiding: np.ndarray
    blending: np.ndarray
    relevance: np.ndarray
    concealment: np.ndarray
    fitted: np.ndarray
    likeness: np.ndarray
    motion: np.ndarray
    gaze: np.ndarray

    def __init__(self, frame: Frame, maps: Mapping[str, np.ndarray]) -> None:
        self.frame = frame
        vars(self).update(maps)

    @cached_property
    def salience(self) -> np.ndarray:
        """Worked out here when first asked for, unless the worker needed it."""
        return salience(self.frame.colour, self.frame.ppd)

    @cached_property
    def combined(self) -> np.ndarray:
        return combined(self.relevance, self.salience)


class Looking:
    """A look is armed before one frame, and sent after it."""

    def __init__(self, session: Session, client: Any) -> None:
        self.session, self.number = session, session.add(client)
        self.latest: LiveMaps | None = None
        self.in_flight, self._has_warned = 0, False
        self._coming: deque[Happening] = deque()
        self._captures: list[Capture] = []
        self._armed: tuple[Look, int] | None = None
        self._mind: Mind | None = None

    def may_arm(self, wait: bool) -> bool:
        return self._armed is None and self.session.base.win is not None and self.session.is_ready(wait)

    def has_level_in(self, scene: core.NodePath) -> bool:
        level = self.session.level
        is_in = not level.is_empty() and scene.is_ancestor_of(level)
        if not (is_in or self.latest or self._has_warned):
            self._has_warned = True
            log.warning("gazecast: waiting, since the level and the eyes are not under one root such as render.")
        return is_in

    def arm(
        self,
        camera: core.Camera,
        scene: core.NodePath,
        place: core.TransformState,
        size: tuple[int, int],
        times: tuple[float, float],
        mind: Mind,
        *,
        sky: core.LColor | None = None,
        shown_deg: float | None = None,
        hidden: Sequence[core.NodePath] = (),
        targets: Sequence[core.NodePath] = (),
    ) -> None:
        """`hidden` nodes are never drawn. With `targets`, there is a second picture without them."""
        session, lens, window = self.session, camera.get_lens(), self.session.base.win
        spheres = {node.get_key(): sphere_of(node) * session.terrain.scale for node in targets}
        is_linear, count = draws_linear_light(window, scene), 2 if targets else 1
        if any((capture.size, capture.is_linear) != (size, is_linear) for capture in self._captures):
            self._close_captures()
        self._captures += [Capture(window, size, is_linear) for _ in range(count - len(self._captures))]
        for capture, left_out in zip(self._captures[:count], (hidden, [*hidden, *targets]), strict=False):
            capture.arm(camera, scene, place, window.get_clear_color() if sky is None else sky, left_out)
        view, projection = matrices(place, lens, session.terrain.scale)
        lighting = lighting_of(session.level, view, session.terrain.scale, is_linear)
        pixels: Any = None
        changed, self._mind = None if mind == self._mind else mind, mind
        snapshot = Snapshot(pixels, None, view, projection, lighting, shown_deg)
        self._armed = Look(self.number, snapshot, *times, changed, spheres), count

    def send(self, wait: bool = False) -> None:
        """Sends the armed look if it has been drawn. With `wait`, draws it if need be, and waits for the answer."""
        if any(capture.window != self.session.base.win for capture in self._captures):
            self._close_captures()
            self._armed = self._mind = None
        if self._armed and self.session.is_ready(wait):
            look, count = self._armed
            for _ in range(2 if wait else 0):  # A new buffer may take a frame to open.
                if not all(capture.is_drawn for capture in self._captures[:count]):
                    self.session.base.graphics_engine.render_frame()
            if all(capture.is_drawn for capture in self._captures[:count]):
                pixels, *bare = (capture.take() for capture in self._captures[:count])
                snapshot = look.snapshot._replace(pixels=pixels, bare=next(iter(bare), None))
                self.session.link.send(look._replace(snapshot=snapshot))
                self._armed, self.in_flight = None, self.in_flight + 1
        while wait and self.in_flight and not self.session.failure:
            self.session.deliver(wait=True)

    def receive(self, answer: Answer) -> None:
        self.latest, self.in_flight = LiveMaps(answer.frame, answer.maps), self.in_flight - 1
        self._coming += answer.happenings

    def due(self, now_s: float) -> Happening | None:
        return self._coming.popleft() if self._coming and self._coming[0].time_s <= now_s else None

    def close(self) -> None:
        self._close_captures()
        self._coming.clear()
        self._armed = None
        self.session.leave(self.number)

    def _close_captures(self) -> None:
        while self._captures:
            self._captures.pop().close()
