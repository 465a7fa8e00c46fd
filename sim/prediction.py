"""The maps that a picture alone gives, by name."""

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.fitted.model import FittedModel, fitted
from gazecast.maps.gaze.prediction import centre
from gazecast.maps.itti import itti
from gazecast.maps.salience import salience
from gazecast.maps.targeting.likeness import likeness

WITHOUT_TARGET = {"salience": salience, "itti": itti, "centre": centre}


def picture_map(
    name: str, picture: np.ndarray, ppd: float | None, target: np.ndarray | None, weights: FittedModel | None = None
) -> np.ndarray:
    if name not in (*WITHOUT_TARGET, "likeness", "fitted"):
        raise InputError(f"A picture has no map {name!r}. It has: {', '.join(WITHOUT_TARGET)}, likeness and fitted.")
    if weights is not None and name != "fitted":
        raise InputError(f"--weights are for the fitted map, not for {name}.")
    if name == "fitted":
        return fitted(picture, ppd, target, weights)
    if name != "likeness":
        return WITHOUT_TARGET[name](picture, ppd)
    if target is None:
        raise InputError("likeness needs a --target: a picture of what is searched for.")
    return likeness(picture, target, ppd)
