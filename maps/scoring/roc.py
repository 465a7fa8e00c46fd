"""The ROC curve of fixated against all other pixels, and the area under it (Jungkunz and Darken, section 3.2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.checks import as_map
from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.errors import InputError

FALSE_POSITIVE_RATES = np.arange(101) / 100
BINS, BLOCK = 1 << 15, 1024


class Ranks(NamedTuple):
    """For each positive, the share of the negatives that are above it, and the share that tie with it."""

    above: np.ndarray
    tied: np.ndarray

    @property
    def area(self) -> float:
        return float(1 - (self.above + self.tied / 2).mean())

    @property
    def hit_rates(self) -> np.ndarray:
        """The curve at `FALSE_POSITIVE_RATES`. It crosses a group of ties in a straight line."""
        beyond = FALSE_POSITIVE_RATES[:, None] - self.above
        return np.divide(beyond, self.tied, out=(beyond >= 0) * 1.0, where=self.tied > 0).clip(0, 1).mean(axis=1)


def auc(values: np.ndarray, x: ArrayLike, y: ArrayLike) -> float:
    """The chance that a fixated pixel is higher in the map than any other pixel, with ties counting half.

    The map is taken as it is: see `blur`. Each point belongs to the nearest pixel, and must be on the map.

    >>> auc(np.array([[0, 1, 2], [3, 4, 4]]), x=[1], y=[1])
    0.9
    """
    values = as_map(values)
    x, y = (np.asarray(axis, float).ravel() for axis in (x, y))
    if not len(x) == len(y) > 0:
        raise InputError(f"An AUC needs at least one point, and as many x as y. There are {len(x)} and {len(y)}.")
    if off := len(x) - len(pixels := nearest_pixels(x, y, values.shape)[0]):
        raise InputError(f"{off:,} of the points are off the map of {values.shape[1]} x {values.shape[0]} pixels.")
    return fixated_ranks(values, pixels).area


def nearest_pixels(x: np.ndarray, y: np.ndarray, shape: tuple[int, ...]) -> tuple[np.ndarray, np.ndarray]:
    """The flat indices of the points that are on the picture, and flags that say which those are."""
    columns, rows = np.rint(x), np.rint(y)
    is_on = (columns >= 0) & (columns < shape[1]) & (rows >= 0) & (rows < shape[0])
    return (rows[is_on] * shape[1] + columns[is_on]).astype(np.intp), is_on


def fixated_ranks(values: np.ndarray, pixels: np.ndarray) -> Ranks:
    """A pixel that was fixated twice counts once."""
    return ranks(values.take(np.unique(pixels)), values.ravel(), are_among_them=True)


def ranks(positives: np.ndarray, others: np.ndarray, *, are_among_them: bool = False) -> Ranks:
    """Sorts the few positives, and only counts the many others between them."""
    levels, which, repeats = np.unique(positives.astype(np.float64), return_inverse=True, return_counts=True)
    counts = np.zeros(2 * len(levels) + 1, np.int64)
    firsts, bins = np.zeros(BINS + 2, np.int32), np.empty(BLOCK, np.uint32)
    if np.isnan(levels[-1]) or not _count(others, levels, firsts, bins, counts):
        raise InputError("The map holds NaN. Replace it with a number, such as the map's lowest.")
    if are_among_them:
        counts[1::2] -= repeats
    if not (total := counts.sum()):
        raise InputError("Every pixel of the map was fixated, so there is nothing to compare them with.")
    return Ranks((total - counts.cumsum()[1::2])[which] / total, counts[1::2][which] / total)


@inlined
def _key(value: float) -> int:
    """Rises with the value, and like its logarithm, so that densities spread over the bins too."""
    bits = int(np.float32(abs(value)).view(np.int32))
    return -bits if value < 0 else bits


@inlined
def _bin(value: float, lowest: int, shift: int) -> np.uint32:
    return np.uint32(min(max(((_key(value) - lowest) >> shift) + 1, 0), BINS))


@inlined
def _slot(value: float, levels: np.ndarray, low: int, high: int) -> int:
    while low < high:
        middle = (low + high) // 2
        if levels[middle] == value:
            return 2 * middle + 1
        low, high = (middle + 1, high) if levels[middle] < value else (low, middle)
    return 2 * low


@kernel
def _count(values: np.ndarray, levels: np.ndarray, firsts: np.ndarray, bins: np.ndarray, counts: np.ndarray) -> bool:
    """Counts the values below level k at 2k, and those equal to it at 2k + 1. False if one is NaN."""
    # Most bins hold no level, so most values need no search. The lowest level, often a far 0, has the first bin.
    lowest, shift = _key(levels[min(1, len(levels) - 1)]), 0
    while (_key(levels[-1]) - lowest) >> shift >= BINS - 1:
        shift += 1
    for level in levels:
        firsts[_bin(level, lowest, shift) + 1] += 1
    for index in range(1, len(firsts)):
        firsts[index] += firsts[index - 1]
    previous, slot = np.nan, 0
    for start in range(0, len(values), len(bins)):
        block, has_nan = values[start : start + len(bins)], False
        for index in range(len(block)):  # Apart from the counting, so that it is vectorised.
            bins[index] = _bin(block[index], lowest, shift)
            has_nan |= block[index] != block[index]
        if has_nan:
            return False
        for index in range(len(block)):
            low, high = firsts[bins[index]], firsts[bins[index] + 1]
            if low == high:
                counts[np.uint32(2 * low)] += 1
                continue
            if block[index] != previous:
                previous, slot = block[index], _slot(block[index], levels, low, high)
            counts[np.uint32(slot)] += 1
    return True
