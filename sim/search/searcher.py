"""An observer who searches: noticing, a saccade, confirmation and a response. In between, the eyes follow a map."""

import math
from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazecast.sim.search.attention import Items
from gazecast.sim.search.likelihood import Likelihood
from gazecast.sim.search.observer import SHORTEST_MS, Eyes, Observer, Point, Seed

ON_ITEM_DEG = 0.75
"""A saccade that lands farther than this from its item is corrected."""
CONFIRMING_DEG = 2.5
"""The farthest from the fixation that a figure can be confirmed."""
CORRECTION_SHARE = 0.65
"""Of a usual fixation, until a corrective saccade starts."""
DOUBT = 2.0
"""How many times `confirm_ms` are added for a figure that can hardly be told from its surround."""
SETTLED_WORTH = 0.1
"""Of the map's mean: the most that the place of an item is worth once it has been found or rejected."""
FORGOTTEN_MS = 3000.0
"""An item that was out of sight for this long is judged anew."""


class Alarm(NamedTuple):
    """A report. `target` is the figure's number, or None for a false alarm, and x and y are on the item."""

    target: int | None
    time_ms: float
    noticed_ms: float
    x: float
    y: float


@dataclass
class _Opinion:
    """`threshold` is drawn once for each item, so that looking again does not roll the dice again."""

    threshold: float
    last_seen_ms: float
    is_reported: bool = False
    is_rejected: bool = False


