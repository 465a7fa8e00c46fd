"""What is measured in a picture, on a coarse grid of cells. Each measurement is made when it is first needed."""

from functools import cached_property
from typing import TypeVar

import cv2
import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import check_picture
from gazecast.maps.fitted.enclosure import hollows
from gazecast.maps.fitted.match import best_match
from gazecast.maps.fitted.structure import Structure, structure

Place = TypeVar("Place", float, np.ndarray)

CELLS_PER_DEG = 2
FINE, COARSE = 6, 3
"""Pixels along a cell's side, which makes 12 and 6 pixels per degree. The broad level has one pixel for each cell."""
MAX_FIELD_DEG = 180
NEUTRAL = 128
"""Grey on the two hue axes of OpenCV's 8-bit CIELAB."""
COLOUR_NOISE = 2.0
"""In units of 8-bit CIELAB. Whitening does not magnify differences that are smaller."""
LEVELS_PER_DEVIATION = 24
COLOUR_STEPS = 32, 8, 8
"""Colours within these steps of 8-bit CIELAB count as the same."""
RAREST = 1e-4
SKIN_HUE, SKIN_SPREAD = (17, 18), (8, 10)
"""On CIELAB's a and b axes."""


class Cues:
    """The measurements are arrays of the grid's `shape`. The arguments are those of `fitted`."""

    def __init__(self, picture: np.ndarray, ppd: float | None = None, target: np.ndarray | None = None) -> None:
        check_picture(picture)
        self.picture, self.target = picture, target
        self.ppd = max(pixels_per_degree(picture, ppd), max(picture.shape[:2]) / MAX_FIELD_DEG)
        rows, columns = (max(round(side / self.ppd * CELLS_PER_DEG), 1) for side in picture.shape[:2])
        self.shape = rows, columns

    @cached_property
    def across(self) -> np.ndarray:
        """(1, columns), from -1 at the left edge to 1 at the right."""
        return _from_middle(np.arange(self.shape[1])[None, :], self.shape[1])

    @cached_property
    def down(self) -> np.ndarray:
        """(rows, 1), from -1 at the top edge to 1 at the bottom."""
        return _from_middle(np.arange(self.shape[0])[:, None], self.shape[0])

    @cached_property
    def half_field_deg(self) -> tuple[float, float]:
        """Half of the picture's height and width."""
        return self.picture.shape[0] / self.ppd / 2, self.picture.shape[1] / self.ppd / 2

    @cached_property
    def fine(self) -> Structure:
        return Structure(*map(self._resampled, structure(self._fine_level)))

    @cached_property
    def coarse(self) -> Structure:
        return Structure(*map(self._resampled, structure(self._coarse_level)))

    @cached_property
    def broad(self) -> Structure:
        return structure(self._resampled(self._coarse_level))

    @cached_property
    def hollows(self) -> np.ndarray:
        """(6, rows, columns): the enclosed regions that are dark, light, green, red, blue and yellow.

        The three colour axes are first made uncorrelated and equally variable.
        """
        mean = np.array(cv2.mean(self._lab)[:3])
        colours = self._lab.reshape(-1, 3)[::5] - mean
        variances, axes = np.linalg.eigh(colours.T @ colours / len(colours))
        whitening = (axes * LEVELS_PER_DEVIATION / np.sqrt(variances + COLOUR_NOISE**2)) @ axes.T
        whitened = cv2.transform(self._lab, np.column_stack([whitening, NEUTRAL - whitening @ mean]))
        return np.array([self._resampled(hollows(side)) for axis in cv2.split(whitened) for side in (axis, 255 - axis)])

    @cached_property
    def rarity(self) -> np.ndarray:
        """How small a share of the picture has the same colour."""
        lightness, a, b = (self._lab[..., axis] // step for axis, step in enumerate(COLOUR_STEPS))
        colours = np.ravel_multi_index((lightness, a, b), [256 // step for step in COLOUR_STEPS])
        shares = np.bincount(colours.ravel()) / colours.size
        return self._resampled(((shares + RAREST) ** -0.5).astype(np.float32).take(colours))

    @cached_property
    def hue_edges(self) -> np.ndarray:
        changes = (cv2.Sobel(hue, -1, *order) for hue in self._hues for order in ((1, 0), (0, 1)))
        return self._resampled(np.sqrt(sum(change**2 for change in changes))) / NEUTRAL

    @cached_property
    def lightness(self) -> np.ndarray:
        return self._resampled(self._lab[..., 0].astype(np.float32)) / 255

    @cached_property
    def skin(self) -> np.ndarray:
        """From 0 to 1: how near the hue is to that of skin, whatever the lightness."""
        a, b = ((hue - usual) / spread for hue, usual, spread in zip(self._hues, SKIN_HUE, SKIN_SPREAD, strict=True))
        return self._resampled(np.exp(-np.minimum(a**2 + b**2, 50) / 2))

    @cached_property
    def yellow(self) -> np.ndarray:
        return self._resampled(np.maximum(self._hues[1], 0) / NEUTRAL)

    @cached_property
    def match(self) -> tuple[float, float] | None:
        """The place most like the target, as `down` and `across` give it. None if no place is more like it."""
        if self.target is None or not (place := best_match(self.picture, self.target, self.ppd)):
            return None
        return _from_middle(place[0], self.picture.shape[0]), _from_middle(place[1], self.picture.shape[1])

    @property
    def from_match_deg(self) -> tuple[np.ndarray, np.ndarray]:
        """(rows, 1) and (1, columns): how far each cell is below the match, and to its right."""
        assert self.match is not None
        (down, across), (half_height, half_width) = self.match, self.half_field_deg
        return (self.down - down) * half_height, (self.across - across) * half_width

    @cached_property
    def _fine_level(self) -> np.ndarray:
        return self._resampled(self.picture, FINE)

    @cached_property
    def _coarse_level(self) -> np.ndarray:
        return self._resampled(self._fine_level, COARSE)

    @cached_property
    def _lab(self) -> np.ndarray:
        return cv2.cvtColor(self._coarse_level, cv2.COLOR_RGB2Lab)

    @cached_property
    def _hues(self) -> list[np.ndarray]:
        return [channel.astype(np.float32) - NEUTRAL for channel in cv2.split(self._lab)[1:]]

    def _resampled(self, values: np.ndarray, pixels_per_cell: int = 1) -> np.ndarray:
        size = self.shape[1] * pixels_per_cell, self.shape[0] * pixels_per_cell
        shrinks = values.shape[0] * values.shape[1] >= size[0] * size[1]
        return cv2.resize(values, size, interpolation=cv2.INTER_AREA if shrinks else cv2.INTER_LINEAR)


def _from_middle(index: Place, count: int) -> Place:
    return (2 * index + 1) / count - 1
