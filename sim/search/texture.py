"""How a figure's texture differs from that of its background. The constants are judgements."""

import math

import numpy as np

from gazecast.maps.compiled import inlined
from gazecast.sim.search.colour_grid import (
    BACKGROUND,
    FIGURE,
    HUE_SQUARES,
    LIGHT_SQUARES,
    Colour,
    mean_colour,
    squared_distance,
)

TEXTURE_BY_CHANCE = 0.5
"""The share of a background's spread by which any patch of it would differ."""
SMOOTHER, SMOOTHNESS_GAIN = 0.6, 4.0
"""A figure is smooth below this share of its surround's grain, and that counts this many times as a texture."""
NONE = 0.0, 0.0, 0.0


@inlined
def smoothness(own: Colour, surround: Colour) -> float:
    """The difference in texture of a figure that is much smoother than its surround, as plain clothes are."""
    own_grain, other = math.sqrt(squared_distance(own, NONE)), math.sqrt(squared_distance(surround, NONE))
    return SMOOTHNESS_GAIN * max(SMOOTHER * other - own_grain, 0.0)


@inlined
def squared_texture_difference(sums: np.ndarray) -> float:
    """Between the spreads of the figure and the background in some sums, beyond chance."""
    own, behind = spreads(sums, FIGURE), spreads(sums, BACKGROUND)
    total = 0.0
    for kind in range(2):
        total += max(abs(own[kind] - behind[kind]) - TEXTURE_BY_CHANCE * behind[kind], 0.0) ** 2
    return total


@inlined
def spreads(sums: np.ndarray, first: int) -> tuple[float, float]:
    """The standard deviations of lightness and of hue."""
    light, red, yellow = mean_colour(sums, first)
    of_light = sums[first + LIGHT_SQUARES] / sums[first] - light**2
    of_hue = sums[first + HUE_SQUARES] / sums[first] - red**2 - yellow**2
    return math.sqrt(max(of_light, 0.0)), math.sqrt(max(of_hue, 0.0))
