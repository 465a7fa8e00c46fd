"""One rendered picture with its depth, from our renderer or from any other."""

import math
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.shadows import NO_SHADOWS, ShadowMaps


@dataclass(frozen=True, eq=False, repr=False)
class Frame:
    """What a perspective camera saw.

    Attributes:
        colour: uint8 (height, width, 3), red, green and blue as displayed, top row first.
        depth: float32 (height, width), metres along the view axis; infinite for sky.
        view: 4 x 4, world to camera coordinates (x right, y up, z towards the viewer), for column vectors.
        projection: 4 x 4, camera to clip coordinates, by OpenGL's convention.
        shadows: what darkens a figure. `render_frame` makes them if the lighting has shadows.
        shown_deg: the angle that the picture's width fills at the observer's eye; by default the camera's `fov`.
    """

    colour: np.ndarray
    depth: np.ndarray
    view: np.ndarray
    projection: np.ndarray
    lighting: Lighting = DAYLIGHT
    shadows: ShadowMaps = NO_SHADOWS
    shown_deg: float | None = None

    def __post_init__(self) -> None:
        if self.colour.dtype != np.uint8 or self.depth.ndim != 2 or self.colour.shape != (*self.depth.shape, 3):
            raise InputError(
                "A frame needs uint8 colour of shape (height, width, 3) and depth of shape (height, width), "
                f"not {self.colour.dtype} {self.colour.shape} and {self.depth.shape}."
            )
        if not self.depth.min() > 0:
            raise InputError("A frame's depth is metres along the view axis, above 0, and infinite for sky.")
        if self.shown_deg is not None and not 0 < self.shown_deg < 180:
            raise InputError(f"A frame's shown_deg is an angle between 0 and 180 degrees, not {self.shown_deg}.")
        for matrix, last_row in ((self.view, (0, 0, 0, 1)), (self.projection, (0, 0, -1, 0))):
            if np.shape(matrix) != (4, 4) or not np.allclose(matrix[3], last_row):
                raise InputError(
                    "A frame's view and projection are 4 x 4 arrays for column vectors, whose last rows are "
                    "(0, 0, 0, 1) and (0, 0, -1, 0). Transpose Panda3D's, and use its Y-up coordinate system."
                )

    @property
    def size(self) -> tuple[int, int]:
        """Width and height, in pixels."""
        return self.depth.shape[1], self.depth.shape[0]

    @cached_property
    def eye(self) -> np.ndarray:
        """The camera's place in the world."""
        return np.linalg.solve(self.view[:3, :3], -self.view[:3, 3])

    @property
    def fov(self) -> float:
        """The horizontal field of view, in degrees."""
        return 2 * math.degrees(math.atan(1 / self.projection[0, 0]))

    @property
    def ppd(self) -> float:
        """Pixels per degree, as the picture is shown."""
        return round(self.size[0] / (self.shown_deg or self.fov), 9)

    @cached_property
    def to_pixels(self) -> np.ndarray:
        """3 x 3: takes a world vector from the eye to (column x depth, row x depth, depth).

        Pixel centres lie at whole numbers.
        """
        width, height = self.size
        viewport = np.array([[width / 2, 0, (width - 1) / 2], [0, -height / 2, (height - 1) / 2], [0, 0, 1]])
        return viewport @ self.projection[[0, 1, 3], :3] @ self.view[:3, :3]

    def rays(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """(..., 3): the world vectors from the eye through pixels, each reaching a depth of 1 m."""
        return np.stack(np.broadcast_arrays(columns, rows, 1.0), axis=-1) @ np.linalg.inv(self.to_pixels).T

    def steradians(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The solid angle of each of some pixels, at the camera."""
        return np.linalg.norm(self.rays(rows, columns), axis=-1) ** -3 / abs(np.linalg.det(self.to_pixels))

    def magnification(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """How many times as large as in life a small thing looks at each of some pixels, on a flat screen."""
        in_middle = math.tan(math.radians(self.shown_deg) / 2) * self.projection[0, 0] if self.shown_deg else 1.0
        squared_tangents = np.square(self.rays(rows, columns)).sum(axis=-1) - 1
        return in_middle * ((1 + squared_tangents) / (1 + in_middle**2 * squared_tangents)) ** 0.75

    def project(self, points: np.ndarray) -> np.ndarray:
        """(..., 3): the column, row and depth of world points."""
        scaled = (points - self.eye) @ self.to_pixels.T
        return np.concatenate([scaled[..., :2] / np.maximum(scaled[..., 2:], 1e-9), scaled[..., 2:]], axis=-1)

    def point_at(self, row: float, column: float) -> np.ndarray:
        """The world point that the nearest pixel shows; NaN for sky."""
        depth = self.depth[round(row), round(column)]
        return self.eye + self.rays(np.array(row), np.array(column)) * (depth if depth < np.inf else np.nan)

    def __repr__(self) -> str:
        return "Frame({} x {})".format(*self.size)
