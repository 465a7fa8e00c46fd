"""Sums up the colours of a figure and of its surround on a grid, in CIELAB.

The cells follow the figure's size, so the picture's resolution matters little. The pixels that the figure covers are
never read.
"""

import math
from typing import NamedTuple

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.cutouts import CLEAR, Cutouts
from gazecast.maps.lanes import WIDTH

CELLS_A_FIGURE = 4
"""Across the root of its area, which makes a cell as large as a whole figure's head. A cell is at least a pixel."""
LARGEST_CELL_DEG = 1.5
"""A near figure is seen in finer parts."""
MOST_CELLS = 24
"""Along its box, which is large for its area if it shows through many gaps."""
SURROUND_DEG, SURROUND_CELLS = 1.0, (4, 8)
"""How far the surround reaches from the box, and the least and the most cells that this may be."""
BORDER = 2
"""Empty cells all round, which a window may reach into."""
GRID_CELLS = (MOST_CELLS + 1 + 2 * SURROUND_CELLS[1] + 2 * BORDER) ** 2
"""The most that a grid has. Rounding may add a cell to the box."""
SAMPLES_A_CELL, MOST_FIGURE_SAMPLES = 2, 8
"""Of the surround and of the figure, along each side of a cell."""
HUE_WEIGHT = 0.5
"""Of a and b against L. The periphery sees small patches of colour less well than CIELAB says."""
COVER_WEIGHT = 1e-6
"""Of a pixel before the figure, in its background. An edge of the cover would be there without the figure."""

FIGURE, BACKGROUND, SURROUND = 0, 6, 12
"""Where three sets of sums start among a cell's sixteen. The background is the surround behind the figure."""
FILLED, LIGHT, RED, YELLOW, LIGHT_SQUARES, HUE_SQUARES = range(6)
"""Within a set: the share of the cell; L, a and b; L squared; and a squared plus b squared. SURROUND has no squares."""

_ROOT_STEPS = 2**15
_ENCODED = np.arange(256) / 255
_LINEAR = np.where(_ENCODED > 0.04045, ((_ENCODED + 0.055) / 1.055) ** 2.4, _ENCODED / 12.92) * _ROOT_STEPS
_LIGHT = np.arange(_ROOT_STEPS + 2) / _ROOT_STEPS
_ROOTS = np.where(_LIGHT > (6 / 29) ** 3, np.cbrt(_LIGHT), _LIGHT * (29 / 6) ** 2 / 3 + 4 / 29).astype(np.float32)
Colour = tuple[float, float, float]
Tables = tuple[np.ndarray, np.ndarray]
LAB_TABLES: Tables = _LINEAR, _ROOTS
"""sRGB's curve, and CIELAB's cube root."""


class Grid(NamedTuple):
    """`sums` has sixteen float32 for each cell, row by row. `rows` and `columns` include the border."""

    sums: np.ndarray
    rows: int
    columns: int


@kernel
def fill_grid(
    picture: np.ndarray, depth: np.ndarray, cutouts: Cutouts, index: int, ppd: float, tables: Tables, sums: np.ndarray
) -> tuple[int, int]:
    """Returns the rows and columns of a `Grid`. `sums` has room for GRID_CELLS. A depth of NaN is left out."""
    left, top, right, bottom = cutouts.boxes[index]
    area = 0
    for row in range(bottom - top):
        colours = cutouts.colours[_row_start(cutouts, index, row) :]
        for column in range(right - left):
            area += colours[column] != CLEAR
    usual = min(math.sqrt(area) / CELLS_A_FIGURE, LARGEST_CELL_DEG * ppd)
    cell = max(usual, max(right - left, bottom - top) / MOST_CELLS, 1.0)
    margin = BORDER + min(max(round(SURROUND_DEG * ppd / cell), SURROUND_CELLS[0]), SURROUND_CELLS[1])
    grid = Grid(sums, math.ceil((bottom - top) / cell) + 2 * margin, math.ceil((right - left) / cell) + 2 * margin)
    for number in range(grid.rows * grid.columns):
        lanes.store(sums, number * WIDTH, 0)
    _add_figure(cutouts, index, cell, margin, tables, grid)
    _add_surround(picture, depth, cutouts, index, cell, margin, tables, grid)
    return grid.rows, grid.columns


@inlined
def cell_start(grid: Grid, row: int, column: int) -> int:
    return (row * grid.columns + column) * WIDTH


