"""One walk for many views."""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.progress import Progress
from gazecast.render.stage import render_frame
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.explore import explore_frames, one_in_each_cell
from gazecast.sim.explorer.walker import Walker

ALIKE = 5, 5, 1, 0.3, 0.3, 0.3, 10
"""Views whose eyes, unit directions and fields of view share a cell of this size show much the same ground."""
LONGER_SIDE = 320


def explore_views(
    level: Level, views: Sequence[View], walker: Walker, stops: ArrayLike, progress: Progress
) -> Waypoints:
    """Explores from under each eye, from the open ground that small frames of the views show, and from `stops`."""
    described = np.array([(*view.eye, *view.matrix[2, :3], view.fov) for view in views]).reshape(-1, len(ALIKE))
    distinct = one_in_each_cell(described, ALIKE)

    def frames() -> Iterator[Frame]:
        for done, row in enumerate(distinct):
            progress("Looking for ground", done, len(distinct))
            size = tuple(max(round(side * LONGER_SIDE / max(views[row].size)), 16) for side in views[row].size)
            yield render_frame(level, views[row].model_copy(update={"size": size}))

    return explore_frames(level, described[:, :3], frames(), walker, stops, progress=progress)
