"""What became of the search of one picture or view, as rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gazecast.render.scanpath_plot import page_jpeg
from gazecast.sim.search.detection import Alarm
from gazecast.sim.search.observer import Eyes
from gazecast.sim.search.scenes import Scene
from gazecast.sim.sights import Sight

WORLD = "world_x", "world_y", "world_z"
Row = dict[str, Any]


@dataclass(frozen=True)
class Outcome:
    """`paths` are (fixations, 4) for each observer: x, y, start and duration. The pictures are JPEG."""

    name: str
    size: tuple[int, int]
    ppd: float
    paths: Sequence[np.ndarray]
    sights: Sequence[Sight]
    detections: Sequence[Row]
    drawing: bytes
    picture: bytes | None
    eyes: Eyes | None


class Searched(NamedTuple):
    """What a model gives. `alarms` are each observer's, where figures are known, and `answer` is targeting's."""

    paths: Sequence[np.ndarray]
    drawing: bytes
    alarms: Sequence[list[Alarm]] = ()
    answer: Row | None = None
    eyes: Eyes | None = None


def outcome_of(name: str, scene: Scene, searched: Searched, keep_picture: bool) -> Outcome:
    paths, drawing, alarms, answer, eyes = searched
    rows = [row for observer, own in enumerate(alarms) for row in _rows(scene, observer, own)]
    if answer:
        x, y, start, duration = paths[0][-1].tolist()
        verdict = "present" if answer.pop("present") else "absent"
        rows = [{"observer": 0, "outcome": verdict, "time_ms": start + duration, **_place(scene, x, y), **answer}]
    picture, size = page_jpeg(scene.picture) if keep_picture else None, scene.picture.shape[1::-1]
    return Outcome(name, size, scene.ppd, paths, scene.sights if alarms else (), rows, drawing, picture, eyes)


def _rows(scene: Scene, observer: int, alarms: list[Alarm]) -> list[Row]:
    """One for each figure, at its own place, and one for each false alarm, at the fixation's."""
    times = {alarm.target: alarm.time_ms for alarm in alarms}
    rows = [
        {
            "outcome": "hit" if number in times else "miss",
            "target": number + 1,
            "time_ms": times.get(number),
            **where(sight),
        }
        for number, sight in enumerate(scene.sights)
    ]
    rows += [
        {"outcome": "false_alarm", "time_ms": time_ms, **_place(scene, x, y)}
        for target, time_ms, x, y in alarms
        if target is None
    ]
    return [{"observer": observer, **row} for row in rows]


def where(sight: Sight) -> Row:
    return {"x": sight.x, "y": sight.y, **dict(zip(WORLD, sight.position, strict=True))}


def _place(scene: Scene, x: float, y: float) -> Row:
    point = scene.frame.point_at(y, x) if scene.frame else np.full(3, np.nan)
    return {"x": x, "y": y, **(dict(zip(WORLD, point.tolist(), strict=True)) if np.isfinite(point).all() else {})}
