"""Reads back a folder that `map` wrote."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Any, Self

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.scenes.frame import Frame
from gazecast.scenes.pictures import load_picture
from gazecast.scenes.stored_maps import load_map
from gazecast.scenes.view import View
from gazecast.sim.records import record_of
from gazecast.sim.search.items import items_at, numbered_pixels
from gazecast.sim.sights import Sight, with_appearances


@dataclass(frozen=True, eq=False)
class StoredView:
    """The part of a `ViewMaps` that its folder keeps and that `search` and `motion` need."""

    folder: Path
    view: View
    frame: Frame
    sights: tuple[Sight, ...]
    target_numbers: np.ndarray
    motion: np.ndarray

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        folder = Path(folder)
        with record_of(folder, "map") as record:
            view = View(**record["settings"]["view"])
            sights = [_sight(row) for row in record["targets"]]
        if not all((folder / name).is_file() for name in ("scene.png", "maps.npz")):
            raise InputError(
                f"{folder} lacks scene.png or maps.npz. In a sweep, `keep` needs scene, gaze and likeness."
            )
        colour, numbers = (load_picture(folder / f"{name}.png") for name in ("scene", "targets"))
        depth = load_map(folder / "maps.npz", "depth")
        if not colour.shape[:2] == numbers.shape[:2] == depth.shape == view.size[::-1]:
            raise InputError(f"The pictures in {folder} differ in size from its view. Run `gazecast map` again.")
        frame = Frame(colour, depth, view.matrix, view.projection, shown_deg=view.shown_deg)
        with np.load(folder / "maps.npz") as maps:
            has_motion = "motion" in maps
        # A sweep may leave it out, but has no earlier frame either.
        motion = load_map(folder / "maps.npz", "motion") if has_motion else np.zeros_like(depth)
        # Measuring the picture again gives a folder of any version today's measures.
        figures = items_at(frame, numbered_pixels(numbers[..., 0]), motion)
        return cls(folder, view, frame, with_appearances(sights, figures), numbers[..., 0], motion)

    def layer(self, name: str) -> np.ndarray:
        return load_map(self.folder / "maps.npz", name, "In a sweep, add it to `keep`.")


def _sight(row: dict[str, Any]) -> Sight:
    x, y, z = row["position"]
    return Sight(row["posture"], (x, y, z), row["x"], row["y"], row["visible_px"], row["visible_fraction"])
