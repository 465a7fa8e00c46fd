"""Where the observer stands and looks."""

import math
from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from gazecast.maps.settings import Settings
from gazecast.scenes.level import MAX_COORDINATE

Coordinate = Annotated[float, Field(ge=-MAX_COORDINATE, le=MAX_COORDINATE)]
Point = tuple[Coordinate, Coordinate, Coordinate]
MAX_SIDE = 8192
NARROWEST_DEG, WIDEST_DEG = 1, 160
Side = Annotated[int, Field(ge=16, le=MAX_SIDE)]

NEAR = 0.1
"""Metres from the eye to the near clipping plane. There is no far plane."""


class Display(Settings):
    """The picture that the observer sees. The default is the display of Jungkunz and Darken.

    Attributes:
        fov: the camera's horizontal field of view, in degrees.
        size: width and height, in pixels.
        ppd: how large the picture is shown: its width in pixels over the degrees that it fills at the observer's eye.
            By default it fills `fov`, so that things look as large as in life.

    >>> Display(fov=90, size=(1920, 1080), ppd=48).shown_deg  # a game on a monitor
    40.0
    """

    fov: float = Field(default=40.0, ge=NARROWEST_DEG, le=WIDEST_DEG, title="--fov")
    size: tuple[Side, Side] = Field(default=(1920, 1200), title="--size")
    # The default is not stored, so that a copy with another size or fov still shows things as large as in life.
    given_ppd: float | None = Field(default=None, gt=0, alias="ppd", title="--ppd")

    @model_validator(mode="after")
    def _fits_a_screen(self) -> Self:
        if self.given_ppd and not NARROWEST_DEG <= self.shown_deg <= WIDEST_DEG:
            raise ValueError(
                f"--ppd {self.ppd:g} shows a picture of {self.size[0]:,} pixels {self.shown_deg:.3g} degrees wide, and "
                f"the limits are {NARROWEST_DEG} and {WIDEST_DEG}. Give its width in pixels over its width in degrees."
            )
        return self

    @property
    def ppd(self) -> float:
        """Pixels per degree, as the picture is shown."""
        return self.given_ppd or self.size[0] / self.fov

    @property
    def shown_deg(self) -> float:
        """The angle that the picture's width fills at the observer's eye."""
        return self.size[0] / self.given_ppd if self.given_ppd else self.fov

    @property
    def projection(self) -> np.ndarray:
        """The 4 x 4 matrix from camera to clip coordinates, by OpenGL's convention."""
        return self.projection_from(NEAR)

    def projection_from(self, near: float) -> np.ndarray:
        """As `projection`, with the near plane that many metres away."""
        width, height = self.size
        zoom = 1 / math.tan(math.radians(self.fov) / 2)
        return np.array([[zoom, 0, 0, 0], [0, zoom * width / height, 0, 0], [0, 0, -1, -2 * near], [0, 0, -1, 0]])


class View(Display):
    """An upright camera at `eye`, aimed at `look_at`. Both are world points in metres.

    >>> View(eye=(0, 0, 1.7), look_at=(0, 10, 1.7)).ppd
    48.0
    """

    eye: Point = Field(title="--eye")
    look_at: Point = Field(title="--look-at")

    @model_validator(mode="after")
    def _has_a_direction(self) -> Self:
        if math.dist(self.eye, self.look_at) < 1e-6:
            raise ValueError("--look-at is the same point as --eye. Give a point in the direction of view.")
        return self

    @property
    def columns(self) -> dict[str, float]:
        """As a table has it."""
        names = [f"{point}_{axis}" for point in ("eye", "look_at") for axis in "xyz"]
        return dict(zip(names, (*self.eye, *self.look_at), strict=True)) | {"fov": self.fov, "ppd": self.ppd}

    @property
    def matrix(self) -> np.ndarray:
        """The 4 x 4 matrix from world to camera coordinates: x right, y up, z towards the viewer."""
        forward = np.subtract(self.look_at, self.eye) / math.dist(self.eye, self.look_at)
        level_length = math.hypot(forward[0], forward[1])
        # Looking straight down or up, +X is to the right, as on a plan.
        right = np.array([forward[1], -forward[0], 0]) / level_length if level_length > 1e-9 else np.array([1.0, 0, 0])
        matrix = np.eye(4)
        matrix[:3, :3] = right, np.cross(right, forward), -forward
        matrix[:3, 3] = -matrix[:3, :3] @ self.eye
        return matrix
