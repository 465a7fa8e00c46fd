"""Finds the large stretches of open ground that a frame shows."""

from typing import NamedTuple

import numpy as np

from gazecast.scenes.frame import Frame
from gazecast.sim.explorer.walk import Region, Walk

FRAME_SAMPLES = 20_000
LEAST_SEEN_SAMPLES = 4
LEAST_SEEN_AREA, LEAST_AREA, LARGEST_ROOF = 15.0, 40.0, 400.0
"""Square metres."""
SUBJECT_SHARE = 0.1
"""What fills this share of the frame is what the observer is looking at, and is searched even if it is a roof."""


class Ground(NamedTuple):
    open: list[Region]
    roofs: list[Region]


def ground_in_view(walk: Walk, frame: Frame) -> Ground:
    """A roof is a stretch with a floor under it that rises above a larger stretch."""
    points, areas, sample_share = _upward_samples(frame)
    in_range = walk.in_range(points)
    points, areas = points[in_range], areas[in_range]
    spots, samples = walk.spots_at(points)
    positions = walk.positions(spots)
    on_floor = (np.abs(positions[:, 2] - points[samples, 2]) < 0.25) & walk.in_range(positions)
    on_floor &= positions[:, 2] < frame.eye[2]
    spots, areas, heights = spots[on_floor], areas[samples[on_floor]], positions[on_floor, 2]

    numbers = np.array([walk.region_of(spot).number for spot in spots.tolist()], int)
    stretches = [
        (region, seen, np.median(heights[seen]))
        for region in (walk.regions[number - 1] for number in np.unique(numbers))
        if (seen := numbers == region.number).sum() >= LEAST_SEEN_SAMPLES
        and areas[seen].sum() >= LEAST_SEEN_AREA
        and region.area >= LEAST_AREA
    ]
    ground = Ground([], [])
    for region, seen, height in stretches:
        is_roof = (
            region.area < LARGEST_ROOF
            and seen.sum() * sample_share < SUBJECT_SHARE
            and walk.spots["lowest"][spots[seen]].mean() < 0.5
            and any(other.area > region.area and low < height - walk.body.height for other, _, low in stretches)
        )
        (ground.roofs if is_roof else ground.open).append(region)
    return ground


def _upward_samples(frame: Frame) -> tuple[np.ndarray, np.ndarray, float]:
    """World points seen from above, the level area that each stands for, and its share of the frame."""
    width, height = frame.size
    stride = max(round((width * height / FRAME_SAMPLES) ** 0.5), 1)
    # Closer together down the frame, where distant ground is only a few rows deep.
    row_stride, column_stride = max(stride // 3, 1), 3 * stride
    rows, columns = np.mgrid[0:height:row_stride, column_stride // 2 : width : column_stride].reshape(2, -1)
    rays, depths = frame.rays(rows, columns), frame.depth[rows, columns].astype(float)
    from_above = np.isfinite(depths) & (rays[:, 2] < -1e-9)
    rays, depths = rays[from_above], depths[from_above]
    area_at_1_m = row_stride * column_stride / abs(np.linalg.det(frame.to_pixels))
    return frame.eye + rays * depths[:, None], area_at_1_m * depths**2 / -rays[:, 2], 1 / len(rows)
