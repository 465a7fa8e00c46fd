"""Finds the weights under which recorded fixations are most likely."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize

RIDGE = 0.05
"""The penalty on half of each squared weight, against the sum over pictures of a fixation's mean log likelihood."""


class Evidence(NamedTuple):
    """One picture's `features` (features, rows, columns), and the mean of each at the fixations on it."""

    features: np.ndarray
    fixated: np.ndarray


def evidence_of(features: np.ndarray, fractions: np.ndarray) -> Evidence:
    """`fractions` is (fixations, 2): rows and columns, from 0 to below 1."""
    rows, columns = (fractions * features.shape[1:]).astype(np.intp).T
    return Evidence(features, features[:, rows, columns].mean(axis=1, dtype=float))


def likeliest_weights(pictures: Sequence[Evidence]) -> np.ndarray:
    """Each picture counts equally. The cost is convex, so there is one answer."""
    start = np.zeros(len(pictures[0].fixated))
    return minimize(_cost, start, (pictures,), "trust-exact", jac=True, hess=_curvature).x


def _cost(weights: np.ndarray, pictures: Sequence[Evidence]) -> tuple[float, np.ndarray]:
    cost, slope = RIDGE * weights @ weights / 2, RIDGE * weights
    for picture in pictures:
        features, shares, log_total = _predicted(weights, picture)
        cost += log_total - weights @ picture.fixated
        slope += features @ shares - picture.fixated
    return float(cost), slope


def _curvature(weights: np.ndarray, pictures: Sequence[Evidence]) -> np.ndarray:
    curvature = RIDGE * np.eye(len(weights))
    for picture in pictures:
        features, shares, _ = _predicted(weights, picture)
        means = features @ shares
        curvature += (features * shares) @ features.T - np.outer(means, means)
    return curvature


def _predicted(weights: np.ndarray, picture: Evidence) -> tuple[np.ndarray, np.ndarray, float]:
    """The features by cell, each cell's share of the fixations, and the logarithm of what those were divided by."""
    features = picture.features.reshape(len(weights), -1).astype(float)
    logs = weights @ features
    odds = np.exp(logs - logs.max())
    return features, odds / odds.sum(), logs.max() + np.log(odds.sum())
