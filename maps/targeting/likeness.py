"""`likeness`: how much each place resembles the target, in the representation of Rao et al."""

import math
from collections.abc import Sequence
from itertools import accumulate

import cv2
import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import check_picture
from gazecast.maps.errors import InputError
from gazecast.maps.targeting import iconic
from gazecast.maps.targeting.coarse_to_fine import saliency_images
from gazecast.maps.targeting.comparison import Comparison
from gazecast.maps.targeting.correlation import AT_ONCE
from gazecast.maps.targeting.distance import match_of, squared_distances
from gazecast.maps.targeting.memory import LEVEL_OCTAVES, REDUCED_BLUR, Memory, Recall
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.views import Views, checked_views, neutral_colour

REFERENCE_PX = 128
"""How tall a standing figure is in the views that `likeness_by_size` takes."""
FIGURE_CELLS, FIGURE_SPACING = 18, 2
"""Its height at the level of the pyramid where it is looked for, and the cells between its vectors."""
ZOOMS = 2 ** np.linspace(LEVEL_OCTAVES[0], LEVEL_OCTAVES[-1], AT_ONCE)
"""The sizes between one level and the next."""
BODY = np.ones((FIGURE_CELLS // 2 | 1, FIGURE_CELLS // 6 | 1), np.uint8)
"""The cells round a figure's centre that share its match."""
FIGURE_POWER = 4
"""A figure has few vectors, so ordinary places correlate more with it than with a patch."""


def likeness(picture: np.ndarray, target: Views, ppd: float | None = None) -> np.ndarray:
    """How much each place resembles a target, at any angle and from 0.8 to 1.25 times its size.

    The arguments are those of `saccadic_targeting`. The scales follow from the target's size, whatever `ppd` is.

    Returns:
        float32 (height, width), from 0 to 1: the square of the correlation with the memorised vectors, where that is
        positive. Maps compare across pictures.

    >>> picture = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    >>> bool(likeness(picture, picture[40:88, 200:248])[64, 224] > 0.7)
    True
    """
    check_picture(picture)
    pixels_per_degree(picture, ppd)
    finest = saliency_images(Comparison(picture, target, TargetingSettings()))[-1]
    return iconic.enlarged(_resemblance(finest.distances, 2), finest.cell_px, picture.shape)


def likeness_by_size(picture: np.ndarray, views: Sequence[np.ndarray], sizes: np.ndarray) -> np.ndarray:
    """How much each place resembles an upright figure of about the size that it would have there.

    Args:
        picture: uint8 (height, width, 3), red, green and blue.
        views: uint8 RGBA pictures of the figure, at a scale that makes it `REFERENCE_PX` tall when it stands.
        sizes: (height, width): how many pixels tall a standing figure would be at each place, or 0 where none can be.

    Returns:
        float32 (height, width), from 0 to 1, and 0 where `sizes` is.
    """
    check_picture(picture)
    if not isinstance(sizes, np.ndarray) or sizes.shape != picture.shape[:2]:
        raise InputError(f"Give the sizes as an array of the picture's shape, {picture.shape[:2]}.")
    surround, cell_px = neutral_colour(picture), REFERENCE_PX / FIGURE_CELLS
    memories = [
        Memory(view, cell_px, FIGURE_SPACING, iconic.FIGURE_GAINS, surround, REDUCED_BLUR)
        for view in checked_views(views)
    ]
    recalls = [memory.recalled(np.zeros(len(ZOOMS)), ZOOMS) for memory in memories]
    step = 4 if min(sizes.shape) > 600 else 2
    octaves = _octaves_of(sizes, step)
    levels = list(accumulate([2] * int(octaves.max()), iconic.reduced, initial=picture))

    def at_octave(octave: int) -> np.ndarray:
        is_here, cell_squares = octaves == octave, 2**octave / step
        own = _at_level(levels[octave], recalls, is_here, 1 / cell_squares)
        return iconic.enlarged(own, cell_squares, octaves.shape) * is_here

    wanted = [octave for octave in range(len(levels)) if (octaves == octave).any()]
    values = sum(map(at_octave, wanted), np.zeros(octaves.shape, np.float32))
    values = iconic.enlarged(values, step, picture.shape)
    return np.multiply(values, sizes > 0, out=values)


def _octaves_of(sizes: np.ndarray, step: int) -> np.ndarray:
    """For each square of `step` pixels, the level at which a figure is looked for, or -1."""
    samples = np.nan_to_num(sizes[::step, ::step]).clip(0, 4 * max(sizes.shape)).astype(np.float32)
    # Squares at the edge of a region take their neighbours' size, or interpolation would darken it.
    samples = np.where(samples > 0, samples, cv2.dilate(samples, np.ones((3, 3), np.uint8)))
    return np.where(samples > 0, np.rint(np.log2(np.maximum(samples / FIGURE_CELLS, 1))), -1).astype(np.int8)


def _at_level(level: np.ndarray, recalls: list[Recall], is_wanted: np.ndarray, cells_each: float) -> np.ndarray:
    """The likeness at each cell of a level. Only the rectangle round the wanted squares is filled."""
    left, top, width, height = (side * cells_each for side in cv2.boundingRect(is_wanted.view(np.uint8)))
    reach = max(int(recall.offsets.max()) for recall in recalls)
    rows, columns = (
        slice(max(int(first) - reach, 0), math.ceil(first + count) + reach)
        for first, count in ((top, height), (left, width))
    )
    vectors = iconic.described(iconic.opponent_channels(level[rows, columns], 3), iconic.FIGURE_GAINS, reach)
    distances = np.min([squared_distances(vectors, recall).min(axis=0) for recall in recalls], axis=0)
    values = np.zeros(level.shape[:2], np.float32)
    values[rows, columns] = cv2.dilate(_resemblance(distances, FIGURE_POWER), BODY)
    return values


def _resemblance(distances: np.ndarray, power: int) -> np.ndarray:
    return cv2.pow(np.maximum(match_of(distances), 0), power)
