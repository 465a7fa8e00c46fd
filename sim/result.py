"""All that is known of one view, and the folder that holds it."""

import json
import platform
from dataclasses import dataclass
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

import gazecast
from gazecast.maps.compiled import in_background
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.progress import Progress, silent
from gazecast.render.heat import heat_picture, png
from gazecast.render.layers import LAYERS
from gazecast.render.report import report_page
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.tables.writing import write_table
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.folders import whole_result
from gazecast.sim.sights import Sight
from gazecast.sim.stopwatch import Stopwatch
from gazecast.sim.stored_view import FOLDER_VERSION

FILES = (
    *(f"{name}.png" for name in ("scene", "targets", *LAYERS)),
    *("maps.npz", "waypoints.csv", "placements.csv", "pixelbank.npz", "run.json", "report.html"),
)


@dataclass(frozen=True, eq=False, repr=False)
class ViewMaps:
    """What `map_view` returns. The maps are float32 (height, width), unblurred, from 0 to 1.

    Attributes:
        frame: the picture and its depth, with any targets in it.
        figures: one for each posture and facing.
        sights: what shows of each target. `target_numbers` is a picture of them, numbered from 1.
        motion: 0 unless a previous frame was given.
        seconds: the time that each stage took.
        notes: what the user should know of this run.
    """

    level: Level
    view: View
    figures: tuple[Figure, ...]
    targets: tuple[Target, ...]
    sights: tuple[Sight, ...]
    target_numbers: np.ndarray
    frame: Frame
    waypoints: Waypoints
    pixelbank: Pixelbank
    hiding: np.ndarray
    blending: np.ndarray
    relevance: np.ndarray
    salience: np.ndarray
    combined: np.ndarray
    concealment: np.ndarray
    fitted: np.ndarray
    likeness: np.ndarray
    motion: np.ndarray
    gaze: np.ndarray
    settings: dict[str, Any]
    renderer: str
    seconds: dict[str, float]
    notes: tuple[str, ...]

    @property
    def maps(self) -> dict[str, np.ndarray]:
        """The maps by name."""
        return {name: getattr(self, name) for name in LAYERS}

    def layer(self, name: str) -> np.ndarray:
        return self.maps[name]

    def save(self, folder: str | PathLike[str], *, progress: Progress = silent) -> Path:
        """Writes all that `gazecast map` writes, and returns the path of the report."""
        with whole_result(Path(folder)) as staging:
            self.write_files(staging, progress)
        return Path(folder) / "report.html"

    def write_files(self, folder: Path, progress: Progress, replay: dict[str, Any] | None = None) -> None:
        """As `save`, into a folder that `whole_result` has made. The report shows a search's `replay` too."""
        timed, placements = Stopwatch(progress), self.pixelbank.placements
        with timed("write"):
            jobs = [
                lambda: self.pixelbank.save(folder / "pixelbank.npz"),
                lambda: np.savez(folder / "maps.npz", allow_pickle=False, depth=self.frame.depth, **self.maps),
                lambda: self.waypoints.save(folder / "waypoints.csv"),
                lambda: write_table(
                    folder / "placements.csv", {n: placements[n] for n in placements.dtype.names or ()}
                ),
                lambda: (folder / "scene.png").write_bytes(png(self.frame.colour)),
                lambda: (folder / "targets.png").write_bytes(png(self.target_numbers)),
                *(lambda name=name: self._write_picture(folder, name) for name in LAYERS),
            ]
            with in_background(jobs):
                page = report_page(
                    self.level,
                    self.view,
                    self.frame,
                    self.figures,
                    self.waypoints,
                    self.pixelbank,
                    self.maps,
                    self.notes,
                    replay,
                )
                (folder / "report.html").write_text(page, "utf-8")
        record = json.dumps(self._record(self.seconds | timed.seconds), indent=2, default=str)
        (folder / "run.json").write_text(record + "\n", "utf-8")

    def _write_picture(self, folder: Path, name: str) -> None:
        (folder / f"{name}.png").write_bytes(png(heat_picture(self.frame.colour, getattr(self, name), name)))

    def _record(self, seconds: dict[str, float]) -> dict[str, Any]:
        libraries = {name: version(name) for name in ("panda3d", "numpy", "numba")}
        return {
            "version": FOLDER_VERSION,
            "level": {"name": self.level.name, "missing_textures": self.level.missing_textures},
            "settings": self.settings,
            "targets": [sight._asdict() for sight in self.sights],
            "waypoints": len(self.waypoints),
            "placements": len(self.pixelbank.placements),
            "notes": self.notes,
            "versions": {"gazecast": gazecast.__version__, "python": platform.python_version(), **libraries},
            "renderer": self.renderer,
            "seconds": {stage: round(value, 5) for stage, value in seconds.items()},
        }

    def __repr__(self) -> str:
        return f"ViewMaps({self.level.name!r}, {self.pixelbank!r})"
