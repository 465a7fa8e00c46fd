"""Brings a recording's times to milliseconds."""

import math
from collections.abc import Sequence

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.maps.scoring.fixations import sample_interval
from gazecast.scenes.recordings.dialects import TOBII_TIME
from gazecast.scenes.recordings.export import MILLISECONDS, Export, Kind, RecordingFormat
from gazecast.scenes.recordings.values import LABELS, trial_keys

SAMPLE_INTERVALS_MS = 0.09, 105.0
"""From about 10 to 10,000 Hz."""
_OR_FIXATIONS = "If the rows are fixations, give --rows fixations."


def clock_of(rows: pl.DataFrame, kind: Kind) -> str | None:
    return next((role for role in ("time", "start")[:: 1 if kind == "samples" else -1] if role in rows), None)


def sample_times(export: Export, rows: pl.DataFrame, given: RecordingFormat) -> tuple[pl.DataFrame, str]:
    """The rows with `t_ms`, and how it was read."""
    if given.rate:
        count = pl.int_range(pl.len()).over(trial_keys(rows))
        return rows.with_columns(t_ms=count * 1000 / given.rate), f"the rows as {given.rate:g} a second"
    if not (clock := clock_of(rows, "samples")):
        raise InputError(
            f"{export.path} has no column of times, such as t_ms. Name it with --column time=HEADING, or give --rate. "
            + _OR_FIXATIONS
        )
    heading, unit = export.headings[clock], unit_of(export, given, clock, [clock])
    for line in rows.filter(pl.col(clock).is_null() & pl.col("x").is_not_null())["line"].head(1):
        raise InputError(f"{export.path}, line {line}: {heading} has no number. Give one or remove the row.")
    rows = rows.drop_nulls(clock)
    step, (shortest, longest) = interval(rows, clock), SAMPLE_INTERVALS_MS
    rates = {name: 1000 / size / step for name, size in MILLISECONDS.items() if shortest <= step * size <= longest}
    if unit is None or (step > 0 and unit not in rates):
        steps = f" goes up in steps of {step:.4g}, and" if step > 0 else ":"
        cause = f"that is {1000 / MILLISECONDS[unit] / step:.3g} samples a second" if unit else "it has no unit"
        choices = " or ".join(f"{name} ({rate:.5g} Hz)" for name, rate in rates.items()) or "s, ms, us or ns"
        raise InputError(
            f"{export.path}: {heading}{steps} {cause}. For samples, give --time-unit {choices}. {_OR_FIXATIONS}"
        )
    return rows.with_columns(t_ms=pl.col(clock) * MILLISECONDS[unit]), f"{heading} as {unit}"


def fixation_times(export: Export, rows: pl.DataFrame, given: RecordingFormat) -> tuple[pl.DataFrame, str]:
    """The rows with `start_ms` and `duration_ms` where their units are known, and how they were read."""
    clock, length = clock_of(rows, "fixations"), "duration" if "duration" in rows else "end"
    roles, in_ms, said = [role for role in (clock, length) if role and role in rows], {}, []
    for role in roles:
        if unit := unit_of(export, given, role, roles):
            in_ms[role] = pl.col(role) * MILLISECONDS[unit]
        if heading := export.headings.get(role):
            said.append(f"{heading} as {unit}" if unit else f"without {heading}, which needs --time-unit")
    if clock in in_ms:
        rows = rows.with_columns(start_ms=in_ms[clock])
    if length in in_ms and (length == "duration" or clock in in_ms):
        rows = rows.with_columns(duration_ms=in_ms[length] - (0 if length == "duration" else pl.col("start_ms")))
    return rows, ", ".join(said)


def unit_of(export: Export, given: RecordingFormat, role: str, in_use: Sequence[str]) -> str | None:
    """--time-unit is for those of the columns in use that have no unit. If all have one, it overrules them."""

    def stated(role: str) -> str | None:
        usual = export.conventions.duration_unit if role == "duration" else export.conventions.time_unit
        unit = export.units.get(role) or usual
        unit = _tobii_unit(export) if unit == TOBII_TIME else unit
        return unit if unit in MILLISECONDS else None

    return given.time_unit or stated(role) if all(map(stated, in_use)) else stated(role) or given.time_unit


def _tobii_unit(export: Export) -> str | None:
    """Its samples are more than 300 us apart and its fixations more than 10,000, but neither is that many ms."""
    rows = export.rows
    limit, step = 300 if export.conventions.kind == "samples" else 10_000, interval(rows, "time")
    if "end" in rows and len(rows):
        step = np.fmin(step, (rows["end"] - rows["time"]).fill_null(0).to_numpy().max() or np.nan)
    return None if math.isnan(step) else "ms" if step < limit else "us"


def interval(rows: pl.DataFrame, clock: str) -> float:
    """Between the rows of the longest trial among the first, in the file's unit."""
    rows = rows.head(200_000)
    if len(rows) and (keys := [name for name in (*LABELS, "eye") if name in rows]):
        rows = max(rows.partition_by(keys), key=len)
    times = rows[clock].drop_nulls().to_numpy()
    return sample_interval(np.sort(times) if is_shuffled(times) else times)


def is_shuffled(times: np.ndarray) -> bool:
    return int(np.count_nonzero(times[1:] < times[:-1])) > len(times) / 4
