"""Who walks the level, and how far."""

import math
from typing import NamedTuple, Self

from pydantic import Field, model_validator

from gazecast.maps.settings import Settings

LONGEST_PACE = 0.25
"""Metres. A lattice this fine leads through any passage that is 0.29 m wider than the walker, at any angle."""


class Body(NamedTuple):
    """A walker's measures as the compiled code needs them, in metres.

    Below the knee the body is narrower, so that the next treads of a stair or the rise of a ramp do not block it.
    """

    height: float
    radius: float
    knee: float
    shin_radius: float
    sole_radius: float
    climb: float
    gradient: float
    pace: float


class Walker(Settings):
    """The explorer's settings, in metres and degrees.

    Attributes:
        step: the distance between neighbouring waypoints.
        climb: the highest kerb or riser that the walker steps onto.
        slope: the steepest ground that the walker stands on.
        range: how far from a start the walk goes, in plan.
    """

    step: float = Field(default=0.5, ge=0.05, le=10, title="--step")
    height: float = Field(default=1.8, ge=0.2, le=10, title="--walker-height")
    radius: float = Field(default=0.25, ge=0.02, le=5, title="--walker-radius")
    climb: float = Field(default=0.4, ge=0, title="--climb")
    slope: float = Field(default=45.0, ge=0, le=75, title="--slope")
    range: float = Field(default=300.0, ge=1, le=100_000, title="--range")

    @model_validator(mode="after")
    def _climbs_less_than_its_height(self) -> Self:
        if self.climb >= self.height:
            raise ValueError(f"--climb ({self.climb:g}) must be less than --walker-height ({self.height:g}).")
        return self

    @property
    def paces_per_step(self) -> int:
        return math.ceil(self.step / LONGEST_PACE - 1e-9)

    @property
    def body(self) -> Body:
        gradient = math.tan(math.radians(self.slope + 0.01))
        return Body(
            height=self.height,
            radius=self.radius,
            knee=min(self.climb + self.radius * gradient, self.height),
            shin_radius=self.radius * 2 / 3,
            sole_radius=self.radius / 2,
            climb=self.climb,
            gradient=gradient,
            pace=self.step / self.paces_per_step,
        )
