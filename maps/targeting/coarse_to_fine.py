"""Steps 1, 2 and 4 of section 3: the saliency image of the whole picture, as each finer scale is added."""

from collections.abc import Sequence
from functools import reduce
from typing import NamedTuple

import numpy as np

from gazecast.maps.targeting.comparison import SCALES, Comparison
from gazecast.maps.targeting.correlation import AT_ONCE
from gazecast.maps.targeting.distance import match_of, squared_distances
from gazecast.maps.targeting.memory import Recall
from gazecast.maps.targeting.poses import Pose, all_poses, poses_near
from gazecast.maps.threads import in_parallel

CANDIDATES = 10
"""How many of each view's best poses are refined for the finest scale."""


class SaliencyImage(NamedTuple):
    """Equation 4 over one scale and the coarser ones: float32 (rows, columns), for the best pose at each cell."""

    distances: np.ndarray
    cell_px: float
    best_pose: Pose

    def pixels(self, cells: np.ndarray) -> np.ndarray:
        return (cells + 0.5) * self.cell_px - 0.5

    @property
    def best_place(self) -> np.ndarray:
        """x and y in pixels."""
        return self.pixels(np.array(_best_fit(self.distances, self.best_pose).cell[::-1]))

    @property
    def best_match(self) -> float:
        """Only the finest scale's distances stand for a correlation."""
        return float(match_of(self.distances.min()))


class _Fit(NamedTuple):
    """The row and column at which a pose does best."""

    distance: float
    pose: Pose
    cell: tuple[int, int]


class _Survey(NamedTuple):
    """The least distance at each cell among some poses, and the fit of each."""

    least: np.ndarray
    fits: list[_Fit]


def saliency_images(comparison: Comparison) -> list[SaliencyImage]:
    """Coarse first. Every scale covers the whole picture: it is only the poses that are narrowed, for the finest."""
    coarser, finest = [], []
    for view in range(len(comparison.memories[0])):
        surveys = _surveyed(comparison, all_poses(view, comparison.settings), SCALES - 1)
        refined = sorted(_refined(comparison, sorted(surveys[-1].fits)[:CANDIDATES]))
        # The view as it was shown always goes on, since only its fine detail may tell it from its surround.
        finalists = list(dict.fromkeys([Pose(view, 0.0, 1.0), *(fit.pose for fit in refined)]))[:AT_ONCE]
        coarser.append(surveys)
        finest.append(_surveyed(comparison, finalists, SCALES)[-1])
    by_scale = [*map(_merged, zip(*coarser, strict=True)), _merged(finest)]
    return [
        SaliencyImage(survey.least, cell_px, min(survey.fits).pose)
        for survey, cell_px in zip(by_scale, comparison.cells_px, strict=True)
    ]


def _surveyed(comparison: Comparison, poses: list[Pose], scales: int) -> list[_Survey]:
    """One for each scale."""
    recalls = [comparison.recalled(scale, poses) for scale in range(scales)]

    def survey(first: int) -> list[_Survey]:
        group = slice(first, first + AT_ONCE)
        return [
            _Survey(reduce(np.minimum, sums), list(map(_best_fit, sums, poses[group])))
            for sums in comparison.sums([recall.of(group) for recall in recalls])
        ]

    return [*map(_merged, zip(*in_parallel(survey, range(0, len(poses), AT_ONCE)), strict=True))]


def _best_fit(distances: np.ndarray, pose: Pose) -> _Fit:
    row, column = divmod(int(distances.argmin()), distances.shape[1])
    return _Fit(float(distances[row, column]), pose, (row, column))


def _merged(surveys: Sequence[_Survey]) -> _Survey:
    return _Survey(reduce(np.minimum, (own.least for own in surveys)), [fit for own in surveys for fit in own.fits])


def _refined(comparison: Comparison, fits: list[_Fit]) -> list[_Fit]:
    """For each fit, the nearby pose that the finest scale suits best at that place."""
    level = comparison.levels[-1]

    def refined(fit: _Fit, poses: list[Pose], recall: Recall) -> _Fit:
        near = [
            range(max(2 * at - 2, 0), min(2 * at + 4, side)) for at, side in zip(fit.cell, level.shape, strict=True)
        ]
        distances = squared_distances(level, recall, *near).min(axis=(1, 2))
        return _Fit(fit.distance + float(distances.min()), poses[distances.argmin()], fit.cell)

    families = [poses_near(fit.pose, comparison.settings) for fit in fits]
    return list(map(refined, fits, families, (comparison.recalled(SCALES - 1, poses) for poses in families)))
