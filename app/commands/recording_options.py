"""Options of the commands that read eye-tracker files."""

from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.maps.errors import InputError

if TYPE_CHECKING:
    from gazecast.scenes.recordings.export import RecordingFormat


class Preset(StrEnum):
    paper = "paper"


class TimeUnit(StrEnum):
    s = "s"
    ms = "ms"
    us = "us"
    ns = "ns"


class Origin(StrEnum):
    top_left = "top-left"
    bottom_left = "bottom-left"
    centre = "centre"


class Units(StrEnum):
    pixels = "pixels"
    fractions = "fractions"


class Eye(StrEnum):
    left = "left"
    right = "right"


def files(name: str, text: str) -> object:
    return Argument(metavar=f"{name}...", help=f"{text}: CSV or TSV, or exports of EyeLink, SMI, Tobii or Pupil.")


SampleFiles = Annotated[list[Path], files("SAMPLES", "Gaze samples, plainly t_ms,x,y")]
FixationFiles = Annotated[list[Path], files("FIXATIONS", "Fixations or samples, plainly image,subject,index,x,y")]
Ppd = Annotated[float | None, opt.number("--ppd", "N", "Pixels per degree. Or give the next three options.")]
Screen = Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="The screen's pixels.")]
ScreenWidth = Annotated[float | None, opt.number("--screen-width", "CM", "The width of those pixels.")]
Distance = Annotated[float | None, opt.number("--distance", "CM", "From the eyes to the screen.")]
Columns = Annotated[
    list[str] | None,
    Option(
        "--column",
        metavar="ROLE=HEADING",
        help="The column of time, x, y, image, subject, trial, index, duration and so on. Repeatable.",
    ),
]
TimeUnitOption = Annotated[TimeUnit | None, Option(case_sensitive=False, help="Needed if the heading names none.")]
Rate = Annotated[float | None, opt.number("--rate", "HZ", "For samples that have no times.")]
OriginOption = Annotated[
    Origin | None, Option(case_sensitive=False, help="Of x and y. y runs down from the top, and up from the others.")
]
UnitsOption = Annotated[Units | None, Option(case_sensitive=False, help="Of x and y. Fractions are of the screen.")]
EyeOption = Annotated[Eye | None, Option(case_sensitive=False, help="Use this eye alone.")]
Image = Annotated[str | None, Option(metavar="NAME", help="The picture, if the file names none.")]
FileNames = Annotated[str | None, Option(metavar="PATTERN", help="What file names hold, such as {subject}_{image}.")]


def recording_format(columns: list[str] | None, screen: str | None, **others: object) -> "RecordingFormat":
    headings = {role.lower(): heading for role, heading in opt.named(columns, "--column", "ROLE=HEADING").items()}
    return gazecast.RecordingFormat(**opt.given(columns=headings, screen=opt.pixels(screen, "--screen"), **others))


def pixels_per_degree(
    ppd: float | None, given: "RecordingFormat", width: float | None, distance: float | None
) -> float | None:
    if width is None and distance is None:
        return ppd
    if ppd is not None or not given.screen or width is None or distance is None:
        raise InputError("Give either --ppd, or all of --screen, --screen-width and --distance.")
    return gazecast.screen_ppd(given.screen[0], width, distance)
