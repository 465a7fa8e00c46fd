"""People who searched street photographs for a pedestrian, and a twin of each photograph for simulated observers.

The photographs are not available. A twin is a view of a town in which the bundled figure has the same height and
place in the picture, so twins agree with their photographs on average and not one by one.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl
from scipy.optimize import fsolve

import gazecast
from gazecast.sim.search.attention import Items
from gazecast.sim.search.items import Item
from gazecast.sim.search.scenes import scene_of
from gazecast.sim.search.searcher import Searcher
from gazecast.sim.search.trial import run_trial
from validation.public_data import gaze_folder

CREDIT = "Ehinger, Hidalgo-Sotelo, Torralba and Oliva (2009), doi:10.1080/13506280902834720"
DISPLAY = gazecast.Display(size=(800, 600), ppd=34, fov=50)
"""The photographs' size and pixels per degree. The lens is a guess at an ordinary one."""
SACCADES, REACH_DEG = 3, 1.0
UPRIGHT = 1.5
"""The least height of a box, in widths. Wider ones hold someone who sits, or several people."""
FIGURE_M, EYE_M = 1.8, 1.7
EYES_A_TOWN, LEAST_SHOWN = 12, 0.7
TWINS_EACH, OBSERVERS, SECONDS = 4, 15, 1.5


class Photograph(NamedTuple):
    """`box` is (2, 2), the pedestrian's least and greatest x and y. Each path is one person's fixations."""

    box: np.ndarray
    paths: list[np.ndarray]

    @property
    def height_deg(self) -> float:
        return float(np.ptp(self.box[:, 1])) / DISPLAY.ppd

    @property
    def eccentricity_deg(self) -> float:
        return math.dist(self.box.mean(axis=0), np.divide(DISPLAY.size, 2)) / DISPLAY.ppd

    def is_reached(self, points: np.ndarray) -> np.ndarray:
        outside = np.abs(points - points.clip(*self.box))
        return np.linalg.norm(outside, axis=-1) <= REACH_DEG * DISPLAY.ppd

    def shares(self, paths: Sequence[np.ndarray]) -> np.ndarray:
        """Of some paths, those that have reached the pedestrian within one, two and three saccades."""
        hits = [self.is_reached(path[: SACCADES + 1, :2]) for path in paths]
        firsts = np.array([hit.argmax() if hit.any() else np.inf for hit in hits])
        return (firsts[:, None] <= np.arange(1, SACCADES + 1)).mean(axis=0)


class Twin(NamedTuple):
    likelihood: gazecast.Likelihood
    items: Sequence[Item]


class Town(NamedTuple):
    """`sight_lines` is (n, 2, 3): an eye in the street, and the feet of a figure that it sees there."""

    level: gazecast.Level
    waypoints: gazecast.Waypoints
    sight_lines: np.ndarray


def photographs() -> list[Photograph]:
    """Those with one upright pedestrian."""
    folder = gaze_folder() / "people"
    fixations, found = pl.read_csv(folder / "fixations.csv").sort("index"), []
    for image, left, top, right, bottom in pl.read_csv(folder / "boxes.csv").iter_rows():
        if bottom - top >= UPRIGHT * (right - left):
            people = fixations.filter(image=image).sort("subject", maintain_order=True).partition_by("subject")
            paths = [path.select("x", "y").to_numpy() for path in people]
            found.append(Photograph(np.array([(left, top), (right, bottom)], float), paths))
    return found


def twins_of(shown: Sequence[Photograph]) -> list[list[Twin]]:
    """For each photograph, as many in the bundled town as in a third party's, where those have the room."""
    random = np.random.default_rng(0)
    other = gazecast.load_level(gaze_folder().parent / "levels/town/town.obj", up="z")
    towns = _town(gazecast.demo_level(), (0, -26, 0), random), _town(other, (3.97, -13.67, 0), random)
    return [
        [twin for number in range(TWINS_EACH) if (twin := _twin(photograph, towns[number % len(towns)], random))]
        for photograph in shown
    ]


def simulated_shares(photograph: Photograph, twins: Sequence[Twin], detection: gazecast.Detection) -> np.ndarray:
    """As `Photograph.shares`. The observers are the same under any `detection`, which keeps a fit smooth."""
    paths = []
    for number, twin in enumerate(twins):
        items = Items(twin.items, detection, DISPLAY.ppd)
        for observer in range(OBSERVERS):
            searcher = Searcher(twin.likelihood, seed=(int(photograph.box.sum()), number, observer))
            paths.append(run_trial(searcher, items, SECONDS).path)
    return photograph.shares(paths)


def _town(level: gazecast.Level, street: tuple[float, float, float], random: np.random.Generator) -> Town:
    waypoints = gazecast.explore(level, [np.add(street, (0, 0, 1))])
    offsets = waypoints.points - street
    on_the_ground = waypoints.points[(np.abs(offsets[:, 2]) < 0.3) & (np.linalg.norm(offsets, axis=1) < 60)]
    lines = []
    for eye in random.choice(on_the_ground, EYES_A_TOWN) + np.array([0, 0, EYE_M]):
        for ahead in ((1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0)):
            view = gazecast.View(eye=tuple(eye), look_at=tuple(eye + ahead), fov=90, size=(1600, 400))
            seen = gazecast.fill_pixelbank(gazecast.render_frame(level, view), waypoints).placements
            seen = seen[(seen["visible_fraction"] >= LEAST_SHOWN) & (np.abs(seen["z"] + EYE_M - eye[2]) < 1)]
            lines += [(eye, feet) for feet in seen[["x", "y", "z"]].tolist()]
    return Town(level, waypoints, np.array(lines))


def _twin(photograph: Photograph, town: Town, random: np.random.Generator) -> Twin | None:
    width = DISPLAY.size[0]
    focal = DISPLAY.projection[0, 0] * width / 2
    tangents = (photograph.box.mean(axis=0) - np.divide(DISPLAY.size, 2)) / focal * (1, -1)
    metres = FIGURE_M * focal / np.ptp(photograph.box[:, 1]) * math.hypot(1, tangents[0])
    lengths = np.linalg.norm(np.diff(town.sight_lines[..., :2], axis=1)[:, 0], axis=1)
    if not len(fitting := np.flatnonzero(np.abs(lengths / metres - 1) < 0.04)):
        return None
    eye, feet = town.sight_lines[random.choice(fitting)]
    view = _aimed(eye, feet + np.array([0, 0, FIGURE_M / 2]), tangents)
    target = gazecast.Target(gazecast.default_figure(), tuple(feet))
    scene = scene_of(gazecast.map_view(town.level, view, waypoints=town.waypoints, targets=[target]), None, None, None)
    return Twin(gazecast.Likelihood(scene.layer(None), scene.ppd), scene.items)


def _aimed(eye: np.ndarray, point: np.ndarray, tangents: np.ndarray) -> gazecast.View:
    """The view in which a point lies at some tangents to the right and up."""

    def turned(angles: np.ndarray) -> gazecast.View:
        bearing, pitch = angles
        ahead = math.sin(bearing), math.cos(bearing), math.tan(pitch)
        return gazecast.View(**DISPLAY.model_dump(), eye=tuple(eye), look_at=tuple(eye + ahead))

    def error(angles: np.ndarray) -> np.ndarray:
        right, up, back = turned(angles).matrix[:3, :3] @ (point - eye)
        return np.array([right, up]) / -back - tangents

    return turned(fsolve(error, (math.atan2(*(point - eye)[:2]) - tangents[0], 0.01 - tangents[1]), xtol=1e-5))
