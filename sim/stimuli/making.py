"""Makes a set of stimuli."""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import cycle
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.spelling import counted
from gazecast.render.fast import fast_pixelbank
from gazecast.render.pages import page
from gazecast.render.stage import render_frame
from gazecast.scenes.figure import Figure, Target, default_figure, poses, posture_names
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.tables.writing import write_table
from gazecast.scenes.view import Display, View
from gazecast.scenes.waypoints import Waypoints, as_points, spelt
from gazecast.sim.explorer.explore import PERSON, explore
from gazecast.sim.explorer.room import Room
from gazecast.sim.explorer.survey import explore_views
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.folders import check_folder, whole_result
from gazecast.sim.notes import level_notes
from gazecast.sim.pipeline import map_view
from gazecast.sim.records import RECORDS, write_record
from gazecast.sim.stimuli.casting import Casting, Design, Range
from gazecast.sim.stimuli.scene_files import twin_of, write_scene
from gazecast.sim.stimuli.stimulus_set import Stimuli
from gazecast.sim.viewpoint import CANDIDATES, ranked_views

FILES = "truth.csv", "scenes.csv", "waypoints.csv", "stimuli.json", "report.html"
CANDIDATES_A_SCENE = 10
DRAWS, MOST_MISSES = 5, 40
"""Tries in one view, and views in a row that may fail before the search for one ends."""
OTHER_PLACE, OTHER_WAY = 5.0, 0.9
"""Views whose eyes are nearer than these metres, and the cosine of whose angle is greater, are too alike."""


def stimuli(
    level: Level,
    folder: str | PathLike[str],
    views: Display | Sequence[View] | None = None,
    *,
    scenes: int = 16,
    figures: int | tuple[int, int] = (1, 4),
    visible: float | Range = (0.2, 1.0),
    contrast: float | Range | None = None,
    distance: float | Range = (10.0, 100.0),
    figure: Figure | Sequence[Figure] | None = None,
    lighting: Lighting = DAYLIGHT,
    starts: ArrayLike = (),
    walker: Walker = PERSON,
    seed: int = 0,
    progress: Progress = silent,
) -> Stimuli:
    """Writes scenes with figures in them, each with an empty twin, masks, maps and a row of truth for each figure.

    Args:
        views: taken in turn. Given only a `Display`, or nothing, views with much cover are chosen.
        figures: how many each scene has.
        visible, contrast, distance: each figure's lie in these ranges. One number allows a tenth either way.
        figure: by default the bundled one in its four postures. The searcher expects all of them, and the paper's
            maps are made with the first.
    """
    ranges: dict[str, Any] = {"figures": figures, "visible": visible, "contrast": contrast, "distance": distance}
    design = Design(scenes=scenes, seed=seed, **ranges)
    models = poses([default_figure(name) for name in posture_names("all")] if figure is None else figure)
    expect(level, Level, "load_level(path)")
    expect(lighting, Lighting, "Lighting(...)")
    expect(walker, Walker, "Walker(...)")
    given = _given(views := Display() if views is None else views)
    check_folder(folder := Path(folder), FILES)
    if (folder / RECORDS["stimuli"]).exists():
        raise InputError(
            f"{folder} holds a set that recordings may refer to. Delete it, or choose another folder with -o."
        )
    if len(starts := as_points(starts, "--start")) or not given:
        waypoints = explore(level, starts, walker, progress=progress)
    else:
        waypoints = explore_views(level, given, walker, (), progress)
    offered = (
        _chosen(level, waypoints, views, design, progress) if isinstance(views, Display) and not given else cycle(given)
    )
    casting, room = Casting(design, models), Room(level, walker)

    def next_scene(count: int) -> tuple[View, np.ndarray]:
        for misses, view in enumerate(offered, 1):
            frame = render_frame(level, view, lighting)
            placements = fast_pixelbank(frame, waypoints.points, models, design.distance[0], fits=room.fits).placements
            for _ in range(DRAWS):
                if (cast := casting.cast(frame, placements, count)) is not None:
                    return view, cast
            if given or misses == MOST_MISSES:
                break
        where = (
            f"The view --eye {spelt(view.eye)} --look-at {spelt(view.look_at)} has no"
            if given
            else "No further view has"
        )
        raise InputError(
            f"{where} room for {counted(count, 'separate figure')} with {design}. "
            "Widen those, lower --figures or --scenes, or give other views."
        )

    truth, listed = list[dict[str, Any]](), list[dict[str, Any]]()
    with whole_result(folder) as staging:
        for number, count in enumerate(casting.counts, 1):
            progress("Making scenes", number - 1, design.scenes)
            (view, cast), name = next_scene(count), f"scene-{number:0{max(len(str(design.scenes)), 2)}}"
            mapped = partial(map_view, level, view, waypoints=waypoints, walker=walker, lighting=lighting)
            mapped = partial(mapped, figure=models[0], expected=models)
            targets = [Target(models[pose], (x, y, z)) for pose, x, y, z in cast[["pose", "x", "y", "z"]].tolist()]
            truth += write_scene(staging, name, mapped(targets=targets), mapped(), cast)
            listed += [
                {"image": f"{own}.png", "twin": f"{other}.png", "figures": held, **view.columns}
                for own, other, held in ((name, twin_of(name), count), (twin_of(name), name, 0))
            ]
        made = Stimuli(folder, view.ppd, pl.DataFrame(truth), (*level_notes(level), *waypoints.notes))
        write_table(staging / "truth.csv", made.truth)
        write_table(staging / "scenes.csv", pl.DataFrame(listed))
        waypoints.save(staging / "waypoints.csv")
        settings = {
            "level": level.name,
            **design.model_dump(),
            "lighting": lighting.model_dump(),
            "walker": dict(walker),
        }
        write_record(staging, "stimuli", settings=settings, ppd=made.ppd, notes=made.notes, truth=truth)
        report = page("stimuli.html", level=level, view=view, design=design, truth=truth, notes=made.notes)
        (staging / "report.html").write_text(report, "utf-8")
    return made


def _given(views: Display | Sequence[View]) -> list[View]:
    given = [views] if isinstance(views, View) else [] if isinstance(views, Display) else list(views)
    if not (given or isinstance(views, Display)):
        raise InputError("The list of views is empty. Leave it out to have views chosen.")
    for view in given:
        expect(view, View, "View(eye=..., look_at=...)")
    if len({(view.size, view.ppd) for view in given}) > 1:
        raise InputError(
            "The views differ in size or in pixels per degree, but one screen shows them all. Give --fov or --ppd."
        )
    return given


def _chosen(level: Level, waypoints: Waypoints, display: Display, design: Design, progress: Progress) -> Iterator[View]:
    count, taken = max(CANDIDATES_A_SCENE * design.scenes, CANDIDATES), np.empty((0, 2, 3))
    for view in ranked_views(level, waypoints, display, count, design.seed, progress):
        eye, back = np.array(view.eye), view.matrix[2, :3]
        if not ((np.linalg.norm(taken[:, 0] - eye, axis=1) < OTHER_PLACE) & (taken[:, 1] @ back > OTHER_WAY)).any():
            taken = np.append(taken, [[eye, back]], axis=0)
            yield view
