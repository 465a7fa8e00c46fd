"""The memorised target of section 3, recalled at any angle by steering and at any size by interpolation."""

import itertools
import math
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.maps.targeting.filters import FILTERS, disc
from gazecast.maps.targeting.iconic import SIGMA, normalised, opponent_channels, reduced, responses
from gazecast.maps.targeting.steering import steering
from gazecast.maps.targeting.views import embedded

FINENESS = 2
"""Samples of the target across one cell of the picture, since its vectors are needed between cells."""
LEVEL_OCTAVES = np.array([-0.4, 0, 0.4])
"""The zooms at which the target is filtered. Those between are interpolated."""
HALVED_BLUR, REDUCED_BLUR = 0.6, 0.25
"""The sigma in cells that a level of the picture's pyramid has already, and that its finest has."""
LEAST_SUPPORT = 0.75
"""A vector is used where this much of its Gaussian lies on the target, as a share of the most that any has."""


class Recall(NamedTuple):
    """int (points, 2) rows and columns of cells from the target's centre, and for each pose its
    (points, length) unit vectors there and their (points,) shares in the distance."""

    offsets: np.ndarray
    vectors: np.ndarray
    shares: np.ndarray

    def of(self, poses: slice | list[int]) -> "Recall":
        return Recall(self.offsets, self.vectors[poses], self.shares[poses])


class Memory:
    """One view's responses at one scale.

    Args:
        view: uint8 RGBA.
        cell_px: the side of a cell at this scale, in the view's pixels.
        spacing: the cells between the vectors that are recalled. With 0 there is only the one at the centre.
        gains: one row for a grey picture, and three for colour.
        surround: the colour on which a cut-out is laid.
        blur: what the picture's level has before it is filtered.
    """

    def __init__(
        self,
        view: np.ndarray,
        cell_px: float,
        spacing: int,
        gains: np.ndarray,
        surround: tuple[float, ...],
        blur: float,
    ) -> None:
        margin_px, sample_px = math.ceil(2 * cell_px), cell_px / FINENESS
        samples = reduced(embedded(view, margin_px, surround), sample_px)
        self.centre = (np.array(view.shape[:2]) / 2 + margin_px) / sample_px - 0.5
        support = cv2.GaussianBlur(samples[..., 3].astype(np.float32), (0, 0), SIGMA * FINENESS)
        self.support = support / support.max()
        opponents, levels = opponent_channels(samples[..., :3], len(gains)), []
        for cell in FINENESS / 2**LEVEL_OCTAVES:
            smooth = np.atleast_3d(cv2.GaussianBlur(opponents, (0, 0), blur * cell))
            levels.append(responses(smooth, SIGMA * cell, gains, range(len(smooth))).transpose(1, 2, 0))
        self.levels = np.array(levels)
        supported = np.argwhere(self.support > LEAST_SUPPORT) - self.centre
        radius = np.hypot(*supported.T).max() / FINENESS * 2 ** LEVEL_OCTAVES[-1]
        self.offsets = disc(radius / spacing if spacing else 0) * spacing

    @property
    def reach(self) -> int:
        return int(self.offsets.max())

    def recalled(self, angles_deg: np.ndarray, zooms: np.ndarray) -> Recall:
        """The vectors that the picture would have round the target, were it turned anticlockwise and enlarged."""
        turns = np.exp(1j * np.radians(angles_deg)) * FINENESS / zooms
        own = np.outer(turns, self.offsets @ (1j, 1))
        places = np.stack([own.imag, own.real], axis=-1) + self.centre
        support = _interpolated(self.support[..., None], places.reshape(-1, 2)).reshape(own.shape)
        shares = np.maximum(support - LEAST_SUPPORT * support.max(axis=1, keepdims=True), 0)
        shares[:, len(self.offsets) // 2] += ~shares.any(axis=1)  # A ring may have nothing under its only vector.
        poses, points = np.nonzero(shares)
        levels = np.interp(np.log2(zooms), LEVEL_OCTAVES, range(len(LEVEL_OCTAVES)))
        upright = _interpolated(self.levels, np.column_stack([levels[poses], places[poses, points]]))
        vectors = np.zeros((*own.shape, upright.shape[1]), np.float32)
        vectors[poses, points] = normalised(upright.T).T
        steered = vectors.reshape(len(own), -1, FILTERS) @ steering(angles_deg).astype(np.float32).mT
        return Recall(self.offsets, steered.reshape(vectors.shape), shares / shares.sum(axis=1, keepdims=True))


def _interpolated(grid: np.ndarray, places: np.ndarray) -> np.ndarray:
    """(places, length): the vectors along a grid's last axis, linearly between its samples."""
    last = np.array(grid.shape[:-1]) - 1
    places = places.clip(0, last)
    below = np.minimum(places.astype(int), last - 1)
    corners = np.array(list(itertools.product((0, 1), repeat=len(last))))[:, None]
    weights = (1 - np.abs(places - below - corners)).prod(axis=2).astype(np.float32)
    return np.einsum("cp,cpl->pl", weights, grid[tuple(np.moveaxis(below + corners, 2, 0))])
