"""Finds the things in a frame that could be taken for a figure. The constants here are judgements.

Depth only outlines them. Whether one draws the eye depends on the picture, as for a figure. So this also finds
a person of whom the caller knows nothing, as the overlay needs.
"""

import math
from collections.abc import Mapping, Sequence

import cv2
import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.maps.pyramid import scaled_size
from gazecast.scenes.frame import Frame
from gazecast.sim.search.items import Item, Pixels, items_at

OUTLINING_PIXELS = 480 * 300
"""A larger frame is reduced to this, which is the overlay's size too."""
STEP_M, APART_M = 0.15, 0.6
"""A step in depth that makes an outline, and one that parts two things."""
WIDTHS_M, HEIGHTS_M, LEAST_ROWS = (0.2, 1.3), (0.6, 2.4), 7
MOST_OUTLINED, MOST_LOOKALIKES = 24, 6
HEAD_M, HEAD_BELOW_TOP = 0.21, (0.04, 0.2)
TRUNK_M, TRUNK_BELOW_TOP = 0.48, (0.35, 0.65)
WIDTH_SPREAD = 0.5
"""The standard deviation of the logarithm of those widths."""
BY_SIZE_ALONE, BY_COLOUR_ALONE = 0.1, 0.6
"""The resemblance of anything of a person's size, and of such a thing in a colour that the picture otherwise lacks."""
ODD_HUE = 15.0, 40.0
"""Distances in CIELAB's a and b from all but a fiftieth of the picture, at which a colour starts to be odd, and is."""


def figures_and_lookalikes(
    frame: Frame, figures: Mapping[int, Pixels], likeness: np.ndarray, motion: np.ndarray | None
) -> list[Item]:
    """All the items of a frame, given the pixels of the figures that are known to be in it."""
    known = items_at(frame, figures, motion)
    return known + lookalikes(frame, likeness, motion, known)


def lookalikes(frame: Frame, likeness: np.ndarray, motion: np.ndarray | None, figures: Sequence[Item]) -> list[Item]:
    """Free-standing things of a person's size, where `likeness` says that one can be, other than known `figures`."""
    small = _reduced(frame)
    zoom = np.divide(frame.size, small.size)
    if motion is not None:
        motion = cv2.resize(motion, small.size, interpolation=cv2.INTER_NEAREST_EXACT)
    outlines = {
        number: pixels
        for number, pixels in enumerate(_outlines(small))
        if _could_be_there(_box(pixels, zoom), likeness, figures)
    }
    hues = _hues(small.colour[::8, ::8].reshape(-1, 3))
    found: dict[tuple[float, ...], Item] = {}
    for item, pixels in zip(items_at(small, outlines, motion), outlines.values(), strict=True):
        resemblance = max(BY_SIZE_ALONE, _shape(small, pixels), BY_COLOUR_ALONE * _oddness(small.colour[pixels], hues))
        x, y = item.points[0]
        # Its place in the world, to a metre, tells a watcher that this is the thing that was judged before.
        place = tuple(small.point_at(y, x).round().tolist())
        found.setdefault(place, Item(place, (item.points + 0.5) * zoom - 0.5, item.appearance, resemblance))
    return sorted(found.values(), key=_pull, reverse=True)[:MOST_LOOKALIKES]


def _pull(item: Item) -> float:
    return (item.resemblance or 0) * min(item.appearance.root_area_deg * item.appearance.conspicuity, 2)


def _reduced(frame: Frame) -> Frame:
    size = scaled_size(frame.depth, min(math.sqrt(OUTLINING_PIXELS / frame.depth.size), 1))
    colour = cv2.resize(frame.colour, size, interpolation=cv2.INTER_NEAREST_EXACT)
    depth = cv2.resize(np.asarray(frame.depth, np.float32), size, interpolation=cv2.INTER_NEAREST_EXACT)
    return Frame(colour, depth, frame.view, frame.projection, shown_deg=frame.shown_deg)


