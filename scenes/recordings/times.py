"""Brings a recording's times to milliseconds, and tells samples from fixations."""

import math
import re

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.maps.scoring.saccades import sample_interval
from gazecast.scenes.recordings.dialects import TOBII_TIME
from gazecast.scenes.recordings.export import MILLISECONDS, Export, Kind, RecordingFormat
from gazecast.scenes.recordings.values import LABELS, trial_keys

SAMPLE_INTERVALS_MS = 0.09, 105.0
"""From about 10 to 10,000 Hz."""


def kind_of(export: Export, given: RecordingFormat, likely: Kind) -> Kind:
    """`likely` decides where the file leaves it open."""
    headings = export.headings
    if export.conventions.kind or given.rate:
        return export.conventions.kind or "samples"
    if "start" in headings or re.search("fix", headings.get("x", ""), re.IGNORECASE):
        return "fixations"
    has_lengths = "duration" in headings or "end" in headings
    if "time" not in headings:
        return "fixations" if has_lengths else likely
    if (unit := _time_unit(export, given)) is None:
        return "fixations" if has_lengths and likely == "fixations" else "samples"
    is_quick = _interval(export.rows) * MILLISECONDS[unit] <= SAMPLE_INTERVALS_MS[1]
    return "samples" if is_quick else "fixations" if has_lengths else likely


def sample_times(export: Export, rows: pl.DataFrame, given: RecordingFormat) -> tuple[pl.DataFrame, str]:
    """The rows with `t_ms`, and how it was read."""
    if given.rate:
        count = pl.int_range(pl.len()).over(trial_keys(rows))
        return rows.with_columns(t_ms=count * 1000 / given.rate), f"the rows as {given.rate:g} a second"
    if "time" not in rows:
        raise InputError(
            f"{export.path} has no column of times, such as t_ms. Name it with --column time=HEADING, or give --rate."
        )
    heading, unit = export.headings["time"], _time_unit(export, given)
    for line in rows.filter(pl.col("time").is_null() & pl.col("x").is_not_null())["line"].head(1):
        raise InputError(f"{export.path}, line {line}: {heading} has no number. Give one or remove the row.")
    rows = rows.drop_nulls("time")
    step = _interval(rows)
    fitting = [
        name for name, size in MILLISECONDS.items() if SAMPLE_INTERVALS_MS[0] <= step * size <= SAMPLE_INTERVALS_MS[1]
    ]
    if unit is None or (step > 0 and unit not in fitting):
        cause = (
            f"in {unit}, that is {1000 / MILLISECONDS[unit] / step:.3g} samples a second" if unit else "it has no unit"
        )
        rates = (
            " or ".join(f"{name} ({1000 / MILLISECONDS[name] / step:.5g} Hz)" for name in fitting) or "s, ms, us or ns"
        )
        steps = f" goes up in steps of {step:.4g}, and" if step > 0 else ":"
        raise InputError(f"{export.path}: {heading}{steps} {cause}. Give --time-unit {rates}.")
    return rows.with_columns(t_ms=pl.col("time") * MILLISECONDS[unit]), f"{heading} as {unit}"


def fixation_times(export: Export, rows: pl.DataFrame, given: RecordingFormat) -> tuple[pl.DataFrame, str]:
    """The rows with `start_ms` and `duration_ms` where their units are known, and how they were read."""
    time_unit, duration_unit = _time_unit(export, given), export.conventions.duration_unit
    duration_unit = duration_unit if duration_unit in MILLISECONDS else given.time_unit
    said = []
    for role, column, unit in (("time", "start_ms", time_unit), ("duration", "duration_ms", duration_unit)):
        if role in rows:
            heading = export.headings.get(role) or export.headings["start"]
            said.append(f"{heading} as {unit}" if unit else f"without {heading}, which needs --time-unit")
            rows = rows.with_columns(**{column: pl.col(role) * MILLISECONDS[unit]}) if unit else rows
    if "duration_ms" not in rows and "end" in rows and "time" in rows and time_unit:
        rows = rows.with_columns(duration_ms=(pl.col("end") - pl.col("time")) * MILLISECONDS[time_unit])
    return rows, ", ".join(said)


def _time_unit(export: Export, given: RecordingFormat) -> str | None:
    unit = given.time_unit or export.conventions.time_unit
    if unit == TOBII_TIME and "time" in export.rows:
        # Its samples are more than 300 us apart and its fixations more than 10,000, but neither is that many ms.
        limit, step = 300 if export.conventions.kind == "samples" else 10_000, _interval(export.rows)
        if "end" in export.rows and len(export.rows):
            step = np.fmin(step, np.nanmax((export.rows["end"] - export.rows["time"]).to_numpy()) or np.nan)
        return None if math.isnan(step) else "ms" if step < limit else "us"
    return unit if unit in MILLISECONDS else None


def _interval(rows: pl.DataFrame) -> float:
    """Between the rows of the longest trial, in the file's unit."""
    if keys := [name for name in (*LABELS, "eye") if name in rows]:
        rows = rows.filter(pl.len().over(keys).pipe(lambda size: size == size.max()))
        rows = rows.filter(*(pl.col(key) == pl.col(key).first() for key in keys))
    times = rows["time"].drop_nulls().to_numpy()
    return sample_interval(np.sort(times) if is_shuffled(times) else times) if len(times) else math.nan


def is_shuffled(times: np.ndarray) -> bool:
    return int(np.count_nonzero(times[1:] < times[:-1])) > len(times) / 4
