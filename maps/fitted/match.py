"""Where in a picture the target is."""

import cv2
import numpy as np

from gazecast.maps.targeting.likeness import likeness
from gazecast.maps.targeting.views import Views, check_searchable, checked_views

COPY_ERROR = 0.3
"""A copy differs from the target by less than this share of the target's own deviation, which allows for JPEG."""
FLAT_LIKENESS = 0.05
"""`likeness` varies by less than this over a blank picture, though it does vary near the edges."""


def best_match(picture: np.ndarray, target: Views, ppd: float) -> tuple[float, float] | None:
    """The row and column of the target's middle, or None if no place is more like it than another.

    `likeness` allows for turning and scaling, and so now and then prefers another place even to an exact copy.
    """
    for view in checked_views(target):
        check_searchable(view, picture)
        if place := _copy_of(view, picture):
            return place
    alike = likeness(picture, target, ppd)
    return divmod(int(alike.argmax()), alike.shape[1]) if np.ptp(alike) > FLAT_LIKENESS else None


def _copy_of(view: np.ndarray, picture: np.ndarray) -> tuple[float, float] | None:
    height, width = view.shape[:2]
    if view[..., 3].min() < 255 or height > picture.shape[0] or width > picture.shape[1]:
        return None
    greys = cv2.cvtColor(picture, cv2.COLOR_RGB2GRAY), cv2.cvtColor(view, cv2.COLOR_RGBA2GRAY)
    left, top = cv2.minMaxLoc(cv2.matchTemplate(*greys, cv2.TM_SQDIFF))[2]
    patch = view[..., :3].astype(float)
    error = np.mean((picture[top : top + height, left : left + width] - patch) ** 2)
    is_copy = error < COPY_ERROR**2 * patch.var(axis=(0, 1)).mean()
    return (top + (height - 1) / 2, left + (width - 1) / 2) if is_copy else None
