"""An audit as a GLB file that lies over its level."""

import numpy as np

from gazecast.assets.glb import glb_bytes
from gazecast.assets.parts import Material, Part
from gazecast.render.audit_plot import EXPOSURE, PLACE, ROUTE, WATCHER, Marks, Scale
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import Waypoints

LIFT = 0.06
"""Metres over the floor."""
_ANGLES = np.radians(np.arange(30, 390, 60))
HEXAGON = (
    np.column_stack([np.cos(_ANGLES), np.sin(_ANGLES), 0 * _ANGLES]),
    np.array([(0, 1, 2), (2, 3, 4), (4, 5, 0), (0, 2, 4)]),
)
DIAMOND = (
    np.array([(1, 0, 0), (0, 1, 0), (-1, 0, 0), (0, -1, 0), (0, 0, 1.5), (0, 0, -1.5)]),
    np.array([(0, 1, 4), (1, 2, 4), (2, 3, 4), (3, 0, 4), (1, 0, 5), (2, 1, 5), (3, 2, 5), (0, 3, 5)]),
)


def audit_glb(level: Level, waypoints: Waypoints, values: np.ndarray, scale: Scale, marks: Marks) -> bytes:
    """A tile for each waypoint. Each shade is an object with a material, which shows in every mode of a viewport."""

    def part(
        node: str, points: np.ndarray, lift: float, shape: tuple[np.ndarray, np.ndarray], size: float, colour: object
    ) -> Part:
        corners, triangles = shape
        positions = (points[:, :3] - level.origin + (0, 0, lift))[:, None] + size * corners
        triangles = triangles + len(corners) * np.arange(len(points))[:, None, None]
        red, green, blue = (np.array(colour) / 255).tolist()
        return Part(
            f"audit/{node}", positions.reshape(-1, 3), triangles.reshape(-1, 3), Material(node, (red, green, blue, 1))
        )

    shades, tile = scale.shades(values), 0.55 * waypoints.step
    parts = [
        part(f"{scale.name} {scale.label(shade)}", waypoints.points[shades == shade], LIFT, HEXAGON, tile, colour)
        for shade, colour in enumerate(scale.palette)
    ]
    parts.append(part("posts", marks.posts, 0, DIAMOND, 0.35, WATCHER))
    parts += [part("patrols", eyes, 0, DIAMOND, 0.15, WATCHER) for eyes in marks.patrols]
    if scale == EXPOSURE:
        parts.append(part("least exposed route", marks.route, 0.4, DIAMOND, 0.12, ROUTE))
        parts += [
            part(f"hiding place {rank:02}", place[None], 1, DIAMOND, 0.3, PLACE)
            for rank, place in enumerate(marks.places, 1)
        ]
    else:
        parts.append(part("gone", marks.gone, LIFT, HEXAGON, tile, WATCHER))
    return glb_bytes(parts, level.origin)
