"""Tells a table of samples from one of fixations."""

import re

import numpy as np

from gazecast.scenes.recordings.export import MILLISECONDS, Export, Kind, RecordingFormat
from gazecast.scenes.recordings.times import SAMPLE_INTERVALS_MS, clock_of, interval, unit_of

ENOUGH_TO_JUDGE = 30


def kind_of(export: Export, given: RecordingFormat, likely: Kind) -> Kind:
    """By the pace of its rows, then by its columns. `likely` decides where those leave it open."""
    if known := given.rows or export.conventions.kind or (given.rate and "samples"):
        return "samples" if known == "samples" else "fixations"
    headings, clock = export.headings, clock_of(export.rows, "samples")
    if clock == "start" and headings.keys() & {"end", "duration"}:
        return "fixations"
    unit = clock and unit_of(export, given, clock, [clock])
    if clock and unit and 0 <= interval(export.rows, clock) * MILLISECONDS[unit] <= SAMPLE_INTERVALS_MS[1]:
        return "samples"
    stride = _stride(export)
    if headings.keys() & {"start", "end", "duration"} or re.search("fix", headings.get("x", ""), re.IGNORECASE):
        return "samples" if stride < 0.05 else "fixations"
    if stride < 0.15:
        return "samples"
    return "fixations" if "index" in headings and not clock else likely


def _stride(export: Export) -> float:
    """The usual step from row to row, over the spread of the positions. Samples creep, and fixations jump."""
    eye = next(eye for eye in ("", "left_", "right_") if eye + "x" in export.rows)
    points = export.rows.select(eye + "x", eye + "y").head(100_000).drop_nulls().to_numpy() @ (1, 1j)
    if len(points) < ENOUGH_TO_JUDGE:
        return np.nan
    spread = np.percentile(np.abs(points - points[len(points) // 2]), 75)
    return float(np.median(np.abs(np.diff(points))) / spread) if spread else 0.0
