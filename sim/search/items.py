"""The items of a search: figures, and things that look like one."""

from collections.abc import Hashable, Mapping
from typing import NamedTuple

import numpy as np

from gazecast.maps.cutouts import Cutouts
from gazecast.scenes.frame import Frame
from gazecast.sim.search.conspicuity import Appearance, appearances

SAMPLED_PIXELS = 64
"""Of each item, for measuring how far the eyes are from it."""
AIM_ABOVE = 0.15
"""Of its height. People look at the chest, and not at the middle."""

Pixels = tuple[np.ndarray, np.ndarray]
"""Rows and columns."""


class Item(NamedTuple):
    """Something that a searcher may notice and look at.

    Attributes:
        key: stays the same from one picture to the next. A figure's is its number.
        points: (SAMPLED_PIXELS, 2), x and y of some of its pixels. The eyes aim at the first.
        resemblance: of a lookalike to a figure, from 0 to 1. None for a figure.
    """

    key: Hashable
    points: np.ndarray
    appearance: Appearance
    resemblance: float | None = None

    @property
    def number(self) -> int | None:
        """A figure's; None for a lookalike."""
        return self.key if isinstance(self.key, int) else None


def items_at(frame: Frame, pixels: Mapping[int, Pixels], motion: np.ndarray | None) -> list[Item]:
    """Measures the figures at some pixels of a frame."""
    if not pixels:
        return []
    cutouts = Cutouts.of_pixels(frame.colour, frame.depth, list(pixels.values()))
    depth = frame.depth
    if len(pixels) > 1:  # A man is not camouflaged by the men beside him.
        depth = depth.astype(np.float32)
        for own in pixels.values():
            depth[own] = np.nan
    still = appearances(frame, cutouts, np.array([len(rows) for rows, _ in pixels.values()]), depth)
    items = []
    for (key, own), measures in zip(pixels.items(), np.transpose(still).tolist(), strict=True):
        movement = 0.0 if motion is None else float(motion[own].mean())
        items.append(Item(key, _sampled(*own), Appearance(*measures)._replace(movement=movement)))
    return items


def numbered_pixels(numbers: np.ndarray) -> dict[int, Pixels]:
    """The pixels that hold each number above 0 in a picture."""
    rows, columns = np.divmod(np.flatnonzero(numbers > 0), numbers.shape[1])
    return pixels_by_owner(rows, columns, numbers[rows, columns])


def pixels_by_owner(rows: np.ndarray, columns: np.ndarray, owners: np.ndarray) -> dict[int, Pixels]:
    return {number: (rows[owners == number], columns[owners == number]) for number in np.unique(owners).tolist()}


def _sampled(rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
    points = np.column_stack([columns, rows]).astype(float)
    chest = points.mean(axis=0) - (0, AIM_ABOVE * np.ptp(rows))
    aim = np.square(points - chest).sum(axis=1).argmin()
    return points[[aim, *np.random.default_rng(0).integers(len(points), size=SAMPLED_PIXELS - 1)]]
