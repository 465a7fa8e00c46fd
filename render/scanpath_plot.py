"""Simulated scanpaths as a picture."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.maps.pyramid import reduced_to
from gazecast.render.encoding import jpeg
from gazecast.render.heat import MARK, heat_picture

LONGEST_SIDE, MOST_DOTS = 1440, 800
BLACK, WHITE, FIGURE = (0, 0, 0), (255, 255, 255), (90, 255, 120)


def page_jpeg(picture: np.ndarray) -> bytes:
    """The picture as a JPEG of a size for a page."""
    return jpeg(reduced_to(picture, LONGEST_SIDE))


def scanpath_picture(
    picture: np.ndarray,
    values: np.ndarray,
    paths: Sequence[np.ndarray],
    figures: Sequence[tuple[float | None, float | None]],
    ppd: float,
) -> np.ndarray:
    """uint8 RGB: the map, dots for the first fixations, the first observer's path, and any figures."""
    drawing = reduced_to(picture, LONGEST_SIDE).copy()
    if values.any():
        drawing = heat_picture(drawing, reduced_to(values, LONGEST_SIDE) / values.max(), "")
    zoom = drawing.shape[1] / picture.shape[1]
    dots = np.concatenate(paths[:MOST_DOTS])[:MOST_DOTS, :2] * zoom
    for dot in dots.round().astype(int).tolist():
        cv2.circle(drawing, dot, 1, WHITE, -1, cv2.LINE_AA)
    points = (paths[0][:, :2] * zoom).round().astype(np.int32)
    for colour, width in ((BLACK, 2), (MARK, 1)):
        cv2.polylines(drawing, [points], False, colour, width, cv2.LINE_AA)
    for index, point in reversed(list(enumerate(points[:100].tolist()))):
        cv2.circle(drawing, point, 5, MARK, 1, cv2.LINE_AA)
        _label(drawing, str(index), (point[0] + 12, point[1] - 10), MARK)
    radius = max(round(0.8 * ppd * zoom), 14)
    for number, (x, y) in enumerate(figures, 1):
        if x is not None and y is not None:
            cv2.circle(drawing, (round(x * zoom), round(y * zoom)), radius, FIGURE, 2, cv2.LINE_AA)
            _label(drawing, f"figure {number}", (round(x * zoom), round(y * zoom) - radius - 10), FIGURE)
    return drawing


def _label(drawing: np.ndarray, text: str, middle: Sequence[int], colour: tuple[int, int, int]) -> None:
    (width, height), _ = cv2.getTextSize(text, cv2.FONT_HERSHEY_SIMPLEX, 0.42, 1)
    corner = middle[0] - width // 2, middle[1] + height // 2 - 1
    for shift in ((-1, -1), (1, -1), (-1, 1), (1, 1)):
        cv2.putText(
            drawing, text, np.add(corner, shift).tolist(), cv2.FONT_HERSHEY_SIMPLEX, 0.42, BLACK, 1, cv2.LINE_AA
        )
    cv2.putText(drawing, text, corner, cv2.FONT_HERSHEY_SIMPLEX, 0.42, colour, 1, cv2.LINE_AA)
