"""A picture and a target, each described at the scales that the target's size supports."""

import math
from collections.abc import Iterator, Sequence

import cv2
import numpy as np

from gazecast.maps.checks import check_picture
from gazecast.maps.errors import InputError
from gazecast.maps.targeting import iconic
from gazecast.maps.targeting.distance import squared_distances
from gazecast.maps.targeting.memory import HALVED_BLUR, REDUCED_BLUR, Memory, Recall
from gazecast.maps.targeting.poses import Pose
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.views import (
    Views,
    check_searchable,
    checked_views,
    neutral_colour,
    side_px,
    without_plain_corners,
)

SCALE_WEIGHTS = 0.1, 0.35, 0.55
"""Each scale's part in S, coarse first. The coarser a filter, the more it sees of the target's unknown surround."""
VECTORS_ACROSS = 5, 3.7, 5.5
"""The target's side over the distance between memorised vectors, at each scale."""
SCALES = len(SCALE_WEIGHTS)
CELLS_ACROSS, FEWEST_CELLS_ACROSS, MOST_CELLS_ALONG = 21, 14, 64
"""The target's side at the finest scale: as a rule, in pictures of more than `USUAL_CELLS`, and if it is long."""
USUAL_CELLS, MOST_CELLS = 160_000, 10_000_000


class Comparison:
    """`levels`, `cells_px` and `memories` have an entry for each scale, coarse first; the last a list of views."""

    def __init__(self, picture: np.ndarray, target: Views, settings: TargetingSettings) -> None:
        check_picture(picture)
        views = checked_views(target)
        for view in views:
            check_searchable(view, picture)
        views += [cut for view in views for cut in without_plain_corners(view)]
        self.settings, self.side_px = settings, min(map(side_px, views))
        self.cells_px = [finest_cell_px(picture, views) * 2**octave for octave in reversed(range(SCALES))]
        cells, surround = iconic.reduced(picture, self.cells_px[-1]), neutral_colour(picture)
        gains = iconic.PATCH_GAINS[: 1 if all(map(iconic.is_grey, [cells, *views])) else 3]
        self.memories = [[self._memorised(view, scale, gains, surround) for view in views] for scale in range(SCALES)]
        pyramid = iconic.octaves(iconic.opponent_channels(cells, len(gains)), SCALES)
        self.levels = [
            iconic.described(level, gains, max(memory.reach for memory in memories))
            for level, memories in zip(pyramid, self.memories, strict=True)
        ]

    def _memorised(self, view: np.ndarray, scale: int, gains: np.ndarray, surround: tuple[float, ...]) -> Memory:
        cell_px, blur = self.cells_px[scale], REDUCED_BLUR if scale == SCALES - 1 else HALVED_BLUR
        spacing = max(round(side_px(view) / cell_px / VECTORS_ACROSS[scale]), 1)
        return Memory(view, cell_px, 0 if self.settings.vectors == "one" else spacing, gains, surround, blur)

    def recalled(self, scale: int, poses: Sequence[Pose]) -> Recall:
        """The poses must be of one view. The shares add up to the scale's weight."""
        _, angles, zooms = np.array(poses).T
        recall = self.memories[scale][poses[0].view].recalled(angles, zooms)
        return recall._replace(shares=recall.shares * SCALE_WEIGHTS[scale])

    def sums(self, recalls: Sequence[Recall]) -> Iterator[list[np.ndarray]]:
        """Equation 4 for each pose, after each scale that there is a recall for."""
        sums: list[np.ndarray] = []
        for level, recall in zip(self.levels, recalls, strict=False):
            distances = list(squared_distances(level, recall))
            for own, coarser in zip(distances, sums, strict=False):
                own += doubled(coarser)
            yield (sums := distances)


def finest_cell_px(picture: np.ndarray, views: Sequence[np.ndarray]) -> float:
    side, longest = min(map(side_px, views)), max(max(view.shape[:2]) for view in views)
    height, width = picture.shape[:2]
    thrifty = min(math.sqrt(height * width / USUAL_CELLS), max(side / FEWEST_CELLS_ACROSS, 1))
    cell_px = max(side / CELLS_ACROSS, longest / MOST_CELLS_ALONG, thrifty)
    if height * width / cell_px**2 > MOST_CELLS:
        raise InputError(
            f"A target {side:.0f} pixels across is too small for a picture of {width} x {height}. "
            "Cut it with more of its surround, or search a part of the picture."
        )
    return cell_px


def doubled(distances: np.ndarray) -> np.ndarray:
    """On the next finer scale's cells. Cubic, because straight lines would cut off the dips that matter."""
    return cv2.resize(distances, None, fx=2, fy=2, interpolation=cv2.INTER_CUBIC)
