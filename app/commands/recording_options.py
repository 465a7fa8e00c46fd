"""Options of the commands that read eye-tracker files."""

from dataclasses import asdict, dataclass
from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import numbers, pixels

PLACES = "centred", "fitted", "stretched"
EITHER = "Give either --ppd, the pixels per degree, or all of --screen, --screen-width and --distance."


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
    halves = "halves"
    heights = "heights"


class Rows(StrEnum):
    samples = "samples"
    fixations = "fixations"


class Eye(StrEnum):
    left = "left"
    right = "right"


def files(name: str, text: str) -> object:
    return Argument(metavar=f"{name}...", help=f"{text}: CSV or TSV, or exports of EyeLink, SMI, Tobii or Pupil.")


SampleFiles = Annotated[list[Path], files("SAMPLES", "Gaze samples, plainly t_ms,x,y")]
FixationFiles = Annotated[list[Path], files("FIXATIONS", "Fixations or samples, plainly image,subject,index,x,y")]
Shown = Annotated[
    str | None,
    Option(metavar="HOW", help="The picture on the screen: centred, fitted, stretched or LEFT,TOP[,WIDTH,HEIGHT]."),
]


@dataclass
class Geometry:
    ppd: Annotated[float | None, opt.number("--ppd", "N", "Pixels per degree. Or give the next three options.")] = None
    screen: Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="The screen's pixels.")] = None
    screen_width: Annotated[float | None, opt.number("--screen-width", "CM", "The width of those pixels.")] = None
    distance: Annotated[float | None, opt.number("--distance", "CM", "From the eyes to the screen.")] = None

    @property
    def pixels(self) -> tuple[int, int] | None:
        return pixels(self.screen, "--screen")

    def known_ppd(self) -> float | None:
        if self.screen_width is None and self.distance is None:
            return self.ppd
        if self.ppd is not None or not self.pixels or self.screen_width is None or self.distance is None:
            raise InputError(EITHER)
        return gazecast.screen_ppd(self.pixels[0], self.screen_width, self.distance)

    def needed_ppd(self) -> float:
        if (ppd := self.known_ppd()) is None:
            raise InputError(EITHER)
        return ppd


def _choice(text: str) -> Any:
    return Option(case_sensitive=False, help=text)


@dataclass
class FormatOptions:
    column: Annotated[
        list[str] | None,
        Option(metavar="ROLE=HEADING", help="The column of time, x, y, image, subject, trial and so on. Repeatable."),
    ] = None
    rows: Annotated[Rows | None, _choice("What they are, if the table leaves it open.")] = None
    time_unit: Annotated[TimeUnit | None, _choice("Needed if the heading names none.")] = None
    rate: Annotated[float | None, opt.number("--rate", "HZ", "For samples that have no times.")] = None
    origin: Annotated[Origin | None, _choice("Of x and y. y runs down from the top, and up from the others.")] = None
    units: Annotated[Units | None, _choice("Of x and y. All but pixels are of the screen.")] = None
    eye: Annotated[Eye | None, _choice("Use this eye alone.")] = None
    image: Annotated[str | None, Option(metavar="NAME", help="The picture, if the file names none.")] = None
    file_names: Annotated[str | None, Option(metavar="PATTERN", help="What they hold: {subject}_{image}, say.")] = None

    def format(self, geometry: Geometry) -> "gazecast.RecordingFormat":
        given = opt.given(**asdict(self), screen=geometry.pixels)
        headings = opt.named(given.pop("column", None), "--column", "ROLE=HEADING")
        return gazecast.RecordingFormat(**given, columns={role.lower(): name for role, name in headings.items()})


def shown(text: str | None) -> Any:
    if text is None or text.lower() in PLACES:
        return text and text.lower()
    try:
        return numbers(text, "--shown", "LEFT,TOP,WIDTH,HEIGHT" if text.count(",") > 1 else "LEFT,TOP")
    except InputError:
        raise InputError(f"--shown takes {', '.join(PLACES)} or LEFT,TOP[,WIDTH,HEIGHT], not {text!r}.") from None
