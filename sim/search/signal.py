"""How a figure differs from what is seen round it, and how busy that surround is. The constants are judgements.

A figure can differ in three ways. Its colours may be ones that the surround lacks. Its outline may be a stronger edge
than the surround's own grain has. And its texture may be unlike that of its background.
"""

import math

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.cutouts import Cutouts
from gazecast.maps.lanes import WIDTH
from gazecast.sim.search.clutter import SKIP, clutter, grain
from gazecast.sim.search.colour_grid import (
    BACKGROUND,
    BORDER,
    FIGURE,
    GRID_CELLS,
    LAB_TABLES,
    SURROUND,
    Colour,
    Grid,
    Tables,
    cell_start,
    fill_grid,
    mean_colour,
    squared_distance,
    window,
)
from gazecast.sim.search.novelty import PALETTE, list_colours, novelty_of, scale_for
from gazecast.sim.search.texture import smoothness, spreads, squared_texture_difference

OUTLINE_WEIGHT, TEXTURE_WEIGHT = 0.7, 0.75
"""Of an outline and of texture, against a novel colour."""
CELLS_BY_CHANCE, WHOLE_BY_CHANCE = 2.6, 1.0
"""The multiples of the grain by which any patch of the surround would differ, cell by cell and as a whole."""
SOLID = 0.6
"""The share of three by three cells that a stout piece of a figure fills. The eye blurs what fills less."""
OPEN = 0.8
"""The share of what lies beside a part that has to be background for its outline to show fully, unlike in a thicket."""
DISTANT_WEIGHT = 0.01
"""In cells, of the whole background. It stands in where a part of the figure has none beside it."""


def measure_signals(picture: np.ndarray, depth: np.ndarray, cutouts: Cutouts, ppds: np.ndarray) -> np.ndarray:
    """(3, n): signal, clutter and solidity, as in `Appearance`. `ppds` are the pixels per degree at each cut-out."""
    found = np.zeros((len(ppds), 3))
    sums, palette = lanes.aligned_zeros(GRID_CELLS * WIDTH), lanes.aligned_zeros(4, PALETTE)
    scratch = sums, palette, lanes.aligned_zeros(3, WIDTH), np.empty((2, 3))
    picture, depth = np.ascontiguousarray(picture), np.ascontiguousarray(depth, np.float32)
    _measure(picture, depth, cutouts, ppds, LAB_TABLES, scratch, found)
    return found.T


@kernel
def _measure(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    ppds: np.ndarray,
    tables: Tables,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    found: np.ndarray,
) -> None:
    sums, palette, totals, edges = scratch
    for index in range(len(ppds)):
        rows, columns = fill_grid(picture, depth, cutouts, index, ppds[index], tables, sums)
        grid = Grid(sums, rows, columns)
        grains = grain(grid, SURROUND, SKIP)
        novelty, texture, solidity, busy_beside = _differences(grid, grains, palette, totals, edges)
        # Smoothness shows only against a background that is busy right beside the figure.
        texture = max(texture, solidity**2 * min(smoothness(grain(grid, FIGURE, 1), grains), busy_beside))
        found[index, 0] = math.hypot(max(novelty, OUTLINE_WEIGHT * _outline(edges, grains)), TEXTURE_WEIGHT * texture)
        found[index, 1] = clutter(grid, (edges[1, 0], edges[1, 1], edges[1, 2]), totals[0])
        found[index, 2] = solidity


@kernel
def _differences(
    grid: Grid, grains: Colour, palette: np.ndarray, totals: np.ndarray, edges: np.ndarray
) -> tuple[float, float, float, float]:
    """The differences in novel colour and in texture, the solidity, and the spread of the background beside the figure.

    The first two pool fourth powers, which lets what differs most decide. So covering a part which blends in gives
    nothing away. `edges` (2, 3) gets the mean and the mean square of the cells' differences in L, a and b.
    """
    near, wide, whole = totals[0], totals[1], totals[2]
    colours = list_colours(grid, palette, whole)
    for channel in range(3):
        edges[0, channel] = edges[1, channel] = 0
    if not whole[FIGURE]:
        return 0.0, 0.0, 0.0, 0.0
    if not colours:  # Figures fill all that is near it, and it shows unless it is black.
        return mean_colour(whole, FIGURE)[0], 0.0, 1.0, 0.0
    scales = scale_for(grains[0]), scale_for(grains[1]), scale_for(grains[2])
    distant = DISTANT_WEIGHT / max(whole[BACKGROUND], 1.0)
    novelty = texture = solidity = busy_beside = 0.0
    for row in range(BORDER, grid.rows - BORDER):
        for column in range(BORDER, grid.columns - BORDER):
            cell = grid.sums[cell_start(grid, row, column) :]
            if not cell[FIGURE]:
                continue
            window(grid, row - 1, column - 1, 3, near)
            window(grid, row - 2, column - 2, 5, wide)
            for number in range(BACKGROUND, SURROUND):
                near[number] += distant * whole[number]
            own, behind = mean_colour(cell, FIGURE), mean_colour(near, BACKGROUND)
            share, stoutness = cell[FIGURE] / whole[FIGURE], near[FIGURE] / 9 / SOLID
            solid = min(stoutness, 1.0)
            openness = min(wide[BACKGROUND] / (wide[SURROUND] * OPEN), 1.0) if wide[SURROUND] else 1.0
            difference = math.sqrt(squared_distance(own, behind))
            novelty += share * solid**3 * novelty_of(palette, colours, scales, own, difference) ** 4
            texture += share * solid**3 * openness**4 * squared_texture_difference(near) ** 2
            solidity += share * stoutness
            busy_beside += share * openness * math.hypot(*spreads(near, BACKGROUND))
            for channel in range(3):
                edge = solid * openness**3 * (own[channel] - behind[channel])
                edges[0, channel] += share * edge
                edges[1, channel] += share * edge**2
    return novelty**0.25, texture**0.25, min(solidity, 1.0), busy_beside


@inlined
def _outline(edges: np.ndarray, grains: Colour) -> float:
    """Each channel counts by how far it exceeds its own grain, cell by cell or as a whole."""
    total = 0.0
    for channel in range(3):
        by_cells = edges[1, channel] - (CELLS_BY_CHANCE * grains[channel]) ** 2
        as_a_whole = edges[0, channel] ** 2 - (WHOLE_BY_CHANCE * grains[channel]) ** 2
        total += max(by_cells, as_a_whole, 0.0)
    return math.sqrt(total)
