"""The person being searched for."""

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache
from numbers import Integral
from os import PathLike
from typing import Any, Literal, Self

import numpy as np

from gazecast.assets.figure import POSTURES, Posture, build_figure
from gazecast.maps.errors import InputError, expect
from gazecast.scenes.facets import coloured_facets, outward_shells
from gazecast.scenes.level import Level
from gazecast.scenes.loading import load_level

HEIGHTS = 0.5, 2.8
"""The least and the greatest height of a figure file, in metres."""
FIGURE_MAKERS = "default_figure(posture) or gazecast.load_figure(path)"
MAX_WIDTH = 3.0
MAX_TRIANGLES, MAX_POSES = 500_000, 64
ORIGIN_TOLERANCE = 0.25
"""A file's origin is kept as the figure's axis if it lies within this many metres of the figure's middle."""


@dataclass(frozen=True, eq=False, repr=False)
class Figure:
    """Facets of one colour each. The figure stands on z = 0 around the origin and looks along -Y.

    Attributes:
        corners: float32 (facets, 3, 3), in metres.
        colours: float32 (facets, 3), unlit, 0-255.
        closed: bool (facets,), whether a facet is part of a closed shell, wound so that only its front can be seen.
        turn_deg: how far it has been `turned` from that.
    """

    corners: np.ndarray
    colours: np.ndarray
    closed: np.ndarray
    posture: Posture = "standing"
    turn_deg: float = 0.0

    def turned(self, degrees: float) -> Self:
        """The figure turned anticlockwise, seen from above, so that it no longer faces the observer."""
        if not math.isfinite(degrees):
            raise InputError(f"A figure is turned by a number of degrees, not by {degrees}.")
        corners = (self.corners @ _turn(degrees).T).astype(np.float32)
        return replace(self, corners=corners, turn_deg=(self.turn_deg + degrees) % 360) if degrees else self

    @classmethod
    def from_model(cls, model: Level, to_figure: np.ndarray) -> Self:
        """Takes a model's triangles, moved by a 3 x 4 matrix from its `positions` to the figure's frame."""
        corners, colours = coloured_facets(model, model.positions @ to_figure[:, :3].T + to_figure[:, 3])
        if not len(corners):
            raise InputError(f"The figure {model.name} is wholly transparent. Give its materials an alpha of 1.")
        corners, closed = outward_shells(corners)
        return cls(corners, colours, closed)

    @property
    def bounds(self) -> np.ndarray:
        """(2, 3): the low and the high corner."""
        axes = np.ascontiguousarray(self.corners.reshape(-1, 3).T)
        return np.array([axes.min(axis=1), axes.max(axis=1)], np.float64)

    @property
    def reach(self) -> float:
        """The farthest that any part lies from its axis."""
        return float(np.linalg.norm(self.corners[..., :2], axis=-1).max())

    def __repr__(self) -> str:
        return f"Figure({self.posture}, {len(self.corners):,} facets)"


@dataclass(frozen=True)
class Target:
    """A figure that stands in the scene at a world point, facing the observer unless it is turned."""

    figure: Figure
    position: tuple[float, float, float]


@cache
def default_figure(posture: Posture = "standing") -> Figure:
    """The bundled figure, 1.8 m tall when it stands."""
    _check_posture(posture)
    model = Level.from_parts([build_figure(posture)], name="figure")
    corners, colours = coloured_facets(model, model.positions + model.origin)
    return Figure(corners, colours, np.ones(len(corners), bool), posture)


def posture_names(given: str | Sequence[str]) -> tuple[Any, ...]:
    """From a list, from text such as "kneeling, prone", or from "all"."""
    names = (given if isinstance(given, str) else " ".join(map(str, given))).lower().replace(",", " ").split()
    if names == ["all"]:
        return tuple(POSTURES)
    for name in names or [""]:
        _check_posture(name)
    return tuple(dict.fromkeys(names))


