"""How far a colour is from those that a figure's surround has. The constants are judgements."""

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined
from gazecast.maps.lanes import WIDTH
from gazecast.sim.search.colour_grid import GRID_CELLS, SURROUND, Colour, Grid, cell_start, mean_colour

RARE = 0.03
"""The surround lacks a colour if less than this share of it comes near to that."""
NOVELTY_GAIN, LEAST_NOVELTY = 2.0, 0.5
"""A cell's difference counts up to this many times its distance from the surround's colours, beyond the least."""
HALVING_GRAIN = 1.8
"""The grain at which that distance counts half. Any patch of a grainy surround has a few colours that are rare."""
HALVINGS = 6
PALETTE = (GRID_CELLS // WIDTH + 2) * WIDTH
"""Room for a colour for each cell, and for the lanes that end the list."""


@inlined
def list_colours(grid: Grid, palette: np.ndarray, whole: np.ndarray) -> int:
    """Puts L, a and b of the surround's cells in the first three rows of `palette`, and returns how many they are.

    `whole` gets the sums over all cells.
    """
    count, total = 0, lanes.spread(0)
    for number in range(grid.rows * grid.columns):
        cell = grid.sums[cell_start(grid, 0, number) :]
        total += lanes.load(cell, 0)
        if cell[SURROUND]:
            palette[0, count], palette[1, count], palette[2, count] = mean_colour(cell, SURROUND)
            count += 1
    lanes.store(palette, count, np.inf)
    lanes.store(whole, 0, total)
    return count


@inlined
def scale_for(channel_grain: float) -> float:
    """How much distances count in a channel that has this grain."""
    return 1 / (1 + (channel_grain / HALVING_GRAIN) ** 2)


@inlined
def novelty_of(palette: np.ndarray, colours: int, scales: Colour, colour: Colour, difference: float) -> float:
    """What is left of a cell's `difference` from its background, given how near the surround comes to its colour."""
    for first in range(0, colours, WIDTH):
        squared = lanes.spread(0)
        for channel in range(3):
            apart = (lanes.load(palette, channel * PALETTE + first) - colour[channel]) * scales[channel]
            squared += apart * apart
        lanes.store(palette, 3 * PALETTE + first, squared)
    if _is_rare(palette, colours, difference):
        return difference
    low, high = 0.0, difference
    for _ in range(HALVINGS):
        middle = (low + high) / 2
        low, high = (middle, high) if _is_rare(palette, colours, middle) else (low, middle)
    return low


@inlined
def _is_rare(palette: np.ndarray, colours: int, novelty: float) -> bool:
    """Whether a colour, whose squared distances are in the palette's last row, is at least that novel."""
    reach, near = LEAST_NOVELTY + novelty / NOVELTY_GAIN, 0
    for first in range(0, colours, WIDTH):
        near += lanes.count_bits(lanes.to_bits(lanes.load(palette, 3 * PALETTE + first) < reach**2))
    return near <= RARE * colours
