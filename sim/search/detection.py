"""The chances of noticing a figure out of the corner of the eye, and of confirming it by looking."""

import json
import math
from importlib.resources import files
from typing import Any, Literal

import numpy as np
from pydantic import Field

from gazecast.maps.settings import Settings
from gazecast.sim.search.conspicuity import Appearance

FITTED: dict[str, float] = json.loads((files("gazecast.assets") / "fitted/detection.json").read_bytes())
"""The defaults that `python -m validation.fit_detection` fits to people."""
HALF_ACUITY_DEG, FALL_PER_CYCLE = 2.3, 0.106
"""Geisler and Perry's (1998) threshold at f cycles a degree and e degrees off rises as
exp(FALL_PER_CYCLE x f x (1 + e / HALF_ACUITY_DEG))."""
USUAL_OFF_DEG = 9.0
"""About how far from the middle of a street photograph a pedestrian is."""
FIELD_DEG = 100.0
"""The visual field ends this far from where the eyes point."""
WHOLE_M = 0.65
"""The root of a kneeling figure's area. A smaller part of one looks less like a person."""
FAINTEST = 0.3
"""The clearness below which hardly any detail is resolved."""
CYCLE_M2, CYCLE_DEG = 0.007, 3.0
"""The area of a figure that holds one cycle of telling shape, and the size at which skin and cloth add another.
So a scrap is hard to confirm unless it is very near."""
CURVES = {"acquire": (2.7, 0.7), "ttp": (1.51, 0.24)}


def _setting(name: str, default: Any = None, **limits: Any) -> Any:
    return Field(default=FITTED.get(name, default), title=f"--detection {name}", **limits)


class Detection(Settings):
    """How figures are noticed, reached, confirmed and reported. docs/search.md has the formulas.

    Attributes:
        rate: how often a fixation notices a plain, whole figure of 1 degree, which is 9 degrees away.
        size_power, eccentricity_power: how steeply that rate depends on each.
        faint, glaring: the conspicuities that about halve and double it.
        first_glance: the share of that rate which the very first fixation has.
        saccade_gain, saccade_scatter: the mean share of the way that a saccade to a figure goes, and the standard
            deviation of where it lands, as a share of the way too.
        cycles: how many have to be resolved across a figure to confirm it half of the time.
        curve: the exponent of that chance is 2.7 + 0.7 x for "acquire" and 1.51 + 0.24 x for "ttp", where x is the
            resolved cycles over `cycles`. Two numbers give another such line.
        confirm_ms: the usual time to confirm a plain figure. A doubtful one takes up to three times as long.
        response_ms: from then until the report.
        false_alarms: the chance of reporting a thing that resembles a figure wholly, and cannot be made out.
    """

    rate: float = _setting("rate", ge=0, le=1000)
    size_power: float = _setting("size_power", ge=0, le=5)
    eccentricity_power: float = _setting("eccentricity_power", ge=0, le=10)
    faint: float = _setting("faint", 0.65, gt=0, le=100)
    glaring: float = _setting("glaring", 4.0, ge=0.1)
    first_glance: float = _setting("first_glance", ge=0, le=1)
    saccade_gain: float = _setting("saccade_gain", ge=0.5, le=1.5)
    saccade_scatter: float = _setting("saccade_scatter", ge=0, le=0.3)
    cycles: float = _setting("cycles", 1.7, gt=0)
    curve: Literal["acquire", "ttp"] | tuple[float, float] = _setting("curve", "acquire")
    confirm_ms: float = _setting("confirm_ms", 150.0, gt=0, le=10_000)
    response_ms: float = _setting("response_ms", 200.0, ge=0, le=10_000)
    false_alarms: float = _setting("false_alarms", 0.1, ge=0, le=1)

    def noticing_rate(self, appearance: Appearance) -> Any:
        """For each fixation at the usual eccentricity. `falloff` scales it to any other."""
        conspicuity = appearance.conspicuity
        # Once a figure shows plainly, more contrast adds little, until it is so much that the figure pops out.
        standing_out = conspicuity**3 / (conspicuity**3 + self.faint**3) * (1 + (conspicuity / self.glaring) ** 2)
        return self.rate * appearance.root_area_deg**self.size_power * standing_out * _wholeness(appearance)

    def noticing_chance(self, appearance: Appearance, off_deg: Any) -> Any:
        """That one fixation notices a figure which is `off_deg` from it.

        >>> plain = Appearance(root_area_deg=1, root_area_m=0.75, signal=7)
        >>> round(float(Detection(rate=1).noticing_chance(plain, off_deg=9)), 2)
        0.71
        """
        return -np.expm1(-self.noticing_rate(appearance) * falloff(off_deg, self.eccentricity_power))

    def confirming_chance(self, appearance: Appearance, off_deg: Any = 0.0, times_harder: float = 1.0) -> Any:
        """That someone who looks at a figure, from `off_deg` beside it, can tell that it is one."""
        above_threshold = np.log1p((appearance.clearness / FAINTEST) ** 4) / 4
        cycles_a_degree = above_threshold / (FALL_PER_CYCLE * (1 + off_deg / HALF_ACUITY_DEG))
        by_eye = appearance.root_area_deg * cycles_a_degree * _wholeness(appearance)
        by_shape = appearance.root_area_m**2 / CYCLE_M2 + appearance.root_area_deg / CYCLE_DEG
        resolved = appearance.solidity**2 * by_eye * by_shape / (np.hypot(by_eye, by_shape) + math.ulp(1))
        x = resolved / (self.cycles * times_harder) + math.ulp(0)
        base, slope = CURVES[self.curve] if isinstance(self.curve, str) else self.curve
        # This is x^E / (1 + x^E), and cannot overflow.
        return (1 + np.tanh((base + slope * x) * np.log(x) / 2)) / 2


def _wholeness(appearance: Appearance) -> Any:
    return np.sqrt(np.minimum(appearance.root_area_m / WHOLE_M, 1))


def falloff(off_deg: Any, power: float) -> Any:
    """The rate of noticing at an eccentricity, over that at the usual one. Kernels compile this too."""
    return (off_deg < FIELD_DEG) * ((HALF_ACUITY_DEG + USUAL_OFF_DEG) / (HALF_ACUITY_DEG + off_deg)) ** power
