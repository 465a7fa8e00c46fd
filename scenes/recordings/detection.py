"""Finds the fixations in every trial of a recording."""

import numpy as np
import polars as pl

from gazecast.maps.checks import positive
from gazecast.maps.errors import expect
from gazecast.maps.scoring.fixations import FixationRule, fixations_between_saccades
from gazecast.scenes.recordings.values import LABELS, SCREEN, Fixations, Samples

USUAL_DURATIONS_MS = 80, 1500


def detect_fixations(samples: Samples, ppd: float, rule: FixationRule | None = None) -> Fixations:
    """The centroids of the samples between saccades, which are found by their speed.

    Args:
        ppd: pixels per degree.
        rule: by default one that follows each trial's rate and noise. `PAPER_RULE` is the paper's.

    >>> t_ms = np.arange(0, 400, 2)
    >>> samples = Samples({"t_ms": t_ms, "x": np.where(t_ms < 200, 100, 300), "y": 50})
    >>> detect_fixations(samples, ppd=30).table["x"].to_list()
    [100.0, 300.0]
    """
    rule = FixationRule() if rule is None else rule
    expect(samples, Samples, "load_samples(path) or gazecast.Samples(columns)")
    expect(rule, FixationRule, "FixationRule(...)")
    ppd, table = positive(ppd, "--ppd"), samples.table
    keys = [name for name in (*LABELS, *SCREEN) if name in table]
    trials = table.partition_by(keys) if keys and len(table) else [table]
    found = [
        fixations_between_saccades(trial["t_ms"].to_numpy(), trial["x"].to_numpy(), trial["y"].to_numpy(), ppd, rule)
        for trial in trials
    ]
    counts, values = np.array([len(fixations) for fixations, _ in found]), np.concatenate([each for each, _ in found])
    columns = dict(zip(("x", "y", "start_ms", "duration_ms"), values.T, strict=True))
    columns["index"] = np.concatenate([np.arange(count) for count in counts])
    owners = np.repeat(np.arange(len(counts)), counts)
    labels = pl.concat(trial[:1] for trial in trials)[owners][keys].to_dict() if keys else {}
    notes = _doubts(sum(lost for _, lost in found), len(table), counts, columns["duration_ms"])
    return Fixations({**columns, **labels}, [*samples.notes, *notes], is_numbered=True)


def _doubts(lost: int, total: int, counts: np.ndarray, durations: np.ndarray) -> list[str]:
    notes = [f"The eye was lost in {lost:,} of {total:,} samples."] if lost else []
    if empty := np.count_nonzero(counts == 0):
        notes.append(f"No fixation was found in {empty:,} of {len(counts):,} trials.")
    if len(durations) and not USUAL_DURATIONS_MS[0] <= (median := np.median(durations)) <= USUAL_DURATIONS_MS[1]:
        notes.append(f"The median fixation lasts {median:.0f} ms, which is unusual. Check --ppd and the rule.")
    return notes
