"""One walk through a level, which floods any number of regions and ends as waypoints."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.progress import Progress, silent
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import MAX_WAYPOINTS, Waypoints
from gazecast.sim.explorer.flood import advance
from gazecast.sim.explorer.footing import MAX_STOREYS
from gazecast.sim.explorer.lattice import PAGE, PAGES, ROW_SPACING, SPOT, SPOTS, Lattice, survey_cells
from gazecast.sim.explorer.obstacles import obstacles_of
from gazecast.sim.explorer.thinning import thin
from gazecast.sim.explorer.walker import Walker

SPARE_SPOTS = 100 * MAX_STOREYS
MAX_SPOTS = 4 * MAX_WAYPOINTS + SPARE_SPOTS
MAX_PAGES = 50_000_000
DECIMALS = 4


@dataclass(frozen=True, eq=False)
class Region:
    """All that can be reached from one spot.

    Attributes:
        area: square metres on which the walker's middle can be.
        stopped_at_range: whether it goes on beyond the range.
    """

    number: int
    start: np.ndarray
    area: float
    stopped_at_range: bool


class Walk:
    """Stays within `walker.range` of `centres`, which are (n, 2) world points of the plan."""

    def __init__(self, level: Level, walker: Walker, centres: np.ndarray, progress: Progress = silent) -> None:
        self.level, self.walker, self.body, self._progress = level, walker, walker.body, progress
        self.obstacles = obstacles_of(level)
        self.regions: list[Region] = []
        self._circles = np.column_stack([centres - level.origin[:2], np.full(len(centres), walker.range)])
        self._to_plan = self.body.pace * np.array([[1, 0], [0.5, ROW_SPACING]])

        low = np.maximum(level.bounds[0, :2], centres.min(axis=0) - walker.range) - 1
        high = np.maximum(np.minimum(level.bounds[1, :2], centres.max(axis=0) + walker.range) + 1, low)
        # Whole steps from the world's origin, which fixes the lattice to it.
        steps = np.array([(low[0], high[1]), low, (high[0], low[1]), high]) @ np.linalg.inv(self._to_plan)
        self._first_cell = np.floor(steps.min(axis=0) / walker.paces_per_step) * walker.paces_per_step
        columns, rows = ((steps.max(axis=0) - self._first_cell) // PAGE + 1).astype(int).tolist()
        if columns * rows > MAX_PAGES:
            raise self._too_large()
        x, y = self._first_cell @ self._to_plan - level.origin[:2]
        self.lattice = Lattice(
            corner=(x, y),
            page_numbers=np.zeros((rows, columns), np.int32),
            pages=np.zeros((256, PAGE, PAGE), np.int32),
            spots=np.zeros(
                min(columns * rows * PAGE**2 + SPARE_SPOTS, MAX_SPOTS), SPOT
            ),  # untouched, they cost nothing
            used=np.ones(2, np.int64),
            floors=np.empty((MAX_STOREYS, 2)),
        )

    @property
    def spots(self) -> np.ndarray:
        """The spots surveyed so far, by their numbers. Surveying more may move them."""
        return self.lattice.spots[: self.lattice.used[SPOTS]]

    def positions(self, spots: np.ndarray) -> np.ndarray:
        """(n, 3): where spots are in the world."""
        i, j = self.spots["i"][spots] + self._first_cell[0], self.spots["j"][spots] + self._first_cell[1]
        z = self.spots["z"][spots] + self.level.origin[2]
        positions = np.column_stack([(i + j / 2) * self.body.pace, j * (ROW_SPACING * self.body.pace), z])
        return positions.round(DECIMALS) + 0.0

    def in_range(self, points: np.ndarray) -> np.ndarray:
        inside, (x, y) = np.zeros(len(points), bool), (points[:, :2] - self.level.origin[:2]).T
        for centre_x, centre_y, radius in self._circles:
            if (inside := inside | (np.hypot(x - centre_x, y - centre_y) <= radius)).all():
                break
        return inside

    def spots_at(self, points: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The spots of all storeys in the cell at each world point, and the point that each is for."""
        cells = np.rint(points[:, :2] @ np.linalg.inv(self._to_plan) - self._first_cell).clip(-1, 1 << 30)
        cells, firsts, done = np.ascontiguousarray(cells, np.int64), np.empty(len(points), np.int64), 0
        while (done := done + survey_cells(self.lattice, self.obstacles, self.body, cells[done:], firsts[done:])) < len(
            cells
        ):
            self._grow()
        owners = np.flatnonzero(firsts > 0)
        storeys = [(firsts[owners], owners)]
        while len(storeys[-1][0]):
            spots, owners = storeys[-1]
            more = ~self.spots["lowest"][spots]
            storeys.append((spots[more] + 1, owners[more]))
        spots, owners = map(np.concatenate, zip(*storeys, strict=True))
        return spots, owners

    def region_of(self, spot: int) -> Region:
        """Floods from a spot, unless the walk has been there."""
        if not self.spots["region"][spot]:
            self.spots["region"][spot] = len(self.regions) + 1
            self.regions.append(self._flood(spot))
        return self.regions[self.spots["region"][spot] - 1]

    def waypoints(self, regions: Sequence[Region], notes: Sequence[str] = ()) -> Waypoints:
        kept = np.zeros(len(self.regions) + 1, bool)
        kept[[region.number for region in regions]] = True
        spots, links = thin(self.lattice, kept, self.walker.paces_per_step)
        if len(spots) > MAX_WAYPOINTS:
            raise self._too_large()
        if any(region.stopped_at_range for region in regions):
            notes = [
                *notes,
                f"The walk stopped {self.walker.range:g} m from its start. --range lets it go further, and --no-walk "
                "keeps it off water.",
            ]
        starts = np.array([region.start for region in regions]).reshape(-1, 3)
        return Waypoints(self.positions(spots), links, starts, self.walker.step, tuple(notes))

    def _flood(self, start: int) -> Region:
        frontier, size, stopped = np.array([start], np.int32), 1, False
        while len(frontier):
            reached = np.empty(6 * len(frontier), np.int32)
            done, count, at_range = advance(self.lattice, self.obstacles, self.body, self._circles, frontier, reached)
            if done < len(frontier):
                self._grow()
            frontier, size, stopped = (
                np.concatenate([frontier[done:], reached[:count]]),
                size + count,
                stopped or at_range,
            )
            self._progress("Exploring", int(self.lattice.used[SPOTS]) // self.walker.paces_per_step**2, None)
        area = size * self.body.pace**2 * ROW_SPACING
        return Region(len(self.regions) + 1, self.positions(np.array([start]))[0], area, stopped)

    def _grow(self) -> None:
        if self.lattice.used[SPOTS] > MAX_SPOTS - SPARE_SPOTS:
            raise self._too_large()
        pages, spots = self.lattice.pages, self.lattice.spots
        self.lattice = self.lattice._replace(
            pages=_with_room(pages, self.lattice.used[PAGES]), spots=_with_room(spots, self.lattice.used[SPOTS])
        )

    def _too_large(self) -> InputError:
        return InputError(
            f"Walking {self.level.name} takes more than the limit of {MAX_WAYPOINTS:,} waypoints at the default step. "
            f"Lower --range from {self.walker.range:g} m, keep the starts closer together, keep off open water with "
            "--no-walk, or check the level's --scale."
        )


def _with_room(array: np.ndarray, used: int) -> np.ndarray:
    if used < 0.9 * len(array):
        return array
    larger = np.zeros((2 * len(array), *array.shape[1:]), array.dtype)
    np.copyto(larger[: len(array)].view(np.uint8), array.view(np.uint8))  # as bytes: records copy field by field
    return larger
