"""Reads tables of world points."""

import re
from collections.abc import Sequence
from pathlib import Path

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.labels import Label
from gazecast.scenes.tables.numbers import as_numbers
from gazecast.scenes.tables.reading import bare_table, possible_tables, table_text

AXES = "x", "y", "z"
USUAL_NAME = "(pos|position|loc|location|world|point|waypoint)?{axis}|{axis}(pos|position|coord|coordinate)"


def read_points(path: Path, max_rows: int) -> np.ndarray:
    """float64 (rows, 3): the columns x, y and z in metres or, if there is no header, a table of three numbers."""
    text = table_text(path)
    if (lines := text.count("\n")) > 2 * max_rows:  # Before the cells, which take thirty times the text's memory.
        raise InputError(f"{path} has {lines:,} lines. It needs from 1 to {max_rows:,} rows of x,y,z.")
    with_header = possible_tables(path, text, lambda labels: all(_columns(labels, axis) for axis in AXES))
    if not (table := next(with_header, None) or bare_table(path, text, AXES)):
        raise InputError(f"{path} has no header row that names the columns x, y, z. Save it as CSV with one.")
    columns = {}
    for axis in AXES:
        columns[axis], *others = _columns(table.labels, axis)
        if others:
            raise InputError(f"{path}: two columns are named {axis}. Rename one.")
        if (unit := table.labels[columns[axis]].unit) not in (None, "m"):
            raise InputError(f"{path}: {axis} is in {unit}. Convert it to m.")
    cells = table.cells(columns)
    if not 0 < len(cells) <= max_rows:
        raise InputError(f"{path} has {len(cells):,} rows of x,y,z. It needs from 1 to {max_rows:,}.")
    return as_numbers(table, cells, {axis: axis for axis in AXES}).select(AXES).to_numpy()


def _columns(labels: Sequence[Label], axis: str) -> list[int]:
    usual = [column for column, label in enumerate(labels) if re.fullmatch(USUAL_NAME.format(axis=axis), label.name)]
    return [column for column in usual if labels[column].name == axis] or usual
