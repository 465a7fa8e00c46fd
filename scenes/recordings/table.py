"""Reads a recording that is a table."""

from pathlib import Path

import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.columns import find_columns, is_header
from gazecast.scenes.recordings.dialects import PUPIL_CONFIDENCE, Dialect, dialect_of, without_other_events
from gazecast.scenes.recordings.export import Export, RecordingFormat
from gazecast.scenes.recordings.values import LABELS, SCREEN
from gazecast.scenes.tables.numbers import as_numbers
from gazecast.scenes.tables.reading import possible_tables
from gazecast.scenes.tables.writing import as_written

TRIAL_PARTS = "session", "block", "trial"
TEXT = "image", "subject", "eye", "event", *TRIAL_PARTS
CLOCKS = "time", "start", "end"
OF_FIXATIONS = "start", "end", "duration", "index", "event"
X_ROLES = "x", "left_x", "right_x"
CLOCK_TIME = r"^(\d{4}-\d\d-\d\d[T ])?\d\d?:\d\d:\d\d([.,]\d+)?(Z|[-+]\d\d:?\d\d)?$"


def read_table(path: Path, text: str, given: RecordingFormat) -> Export:
    tables = possible_tables(path, without_other_events(text), lambda labels: is_header(labels, given.columns))
    if not (table := next(tables, None)):
        named = " and ".join(repr(given.columns.get(axis, axis)) for axis in "xy")
        raise InputError(
            f"{path} has no header row with columns of gaze positions, such as {named}. "
            "Add one, or name them with --column x=HEADING --column y=HEADING."
        )
    found = find_columns(table, given.columns, given.eye)
    dialect = dialect_of(table, next(found[role] for role in X_ROLES if role in found))
    chosen = found | {role: column for role, column in dialect.columns.items() if role not in given.columns}
    unused = {*(OF_FIXATIONS if dialect.conventions.kind == "samples" else ()), *(CLOCKS if given.rate else ())}
    if not all(role in found and table.labels[found[role]].unit in (None, "pixels") for role in SCREEN):
        unused.update(SCREEN)
    columns = {role: column for role, column in chosen.items() if column is not None and role not in unused}
    keep = {column: pattern for name, pattern in dialect.keep.items() if (column := table.column(name)) is not None}

    headings = {role: table.labels[column].text for role, column in columns.items()}
    units = {role: unit for role, column in columns.items() if (unit := table.labels[column].unit)}
    rows = table.cells(columns, keep)
    for clock in [role for role in CLOCKS if role in rows and rows[role].head(20).str.contains(CLOCK_TIME).any()]:
        rows, units[clock] = rows.with_columns(_clock_ms(rows[clock])), "ms"
    numeric = {role: heading for role, heading in headings.items() if role not in TEXT}
    positions = [role for role in numeric if role[-1] in "xy" and role != "index"]
    rows = as_numbers(table, rows, numeric, may_be_missing=numeric, small=positions)
    rows = rows.with_columns(as_written(pl.col(pl.String)))
    return Export(path, _tidied(rows, dialect), headings, units, dialect.conventions)


def _clock_ms(texts: pl.Series) -> pl.Series:
    """ISO dates and times of day as milliseconds, still as text. Anything else stays as it is."""
    dated = texts.str.replace(r"^(\d\d?:)", "1970-01-01 $1").str.replace("T", " ").str.replace(",", ".")
    moments = dated.str.replace(r"(Z|[-+]\d\d:?\d\d)$", "").str.to_datetime("%F %T%.f", time_unit="us", strict=False)
    return (moments.dt.epoch("us") / 1000).cast(pl.String).fill_null(texts)


def _tidied(rows: pl.DataFrame, dialect: Dialect) -> pl.DataFrame:
    """With one column for the trial, and one row for each fixation."""
    if parts := [role for role in TRIAL_PARTS if role in rows]:
        rows = rows.with_columns(trial=pl.concat_str(parts, separator="/")).drop(TRIAL_PARTS[:-1], strict=False)
    if "confidence" in rows:
        rows = rows.with_columns(pl.when(pl.col("confidence") >= PUPIL_CONFIDENCE).then("x")).drop("confidence")
    if dialect.repeats and "index" in rows:
        keys = [name for name in (*LABELS, "index") if name in rows]
        rest = pl.exclude(*keys, "x", "y").first()
        end = {"end": pl.col("time").last()} if "time" in rows and "end" not in rows else {}
        rows = rows.group_by(keys, maintain_order=True).agg(pl.col("x", "y").mean(), rest, **end)
    return rows
