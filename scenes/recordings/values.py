"""Samples and fixations, in pixels from the top left and in milliseconds."""

from collections.abc import Mapping, Sequence
from os import PathLike
from typing import Any

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.writing import write_table

LABELS = "image", "subject", "trial"
"""Rows that agree in these are one person's look at one picture."""
SCREEN = "screen_width", "screen_height"
FIXATION_COLUMNS: dict[str, type] = {
    **{"image": str, "subject": str, "index": int, "x": float, "y": float},
    **{"duration_ms": float, "start_ms": float, "trial": str, **dict.fromkeys(SCREEN, int)},
}
Columns = Mapping[str, Any] | pl.DataFrame


class Samples:
    """Gaze points as a tracker gives them.

    Args:
        columns: a dict or a data frame with `t_ms`, `x` and `y`, NaN where the eye was lost, and perhaps `image`,
            `subject` and `trial`. Within a trial, time does not go back.

    Attributes:
        table: the same as a polars DataFrame.
        notes: what the user should know of how they were read.
    """

    def __init__(self, columns: Columns, notes: Sequence[str] = ()) -> None:
        self.table, self.notes = _table(columns, ("t_ms", "x", "y"), SCREEN), tuple(notes)
        if not _is_complete(self.table["t_ms"]):
            raise InputError("Every sample needs a time, t_ms.")

    def __len__(self) -> int:
        return len(self.table)

    def __repr__(self) -> str:
        return f"Samples({len(self):,})"


class Fixations:
    """Where people's eyes rested.

    Args:
        columns: a dict or a data frame with `x` and `y`, and perhaps `image`, `subject`, `trial`, `index`,
            `duration_ms` and `start_ms`. Without `index`, each trial's rows are numbered from 0 as they come.

    Attributes:
        table: all of those as a polars DataFrame. `screen_width` and `screen_height` follow where x and y are
            known to be pixels of a screen, which the picture may not have filled.
        notes: what the user should know of how they were read or found.

    >>> Fixations({"image": "street.png", "x": [10, 20], "y": [5, 5]}).table["index"].to_list()
    [0, 1]
    """

    def __init__(self, columns: Columns, notes: Sequence[str] = ()) -> None:
        table = _table(columns, ("x", "y"), ("index", "duration_ms", "start_ms", *SCREEN))
        if not (_is_complete(table["x"]) and _is_complete(table["y"])):
            raise InputError("Every fixation needs a number in x and in y.")
        if "index" not in table:
            table = table.with_columns(index=pl.int_range(pl.len()).over(trial_keys(table)))
        self.table = pl.DataFrame(
            [
                table[name].cast(kind, strict=False) if name in table else _blank(name, len(table))
                for name, kind in FIXATION_COLUMNS.items()
                if name in table or name not in SCREEN
            ]
        )
        self.notes = tuple(notes)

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


def _table(columns: Columns, needed: Sequence[str], optional: Sequence[str]) -> pl.DataFrame:
    if (
        not hasattr(columns, "__getitem__")
        or isinstance(columns, str | np.ndarray)
        or any(n not in columns for n in needed)
    ):
        raise InputError(f"Expected a dict or a data frame with the columns {', '.join(needed)}.")
    kinds = {**dict.fromkeys((*needed, *optional), float), **dict.fromkeys(LABELS, str)}
    try:
        table = pl.DataFrame({name: _column(columns[name], kind) for name, kind in kinds.items() if name in columns})
    except (TypeError, ValueError, pl.exceptions.PolarsError) as error:
        raise InputError(
            f"The columns must be equally long, and all but {', '.join(LABELS)} numbers: {error}"
        ) from None
    has_gaps = any(table[name].has_nulls() for name in LABELS if name in table)
    return table.with_columns(pl.col(pl.String).fill_null("")) if has_gaps else table


def _is_complete(numbers: pl.Series) -> bool:
    return bool(np.isfinite(numbers.to_numpy()).all())


def _blank(name: str, length: int) -> pl.Series:
    return pl.Series(name, [""] if name in LABELS else [None]).cast(FIXATION_COLUMNS[name]).new_from_index(0, length)


def _column(values: Any, kind: type) -> Any:
    if isinstance(values, pl.Series):
        return values.cast(kind)
    array: np.ndarray = np.asarray(values, kind)
    if array.ndim > 1:
        raise ValueError(f"one has the shape {array.shape}.")
    return array if array.ndim else array.item()
