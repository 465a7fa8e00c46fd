"""Samples and fixations, in pixels from the top left and in milliseconds."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.columns import USUAL_NAMES
from gazecast.scenes.tables.labels import read_label
from gazecast.scenes.tables.writing import write_table

LABELS = "image", "subject", "trial"
"""Rows that agree in these are one person's look at one picture."""
SCREEN = "screen_width", "screen_height"
LOST_MARKS, CORNER_MARKS = (-32768, -9999, -999, 9999), (0, -1)
"""Trackers write one of these in both x and y when they lose the eye. The last two need the origin in a corner."""
FIXATION_COLUMNS: dict[str, type] = {
    **{"image": str, "subject": str, "index": int, "x": float, "y": float},
    **{"duration_ms": float, "start_ms": float, "trial": str, **dict.fromkeys(SCREEN, int)},
}
Columns = Mapping[str, Any] | pl.DataFrame


class Samples:
    """Gaze points as a tracker gives them.

    Args:
        columns: a dict or a data frame with `t_ms`, `x` and `y`, and perhaps `image`, `subject` and `trial`.
            Lost samples are NaN or marked as in a file. Within a trial, time does not go back.

    Attributes:
        table: the same as a polars DataFrame.
        notes: what the user should know of how they were read.
    """

    def __init__(self, columns: Columns, notes: Sequence[str] = ()) -> None:
        self.table, self.notes = _table(columns, ("t_ms", "x", "y"), SCREEN), tuple(notes)
        if not _is_complete(self.table["t_ms"]):
            raise InputError("Every sample needs a time, t_ms.")
        x, y = self.table["x"].to_numpy(), self.table["y"].to_numpy()
        if len(lost := marked_as_lost(x, y, (*LOST_MARKS, *CORNER_MARKS))):
            self.table = self.table.with_columns(self.table[axis].scatter(lost, None) for axis in "xy")

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"Samples({len(self):,})"


class Fixations:
    """Where people's eyes rested.

    Args:
        columns: a dict or a data frame with `x` and `y`, and perhaps `image`, `subject`, `trial`, `index`,
            `duration_ms` and `start_ms`. Labels may have their usual headings, such as `Participant`.
        is_numbered: takes `index` as it is. Otherwise trials are numbered from 0, unless most of them already are.

    Attributes:
        table: all of those as a polars DataFrame. `screen_width` and `screen_height` follow where x and y are
            known to be pixels of a screen, which the picture may not have filled.
        notes: what the user should know of how they were read or found.

    >>> Fixations({"image": "street.png", "x": [10, 20], "y": [5, 5]}).table["index"].to_list()
    [0, 1]
    """

    def __init__(self, columns: Columns, notes: Sequence[str] = (), *, is_numbered: bool = False) -> None:
        table = _table(columns, ("x", "y"), ("index", "duration_ms", "start_ms", *SCREEN))
        if not (_is_complete(table["x"]) and _is_complete(table["y"])):
            raise InputError("Every fixation needs a number in x and in y.")
        table, renumbered = (table, []) if is_numbered else numbered(table, "start_ms")
        self.table = pl.DataFrame(
            [
                table[name].cast(kind, strict=False) if name in table else _blank(name, len(table))
                for name, kind in FIXATION_COLUMNS.items()
                if name in table or name not in SCREEN
            ]
        )
        self.notes = (*notes, *renumbered)

    def save(self, path: str | PathLike[str]) -> None:
        """Writes them as CSV."""
        write_table(path, self.table)

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"Fixations({len(self):,} on {self.table['image'].n_unique():,} pictures)"


def trial_keys(rows: pl.DataFrame) -> list[pl.Expr]:
    """What to group rows by, which may have any of the labels or none."""
    return [pl.col(name) for name in LABELS if name in rows] or [pl.lit(0)]


def marked_as_lost(x: np.ndarray, y: np.ndarray, marks: Sequence[float]) -> np.ndarray:
    alike = np.flatnonzero(x == y)
    return alike[np.isin(x[alike], marks)]


def numbered(rows: pl.DataFrame, clock: str | None) -> tuple[pl.DataFrame, list[str]]:
    """Fixations with an index that starts at 0 in each trial, and a note if theirs had to change."""
    trial = trial_keys(rows)

    def orders(name: str | None) -> bool:
        if name is None or name not in rows or rows[name].fill_nan(None).has_nulls():
            return False
        counts = rows.group_by(trial).agg(distinct=pl.col(name).n_unique(), rows=pl.len()).filter(pl.col("rows") > 1)
        return (counts["distinct"] > 1).sum() >= len(counts) / 2

    order = next(filter(orders, ("index", clock)), None)
    if order == "index":
        firsts = rows.group_by(trial).agg(pl.col("index").min())["index"]
        if (firsts == 0).sum() > len(firsts) / 2 or rows.is_empty():
            return rows, []
    index = pl.col(order).rank("dense") - 1 if order else pl.int_range(pl.len())
    notes = ["The fixations are numbered again, from 0 in each trial."] if "index" in rows else []
    return rows.with_columns(index=index.over(trial)), notes


def _table(columns: Columns, needed: Sequence[str], optional: Sequence[str]) -> pl.DataFrame:
    headings = columns.keys() if isinstance(columns, Mapping) else getattr(columns, "columns", ())
    found = {name: name for name in (*needed, *optional, *LABELS) if name in headings}
    if not found.keys() >= set(needed):
        raise InputError(f"Expected a dict or a data frame with the columns {', '.join(needed)}.")
    spelt = {read_label(str(heading)).name: heading for heading in headings}
    for label in set(LABELS) - found.keys():
        if name := next((name for name in USUAL_NAMES[label] if name in spelt), None):
            found[label] = spelt[name]
    try:
        table = pl.DataFrame({name: _column(columns[heading], name) for name, heading in found.items()})
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(f"The columns must be equally long, and all but the labels numbers: {error}") from None
    has_gaps = any(table[name].has_nulls() for name in LABELS if name in table)
    return table.with_columns(pl.col(pl.String).fill_null("")) if has_gaps else table


def _is_complete(numbers: pl.Series) -> bool:
    return bool(np.isfinite(numbers.to_numpy()).all())


def _blank(name: str, length: int) -> pl.Series:
    return pl.Series(name, [""] if name in LABELS else [None]).cast(FIXATION_COLUMNS[name]).new_from_index(0, length)


def _column(values: Any, name: str) -> Any:
    if isinstance(values, pl.Series) and not values.dtype.is_temporal():
        return values.cast(str if name in LABELS else float)
    array = np.asarray(values)
    if array.ndim > 1:
        raise ValueError(f"{name} has the shape {array.shape}.")
    if array.dtype.kind in "mM":
        array = (array - np.zeros((), array.dtype)) / np.timedelta64(1, "ms")
    array = array.astype(str if name in LABELS else float, copy=False)
    return array if array.ndim else array.item()