@inlined
def window(grid: Grid, row: int, column: int, side: int, totals: np.ndarray) -> np.ndarray:
    """Fills and returns `totals` with the sums over a square of cells, from its top left one."""
    total = lanes.spread(0)
    for down in range(side):
        for across in range(side):
            total += lanes.load(grid.sums, cell_start(grid, row + down, column + across))
    lanes.store(totals, 0, total)
    return totals


@inlined
def mean_colour(sums: np.ndarray, first: int) -> Colour:
    """Of the set that starts at `first`."""
    share = 1.0 / sums[first + FILLED]
    return share * sums[first + LIGHT], share * sums[first + RED], share * sums[first + YELLOW]


@inlined
def squared_distance(first: Colour, second: Colour) -> float:
    return (first[0] - second[0]) ** 2 + (first[1] - second[1]) ** 2 + (first[2] - second[2]) ** 2


@inlined
def _row_start(cutouts: Cutouts, index: int, row: int) -> int:
    return cutouts.starts[index] + row * cutouts.strides[index]


@inlined
def _lab(red: int, green: int, blue: int, tables: Tables) -> Colour:
    """CIELAB of an sRGB colour, with a and b weighted."""
    linear, roots = tables
    r, g, b = linear[red], linear[green], linear[blue]
    x = roots[np.uint32(0.43395 * r + 0.37621 * g + 0.18984 * b + 0.5)]
    y = roots[np.uint32(0.21267 * r + 0.71516 * g + 0.07217 * b + 0.5)]
    z = roots[np.uint32(0.01776 * r + 0.10948 * g + 0.87276 * b + 0.5)]
    return 116.0 * y - 16, 500 * HUE_WEIGHT * (x - y), 200 * HUE_WEIGHT * (y - z)


@inlined
def _add(sums: np.ndarray, first: int, colour: Colour, weight: float) -> None:
    light, red, yellow = colour
    sums[first + FILLED] += weight
    sums[first + LIGHT] += weight * light
    sums[first + RED] += weight * red
    sums[first + YELLOW] += weight * yellow
    if first != SURROUND:
        sums[first + LIGHT_SQUARES] += weight * light**2
        sums[first + HUE_SQUARES] += weight * (red**2 + yellow**2)


@inlined
def _add_figure(cutouts: Cutouts, index: int, cell: float, margin: int, tables: Tables, grid: Grid) -> None:
    left, top, right, bottom = cutouts.boxes[index]
    step, a_pixel = int(cell / MOST_FIGURE_SAMPLES) + 1, 1 / cell
    for row in range(0, bottom - top, step):
        colours, grid_row = cutouts.colours[_row_start(cutouts, index, row) :], margin + int((row + 0.5) * a_pixel)
        for column in range(0, right - left, step):
            if colours[column] != CLEAR:
                packed = np.uint32(colours[column])
                colour = _lab(packed & 255, packed >> 8 & 255, packed >> 16, tables)
                sums = grid.sums[cell_start(grid, grid_row, margin + int((column + 0.5) * a_pixel)) :]
                _add(sums, FIGURE, colour, (step * a_pixel) ** 2)


@inlined
def _add_surround(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    index: int,
    cell: float,
    margin: int,
    tables: Tables,
    grid: Grid,
) -> None:
    left, top, right, bottom = cutouts.boxes[index]
    samples = min(round(cell), SAMPLES_A_CELL)
    step, weight, own_depth = cell / samples, 1 / samples**2, cutouts.depths[index]
    for down in range(BORDER * samples, (grid.rows - BORDER) * samples):
        row = math.floor(top - margin * cell + (down + 0.5) * step)
        if not 0 <= row < depth.shape[0]:
            continue
        crosses_box, colours, depths = top <= row < bottom, picture[row], depth[row]
        own = cutouts.colours[_row_start(cutouts, index, row - top if crosses_box else 0) :]
        for grid_column in range(BORDER, grid.columns - BORDER):
            sums = grid.sums[cell_start(grid, down // samples, grid_column) :]
            for across in range(grid_column * samples, (grid_column + 1) * samples):
                column = math.floor(left - margin * cell + (across + 0.5) * step)
                is_own = crosses_box and left <= column < right and own[column - left] != CLEAR
                if 0 <= column < len(depths) and not is_own and not math.isnan(depths[column]):
                    colour = _lab(colours[column, 0], colours[column, 1], colours[column, 2], tables)
                    _add(sums, BACKGROUND, colour, weight if depths[column] > own_depth else weight * COVER_WEIGHT)
                    _add(sums, SURROUND, colour, weight)
