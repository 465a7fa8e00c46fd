"""The angles and sizes at which a target is looked for."""

from typing import NamedTuple

import numpy as np

from gazecast.maps.targeting.settings import TargetingSettings

ANGLE_STEP_DEG, ZOOM_STEP = 18.0, 1.17
"""Fine enough for the coarser scales. The finest takes thirds of these."""


class Pose(NamedTuple):
    """Which view of the target, how far it is turned anticlockwise, and how much it is enlarged."""

    view: int
    angle_deg: float
    zoom: float


def all_poses(view: int, settings: TargetingSettings) -> list[Pose]:
    angles = np.arange(0, 360, ANGLE_STEP_DEG).tolist() if settings.any_angle else [0.0]
    zooms = (1.0, 1 / ZOOM_STEP, ZOOM_STEP) if settings.any_size else (1.0,)
    return [Pose(view, angle, zoom) for zoom in zooms for angle in angles]


def poses_near(pose: Pose, settings: TargetingSettings) -> list[Pose]:
    thirds = 0, -1 / 3, 1 / 3
    return [
        Pose(pose.view, pose.angle_deg + turn * ANGLE_STEP_DEG, pose.zoom * ZOOM_STEP**growth)
        for growth in (thirds if settings.any_size else thirds[:1])
        for turn in (thirds if settings.any_angle else thirds[:1])
    ]
