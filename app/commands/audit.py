"""`gazecast audit`."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell
from gazecast.commands.level_options import LevelFile, LevelOptions, Starts, WalkerOptions
from gazecast.commands.scene_options import FigureOptions, LightOptions
from gazecast.maps.errors import InputError
from gazecast.maps.spelling import numbers


def audit(
    level_file: LevelFile,
    *,
    post: Annotated[
        list[str] | None,
        Option(metavar="X,Y,Z[,BEARING]", help="A watcher's eye, and degrees clockwise from +Y. Repeatable."),
    ] = None,
    patrol: Annotated[
        list[str] | None, Option(metavar="X,Y,Z", help="A point that a watcher walks through. Repeat it.")
    ] = None,
    every: Annotated[float | None, opt.number("--every", "METRES", "How often the patrol looks.", 2)] = None,
    fov: Annotated[
        float | None, opt.number("--fov", "DEGREES", "What each takes in.  [default: 120 round a bearing, or else 360]")
    ] = None,
    start_at: Annotated[
        str | None, Option("--from", metavar="X,Y,Z", help="Find the least exposed route from here.")
    ] = None,
    end_at: Annotated[str | None, Option("--to", metavar="X,Y,Z", help="Where that route ends.")] = None,
    before: Annotated[
        Path | None, Option(metavar="DIR", help="An earlier audit to compare with. Its watchers are the default.")
    ] = None,
    out: opt.Out = opt.OUT / "audit",
    postures: Annotated[
        str | None, Option(metavar="NAME,...", help="Those of kneeling, crouching and prone that a hider may take too.")
    ] = None,
    seconds: Annotated[float | None, opt.number("--seconds", "S", "How long each searches, for chance.", 3)] = None,
    detection: Annotated[list[str] | None, opt.settings("--detection", "What is found, such as cycles=4")] = None,
    ppd: Annotated[float | None, opt.number("--ppd", "N", "Pixels per degree for distant figures.", 24)] = None,
    start: Starts = None,
    person: FigureOptions,
    light: LightOptions,
    reading: LevelOptions,
    walking: WalkerOptions,
) -> None:
    """Find where someone can hide from posts or a patrol, and the least exposed way between two points."""
    from gazecast.sim.audit.changes import StoredAudit
    from gazecast.sim.audit.result import FILES, lengths_of
    from gazecast.sim.folders import check_folder

    if (start_at is None) != (end_at is None):
        raise InputError("--from and --to go together. Give both.")
    if every is not None and not patrol:
        raise InputError("--every is for a --patrol. Give one.")
    stops = [numbers(text, option) for text, option in ((start_at, "--from"), (end_at, "--to")) if text is not None]
    posts = [_post(text, fov) for text in post or ()]
    if fov is not None and not (patrol or any(each.fov for each in posts)):
        raise InputError("--fov needs a --patrol, or a post with a bearing: X,Y,Z,BEARING.")
    patrols = (
        [gazecast.Patrol(**opt.given(through=opt.points(patrol, "--patrol"), every=every, fov=fov))] if patrol else []
    )
    earlier = StoredAudit.load(before) if before else None
    if earlier and not (posts or patrols):
        posts, patrols = earlier.settings["posts"], earlier.settings["patrols"]
    settings = opt.given(
        lighting=light.lighting(),
        detection=gazecast.Detection(**opt.named(detection, "--detection")),
        starts=opt.points(start, "--start"),
        walker=walking.walker(),
        seconds=seconds,
        ppd=ppd,
    )
    check_folder(out, FILES)
    with progress_display() as progress:
        progress("Loading", 0, None)
        figures = person.figures(postures)
        figures = list(dict.fromkeys([gazecast.default_figure("standing"), *figures])) if postures else figures
        level = reading.load(level_file)
        found = gazecast.audit(level, posts, patrols, figure=figures, progress=progress, **settings)
        progress("Writing", 0, None)
        found = replace(found, settings={"level": reading.given} | found.settings)
        report = found.save(out, route=stops, before=earlier)
    tell([*found.notes, *(found.notes_since(earlier) if earlier else ())])
    print(f"{_spelt(found.areas)}.")
    within = f"within {found.settings['seconds']:g} s"
    print(f"On {found.found_area:,.0f} m2, someone is more likely than not to be found {within}.")
    if stops:
        print(
            "The least exposed route is {:.0f} m long, and {:.0f} m of it are in sight.".format(
                *lengths_of(found.route(*stops))
            )
        )
    if earlier:
        print(f"Since the earlier audit: {_spelt(found.changed_areas(found.changes_since(earlier)))}.")
    print(f"Report: {report.absolute()}")


def _post(text: str, fov: float | None) -> "gazecast.Post":
    values: Any = numbers(text, "--post", "X,Y,Z,BEARING" if text.count(",") == 3 else "X,Y,Z")
    return gazecast.Post(eye=values[:3], bearing=values[3], fov=fov) if values[3:] else gazecast.Post(eye=values)


def _spelt(areas: dict[str, float]) -> str:
    return ", ".join(f"{area:,.0f} m2 {kind}" for kind, area in areas.items())
