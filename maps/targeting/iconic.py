"""The iconic representation of section 2: the filters' responses at each place and scale (equations 2 and 3)."""

from typing import NamedTuple

import cv2
import numpy as np

from gazecast.maps.pyramid import halved
from gazecast.maps.targeting.correlation import RUN, correlated
from gazecast.maps.targeting.filters import FILTERS, ORDERS, basis_filters
from gazecast.maps.threads import in_parallel

SIGMA = 1.2
"""Of the filters, in cells. A cell is a pixel of a level of the pyramid."""
OPPONENTS = np.array([[1 / 3, 1 / 3, 1 / 3], [1, -1, 0], [-0.5, -0.5, 1]])
"""Intensity, red against green, and blue against yellow."""
DARK = 8
"""Added to the intensity, so that black has a vector too and its noise is not magnified."""
BAND_CELLS = 20_000
"""How many cells are described at a time, so that their responses stay in the cache."""
THREADED_CELLS = 100_000
"""For fewer, starting threads costs more than it saves."""


def gains_of(brightness: float, hue: float, colour_contrast: float) -> np.ndarray:
    """(3, 10): how much each channel's filters count, beside a first derivative of the intensity.

    `brightness` and `hue` are for the Gaussian, whose response would otherwise drown the derivatives'.
    """
    gains = np.outer((1, colour_contrast, colour_contrast), np.where(ORDERS == 2, 1.3, 1))
    gains[:, 0] = brightness, hue, hue
    return gains


PATCH_GAINS = gains_of(brightness=0.02, hue=0.15, colour_contrast=1)
FIGURE_GAINS = gains_of(brightness=0.1, hue=1, colour_contrast=2)
"""A thin figure's derivatives depend on what is behind it, so its own colours count for more."""


class Level(NamedTuple):
    """One scale: float32 (10 for each channel, rows, columns) unit vectors, inside a margin of zeros."""

    planes: np.ndarray
    shape: tuple[int, int]
    margin: int

    @property
    def vectors(self) -> np.ndarray:
        return self.planes[:, self.margin :, self.margin :][:, : self.shape[0], : self.shape[1]]


def reduced(picture: np.ndarray, cell_px: float) -> np.ndarray:
    """A picture in square cells of exactly this side, counted from its top left corner."""
    short = [max(int(np.ceil(cell_px)) - side, 0) for side in picture.shape[:2]]
    if any(short):
        picture = cv2.copyMakeBorder(picture, 0, short[0], 0, short[1], cv2.BORDER_REPLICATE)
    method = cv2.INTER_AREA if cell_px >= 1 else cv2.INTER_LINEAR
    return cv2.resize(picture, None, fx=1 / cell_px, fy=1 / cell_px, interpolation=method)


def enlarged(values: np.ndarray, cell_px: float, shape: tuple[int, ...]) -> np.ndarray:
    """The reverse of `reduced`, for a map."""
    to_cells = np.array([[1, 0, 0.5], [0, 1, 0.5]]) / cell_px - [0, 0, 0.5]
    flags = cv2.INTER_LINEAR | cv2.WARP_INVERSE_MAP
    return cv2.warpAffine(values, to_cells, shape[1::-1], flags=flags, borderMode=cv2.BORDER_REPLICATE)


def is_grey(picture: np.ndarray) -> bool:
    return all((part[..., :2] == part[..., 1:3]).all() for part in (picture[::8, ::8], picture))


def opponent_channels(picture: np.ndarray, channels: int) -> np.ndarray:
    """float32 (height, width, channels). Grey pictures need only the first channel."""
    matrix = np.column_stack([OPPONENTS, (DARK, 0, 0)])[:channels]
    return np.atleast_3d(cv2.transform(picture.astype(np.float32), matrix))


def octaves(finest: np.ndarray, count: int) -> list[np.ndarray]:
    """A Gaussian pyramid, coarse first. It is padded so that each cell is exactly four of the next level."""
    below, beside = (-side % 2 ** (count - 1) for side in finest.shape[:2])
    levels = [cv2.copyMakeBorder(finest, 0, below, 0, beside, cv2.BORDER_REPLICATE)]
    while len(levels) < count:
        levels.append(halved(levels[-1]))
    return [np.atleast_3d(level) for level in reversed(levels)]


def responses(channels: np.ndarray, sigma: float, gains: np.ndarray, rows: range) -> np.ndarray:
    """float32 (10 for each channel, rows, width): equation 2, times the gains."""
    offsets, weights = basis_filters(sigma)
    reach, (height, width, count) = offsets.max(), channels.shape
    band = channels[np.arange(rows.start - reach, rows.stop + reach).clip(0, height - 1)]
    padded = np.atleast_3d(cv2.copyMakeBorder(band, 0, 0, reach, reach + RUN, cv2.BORDER_REPLICATE))
    taps, places = np.insert(offsets + reach, 0, 0, axis=1), (range(len(rows)), range(width))
    return np.concatenate(
        [correlated(padded[None, ..., own], taps, weights * gains[own, :, None], *places) for own in range(count)]
    )


def normalised(vectors: np.ndarray, out: np.ndarray | None = None) -> np.ndarray:
    """Vectors along the first axis at unit length, which a change of brightness leaves as they are."""
    return np.multiply(vectors, 1 / np.sqrt(np.einsum("i...,i...->...", vectors, vectors)), out=out)


def described(channels: np.ndarray, gains: np.ndarray, margin: int = 0) -> Level:
    """The vectors of one level of the pyramid."""
    height, width, count = channels.shape
    planes = np.zeros((FILTERS * count, height + 2 * margin, width + 2 * margin + RUN), np.float32)
    level, step = Level(planes, (height, width), margin), max(BAND_CELLS // width, 16)

    def describe(top: int) -> None:
        rows = range(top, min(top + step, height))
        normalised(responses(channels, SIGMA, gains, rows), out=level.vectors[:, top : rows.stop])

    list((in_parallel if height * width > THREADED_CELLS else map)(describe, range(0, height, step)))
    return level
