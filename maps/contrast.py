"""The contrast of a figure against its background: Jungkunz and Darken, equations 1 to 7."""

import numpy as np

from gazecast.maps.compiled import kernel

Box = tuple[int, int, int, int]
"""Left, top, right and bottom, in pixels; the last two are exclusive."""


@kernel
def background_box(silhouette: Box, width: int, height: int) -> Box:
    """The silhouette's box grown by 2.5% of its size on each side, rounded outwards and clipped to the frame."""
    left, top, right, bottom = silhouette
    across, down = (right - left + 39) // 40, (bottom - top + 39) // 40
    return max(left - across, 0), max(top - down, 0), min(right + across, width), min(bottom + down, height)


def contrast(
    figure_squares: np.ndarray, figure_px: np.ndarray, background_squares: np.ndarray, background_px: np.ndarray
) -> np.ndarray:
    """(n,) contrasts, from (n, 3) sums of squared 0-255 colour values and the (n,) pixel counts that they cover."""
    figure = figure_squares / figure_px[:, None]
    background = np.maximum(background_squares / np.maximum(background_px, 1)[:, None], 1)
    return np.where(background_px > 0, (np.abs(figure - background) / background).mean(axis=1), 1)
