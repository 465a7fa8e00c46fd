"""The work of one view, which is the same in a local process and on a cluster."""

import json
import traceback
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from gazecast.maps.errors import GazecastError, InputError
from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.maps.progress import silent
from gazecast.render.heat import thumbnail
from gazecast.render.layers import LAYERS
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import Lighting
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.folders import Unwritable, whole_result
from gazecast.sim.notes import level_notes
from gazecast.sim.pipeline import map_view
from gazecast.sim.records import VERSIONS
from gazecast.sim.result import ViewMaps
from gazecast.sim.search.result import Search
from gazecast.sim.search.searching import search
from gazecast.sim.sweeps.study import Searchers

VERSION = VERSIONS["sweep"]
RECORD, THUMBNAIL = "view.json", "thumbnail.jpg"
MEAN_OF = "hiding", "blending", "relevance", "concealment", "salience", "combined"
PARTLY_HIDDEN = 0.5
Row = dict[str, Any]


@dataclass(frozen=True)
class World:
    """What all views share. It goes to each worker once. `sources` are the files, for run.json."""

    level: Level
    figures: tuple[Figure, ...]
    walks: Mapping[Walker, Waypoints]
    min_distance: float
    weights: GazeWeights
    searchers: Searchers | None
    seed: int
    keep: tuple[str, ...]
    sources: Mapping[str, Any]


class Job(NamedTuple):
    """Figures are given by their places in `World.figures`; none means the default.

    `labels` start its row of the summary.
    """

    name: str
    view: View
    lighting: Lighting
    walker: Walker
    figures: tuple[int, ...]
    facings: int
    targets: tuple[tuple[int, tuple[float, float, float]], ...]
    labels: Row
    fingerprint: str = ""


class Ended(NamedTuple):
    """A fatal error is one that every later view would meet too."""

    name: str
    error: str | None = None
    is_fatal: bool = False


def attempt(job: Job, work: Callable[[], object]) -> Ended:
    try:
        work()
    except GazecastError as error:
        return Ended(job.name, str(error), isinstance(error, Unwritable) or not isinstance(error, InputError))
    except Exception as error:  # noqa: BLE001  One view's failure must not stop the others.
        place = traceback.extract_tb(error.__traceback__)[-1]
        return Ended(job.name, f"{type(error).__name__}: {error} ({Path(place.filename).name}, line {place.lineno})")
    return Ended(job.name)


def make_view(world: World, job: Job, folder: Path) -> None:
    with whole_result(folder, outdates=["*"]) as staging:
        result = map_view(
            world.level,
            job.view,
            waypoints=world.walks[job.walker],
            walker=job.walker,
            figure=[world.figures[number] for number in job.figures] or None,
            facings=job.facings,
            targets=[Target(world.figures[number], position) for number, position in job.targets],
            lighting=job.lighting,
            min_distance=world.min_distance,
            weights=world.weights,
        )
        found = search({job.name: result}, seed=world.seed, **dict(world.searchers)) if world.searchers else None
        if found and "scanpaths" in world.keep:
            found.write_files(staging)
        result = replace(result, settings={**world.sources, "condition": job.labels, **result.settings})
        result.write_files(staging, silent, found.replay() if found and "report" in world.keep else None, world.keep)
        (staging / THUMBNAIL).write_bytes(thumbnail(result.frame.colour, result.gaze))
        record = {
            "version": VERSION,
            "fingerprint": job.fingerprint,
            "keep": world.keep,
            "files": sorted(path.name for path in staging.iterdir()),
            "measures": _measures(result, found),
            "figures": found.found.drop("image").to_dicts() if found else [],
        }
        (staging / RECORD).write_text(json.dumps(record, indent=1) + "\n", "utf-8")


def finished(world: World, job: Job, folder: Path) -> Row | None:
    """The folder's record, if it holds all that this job would write."""
    try:
        record = json.loads((folder / RECORD).read_bytes())
        kept = {*record["keep"], *(LAYERS if "maps" in record["keep"] else ())}
        is_same = record["version"] == VERSION and record["fingerprint"] == job.fingerprint and kept >= set(world.keep)
        return record if is_same and all((folder / name).is_file() for name in record["files"]) else None
    except (OSError, ValueError, KeyError, TypeError):
        return None


def _measures(result: ViewMaps, found: Search | None) -> Row:
    counts, placements = result.pixelbank.counts, result.pixelbank.placements
    row: Row = {
        "visible": counts["VISIBLE"],
        "partly_hidden": len(np.unique(placements["waypoint"][placements["visible_fraction"] < PARTLY_HIDDEN])),
        "hidden": counts["HIDDEN"],
        **{name: round(float(result.layer(name).mean()), 6) for name in MEAN_OF},
    }
    if result.targets:
        row |= {"figures": len(result.sights), "figures_shown": sum(bool(each.visible_px) for each in result.sights)}
    if found:
        outcomes, observers = found.detections["outcome"], found.settings["observers"]
        hits = found.detections.filter(outcome="hit")["time_ms"]
        row["false_alarms"] = (outcomes == "false_alarm").sum() / observers
        if found.settings["give_up"]:
            stops = found.detections.filter(outcome="nobody")["time_ms"]
            row |= {"gave_up": len(stops) / observers, "gave_up_ms": stops.quantile(0.5, "lower")}
        row |= (
            {"found": len(hits) / observers / len(result.sights), "found_ms": hits.quantile(0.5, "lower")}
            if result.sights
            else {}
        )
    common = {*level_notes(result.level), *result.waypoints.notes}
    return row | {"notes": " ".join(note for note in result.notes if note not in common)}
