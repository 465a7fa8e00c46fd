"""What an edit of the level has done to an audit."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np
import polars as pl
from scipy.spatial import KDTree

from gazecast.maps.archive import load_arrays
from gazecast.maps.spelling import listed
from gazecast.sim.records import record_of

FORMAT = "gazecast audit", 1
ARRAYS = "points", "exposure", "chance"
SAME_PLACE, SAME_FLOOR = 0.05, 0.5
"""Metres in plan and in height. The lattice is fixed to the world, so only a new floor moves a waypoint."""
LEAST_CHANGE = 0.05
OF_CHANCE = "detection", "seconds"
"""The settings that nothing else depends on."""


@dataclass(frozen=True, eq=False)
class StoredAudit:
    """What a comparison needs of an audit."""

    points: np.ndarray
    exposure: np.ndarray
    chance: np.ndarray
    settings: dict[str, Any]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        with record_of(folder, "audit") as record:
            settings = record["settings"]
        return cls(**load_arrays(Path(folder, "audit.npz"), *FORMAT, ARRAYS), settings=settings)

    @property
    def has_timed_chances(self) -> bool:
        """In version 1, `chance` was that of a watcher who looks straight there, for as long as it takes."""
        return "seconds" in self.settings


def changes(before: StoredAudit, after: StoredAudit) -> pl.DataFrame:
    """A row for each waypoint that is new or gone, or whose exposure or chance differs. `waypoint` is its row after."""
    stretch = 1 / np.array([SAME_PLACE, SAME_PLACE, SAME_FLOOR])
    apart, twins = KDTree(before.points * stretch).query(after.points * stretch, p=np.inf, distance_upper_bound=1)
    gone = np.setdiff1d(np.arange(len(before.points)), twins[np.isfinite(apart)])
    columns = dict(zip("xyz", np.vstack([after.points, before.points[gone]]).T, strict=True))
    for name in ("exposure", "chance"):
        columns[f"{name}_before"] = np.append(getattr(before, name), np.nan)[np.append(twins, gone)]
        columns[f"{name}_after"] = np.append(getattr(after, name), np.full(len(gone), np.nan))
    if not before.has_timed_chances:
        columns["chance_before"][:] = np.nan
    change = (
        pl.when(pl.col("exposure_before").is_null()).then(pl.lit("new"))
        .when(pl.col("exposure_after").is_null()).then(pl.lit("gone"))
        .when(rise() > 0).then(pl.lit("more exposed"))
        .when(rise() < 0).then(pl.lit("less exposed"))
    )  # fmt: skip
    table = pl.DataFrame(columns, nan_to_null=True).with_columns(pl.col("^.*_(before|after)$").round(4), change=change)
    return table.with_columns(waypoint=pl.when(pl.col("change") != "gone").then(pl.int_range(pl.len()))).drop_nulls(
        "change"
    )


def rise() -> pl.Expr:
    """In exposure, or else in chance, for a row of `changes`. Null where neither has changed by much."""
    exposure, chance = (
        (pl.col(f"{n}_after").round(4) - pl.col(f"{n}_before").round(4)) for n in ("exposure", "chance")
    )
    return pl.when(exposure.abs() >= LEAST_CHANGE).then(exposure).when(chance.abs() >= LEAST_CHANGE).then(chance)


def comparison_notes(before: StoredAudit, after: StoredAudit) -> list[str]:
    """What makes two audits differ, other than an edit."""
    old, new = _flat(before.settings), _flat(after.settings)
    if not before.has_timed_chances:
        old, new = ({name: each[name] for name in each if not name.startswith(OF_CHANCE)} for each in (old, new))
    differing = [
        f"{name} was {_said(old.get(name))} and is {_said(new.get(name))}"
        for name in old | new
        if old.get(name) != new.get(name)
    ]
    notes = [f"The two audits differ in more than the level: {listed(differing, 6, '; ')}."] * bool(differing)
    if not before.has_timed_chances:
        notes.append("The earlier audit is of version 1, whose chance meant something else. Only exposure is compared.")
    if len(changes(before, after).filter(change="gone")) > len(before.points) / 2:
        notes.append("Most of the earlier waypoints are gone. Check that this is the same level, --up and --scale.")
    return notes


def _said(value: Any) -> str:
    return ", ".join(map(str, value)) or "none" if isinstance(value, list) else str(value).lower()


def _flat(settings: dict[str, Any]) -> dict[str, Any]:
    groups = {name: value if isinstance(value, dict) else {"": value} for name, value in settings.items()}
    return {f"{name} {key}".strip(): value for name, group in groups.items() for key, value in group.items()}
