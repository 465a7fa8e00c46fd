"""The chance that a watcher finds a figure in time, for more figures than could each be searched for.

Until a figure is noticed, a searcher's eyes go where they would without it. So one set of scanpaths over the watcher's
sector serves all figures, and each fixation on them has the chance of noticing that `search` gives it.
"""

from functools import lru_cache

import numpy as np
from scipy.interpolate import RegularGridInterpolator

from gazecast.sim.search.conspicuity import Appearance
from gazecast.sim.search.detection import Detection, falloff
from gazecast.sim.search.likelihood import Likelihood
from gazecast.sim.search.observer import Eyes, Observer, saccade_ms

ALL_ROUND = 360.0
SCANPATHS = 400
HEIGHT_DEG, BAND_DEG, ELSEWHERE = 40, 4.0, 0.15
"""The map that stands in for `gaze`: a Gaussian band of that sigma along the horizon, over a floor."""
ASIDE_STEPS = np.linspace(0, 1, 9)
UP_DEG = np.array([0, 3, 6, 10, 15, 25, 45, 90.0])
LOG_RATES = np.linspace(-10, 8, 37)
NEAREST_DEG = 0.5
"""About how far a figure reaches from its middle, which brings it that much nearer to each fixation."""


class SectorSearch:
    """A search of some seconds over a sector `fov` degrees wide, which starts at its middle."""

    def __init__(self, fov: float, seconds: float, detection: Detection) -> None:
        self._detection, self._noticed = detection, _noticed_in_time(fov, seconds, detection)
        self._half_deg = fov / 2

    def chance(self, appearance: Appearance, aside_deg: np.ndarray, up_deg: np.ndarray) -> np.ndarray:
        """Of finding each of some figures, given where they lie from that middle and from the horizon.

        A watcher who is high up looks down, so all below the horizon counts as on it.
        """
        rates = self._detection.noticing_rate(appearance).clip(*np.exp(LOG_RATES[[0, -1]]))
        places = np.column_stack([np.abs(aside_deg) / self._half_deg, np.maximum(up_deg, 0), np.log(rates)])
        return self._noticed(places).clip(0, 1) * self._detection.confirming_chance(appearance)


@lru_cache(maxsize=16)
def _noticed_in_time(fov: float, seconds: float, detection: Detection) -> RegularGridInterpolator:
    """By the share of the way to the sector's edge, the degrees above the horizon and the logarithm of the rate."""
    rows = np.arange(HEIGHT_DEG) - (HEIGHT_DEG - 1) / 2
    band = ELSEWHERE + np.exp(-((rows / BAND_DEG) ** 2) / 2)
    likelihood = Likelihood(np.tile(band[:, None], max(round(fov), 1)), ppd=1)
    fixations = [_timely_fixations(Observer(likelihood, seed=seed), seconds, detection) for seed in range(SCANPATHS)]
    paths = np.repeat(np.arange(SCANPATHS), list(map(len, fixations)))
    x, y, start_ms = np.concatenate(fixations).T
    aside, up = x - (likelihood.size[0] - 1) / 2, rows[-1] - y
    if fov >= ALL_ROUND:  # Such a watcher may start by facing any way.
        aside += ALL_ROUND * paths / SCANPATHS
    shares = np.where(start_ms == 0, detection.first_glance, 1)

    table = np.empty((len(ASIDE_STEPS), len(UP_DEG), len(LOG_RATES)))
    for across, down in np.ndindex(table.shape[:2]):
        off_deg = _angle_between(aside - ASIDE_STEPS[across] * fov / 2, up, UP_DEG[down])
        pulls = shares * falloff(np.maximum(off_deg - NEAREST_DEG, 0), detection.eccentricity_power)
        table[across, down] = -np.expm1(-np.outer(np.exp(LOG_RATES), np.bincount(paths, pulls, SCANPATHS))).mean(axis=1)
    if fov >= ALL_ROUND:
        table[:] = table.mean(axis=0)
    return RegularGridInterpolator((ASIDE_STEPS, UP_DEG, LOG_RATES), table, bounds_error=False, fill_value=None)


def _timely_fixations(observer: Observer, seconds: float, detection: Detection) -> np.ndarray:
    """(n, 3): x, y and start of those after which there is still time to reach a figure, confirm it and respond."""
    reacting_ms = saccade_ms(10) + detection.confirm_ms + detection.response_ms
    correcting_ms = Eyes().duration_ms / 3
    ended = observer.step(max(seconds - (reacting_ms + correcting_ms) / 1000, 0))
    return np.array(ended).reshape(-1, 4)[:, :3]


def _angle_between(aside_deg: np.ndarray, up_deg: np.ndarray, other_up_deg: float) -> np.ndarray:
    aside, up, other_up = np.radians(aside_deg), np.radians(up_deg), np.radians(other_up_deg)
    cosines = np.sin(up) * np.sin(other_up) + np.cos(up) * np.cos(other_up) * np.cos(aside)
    return np.degrees(np.arccos(cosines.clip(-1, 1)))
