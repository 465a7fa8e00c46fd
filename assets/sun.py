"""Where the sun stands by default, which is also where the town's painted shadows come from."""

import math

import numpy as np

AZIMUTH, ELEVATION = 215.0, 50.0


def towards_sun(azimuth: float = AZIMUTH, elevation: float = ELEVATION) -> np.ndarray:
    """The unit vector at degrees clockwise from +Y and above the horizon."""
    bearing, rise = math.radians(azimuth), math.radians(elevation)
    return np.array([math.cos(rise) * math.sin(bearing), math.cos(rise) * math.cos(bearing), math.sin(rise)])
