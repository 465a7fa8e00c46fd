"""Reads back a folder that `map` wrote."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.scenes.frame import Frame
from gazecast.scenes.pictures import load_picture
from gazecast.scenes.stored_maps import load_map
from gazecast.scenes.view import View
from gazecast.sim.records import record_of
from gazecast.sim.sights import Sight


@dataclass(frozen=True, eq=False)
class StoredView:
    """The part of a `ViewMaps` that its folder keeps and that `search` and `motion` need."""

    folder: Path
    view: View
    frame: Frame
    sights: tuple[Sight, ...]
    target_numbers: np.ndarray

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        folder = Path(folder)
        with record_of(folder, "map") as record:
            view = View(**record["settings"]["view"])
            sights = tuple(Sight(**sight | {"position": tuple(sight["position"])}) for sight in record["targets"])
        if not all((folder / name).is_file() for name in ("scene.png", "maps.npz")):
            raise InputError(
                f"{folder} lacks scene.png or maps.npz. In a sweep, `keep` needs scene, gaze and likeness."
            )
        colour, numbers = (load_picture(folder / f"{name}.png") for name in ("scene", "targets"))
        depth = load_map(folder / "maps.npz", "depth")
        if not colour.shape[:2] == numbers.shape[:2] == depth.shape == view.size[::-1]:
            raise InputError(f"The pictures in {folder} differ in size from its view. Run `gazecast map` again.")
        frame = Frame(colour, depth, view.matrix, view.projection, shown_deg=view.shown_deg)
        return cls(folder, view, frame, sights, numbers[..., 0])

    def layer(self, name: str) -> np.ndarray:
        return load_map(self.folder / "maps.npz", name, "In a sweep, add it to `keep`.")
