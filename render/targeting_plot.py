"""Figure 4 of Rao et al.: the saliency image after each scale, and the saccades."""

from itertools import pairwise

import cv2
import numpy as np

from gazecast.maps.checks import check_picture
from gazecast.maps.pyramid import scaled_size
from gazecast.maps.targeting.iconic import enlarged
from gazecast.maps.targeting.saccades import Targeting
from gazecast.maps.targeting.views import Views, checked_views
from gazecast.render.heat import MARK, PALETTE

PANEL_PX, LEAST_WIDTH_PX, CAPTION_PX, GAP_PX = 640, 480, 44, 6
PAPER, INK, OUTLINE = (24, 24, 28), (235, 235, 235), (0, 0, 0)
SCALE_NAMES = "Coarsest scale", "With the middle scale", "With the finest scale"
WEIGHT_DECADES = 3
"""Weights are coloured down to this many powers of ten below the greatest, if they are well above the mean."""


def targeting_picture(picture: np.ndarray, target: Views, result: Targeting) -> np.ndarray:
    """uint8 RGB, in four panels.

    Three show S after each scale, with the closest matches lightest, the weights in colour, and where the eyes went.
    The last shows the saccades on the picture, under the target and the answer.
    """
    check_picture(picture)
    scale = PANEL_PX / max(picture.shape[:2])
    width, height = scaled_size(picture, scale)
    points = np.rint((result.fixations + 0.5) * scale - 0.5).astype(int).tolist()
    panels = []
    for number, name in enumerate(SCALE_NAMES):
        shown = _shaded(result.distances[number], result.maps[number])
        panel = enlarged(shown, result.cells_px[number] * scale, (height, width))
        if number + 1 < len(points):
            _ring(panel, points[number + 1], 12)
        panels.append(_captioned(panel, name))
    scene = cv2.resize(picture, (width, height), interpolation=cv2.INTER_AREA)
    _draw_saccades(scene, points)
    panels.append(_captioned(scene, _answer(result)))
    _draw_target(panels[-1], checked_views(target)[0])
    return np.vstack([np.hstack(panels[:2]), np.hstack(panels[2:])])


def _shaded(distances: np.ndarray, weights: np.ndarray) -> np.ndarray:
    nearness = (distances.max() - distances) / max(np.ptp(distances), 1e-6)
    shown = cv2.cvtColor(cv2.convertScaleAbs(nearness**2, alpha=255), cv2.COLOR_GRAY2RGB)
    least = max(10.0**-WEIGHT_DECADES, 1.5 * weights.mean() / weights.max())
    weights = cv2.dilate(weights / weights.max(), np.ones((3, 3), np.uint8))  # One fine cell would not be seen.
    counts = weights > least
    shown[counts] = PALETTE[(220 + 110 * np.log10(weights[counts]) / WEIGHT_DECADES).astype(int)]
    return shown


def _ring(panel: np.ndarray, point: list[int], radius: int) -> None:
    for colour, thickness in ((OUTLINE, 4), (MARK, 2)):
        cv2.circle(panel, point, radius, colour, thickness, cv2.LINE_AA)


def _draw_saccades(scene: np.ndarray, points: list[list[int]]) -> None:
    for colour, thickness in ((OUTLINE, 4), (MARK, 2)):
        cv2.drawMarker(scene, points[0], colour, cv2.MARKER_CROSS, 18, thickness, cv2.LINE_AA)
        for start, end in pairwise(points):
            head = 10 / max(float(np.hypot(*np.subtract(end, start))), 20)
            cv2.arrowedLine(scene, start, end, colour, thickness, cv2.LINE_AA, tipLength=head)
    _ring(scene, points[-1], 16)


def _answer(result: Targeting) -> str:
    if not result.present:
        return f"Absent: match {result.match:.2f}"
    return f"Present: match {result.match:.2f}, {result.angle_deg:.0f} deg, size {result.zoom:.2f}"


def _captioned(panel: np.ndarray, words: str) -> np.ndarray:
    right = GAP_PX + max(LEAST_WIDTH_PX - panel.shape[1], 0)
    framed = cv2.copyMakeBorder(panel, CAPTION_PX, GAP_PX, GAP_PX, right, cv2.BORDER_CONSTANT, value=PAPER)
    cv2.putText(framed, words, (GAP_PX, CAPTION_PX - 14), cv2.FONT_HERSHEY_SIMPLEX, 0.6, INK, 1, cv2.LINE_AA)
    return framed


def _draw_target(panel: np.ndarray, view: np.ndarray) -> None:
    scale = (CAPTION_PX - 4) / max(view.shape[:2])
    width, height = scaled_size(view, scale)
    small = cv2.resize(view, (width, height), interpolation=cv2.INTER_AREA)
    alpha = small[..., 3:] / 255
    panel[2 : 2 + height, -GAP_PX - width : -GAP_PX] = small[..., :3] * alpha + 128 * (1 - alpha)
