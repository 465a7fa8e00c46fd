"""How a figure differs from what is seen round it, and how busy that surround is.

Only the picture as the observer has it counts, and never the pixels that the figure covers. Figure and surround are
summed up on a grid that follows the figure's size, so the picture's resolution matters little.
"""

import math

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.cutouts import CLEAR, Cutouts

CELLS_A_FIGURE = 4
"""Across the root of its area. A cell is at least a pixel."""
MOST_CELLS = 24
"""Along its box, which is large for its area if it shows through many gaps."""
SURROUND_DEG, SURROUND_CELLS = 1.0, (4, 8)
"""How far the surround reaches from the box, and the least and the most cells that this may be."""
SAMPLES_A_CELL = 3
"""Along each side."""
HUE_WEIGHT = 0.5
"""Of a and b against L. The periphery sees small patches of colour less well than CIELAB says."""
SPREAD_WEIGHT, DETAIL_WEIGHT = 0.6, 0.8
"""Of a difference in texture, and of one in a single cell such as a face, against one in the colour of a part."""
BY_CHANCE = 2.2
"""A patch of the surround itself, in the figure's shape, would differ by about this many times the clutter."""
SPREAD_BY_CHANCE = 0.35
"""The same for texture, as a share of the background's."""
COVER_WEIGHT = 0.001
"""Of a pixel before the figure against one behind it. An edge of the cover would be there without the figure."""
DISTANT_WEIGHT = 0.01
"""In cells, of the whole surround. It stands in where a part of the figure has no background beside it."""

FIGURE, BACKGROUND, SURROUND, SUMS = 0, 7, 14, 18
"""Where a cell's sums start: a count; L, a and b; and their squares, which SURROUND lacks."""
GRID_SIDE = MOST_CELLS + 2 * SURROUND_CELLS[1] + 2

_ENCODED = np.arange(256) / 255
_LINEAR = np.where(_ENCODED > 0.04045, ((_ENCODED + 0.055) / 1.055) ** 2.4, _ENCODED / 12.92)
_ROOT_STEPS = 2**15
_LIGHT = np.arange(_ROOT_STEPS + 2) / _ROOT_STEPS
_ROOTS = np.where(_LIGHT > (6 / 29) ** 3, np.cbrt(_LIGHT), _LIGHT * (29 / 6) ** 2 / 3 + 4 / 29).astype(np.float32)
"""CIELAB's cube root."""


