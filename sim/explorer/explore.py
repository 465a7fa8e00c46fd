"""From a level to its waypoints."""

from collections.abc import Iterable, Sequence

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.spelling import listed
from gazecast.scenes.figure import Figure, all_stand
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.plausibility import doubts
from gazecast.scenes.waypoints import Waypoints, as_points, spelt
from gazecast.sim.explorer.ground_in_view import ground_in_view
from gazecast.sim.explorer.main_regions import main_regions, middle_of
from gazecast.sim.explorer.starts import ON_FLOOR, region_beside, spot_under
from gazecast.sim.explorer.walk import Region, Walk
from gazecast.sim.explorer.walker import Walker

PERSON = Walker()
HIGHEST_EYE = 300.0
"""Metres. Ground farther below an eye is walked only if the frame shows it."""
CRAMPED = 15.0
"""Square metres. With less under it, an eye may be over a table or inside a pillar."""


def explore(level: Level, starts: ArrayLike = (), walker: Walker = PERSON, *, progress: Progress = silent) -> Waypoints:
    """Lays a hexagonal mesh over all ground that can be reached on foot.

    Args:
        starts: world points, each dropped to the floor at or below it. With none, the walk starts in the parts of
            the level that have the most to walk round.

    >>> waypoints = explore(demo_level(), starts=[DEMO_VIEW.eye], walker=Walker(range=10))
    >>> max(degree for _, degree in waypoints.graph.degree)
    6
    """
    expect(level, Level, "load_level(path)")
    expect(walker, Walker, "Walker(step=...)")
    points = as_points(starts, "--start")
    if not len(points):
        walk = Walk(level, walker, middle_of(level)[None, :2], progress)
        if not (regions := main_regions(walk)):
            raise _no_ground(level, f"{level.name} has no ground that a person could stand on.")
        return walk.waypoints(regions, [f"The walk starts at {_starts(regions)}. --start chooses another place."])
    walk = Walk(level, walker, points[:, :2], progress)
    return walk.waypoints(_distinct([_region_under(walk, point, "--start") for point in points]))


def explore_view(level: Level, frame: Frame, walker: Walker = PERSON, *, progress: Progress = silent) -> Waypoints:
    """Explores from the ground under the eye, and from any other large stretch of ground in the frame.

    An observer on a tower or behind a fence still searches the ground in view. The range counts from the eye.
    """
    return explore_frames(level, frame.eye[None], [frame], walker, progress=progress)


def explore_frames(
    level: Level,
    eyes: np.ndarray,
    frames: Iterable[Frame],
    walker: Walker,
    stops: ArrayLike = (),
    *,
    progress: Progress = silent,
) -> Waypoints:
    """As `explore_view`, in one walk for many eyes and frames, and from the stops of routes too."""
    points = as_points(stops, "A route")
    centres = np.vstack([eyes, points])[:, :2]
    walk = Walk(level, walker, centres[one_in_each_cell(centres, walker.range / 20)], progress)
    underfoot = [region for eye in eyes[one_in_each_cell(eyes, 0.5)] for region in _observers_regions(walk, eye)]
    underfoot = _distinct([*underfoot, *(_region_under(walk, point, "The stop") for point in points)])
    grounds = [ground_in_view(walk, frame) for frame in frames]
    regions = _distinct([*underfoot, *(region for ground in grounds for region in ground.open)])
    if not regions:
        raise _no_ground(
            level,
            f"The eye at {spelt(eyes[0])} has no ground to stand on under it, nor in view within {walker.range:g} m. "
            "Move it (--eye, or --post in an audit), raise --range or give --start.",
        )
    notes = []
    if others := regions[len(underfoot) :]:
        notes.append(
            "The frame shows open ground that cannot be reached on foot from the eye, so the walk also starts at "
            f"{_starts(others)}. --start or --no-walk prevents that."
        )
    if roofs := _distinct([roof for ground in grounds for roof in ground.roofs if roof not in regions]):
        notes.append(
            f"Roofs with no way up were not walked: {_starts(roofs)}. "
            "To walk one too, give a --start for it and another for the ground."
        )
    return walk.waypoints(regions, notes)


def one_in_each_cell(values: np.ndarray, cell: ArrayLike) -> np.ndarray:
    """The first of the rows that fall in each cell of a grid."""
    return np.sort(np.unique(np.floor(values / cell), axis=0, return_index=True)[1])


def walker_for(figures: Sequence[Figure], walker: Walker) -> Walker:
    """Unless its height was given, the walker goes wherever the lowest of some postures can."""
    if "height" in walker.model_fields_set or all_stand(figures):
        return walker
    lowest = min(float(figure.bounds[1, 2]) for figure in figures)
    return walker.model_copy(update={"height": round(max(lowest, walker.climb + 0.1), 2)})


def _region_under(walk: Walk, point: np.ndarray, name: str) -> Region:
    if (spot := spot_under(walk, point)) is None:
        raise _no_ground(walk.level, f"{name} {spelt(point)} has no floor at or below it with room to stand.")
    return walk.region_of(spot)


def _observers_regions(walk: Walk, eye: np.ndarray) -> list[Region]:
    spot = spot_under(walk, eye - (0, 0, ON_FLOOR))  # an eye just under a thin ceiling is not lying on top of it
    if spot is not None and eye[2] - walk.positions(np.array([spot]))[0, 2] > HIGHEST_EYE:
        return []
    regions = [] if spot is None else [walk.region_of(spot)]
    if (not regions or regions[0].area < CRAMPED) and (beside := region_beside(walk, eye)):
        regions.append(beside)
    return _distinct(regions)


def _starts(regions: Sequence[Region]) -> str:
    return listed([spelt(region.start) for region in regions], 5, "; ")


def _distinct(regions: Sequence[Region]) -> list[Region]:
    return list(dict.fromkeys(regions))


def _no_ground(level: Level, cause: str) -> InputError:
    low, high = np.round(level.bounds, 1)
    where = f"The level reaches from {spelt(low)} to {spelt(high)}, in metres with Z up."
    return InputError(" ".join([cause, where, *doubts(level)]))
