"""Options for the figure and the light, which several commands share."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import numbers


def postures(default: str) -> Any:
    return Option(metavar="NAME,...", help=f"Of standing, kneeling, crouching and prone, or all.  [default: {default}]")


@dataclass
class FigureOptions:
    figure: Annotated[Path | None, Option(metavar="FILE", help="A model of the person searched for.")] = None
    figure_height: Annotated[float | None, opt.number("--figure-height", "METRES", "Resize that model.")] = None
    figure_heading: Annotated[
        float | None, opt.number("--figure-heading", "DEGREES", "Turn it anticlockwise, to look along -Y.")
    ] = None
    figure_up: Annotated[opt.Axis | None, Option(case_sensitive=False, help="Its up axis, if not its format's.")] = None

    @property
    def corrections(self) -> dict[str, Any]:
        given = opt.given(**asdict(self))
        return {name.removeprefix("figure_"): value for name, value in given.items() if name != "figure"}

    def figures(self, postures: str | None, default: str = "standing") -> "list[gazecast.Figure]":
        """The file's figure, or the bundled one in some postures."""
        from gazecast.scenes.figure import posture_names

        if self.figure is None:
            if self.corrections:
                raise InputError(
                    f"--figure-{next(iter(self.corrections))} corrects a figure file. Give one with --figure."
                )
            return [gazecast.default_figure(name) for name in posture_names(postures or default)]
        if postures:
            raise InputError("A --figure file has only its own pose. Leave out --postures.")
        return [gazecast.load_figure(self.figure, **self.corrections)]


@dataclass
class LightOptions:
    unlit: Annotated[bool, Option("--unlit", help="Show colours as they are stored.")] = False
    sun: Annotated[
        str | None, Option(metavar="AZIMUTH,ELEVATION", help="Degrees clockwise from +Y, and up.  [default: 215,50]")
    ] = None
    shadows: Annotated[bool, Option("--shadows", help="Let the level cast them, also on the figure.")] = False
    fog: Annotated[float | None, opt.number("--fog", "METRES", "The visibility in fog.")] = None

    def lighting(self) -> "gazecast.Lighting":
        from gazecast.scenes.lighting import lighting_from

        sun = None if self.sun is None else numbers(self.sun, "--sun", "AZIMUTH,ELEVATION")
        return lighting_from(self.unlit, sun, self.shadows, self.fog)
