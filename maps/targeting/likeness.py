"""`likeness`: how much each place resembles the target, in the representation of Rao et al."""

import numpy as np

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.pyramid import check_picture
from gazecast.maps.targeting.coarse_to_fine import SCALES, Comparison
from gazecast.maps.targeting.distance import match_of
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.views import Views

REFERENCE_PX = 128


def likeness(picture: np.ndarray, target: Views, ppd: float | None = None) -> np.ndarray:
    """How much each place resembles the target."""
    check_picture(picture)
    pixels_per_degree(picture, ppd)
    finest = Comparison(picture, target, TargetingSettings()).saliency_images()[-1]
    return finest.spread(match_of(finest.distances, SCALES).clip(0, 1) ** 2, picture.shape)
