"""Shadows and fog on a drawn level. The figure gets both from the same functions, in `shading`."""

import math
from collections.abc import Callable

import cv2
import numpy as np

from gazecast.maps.compiled import kernel
from gazecast.maps.threads import THREADS, in_parallel
from gazecast.render.shading import Light, light_of, transmittance
from gazecast.scenes.frame import Frame
from gazecast.scenes.shadows import NO_SHADOWS, ShadowMaps, is_sunlit

SIDE = 2048
REACHES = 20.0, 80.0, 500.0
"""Metres from the eye that each shadow map serves."""
FIGURE_ROOM = 3.0
DEEPEST = 4000.0
"""Metres along the sun's rays, either way from the eye, within which things cast shadows."""
LEAST_GAP = 0.02
"""Metres that a surface must lie behind another to be in its shadow."""


def shadow_maps(frame: Frame, draw_depth: Callable[[np.ndarray, int], np.ndarray]) -> ShadowMaps:
    """Maps that cover what `frame` shows. `draw_depth` gives a square z-buffer for a matrix to clip coordinates."""
    width, height = frame.size
    rows, columns = (np.linspace(0, side - 1, 96).astype(int) for side in (height, width))
    rays, depths = frame.rays(rows[:, None], columns).reshape(-1, 3), frame.depth[np.ix_(rows, columns)].reshape(-1, 1)
    if not np.isfinite(depths).any():
        return NO_SHADOWS
    away = -frame.lighting.to_sun
    # Along the view, so that a narrow cone fills the map.
    ahead = np.cross(away, np.cross(np.add(rays.mean(axis=0), (1e-3, 2e-3, 0)), away))
    axes = np.array([ahead, np.cross(away, ahead), away])
    axes /= np.linalg.norm(axes, axis=1, keepdims=True)
    farthest, matrices, maps = depths[np.isfinite(depths)].max(), [], []
    for reach in REACHES[: int(np.searchsorted(REACHES, farthest)) + 1]:
        seen = np.vstack([rays * np.minimum(depths, min(reach, farthest)), np.zeros(3)]) @ axes.T
        low, high = seen.min(axis=0) - FIGURE_ROOM, seen.max(axis=0) + FIGURE_ROOM
        low[2], high[2] = -DEEPEST, DEEPEST
        to_unit = np.column_stack([axes, -low]) / (high - low)[:, None]
        z = draw_depth(np.vstack([2 * to_unit - (0, 0, 0, 1), (0, 0, 0, 1)]), SIDE)
        # The farthest of each texel's neighbours, so that no slope shades itself.
        maps.append(cv2.dilate(z, np.ones((3, 3), np.uint8)) + np.float32(LEAST_GAP / (2 * DEEPEST)))
        matrices.append(to_unit * [[SIDE], [SIDE], [1]])
    return ShadowMaps(np.array(matrices), np.array(maps))


def weather(frame: Frame, sunless: np.ndarray) -> None:
    """Changes the level's pixels in `frame.colour`. `sunless` is the same picture with no sun."""
    light, to_rays = light_of(frame), np.linalg.inv(frame.to_pixels)

    def work(rows: np.ndarray) -> None:
        _weather(frame.colour, sunless, frame.depth, to_rays, light, rows)

    list(in_parallel(work, np.array_split(np.arange(frame.size[1]), THREADS)))


@kernel
def _weather(
    colour: np.ndarray,
    sunless: np.ndarray,
    depths: np.ndarray,
    to_rays: np.ndarray,
    light: Light,
    rows: np.ndarray,
) -> None:
    for row in rows:
        for column in range(depths.shape[1]):
            depth = depths[row, column]
            if depth == np.inf:
                continue
            x = (to_rays[0, 0] * column + to_rays[0, 1] * row + to_rays[0, 2]) * depth
            y = (to_rays[1, 0] * column + to_rays[1, 1] * row + to_rays[1, 2]) * depth
            z = (to_rays[2, 0] * column + to_rays[2, 1] * row + to_rays[2, 2]) * depth
            source = colour if is_sunlit(light.shadows, x, y, z) else sunless
            clear = transmittance(light.extinction, math.sqrt(x * x + y * y + z * z))
            for channel in range(3):
                fog = light.fog[channel]
                colour[row, column, channel] = fog + clear * (source[row, column, channel] - fog) + 0.5
