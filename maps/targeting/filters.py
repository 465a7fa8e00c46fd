"""The ten basis filters of equation 1: a Gaussian, and its derivatives of order n at the angles m pi / (n + 1)."""

import math
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from numpy.polynomial.hermite_e import hermeval

ORDERS = np.array([order for order in range(4) for _ in range(order + 1)])
ANGLES = np.array([m * math.pi / (order + 1) for order in range(4) for m in range(order + 1)])
"""Radians from the x axis towards the y axis, which is clockwise in a picture."""
FILTERS = len(ORDERS)
CUT_OFF = 3.4
"""In sigmas. A round cut keeps the filters steerable."""


class FilterBank(NamedTuple):
    """int (n, 2) rows and columns from the centre, and each filter's (10, n) weights there."""

    offsets: np.ndarray
    weights: np.ndarray


@lru_cache(32)
def basis_filters(sigma: float) -> FilterBank:
    """The derivatives are taken per sigma, so that a pattern and its enlargement give equal responses."""
    offsets = disc(CUT_OFF * sigma)
    y, x = offsets.T / sigma
    gaussian = np.exp(-(x**2 + y**2) / 2)
    gaussian /= gaussian.sum()
    along = np.outer(np.cos(ANGLES), x) + np.outer(np.sin(ANGLES), y)
    factors = np.array([hermeval(own, np.eye(4)[order]) for order, own in zip(ORDERS, along, strict=True)])
    factors[1:] -= (factors[1:] @ gaussian)[:, None]  # The cut would let a flat field through the second derivatives.
    return FilterBank(offsets, factors * gaussian)


def disc(radius: float) -> np.ndarray:
    """int (n, 2): the rows and columns that are within a radius of 0."""
    square = np.indices((2 * int(radius) + 1,) * 2).reshape(2, -1).T - int(radius)
    return square[np.hypot(*square.T) <= radius]
