"""Finds saccades by their speed, and fixations as the samples between them (Jungkunz and Darken, section 3.1)."""

import math
from typing import NamedTuple

import numpy as np
from pydantic import Field

from gazecast.maps.compiled import inlined, kernel
from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings

USUAL_THRESHOLD = 30.0
SHORTEST_WINDOW_MS, LONGEST_WINDOW_MS = 8.0, 55.0
NOISE_MARGIN = 4.0
"""The threshold stays this many standard deviations above the speed that noise alone gives."""
TURNING_MS = 10.0
"""The eye is slow for a moment when it turns back after overshooting. That starts no fixation."""
FARTHEST_PX = 1e6
MEASURED_SAMPLES = 2048


class FixationRule(Settings):
    """How samples become fixations. The defaults suit 60 to 2,000 Hz.

    Attributes:
        threshold: the speed of a saccade, in degrees a second. None means 30, less in a long window, more in noise.
        window_ms: the time over which speed is measured. 0 means two consecutive samples, and None from 8 to 55,
            as the recording's rate and noise need.
        min_duration_ms: shorter fixations are dropped.
        max_gap_ms: a fixation lasts through lost samples for this long. A longer gap, such as a blink, ends it.
        merge_deg: fixations closer than this, and within `max_gap_ms` of each other, are one.
    """

    threshold: float | None = Field(default=None, gt=0, title="--threshold")
    window_ms: float | None = Field(default=None, ge=0, le=1000, title="--window")
    min_duration_ms: float = Field(default=40.0, ge=0, title="--min-duration")
    max_gap_ms: float = Field(default=75.0, ge=0, title="--max-gap")
    merge_deg: float = Field(default=0.3, ge=0, title="--merge")


PAPER_RULE = FixationRule(threshold=8.75, window_ms=0, min_duration_ms=0, merge_deg=0)
"""The paper's rule, which suits its 60 Hz tracker only."""


class _Limits(NamedTuple):
    """A rule as it applies to one recording, in pixels and milliseconds."""

    interval: float
    reach: int
    """Speed compares the means of this many samples before and after a sample. 0 compares it with the next."""
    speed: float
    longest_step: float
    merge: float
    shortest_rest: float


