"""Compares simulated scanpaths with people's: their order, and the lengths and durations that they are made of."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.maps.scoring.multimatch import DIMENSIONS, FEWEST_FIXATIONS, MOST_FIXATIONS, multimatch
from gazecast.maps.scoring.picture import prediction_from
from gazecast.maps.scoring.roc import nearest_pixels
from gazecast.scenes.recordings.screen import Shown, on_picture
from gazecast.scenes.recordings.values import SCREEN
from gazecast.sim.scoring.viewings import Viewing

MOST_PAIRS, MOST_FOR_A_MAP = 200, 2000
MEASURES = "saccade_deg", "duration_ms"
QUANTILES = np.linspace(0, 1, 101)


class Path(NamedTuple):
    subject: str
    fixations: np.ndarray
    """(n, 3): x and y in the picture, and the duration."""


class PathMarks(NamedTuple):
    """One set of paths on one picture."""

    similarity: list[float]
    measures: tuple[np.ndarray, np.ndarray]


def paths_of(rows: pl.DataFrame, viewing: Viewing, shown: Shown | None) -> list[Path]:
    rows = rows.sort("subject", "trial", "index", maintain_order=True)
    x, y, _ = on_picture(viewing.name, rows, viewing.shape, shown)
    starts = rows.select(pl.struct("subject", "trial").is_first_distinct().arg_true()).to_series()
    parts = np.split(np.column_stack([x, y, rows["duration_ms"].to_numpy()]), starts.to_numpy()[1:])
    return list(map(Path, rows["subject"].gather(starts), parts))


def simulated_paths(rows: pl.DataFrame, viewing: Viewing, name: str) -> list[Path]:
    for width, height in rows.select(SCREEN).drop_nulls().unique().rows() if SCREEN[0] in rows else ():
        if (height, width) != viewing.shape:
            raise InputError(
                f"{name} was made on {width} x {height} pixels, not {viewing.shape[1]} x {viewing.shape[0]}."
            )
    return paths_of(rows, viewing, None)


def map_of(paths: Sequence[Path], viewing: Viewing) -> np.ndarray:
    """Where the simulated eyes went after their start, as a map."""
    x, y, _ = np.concatenate([path.fixations[1:] for path in paths]).T
    pixels = np.random.default_rng(0).permutation(nearest_pixels(x, y, viewing.shape)[0])[:MOST_FOR_A_MAP]
    return prediction_from(pixels, viewing.shape, viewing.ppd)


def mark_paths(paths: Sequence[Path], people: Sequence[Path], viewing: Viewing, seed: int) -> PathMarks:
    """MultiMatch is the mean over pairs of one of `paths` and one of `people`. Nobody is paired with themselves."""
    ours, theirs = ([path for path in side if len(path.fixations) >= FEWEST_FIXATIONS] for side in (paths, people))
    drawn = np.random.default_rng(seed).choice(every := len(ours) * len(theirs), min(every, MOST_PAIRS), replace=False)
    pairs = [(ours[number // len(theirs)], theirs[number % len(theirs)]) for number in drawn]
    found = [
        list(multimatch(one.fixations[:MOST_FIXATIONS], other.fixations[:MOST_FIXATIONS], viewing.shape[::-1]).values())
        for one, other in pairs
        if paths is not people or one.subject != other.subject
    ]
    lengths = [np.hypot(*np.diff(path.fixations[:, :2], axis=0).T) / viewing.ppd for path in paths]
    # A path's first fixation began before the picture, and its last was cut off.
    durations = np.concatenate([path.fixations[1:-1, 2] for path in paths])
    similarity = np.mean(found, axis=0).tolist() if found else [math.nan] * len(DIMENSIONS)
    return PathMarks(similarity, (np.concatenate(lengths), durations[~np.isnan(durations)]))


def similarity_table(images: Sequence[str], marks: Mapping[str, Sequence[PathMarks]]) -> pl.DataFrame:
    rows = [
        (image, name, *own[number].similarity) for number, image in enumerate(images) for name, own in marks.items()
    ]
    schema = {"image": str, "scanpaths": str, **dict.fromkeys(DIMENSIONS, float)}
    return pl.DataFrame(rows, schema, orient="row").fill_nan(None)


def distribution_table(marks: Mapping[str, Sequence[PathMarks]]) -> pl.DataFrame:
    """Percentiles over all pictures, and each distribution's Kolmogorov-Smirnov distance from the last set's."""
    rows = []
    for index, measure in enumerate(MEASURES):
        pooled = {name: np.sort(np.concatenate([each.measures[index] for each in own])) for name, own in marks.items()}
        for name, values in pooled.items():
            if len(values):
                distance = _distance(values, list(pooled.values())[-1])
                percentiles = enumerate(np.quantile(values, QUANTILES).tolist())
                rows += [(name, measure, percentile, value, distance) for percentile, value in percentiles]
    schema = {"scanpaths": str, "measure": str, "percentile": int, "value": float, "ks_distance": float}
    return pl.DataFrame(rows, schema, orient="row")


def _distance(first: np.ndarray, second: np.ndarray) -> float | None:
    if not len(second):
        return None
    one, other = (np.searchsorted(each, np.append(first, second), "right") / len(each) for each in (first, second))
    return float(np.abs(one - other).max())
