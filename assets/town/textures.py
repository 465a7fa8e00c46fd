"""Tiling pictures, as float (height, width, channels) in 0-1. Most are nearly white, so that paints can tint them."""

from itertools import pairwise

import cv2
import numpy as np
from numpy.random import Generator

# Strokes as runs of x and y digits, on a grid 4 wide and 6 deep.
_LETTERS = {
    "A": "062046 1434",
    "B": "0600304142330333444536 0636",
    "F": "060040 0333",
    "N": "06004640",
    "O": "103041453616050110",
    "R": "06003041423303 2346",
}


def noise(rng: Generator, size: int, cells: int, octaves: int = 1, stretch: int = 1) -> np.ndarray:
    """Smooth tiling noise of about unit spread, (size, size, 1). `stretch` draws it out into vertical streaks."""
    total = np.zeros((size, size), np.float32)
    for octave in range(octaves):
        columns = min(cells << octave, size)
        rows = max(columns // stretch, 1)
        coarse = np.pad(rng.standard_normal((rows, columns), np.float32) * 0.7**octave, 2, mode="wrap")
        across, down = size // columns, size // rows
        fine = cv2.resize(coarse, None, fx=across, fy=down, interpolation=cv2.INTER_CUBIC)
        total += fine[2 * down : -2 * down, 2 * across : -2 * across]
    return total[..., None]


def masonry(
    rng: Generator, size: int, courses: int, blocks: int, joint: float, unevenness: float, variety: float = 0.07
) -> np.ndarray:
    """Courses of blocks of random lengths and tones, with joints about `joint` pixels wide."""
    picture = np.empty((size, size, 3), np.float32)
    pixels = np.arange(size, dtype=np.float32)
    for top, bottom in pairwise(_cuts(rng, size, courses)):
        cuts = _cuts(rng, size, blocks)
        block = np.searchsorted(cuts, pixels, side="right") - 1
        along = np.minimum(pixels - cuts[block], cuts[block + 1] - pixels)
        across = np.minimum(pixels[top:bottom] - top, bottom - pixels[top:bottom])[:, None]
        from_edge = along * across / (np.hypot(along, across) + 1e-6)  # a soft minimum, which rounds the corners
        tones = 1 - variety + variety * (rng.normal(size=(blocks, 1)) + rng.normal(size=(blocks, 1)) * [0.15, 0, -0.25])
        relief = np.clip(0.55 + 0.45 * from_edge / joint, 0, 1) * np.linspace(1.04, 0.95, bottom - top)[:, None]
        picture[top:bottom] = np.roll(tones[block] * relief[..., None], rng.integers(size), axis=1)
    columns, rows = (grid + unevenness * noise(rng, size, 32)[..., 0] for grid in np.meshgrid(pixels, pixels))
    warped = cv2.remap(picture, columns, rows, cv2.INTER_LINEAR, borderMode=cv2.BORDER_WRAP)
    return warped * (1 + 0.03 * noise(rng, size, 64, 2) + 0.022 * noise(rng, size, 4, 2))


def _cuts(rng: Generator, length: int, pieces: int) -> np.ndarray:
    ends = np.cumsum(rng.uniform(0.6, 1.4, pieces))
    return np.rint(np.append(0, ends / ends[-1] * length)).astype(int)


def plaster(rng: Generator, size: int = 512) -> np.ndarray:
    """Limewash with blotches, rain streaks and patches where the top coat has worn off."""
    blotches = 0.016 * noise(rng, size, 4, 4) + 0.011 * noise(rng, size, 64, stretch=16) + 0.012 * noise(rng, size, 256)
    worn = np.clip((noise(rng, size, 8, 5) - 1.6) * 2.5, 0, 1)
    return 0.975 + blotches - worn * np.array([0.045, 0.055, 0.065], np.float32)


def roof_tiles(rng: Generator, size: int = 256) -> np.ndarray:
    """Half-round clay tiles in columns that run down the slope."""
    across, down = np.meshgrid(np.arange(size) / 16, np.arange(size) / 32)
    tones = rng.normal(0.88, 0.08, (size // 32, size // 16, 1)) + rng.normal(size=(8, 16, 1)) * [0, 0.04, 0.05]
    relief = (0.5 + 0.55 * np.sin(np.pi * (across % 1)) ** 0.8) * np.minimum(0.7 + 1.5 * (down % 1), 1)
    return tones[down.astype(int), across.astype(int)] * relief[..., None] * (1 + 0.045 * noise(rng, size, 4, 4))


def planks(rng: Generator, size: int = 128) -> np.ndarray:
    """Eight upright boards."""
    tones = rng.normal(0.88, 0.05, 8).repeat(size // 8)
    tones[:: size // 8] = 0.5
    return tones[None, :, None] + 0.04 * noise(rng, size, 64, stretch=16)


def bark(rng: Generator, size: int = 128) -> np.ndarray:
    """The flaking patches of a plane tree."""
    return 0.82 + 0.13 * np.clip(3 * noise(rng, size, 16, 2, stretch=2), -1, 1) + 0.03 * noise(rng, size, 64)


def shutter(rng: Generator) -> np.ndarray:
    """One louvred leaf."""
    picture = np.full((64, 32, 1), 0.95)
    for top in (4, 35):
        picture[top : top + 25, 5:-5, 0] = np.resize([0.45, 0.7, 0.9, 1.0], 25)[:, None]
    picture[:, [0, -1]] = 0.6
    return picture + 0.025 * noise(rng, 64, 8, 2)[:, :32]


def glazing(rng: Generator) -> np.ndarray:
    """A casement of six dark panes with curtains behind them."""
    picture = np.linspace((0.36, 0.44, 0.52), (0.13, 0.16, 0.19), 64)[:, None] + 0.015 * noise(rng, 64, 4)
    picture[:, np.abs(np.arange(64) - 31.5) > 17] += 0.16
    picture[:, [*range(4), *range(30, 34), *range(60, 64)]] = picture[[0, 1, 2, 21, 22, 42, 43, 61, 62, 63]] = 0.84
    return picture


def foliage(rng: Generator, leaves: int, leaf: tuple[int, int], blossom: float = 0, size: int = 128) -> np.ndarray:
    """A round spray of leaves on a clear ground. With a share of `blossom` it is green and pink, not white."""
    # Clear texels are leaf-coloured too, or mip-mapping would give every leaf a dark rim.
    green, pink = np.array([0.42, 0.58, 0.24] if blossom else [0.95, 0.95, 0.95]), np.array([1.0, 0.36, 0.68])
    picture = np.full((size, size, 4), (*(green * 0.7), 0), np.float32)
    radii = (size / 2 - leaf[0] - 1) * rng.random(leaves) ** 0.55
    places = size / 2 * (1 + 1j) + radii * np.exp(2j * np.pi * rng.random(leaves))
    for place, tone in zip(places, np.linspace(0.7, 1.05, leaves), strict=True):
        colour = (pink if rng.random() < blossom else green) * tone
        cv2.ellipse(picture, (int(place.real), int(place.imag)), leaf, rng.uniform(0, 180), 0, 360, (*colour, 1), -1)
    return picture


def sign(rng: Generator, word: str) -> np.ndarray:
    """Pale capitals on a darker board."""
    picture = np.full((48, 192, 3), 250, np.uint8)
    picture[3:-3, 3:-3] = 74, 58, 48
    for place, letter in enumerate(word):
        left = 96 + 28 * (place - len(word) / 2) + 6
        for stroke in _LETTERS[letter].split():
            points = [(left + 4 * int(x), 12 + 4 * int(y)) for x, y in zip(stroke[::2], stroke[1::2], strict=True)]
            cv2.polylines(picture, [np.array(points, np.int32)], False, (255, 238, 196), 3, cv2.LINE_AA)
    return picture / 255 + 0.02 * noise(rng, 192, 12, 2)[:48]


def scrub(rng: Generator, size: int = 512) -> np.ndarray:
    """Dry hillside with drifts of bushes."""
    bushes = np.clip(0.4 + 0.35 * noise(rng, size, 256) + 0.45 * noise(rng, size, 8, 5), 0, 1)
    return 0.95 + 0.02 * noise(rng, size, 8, 3) - bushes * np.array([0.22, 0.14, 0.08], np.float32)
