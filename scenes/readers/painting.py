"""Gives parts their textures, and makes alpha mean what the renderer takes it to mean."""

from collections import Counter
from collections.abc import Hashable, Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from gazecast.assets.parts import CUTOFF, PLAIN, Material, Part
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.pictures import Source, decode, resized
from gazecast.scenes.readers.surfaces import OPAQUE, Picture, Surface, rgba

ALWAYS = float("inf")
"""The gain that makes any alpha opaque, zero included."""


class Painted(NamedTuple):
    parts: list[Part]
    files: tuple[Path, ...]
    missing: tuple[str, ...]


class Recipe(NamedTuple):
    """How a texture is made: the numbers of its picture and mask, and the factor on its alpha."""

    picture: int | None
    mask: int | None
    gain: float


def paint(parts: Sequence[Part]) -> Painted:
    """Replaces each part's `Surface` with a finished material."""
    gains = _alpha_gains(list(dict.fromkeys(cast(Surface, part.material) for part in parts)))
    pictures = [picture for surface in gains for picture in (surface.picture, surface.mask) if picture]
    sources, numbers = _locate(pictures)
    recipes = {
        surface: Recipe(numbers.get(surface.picture), numbers.get(surface.mask), max(gain, 1))
        for surface, gain in gains.items()
    }
    distinct = dict.fromkeys(recipes.values())
    uses = Counter(number for recipe in distinct for number in {recipe.picture, recipe.mask})
    pixels = dict(enumerate(decode(sources, [uses[number] for number in range(len(sources))])))
    decoded: dict[int | None, np.ndarray] = {number: each for number, each in pixels.items() if each is not None}
    for picture_pixels in decoded.values():
        _fill_unused_alpha(picture_pixels)
    textures = {each: _texture(decoded.get(each.picture), decoded.get(each.mask), each.gain) for each in distinct}

    shared: dict[Hashable, Material] = {}
    materials: dict[Material, tuple[Material, float]] = {}
    for surface, gain in gains.items():
        recipe, rgb = recipes[surface], surface.colour[:3]
        if surface.picture and recipe.picture not in decoded and min(rgb) > PLAIN.colour[0]:
            rgb = PLAIN.colour[:3]  # White only stood for "as the picture has it".
        texture = textures[recipe]
        material = Material(surface.name, rgba(rgb, min(gain, 1)), texture, surface.wrap)
        material = shared.setdefault((material.name, material.colour, id(texture), material.wrap), material)
        materials[surface] = material, recipe.gain if texture is None or gain == ALWAYS else 1
    return Painted(
        [_finished(part, *materials[part.material]) for part in parts],
        tuple(source for number, source in enumerate(sources) if isinstance(source, Path) and number in decoded),
        tuple(dict.fromkeys(picture.name for picture in pictures if numbers.get(picture) not in decoded)),
    )


def _alpha_gains(surfaces: list[Surface]) -> dict[Surface, float]:
    """The factor on texture and vertex alpha that moves each surface's own cutoff to the renderer's."""
    gains = {each: ALWAYS if each.cutoff <= OPAQUE else each.colour[3] * CUTOFF / each.cutoff for each in surfaces}
    if max(gains.values()) < CUTOFF:  # Nobody means a level that cannot be seen at all.
        return dict.fromkeys(gains, 1.0)
    return gains


def _locate(pictures: list[Picture]) -> tuple[list[Source], dict[Picture | None, int]]:
    """The distinct sources, and the place among them of each picture that has one."""
    finder = Finder()
    sources: dict[Hashable, tuple[int, Source]] = {}
    numbers: dict[Picture | None, int] = {}
    for picture in dict.fromkeys(pictures):
        source: Source | None = picture.content
        if source is None and picture.named_by:
            source = finder.find(picture.name, picture.named_by)
        if source is not None:
            identity = id(source) if isinstance(source, np.ndarray) else source
            numbers[picture] = sources.setdefault(identity, (len(sources), source))[0]
    return [source for _, source in sources.values()], numbers


def _fill_unused_alpha(pixels: np.ndarray) -> None:
    """Many 32-bit TGA and BMP files leave alpha at zero. A picture that is meant to be invisible is blank too."""
    if not pixels[..., 3].any() and (pixels != pixels[0, 0]).any():
        pixels[..., 3] = 255


def _texture(picture: np.ndarray | None, mask: np.ndarray | None, gain: float) -> np.ndarray | None:
    """The picture itself where its alpha is already right, so that materials share it."""
    if mask is not None and mask is not picture:
        alpha = mask[..., 3] if mask[..., 3].min() < 255 else mask[..., :3].mean(axis=2).astype(np.uint8)
        picture = np.full_like(mask, 255) if picture is None else picture
        if picture.size < mask.size:
            picture = np.dstack([resized(picture[..., channel], mask.shape) for channel in range(4)])
        alpha = resized(alpha, picture.shape)
    elif picture is None or gain == 1:
        return picture
    else:
        alpha = picture[..., 3]
    alpha = np.rint(_gained(np.arange(256) / 255, gain) * 255).astype(np.uint8)[alpha]
    return picture if np.array_equal(alpha, picture[..., 3]) else np.dstack([picture[..., :3], alpha])


def _gained(alpha: np.ndarray, gain: float) -> np.ndarray:
    return np.ones_like(alpha) if gain == ALWAYS else np.minimum(alpha * gain, 1)


def _finished(part: Part, material: Material, vertex_gain: float) -> Part:
    colours = part.colours
    if colours is not None and vertex_gain != 1:
        colours = np.column_stack([colours[:, :3], _gained(colours[:, 3], vertex_gain)])
    return replace(part, material=material, colours=colours)
