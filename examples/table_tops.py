"""Generated scenes like those of Rao et al.: one to five objects at six places on a wooden table."""

from typing import NamedTuple

import cv2
import numpy as np

WIDTH, HEIGHT, OBJECT_PX = 640, 480, 84
START = np.array([320.0, 420.0])
PLACES = np.rint(
    [START + 255 * np.array([np.cos(turn), -np.sin(turn)]) for turn in np.radians(np.linspace(15, 165, 6))]
)
"""On an arc, so that all are equally far from the first fixation."""


class Trial(NamedTuple):
    """The table, the preview of one of its objects alone on it, and x and y of that object's centre."""

    picture: np.ndarray
    target: np.ndarray
    place: np.ndarray


def wood(random: np.random.Generator) -> np.ndarray:
    grain = cv2.resize(random.normal(0, 0.03, (HEIGHT // 4, 6)), (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)
    return ((1 + grain[..., None]) * (172, 136, 98) + random.normal(0, 1.5, (HEIGHT, WIDTH, 3))).astype(np.uint8)


def thing(random: np.random.Generator) -> np.ndarray:
    """RGBA: a dish or a tray with some pieces and a tool on it."""
    drawn, middle = np.zeros((OBJECT_PX, OBJECT_PX, 4), np.uint8), np.full(2, OBJECT_PX // 2)

    def colour() -> list[int]:
        return [*random.integers(20, 250, 3).tolist(), 255]

    def near(reach: int) -> list[int]:
        return (middle + random.integers(-reach, reach + 1, 2)).tolist()

    corners = cv2.ellipse2Poly(
        near(0), random.integers(26, 40, 2).tolist(), 0, 0, 360, int(random.choice([10, 60, 90]))
    )
    cv2.fillConvexPoly(drawn, np.array(corners), colour())
    for _ in range(3):
        cv2.ellipse(drawn, near(16), random.integers(5, 14, 2).tolist(), random.uniform(0, 180), 0, 360, colour(), -1)
    cv2.line(drawn, near(34), near(34), colour(), 5)
    return drawn


def laid(table: np.ndarray, drawn: np.ndarray, place: np.ndarray) -> np.ndarray:
    """Lays an object on the table, and returns the patch that it covers."""
    left, top = place.astype(int) - OBJECT_PX // 2
    patch = table[top : top + OBJECT_PX, left : left + OBJECT_PX]
    np.copyto(patch, drawn[..., :3], where=drawn[..., 3:] > 0)
    return patch


def trial(number: int) -> Trial:
    """Thirty trials in a row have each number of objects with the target at each place."""
    random, own = np.random.default_rng(number), number % len(PLACES)
    others = random.permutation(np.delete(PLACES, own, axis=0))[: number // len(PLACES) % 5]
    picture, target = wood(random), thing(random)
    laid(picture, target, PLACES[own])
    for place in others:
        laid(picture, thing(random), place)
    return Trial(picture, laid(wood(random), target, PLACES[0]).copy(), PLACES[own] - 0.5)
