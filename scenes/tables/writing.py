"""Writes CSV tables."""

from collections.abc import Mapping
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

FORMULA_START = r"'*[=+\-@\t\r]"


def write_table(path: str | PathLike[str], columns: Mapping[str, np.ndarray] | pl.DataFrame) -> None:
    """Numbers read back exactly. Text that a spreadsheet would take for a formula gets an apostrophe before it."""
    with Path(path).open("wb") as file:
        _guarded(columns).write_csv(file)


def table_bytes(table: pl.DataFrame) -> bytes:
    return _guarded(table).write_csv().encode()


def _guarded(columns: Mapping[str, np.ndarray] | pl.DataFrame) -> pl.DataFrame:
    text = pl.col(pl.String).str.replace(f"^({FORMULA_START})", "'$1").replace("", None)
    return pl.DataFrame(columns).fill_nan(None).with_columns(text)


def as_written(text: pl.Expr) -> pl.Expr:
    """Takes that apostrophe off again."""
    return text.str.replace(f"^'({FORMULA_START})", "$1")
