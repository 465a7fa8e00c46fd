"""The pull that the items of one picture have on a searcher's eyes."""

import math
from collections.abc import Sequence

import numpy as np
from numba.extending import register_jitable

from gazecast.maps.compiled import kernel
from gazecast.sim.search.detection import Detection, falloff
from gazecast.sim.search.items import SAMPLED_PIXELS, Item

REJECTING = 3.5
"""Telling a lookalike from a figure takes this many times the cycles that confirm a figure."""

register_jitable(falloff)


class Items:
    """One picture's items, with what is the same for every searcher worked out once.

    Attributes:
        rates: of noticing each, as `Detection.noticing_rate`.
        confirming: the chance of making each out by looking straight at it.
        reporting: the chance of then reporting it, which for a lookalike is a false alarm.
        boxes: the least and the greatest x and y of each.
    """

    def __init__(self, items: Sequence[Item], detection: Detection, ppd: float) -> None:
        self.all, self.detection, self.ppd = items, detection, ppd
        self.indices = {item.key: index for index, item in enumerate(items)}
        self.rates = np.array([detection.noticing_rate(item.appearance) for item in items], float)
        self.confirming = [float(detection.confirming_chance(item.appearance)) for item in items]
        self._points = np.array([item.points for item in items], float).reshape(-1, SAMPLED_PIXELS, 2)
        self.reporting = [
            chance if item.resemblance is None else _mistaking(item, item.resemblance, detection)
            for item, chance in zip(items, self.confirming, strict=True)
        ]
        self.boxes = np.stack([self._points.min(axis=1), self._points.max(axis=1)], axis=1).tolist()
        self._resemblances = np.array([item.resemblance for item in items], float)
        self._totals = np.empty(len(items))

    def off_deg(self, index: int, x: float, y: float) -> float:
        """From a point to the nearest part of an item."""
        return _distance(self._points, index, x, y) / self.ppd

    def noticed(self, rates: np.ndarray, x: float, y: float, share: float, draw: float) -> int | None:
        """The item that a fixation notices first, if any. It has `share` of `rates`, and `draw` is from 0 to 1."""
        power = self.detection.eccentricity_power
        index = _race(self._points, rates, self._resemblances, (x, y, self.ppd), power, share, draw, self._totals)
        return None if index < 0 else index


def _mistaking(item: Item, resemblance: float, detection: Detection) -> float:
    rejecting = float(detection.confirming_chance(item.appearance, times_harder=REJECTING))
    return detection.false_alarms * resemblance * (1 - rejecting)


@kernel
def _distance(points: np.ndarray, index: int, x: float, y: float) -> float:
    least = np.inf
    for point in range(points.shape[1]):
        least = min(least, (points[index, point, 0] - x) ** 2 + (points[index, point, 1] - y) ** 2)
    return math.sqrt(least)


@kernel
def _race(
    points: np.ndarray,
    rates: np.ndarray,
    resemblances: np.ndarray,
    eyes: tuple[float, float, float],
    power: float,
    share: float,
    draw: float,
    totals: np.ndarray,
) -> int:
    """Some item is noticed with the chance 1 - exp(-sum of the rates), and each in proportion to its rate."""
    x, y, ppd = eyes
    total = 0.0
    for index in range(len(rates)):
        if rates[index] > 0:
            rate = share * rates[index] * falloff(_distance(points, index, x, y) / ppd, power)
            # A lookalike that is seen clearly is also seen to be no figure, so its rate levels off.
            total += rate if math.isnan(resemblances[index]) else resemblances[index] * -math.expm1(-rate)
        totals[index] = total
    chance = -math.expm1(-total)
    for index in range(len(rates)):
        if draw * total < chance * totals[index]:
            return index
    return -1
