"""Where a walk starts: under a given point, on the ground that a frame shows, or where the level is richest."""

from collections import Counter

import numpy as np

from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.sim.explorer.clearance import is_blocked
from gazecast.sim.explorer.walk import Region, Walk
from gazecast.sim.explorer.walker import Body

SEARCH_RADIUS = 1.0
"""Metres round a start in which room to stand is looked for."""
SUNKEN = 0.4
"""Metres that a start may lie under its floor."""

FRAME_SAMPLES = 20_000
LEAST_SEEN_AREA, LEAST_SEEN_SAMPLES = 15.0, 4
LEAST_GROUND_AREA, LEAST_RAISED_AREA = 40.0, 500.0
"""Square metres that make a stretch of ground large. What has a floor under it is more likely a roof."""

LEVEL_SAMPLES = 4000


def spot_under(walk: Walk, point: np.ndarray, longest_drop: float = np.inf) -> int | None:
    """The nearest spot on the floor at or below a world point, on the point's side of any wall."""
    reach = SEARCH_RADIUS + walk.body.radius
    offsets = np.mgrid[-reach:reach:41j, -reach:reach:41j].reshape(2, -1).T
    spots = np.unique(walk.spots_at(point[:2] + offsets)[0])
    positions = walk.positions(spots)
    drops, distances = point[2] - positions[:, 2], np.linalg.norm(positions[:, :2] - point[:2], axis=1)
    costs = distances + drop_costs(drops, walk.body)
    probe = walk.body._replace(radius=0.01, shin_radius=0.01)
    start = tuple(point[:2] - walk.level.origin[:2])
    for index, (x, y, z) in enumerate(positions - walk.level.origin):
        costs[index] += reach * 2 * is_blocked(walk.obstacles, probe, start, (x, y), z, z, walk.body.climb + 0.001)
    costs[drops > longest_drop] = np.inf
    return int(spots[costs.argmin()]) if np.isfinite(costs).any() else None


def drop_costs(drops: np.ndarray, body: Body) -> np.ndarray:
    """How badly floors suit a point that is `drops` above them; it may be in a standing body, or a little too low."""
    costs = 0.1 * np.maximum(drops, 0) + np.maximum(-drops, 0) + (drops < -0.01) * 0.2 + (drops > body.height) * 0.6
    return np.where(drops < -SUNKEN, np.inf, costs)


def ground_in_frame(walk: Walk, frame: Frame) -> list[Region]:
    """The large stretches of ground that a frame shows."""
    width, height = frame.size
    stride = max(round((width * height / FRAME_SAMPLES) ** 0.5), 1)
    # Closer together down the frame, where distant ground is only a few rows deep.
    row_stride, column_stride = max(stride // 3, 1), 3 * stride
    rows, columns = np.mgrid[0:height:row_stride, column_stride // 2 : width : column_stride].reshape(2, -1)
    solid = np.isfinite(frame.depth[rows, columns])
    rays, depths = frame.rays(rows[solid], columns[solid]), frame.depth[rows[solid], columns[solid]]
    points = frame.eye + rays * depths[:, None]
    from_above = (rays[:, 2] < 0) & walk.in_range(points)
    sample_area = row_stride * column_stride * abs(np.linalg.det(np.linalg.inv(frame.to_pixels)))
    areas = sample_area * depths[from_above].astype(float) ** 2 / -rays[from_above, 2]
    spots, samples = _spots_on(walk, points[from_above])

    numbers = np.array([walk.region_of(spot).number for spot in spots.tolist()], int)
    found = []
    for number in np.unique(numbers):
        region, inside = walk.regions[number - 1], numbers == number
        least_area = LEAST_GROUND_AREA if walk.spots["lowest"][spots[inside]].mean() > 0.5 else LEAST_RAISED_AREA
        shows = inside.sum() >= LEAST_SEEN_SAMPLES and areas[samples[inside]].sum() >= LEAST_SEEN_AREA
        if shows and region.area >= least_area:
            found.append(region)
    return found


def middle_of(level: Level) -> np.ndarray:
    """A world point in the thick of the level, whatever strays or ground planes it has."""
    return level.origin + np.median(_sampled_corners(level).mean(axis=1), axis=0)


def richest_region(walk: Walk) -> Region | None:
    """The region beside most of the level's detail: the streets or the rooms, and not a roof, the sea or a cupboard."""
    level, generator = walk.level, np.random.default_rng(0)
    centres = level.origin + _sampled_corners(level).mean(axis=1)
    points = generator.choice(centres, LEVEL_SAMPLES) + generator.normal(0, 1, (LEVEL_SAMPLES, 3)) * (1, 1, 0)
    points = points[np.argsort(np.linalg.norm(points - middle_of(level), axis=1))]
    points = points[walk.in_range(points)]
    spots, owners = walk.spots_at(points)
    positions = walk.positions(spots)
    beside = np.abs(points[owners, 2] - positions[:, 2] - 1) < 1.5
    # A vote for each square metre, however finely it is modelled.
    _, voters = np.unique(np.floor(positions[beside]), axis=0, return_index=True)
    voters = voters[np.argsort(owners[beside][voters])]
    votes = Counter(walk.region_of(spot).number for spot in (spots[beside][voters] if len(voters) else spots).tolist())
    return walk.regions[votes.most_common(1)[0][0] - 1] if votes else None


def _sampled_corners(level: Level) -> np.ndarray:
    return level.positions[level.triangles[:: len(level.triangles) // 20_000 + 1]]


def _spots_on(walk: Walk, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The spots in range that world points lie on, and which points those are."""
    spots, owners = walk.spots_at(points)
    positions = walk.positions(spots)
    on_floor = (np.abs(positions[:, 2] - points[owners, 2]) < 0.25) & walk.in_range(positions)
    return spots[on_floor], owners[on_floor]
