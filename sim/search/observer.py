"""The scanpaths that Jungkunz and Darken sketch in their section 6."""

import math
from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np
import scipy
from pydantic import Field

from gazecast.maps.checks import as_map, checked_start
from gazecast.maps.compiled import kernel
from gazecast.maps.errors import InputError, expect
from gazecast.maps.settings import Settings
from gazecast.sim.search.likelihood import Likelihood

SHORTEST_MS = 60.0
REACTION_MS = 100.0
"""A new map can neither start a saccade sooner than this, nor change one that is due by then."""
FREE_VIEWING_COST = 1.05
"""The `distance_cost` of people who only look at a picture. Searchers reach farther."""
NEAREST_DEG, MOST_POWER = 0.25, 8.0
"""Added to every distance, and the highest cost that float32 bears."""
MAX_STEP_S = 3600.0

Point = tuple[float, float]
Seed = int | Sequence[int]


class Eyes(Settings):
    """How an observer's eyes move. The defaults give about the saccade lengths and durations of people who search.

    Attributes:
        duration_ms: the usual time until a place has decayed to the worth of another that is as likely.
        duration_spread: the standard deviation of that time's logarithm.
        holding: how much longer a likelier place holds the eyes, for each factor of e over the next.
        distance_cost: a place's likelihood is divided by its distance to this power.
        upright_cost: how many times as far an upward or downward distance counts.
        decay: the share of a fixated place's likelihood that is spent when the eyes leave.
        decay_deg: the sigma of the area that is spent.
        recovery_s: the time in which 63% of that comes back.
        individuality: the standard deviation of the logarithms of `duration_ms` and `distance_cost` between observers.
    """

    duration_ms: float = Field(default=194.0, ge=SHORTEST_MS, title="--eyes duration_ms")
    duration_spread: float = Field(default=0.36, ge=0, le=2, title="--eyes duration_spread")
    holding: float = Field(default=0.06, ge=0, le=10, title="--eyes holding")
    distance_cost: float = Field(default=0.9, ge=0, le=5, title="--eyes distance_cost")
    upright_cost: float = Field(default=2.2, ge=0.1, le=10, title="--eyes upright_cost")
    decay: float = Field(default=0.5, ge=0, le=0.999, title="--eyes decay")
    decay_deg: float = Field(default=0.5, ge=0.05, le=30, title="--eyes decay_deg")
    recovery_s: float = Field(default=5.0, gt=0, title="--eyes recovery_s")
    individuality: float = Field(default=0.25, ge=0, le=1, title="--eyes individuality")


class Fixation(NamedTuple):
    x: float
    y: float
    start_ms: float
    duration_ms: float


