"""Writes CSV tables, and reads tables of numbers as people and spreadsheets save them."""

import csv
import io
import re
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.text import read_text

SEPARATORS = "\t", ";", "|", ",", " "
HEADER_WITHIN = 50
MAX_BYTES = 1 << 30
LABEL = re.compile(
    r"\W*(?P<name>[a-z]+)(?:[\s_/]*[(\[]?\s*(?P<unit>m|mm|cm|km|ft|in|met(?:re|er)s?|feet)\s*[)\]]?)?\W*"
)
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]*\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
SPREADSHEET_ERROR = r"^#([A-Z/0]+[!?]|N/A|NV)$"


class Layout(NamedTuple):
    separator: str
    first_row: int
    columns: list[int]
    width: int


def write_table(path: str | PathLike[str], columns: Mapping[str, np.ndarray]) -> None:
    """Numbers are written so that they read back exactly."""
    with Path(path).open("wb") as file:
        pl.DataFrame(dict(columns)).write_csv(file)


def read_numbers(path: Path, names: Sequence[str], unit: str, max_rows: int) -> np.ndarray:
    """float64 (rows, names): the columns with those names or, if there is no header, a table of just that many."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a table.")
        text = read_text(path).replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    *head, _ = f"{text}\n".split("\n", HEADER_WITHIN)
    layout = _layout(path, head, names, unit)
    cells = _cells(path, text, layout, names, unit)
    if not 0 < len(cells) <= max_rows:
        raise InputError(f"{path} has {len(cells):,} rows of {','.join(names)}. It needs from 1 to {max_rows:,}.")
    numbers = cells.select(pl.col(names).cast(pl.Float64, strict=False))
    if any(numbers.null_count().row(0)):
        numbers = cells.select(_as_typed(path, cells, names).cast(pl.Float64, strict=False))
    values = numbers.to_numpy()
    for row, column in np.argwhere(~np.isfinite(values))[:1].tolist():
        found = repr(cells[row, names[column]]) if cells[row, names[column]] else "empty"
        raise InputError(
            f"{path}, line {cells[row, 'line']}: {names[column]} is {found}. Give a number or remove the row."
        )
    return values


def _layout(path: Path, lines: Sequence[str], names: Sequence[str], unit: str) -> Layout:
    splits = [(row, mark, _split(line, mark)) for row, line in enumerate(lines) for mark in SEPARATORS]
    for row, separator, cells in splits:
        labels = [LABEL.fullmatch(cell.lower()) for cell in cells]
        found = [label["name"] if label else None for label in labels]
        if not set(names) <= set(found) or (separator == " " and not _numbers_follow(lines[row + 1 :], len(cells))):
            continue
        for label in filter(None, labels):
            if label["name"] in names and found.count(label["name"]) > 1:
                raise InputError(f"{path}, line {row + 1}: two columns are named {label['name']}. Rename one.")
            if label["name"] in names and label["unit"] and not re.fullmatch(f"{unit}(et.*)?", label["unit"]):
                raise InputError(
                    f"{path}, line {row + 1}: {label['name']} is in {label['unit']}. Convert it to {unit}."
                )
        return Layout(separator, row + 1, [found.index(name) for name in names], len(cells))
    # Without a header, only numbers from the first line on leave no doubt about the columns.
    first_row = next((row for row, line in enumerate(lines) if line.strip() and not line.startswith("#")), None)
    for row, separator, cells in splits:
        if row == first_row and len(cells) == len(names) and all(map(NUMBER.fullmatch, cells)):
            return Layout(separator, row, list(range(len(names))), len(names))
    raise InputError(f"{path} has no header row that names the columns {', '.join(names)}. Save it as CSV with one.")


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line[:10_000].split()) if separator == " " else line[:10_000]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _numbers_follow(lines: Sequence[str], width: int) -> bool:
    """Tells a header with spaces between its names from a title that mentions them."""
    cells = next((line.split() for line in lines if line.strip()), [])
    return len(cells) == width and any(map(NUMBER.fullmatch, cells))


def _cells(path: Path, text: str, layout: Layout, names: Sequence[str], unit: str) -> pl.DataFrame:
    """The named columns as text and each row's `line`, less empty rows, comments, units and repeated headers."""
    if layout.separator == " ":
        text = re.sub(r"(?m)^[ \t]+|[ \t]+$|[ \t]+(?=[ \t])", "", text)
    # One column more than the header has shows rows that are too long, as decimal commas among commas make them.
    labels = [f"column{index}" for index in range(layout.width + 1)]
    body = "".join(text.split("\n", layout.first_row)[layout.first_row :])
    source = io.StringIO(f"{layout.separator.join(labels)}\n{body}")
    try:
        table = pl.read_csv(source, separator=layout.separator, infer_schema=False, truncate_ragged_lines=True)
    except pl.exceptions.ComputeError:
        raise InputError(f"{path} has a quotation mark that is not closed. Save it as CSV again.") from None
    table = table.select(pl.all().fill_null("").str.strip_chars(' \t"')).with_row_index("line", layout.first_row + 1)
    wanted = {name: pl.col(labels[column]) for name, column in zip(names, layout.columns, strict=True)}

    def all_wanted(pattern: str) -> pl.Expr:
        return pl.all_horizontal(cell.str.contains(pattern.format(name=name)) for name, cell in wanted.items())

    first = pl.col(labels[0])
    is_empty = pl.all_horizontal(pl.col(labels) == "")
    is_comment = first.str.starts_with("#") & ~first.str.contains(SPREADSHEET_ERROR) & ~all_wanted(r"^[-+.,\deE]+$")
    is_header = all_wanted("(?i)^{name}") | all_wanted(rf"^[(\[]?({unit}|-)[)\]]?$")
    table = table.filter(~(is_empty | is_comment | is_header))
    for line in table.filter(pl.col(labels[-1]) != "")["line"].head(1):
        raise InputError(
            f"{path}, line {line} has more values than the {layout.width} columns. "
            "If its numbers have decimal commas, separate the columns with semicolons."
        )
    return table.select("line", **wanted)


def _as_typed(path: Path, cells: pl.DataFrame, names: Sequence[str]) -> pl.Expr:
    """Respells numbers that have decimal commas, thousands marks or a typographic minus."""
    plain = (
        pl.col(names).str.replace_all("['\N{RIGHT SINGLE QUOTATION MARK}\\s]", "").str.replace("\N{MINUS SIGN}", "-")
    )
    every = cells.select(plain).unpivot()["value"]
    # One mark before three digits could be either kind, so the other numbers decide.
    telling = every.filter(~every.str.contains(r"^[-+]?[1-9]\d{0,2}(([.]\d{3})+|(,\d{3})+)$"))
    has_commas, has_points = (telling.str.contains(rf"[{mark}]\d*([eE][-+]?\d+)?$").any() for mark in ",.")
    with_comma = every.filter(every.str.contains(","))
    if has_commas == has_points and len(with_comma):
        raise InputError(
            f"{path}: the comma in {with_comma[0]!r} could mark decimals or thousands. Write numbers like 1234.5."
        )
    return (
        plain.str.replace_all(".", "", literal=True).str.replace(",", ".")
        if has_commas
        else plain.str.replace_all(",", "")
    )
