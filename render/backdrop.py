"""The frame laid out for comparing figures with it, and the test that culls figures against its z-buffer."""

from typing import NamedTuple

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import kernel
from gazecast.maps.lanes import WIDTH
from gazecast.maps.pixelbank import strips_across
from gazecast.maps.threads import THREADS, in_parallel
from gazecast.render.projection import Candidates
from gazecast.scenes.frame import Frame

TILE_ROWS = 16


class Backdrop(NamedTuple):
    """A frame in strips of 16 columns, so that going down a figure reads memory in order.

    Attributes:
        nearness: (strips, height, WIDTH), 1 over the depth. Unlike depth, it is linear across a triangle's pixels.
        colour: (strips, height, WIDTH), packed.
        farthest: (strips, tiles), the least nearness in each tile of TILE_ROWS rows.
    """

    nearness: np.ndarray
    colour: np.ndarray
    farthest: np.ndarray
    width: int
    height: int


def make_backdrop(frame: Frame) -> Backdrop:
    width, height = frame.size
    strips, tiles = strips_across(0, width), -(-height // TILE_ROWS)
    depth, colour = frame.depth, frame.colour
    if spare := -width % WIDTH:
        depth, colour = np.pad(depth, ((0, 0), (0, spare))), np.pad(colour, ((0, 0), (0, spare), (0, 0)))
    depth, colour = np.ascontiguousarray(depth, np.float32), np.ascontiguousarray(colour)
    nearness, packed = lanes.aligned_zeros(2, strips, height, WIDTH)
    backdrop = Backdrop(nearness, packed, np.empty((strips, tiles), np.float32), width, height)
    shares = np.array_split(np.arange(strips), THREADS)
    list(in_parallel(lambda share: _lay_out(depth, colour, share, backdrop), shares))
    return backdrop


def uncovered(candidates: Candidates, backdrop: Backdrop) -> Candidates:
    """Leaves out the figures whose boxes lie wholly behind the level."""
    keep = np.empty(len(candidates.boxes), bool)
    _test_boxes(candidates.boxes, candidates.nearest, backdrop, keep)
    return candidates.take(np.flatnonzero(keep))


@kernel
def _lay_out(depth: np.ndarray, colour: np.ndarray, strips: np.ndarray, backdrop: Backdrop) -> None:
    height, stride = depth.shape
    for tile in range(backdrop.farthest.shape[1]):
        for strip in strips:
            farthest = lanes.spread(np.inf)
            for row in range(tile * TILE_ROWS, min((tile + 1) * TILE_ROWS, height)):
                source, target = row * stride + strip * WIDTH, (strip * height + row) * WIDTH
                nearness = 1 / lanes.load(depth, source)
                lanes.store(backdrop.nearness, target, nearness)
                lanes.store(backdrop.colour, target, lanes.load_colours(colour, source))
                farthest = lanes.minimum(farthest, nearness)
            backdrop.farthest[strip, tile] = lanes.least(farthest)


@kernel
def _test_boxes(boxes: np.ndarray, nearest: np.ndarray, backdrop: Backdrop, keep: np.ndarray) -> None:
    for index in range(len(boxes)):
        left, top, right, bottom = boxes[index]
        nearness, open_pixels = np.float32(1.00001 / nearest[index]), 0
        for strip in range(left // WIDTH, (right - 1) // WIDTH + 1):
            columns = lanes.counting_from(strip * WIDTH)
            in_box = (columns >= left) & (columns < right)
            for tile in range(top // TILE_ROWS, (bottom - 1) // TILE_ROWS + 1):
                if not open_pixels and backdrop.farthest[strip, tile] < nearness:
                    for row in range(max(tile * TILE_ROWS, top), min((tile + 1) * TILE_ROWS, bottom)):
                        scene = lanes.load(backdrop.nearness, (strip * backdrop.height + row) * WIDTH)
                        open_pixels |= lanes.to_bits(in_box & (scene < nearness))
        keep[index] = open_pixels != 0