class Observer:
    """A pair of eyes that moves as time is stepped, over a map that may change at any moment.

    The next place is drawn from the map, less what recent fixations have spent and less a cost for its distance.
    Meanwhile the fixated place decays, and the eyes leave once the next is worth more. The size of the steps
    changes nothing.

    Args:
        values, ppd: as for `see`.
        start: x and y in pixels; by default the centre.

    Attributes:
        time_ms: since the start.
        pace: how many times as long as the usual observer this one takes.

    >>> observer = Observer(np.ones((300, 480)), seed=1)
    >>> first, *later = observer.step(seconds=2)
    >>> first.x, first.y, len(later) > 3
    (239.5, 149.5, True)
    """

    def __init__(
        self,
        values: np.ndarray | Likelihood,
        ppd: float | None = None,
        *,
        seed: Seed = 0,
        start: Point | None = None,
        eyes: Eyes | None = None,
    ) -> None:
        self.eyes = Eyes() if eyes is None else eyes
        expect(self.eyes, Eyes, "Eyes(...)")
        try:
            self._random = np.random.default_rng(seed)
        except (TypeError, ValueError):
            raise InputError(f"--seed must be a whole number from 0 up, not {seed!r}.") from None
        self._map = values if isinstance(values, Likelihood) else Likelihood(values, ppd)
        self._cells = self._map.cells
        self.pace, thrift = self._random.lognormal(0, self.eyes.individuality, 2).tolist()
        self._power = min(round(thrift, 1) * self.eyes.distance_cost, MOST_POWER)
        self._left, self._unshifted = np.ones_like(self._map.cells), np.zeros(2)
        self._sums = np.empty(self._left.shape[1], np.float32)
        self.time_ms = self._leaves = self._arrives = self._not_before = 0.0
        self._place = checked_start(start, self._map.size)
        self._came_from: Point = self._place
        self._next: Point | None = None
        self._go_to(self._place, 0.0)

    def see(self, values: np.ndarray | Likelihood, ppd: float | None = None) -> None:
        """Takes a new map, of any size, from now on.

        Args:
            ppd: pixels per degree; by default the new map covers the same angle as the last.
        """
        old = self._map
        if not isinstance(values, Likelihood):
            values = Likelihood(values, old.ppd * as_map(values).shape[1] / old.size[0] if ppd is None else ppd)
        self._map, self._cells = values, values.cells
        if values.size != old.size:
            self._move(np.divide(values.size, old.size), np.zeros(2))
        if self._leaves > self.time_ms + REACTION_MS:
            self._next, self._not_before = None, self.time_ms + REACTION_MS
        if values.cells.shape != self._left.shape:
            rows, columns = (
                np.arange(new) * was // new for new, was in zip(values.cells.shape, self._left.shape, strict=True)
            )
            self._left, self._sums = self._left[np.ix_(rows, columns)], np.empty(len(columns), np.float32)

    def shift(self, x: float, y: float) -> None:
        """Says that the world has moved across the map by that many pixels, so that the eyes stay on it."""
        self._move(np.ones(2), np.array([x, y], float))
        self._unshifted += np.divide((y, x), self._map.cell[::-1])
        if (cells := self._unshifted.round()).any():
            self._left = scipy.ndimage.shift(self._left, cells, order=0, cval=1)
            self._unshifted -= cells

    def step(self, seconds: float) -> list[Fixation]:
        """Lets time pass, and returns the fixations that ended in it."""
        if not isinstance(seconds, float | int | np.number) or not 0 <= seconds <= MAX_STEP_S:
            raise InputError(f"A step takes from 0 to {MAX_STEP_S:,.0f} seconds, not {seconds!r}.")
        ended, until = [], self.time_ms + 1000 * seconds
        while True:
            if self._next is None:
                self._next, duration = self._plan()
                self._leaves = max(self._arrives + max(duration, SHORTEST_MS), self._not_before)
            if self._leaves > until:
                break
            ended.append(Fixation(*self._place, self._arrives, self._leaves - self._arrives))
            length_deg = math.dist(self._place, self._next) / self._map.ppd
            self._go_to(self._next, self._leaves + saccade_ms(length_deg))
        self.time_ms = until
        return ended

    @property
    def fixation(self) -> Fixation | None:
        """The one that is going on, with its duration so far; None during a saccade."""
        rested = self.time_ms - self._arrives
        return Fixation(*self._place, self._arrives, rested) if rested >= 0 else None

    @property
    def position(self) -> Point:
        """Where the eyes point now, also during a saccade."""
        if self.time_ms >= self._arrives:
            return self._place
        (x0, y0), (x, y) = self._came_from, self._place
        share = (self.time_ms - self._set_off) / (self._arrives - self._set_off)
        return x0 + share * (x - x0), y0 + share * (y - y0)

    def _move(self, zoom: np.ndarray, shift: np.ndarray) -> None:
        points = np.add((self._came_from, self._place, self._next or self._place), 0.5) * zoom - 0.5 + shift
        self._came_from, self._place, planned = map(tuple, points.clip(0, np.subtract(self._map.size, 1)).tolist())
        self._next = self._next and planned

    def _go_to(self, place: Point, arrives: float) -> None:
        """Chance is drawn once for each fixation, so that a new map changes the plan only as far as it differs."""
        recovered = 1 - math.exp((self._arrives - arrives) / 1000 / self.eyes.recovery_s)
        self._came_from, self._place, self._next = self._place, place, None
        self._set_off, self._arrives = self._leaves, arrives
        self._draws = self._random.random(3).tolist()
        self._usual_ms = self.eyes.duration_ms * self.pace * self._random.lognormal(0, self.eyes.duration_spread)
        self._fresh = float(self._left[self._map.cell_at(*place)])
        (width, height), sigma = self._map.cell, self.eyes.decay_deg * self._map.ppd
        area = (place[0] + 0.5) / width - 0.5, (place[1] + 0.5) / height - 0.5, width / sigma, height / sigma
        _spend(self._left, area, self.eyes.decay, recovered)

    def _plan(self) -> tuple[Point, float]:
        """The next place, and how long after arriving here the eyes leave for it."""
        cells, cell = self._cells, self._map.cell_at(*self._place)
        spacing = self._map.cell[0] / self._map.ppd, self._map.cell[1] / self._map.ppd * self.eyes.upright_cost
        nearness = _nearness(cells.shape, spacing, self._power)
        row, column, there = _draw(cells, self._left, nearness, cell, self._draws[0], self._sums)
        here = float(cells[cell]) * self._fresh
        duration = self._usual_ms * (1 + self.eyes.holding * math.log(here / there))
        return self._map.point_in(row + self._draws[1], column + self._draws[2]), duration


