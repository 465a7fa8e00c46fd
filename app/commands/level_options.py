"""Options of the commands that read and walk a level."""

from dataclasses import asdict, dataclass
from pathlib import Path
from typing import Annotated, Any

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import tell
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import numbers

LevelFile = Annotated[
    Path, Argument(metavar="LEVEL", help="glTF, GLB, OBJ, egg, bam, COLLADA, FBX, OpenFlight, PLY or STL.")
]
Starts = Annotated[list[str] | None, Option("--start", metavar="X,Y,Z", help="Where the walk starts. Repeatable.")]


def _patterns(name: str, text: str) -> Any:
    return Option(name, metavar="PATTERN", help=f"Nodes or materials {text}. Wildcards; repeatable.")


@dataclass
class LevelOptions:
    up: Annotated[opt.Axis | None, Option(case_sensitive=False, help="The level's up axis, if not its format's.")] = (
        None
    )
    scale: Annotated[float | None, opt.number("--scale", "METRES", "The level's unit, if not its format's.")] = None
    ignore: Annotated[list[str] | None, _patterns("--ignore", "to leave out, such as a sky box")] = None
    passable: Annotated[list[str] | None, _patterns("--passable", "to walk through, such as doors and grass")] = None
    no_walk: Annotated[list[str] | None, _patterns("--no-walk", "not to stand on, such as water")] = None

    @property
    def given(self) -> dict[str, Any]:
        return opt.given(**asdict(self))

    def load(self, file: Path) -> "gazecast.Level":
        """Tells at once if the level seems wrong, since the work on it may be long."""
        from gazecast.scenes.plausibility import doubts

        tell(doubts(level := gazecast.load_level(file, **self.given)))
        return level


@dataclass
class ViewOptions:
    eye: Annotated[str | None, Option(metavar="X,Y,Z", help="The observer's eye. Without it, a view is chosen.")] = None
    look_at: Annotated[str | None, Option(metavar="X,Y,Z", help="The point in the middle of the view.")] = None
    fov: Annotated[float | None, opt.number("--fov", "DEGREES", "The camera's width of view.", 40)] = None
    ppd: Annotated[
        float | None, opt.number("--ppd", "N", "Pixels per degree as the picture is shown.  [default: width over fov]")
    ] = None

    def display(self, size: tuple[int, int] | None) -> "gazecast.Display":
        """A `View` if there is an eye."""
        display = opt.given(fov=self.fov, size=size, ppd=self.ppd)
        if self.eye is None and self.look_at is None:
            return gazecast.Display(**display)
        if self.eye is None or self.look_at is None:
            raise InputError("--eye and --look-at go together. Give both, or neither to have a view chosen.")
        return gazecast.View(eye=numbers(self.eye, "--eye"), look_at=numbers(self.look_at, "--look-at"), **display)


@dataclass
class WalkerOptions:
    step: Annotated[float | None, opt.number("--step", "METRES", "The distance between waypoints.", 0.5)] = None
    height: Annotated[float | None, opt.number("--walker-height", "METRES", "The headroom needed.", 1.8)] = None
    radius: Annotated[float | None, opt.number("--walker-radius", "METRES", "Half the width needed.", 0.25)] = None
    climb: Annotated[float | None, opt.number("--climb", "METRES", "The highest step up or down.", 0.4)] = None
    slope: Annotated[float | None, opt.number("--slope", "DEGREES", "The steepest ground.", 45)] = None
    range: Annotated[float | None, opt.number("--range", "METRES", "How far from a start to walk.", 300)] = None

    def walker(self) -> "gazecast.Walker":
        return gazecast.Walker(**opt.given(**asdict(self)))
