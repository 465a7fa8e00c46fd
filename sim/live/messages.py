"""What the host and its worker send each other. Lengths are in metres, and times in the sender's seconds."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from gazecast.maps.gaze.prediction import GazeWeights
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import Lighting
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.search.detection import Detection
from gazecast.sim.search.observer import Eyes

LIVE_PIXELS = 480 * 300
"""Salience's own first level, at the paper's 40 degrees."""


def live_size(aspect: float, pixels: float = LIVE_PIXELS) -> tuple[int, int]:
    aspect = min(max(aspect, 1 / 8), 8)
    return round((pixels * aspect) ** 0.5), round((pixels / aspect) ** 0.5)


class Survey(NamedTuple):
    """The level from now on; None while it has no triangles."""

    level: Level | None
    walker: Walker


class Leave(NamedTuple):
    client: int


class Mind(NamedTuple):
    """How one client's pictures are analysed. `layer` is drawn as a heat map."""

    figures: Sequence[Figure]
    weights: GazeWeights
    eyes: Eyes
    seed: int
    layer: str | None = None
    detection: Detection = Detection()


class Pixels(NamedTuple):
    """As Panda3D reads them back: the bottom row first, BGRA bytes and the z-buffer."""

    colour: np.ndarray
    z: np.ndarray


class Snapshot(NamedTuple):
    """One render. `bare` is the same without the targets, and the rest is as in a `Frame`."""

    pixels: Pixels
    bare: Pixels | None
    view: np.ndarray
    projection: np.ndarray
    lighting: Lighting
    shown_deg: float | None = None


class Look(NamedTuple):
    """`mind` is None if it is unchanged. `targets` are spheres by their keys: x, y, z and the radius."""

    client: int
    snapshot: Snapshot
    now_s: float
    until_s: float
    mind: Mind | None
    targets: Mapping[int, np.ndarray]


class Happening(NamedTuple):
    """`kind` is fixation, rested (its end), detection or false-alarm. A point in the sky is far off along the gaze."""

    time_s: float
    kind: str
    point: np.ndarray
    is_sky: bool
    target: int | None


@dataclass(frozen=True)
class Answer:
    """What a `Look` gave. The rest is only for a client that draws.

    Attributes:
        heat: uint8 (height, width, 4), the layer as Panda3D takes a texture.
        surface: float32 (rows, columns, 3), vectors from the eye to what an even grid over the frame shows.
        waypoints, hiding_places: (n, 3), those in sight.
    """

    client: int
    frame: Frame
    maps: dict[str, np.ndarray]
    happenings: list[Happening]
    notes: tuple[str, ...]
    heat: np.ndarray | None = None
    surface: np.ndarray | None = None
    waypoints: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
    hiding_places: np.ndarray = field(default_factory=lambda: np.empty((0, 3)))