def saccade_ms(length_deg: float) -> float:
    """The main sequence, in Carpenter's usual figures."""
    return 21 + 2.2 * length_deg


@kernel
def _spend(left: np.ndarray, area: tuple[float, float, float, float], decay: float, recovered: float) -> None:
    """`area` is the fixated column and row, and the sigmas that one cell is across and down."""
    x, y, across, down = area
    cells, share = left.reshape(-1), np.float32(recovered)
    for index in range(len(cells)):
        cells[index] += share * (np.float32(1) - cells[index])
    for row in range(max(math.floor(y - 3 / down), 0), min(math.ceil(y + 3 / down) + 1, left.shape[0])):
        for column in range(max(math.floor(x - 3 / across), 0), min(math.ceil(x + 3 / across) + 1, left.shape[1])):
            spent = decay * math.exp(-(((column - x) * across) ** 2 + ((row - y) * down) ** 2) / 2)
            left[row, column] = max(left[row, column] * (1 - spent), 1e-6)


@lru_cache(maxsize=64)
def _nearness(shape: tuple[int, int], spacing: tuple[float, float], power: float) -> np.ndarray:
    """What the cost of distance leaves of a place, for each offset from the middle of twice the grid."""
    rows, columns = np.ogrid[-shape[0] : shape[0], -shape[1] : shape[1]]
    return ((NEAREST_DEG + np.hypot(columns * spacing[0], rows * spacing[1])) ** -power).astype(np.float32)


@kernel
def _draw(
    cells: np.ndarray, left: np.ndarray, nearness: np.ndarray, fixated: tuple[int, int], draw: float, sums: np.ndarray
) -> tuple[int, int, float]:
    """A row and column, with a chance in proportion to their worth, and that worth."""
    rows, columns = cells.shape
    top, first = rows - fixated[0], columns - fixated[1]
    for column in range(columns):
        sums[column] = 0
    for row in range(rows):
        near = nearness[top + row][first:]
        for column in range(columns):
            sums[column] += cells[row, column] * left[row, column] * near[column]
    remaining = 0.0
    for column in range(columns):
        remaining += draw * sums[column]
    column = 0
    while column < columns - 1 and remaining >= sums[column]:
        remaining, column = remaining - sums[column], column + 1
    for row in range(rows):
        worth = cells[row, column] * left[row, column] * nearness[top + row, first + column]
        remaining -= worth
        if remaining < 0:
            break
    return row, column, worth
