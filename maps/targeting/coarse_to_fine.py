"""Steps 1, 2 and 4 of section 3: the saliency image of the whole picture, as each finer scale is added."""

from collections.abc import Iterator, Sequence
from functools import reduce
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.maps.compiled import in_parallel
from gazecast.maps.pyramid import check_picture
from gazecast.maps.targeting import iconic
from gazecast.maps.targeting.correlation import AT_ONCE
from gazecast.maps.targeting.distance import squared_distances
from gazecast.maps.targeting.memory import HALVED_BLUR, REDUCED_BLUR, Memory, Recall
from gazecast.maps.targeting.poses import Pose, all_poses, poses_near
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.views import (
    Views,
    check_searchable,
    checked_views,
    neutral_colour,
    side_px,
    without_plain_corners,
)

SPACINGS = 2, 3, 4
"""The cells between memorised vectors at each scale, coarse first."""
SCALES = len(SPACINGS)
CELLS_ACROSS, MOST_CELLS_ALONG = 22, 64
"""The target's side at the finest scale. A coarser scale than the three would see mostly its unknown surround."""
CANDIDATES = 15
"""How many of the best poses are refined for the finest scale."""


class SaliencyImage(NamedTuple):
    """Equation 4 over this scale and the coarser ones: float32 (rows, columns), for the best pose at each cell."""

    distances: np.ndarray
    cell_px: float
    best_pose: Pose

    def pixels(self, cells: np.ndarray) -> np.ndarray:
        return (cells + 0.5) * self.cell_px - 0.5

    def spread(self, values: np.ndarray, shape: tuple[int, ...]) -> np.ndarray:
        """A value for each cell, interpolated to a picture's pixels."""
        padded = cv2.copyMakeBorder(values, 0, 1, 0, 1, cv2.BORDER_REPLICATE)
        return cv2.resize(padded, None, fx=self.cell_px, fy=self.cell_px)[: shape[0], : shape[1]].copy()


class Comparison:
    """A picture and a target, each described at the scales that the target's size supports."""

    def __init__(self, picture: np.ndarray, target: Views, settings: TargetingSettings) -> None:
        check_picture(picture)
        views = checked_views(target)
        for view in views:
            check_searchable(view, picture)
        self.side_px = min(map(side_px, views))
        views += [cut for view in views for cut in without_plain_corners(view)]
        longest = max(max(view.shape[:2]) for view in views)
        cell_px = max(self.side_px / CELLS_ACROSS, longest / MOST_CELLS_ALONG, 1)
        cells = iconic.reduced(picture, cell_px)
        channels = 1 if all(map(iconic.is_grey, [cells, *views])) else 3
        self.settings, surround = settings, neutral_colour(picture)
        self.cells_px = [cell_px * 2**octave for octave in reversed(range(SCALES))]
        self.memories, self.levels = [], []
        for scale, level in enumerate(iconic.octaves(iconic.opponent_channels(cells, channels), SCALES)):
            spacing = 0 if settings.vectors == "one" else SPACINGS[scale]
            blur = REDUCED_BLUR if scale == SCALES - 1 else HALVED_BLUR
            memories = [Memory(view, self.cells_px[scale], spacing, channels, surround, blur) for view in views]
            self.memories.append(memories)
            self.levels.append(iconic.described(level, max(memory.reach for memory in memories)))

    def recalled(self, scale: int, poses: Sequence[Pose]) -> Recall:
        """The poses must be of one view."""
        _, angles, zooms = np.array(poses).T
        return self.memories[scale][poses[0].view].recalled(angles, zooms)

    def sums(self, poses: Sequence[Pose], scales: int) -> Iterator[list[np.ndarray]]:
        """After each scale, every pose's saliency image."""
        sums: list[np.ndarray] = []
        for scale in range(scales):
            distances = list(squared_distances(self.levels[scale], self.recalled(scale, poses)))
            for own, coarser in zip(distances, sums, strict=False):
                own += _doubled(coarser)
            yield (sums := distances)

    def saliency_images(self) -> list[SaliencyImage]:
        """Coarse first. Every scale covers the whole picture: it is the poses that are narrowed, for the finest."""
        by_view = [all_poses(view, self.settings) for view in range(len(self.memories[0]))]
        groups = [poses[first : first + AT_ONCE] for poses in by_view for first in range(0, len(poses), AT_ONCE)]
        surveys = list(in_parallel(lambda poses: self._surveyed(poses, SCALES - 1), groups))
        images = [self._merged(scale, own) for scale, own in enumerate(zip(*surveys, strict=True))]
        candidates = sorted(fit for survey in surveys for fit in survey[-1].fits)[:CANDIDATES]
        refined = [fit.pose for fit in sorted(map(self._refined, candidates))]
        finalists = [pose for pose in refined if pose.view == refined[0].view][:AT_ONCE]
        return [*images, self._merged(SCALES - 1, self._surveyed(finalists, SCALES)[-1:])]

    def _surveyed(self, poses: Sequence[Pose], scales: int) -> list["_Survey"]:
        return [
            _Survey(reduce(np.minimum, sums), list(map(_best_fit, sums, poses))) for sums in self.sums(poses, scales)
        ]

    def _merged(self, scale: int, surveys: Sequence["_Survey"]) -> SaliencyImage:
        best = min(fit for survey in surveys for fit in survey.fits)
        return SaliencyImage(reduce(np.minimum, (survey.least for survey in surveys)), self.cells_px[scale], best.pose)

    def _refined(self, fit: "_Fit") -> "_Fit":
        """The pose near this one that the finest scale suits best, judged where this one did best."""
        level, poses = self.levels[-1], poses_near(fit.pose, self.settings)
        near = (
            range(max(2 * at - 2, 0), min(2 * at + 4, side)) for at, side in zip(fit.cell, level.shape, strict=True)
        )
        distances = squared_distances(level, self.recalled(SCALES - 1, poses), *near).min(axis=(1, 2))
        return _Fit(fit.distance + float(distances.min()), poses[distances.argmin()], fit.cell)


class _Fit(NamedTuple):
    distance: float
    pose: Pose
    cell: tuple[int, int]


class _Survey(NamedTuple):
    least: np.ndarray
    fits: list[_Fit]


def _best_fit(distances: np.ndarray, pose: Pose) -> _Fit:
    row, column = divmod(int(distances.argmin()), distances.shape[1])
    return _Fit(float(distances[row, column]), pose, (row, column))


def _doubled(distances: np.ndarray) -> np.ndarray:
    return cv2.resize(distances, None, fx=2, fy=2)
