"""The main job: from a level and a view to the maps."""

from collections.abc import Iterable, Sequence
from functools import cache, partial
from typing import Literal

import numpy as np
from numpy.typing import ArrayLike
from pydantic import Field

from gazecast.maps import relevance
from gazecast.maps.errors import InputError, expect
from gazecast.maps.gaze.prediction import GazeWeights, checked_own_map
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.progress import Progress, silent
from gazecast.maps.settings import Settings
from gazecast.render.fast import fast_pixelbank
from gazecast.render.offscreen import offscreen
from gazecast.render.projection import MIN_DISTANCE
from gazecast.render.reference import reference_pixelbank
from gazecast.render.stage import stage_of
from gazecast.scenes.figure import Figure, Target, all_stand, default_figure, poses
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.view import Display, View
from gazecast.scenes.waypoints import Waypoints, as_points, spelt
from gazecast.sim.derivation import derive_maps
from gazecast.sim.explorer.explore import PERSON, explore, explore_view, walker_for
from gazecast.sim.explorer.room import Room
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.notes import figure_notes, level_notes, room_notes, view_notes
from gazecast.sim.result import ViewMaps
from gazecast.sim.search.items import numbered_pixels
from gazecast.sim.sights import sights_of, with_appearances
from gazecast.sim.stopwatch import Stopwatch
from gazecast.sim.viewpoint import choose_view

WAYPOINT_MAKERS = "Waypoints(points), gazecast.Waypoints.load(path) or gazecast.explore(level)"


class _Choices(Settings):
    method: Literal["fast", "reference"] = Field(default="fast", title="--method")
    min_distance: float = Field(ge=0, title="--min-distance")


