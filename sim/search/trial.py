"""One observer's search of one still picture."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from gazecast.sim.search.attention import Items
from gazecast.sim.search.searcher import Alarm, Searcher


class Trial(NamedTuple):
    """`path` is (fixations, 4): x, y, start and duration. `gave_up_ms` is None if the time ran out first."""

    path: np.ndarray
    alarms: Sequence[Alarm] = ()
    gave_up_ms: float | None = None


def run_trial(searcher: Searcher, items: Items, seconds: float, give_up: float | None = None) -> Trial:
    """`give_up` is the usual seconds without a find after which an observer stops."""
    if items.all:
        searcher.show(items)
    end_ms = 1000 * seconds
    patience_ms = np.inf if give_up is None else 1000 * give_up * searcher.pace
    fixations, stop_ms = [], 0.0
    while stop_ms < (later_ms := min(searcher.last_report_ms + patience_ms, end_ms)):
        fixations += searcher.step((later_ms - stop_ms) / 1000)
        stop_ms = later_ms
    if searcher.fixation:
        fixations.append(searcher.fixation)
    alarms = [alarm for alarm in searcher.take_alarms() if alarm.time_ms <= stop_ms]
    return Trial(np.array(fixations), alarms, stop_ms if stop_ms < end_ms else None)
