"""The conditions under which a sweep's views are seen."""

from itertools import product
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, field_validator

from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings
from gazecast.maps.spelling import numbers
from gazecast.scenes.figure import MAX_POSES, Figure, posture_names
from gazecast.sim.sweeps.sources import Fov, Ppd


class FigureFile(Settings):
    """The arguments of `load_figure`."""

    file: Path
    height: float | None = None
    heading: float = 0.0
    up: Literal["y", "z"] | None = None


def _figure(value: Any) -> Figure | FigureFile | None:
    if value is None or isinstance(value, Figure | FigureFile):
        return value
    if isinstance(value, dict):
        return FigureFile(**value)
    if not isinstance(value, str | PathLike):
        raise InputError(f'A figure is a file or "default", not {value!r}.')
    return None if str(value).lower() == "default" else FigureFile(file=Path(value))


def _postures(value: Any) -> tuple[str, ...]:
    return posture_names(value if isinstance(value, list | tuple) else str(value))


def _fog(value: Any) -> Any:
    if value is True:
        raise InputError('Give the visibility in metres, or "none".')
    return None if value is False or str(value).lower() == "none" else value


def _sun(value: Any) -> Any:
    return numbers(value, "The sun", "AZIMUTH,ELEVATION") if isinstance(value, str) else value


FigureChoice = Annotated[Any, BeforeValidator(_figure)]
Postures = Annotated[tuple[str, ...], BeforeValidator(_postures)]
Facings = Annotated[int, Field(ge=1, le=MAX_POSES)]
Sun = Annotated[tuple[float, Annotated[float, Field(ge=-90, le=90)]], BeforeValidator(_sun)]
Fog = Annotated[Annotated[float, Field(gt=0)] | None, BeforeValidator(_fog)]


class Condition(Settings):
    """As the options of `gazecast map`."""

    figure: FigureChoice = None
    postures: Postures = ("standing",)
    facings: Facings = 1
    sun: Sun | None = None
    shadows: bool = False
    fog: Fog = None
    fov: Fov = 40.0
    ppd: Ppd | None = None


class Conditions(Settings):
    """Lists of values. Each view is made under every combination of them.

    Attributes:
        figure: files, `Figure`s, or "default".
        postures: each a name, a list of names, or "all".
        sun: each an azimuth and an elevation, in degrees.
        fog: visibilities in metres, or "none".
        fov, ppd: take the place of each view's own.
    """

    figure: tuple[FigureChoice, ...] = ()
    postures: tuple[Postures, ...] = ()
    facings: tuple[Facings, ...] = ()
    sun: tuple[Sun, ...] = ()
    shadows: tuple[bool, ...] = ()
    fog: tuple[Fog, ...] = ()
    fov: tuple[Fov, ...] = ()
    ppd: tuple[Ppd, ...] = ()

    @field_validator("*", mode="before")
    @classmethod
    def _listed(cls, values: Any, about: Any) -> Any:
        if isinstance(values, str | dict) or not hasattr(values, "__iter__"):
            return [values]
        values = list(values)
        return [values] if about.field_name == "sun" and values and isinstance(values[0], int | float) else values

    @property
    def varied(self) -> dict[str, tuple[Any, ...]]:
        return {name: values for name, values in self if values}

    def crossed(self) -> list[tuple[dict[str, Any], dict[str, str]]]:
        """Each combination's values, and their words for names and tables."""
        axes = [
            [(name, value, _word(name, value, number)) for number, value in enumerate(values, 1)]
            for name, values in self.varied.items()
        ]
        return [
            ({name: value for name, value, _ in chosen}, {name: word for name, _, word in chosen})
            for chosen in product(*axes)
        ]


def _word(name: str, value: Any, number: int) -> str:
    if value is None:
        return "default" if name == "figure" else "none"
    if isinstance(value, FigureFile):
        corrections = (
            f"-{key}{_word(key, each, 0)}"
            for key, each in value.model_dump(exclude_defaults=True).items()
            if key != "file"
        )
        return value.file.stem + "".join(corrections)
    if isinstance(value, Figure):
        return str(number)
    if isinstance(value, tuple):
        return "all" if len(value) == 4 else "+".join(_word(name, each, number) for each in value)
    if isinstance(value, bool):
        return "on" if value else "off"
    return value if isinstance(value, str) else f"{value:.10g}"
