"""Sums up the colours of a figure and of its surround on a grid, in CIELAB.

The cells follow the figure's size, so the picture's resolution matters little. The pixels that the figure covers are
never read.
"""

import math

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.cutouts import CLEAR, Cutouts

CELLS_A_FIGURE = 4
"""Across the root of its area, which makes a cell as large as a whole figure's head. A cell is at least a pixel."""
MOST_CELLS = 24
"""Along its box, which is large for its area if it shows through many gaps."""
SURROUND_DEG, SURROUND_CELLS = 1.0, (4, 8)
"""How far the surround reaches from the box, and the least and the most cells that this may be."""
GRID_SIDE = MOST_CELLS + 1 + 2 * SURROUND_CELLS[1] + 1
"""Rounding may add a cell to the box, and the first row and column are 0."""
SAMPLES_A_CELL = 3
"""Of the surround, along each side."""
HUE_WEIGHT = 0.5
"""Of a and b against L. The periphery sees small patches of colour less well than CIELAB says."""
COVER_WEIGHT = 0.001
"""Of a pixel before the figure, in its background. An edge of the cover would be there without the figure."""

FIGURE, BACKGROUND, SURROUND, SUMS = 0, 7, 14, 18
"""Where a cell's sums start: its share that is filled; L, a and b; and their squares, which SURROUND lacks."""

_ROOT_STEPS = 2**15
_ENCODED = np.arange(256) / 255
_LINEAR = np.where(_ENCODED > 0.04045, ((_ENCODED + 0.055) / 1.055) ** 2.4, _ENCODED / 12.92) * _ROOT_STEPS
_LIGHT = np.arange(_ROOT_STEPS + 2) / _ROOT_STEPS
_ROOTS = np.where(_LIGHT > (6 / 29) ** 3, np.cbrt(_LIGHT), _LIGHT * (29 / 6) ** 2 / 3 + 4 / 29).astype(np.float32)
Tables = tuple[np.ndarray, np.ndarray]
LAB_TABLES: Tables = _LINEAR, _ROOTS
"""sRGB's curve, and CIELAB's cube root."""


@kernel
def fill_grid(
    picture: np.ndarray, depth: np.ndarray, cutouts: Cutouts, index: int, ppd: float, tables: Tables, grid: np.ndarray
) -> tuple[int, int]:
    """Fills the top left of `grid` (GRID_SIDE, GRID_SIDE, SUMS) for `window`. Returns the rows and columns used."""
    left, top, right, bottom = cutouts.boxes[index]
    area = 0
    for row in range(top, bottom):
        for column in range(left, right):
            area += _own_colour(cutouts, index, row, column) != CLEAR
    cell = max(math.sqrt(area) / CELLS_A_FIGURE, max(right - left, bottom - top) / MOST_CELLS, 1.0)
    margin = min(max(round(SURROUND_DEG * ppd / cell), SURROUND_CELLS[0]), SURROUND_CELLS[1])
    rows, columns = math.ceil((bottom - top) / cell) + 2 * margin, math.ceil((right - left) / cell) + 2 * margin
    for row in range(rows + 1):
        for column in range(columns + 1):
            for number in range(SUMS):
                grid[row, column, number] = 0
    _add_figure(cutouts, index, cell, margin, tables, grid)
    _add_surround(picture, depth, cutouts, index, cell, margin, (rows, columns), tables, grid)
    # Each cell becomes the total of all above it and to its left, so that any window takes four look-ups.
    for row in range(1, rows + 1):
        for column in range(1, columns + 1):
            for number in range(SUMS):
                before = grid[row - 1, column, number] - grid[row - 1, column - 1, number]
                grid[row, column, number] += before + grid[row, column - 1, number]
    return rows, columns


@inlined
def window(grid: np.ndarray, row: int, column: int, side: int, number: int) -> float:
    """One of the sums over a square of cells, from its top left one. `grid` is cut to the part that was filled."""
    top, left = max(row, 0), max(column, 0)
    bottom, right = min(row + side, grid.shape[0] - 1), min(column + side, grid.shape[1] - 1)
    return grid[bottom, right, number] - grid[top, right, number] - grid[bottom, left, number] + grid[top, left, number]


@inlined
def _own_colour(cutouts: Cutouts, index: int, row: int, column: int) -> float:
    left, top, right, bottom = cutouts.boxes[index]
    if not (left <= column < right and top <= row < bottom):
        return CLEAR
    return cutouts.colours[cutouts.starts[index] + (row - top) * cutouts.strides[index] + column - left]


@inlined
def _lab(red: int, green: int, blue: int, tables: Tables) -> tuple[float, float, float]:
    """CIELAB of an sRGB colour, with a and b weighted."""
    linear, roots = tables
    r, g, b = linear[red], linear[green], linear[blue]
    x = roots[int(0.43395 * r + 0.37621 * g + 0.18984 * b + 0.5)]
    y = roots[int(0.21267 * r + 0.71516 * g + 0.07217 * b + 0.5)]
    z = roots[int(0.01776 * r + 0.10948 * g + 0.87276 * b + 0.5)]
    return 116 * y - 16, 500 * HUE_WEIGHT * (x - y), 200 * HUE_WEIGHT * (y - z)


@inlined
def _add(sums: np.ndarray, first: int, colour: tuple[float, float, float], weight: float) -> None:
    sums[first] += weight
    for channel in range(3):
        sums[first + 1 + channel] += weight * colour[channel]
        if first != SURROUND:
            sums[first + 4 + channel] += weight * colour[channel] ** 2


@inlined
def _add_figure(cutouts: Cutouts, index: int, cell: float, margin: int, tables: Tables, grid: np.ndarray) -> None:
    left, top, right, bottom = cutouts.boxes[index]
    for row in range(top, bottom):
        cells = grid[1 + margin + int((row - top + 0.5) / cell)]
        for column in range(left, right):
            packed = int(_own_colour(cutouts, index, row, column))
            if packed != CLEAR:
                colour = _lab(packed & 255, packed >> 8 & 255, packed >> 16, tables)
                _add(cells[1 + margin + int((column - left + 0.5) / cell)], FIGURE, colour, 1 / cell**2)


@inlined
def _add_surround(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    index: int,
    cell: float,
    margin: int,
    shape: tuple[int, int],
    tables: Tables,
    grid: np.ndarray,
) -> None:
    left, top = cutouts.boxes[index, 0] - margin * cell, cutouts.boxes[index, 1] - margin * cell
    samples = min(round(cell), SAMPLES_A_CELL)
    step, weight = cell / samples, 1 / samples**2
    for down in range(shape[0] * samples):
        row = math.floor(top + (down + 0.5) * step)
        if not 0 <= row < depth.shape[0]:
            continue
        for grid_column in range(shape[1]):
            sums = grid[1 + down // samples, 1 + grid_column]
            for across in range(grid_column * samples, (grid_column + 1) * samples):
                column = math.floor(left + (across + 0.5) * step)
                if 0 <= column < depth.shape[1] and _own_colour(cutouts, index, row, column) == CLEAR:
                    colour = _lab(picture[row, column, 0], picture[row, column, 1], picture[row, column, 2], tables)
                    is_behind = depth[row, column] > cutouts.depths[index]
                    _add(sums, BACKGROUND, colour, weight if is_behind else weight * COVER_WEIGHT)
                    _add(sums, SURROUND, colour, weight)
