"""Times targeting and both kinds of likeness against `salience` on the same picture.

./run benchmark targeting
"""

from collections.abc import Callable
from functools import partial

import cv2
import numpy as np

import gazecast
from benchmarks.timing import Row, print_table, side_by_side
from gazecast.maps.targeting.likeness import REFERENCE_PX, likeness, likeness_by_size
from gazecast.maps.targeting.saccades import saccadic_targeting
from gazecast.maps.targeting.settings import TargetingSettings

PATCHES = (1920, 72), (1920, 32), (1920, 48), (1920, 200), (480, 36), (3840, 144), (3840, 72)
"""The picture's width and the patch's side."""


def compared(picture: np.ndarray, job: Callable[[], object]) -> Row:
    own, salience = side_by_side(job, partial(gazecast.salience, picture), repeats=9)
    return {"ms": f"{1000 * own:.0f}", "`salience`, ms": f"{1000 * salience:.1f}", "Ratio": f"{own / salience:.1f}"}


def resized(values: np.ndarray, width: int) -> np.ndarray:
    return cv2.resize(values, (width, width * 5 // 8))


def patch_of(picture: np.ndarray, side: int) -> np.ndarray:
    top, left = len(picture) // 2, picture.shape[1] // 4
    return picture[top : top + side, left : left + side]


def figure_view(level: "gazecast.Level") -> np.ndarray:
    """The default figure, cut from the demo view by its depth."""
    targets = gazecast.place_figures(level, [(1, -8, 0)])
    empty, frame = (gazecast.render_frame(level, gazecast.DEMO_VIEW, targets=own) for own in ((), targets))
    alpha = (frame.depth != empty.depth) * np.uint8(255)
    left, top, width, height = cv2.boundingRect(alpha)
    cut = np.dstack([frame.colour, alpha])[top : top + height, left : left + width]
    return cv2.resize(cut, None, fx=REFERENCE_PX / height, fy=REFERENCE_PX / height)


def main() -> None:
    level, view, rows = gazecast.demo_level(), gazecast.DEMO_VIEW, {}
    maps = gazecast.map_view(level, view)
    usual, figure = maps.frame.colour, figure_view(level)
    for width, side in PATCHES:
        picture = resized(usual, width)
        job = partial(saccadic_targeting, picture, patch_of(picture, side))
        rows[f"Targeting, {width} x {len(picture)}, {side} px patch"] = compared(picture, job)
    patch, as_shown = patch_of(usual, 72), TargetingSettings(any_angle=False, any_size=False)
    rows["Targeting, 1920 x 1200, 72 px, angle and size known"] = compared(
        usual, partial(saccadic_targeting, usual, patch, settings=as_shown)
    )
    rows["`likeness`, 1920 x 1200, 72 px"] = compared(usual, partial(likeness, usual, patch))
    sizes = maps.pixelbank.least(1.8 * np.degrees(view.ppd) / maps.pixelbank.placements["depth"])
    for width, count in ((1920, 1), (1920, 4), (480, 1)):
        picture = resized(usual, width)
        step = usual.shape[1] // width
        job = partial(likeness_by_size, picture, [figure] * count, sizes[::step, ::step] / step)
        rows[f"`likeness_by_size`, {width} x {len(picture)}, views: {count}"] = compared(picture, job)
    print_table("Targeting, against `salience`", rows)


if __name__ == "__main__":
    main()
