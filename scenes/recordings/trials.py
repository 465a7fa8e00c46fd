"""Sorts a recording's rows into trials: one person's look at one picture."""

import re
from pathlib import Path

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.export import Export, RecordingFormat
from gazecast.scenes.recordings.times import clock_of, is_shuffled
from gazecast.scenes.recordings.values import LABELS, numbered

LATE_SAMPLE_MS = 110
"""A sample may be listed this much too late. A longer step back starts a new trial."""
PAUSE_MS = 1000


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
    for together in rows.with_row_index("place").partition_by(LABELS, maintain_order=True):
        times = together["t_ms"].to_numpy()
        steps = np.diff(times)
        after_others, after_blanks = (np.diff(together[name].to_numpy()) > 1 for name in ("place", "line"))
        is_new = (np.where(after_others, np.abs(steps), -steps) > LATE_SAMPLE_MS) | (after_blanks & (steps > PAUSE_MS))
        starts = [] if is_shuffled(times) else (np.flatnonzero(is_new) + 1).tolist()
        if (steps[np.array(starts, int) - 1] < 0).any():
            notes = [f"{path}: time goes back at line {together['line'][starts[0]]}, so a new trial starts there."]
        for number, (first, end) in enumerate(zip([0, *starts], [*starts, len(times)], strict=True), 1):
            trial = together[first:end]
            if starts:
                trial = trial.with_columns(trial=(pl.col("trial") + f"/{number}").str.strip_prefix("/"))
            trials.append(_sorted(path, trial))
    return pl.concat(trials or [rows]), notes


def only_fixations(export: Export, rows: pl.DataFrame) -> tuple[pl.DataFrame, list[str]]:
    """Less other events and those with no position, and with an index. A picture that comes back is a new trial."""
    notes = []
    if "event" in rows and (is_fixation := rows["event"].str.contains(r"(?i)^e?fix")).any() and not is_fixation.all():
        notes.append(f"{export.path}: {(~is_fixation).sum():,} rows are other events than fixations, and are left out.")
        rows = rows.filter(is_fixation).drop("index", strict=False)
    clock = clock_of(rows, "fixations")
    rows = rows.with_columns(run=pl.struct(LABELS).rle_id()).with_columns(pl.col("run").rank("dense").over(LABELS))
    if "index" not in rows and not clock and len(rows.select(*LABELS, "run").unique()) <= len(rows) / 2:
        again = (pl.col("trial") + "/" + pl.col("run").cast(str)).str.strip_prefix("/")
        rows = rows.with_columns(trial=pl.when(pl.col("run").max().over(LABELS) > 1).then(again).otherwise("trial"))
    rows, renumbered = numbered(rows, clock)
    if lost := rows["x"].null_count():
        notes.append(f"{export.path}: {lost:,} fixations have no position, and are left out.")
    return rows.drop_nulls("x"), [*notes, *renumbered]


def _sorted(path: Path, trial: pl.DataFrame) -> pl.DataFrame:
    if not trial["t_ms"].is_sorted():
        trial = trial.sort("t_ms", maintain_order=True)
    steps = np.diff(trial["t_ms"].to_numpy())
    # A clock of whole milliseconds repeats itself at 2,000 Hz. Other repeats are recordings that are mixed up.
    if np.count_nonzero(steps == 0) > len(steps) / 3 and not (steps.any() and np.median(steps[steps > 0]) <= 1):
        line = trial["line"][int(np.argmax(steps == 0)) + 1]
        raise InputError(
            f"{path}, line {line}: many samples have the same time as another. If the clock is coarse, give --rate. "
            "If people or trials are mixed, name their column with --column subject=HEADING or trial=HEADING."
        )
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
