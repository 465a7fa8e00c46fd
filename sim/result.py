"""All that is known of one view, and the folder that holds it."""

import platform
from collections.abc import Callable, Collection
from dataclasses import dataclass
from functools import cache, partial
from importlib.metadata import version
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np

from gazecast.maps.itti import itti
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.progress import Progress, silent
from gazecast.maps.threads import in_background
from gazecast.render.encoding import png
from gazecast.render.heat import heat_picture
from gazecast.render.layers import LAYERS
from gazecast.render.report import report_page
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.tables.writing import write_table
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.folders import whole_result
from gazecast.sim.records import write_record
from gazecast.sim.sights import Sight
from gazecast.sim.stopwatch import Stopwatch

PARTS = "maps", "scene", "pictures", "waypoints", "placements", "pixelbank", "report"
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

    def write_files(
        self, folder: Path, progress: Progress, replay: dict[str, Any] | None = None, keep: Collection[str] = PARTS
    ) -> None:
        """As `save`, into a folder that `whole_result` has made. The report shows a search's `replay` too.

        `keep` holds `PARTS`, and the names of single maps, among which may be `itti`.
        """
        timed, placements = Stopwatch(progress), self.pixelbank.placements
        maps = {name: values for name, values in self.maps.items() if name in keep or "maps" in keep}
        maps |= {"itti": itti(self.frame.colour, self.frame.ppd)} if "itti" in keep else {}
        jobs: dict[str, list[Callable[[], object]]] = {
            "pixelbank": [partial(self.pixelbank.save, folder / "pixelbank.npz")],
            "maps": [lambda: np.savez(folder / "maps.npz", allow_pickle=False, depth=self.frame.depth, **maps)],
            "waypoints": [partial(self.waypoints.save, folder / "waypoints.csv")],
            "placements": [
                partial(
                    write_table, folder / "placements.csv", {n: placements[n] for n in placements.dtype.names or ()}
                )
            ],
            "scene": [
                lambda: (folder / "scene.png").write_bytes(png(self.frame.colour)),
                lambda: (folder / "targets.png").write_bytes(png(self.target_numbers)),
            ],
            "pictures": [partial(self._write_picture, folder, name) for name in LAYERS],
        }
        wanted = {*keep, "maps"} if maps else keep
        with timed("write"), in_background(job for part, own in jobs.items() if part in wanted for job in own):
            if "report" in keep:
                shown = self.level, self.view, self.frame, self.figures, self.waypoints, self.pixelbank, self.maps
                (folder / "report.html").write_text(report_page(*shown, self.notes, replay), "utf-8")
        write_record(folder, "map", **self._record(self.seconds | timed.seconds))

    def _write_picture(self, folder: Path, name: str) -> None:
        (folder / f"{name}.png").write_bytes(png(heat_picture(self.frame.colour, getattr(self, name), name)))

    def _record(self, seconds: dict[str, float]) -> dict[str, Any]:
        return {
            "level": {"name": self.level.name, "missing_textures": self.level.missing_textures},
            "settings": self.settings,
            "targets": [sight.columns for sight in self.sights],
            "waypoints": len(self.waypoints),
            "placements": len(self.pixelbank.placements),
            "notes": self.notes,
            "versions": _versions(),
            "renderer": self.renderer,
            "seconds": {stage: round(value, 5) for stage, value in seconds.items()},
        }

    def __repr__(self) -> str:
        return f"ViewMaps({self.level.name!r}, {self.pixelbank!r})"


@cache
def _versions() -> dict[str, str]:
    libraries = {name: version(name) for name in ("panda3d", "numpy", "numba")}
    return {"python": platform.python_version(), **libraries}
