"""Finds the things in a frame that could be taken for a figure.

Depth only outlines them. Whether one draws the eye depends on the picture, as for a figure. So this also finds
a person of whom the caller knows nothing, as the overlay needs.
"""

import math
from collections.abc import Hashable, Mapping, Sequence

import cv2
import numpy as np

from gazecast.maps.pyramid import scaled_size
from gazecast.scenes.frame import Frame
from gazecast.sim.search.items import Item, Pixels, items_at
from gazecast.sim.search.outlines import outlines
from gazecast.sim.search.resemblance import Resemblance

OUTLINING_PIXELS = 480 * 300
"""A larger frame is reduced to this, which is the overlay's size too."""
MOST_LOOKALIKES = 6
SAME_THING = 0.3
"""An outline whose box holds this share of a known figure is that figure."""


def figures_and_lookalikes(
    frame: Frame, figures: Mapping[int, Pixels], likeness: np.ndarray, motion: np.ndarray | None
) -> list[Item]:
    """All the items of a frame, given the pixels of the figures that are known to be in it."""
    known = items_at(frame, figures, motion)
    return known + _lookalikes(frame, likeness, motion, known)


def _lookalikes(frame: Frame, likeness: np.ndarray, motion: np.ndarray | None, figures: Sequence[Item]) -> list[Item]:
    size = scaled_size(frame.depth, min(math.sqrt(OUTLINING_PIXELS / frame.depth.size), 1))

    def reduced(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, size, interpolation=cv2.INTER_NEAREST_EXACT)

    depth, zoom = reduced(np.asarray(frame.depth, np.float32)), np.divide(frame.size, size)
    small = Frame(reduced(frame.colour), depth, frame.view, frame.projection, shown_deg=frame.shown_deg)
    things = [pixels for pixels in outlines(small) if _could_be_another(_box(pixels) * zoom, likeness, figures)]
    if not things:
        return []
    resemblance, found = Resemblance(small), dict[Hashable, Item]()
    measured = items_at(small, dict(enumerate(things)), None if motion is None else reduced(motion))
    for item, pixels in zip(measured, things, strict=True):
        x, y = item.points[0]
        # Its place in the world, to a metre, tells a watcher that this is the thing that was judged before.
        place = tuple(small.point_at(y, x).round().tolist())
        found.setdefault(place, Item(place, (item.points + 0.5) * zoom - 0.5, item.appearance, resemblance.of(pixels)))
    return sorted(found.values(), key=_pull, reverse=True)[:MOST_LOOKALIKES]


def _pull(item: Item) -> float:
    """Roughly how much it draws the eye."""
    return (item.resemblance or 0) * min(item.appearance.root_area_deg * item.appearance.conspicuity, 2)


def _box(pixels: Pixels) -> np.ndarray:
    """(2, 2): the least and the greatest x and y."""
    rows, columns = pixels
    return np.array([(columns.min(), rows.min()), (columns.max() + 1, rows.max() + 1)])


def _could_be_another(box: np.ndarray, likeness: np.ndarray, figures: Sequence[Item]) -> bool:
    """Whether a box is none of the known figures, and lies where a figure can show, as `likeness` above 0 says."""
    for figure in figures:
        if ((box[0] - 1 <= figure.points) & (figure.points <= box[1])).all(axis=1).mean() > SAME_THING:
            return False
    # The thing itself hides the placements behind it, so those beside it count.
    (left, top), (right, bottom) = box.astype(int)
    width = right - left
    return bool(likeness[top:bottom, max(left - width, 0) : right + width].any())
