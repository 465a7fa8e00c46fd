"""How near the live `gaze` map is to the full-size one."""

import csv
from pathlib import Path

import cv2
import numpy as np

import gazecast
from gazecast.sim.live.analyst import Analyst
from gazecast.sim.live.messages import Look, Mind, Pixels, Snapshot, Survey

CAPTURED = 960, 600
"""What the overlay draws for a window of 1920 x 1200."""


def correlations(data: Path) -> dict[str, float]:
    """For each view in levels/views.csv, after the blur of 1 degree."""
    found = {}
    for row in csv.DictReader((data / "levels/views.csv").read_text().splitlines()):
        words = row["options"].split()
        options = {
            name[2:]: value if name == "--up" else float(value)
            for name, value in zip(words[::2], words[1::2], strict=True)
        }
        level = gazecast.load_level(data / "levels" / row["level"], **options)
        aim = {name: row[name].split(",") for name in ("eye", "look_at")}
        full = gazecast.map_view(level, gazecast.View(**aim))
        live = _analysed(level, gazecast.render_frame(level, gazecast.View(**aim, size=CAPTURED)))
        reduced = cv2.resize(gazecast.blur(full.gaze, 48), live.shape[::-1], interpolation=cv2.INTER_AREA)
        found[row["view"]] = float(np.corrcoef(gazecast.blur(live, 12).ravel(), reduced.ravel())[0, 1])
    return found


def _analysed(level: gazecast.Level, frame: gazecast.Frame) -> np.ndarray:
    """By the worker's own code, from the frame as Panda3D would hand it over."""
    pixels = Pixels(
        cv2.cvtColor(frame.colour[::-1], cv2.COLOR_RGB2BGRA),
        (1 + frame.projection[2, 3] / 2 / frame.depth[::-1]).astype(np.float32),
    )
    snapshot = Snapshot(pixels, None, frame.view, frame.projection, frame.lighting)
    analyst, mind = Analyst(), Mind([gazecast.default_figure()], gazecast.GazeWeights(), gazecast.Eyes(), 0)
    analyst.handle(Survey(level, gazecast.Walker()))
    answer = analyst.handle(Look(0, snapshot, 0, 0, mind, {}))
    assert answer
    return answer.maps["gaze"]
