"""One simulated observer behind a camera that moves, among targets that move."""

from collections.abc import Iterator, Mapping

import numpy as np

from gazecast.scenes.frame import Frame
from gazecast.sim.live.messages import Happening, Look, Mind
from gazecast.sim.search.detection import Alarm, Detector, distance_to
from gazecast.sim.search.observer import Fixation, Observer
from gazecast.sim.sights import Sighted, sighted

SKY_DISTANCE = 2000.0
LONGEST_STEP_S = 5.0
"""After a longer pause, the eyes go on from where they were."""
ON_TARGET_DEG = 0.5
FARTHEST_REACH = 2.0
"""In radii of a target. An animated limb may leave its bounds; what lies farther off is another instance."""


class LiveEyes:
    """Runs ahead of the host by up to one look, so that the host can play its fixations at their times."""

    def __init__(self) -> None:
        self._observer: Observer | None = None
        self._detector: Detector | None = None
        self._frame: Frame | None = None
        self._resting: Happening | None = None
        self._mind: Mind | None = None
        self._clock_s = 0.0

    def run(
        self, look: Look, mind: Mind, maps: Mapping[str, np.ndarray], frame: Frame, empty: Frame
    ) -> list[Happening]:
        observer = self._observer_for(look, mind, maps["gaze"], frame)
        figures = _targets_in(frame, empty, look.targets)
        if mind.detection:
            self._detector = self._detector or Detector(mind.detection, np.random.default_rng((mind.seed, 1)))
            self._detector.settings = mind.detection
            self._detector.see(figures, maps["likeness"], frame.ppd, observer.time_ms)
        self._frame, self._mind, since_ms = frame, mind, observer.time_ms
        ended = observer.step(min(max(look.until_s - self._clock_s, 0), LONGEST_STEP_S))
        self._clock_s = max(look.until_s, self._clock_s)
        zero_s = self._clock_s - observer.time_ms / 1000
        happenings = [
            happening._replace(time_s=happening.time_s + zero_s)
            for fixation in (*ended, *filter(None, [observer.fixation]))
            for happening in self._during(fixation, since_ms, fixation in ended, frame, figures)
        ]
        return sorted(happenings, key=lambda happening: happening.time_s)

    def _observer_for(self, look: Look, mind: Mind, gaze: np.ndarray, frame: Frame) -> Observer:
        observer = self._observer
        if observer is None or not self._frame or not self._mind or mind.seed != self._mind.seed:
            observer = self._observer = Observer(gaze, frame.ppd, seed=mind.seed, eyes=mind.eyes)
            self._clock_s, self._resting, self._detector = look.now_s, None, None
            return observer
        # The eyes stay on the world while the head moves.
        x, y = observer.position
        after_x, after_y, depth = frame.project(_point(self._frame, x, y)[0])
        observer.eyes = mind.eyes
        observer.see(gaze, frame.ppd)
        if depth > 0:
            observer.shift(after_x - observer.position[0], after_y - observer.position[1])
        return observer

    def _during(
        self, fixation: Fixation, since_ms: float, has_ended: bool, frame: Frame, figures: Mapping[int, Sighted]
    ) -> Iterator[Happening]:
        x, y, start_ms, duration_ms = fixation
        if self._resting is None:
            on = [
                key for key, figure in figures.items() if distance_to(figure.pixels, x, y) <= ON_TARGET_DEG * frame.ppd
            ]
            self._resting = Happening(start_ms / 1000, "fixation", *_point(frame, x, y), next(iter(on), None))
            yield self._resting
        if self._detector:
            for alarm in self._detector.look(fixation, since_ms, has_ended):
                yield _raised(alarm, frame, figures)
        if has_ended:
            yield self._resting._replace(time_s=(start_ms + duration_ms) / 1000, kind="rested")
            self._resting = None


def _raised(alarm: Alarm, frame: Frame, figures: Mapping[int, Sighted]) -> Happening:
    if alarm.target is None:
        return Happening(alarm.time_ms / 1000, "false-alarm", *_point(frame, alarm.x, alarm.y), None)
    pixels = figures[alarm.target].pixels
    middle = pixels[np.square(pixels - pixels.mean(axis=0)).sum(axis=1).argmin()]
    return Happening(alarm.time_ms / 1000, "detection", *_point(frame, *middle), alarm.target)


def _point(frame: Frame, x: float, y: float) -> tuple[np.ndarray, bool]:
    if np.isfinite(point := frame.point_at(y, x)).all():
        return point, False
    return frame.eye + SKY_DISTANCE * frame.rays(np.array(y), np.array(x)), True


def _targets_in(frame: Frame, empty: Frame, spheres: Mapping[int, np.ndarray]) -> dict[int, Sighted]:
    """Each pixel that the targets cover belongs to the one whose sphere it lies deepest in."""
    rows, columns = np.nonzero(frame.depth < empty.depth)
    if not spheres or not len(rows):
        return {}
    points = frame.eye + frame.rays(rows, columns) * frame.depth[rows, columns, None]
    reaches = [np.linalg.norm(points - sphere[:3], axis=1) / max(sphere[3], 1e-6) for sphere in spheres.values()]
    is_near = np.min(reaches, axis=0) <= FARTHEST_REACH
    rows, columns, owners = (
        rows[is_near],
        columns[is_near],
        np.array(list(spheres))[np.argmin(reaches, axis=0)[is_near]],
    )
    return {
        key: sighted(rows[owners == key], columns[owners == key], empty, frame) for key in np.unique(owners).tolist()
    }
