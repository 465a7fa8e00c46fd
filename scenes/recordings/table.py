"""Reads a recording that is a table."""

from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path

import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.columns import find_columns, is_header
from gazecast.scenes.recordings.dialects import PUPIL_CONFIDENCE, Dialect, dialect_of, without_other_events
from gazecast.scenes.recordings.export import Conventions, Export, RecordingFormat
from gazecast.scenes.recordings.values import LABELS
from gazecast.scenes.tables.labels import Label
from gazecast.scenes.tables.numbers import as_numbers
from gazecast.scenes.tables.reading import possible_tables
from gazecast.scenes.tables.writing import as_written

TRIAL_PARTS = "session", "block", "trial"
TEXT = "image", "subject", "eye", *TRIAL_PARTS
OF_FIXATIONS = "start", "end", "duration", "index"
X_ROLES = "x", "left_x", "right_x"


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
    unused = OF_FIXATIONS if dialect.conventions.kind == "samples" else ("time",) if "start" in found else ()
    columns = {role: column for role, column in chosen.items() if column is not None and role not in unused}
    keep = {column: pattern for name, pattern in dialect.keep.items() if (column := table.column(name)) is not None}

    labels = {role: table.labels[column] for role, column in columns.items()}
    headings = {role: label.text for role, label in labels.items()}
    numeric = {role: heading for role, heading in headings.items() if role not in TEXT}
    rows = as_numbers(path, table.cells(columns, keep), numeric, may_be_missing=numeric)
    rows = rows.with_columns(as_written(pl.col(pl.String)))
    return Export(path, _tidied(rows, dialect), headings, _with_units(dialect.conventions, labels))


def _with_units(conventions: Conventions, labels: Mapping[str, Label]) -> Conventions:
    def unit(*roles: str) -> str | None:
        return next((labels[role].unit for role in roles if role in labels), None)

    return replace(
        conventions,
        time_unit=unit("start", "time") or conventions.time_unit,
        duration_unit=unit("duration") or conventions.duration_unit,
        units=conventions.units or unit(*X_ROLES),
    )


def _tidied(rows: pl.DataFrame, dialect: Dialect) -> pl.DataFrame:
    """With one column for the trial, one for the time and one row for each fixation."""
    if parts := [role for role in TRIAL_PARTS if role in rows]:
        rows = rows.with_columns(trial=pl.concat_str(parts, separator="/")).drop(TRIAL_PARTS[:-1], strict=False)
    rows = rows.rename({"start": "time"}, strict=False)
    if "confidence" in rows:
        rows = rows.with_columns(pl.when(pl.col("confidence") >= PUPIL_CONFIDENCE).then("x")).drop("confidence")
    if dialect.repeats and "index" in rows:
        keys = [name for name in (*LABELS, "index") if name in rows]
        rest = pl.exclude(*keys, "x", "y").first()
        end = {"end": pl.col("time").last()} if "time" in rows and "end" not in rows else {}
        rows = rows.group_by(keys, maintain_order=True).agg(pl.col("x", "y").mean(), rest, **end)
    return rows
