"""`gazecast stimuli`."""

import re
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands import scene_options as scene
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelFile, LevelOptions, Starts, ViewOptions, WalkerOptions
from gazecast.commands.scene_options import FigureOptions, LightOptions
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import counted, numbers, pixels


def _span(text: str) -> Any:
    return Option(metavar="LOW,HIGH", help=text)


def stimuli(
    level_file: LevelFile,
    *,
    out: opt.Out = opt.OUT / "stimuli",
    scenes: Annotated[int | None, Option(metavar="N", help="By default 16, or one for each of --views.")] = None,
    figures: Annotated[str | None, _span("How many are in a scene.  [default: 1,4]")] = None,
    visible: Annotated[
        str | None, _span("Their visible fraction. One number allows 10% either way.  [default: 0.2,1]")
    ] = None,
    contrast: Annotated[str | None, _span("Their contrast, as the paper defines it.  [default: any]")] = None,
    distance: Annotated[str | None, _span("Their metres from the eye.  [default: 10,100]")] = None,
    postures: Annotated[str | None, scene.postures("all")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides the views and the figures.")] = 0,
    views: Annotated[Path | None, Option(metavar="FILE", help="A sweep file whose views are taken in turn.")] = None,
    looking: ViewOptions,
    size: opt.Size = None,
    start: Starts = None,
    person: FigureOptions,
    light: LightOptions,
    reading: LevelOptions,
    walking: WalkerOptions,
) -> None:
    """Make scenes with hidden figures for an eye-tracking experiment, with twins, masks, maps and the truth."""
    from gazecast.sim.sweeps.planning import Planner
    from gazecast.sim.sweeps.study import views_from

    display, walker, starts = looking.display(pixels(size)), walking.walker(), opt.points(start, "--start")
    if views and isinstance(display, gazecast.View):
        raise InputError("--views has its own views. Leave out --eye and --look-at.")
    spans = {"figures": figures, "visible": visible, "contrast": contrast, "distance": distance}
    design = opt.given(**{name: _ends(text, f"--{name}") for name, text in spans.items()}, lighting=light.lighting())
    with progress_display() as progress:
        progress("Loading", 0, None)
        models = person.figures(postures, "all")
        offered: gazecast.Display | list[gazecast.View] = display
        if views:
            study, notes = views_from(views, level_file, reading.given)
            tell(notes)
            planner = Planner(study, progress)
            level, own = planner.level, display.model_dump(exclude_unset=True)
            cameras = [planner.view(shot).model_dump(exclude={"given_ppd"}) for shot in planner.shots()]
            offered = [gazecast.View(**camera | own) for camera in cameras]
            scenes = len(offered) if scenes is None else scenes
        else:
            level = reading.load(level_file)
        design |= opt.given(scenes=scenes, figure=models, starts=starts, walker=walker, seed=seed)
        made = gazecast.stimuli(level, out, offered, progress=progress, **design)
    tell(made.notes)
    print(f"{counted(len(made.truth), 'figure')} in {counted(len(made.views), 'scene')}, with twins, in {made.images}")
    print(f"Report: {(out / 'report.html').absolute()}")


def _ends(text: str | None, option: str) -> Any:
    if text is None:
        return None
    listed = re.sub(r"(?<=\d)\s*(-|\.\.|to)\s*", ",", text)
    return numbers(listed, option, "LOW,HIGH") if "," in listed else numbers(listed, option, "N")[0]
