"""Compares one drawn figure with the frame: its visible pixels, their colours and those of its background."""

from typing import Any

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.contrast import Box
from gazecast.maps.cutouts import CLEAR
from gazecast.maps.lanes import WIDTH, Lanes
from gazecast.render.backdrop import Backdrop
from gazecast.render.rasteriser import CELL, cell_index

Squares = tuple[Lanes, Lanes, Lanes]
NOTHING = 1 << 30, 1 << 30, 0, 0


@kernel
def measure_figure(canvas: np.ndarray, box: Box, backdrop: Backdrop, visible_words: np.ndarray, sighting: Any) -> Box:
    """Fills a word of `visible_words` for each cell and the figure's part of `sighting`. Returns the silhouette."""
    left, top, right, bottom = box
    silhouette = seen = NOTHING
    total_px = visible_px = 0
    depths = lanes.spread(0)
    squares = depths, depths, depths
    for strip in range(left // WIDTH, (right - 1) // WIDTH + 1):
        in_frame = lanes.counting_from(strip * WIDTH) < backdrop.width
        covered_columns = visible_columns = covered_bottom = visible_bottom = 0
        covered_top = visible_top = bottom
        cell = cell_index(box, strip, top)
        for row in range(top, bottom):
            nearness = lanes.load(canvas, cell)
            covered = lanes.to_bits((nearness > 0) & in_frame)
            visible = nearness > lanes.load(backdrop.nearness, (strip * backdrop.height + row) * WIDTH)
            word = lanes.to_bits(visible)
            visible_words[np.uint64(cell) // np.uint64(CELL)] = word
            if covered:
                total_px += lanes.count_bits(covered)
                covered_columns, covered_top, covered_bottom = covered_columns | covered, min(covered_top, row), row + 1
            if word:
                visible_px += lanes.count_bits(word)
                visible_columns, visible_top, visible_bottom = visible_columns | word, min(visible_top, row), row + 1
                depths += lanes.where(visible, 1 / nearness, 0)
                squares = _add_squares(squares, lanes.where(visible, lanes.load(canvas, cell + WIDTH), 0))
            cell += CELL
        silhouette = _grown(silhouette, strip, covered_columns, covered_top, covered_bottom)
        seen = _grown(seen, strip, visible_columns, visible_top, visible_bottom)
    sighting.left, sighting.top, sighting.right, sighting.bottom = seen
    sighting.total_px, sighting.visible_px, sighting.depth = total_px, visible_px, lanes.total(depths) / visible_px
    _store_totals(squares, sighting.figure_squares)
    return silhouette


@kernel
def measure_background(canvas: np.ndarray, box: Box, background: Box, backdrop: Backdrop, sighting: Any) -> None:
    """Fills the background's part of `sighting`, from the pixels in `background` that lie beyond the figure."""
    left, top, right, bottom = background
    figure_nearness, count, zero = lanes.spread(1 / sighting.depth), 0, lanes.spread(0)
    squares = zero, zero, zero
    for strip in range(left // WIDTH, (right - 1) // WIDTH + 1):
        columns = lanes.counting_from(strip * WIDTH)
        limit = lanes.where((columns >= left) & (columns < right), figure_nearness, -1)
        cell = cell_index(box, strip, top)
        for row in range(top, bottom):
            place = (strip * backdrop.height + row) * WIDTH
            beyond = (lanes.load(canvas, cell) == 0) & (lanes.load(backdrop.nearness, place) < limit)
            count += lanes.count_bits(lanes.to_bits(beyond))
            squares = _add_squares(squares, lanes.where(beyond, lanes.load(backdrop.colour, place), 0))
            cell += CELL
    sighting.background_px = count
    _store_totals(squares, sighting.background_squares)


@kernel
def cut_out(canvas: np.ndarray, box: Box, backdrop: Backdrop, sighting: Any, colours: np.ndarray) -> None:
    """Writes the visible colours of a measured figure, row by row across the strips that it touches."""
    first, last = sighting.left // WIDTH, (sighting.right - 1) // WIDTH
    for strip in range(first, last + 1):
        cell = cell_index(box, strip, sighting.top)
        for row in range(sighting.top, sighting.bottom):
            visible = lanes.load(canvas, cell) > lanes.load(backdrop.nearness, (strip * backdrop.height + row) * WIDTH)
            place = ((row - sighting.top) * (last + 1 - first) + strip - first) * WIDTH
            lanes.store(colours, place, lanes.where(visible, lanes.load(canvas, cell + WIDTH), CLEAR))
            cell += CELL


@inlined
def _add_squares(squares: Squares, colours: Lanes) -> Squares:
    red, green, blue = lanes.channel(colours, 0), lanes.channel(colours, 1), lanes.channel(colours, 2)
    return (
        lanes.multiply_add(red, red, squares[0]),
        lanes.multiply_add(green, green, squares[1]),
        lanes.multiply_add(blue, blue, squares[2]),
    )


@inlined
def _store_totals(squares: Squares, totals: np.ndarray) -> None:
    totals[0], totals[1], totals[2] = lanes.total(squares[0]), lanes.total(squares[1]), lanes.total(squares[2])


@inlined
def _grown(box: Box, strip: int, columns: int, top: int, bottom: int) -> Box:
    """Grows a box round the pixels of one strip, whose columns are given as bits."""
    if not columns:
        return box
    left, right = strip * WIDTH + lanes.lowest_bit(columns), strip * WIDTH + lanes.bit_length(columns)
    return min(box[0], left), min(box[1], top), max(box[2], right), max(box[3], bottom)
