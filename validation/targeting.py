"""How often the targeting model finds a patch that has been turned, resized or brightened, and knows it is there.

python -m validation.targeting
"""

import csv
from typing import NamedTuple

import cv2
import numpy as np

import gazecast
from benchmarks.timing import print_table
from gazecast.maps.targeting.saccades import saccadic_targeting
from gazecast.maps.targeting.settings import TargetingSettings
from validation.public_data import PICTURE_SETS, PictureSet

INTERIORS, OSIE = PICTURE_SETS
SIDES_PX = 32, 48, 72, 100, 140
LEAST_CONTRAST = 15
"""The standard deviation of the patches that are cut from `osie`. Nobody could find a piece of clear sky."""


class Case(NamedTuple):
    """A picture, a patch of it, and x and y of the patch's centre."""

    picture: np.ndarray
    patch: np.ndarray
    centre: np.ndarray
    ppd: float


class Change(NamedTuple):
    """`corners` says how a turned patch is made: "cut" from the turned picture, or with "black" or "clear" corners."""

    corners: str | None = None
    is_resized: bool = False
    is_brightened: bool = False


class Rates(NamedTuple):
    """The shares of searches that end on the patch and that answer "present", and the mean error in pixels at the
    start and after each of three saccades."""

    found: float
    called_present: float
    errors_px: np.ndarray


CHANGES = {
    "As shown": Change(),
    "Turned by any angle, cut from the turned picture": Change("cut"),
    "Turned by any angle, with black corners": Change("black"),
    "Resized by up to 20%": Change(is_resized=True),
    "Brightness times 0.6 to 1.4, and up to 20 levels more or less": Change(is_brightened=True),
    "Turned, resized and brightened": Change("cut", True, True),
}
ABSENT = "In another picture"


def interiors(step: int = 1) -> list[Case]:
    """The patches that people searched for."""
    with (INTERIORS.folder / "boxes.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))[::step]
    return [
        Case(
            INTERIORS.picture(row["image"]),
            gazecast.load_picture(INTERIORS.folder / "targets" / row["image"]),
            np.array([int(row[f"{axis}0"]) + int(row[f"{axis}1"]) - 1 for axis in "xy"]) / 2,
            INTERIORS.ppd,
        )
        for row in rows
    ]


def cut_patches(source: PictureSet = OSIE, step: int = 4, seed: int = 0) -> list[Case]:
    """Patches of several sizes from random places."""
    random, cases = np.random.default_rng(seed), []
    for number, path in enumerate(sorted((source.folder / "images").iterdir())[seed % step :: step]):
        picture, side = source.picture(path.name), SIDES_PX[number % len(SIDES_PX)]
        for y, x in random.integers(0, np.subtract(picture.shape[:2], side), (100, 2)):
            patch = picture[y : y + side, x : x + side]
            if patch.mean(axis=2).std() >= LEAST_CONTRAST:
                cases.append(Case(picture, patch, np.array([x, y]) + (side - 1) / 2, source.ppd))
                break
    return cases


def changed(case: Case, change: Change, random: np.random.Generator) -> np.ndarray:
    patch, side, angle = case.patch, len(case.patch), random.uniform(0, 360)
    if change.corners == "cut":
        patch = _turned(case.picture, case.centre, angle, side, cv2.BORDER_REFLECT)
    elif change.corners:
        whole = round(side * np.abs([np.cos(np.radians(angle)), np.sin(np.radians(angle))]).sum())
        patch = cv2.cvtColor(patch, cv2.COLOR_RGB2RGBA) if change.corners == "clear" else patch
        patch = _turned(patch, np.full(2, (side - 1) / 2), angle, whole, cv2.BORDER_CONSTANT)
    if change.is_resized:
        patch = cv2.resize(patch, (round(len(patch) * random.uniform(0.8, 1.2)),) * 2)
    if change.is_brightened:
        patch = (patch * random.uniform(0.6, 1.4) + random.uniform(-20, 20)).clip(0, 255).astype(np.uint8)
    return patch


def _turned(source: np.ndarray, centre: np.ndarray, angle_deg: float, side: int, border: int) -> np.ndarray:
    matrix = cv2.getRotationMatrix2D(centre.tolist(), angle_deg, 1)
    matrix[:, 2] += (side - 1) / 2 - centre
    return cv2.warpAffine(source, matrix, (side, side), borderMode=border)


def rates(cases: list[Case], change: Change, settings: TargetingSettings | None = None) -> Rates:
    random, found, present, errors = np.random.default_rng(0), [], [], []
    for case in cases:
        result = saccadic_targeting(case.picture, changed(case, change, random), case.ppd, settings=settings)
        misses = result.fixations - case.centre
        found.append(np.abs(misses[-1]).max() < len(case.patch) / 2)
        present.append(result.present)
        errors.append(np.hypot(*misses[np.minimum(range(4), len(misses) - 1)].T))
    return Rates(float(np.mean(found)), float(np.mean(present)), np.mean(errors, axis=0))


def absent(cases: list[Case]) -> list[Case]:
    """Each patch with another picture."""
    return [case._replace(picture=cases[number - len(cases) // 2].picture) for number, case in enumerate(cases)]


def all_rates() -> dict[str, dict[str, Rates]]:
    """For each set of patches, the rates under each of `CHANGES` and under `ABSENT`."""
    results = {}
    for name, cases in {"interiors": interiors(), "osie": cut_patches()}.items():
        results[name] = {label: rates(cases, change) for label, change in CHANGES.items()}
        results[name][ABSENT] = rates(absent(cases), Change())
    return results


def main() -> None:
    for name, by_change in all_rates().items():
        rows = {
            label: {
                "Found": "" if label == ABSENT else f"{own.found:.0%}",
                "Called present": f"{own.called_present:.0%}",
                "Mean error, px": "" if label == ABSENT else ", ".join(f"{error:.0f}" for error in own.errors_px),
            }
            for label, own in by_change.items()
        }
        print_table(f"`{name}`", rows)


if __name__ == "__main__":
    main()
