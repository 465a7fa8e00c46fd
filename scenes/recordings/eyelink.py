"""Reads EyeLink's ASC files: the samples through pymovements, or the tracker's own fixations if there are none."""

import io
import re
import warnings
from pathlib import Path
from typing import NamedTuple

import polars as pl

from gazecast.maps.errors import GazecastError, InputError
from gazecast.scenes.recordings.export import Conventions, Export, Kind, RecordingFormat
from gazecast.scenes.recordings.eyelink_trials import trials_of

SAMPLE = re.compile(r"^\d+\.?\d*[ \t]+(-?\d*\.\d*[ \t]+){2}", re.MULTILINE)
FIXATION = re.compile(r"^EFIX\s+([LR])\s+([\d.]+)\s+[\d.]+\s+([\d.]+)\s+(\S+)\s+(\S+)", re.MULTILINE)


class Corners(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float


def is_eyelink(text: str) -> bool:
    return bool(re.search(r"(?m)^(\*\* (CONVERTED FROM|TYPE:)|START\s+[\d.]+\s+(LEFT|RIGHT)\b)", text[:200_000]))


def read_eyelink(path: Path, text: str, given: RecordingFormat) -> Export:
    if other := re.search(r"\n(?:SAMPLES|EVENTS)\s+(HREF|PUPIL)\b", text):
        raise InputError(f"{path} holds {other[1]} positions, not pixels. Run edf2asc again with -sg and -eg.")
    trials, labels = trials_of(path, text, given.columns)
    kind: Kind = "samples" if SAMPLE.search(text) else "fixations"
    rows = _samples(path, trials) if kind == "samples" else _fixations(trials)
    if given.eye and "x" in rows and "eye" not in rows:
        recorded = set(re.findall(r"\nSAMPLES\s+GAZE\s+(LEFT|RIGHT)", text))
        rows = rows.rename({axis: f"{given.eye}_{axis}" for axis in "xy"}) if recorded == {given.eye.upper()} else rows
    rows = rows.with_columns(labels.select(pl.all().gather(rows["number"]))).drop("number").with_row_index("line")
    screen = None
    if corners := _corners(text):
        down = 1 if corners.bottom > corners.top else -1
        rows = rows.with_columns(pl.col("^.*x$") - corners.left, (pl.col("^(.*_)?y$") - corners.top) * down)
        # Some programs give the last pixel, and some the size. Screens' sides are even.
        width, height = (
            round(abs(side) + 1) // 2 * 2 for side in (corners.right - corners.left, corners.bottom - corners.top)
        )
        screen = (width, height) if width and height else None
    headings = {name: name for name in rows.columns}
    return Export(path, rows, headings, {}, Conventions("EyeLink", kind, "ms", "ms", "top-left", "pixels", screen))


def _samples(path: Path, trials: list[str]) -> pl.DataFrame:
    try:
        from pymovements.gaze import from_asc
    except ModuleNotFoundError:
        raise GazecastError(f"{path} is an EyeLink file. To read it, run: pip install 'gazecast[eyelink]'") from None
    marked = "".join(f"MSG 0 GAZECAST_TRIAL {number}\n{trial}\n" for number, trial in enumerate(trials))
    try:
        # Its warnings are about calibrations and other records that are not used here.
        with warnings.catch_warnings(action="ignore"):
            samples = from_asc(io.StringIO(marked), patterns=[r"GAZECAST_TRIAL (?P<number>\d+)"]).samples
    except (ValueError, KeyError, TypeError) as error:
        raise InputError(f"{path} cannot be read: {error}. Run edf2asc on the recording again.") from None
    names = ("x", "y") if samples["pixel"].list.len().max() == 2 else ("left_x", "left_y", "right_x", "right_y")
    positions = {name: pl.col("pixel").list.get(index).fill_nan(None) for index, name in enumerate(names)}
    return samples.select(pl.col("number").cast(int), pl.col("time").cast(float), **positions)


def _fixations(trials: list[str]) -> pl.DataFrame:
    found = [(number, *event) for number, trial in enumerate(trials) for event in FIXATION.findall(trial)]
    schema = {"number": int, **dict.fromkeys(("eye", "time", "duration", "x", "y"), str)}
    return pl.DataFrame(found, schema, orient="row").with_columns(pl.exclude("number", "eye").cast(float, strict=False))


def _corners(text: str) -> Corners | None:
    for message in ("GAZE_COORDS", "DISPLAY_COORDS"):
        if found := re.search(message + r"[ \t=]*" + 4 * r"[ \t](-?\d+\.?\d*)[ \t]*", text):
            return Corners(*map(float, found.groups()))
    return None
