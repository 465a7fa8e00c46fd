"""Chooses where a scene's figures stand."""

from collections import Counter
from collections.abc import Sequence
from itertools import product
from typing import Any

import numpy as np
from pydantic import Field, field_validator

from gazecast.maps.settings import Settings
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame

MAX_SCENES, MAX_FIGURES = 2000, 16
TOLERANCE = 0.1
"""One number in place of a range stands for this share below and above it."""
LEAST_PIXELS = 20
APART_DEG, APART_METRES = 2.0, 2.0
"""So that one fixation is not on two figures."""
Range = tuple[float, float]


class Design(Settings):
    """See `stimuli`."""

    scenes: int = Field(ge=1, le=MAX_SCENES, title="--scenes")
    figures: tuple[int, int] = Field(title="--figures")
    visible: Range = Field(title="--visible")
    contrast: Range | None = Field(title="--contrast")
    distance: Range = Field(title="--distance")
    seed: int = Field(ge=0, title="--seed")

    @field_validator("figures", "visible", "contrast", "distance", mode="before")
    @classmethod
    def _from_one_number(cls, value: Any, about: Any) -> Any:
        if not isinstance(value, int | float):
            return value
        low, high = (
            (value, value) if about.field_name == "figures" else (value * (1 - TOLERANCE), value * (1 + TOLERANCE))
        )
        return low, min(high, 1) if about.field_name == "visible" else high

    @field_validator("figures", "visible", "contrast", "distance")
    @classmethod
    def _is_a_range(cls, value: Any, about: Any) -> Any:
        least, most = {"figures": (1, MAX_FIGURES), "visible": (0, 1)}.get(about.field_name, (0, np.inf))
        if value and not least <= value[0] <= value[1] <= most:
            limits = f"from {least} to {most}" if most < np.inf else "from 0 up"
            raise ValueError(
                f"--{about.field_name} takes a number or LOW,HIGH, {limits}, not {value[0]:g},{value[1]:g}."
            )
        return value

    @property
    def ranges(self) -> dict[str, Range]:
        """By their columns of the placements."""
        ranges = {"visible_fraction": self.visible, "contrast": self.contrast, "distance": self.distance}
        return {name: ends for name, ends in ranges.items() if ends}

    def __str__(self) -> str:
        given = {name: getattr(self, name) for name in ("visible", "contrast", "distance")}
        return " ".join(f"--{name} {ends[0]:.3g},{ends[1]:.3g}" for name, ends in given.items() if ends)


class Casting:
    """Over all scenes, each number of figures comes equally often, and each posture as nearly so as there is room."""

    def __init__(self, design: Design, figures: Sequence[Figure]) -> None:
        self._design, self._figures, self._random = design, figures, np.random.default_rng(design.seed)
        low, high = design.figures
        self.counts: list[int] = self._random.permutation(np.resize(np.arange(low, high + 1), design.scenes)).tolist()
        self._uses = Counter[int]()

    def cast(self, frame: Frame, placements: np.ndarray, count: int) -> np.ndarray | None:
        """That many of the placements, from left to right, or None if they do not fit in."""
        boxes, size = self._outlines(frame, placements), np.array(frame.size)
        is_free = (
            (placements["visible_px"] >= LEAST_PIXELS)
            & (boxes[:, :2] >= 0).all(axis=1)
            & (boxes[:, 2:] < size).all(axis=1)
        )
        for name, (low, high) in self._design.ranges.items():
            is_free &= (low <= placements[name]) & (placements[name] <= high)
        feet, uses, chosen = np.column_stack([placements[axis] for axis in "xyz"]), self._uses.copy(), []
        for _ in range(count):
            if not is_free.any():
                return None
            pose = min(self._random.permutation(np.unique(placements["pose"][is_free])).tolist(), key=uses.__getitem__)
            rows = np.flatnonzero(is_free & (placements["pose"] == pose))
            # Most places are in the open, so each tenth of the visible fraction gets the same chance.
            tenths = np.minimum(placements["visible_fraction"][rows] * 10, 9).astype(int)
            chosen.append(row := self._random.choice(rows[tenths == self._random.choice(np.unique(tenths))]))
            uses[pose] += 1
            gaps = np.maximum(boxes[:, :2] - boxes[row, 2:], boxes[row, :2] - boxes[:, 2:]).max(axis=1)
            is_free &= (gaps > APART_DEG * frame.ppd) & (np.linalg.norm(feet - feet[row], axis=1) > APART_METRES)
        self._uses = uses
        return np.sort(placements[chosen], order="left")

    def _outlines(self, frame: Frame, placements: np.ndarray) -> np.ndarray:
        """(placements, 4): left, top, right and bottom of boxes that hold the whole figures, however they face."""
        extents = np.array([(figure.reach, figure.reach, figure.bounds[1, 2]) for figure in self._figures])
        feet = np.column_stack([placements[axis] for axis in "xyz"])
        corners = feet[:, None] + extents[placements["pose"], None] * np.array(list(product((-1, 1), (-1, 1), (0, 1))))
        pixels = frame.project(corners)[..., :2]
        return np.hstack([pixels.min(axis=1), pixels.max(axis=1)])
