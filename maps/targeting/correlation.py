"""Weighted sums over a neighbourhood at every place, which is nearly all the work of filtering and of comparing."""

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.lanes import WIDTH, Lanes

AT_ONCE = 5
"""Sums that share each value read. With two groups of lanes for each, they just fill the registers."""
RUN = 2 * WIDTH


def correlated(
    planes: np.ndarray, taps: np.ndarray, weights: np.ndarray, rows: range, columns: range, constant: float = 0
) -> np.ndarray:
    """float32 (sums, rows, columns): for each row of weights, its sum with the values at the taps from each place.

    Args:
        planes: float32 (count, height, width), with `RUN` spare values after the last that a tap can reach.
        taps: int (n, 3): a plane, and the rows and columns from the place.
        weights: (sums, n).
        constant: what every sum starts from.
    """
    planes = np.ascontiguousarray(planes, np.float32)
    height, pitch = planes.shape[1:]
    starts = (taps + np.array([0, rows.start, columns.start])) @ (height * pitch, pitch, 1)
    blocks, runs = -(-len(weights) // AT_ONCE), -(-len(columns) // RUN)
    if starts.min() < 0 or starts.max() + (len(rows) - 1) * pitch + runs * RUN > planes.size:
        raise IndexError("The taps reach beyond the planes.")
    padded = np.zeros((blocks, AT_ONCE, len(taps)), np.float32)
    padded.reshape(-1, len(taps))[: len(weights)] = weights
    sums = np.empty((blocks, AT_ONCE, len(rows), runs * RUN), np.float32)
    _correlate(planes, starts, padded.transpose(0, 2, 1).copy(), np.float32(constant), sums)
    return sums.reshape(-1, *sums.shape[2:])[: len(weights), :, : len(columns)]


@inlined
def _added(sums: tuple[Lanes, Lanes], weight: float, left: Lanes, right: Lanes) -> tuple[Lanes, Lanes]:
    return lanes.multiply_add(left, weight, sums[0]), lanes.multiply_add(right, weight, sums[1])


@kernel
def _correlate(
    planes: np.ndarray, starts: np.ndarray, weights: np.ndarray, constant: np.float32, sums: np.ndarray
) -> None:
    blocks, _, height, width = sums.shape
    for y in range(height):
        for x in range(0, width, RUN):
            place = y * planes.shape[2] + x
            for block in range(blocks):
                a = b = c = d = e = lanes.spread(constant), lanes.spread(constant)
                for tap in range(len(starts)):
                    index, own = place + starts[tap], weights[block, tap]
                    left, right = lanes.load(planes, index), lanes.load(planes, index + WIDTH)
                    a, b = _added(a, own[0], left, right), _added(b, own[1], left, right)
                    c, d = _added(c, own[2], left, right), _added(d, own[3], left, right)
                    e = _added(e, own[4], left, right)
                index = (block * AT_ONCE * height + y) * width + x
                for left, right in (a, b, c, d, e):
                    lanes.store(sums, index, left)
                    lanes.store(sums, index + WIDTH, right)
                    index += height * width
