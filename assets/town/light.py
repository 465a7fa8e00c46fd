"""Bakes the default sun's shadows into vertex colours, since the renderer casts none."""

from dataclasses import replace

import cv2
import numpy as np
from scipy.spatial import Delaunay

from gazecast.assets.parts import Part
from gazecast.assets.sun import towards_sun
from gazecast.assets.town import paints
from gazecast.assets.town.mesh import Quads, Span
from gazecast.assets.town.textures import noise

_TO_SUN = towards_sun()
_SHADOW_TINT = np.array([0.52, 0.56, 0.68])
_SKY_TINT = np.array([1.0, 1.02, 1.07])
_CELL = 0.125  # metres per pixel of the map
_FLOOR_LEVEL = 0.25  # whatever is lower takes the ground's shade and casts none


class GroundLight:
    """How much of its colour the ground keeps, over a rectangle."""

    def __init__(self, quads: Quads, x: Span, y: Span) -> None:
        self._low = np.array([x[0], y[0]])
        self._shape = round((y[1] - y[0]) / _CELL) + 1, round((x[1] - x[0]) / _CELL) + 1
        leafy = np.array([surface in ("leaves", "blossom") for _, surface in quads.owners])[:, None, None]
        # Shrinking the sprays of leaves lets the sun through in patches.
        corners = np.where(leafy, 0.4 * quads.corners + 0.6 * quads.corners.mean(axis=1, keepdims=True), quads.corners)
        casters = corners[corners[..., 2].max(axis=1) > _FLOOR_LEVEL]
        shadow = self._coverage(casters[..., :2] - casters[..., 2:] * _TO_SUN[:2] / _TO_SUN[2], blur=0.12)
        overhead = self._coverage(casters[casters[..., 2].min(axis=1) < 2][..., :2], blur=0.35)
        wear = cv2.resize(noise(np.random.default_rng(1), 64, 16, 2), self._shape[::-1])
        self._map = (1 + shadow[..., None] * (_SHADOW_TINT - 1)) * (0.97 + 0.03 * wear - 0.5 * overhead)[..., None]

    def _coverage(self, outlines: np.ndarray, blur: float) -> np.ndarray:
        (ax, ay), (bx, by) = (outlines[:, 2] - outlines[:, 0]).T, (outlines[:, 3] - outlines[:, 1]).T
        outlines = outlines[np.abs(ax * by - ay * bx) > 3 * _CELL**2]
        covered = np.zeros(self._shape, np.float32)
        for outline in np.rint((outlines - self._low) / _CELL).astype(np.int32):
            cv2.fillConvexPoly(covered, outline, 1)
        return cv2.GaussianBlur(covered, (0, 0), blur / _CELL)

    def shade(self, quads: Quads) -> Quads:
        """Darkens the feet of things that stand in shadow, and turns faces that only the sky lights a little blue."""
        cells = np.rint((quads.corners[..., :2] - self._low) / _CELL).astype(int)
        grounded = (quads.corners[..., 2] < _FLOOR_LEVEL) & ((cells >= 0) & (cells < self._shape[::-1])).all(axis=-1)
        sunlit = np.clip(4 * quads.normals() @ _TO_SUN, 0, 1)[..., None]
        colours = quads.colours * (_SKY_TINT + sunlit * (1 - _SKY_TINT))
        light = self._map[cells[grounded][:, 1], cells[grounded][:, 0]]
        # A wall's foot passes its shade a long way up, so it takes only part of it.
        level = (np.ptp(quads.corners[..., 2], axis=1, keepdims=True) < _FLOOR_LEVEL).repeat(4, axis=1)
        colours[grounded] *= np.where(level[grounded][:, None], light, 0.6 + 0.4 * light)
        return replace(quads, colours=colours)

    def street(self, focus: tuple[float, float]) -> Part:
        """The cobbles, with vertices crowded along the edges of shadows, most closely round a point."""
        rows, columns = np.indices(self._shape)
        places = np.stack([columns, rows], axis=-1) * _CELL + self._low
        near = np.linalg.norm(places - focus, axis=-1) < 18
        grey = self._map[..., 1]
        chosen = np.zeros(self._shape, bool)
        for step, wanted in ((3, near), (7, ~near)):
            bends = np.abs(grey - cv2.blur(grey, (step + 2, step + 2))) > 0.03
            chosen |= wanted & bends & (rows % step == 0) & (columns % step == 0)
        chosen[::16, ::16] = chosen[-1, ::16] = chosen[::16, -1] = chosen[-1, -1] = True

        places, paint = places[chosen], paints.COBBLES
        return Part(
            "street",
            np.pad(places, [(0, 0), (0, 1)]),
            Delaunay(places).simplices,
            paints.material(paint.surface),
            uvs=places @ [[0.8, -0.6], [0.6, 0.8]] / paints.SURFACES[paint.surface].metres,
            colours=np.pad(np.minimum(self._map[chosen] * paint[1:] / 255, 1), [(0, 0), (0, 1)], constant_values=1),
        )
