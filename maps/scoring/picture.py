"""Scores several maps on one picture, beside the centre baseline and people's agreement."""

from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from typing import NamedTuple

import cv2
import numpy as np

from gazecast.maps.gaze.prediction import centre_prior
from gazecast.maps.scoring.blur import blur
from gazecast.maps.scoring.metrics import Looks, Marks, distribution, fixation_density, marks
from gazecast.maps.scoring.roc import fixated_ranks

MIXING_WEIGHTS = np.arange(11) / 10
CENTRE_IN_PEOPLE = 0.05
"""Half of the people leave places empty that the others look at. This share of the baseline keeps those possible."""


class PictureMarks(NamedTuple):
    maps: list[Marks]
    """For each map, and last for the centre baseline."""
    people: Marks | None
    mixing: list[list[float]]
    """For each pair of maps, the AUC at each of `MIXING_WEIGHTS` of the first."""


def mark_picture(
    maps: Sequence[np.ndarray],
    pixels: np.ndarray,
    in_first_half: np.ndarray,
    elsewhere: np.ndarray,
    ppd: float,
    blur_deg: float,
    pairs: Sequence[tuple[int, int]],
) -> PictureMarks:
    """`pixels` and `elsewhere` are as in `Looks`. `in_first_half` divides the fixations by person."""
    shape = maps[0].shape
    centre, baseline = _centre(shape, blur_deg * ppd)
    halves = [(own, fixation_density(own, shape, ppd)) for own in (pixels[in_first_half], pixels[~in_first_half])]
    looks = Looks(pixels, distribution(halves[0][1] + halves[1][1]), elsewhere, baseline)
    smooth = [*(blur(values, blur_deg * ppd) for values in maps), centre]
    scored = [marks(values, looks) for values in smooth]
    spans, areas = [*map(_span, maps), 1.0], [each.metrics[0] for each in scored]
    mixing = [[areas[b], *_mixed_areas(smooth[a], smooth[b], spans[b] / spans[a], pixels), areas[a]] for a, b in pairs]
    can_agree = in_first_half.any() and not in_first_half.all()
    return PictureMarks(scored, _agreement(halves, looks) if can_agree else None, mixing)


def prediction_from(pixels: np.ndarray, shape: tuple[int, int], ppd: float) -> np.ndarray:
    """The map that some fixations give, made as for people's agreement."""
    return _with_centre(distribution(fixation_density(pixels, shape, ppd)), _centre(shape, 0)[1])


def random_half(subjects: np.ndarray, random: np.random.Generator) -> np.ndarray:
    """Flags the fixations of half of the people."""
    people, person = np.unique(subjects, return_inverse=True)
    return random.permutation(len(people))[person] < len(people) // 2


@lru_cache(maxsize=4)
def _centre(shape: tuple[int, int], radius: float) -> tuple[np.ndarray, np.ndarray]:
    smooth = blur(centre_prior(*shape), radius)
    return smooth, distribution(smooth)


def _with_centre(density: np.ndarray, baseline: np.ndarray) -> np.ndarray:
    return cv2.addWeighted(density, 1 - CENTRE_IN_PEOPLE, baseline, CENTRE_IN_PEOPLE, 0)


def _agreement(halves: list[tuple[np.ndarray, np.ndarray]], looks: Looks) -> Marks:
    """Each half of the people predicts the other."""
    both = [replace(looks, pixels=pixels, density=distribution(density)) for pixels, density in halves]
    one, other = (
        marks(_with_centre(predictors.density, looks.baseline), predicted)
        for predictors, predicted in (both, both[::-1])
    )
    return Marks((one.metrics + other.metrics) / 2, (one.hit_rates + other.hit_rates) / 2)


def _span(values: np.ndarray) -> float:
    """The paper mixes maps from 0 to 1 as they are. Any other map, or a density, is first scaled to that range."""
    lowest, highest = float(values.min()), float(values.max())
    is_on_scale = lowest >= 0 and highest <= 1 and abs(values.sum() - 1) > 0.01
    return 1.0 if is_on_scale or lowest == highest else highest - lowest


def _mixed_areas(first: np.ndarray, second: np.ndarray, scale: float, pixels: np.ndarray) -> list[float]:
    """Section 4's sweep. The blur is linear, so blurred maps can be mixed."""
    mixed, areas = np.empty(first.shape, np.result_type(first, second)), []
    for weight in MIXING_WEIGHTS[1:-1].tolist():
        np.multiply(first, scale * weight / (1 - weight), out=mixed)
        areas.append(fixated_ranks(np.add(mixed, second, out=mixed), pixels).area)
    return areas
