"""What became of the search of one picture or view, as rows."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from gazecast.render.scanpath_plot import page_jpeg
from gazecast.sim.search.observer import Eyes
from gazecast.sim.search.scenes import Scene
from gazecast.sim.search.searcher import Alarm
from gazecast.sim.search.trial import Trial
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
    """What a model gives. `answer` is targeting's."""

    trials: Sequence[Trial]
    drawing: bytes
    answer: Row | None = None
    eyes: Eyes | None = None


def outcome_of(name: str, scene: Scene, searched: Searched, keep_picture: bool) -> Outcome:
    trials, drawing, answer, eyes = searched
    paths = [trial.path for trial in trials]
    rows = [row for observer, trial in enumerate(trials) for row in _rows(scene, observer, trial)]
    if answer:
        x, y, start, duration = paths[0][-1].tolist()
        verdict = "present" if answer.pop("present") else "absent"
        rows = [{"observer": 0, "outcome": verdict, "time_ms": start + duration, **_place(scene, x, y), **answer}]
    picture, size = page_jpeg(scene.picture) if keep_picture else None, scene.picture.shape[1::-1]
    return Outcome(name, size, scene.ppd, paths, () if answer else scene.sights, rows, drawing, picture, eyes)


def _rows(scene: Scene, observer: int, trial: Trial) -> list[Row]:
    """One for each figure, one for each false alarm, and one for giving up."""
    hits = {alarm.target: {"outcome": "hit", **_times(alarm)} for alarm in trial.alarms}
    missed = {"outcome": "miss", "time_ms": None}
    rows = [
        {"target": number, **hits.get(number, missed), **where(sight)} for number, sight in enumerate(scene.sights, 1)
    ]
    rows += [
        {"outcome": "false_alarm", **_times(alarm), **_place(scene, alarm.x, alarm.y)}
        for alarm in trial.alarms
        if alarm.target is None
    ]
    if trial.gave_up_ms is not None:
        rows.append({"outcome": "nobody", "time_ms": trial.gave_up_ms})
    return [{"observer": observer, **row} for row in rows]


def _times(alarm: Alarm) -> Row:
    return {"time_ms": alarm.time_ms, "noticed_ms": alarm.noticed_ms}


def where(sight: Sight) -> Row:
    return {"x": sight.x, "y": sight.y, **dict(zip(WORLD, sight.position, strict=True))}


def _place(scene: Scene, x: float, y: float) -> Row:
    point = scene.frame.point_at(y, x) if scene.frame else np.full(3, np.nan)
    return {"x": x, "y": y, **(dict(zip(WORLD, point.tolist(), strict=True)) if np.isfinite(point).all() else {})}
