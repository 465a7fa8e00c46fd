"""The result of an audit, and the folder that holds it."""

from dataclasses import dataclass
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import polars as pl
from numpy.typing import ArrayLike
from scipy.spatial import KDTree

from gazecast.maps.archive import save_arrays
from gazecast.maps.errors import InputError
from gazecast.render.audit_model import audit_glb
from gazecast.render.audit_plot import CHANGE, EXPOSURE, Marks, audit_plans
from gazecast.render.pages import page, uri
from gazecast.scenes.level import Level
from gazecast.scenes.tables.writing import write_table
from gazecast.scenes.waypoints import Waypoints, as_points
from gazecast.sim.audit import rankings
from gazecast.sim.audit.changes import ARRAYS, FORMAT, StoredAudit, changes, comparison_notes, rise
from gazecast.sim.audit.watch import Look
from gazecast.sim.folders import whole_result
from gazecast.sim.records import write_record
from gazecast.sim.routes import distances_along, route

FILES = "exposure.csv", "hiding_places.csv", "blind_spots.csv", "exposure.glb", "audit.npz", "audit.json", "report.html"
OPTIONAL_FILES = "route.csv", "changes.csv", f"{CHANGE.name}.glb", f"{CHANGE.name}-?.png", f"{EXPOSURE.name}-?.png"
UNSEEN_COST = 0.01
"""Of a metre that nobody sees, against 1 for one in the open. Of two unseen ways, the shorter wins."""
MARKED = 12


