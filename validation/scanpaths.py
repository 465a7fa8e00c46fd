"""Simulated observers against people, and against hidden figures."""

from collections.abc import Callable

import numpy as np
import polars as pl

import gazecast
from gazecast.sim.search.observer import FREE_VIEWING_COST
from validation.public_data import PictureSet

MODELS = "guided", "wta", "raster", "random"
OBSERVERS, SECONDS = 15, 2.3
"""About as many fixations as people made on one picture."""
SCENES, FIGURES_EACH, TOWN_OBSERVERS, TOWN_SECONDS = 12, 4, 50, 10
COVER = {"10 to 50% visible": (0.1, 0.5), "wholly visible": (0.99, 1)}


def against_people(pictures: PictureSet, held_out_map: Callable[[str], np.ndarray]) -> gazecast.Scores:
    people = pictures.fixations()
    maps = {name: held_out_map(name) for name in people.table["image"].unique(maintain_order=True)}
    eyes = gazecast.Eyes() if pictures.has_targets else gazecast.Eyes(distance_cost=FREE_VIEWING_COST)
    simulated = {
        model: gazecast.search(
            maps, model=model, observers=OBSERVERS, seconds=SECONDS, ppd=pictures.ppd, eyes=eyes
        ).fixations
        for model in MODELS
    }
    return gazecast.score(
        people, scanpaths=simulated, images=pictures.folder / "images", ppd=pictures.ppd, skip_first=True
    )


def in_the_town() -> dict[str, dict[str, pl.DataFrame]]:
    """For each degree of cover and each model, the detections of figures at waypoints drawn by a seed."""
    level, random = gazecast.demo_level(), np.random.default_rng(0)
    empty = gazecast.map_view(level, gazecast.DEMO_VIEW)
    placements, results = empty.pixelbank.placements, {}
    placements = placements[(placements["left"] > 0) & (placements["right"] < gazecast.DEMO_VIEW.size[0])]
    for cover, (least, most) in COVER.items():
        shown = placements["visible_fraction"]
        suitable = placements[(least <= shown) & (shown <= most) & (placements["distance"] > 20)][["x", "y", "z"]]
        found: dict[str, list[pl.DataFrame]] = {model: [] for model in MODELS}
        for scene in range(SCENES):
            places = random.choice(suitable, FIGURES_EACH, replace=False).tolist()
            targets = [gazecast.Target(gazecast.default_figure(), place) for place in places]
            view = gazecast.map_view(level, gazecast.DEMO_VIEW, waypoints=empty.waypoints, targets=targets)
            # One figure may stand before another.
            kept = [number for number, sight in enumerate(view.sights, 1) if sight.visible_fraction >= least]
            for model in MODELS:
                searched = gazecast.search(
                    view, model=model, observers=TOWN_OBSERVERS, seconds=TOWN_SECONDS, seed=scene
                )
                found[model].append(searched.detections.filter(pl.col("target").is_in(kept)))
        results[cover] = {model: pl.concat(tables) for model, tables in found.items()}
    return results
