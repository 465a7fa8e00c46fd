"""How busy a figure's surround is. All measures are in units of CIELAB."""

import math

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.sim.search.colour_grid import BORDER, SURROUND, Colour, Grid, cell_start, mean_colour, window

PATCH = 2
"""Cells a side, which is half of the figure's size. Its neighbours reach as far again, which is the grid's BORDER."""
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


@kernel
def grain(grid: Grid) -> Colour:
    """In L, a and b: how far a cell differs from the next both across and down. Straight edges give none."""
    light = red = yellow = count = 0.0
    for row in range(BORDER, grid.rows - BORDER):
        for column in range(BORDER + row % SKIP, grid.columns - BORDER, SKIP):
            cell = grid.sums[cell_start(grid, row, column) :]
            beside = grid.sums[cell_start(grid, row, column + 1) :]
            below = grid.sums[cell_start(grid, row + 1, column) :]
            if cell[SURROUND] and beside[SURROUND] and below[SURROUND]:
                own = mean_colour(cell, SURROUND)
                across, down = mean_colour(beside, SURROUND), mean_colour(below, SURROUND)
                light += min(abs(across[0] - own[0]), abs(down[0] - own[0]))
                red += min(abs(across[1] - own[1]), abs(down[1] - own[1]))
                yellow += min(abs(across[2] - own[2]), abs(down[2] - own[2]))
                count += 1
    count = max(count, 1.0)
    return light / count, red / count, yellow / count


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
