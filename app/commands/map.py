"""`gazecast map`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands import scene_options as scene
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelFile, LevelOptions, Starts, ViewOptions, WalkerOptions
from gazecast.commands.scene_options import FigureOptions, LightOptions
from gazecast.maps.spelling import pixels, placed


def map_level(
    level_file: LevelFile,
    *,
    looking: ViewOptions,
    size: opt.Size = None,
    out: opt.Out = opt.OUT / "map",
    start: Starts = None,
    waypoints: Annotated[Path | None, Option(metavar="CSV", help="Use these waypoints, and do not explore.")] = None,
    person: FigureOptions,
    postures: Annotated[str | None, scene.postures("standing")] = None,
    facings: Annotated[int | None, opt.number("--facings", "N", "How many ways the figure is turned.", 1)] = None,
    place: Annotated[
        list[str] | None,
        Option(
            metavar="X,Y,Z[,POSTURE]", help="Put a figure there: standing, kneeling, crouching or prone. Repeatable."
        ),
    ] = None,
    light: LightOptions,
    previous: Annotated[
        Path | None, Option(metavar="DIR", help="The map folder of the frame before, for motion.")
    ] = None,
    weight: Annotated[list[str] | None, opt.settings("--weight", "A map's share in gaze, such as hiding=0.5")] = None,
    own_map: Annotated[Path | None, Option(metavar="FILE", help="A map of yours, from 0 to 1, to add to gaze.")] = None,
    min_distance: Annotated[float | None, opt.number("--min-distance", "METRES", "Skip nearer waypoints.", 3)] = None,
    method: Annotated[opt.Method, Option(help="reference draws a frame for each waypoint.")] = opt.Method.fast,
    reading: LevelOptions,
    walking: WalkerOptions,
) -> None:
    """Map where a person could hide in a view, and where a searcher will look."""
    from gazecast.scenes.figure import posed
    from gazecast.scenes.stored_maps import load_map
    from gazecast.sim.folders import check_folder
    from gazecast.sim.result import FILES
    from gazecast.sim.stopwatch import Stopwatch

    view, lighting, starts = looking.display(pixels(size)), light.lighting(), opt.points(start, "--start")
    walker, places = walking.walker(), [placed(text) for text in place or ()]
    extras = opt.given(
        facings=facings,
        weights=gazecast.GazeWeights(**opt.named(weight, "--weight")),
        previous=previous and gazecast.StoredView.load(previous).frame,
        own_map=own_map and load_map(own_map),
    )
    check_folder(out, FILES)
    with progress_display() as progress:
        timed = Stopwatch(progress)
        with timed("load"):
            figures = person.figures(postures)
            models = [posed(posture, figures[0] if person.figure else None) for *_, posture in places]
            own_waypoints = None if waypoints is None else gazecast.Waypoints.load(waypoints)
            level = reading.load(level_file)
            targets = gazecast.place_figures(level, [each[:3] for each in places], models)
        result = gazecast.map_view(
            level,
            view,
            waypoints=own_waypoints,
            starts=starts,
            walker=walker,
            figure=figures if postures or person.figure else None,
            targets=targets,
            lighting=lighting,
            progress=progress,
            **opt.given(method=method, min_distance=min_distance),
            **extras,
        )
        files = opt.given(file=level_file, **reading.given), opt.given(file=person.figure, **person.corrections)
        sources = {
            "level": files[0],
            "figure": files[1] or None,
            "waypoints": waypoints,
            "previous": previous,
            "own_map": own_map,
        }
        result = replace(result, seconds=timed.seconds | result.seconds, settings=sources | result.settings)
        report = result.save(out, progress=progress)
    summarise(result, report)


def summarise(result: "gazecast.ViewMaps", report: Path) -> None:
    tell(result.notes)
    print(f"A figure is visible at {result.pixelbank.counts['VISIBLE']:,} of {len(result.waypoints):,} waypoints.")
    print(f"Report: {report.absolute()}")
