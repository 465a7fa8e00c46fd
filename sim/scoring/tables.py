"""The tables of a comparison."""

from collections.abc import Sequence
from itertools import combinations

import numpy as np
import polars as pl

from gazecast.maps.scoring.metrics import METRICS
from gazecast.maps.scoring.picture import MIXING_WEIGHTS, PictureMarks
from gazecast.maps.scoring.statistics import holm, sign_test, spread, t_test
from gazecast.sim.scoring.protocol import Protocol
from gazecast.sim.scoring.viewings import Viewing


def per_picture(
    viewings: Sequence[Viewing], names: Sequence[str], all_marks: Sequence[PictureMarks]
) -> tuple[pl.DataFrame, dict[str, np.ndarray]]:
    """A row for each picture and map, and each map's ROC curves."""
    rows, curves = [], {name: list[np.ndarray]() for name in names}
    for viewing, marked in zip(viewings, all_marks, strict=True):
        counts = len(viewing.pixels), viewing.off_picture, len(set(viewing.subjects))
        for name, marks in zip(names, [*marked.maps, marked.people], strict=True):
            if marks:
                rows.append((viewing.name, name, *marks.metrics.tolist(), *counts))
                curves[name].append(marks.hit_rates)
    table = pl.DataFrame(rows, ["image", "map", *METRICS, "fixations", "off_picture", "subjects"], orient="row")
    return table.fill_nan(None), {name: np.array(found) for name, found in curves.items() if found}


def summary(scores: pl.DataFrame, names: Sequence[str], protocol: Protocol) -> pl.DataFrame:
    """Each metric's mean, spread and test against chance. The maps of one metric are one family of tests."""
    rows = []
    for metric, (_, _, chance) in METRICS.items():
        spreads = [spread(scores.filter(map=name)[metric].cast(float).to_numpy()) for name in names]
        tests = [np.nan if chance is None else t_test(s, chance, one_sided=protocol.preset == "paper") for s in spreads]
        for name, found, p in zip(names, spreads, _corrected(tests, protocol), strict=True):
            rows.append({"map": name, "metric": metric, **found._asdict(), "chance": chance, "p": p})
    return pl.DataFrame(rows, infer_schema_length=None).fill_nan(None)


def wins(scores: pl.DataFrame, names: Sequence[str], protocol: Protocol) -> pl.DataFrame:
    """The paper's Table 1, with a row for each map against each other."""
    areas = {name: scores.filter(map=name)["auc"].to_numpy() for name in names}
    pairs = list(combinations(names, 2))
    counts = [(int((areas[a] > areas[b]).sum()), int((areas[a] < areas[b]).sum())) for a, b in pairs]
    tests = _corrected([sign_test(*count, one_sided=protocol.preset == "paper") for count in counts], protocol)
    rows = []
    for (first, second), (won, lost), p in zip(pairs, counts, tests, strict=True):
        ties = len(areas[first]) - won - lost
        rows += [(first, second, won, lost, ties, p), (second, first, lost, won, ties, p)]
    rows.sort(key=lambda row: (names.index(row[0]), names.index(row[1])))
    return pl.DataFrame(rows, ["map", "against", "wins", "losses", "ties", "p"], orient="row")


def mixing(names: Sequence[str], pairs: Sequence[tuple[int, int]], all_marks: Sequence[PictureMarks]) -> pl.DataFrame:
    """The AUC of `weight` times the first map plus the rest of the second."""
    areas = np.array([marks.mixing for marks in all_marks])
    rows = [
        {"first": names[first], "second": names[second], "weight": weight, **spread(areas[:, pair, step])._asdict()}
        for pair, (first, second) in enumerate(pairs)
        for step, weight in enumerate(MIXING_WEIGHTS.tolist())
    ]
    return pl.DataFrame(rows).fill_nan(None)


def _corrected(p_values: list[float], protocol: Protocol) -> list[float]:
    return p_values if protocol.preset == "paper" else holm(p_values)
