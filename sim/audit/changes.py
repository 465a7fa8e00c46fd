"""What an edit of the level has done to an audit."""

import json
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from gazecast.maps.archive import load_arrays
from gazecast.maps.errors import InputError

FORMAT = "gazecast audit", 1
ARRAYS = "points", "exposure", "chance"
SAME_PLACE, SAME_FLOOR = 0.05, 0.5
"""Metres in plan and in height. The lattice is fixed to the world, so only a new floor moves a waypoint."""
LEAST_CHANGE = 0.05


@dataclass(frozen=True, eq=False)
class StoredAudit:
    """What a comparison needs of an audit."""

    points: np.ndarray
    exposure: np.ndarray
    chance: np.ndarray
    settings: dict[str, Any]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        try:
            settings = json.loads(Path(folder, "audit.json").read_bytes())["settings"]
        except (OSError, ValueError, KeyError, TypeError):
            raise InputError(
                f"{folder} is not a folder from `gazecast audit`: its audit.json cannot be read."
            ) from None
        return cls(**load_arrays(Path(folder, "audit.npz"), *FORMAT, ARRAYS), settings=settings)


def changes(before: StoredAudit, after: StoredAudit) -> pl.DataFrame:
    """A row for each waypoint that is new or gone, or whose exposure or chance differs. `waypoint` is its row after."""
    stretch = 1 / np.array([SAME_PLACE, SAME_PLACE, SAME_FLOOR])
    apart, twins = KDTree(before.points * stretch).query(after.points * stretch, p=np.inf, distance_upper_bound=1)
    gone = np.setdiff1d(np.arange(len(before.points)), twins[np.isfinite(apart)])
    columns = dict(zip("xyz", np.vstack([after.points, before.points[gone]]).T, strict=True))
    for name in ("exposure", "chance"):
        columns[f"{name}_before"] = np.append(getattr(before, name), np.nan)[np.append(twins, gone)]
        columns[f"{name}_after"] = np.append(getattr(after, name), np.full(len(gone), np.nan))
    exposure, chance = (pl.col(f"{name}_after") - pl.col(f"{name}_before") for name in ("exposure", "chance"))
    rise = pl.when(exposure.abs() >= LEAST_CHANGE).then(exposure).when(chance.abs() >= LEAST_CHANGE).then(chance)
    change = (
        pl.when(pl.col("exposure_before").is_null()).then(pl.lit("new"))
        .when(pl.col("exposure_after").is_null()).then(pl.lit("gone"))
        .when(rise > 0).then(pl.lit("more exposed"))
        .when(rise < 0).then(pl.lit("less exposed"))
    )  # fmt: skip
    table = pl.DataFrame(columns, nan_to_null=True).with_columns(pl.col("^.*_(before|after)$").round(4), change=change)
    return table.with_columns(waypoint=pl.when(pl.col("change") != "gone").then(pl.int_range(pl.len()))).drop_nulls(
        "change"
    )


def differing_settings(before: dict[str, Any], after: dict[str, Any]) -> list[str]:
    names = [name for name, value in after.items() if before.get(name) != value]
    return [f"The two audits differ in more than the level: in their {', '.join(names)}."] * bool(names)
