"""What is searched: a picture, a map or a view, however it is given."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.errors import InputError
from gazecast.maps.fitted.model import FittedModel
from gazecast.maps.pyramid import check_picture
from gazecast.maps.scoring.blur import as_map
from gazecast.scenes.catalogue import refuse_shared_stems
from gazecast.scenes.frame import Frame
from gazecast.scenes.pictures import load_picture
from gazecast.sim.observers.detection import Sighted
from gazecast.sim.prediction import picture_map
from gazecast.sim.sights import Sight
from gazecast.sim.stored_view import StoredView

if TYPE_CHECKING:
    from gazecast.sim.result import ViewMaps

MOST_PIXELS = 400
"""Of each figure, for measuring how far a fixation is from it."""


@dataclass(frozen=True)
class Scene:
    """`layer` gives a map by its name, or the default one for None. Only a view has a frame and figures."""

    picture: np.ndarray
    ppd: float
    layer: Callable[[str | None], np.ndarray]
    frame: Frame | None = None
    sights: Sequence[Sight] = ()
    figures: Sequence[Sighted] = ()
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
        given = StoredView.load(given) if Path(given).is_dir() else load_picture(given)
    if hasattr(given, "sights"):
        return _view(given, ppd)
    if isinstance(given, np.ndarray) and given.ndim == 2:
        values = as_map(given)
        return Scene(np.full((*values.shape, 3), 90, np.uint8), pixels_per_degree(values, ppd), lambda _: values)
    check_picture(given)
    return Scene(
        given,
        pixels_per_degree(given, ppd),
        lambda name: picture_map(name or "fitted", given, ppd, target, weights),
        is_picture=True,
    )


def _view(view: "StoredView | ViewMaps", ppd: float | None) -> Scene:
    rows, columns = np.nonzero(view.target_numbers)
    owners, figures = view.target_numbers[rows, columns], []
    for number, sight in enumerate(view.sights, 1):
        pixels = np.column_stack([columns, rows])[owners == number].astype(float)
        drawn = np.random.default_rng(0).permutation(len(pixels))[:MOST_PIXELS]
        figures.append(Sighted(pixels[drawn], sight.size_deg, sight.contrast))
    ppd = view.view.ppd if ppd is None else pixels_per_degree(view.frame.depth, ppd)
    return Scene(view.frame.colour, ppd, lambda name: view.layer(name or "gaze"), view.frame, view.sights, figures)