def sample_interval(t_ms: np.ndarray) -> float:
    """The usual time between samples, measured over several: clocks jitter, and some tick less often than samples."""
    if len(t_ms) < 2:
        return math.nan
    lag, stride = min(len(t_ms) // 8 * 2, 8) or 1, len(t_ms) // MEASURED_SAMPLES + 1
    return float(np.median(t_ms[lag::stride] - t_ms[:-lag:stride])) / lag


def fixations_between_saccades(
    t_ms: np.ndarray, x: np.ndarray, y: np.ndarray, ppd: float, rule: FixationRule
) -> tuple[np.ndarray, int]:
    """float64 (fixations, 4): the centroid's x and y, the start and the duration; and how many samples were lost.

    The arrays are float64, with NaN for a lost sample. A fixation lasts until the sample after it.
    """
    interval, (t_ms, x, y) = sample_interval(t_ms), map(_read_only, (t_ms, x, y))
    lost, steps_back = _count_faults(t_ms, x, y)
    if steps_back:
        raise InputError("Time goes back within a trial. Sort the samples, or tell their trials apart with `trial`.")
    if lost:
        kept = np.empty((3, len(t_ms) - lost + 1))
        _copy_valid(t_ms, x, y, kept)
        t_ms, x, y = (_read_only(values[:-1]) for values in kept)
    if len(t_ms) < 2 or not interval > 0:
        return np.empty((0, 4)), lost
    found = np.empty((len(t_ms) // 2 + 1, 4))
    count = _detect(t_ms, x, y, _limits(x, y, interval, ppd, rule), np.empty(len(t_ms), np.bool_), found)
    return found[:count][found[:count, 3] >= rule.min_duration_ms], lost


def _read_only(values: np.ndarray) -> np.ndarray:
    """Data frames hand out such arrays, and numba would compile again for each mix of the two kinds."""
    view = np.ascontiguousarray(values).view()
    view.flags.writeable = False
    return view


def _limits(x: np.ndarray, y: np.ndarray, interval: float, ppd: float, rule: FixationRule) -> _Limits:
    noise = _noise(x, y, lag=min(max(round(SHORTEST_WINDOW_MS / 2 / interval), 1), len(x) - 1)) / ppd

    def noisy_speed(reach: int) -> float:
        return NOISE_MARGIN * noise * math.sqrt(2 / max(reach, 1)) / ((reach + 1) * interval / 1000)

    threshold = rule.threshold or USUAL_THRESHOLD
    if rule.window_ms is None:
        reach = max(round(SHORTEST_WINDOW_MS / interval) - 1, 1)
        while noisy_speed(reach) > threshold and (reach + 2) * interval <= LONGEST_WINDOW_MS and reach < len(x):
            reach += 1
    else:
        reach = max(round(rule.window_ms / interval) - 1, 0)
    if rule.threshold is None:
        # A window that is longer than a small saccade spreads its speed thin.
        thinning = min(SHORTEST_WINDOW_MS / ((reach + 1) * interval), 1) ** 0.25
        threshold = max(threshold * thinning, noisy_speed(reach))
    longest_step = interval + max(rule.max_gap_ms, interval / 2)
    shortest_rest = min(TURNING_MS, rule.min_duration_ms)
    return _Limits(
        interval, min(reach, len(x)), threshold * ppd / 1000, longest_step, rule.merge_deg * ppd, shortest_rest
    )


def _noise(x: np.ndarray, y: np.ndarray, lag: int) -> float:
    """The standard deviation of one coordinate at rest. Samples `lag` apart see past a tracker's own smoothing."""
    stride = len(x) // MEASURED_SAMPLES + 1
    steps = np.hypot(*(values[lag::stride] - values[:-lag:stride] for values in (x, y)))
    return float(np.median(steps)) / (2 * math.sqrt(math.log(2)))


@inlined
def _is_valid(x: float, y: float) -> bool:
    return (abs(x) < FARTHEST_PX) & (abs(y) < FARTHEST_PX)


@kernel
def _count_faults(t: np.ndarray, x: np.ndarray, y: np.ndarray) -> tuple[int, int]:
    lost = steps_back = 0
    for i in range(len(t)):
        lost += not _is_valid(x[i], y[i])
    for i in range(len(t) - 1):
        steps_back += t[i + 1] < t[i]
    return lost, steps_back


@kernel
def _copy_valid(t: np.ndarray, x: np.ndarray, y: np.ndarray, kept: np.ndarray) -> None:
    count = 0
    for i in range(len(t)):
        kept[0, count], kept[1, count], kept[2, count] = t[i], x[i], y[i]
        count += _is_valid(x[i], y[i])


@inlined
def _centroid(x: np.ndarray, y: np.ndarray) -> tuple[float, float]:
    sum_x = sum_y = 0.0
    for i in range(len(x)):
        sum_x, sum_y = sum_x + x[i], sum_y + y[i]
    return sum_x / len(x), sum_y / len(x)


@inlined
def _mark_slow(t: np.ndarray, x: np.ndarray, y: np.ndarray, limits: _Limits, slow: np.ndarray) -> None:
    """Within one unbroken stretch of samples."""
    last, reach = len(t) - 1, limits.reach
    if reach == 0:
        for i in range(last):
            limit = limits.speed * max(t[i + 1] - t[i], limits.interval / 2)
            slow[i] = (x[i + 1] - x[i]) ** 2 + (y[i + 1] - y[i]) ** 2 <= limit**2
        slow[last] = False
        return
    span, sum_x, sum_y, sum_t = (reach + 1) * limits.interval, 0.0, 0.0, 0.0
    # The sums are of later less earlier samples. Past either end, the end's sample repeats.
    for step in range(1, reach + 1):
        later = min(step, last)
        sum_x, sum_y, sum_t = sum_x + x[later] - x[0], sum_y + y[later] - y[0], sum_t + (t[later] - t[0])
    for i in range(last + 1):
        # Samples that arrive in a burst make no saccade, and lost ones hide none.
        limit = limits.speed * min(max(sum_t, reach * span / 2), reach * (span + TURNING_MS))
        slow[i] = sum_x**2 + sum_y**2 <= limit**2
        newest, after = np.uintp(min(i + 1 + reach, last)), np.uintp(min(i + 1, last))
        oldest = np.uintp(max(i - reach, 0))
        sum_x += (x[newest] - x[after]) - (x[i] - x[oldest])
        sum_y += (y[newest] - y[after]) - (y[i] - y[oldest])
        sum_t += (t[newest] - t[after]) - (t[i] - t[oldest])


@kernel
def _detect(t: np.ndarray, x: np.ndarray, y: np.ndarray, limits: _Limits, slow: np.ndarray, found: np.ndarray) -> int:
    first = 0
    for end in range(1, len(t) + 1):
        if end == len(t) or t[end] - t[end - 1] > limits.longest_step:
            _mark_slow(t[first:end], x[first:end], y[first:end], limits, slow[first:end])
            first = end

    count = end = weight = 0
    last_time = -math.inf
    while end < len(t):
        first, end = end, end + 1
        if not slow[first]:
            continue
        while end < len(t) and slow[end if limits.reach else end - 1] and t[end] - t[end - 1] <= limits.longest_step:
            end += 1
        size = end - first
        if size < 2 or size * limits.interval < limits.shortest_rest:
            continue
        (mean_x, mean_y), start = _centroid(x[first:end], y[first:end]), t[first]
        if start - last_time <= limits.longest_step:
            before_x, before_y = found[count - 1, 0] - mean_x, found[count - 1, 1] - mean_y
            if before_x**2 + before_y**2 < limits.merge**2:
                count, size = count - 1, size + weight
                mean_x, mean_y = mean_x + before_x * weight / size, mean_y + before_y * weight / size
                start = found[count, 2]
        last_time, weight = t[end - 1], size
        is_followed = end < len(t) and t[end] - last_time < 1.5 * limits.interval
        found[count, 0], found[count, 1], found[count, 2] = mean_x, mean_y, start
        found[count, 3] = (t[end] if is_followed else last_time + limits.interval) - start
        count += 1
    return count
