"""MultiMatch, after Dewhurst, Nyström, Jarodzka, Foulsham, Johansson and Holmqvist (2012), without simplification."""

import math

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.compiled import kernel
from gazecast.maps.errors import InputError

DIMENSIONS = "shape", "direction", "length", "position", "duration"
FEWEST_FIXATIONS, MOST_FIXATIONS = 3, 5000


def multimatch(first: ArrayLike, second: ArrayLike, size: tuple[float, float]) -> dict[str, float]:
    """How alike two scanpaths are in shape, direction, length, position and duration, each up to 1.

    Each path is (fixations, 3): x, y and duration. `size` is the picture's width and height. A path of fewer than
    three fixations gives NaN.

    >>> path = np.array([(0, 0, 200), (30, 0, 300), (30, 20, 250)])
    >>> multimatch(path, path + (3, 4, 0), size=(40, 30))
    {'shape': 1.0, 'direction': 1.0, 'length': 1.0, 'position': 0.9, 'duration': 1.0}
    """
    paths = [np.asarray(path, float) for path in (first, second)]
    if any(
        path.shape[1:] != (3,) or len(path) > MOST_FIXATIONS or not np.isfinite(path[:, :2]).all() for path in paths
    ):
        raise InputError(f"A scanpath is up to {MOST_FIXATIONS:,} rows of x, y and duration.")
    if min(map(len, paths)) < FEWEST_FIXATIONS:
        return dict.fromkeys(DIMENSIONS, math.nan)
    one, other = (np.ascontiguousarray(path) for path in paths)
    costs, differences = np.empty((len(one) - 1, len(other) - 1)), np.empty((len(DIMENSIONS), len(one) + len(other)))
    count = _differences(one, other, costs, differences)
    ordered, diagonal = np.sort(differences[:, :count]), math.hypot(*size)
    medians = (ordered[:, count // 2] + ordered[:, (count - 1) // 2]) / 2
    medians[np.isnan(ordered[:, -1])] = np.nan
    return dict(zip(DIMENSIONS, (1 - medians / (2 * diagonal, math.pi, diagonal, diagonal, 1)).tolist(), strict=True))


@kernel
def _differences(one: np.ndarray, other: np.ndarray, costs: np.ndarray, differences: np.ndarray) -> int:
    """Pairs the saccades by the cheapest way through the table of their vector differences, and compares each pair."""
    for i in range(costs.shape[0]):
        for j in range(costs.shape[1]):
            across = one[i + 1, 0] - one[i, 0] - (other[j + 1, 0] - other[j, 0])
            down = one[i + 1, 1] - one[i, 1] - (other[j + 1, 1] - other[j, 1])
            before = min(costs[i - 1, j] if i else np.inf, costs[i, j - 1] if j else np.inf)
            before = min(before, costs[i - 1, j - 1]) if i and j else before if i or j else 0.0
            costs[i, j] = before + math.sqrt(across**2 + down**2)
    i, j, count = costs.shape[0] - 1, costs.shape[1] - 1, 0
    while i >= 0 and j >= 0:
        x0, y0 = one[i + 1, 0] - one[i, 0], one[i + 1, 1] - one[i, 1]
        x1, y1 = other[j + 1, 0] - other[j, 0], other[j + 1, 1] - other[j, 1]
        turn, longer = abs(math.atan2(y0, x0) - math.atan2(y1, x1)), max(one[i, 2], other[j, 2])
        differences[0, count] = math.hypot(x0 - x1, y0 - y1)
        differences[1, count] = min(turn, 2 * math.pi - turn)
        differences[2, count] = abs(math.hypot(x0, y0) - math.hypot(x1, y1))
        differences[3, count] = math.hypot(one[i, 0] - other[j, 0], one[i, 1] - other[j, 1])
        differences[4, count] = abs(one[i, 2] - other[j, 2]) / (longer if longer else 1.0)
        count += 1
        if i and j and costs[i - 1, j - 1] <= min(costs[i - 1, j], costs[i, j - 1]):
            i, j = i - 1, j - 1
        elif i and (not j or costs[i - 1, j] <= costs[i, j - 1]):
            i -= 1
        else:
            j -= 1
    return count
