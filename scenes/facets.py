"""Turns a textured model into facets of one colour each, which both pixelbank methods draw alike."""

import numpy as np

from gazecast.assets.parts import CUTOFF, Wrap
from gazecast.scenes.level import Level

LONGEST_EDGE = 0.04
"""Metres. Where colour varies within triangles, they are cut down to this size."""

_NEAR_CORNERS, _NEAR_EDGES = (np.eye(3) * 9 + 1.5) / 13.5, (5 - np.eye(3) * 3.5) / 11.5
SAMPLES = np.vstack([_NEAR_CORNERS, _NEAR_EDGES, np.full(3, 1 / 3)])
"""Barycentric points at which a facet's colour is sampled."""


def coloured_facets(model: Level, positions: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Returns corners (facets, 3, 3) and 0-255 colours (facets, 3), leaving out what is transparent."""
    corners = np.hstack([positions, model.uvs, model.colours / 255])[model.triangles]
    material_ids = model.material_ids
    if model.textures or (corners[..., 5:] != corners[:, :1, 5:]).any():
        corners, material_ids = _subdivided(corners, material_ids)
    samples = SAMPLES @ corners[..., 3:]
    uvs, colours = samples[..., :2], samples[..., 2:]
    for index, material in enumerate(model.materials):
        rows = material_ids == index
        colours[rows] *= material.colour
        if (texture := material.texture) is not None:
            columns = _texels(uvs[rows, :, 0], texture.shape[1], material.wrap[0])
            colours[rows] *= texture[_texels(1 - uvs[rows, :, 1], texture.shape[0], material.wrap[1]), columns] / 255
    opaque = colours[..., 3].mean(axis=1) >= CUTOFF
    # Contrast is made of mean squares, which the root mean square keeps.
    displayed = 255 * np.sqrt((colours[opaque, :, :3] ** 2).mean(axis=1))
    return corners[opaque, :, :3].astype(np.float32), displayed.astype(np.float32)


def outward_shells(corners: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Winds every closed shell outwards. Returns the corners, and whether each facet is part of such a shell."""
    from scipy.sparse import coo_array, csgraph

    starts = np.unique(corners.reshape(-1, 3) + 0.0, axis=0, return_inverse=True)[1].reshape(-1, 3)
    ends, count = np.roll(starts, -1, axis=1), starts.max() + 1
    edges, twins = (starts * count + ends).ravel(), (ends * count + starts).ravel()
    order = np.argsort(edges)
    first, last = (np.searchsorted(edges, twins, side, sorter=order) for side in ("left", "right"))
    has_twin = last > first
    facets, neighbours = np.flatnonzero(has_twin) // 3, order[first[has_twin]] // 3
    _, shells = csgraph.connected_components(
        coo_array((np.ones(len(facets)), (facets, neighbours)), (len(corners),) * 2)
    )
    leaks = np.bincount(shells, (last - first != 1).reshape(-1, 3).any(axis=1))
    inside_out = np.bincount(shells, np.linalg.det(corners.astype(np.float64)))[shells] < 0
    return np.where(inside_out[:, None, None], corners[:, ::-1], corners), leaks[shells] == 0


def _subdivided(corners: np.ndarray, material_ids: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Halves long edges. Whether an edge is halved depends on it alone, so neighbours agree and no crack opens."""
    finished = []
    while len(corners):
        lengths = np.linalg.norm(np.roll(corners[..., :3], -1, axis=1) - corners[..., :3], axis=2)
        small = lengths.max(axis=1) <= LONGEST_EDGE
        finished.append((corners[small], material_ids[small]))
        longest_first = (lengths.argmax(axis=1)[:, None] + np.arange(3)) % 3
        start, end, apex = np.take_along_axis(corners, longest_first[..., None], axis=1)[~small].swapaxes(0, 1)
        middle = (start + end) / 2
        corners = np.concatenate([np.stack([start, middle, apex], axis=1), np.stack([middle, end, apex], axis=1)])
        material_ids = np.tile(material_ids[~small], 2)
    return np.concatenate([piece for piece, _ in finished]), np.concatenate([ids for _, ids in finished])


def _texels(coordinates: np.ndarray, count: int, wrap: Wrap) -> np.ndarray:
    if wrap == "repeat":
        coordinates = coordinates % 1
    elif wrap == "mirror":
        coordinates = 1 - np.abs(coordinates % 2 - 1)
    return np.clip(coordinates * count, 0, count - 1).astype(int)
