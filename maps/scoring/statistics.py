"""Tests over pictures: a map against chance, and maps against each other (Jungkunz and Darken, section 4)."""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.special import bdtr, stdtr, stdtrit


class Spread(NamedTuple):
    pictures: int
    mean: float
    sd: float
    ci_low: float
    ci_high: float
    """The 95% confidence interval of the mean."""


def spread(scores: np.ndarray) -> Spread:
    """Of the scores that are not NaN."""
    scores = scores[~np.isnan(scores)]
    if len(scores) < 2:
        return Spread(len(scores), float(scores[0]) if len(scores) else math.nan, math.nan, math.nan, math.nan)
    mean, sd = float(scores.mean()), float(scores.std(ddof=1))
    margin = float(stdtrit(len(scores) - 1, 0.975)) * sd / math.sqrt(len(scores))
    return Spread(len(scores), mean, sd, mean - margin, mean + margin)


def t_test(found: Spread, chance: float, *, one_sided: bool) -> float:
    """The p-value of a mean that differs from chance or, if one-sided, is above it. NaN if nothing varies."""
    if not found.sd > 0:
        return math.nan
    t = (found.mean - chance) / found.sd * math.sqrt(found.pictures)
    return float(stdtr(found.pictures - 1, -t) if one_sided else 2 * stdtr(found.pictures - 1, -abs(t)))


def sign_test(wins: int, losses: int, *, one_sided: bool) -> float:
    """The exact p-value. The one-sided test is taken in the winner's favour, as in the paper's Table 1.

    >>> round(sign_test(15, 1, one_sided=True), 5)
    0.00026
    """
    tail = float(bdtr(min(wins, losses), wins + losses, 0.5))
    return tail if one_sided else min(2 * tail, 1.0)


def holm(p_values: Sequence[float]) -> list[float]:
    """Corrects a family of p-values for their number. NaN is no test, and stays."""
    corrected = np.array(p_values, float)
    order = np.argsort(corrected)[: np.isfinite(corrected).sum()]
    corrected[order] = np.maximum.accumulate(corrected[order] * np.arange(len(order), 0, -1)).clip(max=1)
    return list(corrected.tolist())
