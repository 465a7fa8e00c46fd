"""How a figure differs from what is seen round it, and how busy that surround is. The constants are judgements.

A figure can differ in three ways. Its colours may be ones that the surround lacks. Its outline may be a stronger edge
than the surround's own blotches have. And its texture may be unlike that of its background.
"""

import math

import numpy as np

from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.cutouts import Cutouts
from gazecast.sim.search.colour_grid import (
    BACKGROUND,
    FIGURE,
    GRID_SIDE,
    LAB_TABLES,
    SUMS,
    SURROUND,
    Tables,
    fill_grid,
    window,
)

RARE = 0.03
"""The surround lacks a colour if less than this share of it comes near to that."""
NOVELTY_GAIN, LEAST_NOVELTY = 2.0, 0.5
"""A cell's difference counts up to this many times its distance from the surround's colours, beyond the least."""
OUTLINE_WEIGHT, OUTLINE_BY_CHANCE = 0.5, 2.5
"""Of an outline against a novel colour, and the multiple of the blotches' contrast that any outline would have."""
TEXTURE_WEIGHT, TEXTURE_BY_CHANCE = 0.6, 0.35
"""Of texture against a novel colour, and the share of the background's by which any patch of it would differ."""
SOLID = 0.6
"""The share of three by three cells that a stout piece of a figure fills. The eye blurs slivers and scraps that fill less."""
OPEN = 0.8
"""The share of what lies beside a part that has to be background for its outline to show fully, unlike in a thicket."""
DISTANT_WEIGHT = 0.01
"""In cells, of the whole background. It stands in where a part of the figure has none beside it."""


def measure_signals(picture: np.ndarray, depth: np.ndarray, cutouts: Cutouts, ppds: np.ndarray) -> np.ndarray:
    """(3, n): signal, clutter and solidity, as in `Appearance`. `ppds` are the pixels per degree at each cut-out."""
    found = np.zeros((len(ppds), 3))
    grid, palette = np.empty((GRID_SIDE, GRID_SIDE, SUMS)), np.empty((4, GRID_SIDE**2), np.float32)
    picture, depth = np.ascontiguousarray(picture), np.ascontiguousarray(depth, np.float32)
    _measure(picture, depth, cutouts, ppds, LAB_TABLES, (grid, palette, np.empty(3)), found)
    return found.T


@kernel
def _measure(
    picture: np.ndarray,
    depth: np.ndarray,
    cutouts: Cutouts,
    ppds: np.ndarray,
    tables: Tables,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray],
    found: np.ndarray,
) -> None:
    whole_grid, palette, by_channel = scratch
    for index in range(len(ppds)):
        rows, columns = fill_grid(picture, depth, cutouts, index, ppds[index], tables, whole_grid)
        grid = whole_grid[: rows + 1, : columns + 1]
        if grid[-1, -1, SURROUND] < 1:
            continue
        novelty, outline, texture = _differences(grid, palette, _list_colours(grid, palette), by_channel)
        outline = OUTLINE_WEIGHT * math.sqrt(max(outline**2 - (OUTLINE_BY_CHANCE * _blotchiness(grid)) ** 2, 0.0))
        found[index, 0] = math.hypot(max(novelty, outline), TEXTURE_WEIGHT * texture)
        # Clutter masks a figure only in the channels in which that differs: orange stands out among grey posts.
        masking = total = 0.0
        for channel in range(3):
            masking += by_channel[channel] * _clutter(grid, channel) ** 2
            total += by_channel[channel]
        found[index, 1] = math.sqrt(masking / total) if total else 0.0
        found[index, 2] = _solidity(grid)


@inlined
def _differences(
    grid: np.ndarray, palette: np.ndarray, colours: int, by_channel: np.ndarray
) -> tuple[float, float, float]:
    """In novel colour, at the outline and in texture. `by_channel` gets the squared differences in L, a and b.

    Pooling fourth powers lets what differs most decide, so that covering a part which blends in gives nothing away.
    """
    distant = DISTANT_WEIGHT / max(grid[-1, -1, BACKGROUND], 1.0)
    novelty = outline = texture = by_channel[0] = by_channel[1] = by_channel[2] = 0.0
    for row in range(grid.shape[0] - 1):
        for column in range(grid.shape[1] - 1):
            filled = window(grid, row, column, 1, FIGURE)
            if filled < 1e-9:
                continue
            own = _colour(grid, row, column, 1, FIGURE)
            of_cell = of_part = of_texture = 0.0
            for channel in range(3):
                part_mean, part_spread = _mean_and_spread(grid, row, column, FIGURE, channel, 0.0)
                mean, spread = _mean_and_spread(grid, row, column, BACKGROUND, channel, distant)
                of_cell += (own[channel] - mean) ** 2
                of_part += (part_mean - mean) ** 2
                of_texture += max(abs(part_spread - spread) - TEXTURE_BY_CHANCE * spread, 0.0) ** 2
                by_channel[channel] += filled * (own[channel] - mean) ** 2
            most = NOVELTY_GAIN * max(_distance_from(palette, colours, own) - LEAST_NOVELTY, 0.0)
            solidity = min(window(grid, row - 1, column - 1, 3, FIGURE) / 9 / SOLID, 1.0)
            weight = filled / grid[-1, -1, FIGURE] * solidity**3
            novelty += weight * min(of_cell, most**2) ** 2
            beside = window(grid, row - 2, column - 2, 5, BACKGROUND), window(grid, row - 2, column - 2, 5, SURROUND)
            openness = min(beside[0] / (beside[1] * OPEN), 1.0) if beside[1] > 1e-6 else 1.0
            outline += weight * openness**4 * of_part**2
            texture += weight * openness**4 * of_texture**2
    return novelty**0.25, outline**0.25, texture**0.25


