"""What is searched: a picture, a map or a view, however it is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import chain
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import as_map, check_picture
from gazecast.maps.errors import InputError
from gazecast.maps.fitted.model import FittedModel
from gazecast.render.layers import LAYERS
from gazecast.scenes.catalogue import refuse_shared_stems
from gazecast.scenes.frame import Frame
from gazecast.scenes.pictures import load_picture
from gazecast.scenes.stored_maps import ARRAY_SUFFIXES, load_map
from gazecast.scenes.view import Display
from gazecast.sim.prediction import picture_map
from gazecast.sim.records import RECORDS
from gazecast.sim.search.items import Item, numbered_pixels
from gazecast.sim.search.lookalikes import figures_and_lookalikes
from gazecast.sim.sights import Sight, with_appearances
from gazecast.sim.stored_view import StoredView

if TYPE_CHECKING:
    from gazecast.sim.result import ViewMaps


@dataclass(frozen=True)
class Scene:
    """`layer` gives a map by its name, or the default one for None. Only a view has a frame and items."""

    picture: np.ndarray
    ppd: float
    layer: Callable[[str | None], np.ndarray]
    frame: Frame | None = None
    sights: Sequence[Sight] = ()
    items: Sequence[Item] = ()
    is_picture: bool = False


def named_inputs(inputs: Any) -> dict[str, Any]:
    if isinstance(inputs, Mapping):
        named = {str(name): each for name, each in inputs.items()}
    elif isinstance(inputs, str | PathLike):
        return named_inputs([inputs])
    elif not isinstance(inputs, Sequence):
        named = {"scene": inputs}
    elif all(isinstance(each, str | PathLike) for each in inputs):
        paths = [Path(each).resolve() if Path(each).is_dir() else Path(each) for each in inputs]
        refuse_shared_stems(paths)
        named = {path.name: path for path in paths}
    else:
        raise InputError("Give several pictures or views in a dict, under their names.")
    if not named:
        raise InputError("There is nothing to search. Give a picture, or a folder from `gazecast map`.")
    return named


def scene_of(given: Any, ppd: float | None, target: np.ndarray | None, weights: FittedModel | None) -> Scene:
    if isinstance(given, str | PathLike):
        path = Path(given)
        if path.is_dir() and not (path / RECORDS["map"]).exists():
            inner = next(chain(path.glob("*/run.json"), path.glob("maps/*/run.json")), None)
            remedy = (
                f"views in it, give {inner.parents[1]}/*/"
                if inner
                else f"pictures in it, give {path}/*.jpg or the like."
            )
            raise InputError(f"{path} is no folder from `gazecast map`. For the {remedy}")
        is_map = path.suffix.lower() in ARRAY_SUFFIXES
        given = StoredView.load(path) if path.is_dir() else load_map(path) if is_map else load_picture(path)
    if hasattr(given, "sights"):
        return _view(given, ppd)
    if isinstance(given, np.ndarray) and given.ndim == 2:
        return Scene(
            np.full((*given.shape, 3), 90, np.uint8), pixels_per_degree(given, ppd), partial(_only, as_map(given))
        )
    check_picture(given)
    return Scene(
        given,
        pixels_per_degree(given, ppd),
        lambda name: picture_map(name or "fitted", given, ppd, target, weights),
        is_picture=True,
    )


def _only(values: np.ndarray, name: str | None) -> np.ndarray:
    if name:
        raise InputError("An array of one channel is itself the map to follow. Leave out --map.")
    return values


def _view(view: "StoredView | ViewMaps", ppd: float | None) -> Scene:
    shown = view.view if ppd is None else Display(size=view.view.size, ppd=ppd)
    frame = replace(view.frame, shown_deg=shown.shown_deg)
    items = figures_and_lookalikes(frame, numbered_pixels(view.target_numbers), view.layer("likeness"), view.motion)

    def layer(name: str | None) -> np.ndarray:
        if name and name not in LAYERS:
            raise InputError(f"A view has no map {name!r}. It has: {', '.join(LAYERS)}.")
        return view.layer(name or "gaze")

    return Scene(frame.colour, frame.ppd, layer, frame, with_appearances(view.sights, items), items)
