"""What the user says of a recording's file, and what a reader finds in it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated, Literal

import polars as pl
from pydantic import Field

from gazecast.maps.settings import Settings

MILLISECONDS = {"s": 1000.0, "ms": 1.0, "us": 1e-3, "ns": 1e-6}
Kind = Literal["samples", "fixations"]
Side = Annotated[int, Field(gt=0, le=100_000)]


class RecordingFormat(Settings):
    """What a file does not say of itself. What is given here overrules the file.

    Attributes:
        columns: headings by what they hold, such as `{"time": "Zeit"}`. An empty heading means that there is none.
        rows: what they are, where the table leaves that open.
        time_unit: of the times and durations whose headings name none or, if all do, of all.
        rate: samples a second, for a table with no times.
        origin: y runs down from `top-left`, and up from `bottom-left` and `centre`.
        units: of x and y. `fractions` are of the screen's sides, `halves` of half of each, and `heights` of its height.
        screen: its width and height in pixels.
        eye: the one to use. By default samples are the mean of both, and fixations those of the eye with more.
        image: the picture, for a file that names none.
        file_names: what the files' names hold, such as `{subject}_{image}`.
    """

    columns: dict[str, str] = Field(default={}, title="--column")
    rows: Kind | None = Field(default=None, title="--rows")
    time_unit: Literal["s", "ms", "us", "ns"] | None = Field(default=None, title="--time-unit")
    rate: float | None = Field(default=None, gt=0, title="--rate")
    origin: Literal["top-left", "bottom-left", "centre"] | None = Field(default=None, title="--origin")
    units: Literal["pixels", "fractions", "halves", "heights"] | None = Field(default=None, title="--units")
    screen: tuple[Side, Side] | None = Field(default=None, title="--screen")
    eye: Literal["left", "right"] | None = Field(default=None, title="--eye")
    image: str | None = Field(default=None, title="--image")
    file_names: str | None = Field(default=None, title="--file-names")


@dataclass(frozen=True)
class Conventions:
    """What is known of a kind of file. `maker` is empty for a plain table, and `labels` hold for every row."""

    maker: str = ""
    kind: Kind | None = None
    time_unit: str | None = None
    duration_unit: str | None = None
    origin: str | None = None
    units: str | None = None
    screen: tuple[int, int] | None = None
    labels: dict[str, str] = field(default_factory=dict)
    notes: tuple[str, ...] = ()


@dataclass(frozen=True)
class Export:
    """A file's rows, in its own units. They have the column `line` and one for each role in `headings`."""

    path: Path
    rows: pl.DataFrame
    headings: dict[str, str]
    units: dict[str, str]
    conventions: Conventions
