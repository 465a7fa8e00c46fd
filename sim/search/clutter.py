"""How busy a figure's surround is. All measures are in units of CIELAB."""

import math

import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.sim.search.colour_grid import BORDER, SURROUND, Colour, Grid, cell_start, mean_colour, window

PATCH = 2
"""Cells a side, which is half of the figure's size. Its neighbours reach as far again, which is the grid's BORDER."""
KNOWN = PATCH**2 / 2
"""A patch with less of the surround in it is mostly the figure, or outside the frame."""
FEWEST_CELLS = 6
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
def grain(grid: Grid, first: int, skip: int) -> Colour:
    """In L, a and b: how far a cell differs from the next both across and down. Straight edges give none.

    It is that of the set of sums at `first`, from every `skip`th cell, and 0 where too few cells touch.
    """
    light = red = yellow = count = 0.0
    for row in range(BORDER, grid.rows - BORDER):
        for column in range(BORDER + row % skip, grid.columns - BORDER, skip):
            cell = grid.sums[cell_start(grid, row, column) :]
            beside = grid.sums[cell_start(grid, row, column + 1) :]
            below = grid.sums[cell_start(grid, row + 1, column) :]
            if cell[first] and beside[first] and below[first]:
                own, across, down = mean_colour(cell, first), mean_colour(beside, first), mean_colour(below, first)
                light += min(abs(across[0] - own[0]), abs(down[0] - own[0]))
                red += min(abs(across[1] - own[1]), abs(down[1] - own[1]))
                yellow += min(abs(across[2] - own[2]), abs(down[2] - own[2]))
                count += 1
    return (light / count, red / count, yellow / count) if count >= FEWEST_CELLS else (0.0, 0.0, 0.0)
