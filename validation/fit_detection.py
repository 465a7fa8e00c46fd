"""Rewrites the constants of `Detection` that are fitted to people who searched for pedestrians.

python -m validation.fit_detection
"""

import json
from collections.abc import Sequence
from functools import cache
from itertools import pairwise

import numpy as np
from scipy.stats import median_abs_deviation

import gazecast
from validation import pedestrians
from validation.fit_bundled import BUNDLED
from validation.pedestrians import Photograph, Twin

START = {"rate": 1.0, "size_power": 1.3, "eccentricity_power": 2.0, "first_glance": 0.5}
"""The constants that are fitted by simulation, and where their search starts."""
NUDGE, ROUNDS = 0.2, 4
"""The step in their logarithms over which slopes are measured, and how many times they are improved."""
HOLD = 0.03
"""Changing a constant by a factor of e costs as much as this error in every share."""
HEIGHTS_DEG, FAR_DEG = (1.0, 1.5, 2.0, 3.0), 8.5
"""Where the groups of photographs part."""
PLAIN_DEG, TOWARDS = 2.0, 0.25
"""A saccade counts as aimed at a pedestrian who is this tall, if it heads for them to within this tangent."""
FOLDS = 5


class Fitting:
    """Each photograph with its twins. A group's simulated shares are brought to those of its people."""

    def __init__(self, photographs: Sequence[Photograph], twins: Sequence[Sequence[Twin]]) -> None:
        kept = [(photograph, own) for photograph, own in zip(photographs, twins, strict=True) if own]
        self.photographs, self._twins = [each for each, _ in kept], [each for _, each in kept]
        self.people = np.array([each.shares(each.paths) for each in self.photographs])
        self.heights = np.searchsorted(HEIGHTS_DEG, [each.height_deg for each in self.photographs], "right")
        self.is_far = np.array([each.eccentricity_deg > FAR_DEG for each in self.photographs])
        self.everyone = np.arange(len(kept))

    def simulated(self, detection: gazecast.Detection, rows: np.ndarray) -> np.ndarray:
        """(rows, saccades), as `people`."""
        return np.array([pedestrians.simulated_shares(self.photographs[n], self._twins[n], detection) for n in rows])

    def errors(self, shares: np.ndarray, rows: np.ndarray) -> np.ndarray:
        """As `shares`, with each photograph's error replaced by the mean of its group's."""
        groups, errors = 2 * self.heights[rows] + self.is_far[rows], shares - self.people[rows]
        return np.array([errors[groups == group].mean(axis=0) for group in groups])

    def gap(self, shares: np.ndarray) -> float:
        """The mean size of those errors over all photographs."""
        return float(np.abs(self.errors(shares, self.everyone)).mean())

    def fit(self, rows: np.ndarray) -> dict[str, float]:
        """By damped Gauss-Newton steps. The slopes are measured once, since a simulation's are noisy."""
        saccades = saccade_constants([self.photographs[row] for row in rows])

        def constants(logs: np.ndarray) -> dict[str, float]:
            values = dict(zip(START, (np.exp(logs) * list(START.values())).tolist(), strict=True))
            return values | {"first_glance": min(values["first_glance"], 1)} | saccades

        def errors(logs: np.ndarray) -> np.ndarray:
            found = self.errors(self.simulated(gazecast.Detection(**constants(logs)), rows), rows).ravel()
            return np.concatenate([found / np.sqrt(len(found)), HOLD * logs])

        logs = np.zeros(len(START))
        slopes = np.transpose([(errors(step) - errors(-step)) / (2 * NUDGE) for step in NUDGE * np.eye(len(START))])
        for _ in range(ROUNDS):
            logs -= np.linalg.lstsq(slopes, errors(logs))[0]
        return {name: round(value, 3) for name, value in constants(logs).items()}

    def held_out(self) -> tuple[np.ndarray, list[dict[str, float]]]:
        """Each photograph's shares under constants that were fitted without it, and each fold's constants."""
        shares, fits = np.empty_like(self.people), []
        for fold in np.array_split(np.random.default_rng(0).permutation(self.everyone), FOLDS):
            fits.append(self.fit(np.setdiff1d(self.everyone, fold)))
            shares[fold] = self.simulated(gazecast.Detection(**fits[-1]), fold)
        return shares, fits


def saccade_constants(photographs: Sequence[Photograph]) -> dict[str, float]:
    """The median and the robust spread of the saccades that people aimed at plain pedestrians from afar."""
    landings = []
    for photograph in (each for each in photographs if each.height_deg >= PLAIN_DEG):
        for start, end in (pair for path in photograph.paths for pair in pairwise(path)):
            way = complex(*(photograph.box.mean(axis=0) - start))
            landing = complex(*(end - start)) / way
            if abs(way) > 4 * pedestrians.DISPLAY.ppd and abs(landing.imag) < TOWARDS * landing.real:
                landings.append((landing.real, landing.imag))
    scatter = np.sqrt(np.mean(median_abs_deviation(landings, scale="normal") ** 2))
    return {"saccade_gain": float(np.median(landings, axis=0)[0]), "saccade_scatter": float(scatter)}


@cache
def fitting() -> Fitting:
    photographs = pedestrians.photographs()
    return Fitting(photographs, pedestrians.twins_of(photographs))


if __name__ == "__main__":
    found, path = fitting().fit(fitting().everyone), BUNDLED / "detection.json"
    path.write_text(json.dumps(found, indent=2) + "\n", "utf-8")
    gap = fitting().gap(fitting().simulated(gazecast.Detection(**found), fitting().everyone))
    print(f"Wrote {path}: {found}. The gap to people on these same photographs is {gap:.3f}.")
