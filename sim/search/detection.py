"""Whether a fixation finds a figure, or raises a false alarm. None of this is calibrated against people."""

import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np
from pydantic import Field

from gazecast.maps.compiled import kernel
from gazecast.maps.settings import Settings
from gazecast.sim.search.observer import Fixation
from gazecast.sim.sights import Sighted

FORGOTTEN_MS = 3000.0
CURVES = {"acquire": (2.7, 0.7), "ttp": (1.51, 0.24)}
LEAST_CONTRAST, FALL_PER_CYCLE, HALF_ACUITY_DEG = 1 / 64, 0.106, 2.3
"""Geisler and Perry's (1998) threshold contrast at f cycles a degree and e degrees off is
LEAST_CONTRAST x exp(FALL_PER_CYCLE x f x (1 + e / HALF_ACUITY_DEG))."""


class Detection(Settings):
    """The chance to find a figure is x^E / (1 + x^E), where x is the cycles resolved across it over `cycles`.

    Attributes:
        cycles: how many give a chance of a half.
        curve: E is 2.7 + 0.7 x for "acquire" and 1.51 + 0.24 x for "ttp". Two numbers give another such line.
        radius_deg: a fixation farther than this from a figure's visible part finds nothing.
        dwell_ms: the time spent within that radius by which 63% of the chance is reached.
        false_alarms: the chance of one at a fixation far from any figure, where `likeness` is 1.
    """

    cycles: float = Field(default=6.0, gt=0, title="--detection cycles")
    curve: tuple[float, float] | Literal["acquire", "ttp"] = Field(default="acquire", title="--detection curve")
    radius_deg: float = Field(default=2.0, ge=0, title="--detection radius_deg")
    dwell_ms: float = Field(default=150.0, gt=0, title="--detection dwell_ms")
    false_alarms: float = Field(default=0.02, ge=0, le=1, title="--detection false_alarms")

    def chance(self, size_deg: float, contrast: float, off_deg: float) -> float:
        """With unlimited time, for a figure whose visible area is `size_deg` squared, `off_deg` from the fixation.

        >>> round(Detection().chance(size_deg=0.2, contrast=0.376, off_deg=0), 2)
        0.5
        """
        if contrast <= LEAST_CONTRAST or size_deg <= 0 or off_deg > self.radius_deg:
            return 0.0
        finest = math.log(contrast / LEAST_CONTRAST) / (FALL_PER_CYCLE * (1 + off_deg / HALF_ACUITY_DEG))
        x = size_deg * finest / self.cycles
        base, slope = CURVES[self.curve] if isinstance(self.curve, str) else self.curve
        return (1 + math.tanh((base + slope * x) * math.log(x) / 2)) / 2


class Alarm(NamedTuple):
    """`target` is the figure's number, or None for a false alarm. x and y are the fixation's."""

    target: int | None
    time_ms: float
    x: float
    y: float


@dataclass
class _Judgement:
    threshold: float
    last_seen_ms: float
    dwelt_ms: float = 0.0
    is_found: bool = False


class Detector:
    """One observer's judgement. Each figure has one threshold, so looking again does not roll the dice again."""

    def __init__(self, settings: Detection, random: np.random.Generator) -> None:
        self.settings, self._random = settings, random
        self._judgements: dict[int, _Judgement] = {}
        self._false_alarms: list[Alarm] = []

    def see(self, figures: Mapping[int, Sighted], likeness: np.ndarray, ppd: float, time_ms: float = 0.0) -> None:
        """Takes a new picture. A figure that was out of sight for a while has to be found again."""
        self._figures, self._likeness, self._ppd, since = figures, likeness, ppd, time_ms - FORGOTTEN_MS
        self._judgements = {
            key: old for key, old in self._judgements.items() if key in figures or old.last_seen_ms > since
        }
        self._false_alarms = [alarm for alarm in self._false_alarms if alarm.time_ms > since]
        for key in figures:
            self._judgements.setdefault(key, _Judgement(1 - self._random.random(), time_ms)).last_seen_ms = time_ms

    def look(self, fixation: Fixation, since_ms: float = 0.0, has_ended: bool = True) -> list[Alarm]:
        """What the part of a fixation after `since_ms` gives. Each figure, and each false place, is reported once."""
        x, y, start, duration = fixation
        start, end = max(start, since_ms), start + duration
        settings, alarms, is_near_one = self.settings, [], False
        for key, figure in self._figures.items():
            if (off_deg := distance_to(figure.pixels, x, y) / figure.ppd) > settings.radius_deg:
                continue
            is_near_one, judged = True, self._judgements[key]
            if judged.is_found:
                continue
            share = judged.threshold / max(settings.chance(figure.size_deg, figure.contrast, off_deg), 1e-300)
            needed = -settings.dwell_ms * math.log(1 - share) - judged.dwelt_ms if share < 1 else math.inf
            judged.dwelt_ms, judged.is_found = judged.dwelt_ms + end - start, needed <= end - start
            if judged.is_found:
                alarms.append(Alarm(key, start + max(needed, 0), x, y))
        return alarms if is_near_one or not has_ended else self._mistakes(fixation)

    def _mistakes(self, fixation: Fixation) -> list[Alarm]:
        x, y, start, duration = fixation
        settings = self.settings
        chance, draw = settings.false_alarms * float(self._likeness[round(y), round(x)]), self._random.random()
        if draw >= chance * (1 - math.exp(-duration / settings.dwell_ms)):
            return []
        if any(math.dist((x, y), earlier[2:]) < settings.radius_deg * self._ppd for earlier in self._false_alarms):
            return []
        self._false_alarms.append(Alarm(None, start - settings.dwell_ms * math.log(1 - draw / chance), x, y))
        return self._false_alarms[-1:]


@kernel
def distance_to(pixels: np.ndarray, x: float, y: float) -> float:
    least = np.inf
    for index in range(len(pixels)):
        least = min(least, (pixels[index, 0] - x) ** 2 + (pixels[index, 1] - y) ** 2)
    return math.sqrt(least)