def posed(posture: Any, own: Figure | None) -> Figure:
    """The user's own figure if there is one, or else the bundled one in that posture."""
    if own is not None and posture != own.posture:
        raise InputError(
            f"A figure file has only its own pose, so it cannot be placed {posture}. Leave out the posture."
        )
    return own or default_figure(posture)


def load_figure(
    source: str | PathLike[str],
    *,
    height: float | None = None,
    heading: float = 0.0,
    up: Literal["y", "z"] | None = None,
) -> Figure:
    """Reads a figure from any file that `load_level` reads. A skinned model is taken in its rest pose.

    Args:
        height: metres from soles to crown; by default the figure keeps its size.
        heading: degrees to turn it, anticlockwise seen from above, so that it looks along -Y.
        up: the file's up axis, if its format's default is wrong.
    """
    low, high = HEIGHTS
    if height is not None and not low <= height <= high:
        raise InputError(f"--figure-height is {height:g}, which no person is. Give metres, from {low} to {high}.")
    if not math.isfinite(heading):
        raise InputError(f"--figure-heading must be a number of degrees, not {heading}.")
    model = load_level(source, up=up)
    if len(model.triangles) > MAX_TRIANGLES:
        raise InputError(
            f"The figure {model.name} has {len(model.triangles):,} triangles; the limit is {MAX_TRIANGLES:,}. "
            "Decimate it: about 1,000 are enough."
        )
    *plan, stored_height = model.bounds[1] - model.bounds[0]
    scale = height / stored_height if height and stored_height else 1.0
    if not low - 1e-6 <= stored_height * scale <= high + 1e-6 or max(plan) * scale > MAX_WIDTH:
        raise InputError(
            f"The figure {model.name} is {stored_height * scale:.3g} m tall and {max(plan) * scale:.3g} m across, "
            "which no person is. Give its height in metres with --figure-height, or, if it lies on its side, "
            "its up axis with --figure-up."
        )
    turn = scale * _turn(heading)
    return Figure.from_model(model, np.column_stack([turn, -turn @ _footing(model, scale)]))


def poses(figures: Figure | Sequence[Figure] | None = None, facings: int = 1) -> list[Figure]:
    """Each figure in that many evenly spaced facings, the first towards the observer. By default the bundled one."""
    figures = [default_figure()] if figures is None else figures if isinstance(figures, Sequence) else [figures]
    for figure in figures:
        expect(figure, Figure, FIGURE_MAKERS)
    if not isinstance(facings, Integral) or not 1 <= len(figures) * facings <= MAX_POSES:
        raise InputError(
            f"--postures times --facings must be from 1 to {MAX_POSES}, not {len(figures)} times {facings}."
        )
    return [figure.turned(360 * number / facings) for figure in figures for number in range(facings)]


def _check_posture(posture: str) -> None:
    if posture not in POSTURES:
        raise InputError(f"There is no posture {posture!r}. Choose from {', '.join(POSTURES)}.")


def _turn(degrees: float) -> np.ndarray:
    cosine, sine = math.cos(math.radians(degrees)), math.sin(math.radians(degrees))
    return np.array([[cosine, -sine, 0], [sine, cosine, 0], [0, 0, 1]])


def _footing(model: Level, scale: float) -> np.ndarray:
    """The point of the model, relative to its `origin`, that is set on a waypoint."""
    areas = np.linalg.norm(model.area_vectors, axis=1) + 1e-30
    middle = np.average(model.corners.mean(axis=1), axis=0, weights=areas)[:2]
    own_origin = -model.origin[:2]
    axis = own_origin if math.dist(middle, own_origin) * scale <= ORIGIN_TOLERANCE else middle
    return np.append(axis, model.bounds[0, 2] - model.origin[2])


def all_stand(figures: Sequence[Figure]) -> bool:
    """Then each has room wherever the walker has."""
    return all(figure.posture == "standing" for figure in figures)