def map_view(
    level: Level,
    view: Display | None = None,
    *,
    waypoints: Waypoints | None = None,
    starts: ArrayLike = (),
    walker: Walker = PERSON,
    figure: Figure | Sequence[Figure] | None = None,
    facings: int = 1,
    targets: Sequence[Target] = (),
    expected: Figure | Sequence[Figure] | None = None,
    lighting: Lighting = DAYLIGHT,
    method: Literal["fast", "reference"] = "fast",
    min_distance: float = MIN_DISTANCE,
    weights: GazeWeights | None = None,
    previous: Frame | None = None,
    own_map: np.ndarray | None = None,
    progress: Progress = silent,
) -> ViewMaps:
    """Works out where a person could hide in a view, and where a searcher will look.

    Args:
        view: a `View`. Given only a `Display`, or nothing, a good view is chosen.
        waypoints: used as they are. Otherwise `walker` explores from `starts`, or from the ground under and before
            the eye.
        figure: by default the bundled one, standing. With other postures, each is placed only where it fits, and
            unless the walker's height is given, the walk goes wherever the lowest can.
        facings: how many ways each figure is turned, evenly spaced from facing the observer.
        targets: figures in the scene. They change the picture and the maps made from it, but are no cover.
        expected: what the searcher has in mind, for `likeness`. By default it is `figure`; with none given, also the
            bundled one in each posture that a target has.
        method: "reference" draws a frame for each waypoint, as the paper does.
        min_distance: waypoints nearer to the eye than this many metres are skipped.
        previous: the frame before this one, which gives `motion`.
        own_map: (height, width), from 0 to 1, to add to `gaze` with the weight `own`.

    >>> result = map_view(demo_level(), DEMO_VIEW)
    >>> result.relevance.shape
    (1200, 1920)
    """
    choices, starts = _Choices(method=method, min_distance=min_distance), as_points(starts, "--start")
    if waypoints is not None and len(starts):
        raise InputError("--waypoints are used as they are, so --start has no effect. Give only one of the two.")
    figures, weights, view = poses(figure, facings), weights or GazeWeights(), view or Display()
    expect(level, Level, "load_level(path)")
    expect(view, Display, "View(eye=..., look_at=...)")
    expect(walker, Walker, "Walker(...)")
    expect(weights, GazeWeights, "GazeWeights(...)")
    expect(lighting, Lighting, "Lighting(...)")
    own_map = None if own_map is None else checked_own_map(own_map, view.size[::-1])
    walker = walker_for(figures, walker)
    if waypoints is not None:
        expect(waypoints, Waypoints, WAYPOINT_MAKERS)
    targets = tuple(targets) if isinstance(targets, Iterable) else (targets,)
    for name, given, option in (("motion", previous, "--previous"), ("own", own_map, "--own-map")):
        if given is None and name in weights.model_fields_set and getattr(weights, name):
            raise InputError(f"--weight {name} has nothing to weigh without {option}.")
    for target in targets:
        expect(target, Target, "place_figures(level, points)")
    in_mind = figures if expected is None else poses(expected)
    if expected is None and figure is None:
        in_mind = [*figures, *map(default_figure, sorted({target.figure.posture for target in targets} - {"standing"}))]
    timed, explored, chosen = Stopwatch(progress), waypoints is None, []

    with timed("render"):
        stage = stage_of(level)
    with timed("compile"):
        _load_compiled_code()
    if waypoints is None and (len(starts) or not isinstance(view, View)):
        with timed("explore"):
            waypoints = explore(level, starts, walker, progress=progress)
    if waypoints is not None and not isinstance(view, View):
        with timed("view"):
            view = choose_view(level, waypoints, view, progress)
        chosen = [f"Chose the view --eye {spelt(view.eye)} --look-at {spelt(view.look_at)}"]
    assert isinstance(view, View)
    with timed("render"):
        empty, frame = stage.frames(view, lighting, targets)
    if waypoints is None:
        with timed("explore"):
            waypoints = explore_view(level, empty, walker, progress=progress)

    with timed("pixelbank"):
        fits = None if all_stand(figures) else Room(level, walker).fits
        fill = fast_pixelbank if method == "fast" else partial(reference_pixelbank, stage, view)
        pixelbank = fill(empty, waypoints.points, figures, choices.min_distance, progress, fits)
    with timed("maps"):
        sights, target_numbers = sights_of(targets, empty)
        shown = numbered_pixels(target_numbers) if targets else {}
    maps, items = derive_maps(frame, pixelbank, in_mind, shown, weights, timed, previous, own_map)

    settings = {
        **choices.model_dump(),
        "view": view.model_dump(),
        "lighting": lighting.model_dump(),
        "walker": walker.model_dump() if explored else None,
        "starts": waypoints.starts.tolist(),
        "weights": weights.model_dump(),
        "poses": pixelbank.poses.tolist(),
        "expected": list(dict.fromkeys(each.posture for each in in_mind)),
    }
    return ViewMaps(
        level=level,
        view=view,
        figures=tuple(figures),
        targets=tuple(targets),
        sights=with_appearances(sights, items),
        target_numbers=target_numbers,
        frame=frame,
        waypoints=waypoints,
        pixelbank=pixelbank,
        settings=settings,
        renderer=offscreen().renderer,
        seconds=dict(timed.seconds),
        notes=(
            *level_notes(level),
            *figure_notes(figures[0]),
            *waypoints.notes,
            *chosen,
            *(room_notes(Room(level, walker), targets, frame.eye) if targets else ()),
            *view_notes(level, empty, pixelbank, waypoints, sights),
        ),
        **maps,
    )


def fill_pixelbank(
    frame: Frame,
    waypoints: Waypoints,
    figure: Figure | Sequence[Figure] | None = None,
    *,
    facings: int = 1,
    min_distance: float = MIN_DISTANCE,
) -> Pixelbank:
    """The pixelbank for a frame from any renderer. It needs neither the level nor OpenGL, and so tests no room."""
    expect(frame, Frame, "render_frame(level, view) or gazecast.Frame(...)")
    expect(waypoints, Waypoints, WAYPOINT_MAKERS)
    checked = _Choices(min_distance=min_distance)
    return fast_pixelbank(frame, waypoints.points, poses(figure, facings), checked.min_distance)


@cache
def _load_compiled_code() -> None:
    """Runs the pixelbank's kernels once, so that loading them is not counted as its time."""
    view = View(eye=(0, 0, 1), look_at=(0, 1, 1), size=(16, 16))
    sky = Frame(np.zeros((16, 16, 3), np.uint8), np.full((16, 16), np.inf, np.float32), view.matrix, view.projection)
    facet = Figure(np.eye(3, dtype=np.float32)[None], np.zeros((1, 3), np.float32), np.zeros(1, bool))
    relevance.hiding(fast_pixelbank(sky, np.array([[0.0, 5, 0]]), [facet], 0))
