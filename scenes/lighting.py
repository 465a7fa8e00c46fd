"""The light that falls on level and figure alike."""

import math
from typing import Annotated, Any

import numpy as np
from pydantic import Field

from gazecast.assets.sun import AZIMUTH, ELEVATION, towards_sun
from gazecast.maps.errors import InputError
from gazecast.maps.settings import Settings

Strength = Annotated[float, Field(ge=0, le=10)]
Byte = Annotated[int, Field(ge=0, le=255)]


class Lighting(Settings):
    """A surface shows its colour x (`ambient` + `sun` x the cosine of its angle to the sun).

    Attributes:
        ambient, sun: red, green and blue strengths.
        sun_azimuth: degrees clockwise from +Y, seen from above.
        sun_elevation: degrees above the horizon.
        horizon, zenith: the sky's colours, 0-255. Fog has the horizon's.
        shadows: whether the level casts them, on itself and on the figure.
        visibility: the metres at which fog leaves 2% of a thing's contrast; None for no fog.
    """

    ambient: tuple[Strength, Strength, Strength] = (0.55, 0.55, 0.55)
    sun: tuple[Strength, Strength, Strength] = (0.55, 0.55, 0.55)
    sun_azimuth: float = Field(default=AZIMUTH, title="--sun")
    sun_elevation: float = Field(default=ELEVATION, ge=-90, le=90, title="--sun")
    horizon: tuple[Byte, Byte, Byte] = (205, 221, 235)
    zenith: tuple[Byte, Byte, Byte] = (84, 138, 210)
    shadows: bool = Field(default=False, title="--shadows")
    visibility: float | None = Field(default=None, gt=0, title="--fog")

    @property
    def extinction(self) -> float:
        """For each metre, by Koschmieder's law."""
        return math.log(50) / self.visibility if self.visibility else 0.0

    @property
    def to_sun(self) -> np.ndarray:
        """The unit vector that points at the sun."""
        return towards_sun(self.sun_azimuth, self.sun_elevation)


DAYLIGHT = Lighting()
UNLIT = Lighting(ambient=(1, 1, 1), sun=(0, 0, 0))
"""Shows colours as they are stored."""


def lighting_from(unlit: bool, sun: tuple[float, ...] | None, shadows: bool, fog: float | None) -> Lighting:
    """What the options of these names mean. `sun` is its azimuth and elevation."""
    if unlit and (sun or shadows):
        raise InputError(f"--unlit has no sun. Give only one of --unlit and {'--sun' if sun else '--shadows'}.")
    changes: dict[str, Any] = {"shadows": shadows, "visibility": fog}
    changes |= zip(("sun_azimuth", "sun_elevation"), sun or (), strict=False)
    return Lighting(**dict(UNLIT if unlit else DAYLIGHT) | changes)
