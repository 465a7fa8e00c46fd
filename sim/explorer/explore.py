"""From a level to its waypoints."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.errors import InputError
from gazecast.maps.progress import Progress, silent
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.plausibility import doubts
from gazecast.scenes.waypoints import Waypoints, as_points, spelt
from gazecast.sim.explorer.starts import ground_in_frame, middle_of, richest_region, spot_under
from gazecast.sim.explorer.walk import Region, Walk
from gazecast.sim.explorer.walker import Walker

PERSON = Walker()


def explore(level: Level, starts: ArrayLike = (), walker: Walker = PERSON, *, progress: Progress = silent) -> Waypoints:
    """Lays a hexagonal mesh over all ground that can be reached on foot.

    Args:
        starts: world points, each dropped to the floor at or below it. With none, the walk starts in the part of
            the level that has the most to walk round.

    >>> waypoints = explore(demo_level(), starts=[DEMO_VIEW.eye], walker=Walker(range=10))
    >>> max(degree for _, degree in waypoints.graph.degree)
    6
    """
    points = as_points(starts, "--start")
    if not len(points):
        walk = Walk(level, walker, middle_of(level)[None, :2], progress)
        if (region := richest_region(walk)) is None:
            raise _no_ground(level, f"{level.name} has no ground that a person could stand on.")
        return walk.waypoints([region], [f"The walk starts at {spelt(region.start)}. --start chooses another place."])
    walk, regions = Walk(level, walker, points[:, :2], progress), []
    for point in points:
        if (spot := spot_under(walk, point)) is None:
            raise _no_ground(level, f"--start {spelt(point)} has no floor at or below it with room to stand.")
        regions.append(walk.region_of(spot))
    return walk.waypoints(_distinct(regions))


def explore_view(level: Level, frame: Frame, walker: Walker = PERSON, *, progress: Progress = silent) -> Waypoints:
    """Explores from the ground under the eye, and from any other large stretch of ground in the frame.

    An observer on a tower or behind a fence still searches the ground in view. The range counts from the eye.
    """
    walk = Walk(level, walker, frame.eye[None, :2], progress)
    spot = spot_under(walk, frame.eye, longest_drop=walker.range)
    underfoot = [] if spot is None else [walk.region_of(spot)]
    regions = _distinct([*underfoot, *ground_in_frame(walk, frame)])
    if not regions:
        raise _no_ground(level, f"--eye {spelt(frame.eye)} has no ground under it or in view within --range.")
    notes = []
    if others := regions[len(underfoot) :]:
        places = "; ".join(spelt(region.start) for region in others[:5]) + ("; ..." if len(others) > 5 else "")
        notes.append(
            f"The frame shows open ground that cannot be reached on foot from the eye, so the walk also starts at "
            f"{places}. --start or --no-walk prevents that."
        )
    return walk.waypoints(regions, notes)


def _distinct(regions: Sequence[Region]) -> list[Region]:
    return list({region.number: region for region in regions}.values())


def _no_ground(level: Level, cause: str) -> InputError:
    low, high = np.round(level.bounds, 1)
    where = f"The level reaches from {spelt(low)} to {spelt(high)}, in metres with Z up."
    return InputError(" ".join([cause, where, *doubts(level)]))
