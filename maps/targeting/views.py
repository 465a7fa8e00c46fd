"""The pictures of a target, checked, and what is known and unknown in them."""

import math
from collections.abc import Sequence
from typing import TypeAlias

import cv2
import numpy as np

from gazecast.maps.errors import InputError
from gazecast.maps.nearest import nearest_marked

Views: TypeAlias = np.ndarray | Sequence[np.ndarray]
"""uint8 RGB or RGBA, or several of those."""
LEAST_SIDE_PX = 8
PLAIN = 2
"""Values that differ by no more than this are one colour, as JPEG leaves it."""
RECTANGULAR = 0.9
"""The share of its tightest rectangle that a patch fills. A disc fills 0.79."""


def checked_views(target: Views) -> list[np.ndarray]:
    """Each view as RGBA, cut to its own pixels."""
    views = list(target) if isinstance(target, list | tuple) or getattr(target, "ndim", 0) == 4 else [target]
    if not views:
        raise InputError("The target has no views. Give at least one picture of it.")
    return [_checked(view) for view in views]


def _checked(view: object) -> np.ndarray:
    if not isinstance(view, np.ndarray) or view.dtype != np.uint8 or view.shape[2:] not in ((3,), (4,)):
        given = f"{view.dtype} {view.shape}" if isinstance(view, np.ndarray) else type(view).__name__
        raise InputError(
            f"A target is a uint8 array of shape (height, width, 3 or 4), or a list of those, not {given}. "
            "Make one with gazecast.load_picture(path)."
        )
    if view.shape[2] == 3:
        view = np.dstack([view, np.full(view.shape[:2], 255, np.uint8)])
    if not view[..., 3].any():
        raise InputError("The target is empty or wholly transparent. Its own pixels need an alpha above 0.")
    return _trimmed(view)


def _trimmed(view: np.ndarray) -> np.ndarray:
    """A pixel of the surround stays, so that a plain rectangle keeps its outline."""
    left, top, width, height = cv2.boundingRect(view[..., 3].copy())
    return view[max(top - 1, 0) : top + height + 1, max(left - 1, 0) : left + width + 1]


def check_searchable(view: np.ndarray, picture: np.ndarray) -> None:
    height, width = view.shape[:2]
    if side_px(view) < LEAST_SIDE_PX:
        raise InputError(
            f"The target has {side_px(view) ** 2:.0f} pixels, too few to describe. "
            f"Give at least {LEAST_SIDE_PX} x {LEAST_SIDE_PX}: cut it with more of its surround, or enlarge both."
        )
    if (np.sort((height, width)) > np.sort(picture.shape[:2])).any():
        raise InputError(
            f"The target, {width} x {height} pixels, is larger than the picture, {picture.shape[1]} x "
            f"{picture.shape[0]}. Reduce it to the size that it has in the picture."
        )
    if not np.ptp(view, axis=(0, 1)).any():
        raise InputError("The target is one flat colour, with no pattern to look for. Cut it with its outline.")


def side_px(view: np.ndarray) -> float:
    """The side of a square with the area of the target's own pixels."""
    return float(np.sqrt(view[..., 3].sum() / 255))


def without_plain_corners(view: np.ndarray) -> list[np.ndarray]:
    """One more view if all four corners have one colour, which may be a backdrop or what turning left empty."""
    corners = view[[0, 0, -1, -1], [0, -1, 0, -1]]
    if view[..., 3].min() < 255 or np.ptp(corners, axis=0).max() > PLAIN:
        return []
    is_plain = (np.abs(view - corners.mean(axis=0)).max(axis=2) <= PLAIN).astype(np.uint8)
    regions = cv2.connectedComponents(is_plain, connectivity=4)[1]
    is_own = ~np.isin(regions, regions[[0, 0, -1, -1], [0, -1, 0, -1]])
    alpha = is_own * np.uint8(255)
    if not alpha.any():
        return []
    hull = cv2.convexHull(cv2.findNonZero(alpha))
    if cv2.contourArea(hull) > RECTANGULAR * math.prod(cv2.minAreaRect(hull)[1]):
        cv2.fillConvexPoly(alpha, hull, 255)  # A turned patch may hold the corners' colour too.
    # The outermost pixels are mixed with that colour.
    cut = np.dstack([view[..., :3], cv2.erode(alpha, np.ones((3, 3), np.uint8))])
    return [_trimmed(cut)] if side_px(cut) >= LEAST_SIDE_PX else []


def neutral_colour(picture: np.ndarray) -> tuple[float, ...]:
    """The best guess at what lies round a target."""
    step = max(min(picture.shape[:2]) // 32, 1)
    return tuple(np.median(picture[::step, ::step], axis=(0, 1)).tolist())


def embedded(view: np.ndarray, margin_px: int, surround: tuple[float, ...]) -> np.ndarray:
    """RGBA with a margin. A patch's edges are continued, and a cut-out is laid on the colour of the surround."""
    padded = np.pad(view, ((margin_px, margin_px), (margin_px, margin_px), (0, 0)), "edge")
    padded[..., 3] = np.pad(view[..., 3], margin_px)
    if view[..., 3].min() < 255:
        behind = _continued(padded) if _is_turned_patch(view) else np.array(surround, np.float32)
        alpha = padded[..., 3:] / np.float32(255)
        padded[..., :3] = np.rint(padded[..., :3] * alpha + behind * (1 - alpha))
    return padded


def _is_turned_patch(view: np.ndarray) -> bool:
    """A patterned rectangle's outline is where it was cut, and will not show in the picture."""
    is_own = view[..., 3] > view[..., 3].max() // 2
    width, height = cv2.minAreaRect(np.argwhere(is_own).astype(np.int32))[1]
    return bool(is_own.sum() > RECTANGULAR * width * height and view[is_own, :3].std(axis=0).max() > 2 * PLAIN)


def _continued(view: np.ndarray) -> np.ndarray:
    """At each pixel, the colour of the nearest of the target's own."""
    is_own = view[..., 3] == view[..., 3].max()
    return view[is_own, :3][nearest_marked(is_own)[1]]
