"""Finds the table in a text file, and its cells."""

import csv
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.tables.labels import Label, read_label, unit_of
from gazecast.scenes.text import read_text

SEPARATORS = "\t", ";", "|", ",", " "
HEADER_WITHIN = 200
MAX_BYTES = 1 << 30
NUMBER = re.compile(r"[-+\N{MINUS SIGN}]?[\d.,]*\d[\d.,]*(e[-+]?\d+)?", re.IGNORECASE)
SPREADSHEET_ERROR = r"^#([A-Z/0]+[!?]|N/A|NV)$"
TOTAL = r"(?i)^((grand )?totals?|sum|mean|average):?$"
NOT_TEXT = {
    "PK\x03\x04": "is a workbook or an archive. Save the sheet as CSV",
    "\xd0\xcf\x11\xe0": "is a workbook. Save the sheet as CSV",
    "SR_RESEARCH": "is an EyeLink EDF file. Convert it with SR Research's edf2asc",
}


@dataclass(frozen=True)
class Table:
    """`preamble` is the lines above the header, and `first_line` the number of the first line of `body`."""

    path: Path
    preamble: Sequence[str]
    labels: Sequence[Label]
    separator: str
    first_line: int
    body: str

    def column(self, *names: str) -> int | None:
        """The first column with the first of these names that there is."""
        return next((i for name in names for i, label in enumerate(self.labels) if label.name == name), None)

    def cells(self, columns: Mapping[str, int], keep: Mapping[int, str] | None = None) -> pl.DataFrame:
        """The columns as text, and each row's `line`, less empty rows, comments, repeated headers and a total.

        `keep` gives columns, and a pattern that a row must have in each.
        """
        beyond, keep = len(self.labels), keep or {}
        table = self._read(sorted({0, *columns.values(), *keep, beyond}))
        wanted = {name: pl.col(str(column)) for name, column in columns.items()}
        first = pl.col("0")
        is_empty = pl.all_horizontal(pl.exclude("line") == "")
        table = table.filter(~is_empty, *(pl.col(str(column)).str.contains(f"(?i){keep[column]}") for column in keep))
        doubtful = table.filter(~first.str.contains(r"^[-+.]?\d"))
        are_numbers = pl.sum_horizontal(cell.str.contains(r"^[-+.,\deE]+$") for cell in wanted.values()) > 1
        is_comment = first.str.starts_with("#") & ~first.str.contains(SPREADSHEET_ERROR) & ~are_numbers
        is_header = pl.all_horizontal(
            cell.str.to_lowercase() == self.labels[columns[name]].text.lower() for name, cell in wanted.items()
        )
        is_total = first.str.contains(TOTAL) & (pl.col("line") == (table["line"].max() or 0))
        if len(skipped := doubtful.filter(is_comment | is_header | is_total)["line"]):
            table = table.filter(~pl.col("line").is_in(skipped.implode()))
        for line in table.filter(pl.col(str(beyond)) != "")["line"].head(1):
            raise InputError(
                f"{self.path}, line {line} has more values than the {beyond} columns. "
                "If its numbers have decimal commas, separate the columns with semicolons."
            )
        return table.select("line", **wanted)

    def _read(self, columns: list[int]) -> pl.DataFrame:
        body = re.sub(r"(?m)^[ \t]+|[ \t]+$|[ \t]+(?=[ \t])", "", self.body) if self.separator == " " else self.body
        # One column more than the header has shows rows that are too long, as decimal commas among commas make them.
        source = f"{self.separator.join(map(str, range(len(self.labels) + 1)))}\n{body}".encode()
        # A quotation mark inside a cell, as in 24" screen, opens no quotation.
        has_quotes = '"' in body and bool(re.search(f'(?m)(^|{re.escape(self.separator)}) *"', body))
        try:
            table = pl.read_csv(
                source,
                columns=columns,
                separator=self.separator,
                quote_char='"' if has_quotes else None,
                infer_schema=False,
                truncate_ragged_lines=True,
            )
        except pl.exceptions.ComputeError:
            raise InputError(f"{self.path} has a quotation mark that is not closed. Save it as CSV again.") from None
        cells = pl.all().fill_null("")
        cells = cells.str.replace(r'^ +"(.*)" *$', "$1") if has_quotes else cells
        return table.select(cells.str.strip_chars(" \t")).with_row_index("line", self.first_line)


def table_text(path: Path) -> str:
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path} is larger than the limit of 1 GB for a table. Split it.")
        text = read_text(path)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    if not text or text.isspace():
        raise InputError(f"{path} is empty.")
    for start, remedy in NOT_TEXT.items():
        if text.startswith(start):
            raise InputError(f"{path} {remedy}.")
    return text.replace("\r\n", "\n").replace("\r", "\n").replace("\N{NO-BREAK SPACE}", " ")


def possible_tables(path: Path, text: str, is_header: Callable[[Sequence[Label]], bool]) -> Iterator[Table]:
    """The table under each line, split by each separator, that could be a header, from the top."""
    lines = text.split("\n", HEADER_WITHIN)
    head = lines[:HEADER_WITHIN]
    for row, line in enumerate(head):
        for separator in SEPARATORS:
            if separator not in line or not is_header(
                labels := list(map(read_label, _split(line.lstrip("#%"), separator)))
            ):
                continue
            below = next((number for number in range(row + 1, len(head)) if head[number].strip(" \t;,|")), row)
            cells, first_row = _split(head[below], separator), row + 1
            if _have_row_names([_split(below, separator) for below in head[row + 1 : row + 4]], len(labels)):
                labels.insert(0, read_label(""))
            if _are_units(cells):
                first_row = below + 1
                for column, unit in enumerate(map(unit_of, cells[: len(labels)])):
                    labels[column] = labels[column]._replace(unit=unit or labels[column].unit)
            # Numbers below tell a header with spaces between its names from a title that mentions them.
            elif separator == " " and not (len(cells) == len(labels) and any(map(NUMBER.fullmatch, cells))):
                continue
            yield Table(path, head[:row], labels, separator, first_row + 1, "\n".join(lines[first_row:]))


def bare_table(path: Path, text: str, names: Sequence[str]) -> Table | None:
    """Without a header, only as many numbers as names from the first line on leave no doubt about the columns."""
    lines = text.split("\n", HEADER_WITHIN)[:HEADER_WITHIN]
    first = next((line for line in lines if line.strip() and not line.startswith("#")), "")
    for separator in SEPARATORS:
        if len(cells := _split(first, separator)) == len(names) and all(map(NUMBER.fullmatch, cells)):
            return Table(path, (), list(map(read_label, names)), separator, 1, text)
    return None


def _split(line: str, separator: str) -> list[str]:
    line = " ".join(line[:100_000].split()) if separator == " " else line[:100_000]
    return [cell.strip() for cell in next(csv.reader([line], delimiter=separator, skipinitialspace=True), [])]


def _have_row_names(rows: Sequence[Sequence[str]], width: int) -> bool:
    """R numbers its rows in a first column that has no heading."""
    return [(len(cells), *cells[:1]) for cells in rows] == [(width + 1, number) for number in "123"]


def _are_units(cells: Sequence[str]) -> bool:
    return any(cells) and all(unit_of(cell) or not cell.strip("-[]()") for cell in cells)
