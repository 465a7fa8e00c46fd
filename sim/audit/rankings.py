"""The best hiding places and the largest blind spots of an audit."""

import math

import numpy as np
import polars as pl
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from gazecast.maps.hiding_places import LEAST_FRACTION
from gazecast.scenes.waypoints import Waypoints

MOST_PLACES, SPACING = 50, 3.0
MOST_EXPOSURE = 0.5
HALF_AS_GOOD = 30.0
"""The metres from a watcher at which cover is worth half."""
LEAST_BLIND_AREA = 1.0


def cell_area(waypoints: Waypoints) -> float:
    return waypoints.step**2 * math.sqrt(3) / 2


def hiding_places(table: pl.DataFrame) -> pl.DataFrame:
    """Where a figure can watch and little of it shows: the best covered and nearest first, and apart."""
    score = (1 - pl.col("exposure") * pl.col("chance")) / (1 + pl.col("distance") / HALF_AS_GOOD)
    ranked = (
        table.with_row_index("waypoint")
        .filter("watches", pl.col("exposure").is_between(LEAST_FRACTION, MOST_EXPOSURE))
        .with_columns(score=score.round(4))
        .sort("score", descending=True, maintain_order=True)
    )
    points, is_free, chosen = ranked.select("x", "y", "z").to_numpy(), np.ones(len(ranked), bool), list[int]()
    while len(chosen) < MOST_PLACES and is_free.any():
        chosen.append(int(is_free.argmax()))
        is_free &= np.linalg.norm(points - points[chosen[-1]], axis=1) >= SPACING
    return ranked[chosen].select(pl.exclude("waypoint", "watches"), "waypoint").with_row_index("rank", 1)


def blind_spots(table: pl.DataFrame, waypoints: Waypoints) -> pl.DataFrame:
    """Connected stretches of which nobody sees anything, the largest first, each with its most central waypoint."""
    is_blind = table["exposure"].to_numpy() == 0
    first, second = waypoints.links[is_blind[waypoints.links].all(axis=1)].T
    graph = csr_array((np.ones(len(first), bool), (first, second)), shape=(len(waypoints),) * 2)
    regions = table.with_columns(region=connected_components(graph, directed=False)[1]).filter(is_blind)
    off_centre = pl.sum_horizontal((pl.col(axis) - pl.col(axis).mean()) ** 2 for axis in "xyz")
    return (
        regions.group_by("region", maintain_order=True)
        .agg(
            pl.col("x", "y", "z").get(off_centre.arg_min()),
            area_m2=(pl.len() * cell_area(waypoints)).round(1),
            distance=pl.col("distance").min(),
        )
        .filter(pl.col("area_m2") >= LEAST_BLIND_AREA)
        .sort("area_m2", descending=True, maintain_order=True)
        .drop("region")
        .with_row_index("rank", 1)
    )