@dataclass(frozen=True, eq=False, repr=False)
class Audit:
    """What `audit` returns. Its arrays have a value for each waypoint, and its tables are polars DataFrames.

    Attributes:
        watchers: the looks of each post, and then of each patrol.
        exposure: the greatest visible fraction from any look.
        chance: that some watcher finds the figure within the audit's `seconds` of searching.
        seen_from: the share of all looks that show any of the figure.
        watches: whether the figure's eyes can see a watcher.
        postures: the one that these are for.
    """

    level: Level
    waypoints: Waypoints
    watchers: tuple[tuple[Look, ...], ...]
    exposure: np.ndarray
    chance: np.ndarray
    seen_from: np.ndarray
    watches: np.ndarray
    postures: np.ndarray
    settings: dict[str, Any]
    notes: tuple[str, ...]

    @cached_property
    def table(self) -> pl.DataFrame:
        """Those arrays, and the `distance` to the nearest eye."""
        points, eyes = self.waypoints.points, [look.eye for looks in self.watchers for look in looks]
        shares = {name: getattr(self, name).astype(float).round(5) for name in ("exposure", "chance", "seen_from")}
        others = {"distance": KDTree(eyes).query(points)[0].round(2), "posture": self.postures, "watches": self.watches}
        return pl.DataFrame(dict(zip("xyz", points.T, strict=True)) | shares | others)

    @cached_property
    def hiding_places(self) -> pl.DataFrame:
        """Up to fifty from which someone can watch and hardly show, the best first."""
        return rankings.hiding_places(self.table)

    @cached_property
    def blind_spots(self) -> pl.DataFrame:
        """The stretches of which nobody sees anything, the largest first."""
        return rankings.blind_spots(self.table, self.waypoints)

    @property
    def areas(self) -> dict[str, float]:
        """Square metres."""
        counts = np.bincount((self.exposure > 0).astype(int) + (self.exposure > rankings.MOST_EXPOSURE), minlength=3)
        areas = (counts * rankings.cell_area(self.waypoints)).tolist()
        return dict(zip(("unseen", "half hidden or more", "exposed"), areas, strict=True))

    @property
    def found_area(self) -> float:
        """The square metres on which `chance` is over a half."""
        return int((self.chance > 0.5).sum()) * rankings.cell_area(self.waypoints)

    def route(self, *stops: Any, shortest: bool = False) -> pl.DataFrame:
        """The waypoints on the least exposed way through two world points or more, with the metres `along` it."""
        if len(points := as_points(stops, "--from and --to")) < 2:
            raise InputError("A route needs two points or more.")
        rows, points = route(self.level, self.waypoints, points, None if shortest else self.exposure + UNSEEN_COST)
        return self.table[rows].with_columns(along=distances_along(points).round(2), waypoint=rows)

    def changes_since(self, before: "Earlier") -> pl.DataFrame:
        """The waypoints that differ from those of an earlier audit, or of its folder."""
        return changes(_stored(before), _stored(self))

    def notes_since(self, before: "Earlier") -> list[str]:
        """What makes a comparison with an earlier audit doubtful."""
        return comparison_notes(_stored(before), _stored(self))

    def save(self, folder: str | PathLike[str], *, route: ArrayLike = (), before: "Earlier | None" = None) -> Path:
        """Writes all that `gazecast audit` writes, and returns the path of the report. `route` holds its stops."""
        stops, earlier = as_points(route, "--from and --to"), None if before is None else _stored(before)
        ways = {
            name: self.route(*stops, shortest=name == "shortest")
            for name in ("least exposed", "shortest")
            if len(stops)
        }
        tables = {"exposure": self.table, "hiding_places": self.hiding_places, "blind_spots": self.blind_spots}
        tables |= {"route": ways["least exposed"]} if ways else {}
        layers, notes = {EXPOSURE: self.exposure}, self.notes
        if earlier:
            tables["changes"], notes = changes(earlier, _stored(self)), (*notes, *self.notes_since(earlier))
            layers[CHANGE] = self._rises(tables["changes"])
        marks, plans = self._marks(tables.get("route"), tables.get("changes")), []
        with whole_result(Path(folder), outdates=OPTIONAL_FILES) as staging:
            for name, table in tables.items():
                write_table(staging / f"{name}.csv", table)
            for scale, values in layers.items():
                (staging / f"{scale.name}.glb").write_bytes(audit_glb(self.level, self.waypoints, values, scale, marks))
                for number, plan in enumerate(audit_plans(self.level, self.waypoints, values, scale, marks), 1):
                    (staging / f"{scale.name}-{number}.png").write_bytes(plan)
                    plans.append((scale.name, uri(plan, "png")))
            save_arrays(staging / "audit.npz", *FORMAT, {name: getattr(_stored(self), name) for name in ARRAYS})
            write_record(
                staging, "audit", level=self.level.name, settings=self.settings, areas_m2=self.areas, notes=notes
            )
            changed = None if earlier is None else self.changed_areas(tables["changes"])
            shown = {
                "ways": {name: lengths_of(way) for name, way in ways.items()},
                "changed": changed,
                "marked": MARKED,
            }
            (staging / "report.html").write_text(
                page("audit.html", audit=self, plans=plans, notes=notes, **shown), "utf-8"
            )
        return Path(folder) / "report.html"

    def changed_areas(self, table: pl.DataFrame) -> dict[str, float]:
        """The square metres of each kind of change in a table from `changes_since`."""
        kinds = "more exposed", "less exposed", "new", "gone"
        return {kind: len(table.filter(change=kind)) * rankings.cell_area(self.waypoints) for kind in kinds}

    def _rises(self, table: pl.DataFrame) -> np.ndarray:
        """NaN at a new waypoint."""
        kept, rises = table.drop_nulls("waypoint"), np.zeros(len(self.waypoints))
        rises[kept["waypoint"].to_numpy()] = kept.select(rise()).to_series().to_numpy()
        return rises

    def _marks(self, way: pl.DataFrame | None, changed: pl.DataFrame | None) -> Marks:
        def points(table: pl.DataFrame | None) -> np.ndarray:
            return np.empty((0, 3)) if table is None else table.select("x", "y", "z").to_numpy()

        count = len(self.settings["posts"])
        return Marks(
            posts=np.array([(*look.eye, look.bearing, look.fov) for (look,) in self.watchers[:count]]).reshape(-1, 5),
            patrols=[np.array([look.eye for look in looks]) for looks in self.watchers[count:]],
            places=points(self.hiding_places.head(MARKED)),
            spots=points(self.blind_spots.head(MARKED)),
            route=points(way),
            gone=points(None if changed is None else changed.filter(change="gone")),
        )

    def __repr__(self) -> str:
        return f"Audit({self.level.name!r}, {len(self.waypoints):,} waypoints, {len(self.watchers):,} watchers)"


def lengths_of(way: pl.DataFrame) -> tuple[float, float, float]:
    """A route's metres: in all, in anyone's sight, and weighed by exposure."""
    along, exposure = way["along"].to_numpy(), way["exposure"].to_numpy()
    return (
        float(along[-1]),
        float(np.trapezoid((exposure > 0).astype(float), along)),
        float(np.trapezoid(exposure, along)),
    )


Earlier = Audit | StoredAudit | str | PathLike[str]


def _stored(audit: Earlier) -> StoredAudit:
    if isinstance(audit, Audit):
        return StoredAudit(audit.waypoints.points, audit.exposure, audit.chance, audit.settings)
    return audit if isinstance(audit, StoredAudit) else StoredAudit.load(audit)
