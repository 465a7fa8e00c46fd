"""Draws the level from above, a storey at a time: its walls and its waypoints."""

from dataclasses import dataclass

import cv2
import numpy as np

from gazecast.maps.nearest import nearest_marked
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import Waypoints

MAX_STOREYS = 6
STOREY_HEIGHT = 1.8
"""Metres; floors that are closer count as one storey."""
WALL_CUTS = (1.5, (185, 185, 185)), (0.6, (35, 35, 35))
"""Heights above the nearest waypoint at which the level is cut, and the colours of the cuts."""
DOTS_FROM = 7
"""Pixels to a step from which waypoints are dots with links, and below which they are cells."""
SUBPIXEL_BITS = 4


@dataclass(frozen=True)
class Sheet:
    """A rectangle of the plan, from its `low` to its `high` corner, in a picture whose longer side has `pixels`."""

    low: np.ndarray
    high: np.ndarray
    pixels: int

    @classmethod
    def around(cls, points: np.ndarray, pixels: int, aspect: float = 2.5) -> "Sheet":
        """Holds all of the points with a margin, and is at most `aspect` times as long as it is wide."""
        low, high = (np.array([extreme(points[:, axis]) for axis in range(2)]) for extreme in (np.min, np.max))
        half = np.maximum(high - low, (high - low).max() / aspect) * 0.53 + 1.5
        return cls((low + high) / 2 - half, (low + high) / 2 + half, pixels)

    @property
    def scale(self) -> float:
        """Pixels per metre."""
        return self.pixels / float((self.high - self.low).max())

    @property
    def size(self) -> tuple[int, int]:
        width, height = np.rint((self.high - self.low) * self.scale).astype(int).tolist()
        return width, height

    def places(self, points: np.ndarray) -> np.ndarray:
        """(..., 2): the columns and rows of world points."""
        return (points[..., :2] - (self.low[0], self.high[1])) * (self.scale, -self.scale) - 0.5


@dataclass(frozen=True)
class Storey:
    """The rows of the waypoints that lie between two heights."""

    rows: np.ndarray
    low: float
    high: float
    usual: float

    @property
    def label(self) -> str:
        low, high, usual = (f"{round(height, 1) + 0.0:g}" for height in (self.low, self.high, self.usual))
        return f"z = {low} m" if low == high else f"z = {low} to {high} m, median {usual}"


def storeys(waypoints: Waypoints) -> list[Storey]:
    """Splits waypoints by height wherever many lie above others, lowest first."""
    x, y, z = waypoints.points.T
    if not len(z):
        return []
    columns = np.rint(x * 10).astype(np.int64) + (np.rint(y * 10).astype(np.int64) << 32)
    order = np.argsort(columns, kind="stable")
    pairs = np.flatnonzero(np.diff(columns[order]) == 0)
    uppers = np.maximum(z[order[pairs]], z[order[pairs + 1]])
    floors: list[float] = []
    while len(uppers) >= 20 and len(floors) < MAX_STOREYS - 1:
        heights, counts = np.unique(np.round(uppers * 2) / 2, return_counts=True)
        around = np.abs(uppers - heights[counts.argmax()]) <= STOREY_HEIGHT
        if counts.max() >= max(20, 0.35 * around.sum()):  # a floor, and not a slice of a hillside
            floors.append(heights[counts.argmax()])
        uppers = uppers[~around]
    numbers = np.digitize(z, np.sort(floors) - STOREY_HEIGHT / 2)
    groups = (np.flatnonzero(numbers == number) for number in range(len(floors) + 1))
    return [Storey(rows, *np.percentile(z[rows], (0, 100, 50)).tolist()) for rows in groups if len(rows)]


def draw_storeys(
    level: Level, waypoints: Waypoints, shown: list[Storey], sheet: Sheet, colours: np.ndarray, solid: bool = False
) -> list[np.ndarray]:
    """A picture of each storey: uint8 RGB, with each waypoint in its row of `colours`. `solid` draws no dots."""
    vertices = np.column_stack([sheet.places(level.positions + level.origin), level.positions[:, 2] + level.origin[2]])
    corners = vertices.astype(np.float32).take(level.triangles, axis=0)
    return [_draw_storey(corners, waypoints, storey, sheet, colours, solid) for storey in shown]


def _draw_storey(
    corners: np.ndarray, waypoints: Waypoints, storey: Storey, sheet: Sheet, colours: np.ndarray, solid: bool
) -> np.ndarray:
    """`corners` are the level's triangles as column, row and height."""
    width, height = sheet.size
    picture = np.full((height, width, 3), 255, np.uint8)
    columns, rows = np.rint(sheet.places(waypoints.points[storey.rows])).astype(int).T
    on_sheet = (columns >= 0) & (columns < width) & (rows >= 0) & (rows < height)
    if not on_sheet.any():
        return picture
    owners = np.full((height, width), -1, np.int32)
    # Of waypoints above each other, the highest comes first, and so is written last.
    owners[rows[on_sheet][::-1], columns[on_sheet][::-1]] = storey.rows[on_sheet][::-1]
    distances, places = nearest_marked(owners >= 0)
    nearest = owners[owners >= 0][places]

    step = waypoints.step * sheet.scale
    if has_dots := step >= DOTS_FROM and not solid:
        links = waypoints.links[np.isin(waypoints.links, storey.rows[on_sheet]).any(axis=1)]
        _draw_lines(picture, sheet.places(waypoints.points[links]), (200, 205, 210))
    marked = distances <= (0.36 * step if has_dots else 0.55 * step + 0.5)
    picture[marked] = colours[nearest[marked]]

    middles = np.clip((corners[:, 0, :2] + corners[:, 1, :2] + corners[:, 2, :2]) / 3, 0, (width - 1, height - 1))
    floors = waypoints.points[nearest[middles[:, 1].astype(int), middles[:, 0].astype(int)], 2]
    for cut, colour in WALL_CUTS:
        _draw_lines(picture, _section(corners, floors + cut), colour)
    return picture


def _section(corners: np.ndarray, heights: np.ndarray) -> np.ndarray:
    """(n, 2, 2): the segments in which triangles meet a height of their own."""
    above = corners[..., 2] > heights[:, None]
    crossing = above != np.roll(above, -1, axis=1)
    triangles, starts = np.nonzero(crossing)
    start, end = corners[triangles, starts], corners[triangles, (starts + 1) % 3]
    along = (heights[triangles] - start[:, 2]) / (end[:, 2] - start[:, 2])
    return (start[:, :2] + along[:, None] * (end - start)[:, :2]).reshape(-1, 2, 2)


def _draw_lines(picture: np.ndarray, segments: np.ndarray, colour: tuple[int, int, int]) -> None:
    fixed = np.rint(segments.clip(-1e6, 1e6) * (1 << SUBPIXEL_BITS)).astype(np.int32)
    cv2.polylines(picture, list(fixed), False, colour, 1, cv2.LINE_AA, SUBPIXEL_BITS)
