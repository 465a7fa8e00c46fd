"""Options that several commands share. None means the library's default, which the help text repeats."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated, Any

from typer import Option

from gazecast.maps.errors import InputError
from gazecast.maps.spelling import numbers

OUT = Path("gazecast-out")


class Axis(StrEnum):
    y = "y"
    z = "z"


class Method(StrEnum):
    fast = "fast"
    reference = "reference"


def number(name: str, unit: str, text: str, default: float | None = None) -> Any:
    return Option(name, metavar=unit, help=text if default is None else f"{text}  [default: {default:g}]")


def settings(name: str, text: str) -> Any:
    return Option(name, metavar="NAME=VALUE", help=f"{text}. Repeatable.")


Ppd = Annotated[float | None, number("--ppd", "N", "Pixels per degree.  [default: a picture's width over 40]")]
Target = Annotated[
    Path | None,
    Option(metavar="P", help="What is searched for: a picture, or a folder with one named as each image is."),
]
Weights = Annotated[Path | None, Option(metavar="FILE", help="A model.json from fit, for the fitted map.")]
Out = Annotated[Path, Option("-o", "--out", metavar="DIR", help="The output folder.")]
Size = Annotated[str | None, Option(metavar="WIDTHxHEIGHT", help="The picture's pixels.  [default: 1920x1200]")]


def given(**values: Any) -> dict[str, Any]:
    """The options that the user gave, as keyword arguments for the library."""
    return {
        name: value.value if isinstance(value, StrEnum) else value
        for name, value in values.items()
        if value is not None
    }


def points(texts: list[str] | None, option: str) -> list[tuple[float, ...]]:
    return [numbers(text, option) for text in texts or ()]


def named(texts: list[str] | None, option: str, form: str = "NAME=VALUE") -> dict[str, Any]:
    """Reads a repeated option of the form NAME=VALUE."""
    values = {}
    for text in texts or ():
        name, equals, value = map(str.strip, text.partition("="))
        if not (name and equals):
            raise InputError(f"{option} takes {form}, not {text!r}.")
        if name in values:
            raise InputError(f"{option} is given twice for {name!r}.")
        values[name] = value
    return values
