"""The figure alone, as a searcher remembers it, and the size that it would have at each place in a frame."""

from collections.abc import Sequence

import cv2
import numpy as np

from gazecast.maps import lanes
from gazecast.maps.lanes import WIDTH
from gazecast.maps.nearest import nearest_marked
from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.pyramid import scaled_size
from gazecast.render.rasteriser import CELL, PROJECTED, project, rasterise
from gazecast.render.shading import all_sunlit, facet_table, light_of
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame
from gazecast.scenes.view import View

STANDING_HEIGHT = 1.8
USUAL_DISTANCE = 25.0
GRID_COLUMNS = 240


def portraits(figures: Sequence[Figure], frame: Frame, pixelbank: Pixelbank, standing_px: int) -> list[np.ndarray]:
    """uint8 RGBA, at one scale: each figure as it looks at the frame's median placement, in the sun and with no fog."""
    placements = pixelbank.placements
    middle = placements[np.argsort(placements["distance"])[len(placements) // 2]]
    towards = np.array([middle["x"], middle["y"], middle["z"] + STANDING_HEIGHT / 2]) - frame.eye
    towards *= USUAL_DISTANCE / np.linalg.norm(towards)
    side = -(-3 * standing_px // WIDTH) * WIDTH
    fov = np.degrees(2 * np.arctan(side / standing_px * STANDING_HEIGHT / 2 / USUAL_DISTANCE))
    view = View(eye=(0, 0, 0), look_at=tuple(towards), fov=fov, size=(side, side))
    blank = np.zeros((side, side, 3), np.uint8), np.full((side, side), np.inf, np.float32)
    studio = Frame(*blank, view.matrix, view.projection, frame.lighting.model_copy(update={"visibility": None}))
    return [_portrait(figure, studio, towards - (0, 0, STANDING_HEIGHT / 2)) for figure in figures]


def standing_sizes(frame: Frame, pixelbank: Pixelbank) -> np.ndarray:
    """float32 (height, width): how many pixels tall a standing figure is, at the placement centred nearest each pixel.

    It is 0 where no figure shows.
    """
    width, height = frame.size
    scale = min(GRID_COLUMNS / width, 1)
    grid = np.zeros(scaled_size(frame.depth, scale)[::-1], np.float32)
    # Where several share a cell, the most visible is written last.
    order = np.argsort(pixelbank.placements["visible_fraction"], kind="stable")
    left, top, right, bottom = pixelbank.boxes[order].T
    cells = (top + bottom - 1) * grid.shape[0] // (2 * height), (left + right - 1) * grid.shape[1] // (2 * width)
    grid[cells] = STANDING_HEIGHT * frame.projection[1, 1] * height / 2 / pixelbank.placements["depth"][order]
    sizes = cv2.resize(grid[grid > 0][nearest_marked(grid > 0)[1]], frame.size, interpolation=cv2.INTER_NEAREST_EXACT)
    return np.multiply(sizes, pixelbank.greatest(np.ones(len(order))), out=sizes)


def _portrait(figure: Figure, studio: Frame, offset: np.ndarray) -> np.ndarray:
    table, side = facet_table(figure), studio.size[0]
    projected, canvas = (
        lanes.aligned_zeros(len(table), PROJECTED, WIDTH),
        lanes.aligned_zeros(side * side // WIDTH * CELL),
    )
    whole = 0, 0, side, side
    project(table, tuple(offset), studio.to_pixels, light_of(studio), all_sunlit(table), whole, projected)
    rasterise(projected, whole, canvas)
    nearness, packed = canvas.reshape(-1, side, 2, WIDTH).transpose(2, 1, 0, 3).reshape(2, side, side)
    picture = packed.astype("<u4").view(np.uint8).reshape(side, side, 4)
    picture[..., 3] = 255 * (nearness > 0)
    left, top, width, height = cv2.boundingRect(picture[..., 3].copy())
    return picture[top : top + max(height, 1), left : left + max(width, 1)].copy()
