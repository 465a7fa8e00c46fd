"""The scores of one map on one picture. All but the AUC follow Bylinskii, Judd, Oliva, Torralba and Durand (2019)."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.maps.scoring.roc import fixated_ranks, ranks

EPSILON = 2.0**-52
DENSITY_SIGMAS = 4


class Metric(NamedTuple):
    title: str
    meaning: str
    chance: float | None


METRICS = {
    "auc": Metric("AUC", "The chance that a fixated pixel is higher in the map than another pixel.", 0.5),
    "shuffled_auc": Metric("Shuffled AUC", "The same against the places fixated on other pictures.", 0.5),
    "nss": Metric("NSS", "The map's mean at the fixations, in standard deviations above its own mean.", 0.0),
    "cc": Metric("CC", "The correlation of the map with the density of fixations.", 0.0),
    "sim": Metric("SIM", "The overlap of the two as distributions, from 0 to 1.", None),
    "kl": Metric("KL", "The divergence of the map from that density, in nats. Lower is better.", None),
    "information_gain": Metric("Information gain", "Bits per fixation beyond the centre baseline.", 0.0),
}


@dataclass(frozen=True)
class Looks:
    """Where people looked in one picture. Places are flat pixel indices.

    Attributes:
        pixels: one for each fixation.
        density: from `fixation_density`, with a sum of 1.
        elsewhere: the fixations on the other pictures.
        baseline: the centre baseline, with a sum of 1.
    """

    pixels: np.ndarray
    density: np.ndarray
    elsewhere: np.ndarray
    baseline: np.ndarray


class Marks(NamedTuple):
    metrics: np.ndarray
    """In the order of `METRICS`."""
    hit_rates: np.ndarray


def fixation_density(pixels: np.ndarray, shape: tuple[int, ...], sigma: float) -> np.ndarray:
    """float32: the sum of a Gaussian at each fixation."""
    reach = min(math.ceil(DENSITY_SIGMAS * sigma), max(shape))
    profile = np.exp(-((np.arange(-reach, reach + 1) / sigma) ** 2) / 2).astype(np.float32)
    bump, density = np.outer(profile, profile), np.zeros(shape, np.float32)
    for pixel in pixels.tolist():
        row, column = divmod(pixel, shape[1])
        covered = density[max(row - reach, 0) : row + reach + 1, max(column - reach, 0) : column + reach + 1]
        covered += bump[max(reach - row, 0) :, max(reach - column, 0) :][: covered.shape[0], : covered.shape[1]]
    return density


def distribution(values: np.ndarray) -> np.ndarray:
    """The map with a sum of 1. One with negative values is first raised to start at 0, and a flat one is uniform."""
    lowest, highest = values.min(), values.max()
    if lowest == highest:
        return np.full(values.shape, 1 / values.size, values.dtype)
    raised = values - lowest if lowest < 0 else values
    return raised / raised.sum()


def marks(values: np.ndarray, looks: Looks) -> Marks:
    fixated, predicted = fixated_ranks(values, looks.pixels), distribution(values)
    at_fixations, mean = predicted.take(looks.pixels).astype(float), predicted.dtype.type(1 / predicted.size)
    expected, shuffled = looks.baseline.take(looks.pixels).astype(float), math.nan
    if len(looks.elsewhere):
        shuffled = ranks(values.take(looks.pixels), values.take(looks.elsewhere)).area
    sums = np.zeros((4, values.shape[1]))
    _compare(predicted, looks.density, mean, np.float32(mean), sums)
    our_squares, their_squares, products, overlap = sums.sum(axis=1)
    ratios = predicted
    scores = {
        "auc": fixated.area,
        "shuffled_auc": shuffled,
        "nss": (at_fixations.mean() - mean) / math.sqrt(our_squares / values.size) if our_squares else 0,
        "cc": products / math.sqrt(our_squares * their_squares) if our_squares and their_squares else 0,
        "sim": overlap,
        "kl": np.einsum("ij,ij->i", looks.density, np.log(ratios, out=ratios)).sum(dtype=float),
        "information_gain": np.log2((at_fixations + EPSILON) / (expected + EPSILON)).mean(),
    }
    return Marks(np.array([scores[name] for name in METRICS], float), fixated.hit_rates)


@kernel
def _compare(predicted: np.ndarray, density: np.ndarray, our_mean: float, their_mean: float, sums: np.ndarray) -> None:
    """Sums down each column what NSS, CC and SIM need, and turns `predicted` into the ratios for KL."""
    for row in range(len(predicted)):
        ours, theirs = predicted[row], density[row]
        for column in range(len(ours)):
            our_offset, their_offset = np.float64(ours[column]) - our_mean, np.float64(theirs[column]) - their_mean
            sums[0, column] += our_offset * our_offset
            sums[1, column] += their_offset * their_offset
            sums[2, column] += our_offset * their_offset
            sums[3, column] += min(ours[column], theirs[column])
            ours[column] = EPSILON + theirs[column] / (ours[column] + EPSILON)
