"""Turns cells into numbers, however they were typed."""

from collections.abc import Collection, Mapping
from pathlib import Path

import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.reading import Table

MISSING = r"(?i)^(|\.|-+|\?|[-+]?(nan|inf|infinity)|#?n/?a|#nv|<na>|null|none|missing)$"
GROUPED = r"^[-+]?[1-9]\d{0,2}(([.]\d{3})+|(,\d{3})+)$"
"""A mark before three digits could be for decimals or for thousands, so the other numbers decide."""


def as_numbers(
    table: Table,
    cells: pl.DataFrame,
    headings: Mapping[str, str],
    may_be_missing: Collection[str] = (),
    small: Collection[str] = (),
) -> pl.DataFrame:
    """The cells, with the columns in `headings` as float64. A missing value is null.

    `headings` gives each of those columns' name in the file. Those in `small` stay below 100,000.
    """
    names = list(headings)
    numbers = cells.select(pl.col(names).cast(pl.Float64, strict=False))
    if faults := _faults(cells, numbers, may_be_missing):
        numbers = cells.select(_as_typed(table.path, cells, names, small).cast(pl.Float64, strict=False))
        faults = _faults(cells, numbers, may_be_missing)
    elif table.separator in ";\t":
        _refuse_thousands_points(table.path, cells.select(names), numbers)
    for row, name in sorted(faults)[:1]:
        found = repr(cells[row, name][:60]) if cells[row, name] else "empty"
        raise InputError(
            f"{table.path}, line {cells[row, 'line']}: {headings[name]} is {found}. Give a number or remove the row."
        )
    return cells.with_columns(numbers.select(pl.when(pl.col(name).is_finite()).then(name) for name in names))


def _faults(cells: pl.DataFrame, numbers: pl.DataFrame, may_be_missing: Collection[str]) -> list[tuple[int, str]]:
    """The first row of each column that should hold a number and does not."""
    faults = []
    for column in numbers:
        rows = (~column.is_finite()).fill_null(True).arg_true()
        if column.name in may_be_missing:
            rows = rows.filter(~cells[column.name].gather(rows).str.contains(MISSING))
        faults += [(row, column.name) for row in rows.head(1)]
    return faults


def _refuse_thousands_points(path: Path, cells: pl.DataFrame, numbers: pl.DataFrame) -> None:
    """Among whole numbers in the hundreds, and with no other decimals, 1.253 may well be 1253."""
    for some in (cells.head(1000), cells):
        every = some.unpivot()["value"]
        if not every.filter(every.str.contains(r"\d\.|\.\d")).str.contains(GROUPED).all():
            return
    for column in cells if every.str.contains(r"^[-+]?\d{3}$").any() else ():
        doubtful, values = column.filter(column.str.contains(r"^[-+]?\d\.")), numbers[column.name]
        is_a_clock = values.is_sorted() and values.n_unique() > max(len(values) / 2, 2)
        if len(doubtful) and not is_a_clock:
            raise InputError(
                f"{path}: the point in {doubtful[0]!r} could mark decimals or thousands. Write numbers like 1234.5."
            )


def _as_typed(path: Path, cells: pl.DataFrame, names: list[str], small: Collection[str]) -> pl.Expr:
    """Respells numbers that have decimal commas, thousands marks or a typographic minus."""
    plain = (
        pl.col(names).str.replace_all("['\N{RIGHT SINGLE QUOTATION MARK}\\s]", "").str.replace("\N{MINUS SIGN}", "-")
    )
    columns, every = cells.select(plain).unpivot()
    telling = every.filter(~every.str.contains(GROUPED) | (columns.is_in(small) & every.str.contains(r"^-?\d{3}[.,]")))
    has_commas, has_points = (telling.str.contains(rf"(\d[{m}]\d*|[{m}]\d+)([eE][-+]?\d+)?$").any() for m in ",.")
    with_comma = every.filter(every.str.contains(r"\d,|,\d"))
    if has_commas == has_points and len(with_comma):
        raise InputError(
            f"{path}: the comma in {with_comma[0]!r} could mark decimals or thousands. Write numbers like 1234.5."
        )
    return (
        plain.str.replace_all(".", "", literal=True).str.replace(",", ".")
        if has_commas
        else plain.str.replace_all(",", "")
    )
