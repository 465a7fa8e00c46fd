"""Compares the fixation detector with two people's coding of the same samples."""

from typing import NamedTuple

import numpy as np
import polars as pl

import gazecast
from validation.public_data import gaze_folder

PPD = 31.5
FIXATION = 1


class Condition(NamedTuple):
    rate: float | None = None
    noise_deg: float = 0
    lost: float = 0
    rule: gazecast.FixationRule | None = None


CONDITIONS = {
    "As recorded, at 500 or 200 Hz": Condition(),
    "Interpolated to 2,000 Hz, with 0.03° of noise": Condition(2000, 0.03),
    "Thinned to 120 Hz": Condition(120),
    "Thinned to 60 Hz": Condition(60),
    "With 0.1° of noise": Condition(noise_deg=0.1),
    "With 0.3° of noise": Condition(noise_deg=0.3),
    "60 Hz, with 0.3° of noise": Condition(60, 0.3),
    "120 Hz, with a tenth of the samples lost": Condition(120, lost=0.1),
    "The paper's rule, as recorded": Condition(rule=gazecast.PAPER_RULE),
    "The paper's rule, at 60 Hz": Condition(60, rule=gazecast.PAPER_RULE),
}


def kappa(first: np.ndarray, second: np.ndarray) -> float:
    chance = first.mean() * second.mean() + (1 - first.mean()) * (1 - second.mean())
    return float(((first == second).mean() - chance) / (1 - chance))


def recordings() -> list[pl.DataFrame]:
    return [pl.read_csv(path) for path in sorted((gaze_folder() / "lund").glob("*.csv"))]


def coded(tables: list[pl.DataFrame], coder: str) -> np.ndarray:
    return np.concatenate([table[f"label_{coder}"].to_numpy() == FIXATION for table in tables])


def agreement(condition: Condition) -> tuple[float, float, float]:
    """Kappa with each coder, and the number of fixations over the first coder's."""
    random = np.random.default_rng(0)
    tables, ours, count = [_degraded(table, condition, random) for table in recordings()], [], 0
    for table in tables:
        found = gazecast.detect_fixations(gazecast.Samples(table), PPD, condition.rule).table
        times, (starts, durations) = (
            table.select("t_ms").to_numpy(),
            found.select("start_ms", "duration_ms").to_numpy().T,
        )
        ours.append(((times >= starts) & (times < starts + durations)).any(axis=1))
        count += len(found)
    theirs = sum(np.count_nonzero(np.diff(coded([table], "mn"), prepend=0) == 1) for table in tables)
    first, second = (kappa(np.concatenate(ours), coded(tables, coder)) for coder in ("mn", "ra"))
    return first, second, count / theirs


def _degraded(table: pl.DataFrame, condition: Condition, random: np.random.Generator) -> pl.DataFrame:
    times, x, y = table.select("t_ms", "x", "y").to_numpy().T
    if condition.rate:
        new = np.arange(0, times[-1], 1000 / condition.rate)
        table = table[np.interp(new, times, np.arange(len(times))).round().astype(int)]
        x, y = (np.interp(new, times, axis) for axis in (x, y))
        times = new
    x, y = (axis + random.normal(0, condition.noise_deg * PPD, len(axis)) for axis in (x, y))
    return table.with_columns(t_ms=times, x=np.where(random.random(len(x)) < condition.lost, np.nan, x), y=y)
