"""How much of a figure there is to see, and how far that stands out. The constants here are judgements."""

from typing import Any, NamedTuple

import numpy as np

from gazecast.maps.cutouts import Cutouts
from gazecast.maps.pixelbank import middles_of
from gazecast.scenes.frame import Frame
from gazecast.sim.search.signal import measure_signals

LEAST_SIGNAL = 0.8
"""In CIELAB, about three steps of 255 in the dark. A smaller difference is none, whatever its ratio."""
LEAST_CLUTTER = 3.0
"""The eye's own noise, which masks a figure even on a plain wall."""
FULL_MOVEMENT = 8.0
"""The conspicuity that a `motion` of 1 gives by itself. A still figure in a street has 1 or 2."""


class Appearance(NamedTuple):
    """How a figure looks. For several figures, each field is an array.

    Attributes:
        root_area_deg: the root of its visible area, as the picture is shown.
        root_area_m: the same in the world, across the line of sight.
        signal: how far it differs from the background beside it, in units of CIELAB.
        clutter: how far patches of its surround differ from each other, in the same units.
        movement: the mean of `motion` over its pixels.
        solidity: about 0.9 or 1 if it shows in one stout piece, and less for a sliver or for scraps.
    """

    root_area_deg: Any = 0.0
    root_area_m: Any = 0.0
    signal: Any = 0.0
    clutter: Any = 0.0
    movement: Any = 0.0
    solidity: Any = 1.0

    @property
    def conspicuity(self) -> Any:
        """The signal over the clutter that masks it, with any movement added. At 0 nothing can be seen."""
        return self._over(self.clutter)

    @property
    def clearness(self) -> Any:
        """The same for someone who looks straight at it, when clutter masks it half as much."""
        return self._over(self.clutter / 2)

    def _over(self, clutter: Any) -> Any:
        still = np.maximum(self.signal - LEAST_SIGNAL, 0) / (LEAST_CLUTTER + clutter)
        return np.hypot(still, FULL_MOVEMENT * self.movement)

    @property
    def columns(self) -> dict[str, float]:
        """As a table has it."""
        return self._asdict() | {"conspicuity": float(self.conspicuity)}


def appearances(frame: Frame, cutouts: Cutouts, counts: np.ndarray, depth: np.ndarray | None = None) -> Appearance:
    """Of figures that stand still. `counts` are their pixels, and `frame` need not have them drawn in.

    `depth` stands in for the frame's, with NaN at pixels that are to be no part of any surround.
    """
    middles = middles_of(cutouts.boxes)
    radians = np.sqrt(counts * frame.steradians(*middles))
    degrees = np.degrees(radians) * frame.magnification(*middles)
    metres = radians * cutouts.depths * np.linalg.norm(frame.rays(*middles), axis=-1)
    depth = frame.depth if depth is None else depth
    signal, clutter, solidity = measure_signals(frame.colour, depth, cutouts, np.sqrt(counts) / degrees)
    return Appearance(degrees, metres, signal, clutter, np.zeros(len(counts)), solidity)
