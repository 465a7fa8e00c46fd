"""What a user can change in the targeting model."""

from typing import Literal

from pydantic import Field

from gazecast.maps.settings import Settings


class TargetingSettings(Settings):
    """Settings of `saccadic_targeting`.

    Attributes:
        temperature: the paper's lambda at the coarsest scale. The higher it is, the more other places pull on the eyes.
        cooling: what lambda is multiplied by for each finer scale.
        threshold: the least correlation with the memorised vectors that counts as the target.
        corrects: whether the search goes on until the eyes are on the best match, if need be by a fourth saccade.
            The paper has no such step, and without it they may rest on a look-alike or between two.
        any_angle: whether the target may be turned in the picture plane.
        any_size: whether it may be from 0.8 to 1.25 times its given size.
        vectors: "one" memorises the target's centre only. "averaged" memorises many places, and averages where each
            would send the eyes, as the paper does. "joint" adds their distances instead, so that they must agree.
    """

    temperature: float = Field(default=0.002, ge=1e-6, le=1e6)
    cooling: float = Field(default=0.9, ge=1e-3, le=1)
    threshold: float = Field(default=0.8, ge=0, le=1)
    corrects: bool = True
    any_angle: bool = True
    any_size: bool = True
    vectors: Literal["one", "averaged", "joint"] = "averaged"
