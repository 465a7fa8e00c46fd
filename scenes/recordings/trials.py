"""Sorts a recording's rows into trials: one person's look at one picture."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.export import Export, RecordingFormat
from gazecast.scenes.recordings.times import is_shuffled
from gazecast.scenes.recordings.values import LABELS

LATE_SAMPLE_MS = 100
"""A sample may be listed this much too late. A longer step back starts a new trial."""
PAUSE_MS = 1000
_NAME_THE_COLUMN = "Name the column that tells people or trials apart, with --column subject=HEADING or trial=HEADING."


def labelled(
    export: Export, rows: pl.DataFrame, given: RecordingFormat, file_label: str
) -> tuple[pl.DataFrame, list[str]]:
    """The rows with all three labels, less those between pictures. `file_label` stands in for a subject."""
    stated = {name: value for name, value in export.conventions.labels.items() if value}
    fallback = {"image": "", "subject": file_label, "trial": ""} | stated
    overruling = _from_file_name(export.path, given.file_names)
    present = [name for name in LABELS if name in rows and (rows[name] != "").any()]
    if given.image and "image" in present:
        raise InputError(f"{export.path} names its pictures. To overrule them with --image, add --column image=")
    overruling |= {"image": given.image} if given.image else {}
    constant = {name: value for name, value in fallback.items() if name not in present} | overruling
    rows = rows.with_columns(**{name: pl.lit(value) for name, value in constant.items()})
    if not export.conventions.maker:
        for name in present:
            # A spreadsheet's merged cells come out like this. Samples may well lie between pictures or trials.
            unnamed = rows.filter(pl.col(name) == "")
            if len(unnamed) and (name == "subject" or "t_ms" not in rows or len(unnamed) > 0.9 * len(rows)):
                raise InputError(
                    f"{export.path}, line {unnamed['line'][0]}: {export.headings.get(name, name)} is empty. "
                    "Fill it in on every row."
                )
    if "image" in constant or not (between := (rows["image"] == "").sum()):
        return rows, []
    return rows.filter(pl.col("image") != ""), [f"{export.path}: {between:,} rows name no picture, and are left out."]


def in_order_of_time(path: Path, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Samples, trial by trial. Where the clock starts again or a picture comes back, the trial gets a number."""
    trials, notes = [], []
    for together in rows.partition_by(LABELS, maintain_order=True):
        times = together["t_ms"].to_numpy()
        steps = np.diff(times)
        is_new = (steps < -LATE_SAMPLE_MS) | ((steps > PAUSE_MS) & (np.diff(together["line"].to_numpy()) > 1))
        starts = [] if is_shuffled(times) else (np.flatnonzero(is_new) + 1).tolist()
        if (steps[np.array(starts, int) - 1] < 0).any():
            notes = [f"{path}: time goes back at line {together['line'][starts[0]]}, so a new trial starts there."]
        for number, (first, end) in enumerate(zip([0, *starts], [*starts, len(times)], strict=True), 1):
            trial = together[first:end]
            if starts:
                trial = trial.with_columns(trial=(pl.col("trial") + f"/{number}").str.strip_prefix("/"))
            trials.append(_sorted(path, trial))
    return pl.concat(trials or [rows]), notes


def numbered(export: Export, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Fixations, with an index that starts at 0 in each trial."""
    order = next((name for name in ("index", "time") if name in rows and not rows[name].null_count()), "line")
    counted = rows.with_columns(index=pl.col(order).rank("dense").over(LABELS) - 1)
    if order != "index" or rows.is_empty():
        return counted, []
    firsts = rows.group_by(LABELS).agg(pl.col("index").min())["index"]
    if (firsts == 0).sum() > len(firsts) / 2:
        return rows, []
    return counted, [f"Fixations are numbered from 0 in each trial, in the order of {export.headings['index']}."]


def _sorted(path: Path, trial: pl.DataFrame) -> pl.DataFrame:
    if not trial["t_ms"].is_sorted():
        trial = trial.sort("t_ms", maintain_order=True)
    steps = np.diff(trial["t_ms"].to_numpy())
    # A clock of whole milliseconds repeats itself at 2,000 Hz. Other repeats are recordings that are mixed up.
    if np.count_nonzero(steps == 0) > len(steps) / 3 and not (steps.any() and np.median(steps[steps > 0]) <= 1):
        line = trial["line"][int(np.argmax(steps == 0)) + 1]
        raise InputError(f"{path}, line {line}: many samples have the same time as another. {_NAME_THE_COLUMN}")
    return trial


def _from_file_name(path: Path, pattern: str | None) -> dict[str, str]:
    if not pattern:
        return {}
    parts = re.split(r"\{(.*?)\}", pattern)
    names = parts[1::2]
    if not names or len(set(names) & set(LABELS)) != len(names):
        raise InputError(
            f"--file-names takes {{subject}}, {{image}} and {{trial}}, each once at most, not {pattern!r}."
        )
    expression = "".join(
        f"(?P<{part}>[^/]+?)" if index % 2 else re.escape(part).replace(r"\*", "[^/]*")
        for index, part in enumerate(parts)
    )
    if not (found := re.search(f"/{expression}(?:\\.[^./]+)?$", path.absolute().as_posix(), re.IGNORECASE)):
        raise InputError(f"{path} does not fit --file-names {pattern}.")
    return found.groupdict()
