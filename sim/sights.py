"""What an observer sees of the figures that were put into a view."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.render.fast import fast_pixelbank
from gazecast.scenes.figure import Target
from gazecast.scenes.frame import Frame
from gazecast.sim.search.conspicuity import Appearance
from gazecast.sim.search.items import Item

MAX_TARGETS = 255


class Sight(NamedTuple):
    """One placed figure. `x` and `y` are the middle of its visible pixels, and None if it has none."""

    posture: str
    position: tuple[float, float, float]
    x: float | None = None
    y: float | None = None
    visible_px: int = 0
    visible_fraction: float = 0.0
    appearance: Appearance = Appearance()

    @property
    def columns(self) -> dict[str, Any]:
        """As a table has it."""
        columns = self._asdict()
        del columns["appearance"]
        return columns | self.appearance.columns


def sights_of(targets: Sequence[Target], empty: Frame) -> tuple[list[Sight], np.ndarray]:
    """Without their appearances, and a uint8 picture of their numbers from 1. `empty` has no targets in it."""
    if len(targets) > MAX_TARGETS:
        raise InputError(f"There are {len(targets):,} figures to --place; the limit is {MAX_TARGETS}.")
    banks = [fast_pixelbank(empty, np.array([target.position]), [target.figure], 0) for target in targets]
    shown = [number for number, bank in enumerate(banks) if len(bank.placements)]
    numbers = np.zeros(empty.depth.shape, np.uint8)
    for number in sorted(shown, key=lambda number: -banks[number].placements["depth"][0]):
        numbers[banks[number].mask(0)] = number + 1
    sights = [Sight(target.figure.posture, target.position) for target in targets]
    for number in shown:
        left, top, right, bottom = banks[number].boxes[0]
        rows, columns = np.add(np.nonzero(numbers[top:bottom, left:right] == number + 1), [[top], [left]])
        if len(rows):
            fraction = len(rows) / int(banks[number].placements["total_px"][0])
            middle = float(columns.mean()), float(rows.mean())
            sights[number] = Sight(*sights[number][:2], *middle, len(rows), fraction)
    return sights, numbers


def with_appearances(sights: Sequence[Sight], items: Sequence[Item]) -> tuple[Sight, ...]:
    seen = {item.key: item.appearance for item in items}
    return tuple(sight._replace(appearance=seen.get(number, Appearance())) for number, sight in enumerate(sights, 1))
