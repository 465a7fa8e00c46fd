"""The result of a search, and the folder that holds it."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from scipy.special import betaincinv

from gazecast.maps.errors import InputError
from gazecast.render.pages import page, uri
from gazecast.scenes.catalogue import bare_name
from gazecast.scenes.recordings.values import SCREEN, Fixations
from gazecast.scenes.tables.writing import write_table
from gazecast.sim.folders import whole_result
from gazecast.sim.records import write_record
from gazecast.sim.search.conspicuity import Appearance
from gazecast.sim.search.outcome import WORLD, Outcome, where

TABLES = "detections", "found", "found_over_time"
FILES = "fixations.csv", *(f"{name}.csv" for name in TABLES), "search.json", "report.html"
DRAWING = ".scanpaths.jpg"
TIME_STEPS = 100
REPLAYED_OBSERVERS = 20
_PLACE = dict.fromkeys(("x", "y", *WORLD), float)


@dataclass(frozen=True, eq=False, repr=False)
class Search:
    """What `search` returns. Its tables are polars DataFrames, with the columns of the CSV files."""

    outcomes: tuple[Outcome, ...]
    settings: dict[str, Any]

    @cached_property
    def fixations(self) -> Fixations:
        """Index 0 is where the eyes start. The last of a path is cut off when the time is up."""
        paths = [(each.name, self._subject(n), path) for each in self.outcomes for n, path in enumerate(each.paths)]
        images, subjects, arrays = zip(*paths, strict=True)
        owners = np.repeat(np.arange(len(paths)), list(map(len, arrays)))
        columns = dict(zip(("x", "y", "start_ms", "duration_ms"), np.concatenate(arrays).T, strict=True))
        labels = {"image": pl.Series(images).gather(owners), "subject": pl.Series(subjects).gather(owners)}
        sizes = np.repeat(
            [each.size for each in self.outcomes], [sum(map(len, each.paths)) for each in self.outcomes], 0
        )
        columns |= dict(zip(SCREEN, sizes.T, strict=True))
        index = np.arange(len(owners)) - np.searchsorted(owners, owners)
        return Fixations({**columns, **labels, "index": index}, is_numbered=True)

    @cached_property
    def detections(self) -> pl.DataFrame:
        """A hit or a miss for each observer and figure, each false alarm, each giving up, and targeting's answer."""
        schema = {"image": str, "subject": str, "outcome": str, "target": int, "time_ms": float, **_PLACE}
        is_targeting = self.settings["model"] == "targeting"
        schema |= dict.fromkeys(("match", "angle_deg", "zoom") if is_targeting else ("noticed_ms",), float)
        rows = [
            {"image": each.name, "subject": self._subject(row["observer"]), **row}
            for each in self.outcomes
            for row in each.detections
        ]
        return pl.DataFrame(rows, schema)

    @cached_property
    def found(self) -> pl.DataFrame:
        """For each figure, the share of observers who found it, and the time by which half of all of them had."""
        schema = {
            "image": str,
            "target": int,
            "posture": str,
            "probability": float,
            "ci_low": float,
            "ci_high": float,
            "median_ms": float,
            **_PLACE,
        }
        schema |= {"visible_px": int, **dict.fromkeys(("visible_fraction", *Appearance().columns), float)}
        rows = []
        for each in self.outcomes:
            for number, (sight, times) in enumerate(zip(each.sights, _times(each), strict=True), 1):
                median = float(times[(len(times) - 1) // 2])
                chances = {
                    **_share(int(np.isfinite(times).sum()), len(times)),
                    "median_ms": median if median < math.inf else None,
                }
                rows.append({"image": each.name, "target": number, **sight.columns, **where(sight), **chances})
        return pl.DataFrame([{name: row[name] for name in schema} for row in rows], schema)

    @cached_property
    def found_over_time(self) -> pl.DataFrame:
        """Each figure's probability of having been found, at a hundred times."""
        steps = np.linspace(0, 1000 * self.settings["seconds"], TIME_STEPS + 1)
        rows = [
            (each.name, number, time, count / len(times))
            for each in self.outcomes
            for number, times in enumerate(_times(each), 1)
            for time, count in zip(steps.tolist(), np.searchsorted(times, steps, "right").tolist(), strict=True)
        ]
        return pl.DataFrame(rows, {"image": str, "target": int, "time_ms": float, "probability": float}, orient="row")

    def save(self, folder: str | PathLike[str]) -> Path:
        """Writes all that `gazecast search` writes, and returns the path of the report."""
        with whole_result(Path(folder), outdates=["*" + DRAWING]) as staging:
            self.write_files(staging)
            report = page("search.html", search=self.replay(), count=len(self.outcomes), notes=())
            (staging / "report.html").write_text(report, "utf-8")
        return Path(folder) / "report.html"

    def write_files(self, folder: Path) -> None:
        """All but the report, into a folder that `whole_result` has made."""
        self.fixations.save(folder / "fixations.csv")
        for name in TABLES:
            write_table(folder / f"{name}.csv", getattr(self, name))
        for name, each in zip(drawing_names(each.name for each in self.outcomes), self.outcomes, strict=True):
            (folder / name).write_bytes(each.drawing)
        inputs = [
            {"name": each.name, "size": each.size, "ppd": each.ppd, "eyes": each.eyes and dict(each.eyes)}
            for each in self.outcomes
        ]
        write_record(folder, "search", settings=self.settings, inputs=inputs)

    def replay(self) -> dict[str, Any]:
        """What a report needs to play the first searches again."""
        scenes = [
            {
                "name": each.name,
                "size": each.size,
                "ppd": each.ppd,
                "picture": uri(each.picture, "jpeg"),
                "paths": [path.round(1).tolist() for path in each.paths[:REPLAYED_OBSERVERS]],
                "subjects": list(map(self._subject, range(min(len(each.paths), REPLAYED_OBSERVERS)))),
                "detections": [row for row in each.detections if row["observer"] < REPLAYED_OBSERVERS],
                "figures": self.found.filter(image=each.name).to_dicts(),
                "curves": self.found_over_time.filter(image=each.name)["probability"]
                .to_numpy()
                .reshape(-1, TIME_STEPS + 1)
                .tolist(),
                "false_alarms": sum(row["outcome"] == "false_alarm" for row in each.detections) / len(each.paths),
            }
            for each in self.outcomes
            if each.picture
        ]
        model = self.settings["model"]
        end_ms = None if model == "targeting" else 1000 * self.settings["seconds"]
        return {"scenes": scenes, "observers": len(self.outcomes[0].paths), "model": model, "end_ms": end_ms}

    def _subject(self, number: int) -> str:
        return f"s{number + 1:0{len(str(len(self.outcomes[0].paths)))}}"

    def __repr__(self) -> str:
        return f"Search({len(self.outcomes):,} scenes, {len(self.outcomes[0].paths):,} observers)"


def drawing_names(names: Iterable[str]) -> list[str]:
    files = [re.sub(r'[\x00-\x1f/\\:*?"<>|]', "_", bare_name(name)) + DRAWING for name in names]
    if len({file.casefold() for file in files}) < len(files):
        raise InputError("Two of the inputs' names would give one file name. Rename one.")
    return files


def _share(found: int, count: int) -> dict[str, float]:
    """With the exact 95% interval of Clopper and Pearson."""
    low = betaincinv(found, count - found + 1, 0.025) if found else 0.0
    high = betaincinv(found + 1, count - found, 0.975) if found < count else 1.0
    return {"probability": found / count, "ci_low": float(low), "ci_high": float(high)}


def _times(outcome: Outcome) -> np.ndarray:
    """(figures, observers): when each was found, the soonest first; infinite for a miss."""
    times = np.full((len(outcome.sights), len(outcome.paths)), np.inf)
    for row in outcome.detections:
        if row["outcome"] == "hit":
            times[row["target"] - 1, row["observer"]] = row["time_ms"]
    return np.sort(times, axis=1)
