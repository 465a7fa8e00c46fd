"""`gazecast map`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelFile, LevelOptions, Starts, ViewOptions, WalkerOptions
from gazecast.maps.errors import InputError


def map_level(
    level_file: LevelFile,
    *,
    looking: ViewOptions,
    size: opt.Size = None,
    out: opt.Out = opt.OUT / "map",
    start: Starts = None,
    waypoints: Annotated[Path | None, Option(metavar="CSV", help="Use these waypoints, and do not explore.")] = None,
    figure: Annotated[Path | None, Option(metavar="FILE", help="A model of the person searched for.")] = None,
    figure_height: Annotated[float | None, opt.number("--figure-height", "METRES", "Resize that model.")] = None,
    figure_heading: Annotated[
        float | None, opt.number("--figure-heading", "DEGREES", "Turn it anticlockwise, to look along -Y.")
    ] = None,
    figure_up: Annotated[
        opt.Axis | None, Option(case_sensitive=False, help="Its up axis, if not its format's.")
    ] = None,
    postures: Annotated[
        str | None,
        Option(metavar="NAME,...", help="Of standing, kneeling, crouching and prone, or all.  [default: standing]"),
    ] = None,
    facings: Annotated[int | None, opt.number("--facings", "N", "How many ways the figure is turned.", 1)] = None,
    place: Annotated[
        list[str] | None,
        Option(
            metavar="X,Y,Z[,POSTURE]", help="Put a figure there: standing, kneeling, crouching or prone. Repeatable."
        ),
    ] = None,
    unlit: Annotated[bool, Option("--unlit", help="Show colours as they are stored.")] = False,
    sun: Annotated[
        str | None, Option(metavar="AZIMUTH,ELEVATION", help="Degrees clockwise from +Y, and up.  [default: 215,50]")
    ] = None,
    shadows: Annotated[bool, Option("--shadows", help="Let the level cast them, also on the figure.")] = False,
    fog: Annotated[float | None, opt.number("--fog", "METRES", "The visibility in fog.")] = None,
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
    from gazecast.scenes.stored_maps import load_map
    from gazecast.sim.folders import check_folder
    from gazecast.sim.result import FILES
    from gazecast.sim.stopwatch import Stopwatch

    view, lighting, starts = (
        looking.display(opt.pixels(size)),
        _lighting(unlit, sun, shadows, fog),
        opt.points(start, "--start"),
    )
    walker = walking.walker()
    corrections = opt.given(height=figure_height, heading=figure_heading, up=figure_up)
    if corrections and figure is None:
        raise InputError(f"--figure-{next(iter(corrections))} corrects a figure file. Give one with --figure.")
    if figure and postures:
        raise InputError("A --figure file has only its own pose. Leave out --postures.")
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
            own_figure = None if figure is None else gazecast.load_figure(figure, **corrections)
            placed = [_placed(text, own_figure) for text in place or ()]
            own_waypoints = None if waypoints is None else gazecast.Waypoints.load(waypoints)
            level = gazecast.load_level(level_file, **reading.given)
            targets = gazecast.place_figures(level, [point for point, _ in placed], [model for _, model in placed])
        result = gazecast.map_view(
            level,
            view,
            waypoints=own_waypoints,
            starts=starts,
            walker=walker,
            figure=own_figure or _postures(postures),
            targets=targets,
            lighting=lighting,
            progress=progress,
            **opt.given(method=method, min_distance=min_distance),
            **extras,
        )
        files = opt.given(file=level_file, **reading.given), opt.given(file=figure, **corrections)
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


def _lighting(unlit: bool, sun: str | None, shadows: bool, fog: float | None) -> "gazecast.Lighting":
    if unlit and (sun or shadows):
        raise InputError(f"--unlit has no sun. Give only one of --unlit and {'--sun' if sun else '--shadows'}.")
    angles = zip(
        ("sun_azimuth", "sun_elevation"), opt.numbers(sun, "--sun", "AZIMUTH,ELEVATION") if sun else (), strict=False
    )
    usual = dict(gazecast.UNLIT if unlit else gazecast.DAYLIGHT)
    return gazecast.Lighting(**usual | opt.given(**dict(angles), shadows=shadows, visibility=fog))


def _postures(text: str | None) -> "list[gazecast.Figure]":
    from gazecast.assets.figure import POSTURES

    names: Any = (text or "standing").lower().replace(",", " ").split()
    return [gazecast.default_figure(name) for name in (POSTURES if names == ["all"] else dict.fromkeys(names))]


def _placed(text: str, own_figure: "gazecast.Figure | None") -> tuple[tuple[float, ...], "gazecast.Figure"]:
    posture: Any
    point, posture = text.rsplit(",", 1) if text.count(",") == 3 else (text, "standing")
    posture = posture.strip().lower()
    if own_figure is not None and posture != own_figure.posture:
        raise InputError(f"--place {text}: a --figure file has only its own pose. Leave out the posture.")
    return opt.numbers(point, "--place"), own_figure or gazecast.default_figure(posture)