def _outlines(frame: Frame) -> list[Pixels]:
    """The pixels of the largest things that stand clear of what lies to either side, and are of a person's size."""
    focal, marks = _focal(frame), np.zeros(frame.depth.shape, np.uint8)
    _mark_narrow_runs(frame.depth, WIDTHS_M[1] * focal, np.empty(frame.size[0], np.int64), marks)
    _, numbers, stats, _ = cv2.connectedComponentsWithStats(marks, connectivity=4)
    found: list[Pixels] = []
    for number in 1 + np.argsort(-stats[1:, cv2.CC_STAT_AREA], kind="stable"):
        left, top, width, height, area = stats[number]
        if len(found) == MOST_OUTLINED or area < LEAST_ROWS:
            break
        if height < LEAST_ROWS:
            continue
        rows, columns = np.nonzero(numbers[top : top + height, left : left + width] == number)
        pixels = rows + top, columns + left
        a_pixel = frame.depth[pixels].mean() / focal
        if WIDTHS_M[0] <= width * a_pixel <= WIDTHS_M[1] and HEIGHTS_M[0] <= height * a_pixel <= HEIGHTS_M[1]:
            found.append(pixels)
    return found


def _focal(frame: Frame) -> float:
    """The pixels that a metre fills at a depth of one."""
    return float(frame.projection[0, 0] * frame.size[0] / 2)


@kernel
def _mark_narrow_runs(depth: np.ndarray, widest: float, starts: np.ndarray, marks: np.ndarray) -> None:
    """Marks the pixels of each row between a step towards the eye and a step back. `widest` is in pixels at 1 m."""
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
    for row in range(1, depth.shape[0]):
        for column in range(1, depth.shape[1]):
            for other in ((row - 1, column), (row, column - 1)):
                if marks[row, column] and marks[other] and not abs(depth[row, column] - depth[other]) < APART_M:
                    marks[other if depth[other] > depth[row, column] else (row, column)] = 0


def _box(pixels: Pixels, zoom: np.ndarray) -> np.ndarray:
    """(2, 2): the least and the greatest x and y in the whole frame."""
    rows, columns = pixels
    return np.array([(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)]) * zoom


def _could_be_there(box: np.ndarray, likeness: np.ndarray, figures: Sequence[Item]) -> bool:
    if any(((box[0] - 1 <= figure.points) & (figure.points <= box[1])).all(axis=1).mean() > 0.3 for figure in figures):
        return False
    # The thing itself hides the placements behind it, so those beside it count.
    (left, top), (right, bottom) = box.astype(int)
    width = right - left
    return bool(likeness[top:bottom, max(left - width, 0) : right + width].any())


def _shape(frame: Frame, pixels: Pixels) -> float:
    """Near 1 for a head over shoulders, in any clothes and any posture but lying down."""
    a_pixel = frame.depth[pixels].mean() / _focal(frame)
    widths = np.bincount(pixels[0] - pixels[0].min()) * a_pixel
    middles = (np.arange(len(widths)) + 0.5) * a_pixel
    head, trunk = (
        np.interp(np.linspace(*span, 5), middles, widths).mean() for span in (HEAD_BELOW_TOP, TRUNK_BELOW_TOP)
    )
    # Each width is known only to a pixel.
    errors = [
        max(abs(math.log(width / usual)) - math.log1p(a_pixel / usual) / 2, 0)
        for width, usual in ((head, HEAD_M), (trunk, TRUNK_M))
    ]
    narrows = np.interp(trunk / head, (1.1, 1.5), (0, 1))
    return float(narrows * math.exp(-((math.hypot(*errors) / WIDTH_SPREAD) ** 4)))


def _hues(colours: np.ndarray) -> np.ndarray:
    """(n, 2): CIELAB's a and b."""
    return cv2.cvtColor(colours[None].astype(np.uint8), cv2.COLOR_RGB2Lab)[0, :, 1:].astype(float)


def _oddness(colours: np.ndarray, others: np.ndarray) -> float:
    distances = np.linalg.norm(others - _hues(colours).mean(axis=0), axis=1)
    nearest = np.partition(distances, len(distances) // 50)[len(distances) // 50]
    return float(np.interp(nearest, ODD_HUE, (0, 1)))
