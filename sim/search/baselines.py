"""Simpler searchers to compare with. They see as `Searcher` does, and differ in where they look in between."""

import numpy as np

from gazecast.sim.search.observer import Point
from gazecast.sim.search.searcher import Searcher

RASTER_STEP_DEG = 4.0


class WinnerTakeAll(Searcher):
    """Goes to the highest place that is not spent, however far, as in Itti, Koch and Niebur (1998)."""

    def _explore(self) -> tuple[Point, float]:
        # There, a place that was attended is barred outright for a time.
        is_open = self._left > 1 - self.eyes.decay / 4
        worth = self._cells * (is_open if is_open.any() else self._left)
        row, column = divmod(int(worth.argmax()), worth.shape[1])
        return self._map.point_in(row + 0.5, column + 0.5), self._usual_ms


class Raster(Searcher):
    """Sweeps from left to right, row by row from the top, on a grid whose offset is the observer's own."""

    _offset: list[float] | None = None
    _stops = -1

    def _go_to(self, place: Point, arrives: float) -> None:
        super()._go_to(place, arrives)
        self._stops += 1

    def _explore(self) -> tuple[Point, float]:
        self._offset = self._offset or self._draws[1:]
        columns, rows = (max(round(side / self._map.ppd / RASTER_STEP_DEG), 1) for side in self._map.size)
        row, column = divmod(self._stops % (rows * columns), columns)
        shares = np.add((row, column), self._offset) / (rows, columns)
        return self._map.point_in(*(shares * self._map.cells.shape).tolist()), self._usual_ms


class Random(Searcher):
    """Goes anywhere with the same chance."""

    def _explore(self) -> tuple[Point, float]:
        rows, columns = self._map.cells.shape
        return self._map.point_in(rows * self._draws[1], columns * self._draws[2]), self._usual_ms


SEARCHERS: dict[str, type[Searcher]] = {"guided": Searcher, "wta": WinnerTakeAll, "raster": Raster, "random": Random}
