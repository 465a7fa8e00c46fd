"""Outlines the free-standing things of a person's size in a frame, by its depth."""

import cv2
import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.scenes.frame import Frame
from gazecast.sim.search.items import Pixels

STEP_M, APART_M = 0.15, 0.6
"""A step in depth that makes an outline, and one that parts two things."""
WIDEST_M = 2.0
"""With arms stretched out."""
MEAN_WIDTHS_M, HEIGHTS_M, LEAST_ROWS = (0.15, 0.9), (0.6, 2.3), 7
MOST_OUTLINED = 16


def outlines(frame: Frame) -> list[Pixels]:
    """The pixels of the largest things that stand clear of what lies to either side and above."""
    marks = np.zeros(frame.depth.shape, np.uint8)
    _mark_narrow_runs(frame.depth, WIDEST_M * _focal(frame), np.empty(frame.size[0], np.int64), marks)
    _part_by_depth(frame.depth, marks)
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(marks, connectivity=4)
    is_marked = marks.view(bool)
    areas, heights = stats[:, cv2.CC_STAT_AREA], stats[:, cv2.CC_STAT_HEIGHT]
    sums = np.bincount(numbers[is_marked], frame.depth[is_marked], len(stats))
    pixels_m = sums / np.maximum(areas, 1) / _focal(frame)
    fits = (heights >= LEAST_ROWS) & _within(heights * pixels_m, HEIGHTS_M)
    fits &= _within(areas / np.maximum(heights, 1) * pixels_m, MEAN_WIDTHS_M)
    found = []
    for number in sorted(np.flatnonzero(fits), key=lambda number: -areas[number])[:MOST_OUTLINED]:
        left, top, width, height, _ = stats[number]
        rows, columns = np.nonzero(numbers[top : top + height, left : left + width] == number)
        if _has_a_free_top(frame.depth, top, columns[rows == 0] + left):
            found.append((rows + top, columns + left))
    return found


def _has_a_free_top(depth: np.ndarray, row: int, columns: np.ndarray) -> bool:
    """Otherwise it is a piece of something taller, such as a trunk that leaves cross."""
    return row >= 2 and bool(np.all(depth[row - 2 : row, columns] > depth[row, columns] + STEP_M))


def pixel_m(frame: Frame, pixels: Pixels) -> float:
    """How wide one of them is in the world."""
    return float(frame.depth[pixels].mean()) / _focal(frame)


def _focal(frame: Frame) -> float:
    """The pixels that a metre fills at a depth of one."""
    return float(frame.projection[0, 0] * frame.size[0] / 2)


def _within(values: np.ndarray, ends: tuple[float, float]) -> np.ndarray:
    return (ends[0] <= values) & (values <= ends[1])


@kernel
def _mark_narrow_runs(depth: np.ndarray, widest: float, starts: np.ndarray, marks: np.ndarray) -> None:
    """Marks the pixels of each row between a step towards the eye and a step back. `widest` is in pixels at 1 m.

    `starts` is a stack of the runs that are open, of which a row has fewer than it has pixels.
    """
    for row in range(depth.shape[0]):
        line, open_runs = depth[row], 0
        for column in range(1, len(line)):
            if line[column] < line[column - 1] - STEP_M:
                starts[open_runs] = column
                open_runs += 1
            elif line[column] > line[column - 1] + STEP_M:
                while open_runs:
                    open_runs -= 1
                    start = starts[open_runs]
                    if (column - start) * line[start] <= widest and abs(line[column - 1] - line[start]) < APART_M:
                        for inside in range(start, column):
                            marks[row, inside] = 1
                    # A step back beyond what this run stood before ends that too.
                    if not line[column] > line[start - 1] + STEP_M:
                        break


@kernel
def _part_by_depth(depth: np.ndarray, marks: np.ndarray) -> None:
    """Where two things touch in the picture, clears the farther one's edge."""
    for row in range(1, depth.shape[0]):
        for column in range(1, depth.shape[1]):
            for other in ((row - 1, column), (row, column - 1)):
                if marks[row, column] and marks[other] and not abs(depth[row, column] - depth[other]) < APART_M:
                    marks[other if depth[other] > depth[row, column] else (row, column)] = 0
