"""The settings of a comparison."""

from typing import Literal

from pydantic import Field

from gazecast.maps.settings import Settings
from gazecast.scenes.recordings.screen import Shown

CENTRE, PEOPLE = "centre", "people"


class Protocol(Settings):
    """See `score`."""

    ppd: float = Field(gt=0, title="--ppd")
    skip_first: bool = Field(default=False, title="--skip-first")
    blur_deg: float = Field(default=1.0, ge=0, title="--blur")
    preset: Literal["paper"] | None = Field(default=None, title="--preset")
    mix: tuple[tuple[str, str], ...] = Field(default=(), title="--mix")
    shown: Shown | None = Field(default=None, title="--shown")
    seed: int = Field(default=0, ge=0, title="--seed")
