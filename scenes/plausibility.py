"""Notices a level that was loaded at the wrong scale or on its side.

Bounds cannot tell: a stray object, a sky box or a ground plane may be a thousand times the size of the rest.
So everything is measured on the core, the box that holds most of the triangles.
"""

from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from gazecast.scenes.level import Level

X, Y, Z = range(3)
SAMPLES = 4000
CORE_PERCENTILES = (5, 95)

USUAL_WALL = 4.0
TALLEST_USUAL_WALL = 60.0
TALLEST_BUILDING = 500.0
LOWEST_ROOM = 1.0
NARROWEST_LEVEL = 3.0
UNITS = {"centimetres": 0.01, "millimetres": 0.001, "inches": 0.0254, "decimetres": 0.1, "feet": 0.3048}


class Sample(NamedTuple):
    """Some of a level's triangles, with areas that stand for all of them."""

    core_size: np.ndarray
    sizes: np.ndarray
    areas: np.ndarray
    normals: np.ndarray
    near_core: np.ndarray


_doubts: WeakKeyDictionary[Level, list[str]] = WeakKeyDictionary()


def doubts(level: Level) -> list[str]:
    """A sentence for each sign that the level needs `--up` or `--scale`. Most levels have none."""
    if level not in _doubts:
        _doubts[level] = _find_doubts(level)
    return list(_doubts[level])


def _find_doubts(level: Level) -> list[str]:
    sample = _sample(level)
    found = []
    up = Y if _on_its_side(sample) else Z
    if up == Y:
        found.append(
            f"{level.name} seems to lie on its side: use --up z if the file has Z up, or --up y if it has Y up."
        )
    height, width = sample.core_size[up], np.delete(sample.core_size, up).max()
    walls = np.abs(sample.normals[:, up]) < 0.1
    if wall := _oversized_wall(sample, walls & sample.near_core, up):
        units = sorted(UNITS, key=lambda unit: abs(np.log(wall * UNITS[unit] / USUAL_WALL)))
        first, second, third = (f"--scale {UNITS[unit]} for {unit}" for unit in units[:3])
        found.append(f"{level.name} seems too large, with walls {wall:,.0f} m high: try {first}, {second} or {third}.")
    # A sky box has eight upright triangles; more than twice that is a plain level round one finely modelled object.
    elif height < LOWEST_ROOM and width < NARROWEST_LEVEL and (sample.sizes[walls, up] > LOWEST_ROOM).sum() <= 16:
        found.append(
            f"{level.name} seems too small, with most of it {width:.2g} m across and {height:.2g} m high: "
            "set --scale to the metres in one of its units."
        )
    return found


def _sample(level: Level) -> Sample:
    """Evenly spread triangles, which find the core, and the largest ones, which hold much of the area."""
    vectors = level.area_vectors
    areas = np.sqrt(np.einsum("ti,ti->t", vectors, vectors))
    spread, stands_for = np.arange(len(areas)), 1.0
    rows, weights = spread, areas
    if len(areas) > 2 * SAMPLES:
        spread, stands_for = np.random.default_rng(0).integers(len(areas), size=SAMPLES), len(areas) / SAMPLES
        largest = np.flatnonzero(areas > areas.sum() / SAMPLES / 10)
        others = spread[~np.isin(spread, largest)]
        rows, weights = np.concatenate([largest, others]), np.concatenate([areas[largest], areas[others] * stands_for])
    low, high = np.percentile(level.positions[level.triangles[spread]].reshape(-1, 3), CORE_PERCENTILES, axis=0)
    corners = level.positions[level.triangles[rows]]
    reach = (high - low).max()
    near_core = ((corners >= low - reach) & (corners <= high + reach)).all(axis=(1, 2))
    normals = vectors[rows] / np.maximum(areas[rows], 1e-30)[:, None]
    return Sample(high - low, np.ptp(corners, axis=1), weights, normals, near_core)


def _on_its_side(sample: Sample) -> bool:
    """Levels are wide and low, with about as much floor as wall of any one facing. A wrong `--up` swaps Y and Z."""
    size = sample.core_size
    facing = sample.areas @ (np.abs(sample.normals) > 0.8)
    thin = size[Y] < 0.5 * size[Z] and size[Y] < 0.6 * size[X]
    # A street between tall houses is thin too, and so is a ship, but those are far longer than they are high.
    return bool(thin and size[X] < 3 * size[Z] and facing[Y] > 0.7 * facing[Z])


def _oversized_wall(sample: Sample, walls: np.ndarray, up: int) -> float | None:
    """The height of the level's walls, if no building has such."""
    areas = sample.areas[walls]
    if not areas.sum() > 0:
        return None
    usual = float(np.quantile(sample.sizes[walls, up], 0.4, weights=areas, method="inverted_cdf"))
    if usual > TALLEST_USUAL_WALL:
        return usual
    # A scan's walls are made of small triangles. Mountains are as high, but little of them is upright.
    mostly_built = areas.sum() > 0.2 * sample.areas[sample.near_core].sum()
    return float(sample.core_size[up]) if mostly_built and sample.core_size[up] > TALLEST_BUILDING else None
