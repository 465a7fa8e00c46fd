"""From a frame and its pixelbank to the maps. Stills and the live overlay both come through here."""

from collections.abc import Mapping, Sequence

import numpy as np

from gazecast.maps import relevance
from gazecast.maps.fitted.model import bundled_model, fitted
from gazecast.maps.gaze.prediction import GazeWeights, centre_prior, gaze
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.salience import salience
from gazecast.maps.targeting.likeness import REFERENCE_PX, likeness_by_size
from gazecast.render.portraits import portraits, standing_sizes
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.sim.motion import motion
from gazecast.sim.search.items import Item, Pixels
from gazecast.sim.search.lookalikes import figures_and_lookalikes
from gazecast.sim.search.noticing_map import noticing_map
from gazecast.sim.stopwatch import Stopwatch

DARK_TO_DIM = 6, 20
"""Of 255: the brightest value of a picture in which nothing can be made out, and of one in which things can."""


def derive_maps(
    frame: Frame,
    pixelbank: Pixelbank,
    expected: Sequence[Figure],
    figures: Mapping[int, Pixels],
    weights: GazeWeights,
    timed: Stopwatch,
    previous: Frame | None = None,
    own_map: np.ndarray | None = None,
    *,
    with_salience: bool = True,
) -> tuple[dict[str, np.ndarray], list[Item]]:
    """The maps by name, and what a searcher may notice.

    Args:
        expected: what the searcher has in mind.
        figures: the pixels of those that are known to be in the frame, by their numbers.
        with_salience: `gaze` seldom needs it. Without it there is no `combined` either.
    """
    with timed("pixelbank"):
        maps = {"hiding": relevance.hiding(pixelbank), "blending": relevance.blending(pixelbank)}
    with timed("fitted"):
        maps["fitted"] = fitted(frame.colour, frame.ppd, model=bundled_model("search"))
    with timed("likeness"):
        maps["likeness"] = _likeness(frame, pixelbank, expected)
    if with_salience or weights.salience:
        with timed("salience"):
            maps["salience"] = salience(frame.colour, frame.ppd)
    with timed("maps"):
        if previous is not None:
            maps["motion"] = motion(previous, frame)
        maps["relevance"] = relevance.relevance(maps["hiding"], maps["blending"])
        if "salience" in maps:
            maps["combined"] = relevance.combined(maps["relevance"], maps["salience"])
        maps["concealment"] = relevance.concealment(pixelbank)
        ingredients = (
            maps
            | _through_fog(frame, pixelbank)
            | _in_the_dark(frame, maps)
            | ({} if own_map is None else {"own": own_map})
        )
        items = figures_and_lookalikes(frame, figures, maps["likeness"], maps.get("motion"))
        if items:
            ingredients["noticing"] = noticing_map(items, frame.size, frame.ppd)
        maps["gaze"] = gaze(ingredients, weights, frame.ppd)
    return {"motion": np.zeros(frame.depth.shape, np.float32)} | maps, items


def _likeness(frame: Frame, pixelbank: Pixelbank, figures: Sequence[Figure]) -> np.ndarray:
    if not len(pixelbank.placements):
        return np.zeros(frame.depth.shape, np.float32)
    views = portraits(figures, frame, pixelbank, REFERENCE_PX)
    values = likeness_by_size(frame.colour, views, standing_sizes(frame, pixelbank))
    # The filters' responses are normalised, so they would see through any fog.
    return values * pixelbank.greatest(_clearness(frame, pixelbank)) if frame.lighting.visibility else values


def _through_fog(frame: Frame, pixelbank: Pixelbank) -> dict[str, np.ndarray]:
    """A hiding place draws the eyes only as far as it can be made out."""
    if not frame.lighting.visibility:
        return {}
    placements, clear = pixelbank.placements, _clearness(frame, pixelbank)
    values = {"hiding": 1 - placements["visible_fraction"], "concealment": relevance.concealed(placements)}
    return {name: pixelbank.greatest(each * clear) for name, each in values.items()}


def _in_the_dark(frame: Frame, maps: Mapping[str, np.ndarray]) -> dict[str, np.ndarray]:
    """`fitted` and `likeness` are normalised, so they would find things in a picture that looks black."""
    lit = np.float32(np.interp(frame.colour[::4, ::4].max(), DARK_TO_DIM, (0, 1)))
    if lit == 1:
        return {}
    unguided = centre_prior(*frame.depth.shape)
    return {"fitted": lit * maps["fitted"] + (1 - lit) * unguided, "likeness": lit * maps["likeness"]}


def _clearness(frame: Frame, pixelbank: Pixelbank) -> np.ndarray:
    return np.exp(-frame.lighting.extinction * pixelbank.placements["distance"])
