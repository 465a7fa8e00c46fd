"""The visual search model of section 3: one saccade for each scale, until the target is foveated."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import ArrayLike

from gazecast.maps.angles import pixels_per_degree
from gazecast.maps.checks import check_picture, checked_start
from gazecast.maps.errors import expect
from gazecast.maps.targeting.averaging import mean_place, weight_map
from gazecast.maps.targeting.coarse_to_fine import SaliencyImage, saliency_images
from gazecast.maps.targeting.comparison import Comparison
from gazecast.maps.targeting.decision import fovea_radius_px, foveal_match, needed_match
from gazecast.maps.targeting.many_vectors import averaged_weight_map
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.views import Views


@dataclass(frozen=True, eq=False)
class Targeting:
    """One search for a known target.

    Attributes:
        fixations: float (n, 2), x then y. Row 0 is the start.
        present: whether the search ended on a match above the threshold.
        match: the correlation, from -1 to 1, between the memorised vectors and those at the last fixation.
        angle_deg: how far the best match is turned anticlockwise from the target, from -180 to 180.
        zoom: its size over the target's.
        maps: float32 weights that add up to 1, for each scale, coarse first.
        distances: float32 saliency images S, low where the picture is like the target, for each scale likewise.
        cells_px: for each scale, the side of its cells. They start at the picture's top left corner, and the last ones
            may overhang it.
    """

    fixations: np.ndarray
    present: bool
    match: float
    angle_deg: float
    zoom: float
    maps: tuple[np.ndarray, ...]
    distances: tuple[np.ndarray, ...]
    cells_px: tuple[float, ...]

    def __post_init__(self) -> None:
        for array in (self.fixations, *self.maps, *self.distances):
            array.flags.writeable = False


def saccadic_targeting(
    picture: np.ndarray,
    target: Views,
    ppd: float | None = None,
    *,
    start: ArrayLike | None = None,
    settings: TargetingSettings | None = None,
) -> Targeting:
    """The saccades that bring the eyes to a target, after Rao, Zelinsky, Hayhoe and Ballard (1996).

    Args:
        picture: uint8 (height, width, 3), red, green and blue.
        target: uint8 RGB at about the size that it has in the picture, or RGBA with alpha marking its own pixels,
            or a list of such views.
        ppd: pixels per degree, which set the fovea's size; by default the picture is 40 degrees wide.
        start: x and y of the first fixation; by default the centre.

    >>> picture = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    >>> result = saccadic_targeting(picture, picture[40:88, 200:248])
    >>> result.present, bool(np.hypot(*result.fixations[-1] - (224, 64)) < 12)
    (True, True)
    """
    check_picture(picture)
    settings = TargetingSettings() if settings is None else settings
    expect(settings, TargetingSettings, "TargetingSettings()")
    last_pixel, ppd = np.array(picture.shape[1::-1]) - 1, pixels_per_degree(picture, ppd)
    fixations = [np.array(checked_start(start, picture.shape[1::-1]))]
    comparison = Comparison(picture, target, settings)
    images, radius_px = saliency_images(comparison), fovea_radius_px(ppd, comparison.side_px)
    maps = [_weights(comparison, scale, image) for scale, image in enumerate(images)]
    places = [image.pixels(mean_place(weights)) for image, weights in zip(images, maps, strict=True)]
    needed = needed_match(images[-1], settings)
    if settings.corrects:
        places.append(images[-1].best_place)
    for place in places:
        fixations.append(place.clip(0, last_pixel))
        if (match := foveal_match(images[-1], fixations[-1], radius_px)) >= needed:
            break
    _, angle_deg, zoom = images[-1].best_pose
    return Targeting(
        fixations=np.array(fixations),
        present=match >= settings.threshold,
        match=match,
        angle_deg=180 - (180 - angle_deg) % 360,
        zoom=zoom,
        maps=tuple(maps),
        distances=tuple(image.distances for image in images),
        cells_px=tuple(comparison.cells_px),
    )


def _weights(comparison: Comparison, scale: int, image: SaliencyImage) -> np.ndarray:
    settings = comparison.settings
    temperature = settings.temperature * settings.cooling**scale
    if settings.vectors == "averaged":
        return averaged_weight_map(comparison, scale, image.best_pose, temperature)
    return weight_map(image.distances, temperature)
