"""Chooses where to walk for a user who gave no start."""

from collections import Counter

import numpy as np

from gazecast.scenes.level import Level
from gazecast.sim.explorer.walk import Region, Walk

SAMPLES = 6000
LEAST_SHARE = 0.15
"""Of the leading region's votes. Storeys that only a lift joins are all main regions."""


def middle_of(level: Level) -> np.ndarray:
    """A world point in the thick of the level, whatever strays or ground planes it has."""
    corners = level.positions[level.triangles[:: len(level.triangles) // 20_000 + 1]]
    return level.origin + np.median(corners.mean(axis=1), axis=0)


def main_regions(walk: Walk) -> list[Region]:
    """The regions with the most to walk round: the streets or the rooms, and not a roof, the sea or a cupboard."""
    level, generator = walk.level, np.random.default_rng(0)
    normals = level.area_vectors
    upright = np.flatnonzero(np.abs(normals[:, 2]) < 0.5 * np.linalg.norm(normals, axis=1))
    for triangles, least_rise in ((upright, 0.3), (np.arange(len(normals)), -1)):
        if not len(triangles):
            continue
        corners = level.positions[level.triangles[generator.choice(triangles, SAMPLES)]]
        points = level.origin + np.einsum("nc,ncd->nd", generator.dirichlet(np.ones(3), SAMPLES), corners)
        points[:, :2] += generator.normal(0, 0.7, (SAMPLES, 2))
        if votes := _votes(walk, points[np.argsort(np.linalg.norm(points - middle_of(level), axis=1))], least_rise):
            most = max(votes.values())
            return [walk.regions[number - 1] for number, count in votes.most_common() if count >= LEAST_SHARE * most]
    # The range may be too short to hold any of those points.
    return [walk.region_of(spot) for spot in walk.spots_at(middle_of(level)[None])[0][-1:].tolist()]


def _votes(walk: Walk, points: np.ndarray, least_rise: float) -> Counter[int]:
    """For each region, the square metres of it that have one of the points at about a body's height."""
    spots, owners = walk.spots_at(points)
    positions = walk.positions(spots)
    rises = points[owners, 2] - positions[:, 2]
    beside = np.flatnonzero((rises > least_rise) & (rises < 2.5) & walk.in_range(positions))
    voters = beside[np.unique(np.floor(positions[beside]), axis=0, return_index=True)[1]]
    return Counter(walk.region_of(spot).number for spot in spots[voters[np.argsort(owners[voters])]].tolist())