class Searcher(Observer):
    """Until it is shown any items, it moves its eyes just as an `Observer` of the same seed does.

    Attributes:
        last_report_ms: the time of the latest report that it has decided on, which may be still to come.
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
        self._items: Items | None = None
        self._opinions: dict[Hashable, _Opinion] = {}
        self._attended: Hashable | None = None
        self._alarms: list[Alarm] = []
        self.last_report_ms = self._shown_ms = self._noticed_ms = 0.0
        super().__init__(values, ppd, seed=seed, start=start, eyes=eyes)

    def show(self, items: Items) -> None:
        """Takes the items of the map that it has just been given."""
        if self._items is None:
            self._chance = self._random.spawn(1)[0]
            self._roll()
        self._items, self._rates, self._shown_ms = items, items.rates.copy(), self.time_ms
        for key, opinion in list(self._opinions.items()):
            if key in items.indices:
                opinion.last_seen_ms = self.time_ms
                self._dismiss_if_settled(items, items.indices[key])
            elif self.time_ms - opinion.last_seen_ms >= FORGOTTEN_MS:
                del self._opinions[key]
        if self._attended not in items.indices:
            self._attended = None

    def take_alarms(self) -> list[Alarm]:
        """The reports that it has decided on since this was last called. Their times may be still to come."""
        alarms, self._alarms = self._alarms, []
        return alarms

    def _explore(self) -> tuple[Point, float]:
        """The next place when nothing has been noticed, and how long after arriving here the eyes leave for it."""
        return super()._plan()

    def _go_to(self, place: Point, arrives: float) -> None:
        super()._go_to(place, arrives)
        self._is_pursuing = self._attended is not None
        self._has_judged, self._busy_ms = False, 0.0
        if self._items:
            self._roll()

    def _roll(self) -> None:
        self._noticing_draws = self._chance.random(2).tolist()
        self._landing_errors: list[float] | None = None

    def _plan(self) -> tuple[Point, float]:
        if (items := self._items) is None:
            return self._explore()
        if not self._has_judged:
            self._notice(items, self._noticing_draws[0])
            if self._attended is not None:
                self._judge(items, items.indices[self._attended])
        # While one item is judged, the next can be noticed.
        if self._has_judged:
            self._notice(items, self._noticing_draws[1])
        if self._attended is None:
            place, duration = self._explore()
        else:
            place = self._landing(items, items.indices[self._attended])
            duration = self.eyes.duration_ms * self._slowness * (CORRECTION_SHARE if self._is_pursuing else 1)
        return place, max(duration, self._busy_ms)

    @property
    def _slowness(self) -> float:
        """Of this fixation. People's reactions to a thing vary about half as much as their other fixations do."""
        return math.sqrt(self._usual_ms / self.eyes.duration_ms)

    def _notice(self, items: Items, draw: float) -> None:
        if self._attended is None:
            share = items.detection.first_glance if self._arrives == 0 else 1.0
            index = items.noticed(self._rates, *self._place, share, draw)
            if index is not None:
                self._attended, self._is_pursuing = items.all[index].key, False
                self._noticed_ms = max(self._arrives, self._shown_ms)

    def _judge(self, items: Items, index: int) -> None:
        """Decides about the attended item if it is near enough. The eyes let go of it once they are on it."""
        item, off_deg = items.all[index], items.off_deg(index, *self._place)
        if off_deg > CONFIRMING_DEG:
            return
        if item.key not in self._opinions:
            self._opinions[item.key] = _Opinion(1 - self._chance.random(), self._shown_ms)
        opinion, is_on_it = self._opinions[item.key], off_deg <= ON_ITEM_DEG
        if is_on_it:
            self._attended, self._has_judged = None, True
        if opinion.is_reported:
            return
        if is_on_it:
            self._decide(items, index, opinion.threshold <= items.reporting[index], items.confirming[index])
        elif item.resemblance is None:
            # A plain figure is confirmed from beside it. A doubtful one has to wait for the corrective saccade.
            chance = float(items.detection.confirming_chance(item.appearance, off_deg))
            if opinion.threshold <= chance:
                self._decide(items, index, True, chance)

    def _decide(self, items: Items, index: int, is_reported: bool, certainty: float) -> None:
        """The eyes stay until the decision is made, which takes longer the lower `certainty` is, from 1 to 0."""
        item, detection = items.all[index], items.detection
        taken_ms = detection.confirm_ms * self._slowness * (1 + DOUBT * (1 - certainty))
        decided_ms = max(self._arrives, self._shown_ms) + max(taken_ms, SHORTEST_MS)
        self._has_judged, self._busy_ms = True, decided_ms - self._arrives
        opinion = self._opinions[item.key]
        opinion.is_reported, opinion.is_rejected = is_reported, not is_reported
        self._dismiss_if_settled(items, index)
        if is_reported:
            time_ms = decided_ms + detection.response_ms
            self._alarms.append(Alarm(item.number, time_ms, self._noticed_ms, *item.points[0].tolist()))
            self.last_report_ms = max(self.last_report_ms, time_ms)

    def _dismiss_if_settled(self, items: Items, index: int) -> None:
        """A figure that was rejected draws the eyes again once it shows well enough to be confirmed."""
        opinion = self._opinions[items.all[index].key]
        if opinion.is_reported or (opinion.is_rejected and opinion.threshold > items.reporting[index]):
            self._rates[index] = 0
            (left, top), (right, bottom) = items.boxes[index]
            (first_row, first), (last_row, last) = self._map.cell_at(left, top), self._map.cell_at(right, bottom)
            self._cells = self._cells.copy()
            place = self._cells[max(first_row - 1, 0) : last_row + 2, max(first - 1, 0) : last + 2]
            np.minimum(place, SETTLED_WORTH, out=place)

    def _landing(self, items: Items, index: int) -> Point:
        """Where a saccade to an item ends. It tends to fall short."""
        self._landing_errors = self._landing_errors or self._chance.standard_normal(2).tolist()
        along, aside = (items.detection.saccade_scatter * error for error in self._landing_errors)
        along += items.detection.saccade_gain
        (x, y), (aim_x, aim_y) = self._place, items.all[index].points[0].tolist()
        across, down = aim_x - x, aim_y - y
        width, height = self._map.size
        return (
            min(max(x + along * across - aside * down, 0.0), width - 1.0),
            min(max(y + along * down + aside * across, 0.0), height - 1.0),
        )
