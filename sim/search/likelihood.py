"""A map read as the likelihood of a fixation, on a grid that is coarse enough to draw from quickly."""

import cv2
import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import as_map
from gazecast.maps.errors import InputError

CELL_DEG, MOST_CELLS_A_SIDE = 0.5, 192
ANYWHERE = 0.002
"""The likelihood that every place has besides the map's, as a share of the map's mean."""


class Likelihood:
    """What an `Observer` sees. Making it once saves time when many observers share a map.

    Args:
        values: (height, width), 0 or more. Only their ratios matter.
        ppd: pixels per degree; by default the map is 40 degrees wide.

    Attributes:
        cells: float32, with a mean of about 1.
        cell: a cell's width and height in pixels.
    """

    def __init__(self, values: np.ndarray, ppd: float | None = None) -> None:
        values = as_map(values)
        self.ppd, self.size = pixels_per_degree(values, ppd), (values.shape[1], values.shape[0])
        if not 0 <= values.min() <= (highest := values.max()) < np.inf:
            raise InputError("A map to search by is a likelihood, so its values must be numbers from 0 up.")
        columns, rows = (min(max(round(side / self.ppd / CELL_DEG), 1), side, MOST_CELLS_A_SIDE) for side in self.size)
        cells = cv2.resize(values, (columns, rows), interpolation=cv2.INTER_AREA)
        cells = cells / cells.mean(dtype=float) + ANYWHERE if highest and cells.any() else np.ones_like(cells)
        self.cells, self.cell = cells.astype(np.float32), (self.size[0] / columns, self.size[1] / rows)

    def cell_at(self, x: float, y: float) -> tuple[int, int]:
        """Its row and column."""
        rows, columns = self.cells.shape
        return min(int((y + 0.5) / self.cell[1]), rows - 1), min(int((x + 0.5) / self.cell[0]), columns - 1)

    def point_in(self, row: float, column: float) -> tuple[float, float]:
        """x and y of a place on the grid, whose first cell runs from 0 to 1."""
        x, y = column * self.cell[0] - 0.5, row * self.cell[1] - 0.5
        return min(max(x, 0.0), self.size[0] - 1.0), min(max(y, 0.0), self.size[1] - 1.0)
