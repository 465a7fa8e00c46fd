"""How busy a figure's surround is, in patches of half the figure's size. Both measures are in units of CIELAB."""

import math

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.search.colour_grid import BORDER, SURROUND, Colour, Grid, mean_colour, window

PATCH = 2
"""Cells a side. Its neighbours reach as far again, which is the grid's BORDER."""
KNOWN = PATCH**2 / 2
"""A patch with less of the surround in it is mostly the figure, or outside the frame."""
BARS = 0.4
"""How far upright bars, such as trunks and posts, count as blotches. A figure is one itself."""
SKIP = 3
"""Patches overlap, so every third is enough. Each row starts at another."""


@kernel
def clutter(grid: Grid, weights: Colour, totals: np.ndarray) -> float:
    """The mean difference between a patch and all that lies round it, in L, a and b by their `weights`.

    Clutter masks a figure only in the channels in which that differs: orange stands out among grey posts.
    """
    light = red = yellow = count = 0.0
    for row in range(BORDER, grid.rows - BORDER - PATCH + 1):
        for column in range(BORDER + row % SKIP, grid.columns - BORDER - PATCH + 1, SKIP):
            if window(grid, row, column, PATCH, totals)[SURROUND] > KNOWN:
                patch = mean_colour(totals, SURROUND)
                wide = mean_colour(window(grid, row - PATCH, column - PATCH, 3 * PATCH, totals), SURROUND)
                light += abs(patch[0] - wide[0])
                red += abs(patch[1] - wide[1])
                yellow += abs(patch[2] - wide[2])
                count += 1
    all_weights = weights[0] + weights[1] + weights[2]
    if not (count and all_weights):
        return 0.0
    return math.sqrt((weights[0] * light**2 + weights[1] * red**2 + weights[2] * yellow**2) / all_weights) / count


@kernel
def blotchiness(grid: Grid, totals: np.ndarray) -> float:
    """How far a patch differs from its neighbours both across and down. The horizon gives none."""
    total = count = 0.0
    for row in range(BORDER + PATCH, grid.rows - BORDER - 2 * PATCH + 1):
        for column in range(BORDER + PATCH + row % SKIP, grid.columns - BORDER - 2 * PATCH + 1, SKIP):
            across, down = _bump(grid, row, column, 0, PATCH, totals), _bump(grid, row, column, PATCH, 0, totals)
            if across >= 0 and down >= 0:
                total += min(across, down) + BARS * max(across - down, 0.0)
                count += 1
    return math.sqrt(total / count) if count else 0.0


@inlined
def _bump(grid: Grid, row: int, column: int, down: int, across: int, totals: np.ndarray) -> float:
    """The squared difference of a patch from the mean of its two neighbours, or -1 where one is unknown."""
    light = red = yellow = 0.0
    for side in range(-1, 2):
        if window(grid, row + side * down, column + side * across, PATCH, totals)[SURROUND] < KNOWN:
            return -1.0
        colour, weight = mean_colour(totals, SURROUND), -0.5 if side else 1.0
        light += weight * colour[0]
        red += weight * colour[1]
        yellow += weight * colour[2]
    return light**2 + red**2 + yellow**2
