"""Draws one figure as OpenGL would, without OpenGL.

Corners snap to 1/256 of a pixel, and a pixel centre that lies on an edge belongs to the triangle to its right, or
else to the one below it. So the pixels are those that Panda3D gives the reference method.
"""

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.contrast import Box
from gazecast.maps.lanes import WIDTH
from gazecast.render.projection import figure_to_pixels, transform
from gazecast.render.shading import CORNERS, UNSEEN, Light, Vector, field, setting_of, shade

SUBPIXELS = 256
X, Y, NEARNESS, COLOUR, LEFT, TOP, RIGHT, BOTTOM, SLOPE_X, SLOPE_Y, SIDE, PROJECTED = (
    0,
    3,
    6,
    9,
    10,
    11,
    12,
    13,
    14,
    15,
    16,
    17,
)
"""Where each value lies in a block of projected facets. X, Y and NEARNESS have one for each corner."""
CELL = 2 * WIDTH
"""A canvas holds, for each row of each strip of its box, sixteen nearnesses and then sixteen colours."""


@inlined
def cell_index(box: Box, strip: int, row: int) -> int:
    return ((strip - box[0] // WIDTH) * (box[3] - box[1]) + row - box[1]) * CELL


@kernel
def project(
    table: np.ndarray,
    offset: Vector,
    to_pixels: np.ndarray,
    light: Light,
    sunlit: np.ndarray,
    limit: Box,
    projected: np.ndarray,
) -> Box:
    """Fills `projected` (blocks, PROJECTED, WIDTH), and returns the part of `limit` that facets may cover.

    A facet's SIDE is 1 or -1 by its winding in the picture, and 0 if it covers nothing.
    """
    matrix = figure_to_pixels(to_pixels, offset)
    setting = setting_of(table, offset, light, sunlit)
    least_left, least_top = lanes.spread(limit[2]), lanes.spread(limit[3])
    greatest_right, greatest_bottom = lanes.spread(limit[0]), lanes.spread(limit[1])
    for block in range(len(table)):
        first = block * PROJECTED * WIDTH
        x0, y0, near0 = _project_corner(table, block, 0, matrix, projected)
        x1, y1, near1 = _project_corner(table, block, 1, matrix, projected)
        x2, y2, near2 = _project_corner(table, block, 2, matrix, projected)
        left = lanes.maximum(lanes.ceil(lanes.minimum(x0, lanes.minimum(x1, x2))), limit[0])
        top = lanes.maximum(lanes.ceil(lanes.minimum(y0, lanes.minimum(y1, y2))), limit[1])
        right = lanes.minimum(lanes.ceil(lanes.maximum(x0, lanes.maximum(x1, x2))), limit[2])
        bottom = lanes.minimum(lanes.ceil(lanes.maximum(y0, lanes.maximum(y1, y2))), limit[3])
        area = (x1 - x0) * (y2 - y0) - (x2 - x0) * (y1 - y0)
        colour = shade(table, block, setting, light, sunlit)
        drawn = (colour != UNSEEN) & (left < right) & (top < bottom) & (area != 0)
        slope_x = ((near1 - near0) * (y2 - y0) - (near2 - near0) * (y1 - y0)) / area
        slope_y = ((near2 - near0) * (x1 - x0) - (near1 - near0) * (x2 - x0)) / area
        side = lanes.where(drawn, lanes.where(area > 0, 1, -1), 0)
        for number, values in enumerate((colour, left, top, right, bottom, slope_x, slope_y, side)):
            lanes.store(projected, first + (COLOUR + number) * WIDTH, values)
        least_left = lanes.where(drawn, lanes.minimum(left, least_left), least_left)
        least_top = lanes.where(drawn, lanes.minimum(top, least_top), least_top)
        greatest_right = lanes.where(drawn, lanes.maximum(right, greatest_right), greatest_right)
        greatest_bottom = lanes.where(drawn, lanes.maximum(bottom, greatest_bottom), greatest_bottom)
    return (
        int(lanes.least(least_left)),
        int(lanes.least(least_top)),
        int(lanes.greatest(greatest_right)),
        int(lanes.greatest(greatest_bottom)),
    )


@inlined
def _project_corner(table: np.ndarray, block: int, corner: int, matrix: tuple, projected: np.ndarray) -> tuple:
    first = CORNERS + 3 * corner
    x, y, z = field(table, block, first), field(table, block, first + 1), field(table, block, first + 2)
    nearness = 1 / transform(matrix[2], x, y, z)
    column = lanes.rint(transform(matrix[0], x, y, z) * nearness * SUBPIXELS) * (1 / SUBPIXELS)
    row = lanes.rint(transform(matrix[1], x, y, z) * nearness * SUBPIXELS) * (1 / SUBPIXELS)
    for number, values in ((X, column), (Y, row), (NEARNESS, nearness)):
        lanes.store(projected, (block * PROJECTED + number + corner) * WIDTH, values)
    return column, row, nearness


@inlined
def _edge(facet: np.ndarray, start: int, end: int, column: int, row: int) -> tuple[float, float, float]:
    """Steps across and down, and the value at a pixel, of a whole-numbered function that is 0 or more inside.

    Whole numbers keep the test exact in float32.
    """
    x, y, side = np.float64(facet[X + start]), np.float64(facet[Y + start]), np.float64(facet[SIDE]) * SUBPIXELS
    across, down = (y - facet[Y + end]) * side, (facet[X + end] - x) * side
    owns_ties = (across > 0) | ((across == 0) & (down > 0))
    value = across * (column - x) + down * (row - y)
    return across, down, np.floor(value - (0 if owns_ties else 1 / SUBPIXELS))


@kernel
def rasterise(projected: np.ndarray, box: Box, canvas: np.ndarray) -> None:
    """Draws projected facets into a blank canvas for `box`, with a depth test among them."""
    for block in range(len(projected)):
        remaining = lanes.to_bits(lanes.load(projected, (block * PROJECTED + SIDE) * WIDTH) != 0)
        while remaining:
            facet = projected[block, :, np.uint64(lanes.lowest_bit(remaining))]
            remaining &= remaining - 1
            left, top, right, bottom = int(facet[LEFT]), int(facet[TOP]), int(facet[RIGHT]), int(facet[BOTTOM])
            across0, down0, value0 = _edge(facet, 0, 1, left, top)
            across1, down1, value1 = _edge(facet, 1, 2, left, top)
            across2, down2, value2 = _edge(facet, 2, 0, left, top)
            slope_x, slope_y, colour = facet[SLOPE_X], facet[SLOPE_Y], lanes.spread(facet[COLOUR])
            corner_nearness = facet[NEARNESS] + slope_x * (facet[LEFT] - facet[X]) + slope_y * (facet[TOP] - facet[Y])
            for strip in range(left // WIDTH, (right - 1) // WIDTH + 1):
                columns, rows = lanes.counting_from(strip * WIDTH - left), lanes.spread(0)
                edge0 = lanes.multiply_add(columns, across0, value0)
                edge1 = lanes.multiply_add(columns, across1, value1)
                edge2 = lanes.multiply_add(columns, across2, value2)
                top_nearness = lanes.multiply_add(columns, slope_x, corner_nearness)
                cell = cell_index(box, strip, top)
                for _ in range(bottom - top):
                    inside = lanes.minimum(
                        lanes.multiply_add(rows, down0, edge0), lanes.multiply_add(rows, down1, edge1)
                    )
                    inside = lanes.minimum(inside, lanes.multiply_add(rows, down2, edge2))
                    nearness, before = lanes.multiply_add(rows, slope_y, top_nearness), lanes.load(canvas, cell)
                    shows = (inside >= 0) & (nearness > before)
                    lanes.store(canvas, cell, lanes.where(shows, nearness, before))
                    lanes.store(canvas, cell + WIDTH, lanes.where(shows, colour, lanes.load(canvas, cell + WIDTH)))
                    rows += 1
                    cell += CELL