def signal_and_clutter(
    picture: np.ndarray, depth: np.ndarray, cutouts: Cutouts, ppds: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Both are (n,), in units of CIELAB. `ppds` are the pixels per degree at each cut-out."""
    found, grid = np.empty((len(ppds), 2)), np.empty((GRID_SIDE, GRID_SIDE, SUMS))
    picture, depth = np.ascontiguousarray(picture), np.ascontiguousarray(depth, np.float32)
    _measure(picture, depth, cutouts, ppds, (_LINEAR * _ROOT_STEPS, _ROOTS), grid, found)
    return found[:, 0], found[:, 1]


@kernel
def _measure(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    ppds: np.ndarray,
    tables: tuple[np.ndarray, np.ndarray],
    whole_grid: np.ndarray,
    found: np.ndarray,
) -> None:
    for index in range(len(ppds)):
        left, top, right, bottom = cutouts.boxes[index]
        area = 0
        for row in range(top, bottom):
            for column in range(left, right):
                area += _own_colour(cutouts, index, row, column) != CLEAR
        cell = max(math.sqrt(area) / CELLS_A_FIGURE, max(right - left, bottom - top) / MOST_CELLS, 1.0)
        margin = min(max(round(SURROUND_DEG * ppds[index] / cell), SURROUND_CELLS[0]), SURROUND_CELLS[1])
        # The first row and column stay 0, for the running totals. With MOST_CELLS, this fits GRID_SIDE.
        rows, columns = math.ceil((bottom - top) / cell), math.ceil((right - left) / cell)
        grid = whole_grid[: rows + 2 * margin + 1, : columns + 2 * margin + 1]
        for row in range(grid.shape[0]):
            for column in range(grid.shape[1]):
                for number in range(SUMS):
                    grid[row, column, number] = 0
        _add_figure(cutouts, index, cell, margin, tables, grid)
        _add_surround(picture, depth, cutouts, index, cell, margin, tables, grid)
        _accumulate(grid)

        signal = clutter = differences = 0.0
        for channel in range(3):
            parts, details, texture = _squared_differences(grid, margin, channel)
            busy = _clutter(grid, channel, 2)
            by_parts = parts - (BY_CHANCE * busy) ** 2
            by_details = DETAIL_WEIGHT**2 * (details - (BY_CHANCE * _clutter(grid, channel, 1)) ** 2)
            signal += max(by_parts, by_details, 0.0) + SPREAD_WEIGHT**2 * texture
            # Clutter masks a figure only in the channels in which that differs: orange stands out among grey posts.
            clutter += details * busy**2
            differences += details
        found[index, 0] = math.sqrt(signal)
        found[index, 1] = math.sqrt(clutter / differences) if differences else 0.0


@inlined
def _own_colour(cutouts: Cutouts, index: int, row: int, column: int) -> float:
    left, top, right, bottom = cutouts.boxes[index]
    if not (left <= column < right and top <= row < bottom):
        return CLEAR
    return cutouts.colours[cutouts.starts[index] + (row - top) * cutouts.strides[index] + column - left]


@inlined
def _lab(red: int, green: int, blue: int, tables: tuple[np.ndarray, np.ndarray]) -> tuple[float, float, float]:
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
def _add_figure(
    cutouts: Cutouts, index: int, cell: float, margin: int, tables: tuple[np.ndarray, np.ndarray], grid: np.ndarray
) -> None:
    """Counts are in cells, here and in the surround."""
    left, top, right, bottom = cutouts.boxes[index]
    for row in range(top, bottom):
        cells = grid[1 + margin + int((row - top + 0.5) / cell - 1e-9)]
        for column in range(left, right):
            packed = int(_own_colour(cutouts, index, row, column))
            if packed != CLEAR:
                colour = _lab(packed & 255, packed >> 8 & 255, packed >> 16, tables)
                _add(cells[1 + margin + int((column - left + 0.5) / cell - 1e-9)], FIGURE, colour, 1 / cell**2)


@inlined
def _add_surround(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    index: int,
    cell: float,
    margin: int,
    tables: tuple[np.ndarray, np.ndarray],
    grid: np.ndarray,
) -> None:
    left, top = cutouts.boxes[index, 0] - margin * cell, cutouts.boxes[index, 1] - margin * cell
    samples = min(round(cell), SAMPLES_A_CELL)
    step, weight = cell / samples, 1 / samples**2
    for down in range((grid.shape[0] - 1) * samples):
        row = math.floor(top + (down + 0.5) * step)
        if not 0 <= row < depth.shape[0]:
            continue
        for grid_column in range(grid.shape[1] - 1):
            sums = grid[1 + down // samples, 1 + grid_column]
            for across in range(grid_column * samples, (grid_column + 1) * samples):
                column = math.floor(left + (across + 0.5) * step)
                if 0 <= column < depth.shape[1] and _own_colour(cutouts, index, row, column) == CLEAR:
                    colour = _lab(picture[row, column, 0], picture[row, column, 1], picture[row, column, 2], tables)
                    is_behind = depth[row, column] > cutouts.depths[index]
                    _add(sums, BACKGROUND, colour, weight if is_behind else weight * COVER_WEIGHT)
                    _add(sums, SURROUND, colour, weight)


@inlined
def _accumulate(grid: np.ndarray) -> None:
    """Makes each cell the total of all above it and to its left, so that any window's sum takes four look-ups."""
    for row in range(1, grid.shape[0]):
        for column in range(1, grid.shape[1]):
            for number in range(SUMS):
                before = grid[row - 1, column, number] - grid[row - 1, column - 1, number]
                grid[row, column, number] += before + grid[row, column - 1, number]


@inlined
def _window(grid: np.ndarray, row: int, column: int, side: int, number: int) -> float:
    """One of the sums over a square of cells, from its top left one."""
    top, left = max(row, 0), max(column, 0)
    bottom, right = min(row + side, grid.shape[0] - 1), min(column + side, grid.shape[1] - 1)
    return grid[bottom, right, number] - grid[top, right, number] - grid[bottom, left, number] + grid[top, left, number]


@inlined
def _mean_and_spread(
    grid: np.ndarray, row: int, column: int, first: int, channel: int, distant: float
) -> tuple[float, float]:
    """Over the three by three cells round one, with a share `distant` of all cells."""
    counts, values, squares = first, first + 1 + channel, first + 4 + channel
    count = _window(grid, row - 1, column - 1, 3, counts) + distant * grid[-1, -1, counts]
    mean = (_window(grid, row - 1, column - 1, 3, values) + distant * grid[-1, -1, values]) / count
    square = (_window(grid, row - 1, column - 1, 3, squares) + distant * grid[-1, -1, squares]) / count
    return mean, math.sqrt(max(square - mean**2, 0.0))


@inlined
def _squared_differences(grid: np.ndarray, margin: int, channel: int) -> tuple[float, float, float]:
    """From the background beside them: of the figure's parts, of its single cells, and of its texture.

    Pooling fourth powers lets what differs most decide, so that covering a part which blends in gives nothing away.
    """
    if grid[-1, -1, BACKGROUND] < 1e-9:
        return 0.0, 0.0, 0.0
    distant = DISTANT_WEIGHT / max(grid[-1, -1, BACKGROUND], 1.0)
    parts = details = texture = 0.0
    for row in range(margin, grid.shape[0] - 1 - margin):
        for column in range(margin, grid.shape[1] - 1 - margin):
            filled = _window(grid, row, column, 1, FIGURE)
            if filled > 1e-9:
                detail = _window(grid, row, column, 1, FIGURE + 1 + channel) / filled
                own_mean, own_spread = _mean_and_spread(grid, row, column, FIGURE, channel, 0.0)
                mean, spread = _mean_and_spread(grid, row, column, BACKGROUND, channel, distant)
                # The eye blurs a sliver into the rest of its cell, which leaves less of its difference.
                weight = filled * min(filled, 1.0) ** 2 / grid[-1, -1, FIGURE]
                parts += weight * (own_mean - mean) ** 4
                details += weight * (detail - mean) ** 4
                texture += weight * max(abs(own_spread - spread) - SPREAD_BY_CHANCE * spread, 0.0) ** 4
    return math.sqrt(parts), math.sqrt(details), math.sqrt(texture)


@inlined
def _clutter(grid: np.ndarray, channel: int, side: int) -> float:
    """The mean difference between the surround's squares of `side` cells and what lies within two cells of each."""
    total = counts = 0.0
    for row in range(grid.shape[0] - side):
        for column in range(grid.shape[1] - side):
            count = _window(grid, row, column, side, SURROUND)
            if count > side**2 / 2:
                square = _window(grid, row, column, side, SURROUND + 1 + channel) / count
                wide_count = _window(grid, row - 2, column - 2, side + 4, SURROUND)
                wide = _window(grid, row - 2, column - 2, side + 4, SURROUND + 1 + channel) / wide_count
                total += count * abs(square - wide)
                counts += count
    return total / counts if counts else 0.0