@inlined
def _solidity(grid: np.ndarray) -> float:
    total = 0.0
    for row in range(grid.shape[0] - 1):
        for column in range(grid.shape[1] - 1):
            total += window(grid, row, column, 1, FIGURE) * window(grid, row - 1, column - 1, 3, FIGURE) / 9
    return min(total / grid[-1, -1, FIGURE] / SOLID, 1.0)


@inlined
def _colour(grid: np.ndarray, row: int, column: int, side: int, first: int) -> tuple[float, float, float]:
    """The mean over a square of cells."""
    share = 1 / window(grid, row, column, side, first)
    return (
        share * window(grid, row, column, side, first + 1),
        share * window(grid, row, column, side, first + 2),
        share * window(grid, row, column, side, first + 3),
    )


@inlined
def _mean_and_spread(
    grid: np.ndarray, row: int, column: int, first: int, channel: int, distant: float
) -> tuple[float, float]:
    """Over the three by three cells round one, with a share `distant` of all cells."""
    counts, values, squares = first, first + 1 + channel, first + 4 + channel
    count = window(grid, row - 1, column - 1, 3, counts) + distant * grid[-1, -1, counts]
    mean = (window(grid, row - 1, column - 1, 3, values) + distant * grid[-1, -1, values]) / count
    square = (window(grid, row - 1, column - 1, 3, squares) + distant * grid[-1, -1, squares]) / count
    return mean, math.sqrt(max(square - mean**2, 0.0))


@inlined
def _list_colours(grid: np.ndarray, palette: np.ndarray) -> int:
    """Puts L, a and b of the surround's cells in the first three rows of `palette`, and returns how many they are."""
    count = 0
    for row in range(grid.shape[0] - 1):
        for column in range(grid.shape[1] - 1):
            if window(grid, row, column, 1, SURROUND) > 1e-6:
                palette[0, count], palette[1, count], palette[2, count] = _colour(grid, row, column, 1, SURROUND)
                count += 1
    return count


@inlined
def _distance_from(palette: np.ndarray, colours: int, colour: tuple[float, float, float]) -> float:
    """Within which the nearest RARE of the palette lies. Its last row holds the least squared distances, in order."""
    least, kept = palette[3], int(RARE * colours) + 1
    for place in range(kept):
        least[place] = np.inf
    for number in range(colours):
        squared = (palette[0, number] - colour[0]) ** 2
        squared += (palette[1, number] - colour[1]) ** 2 + (palette[2, number] - colour[2]) ** 2
        place = kept - 1
        if squared < least[place]:
            while place and least[place - 1] > squared:
                least[place] = least[place - 1]
                place -= 1
            least[place] = squared
    return math.sqrt(least[kept - 1])


@inlined
def _blotchiness(grid: np.ndarray) -> float:
    """How far patches of half the figure's size differ from their neighbours both across and down.

    Straight edges, such as the horizon and door frames, give none.
    """
    total = count = 0.0
    for row in range(2, grid.shape[0] - 4):
        for column in range(2, grid.shape[1] - 4):
            across = _bump(grid, row, column, 0, 2)
            down = _bump(grid, row, column, 2, 0)
            if across >= 0 and down >= 0:
                total += min(across, down)
                count += 1
    return math.sqrt(total / count) if count else 0.0


@inlined
def _bump(grid: np.ndarray, row: int, column: int, down: int, across: int) -> float:
    """The squared difference of a patch from the mean of its two neighbours, or -1 where one is mostly unknown."""
    for side in (-1, 0, 1):
        if window(grid, row + side * down, column + side * across, 2, SURROUND) < 2:
            return -1.0
    middle = _colour(grid, row, column, 2, SURROUND)
    before = _colour(grid, row - down, column - across, 2, SURROUND)
    after = _colour(grid, row + down, column + across, 2, SURROUND)
    squared = 0.0
    for channel in range(3):
        squared += (middle[channel] - (before[channel] + after[channel]) / 2) ** 2
    return squared


@inlined
def _clutter(grid: np.ndarray, channel: int) -> float:
    """The mean difference between patches of half the figure's size and all that lies round each."""
    total = counts = 0.0
    for row in range(grid.shape[0] - 2):
        for column in range(grid.shape[1] - 2):
            count = window(grid, row, column, 2, SURROUND)
            if count > 2:
                patch = window(grid, row, column, 2, SURROUND + 1 + channel) / count
                wide_count = window(grid, row - 2, column - 2, 6, SURROUND)
                wide = window(grid, row - 2, column - 2, 6, SURROUND + 1 + channel) / wide_count
                total += count * abs(patch - wide)
                counts += count
    return total / counts if counts else 0.0
