"""One simulated observer behind a camera that moves, among targets that move."""

from collections.abc import Iterator, Mapping, Sequence

import numpy as np

from gazecast.scenes.frame import Frame
from gazecast.sim.live.messages import Happening, Look, Mind
from gazecast.sim.search.attention import Items
from gazecast.sim.search.items import Item, Pixels, pixels_by_owner
from gazecast.sim.search.observer import Fixation
from gazecast.sim.search.searcher import ON_ITEM_DEG, Alarm, Searcher

SKY_DISTANCE = 2000.0
LONGEST_STEP_S = 5.0
"""After a longer pause, the eyes go on from where they were."""
FARTHEST_REACH = 2.0
"""In radii of a target. An animated limb may leave its bounds; what lies farther off is another instance."""


class LiveEyes:
    """Runs ahead of the host by up to one look, so that the host can play its fixations at their times."""

    def __init__(self) -> None:
        self._searcher: Searcher | None = None
        self._frame: Frame | None = None
        self._resting: Happening | None = None
        self._mind: Mind | None = None
        self._coming: list[Happening] = []
        self._clock_s = 0.0

    def run(self, look: Look, mind: Mind, gaze: np.ndarray, frame: Frame, seen: Sequence[Item]) -> list[Happening]:
        searcher, items = self._searcher_for(look, mind, gaze, frame), Items(seen, mind.detection, frame.ppd)
        searcher.show(items)
        self._frame, self._mind = frame, mind
        ended = searcher.step(min(max(look.until_s - self._clock_s, 0), LONGEST_STEP_S))
        self._clock_s = max(look.until_s, self._clock_s)
        happenings = [
            happening
            for fixation in (*ended, *filter(None, [searcher.fixation]))
            for happening in self._during(fixation, fixation in ended, frame, items)
        ]
        # A report is placed by the picture on which it was decided, and may fall due after the next.
        self._coming += [_raised(alarm, frame) for alarm in searcher.take_alarms()]
        happenings += [each for each in self._coming if each.time_s <= searcher.time_ms / 1000]
        self._coming = [each for each in self._coming if each.time_s > searcher.time_ms / 1000]
        zero_s = self._clock_s - searcher.time_ms / 1000
        return [each._replace(time_s=each.time_s + zero_s) for each in sorted(happenings, key=lambda each: each.time_s)]

    def _searcher_for(self, look: Look, mind: Mind, gaze: np.ndarray, frame: Frame) -> Searcher:
        searcher = self._searcher
        if searcher is None or not self._frame or not self._mind or mind.seed != self._mind.seed:
            searcher = self._searcher = Searcher(gaze, frame.ppd, seed=mind.seed, eyes=mind.eyes)
            self._clock_s, self._resting, self._coming = look.now_s, None, []
            return searcher
        # The eyes stay on the world while the head moves.
        x, y = searcher.position
        after_x, after_y, depth = frame.project(_point(self._frame, x, y)[0])
        searcher.eyes = mind.eyes
        searcher.see(gaze, frame.ppd)
        if depth > 0:
            searcher.shift(after_x - searcher.position[0], after_y - searcher.position[1])
        return searcher

    def _during(self, fixation: Fixation, has_ended: bool, frame: Frame, items: Items) -> Iterator[Happening]:
        x, y, start_ms, duration_ms = fixation
        if self._resting is None:
            on = (
                item.number
                for index, item in enumerate(items.all)
                if item.number is not None and items.off_deg(index, x, y) <= ON_ITEM_DEG
            )
            self._resting = Happening(start_ms / 1000, "fixation", *_point(frame, x, y), next(on, None))
            yield self._resting
        if has_ended:
            yield self._resting._replace(time_s=(start_ms + duration_ms) / 1000, kind="rested")
            self._resting = None


def _raised(alarm: Alarm, frame: Frame) -> Happening:
    kind = "false-alarm" if alarm.target is None else "detection"
    return Happening(alarm.time_ms / 1000, kind, *_point(frame, alarm.x, alarm.y), alarm.target)


def _point(frame: Frame, x: float, y: float) -> tuple[np.ndarray, bool]:
    if np.isfinite(point := frame.point_at(y, x)).all():
        return point, False
    return frame.eye + SKY_DISTANCE * frame.rays(np.array(y), np.array(x)), True


def target_pixels(frame: Frame, empty: Frame, spheres: Mapping[int, np.ndarray]) -> dict[int, Pixels]:
    """Each pixel that the targets cover belongs to the one whose sphere it lies deepest in."""
    rows, columns = np.nonzero(frame.depth < empty.depth)
    if not len(rows):
        return {}
    points = frame.eye + frame.rays(rows, columns) * frame.depth[rows, columns, None]
    reaches = [np.linalg.norm(points - sphere[:3], axis=1) / max(sphere[3], 1e-6) for sphere in spheres.values()]
    is_near = np.min(reaches, axis=0) <= FARTHEST_REACH
    owners = np.array(list(spheres))[np.argmin(reaches, axis=0)]
    return pixels_by_owner(rows[is_near], columns[is_near], owners[is_near])
