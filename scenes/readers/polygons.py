"""Cuts polygons, strips and fans into triangles."""

import numpy as np

from gazecast.scenes.readers.faults import Fault, check_triangle_count


def fan(corner_count: int) -> np.ndarray:
    """(triangles, 3) corner numbers."""
    second = np.arange(1, corner_count - 1)
    return np.stack([np.zeros_like(second), second, second + 1], axis=1)


def strip(corner_count: int) -> np.ndarray:
    """(triangles, 3) corner numbers, all wound as the first."""
    first = np.arange(corner_count - 2)
    odd = first % 2
    return np.stack([first + odd, first + 1 - odd, first + 2], axis=1)


def triangulate(positions: np.ndarray, indices: np.ndarray, sizes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Cuts up polygons, concave ones included. Those with under three corners are dropped.

    Args:
        indices: the rows of `positions` at every polygon's corners, one polygon after another.
        sizes: how many corners each polygon has.

    Returns:
        (triangles, 3) places in `indices`, and (triangles,) the polygon that each came from.
    """
    sizes = sizes.astype(np.int64)
    if sizes.sum() != len(indices) or (sizes < 0).any():
        raise Fault("its polygons do not have as many corners as it declares")
    check_triangle_count(int(np.maximum(sizes - 2, 0).sum()))
    check_indices(indices, len(positions))
    if (sizes == 3).all():
        return np.arange(len(indices), dtype=np.int32).reshape(-1, 3), np.arange(len(sizes), dtype=np.int32)
    starts = np.cumsum(sizes) - sizes
    corners, sources = [np.empty((0, 3), np.int32)], [np.empty(0, np.int32)]
    for size in np.unique(sizes[sizes >= 3]):
        alike = np.flatnonzero(sizes == size)
        for polygons in np.array_split(alike, len(alike) * size // 200_000 + 1):  # Batches bound the memory.
            cuts, owners = _cut(positions[indices[starts[polygons, None] + np.arange(size)]])
            corners.append((cuts + starts[polygons[owners], None]).astype(np.int32))
            sources.append(polygons[owners].astype(np.int32))
    return np.concatenate(corners), np.concatenate(sources)


def with_holes(rings: list[np.ndarray]) -> np.ndarray:
    """(triangles, 3) corner numbers for one outline and any holes in it, each given as (corners, 3) positions."""
    from mapbox_earcut import triangulate_float64

    points = np.concatenate(rings, dtype=np.float64) - rings[0][0]
    outline = points[: len(rings[0])]
    normal = np.cross(outline[:-1], outline[1:]).sum(axis=0)
    flat = np.ascontiguousarray(np.delete(points, np.abs(normal).argmax(), axis=1))
    ends = np.cumsum([len(ring) for ring in rings], dtype=np.uint32)
    ears = triangulate_float64(flat, ends).reshape(-1, 3).astype(np.int64)
    first, second, third = points[ears.T]
    return ears if np.cross(second - first, third - first).sum(axis=0) @ normal >= 0 else ears[:, ::-1]


def check_indices(indices: np.ndarray, count: int, kind: str = "vertex") -> None:
    if indices.size and (indices.min() < 0 or indices.max() >= count):
        raise Fault(f"a face has a {kind} index that is out of range (there are {count:,} to choose from)")


def _cut(outlines: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """Triangles for (polygons, size, 3) outlines, and the outline that each belongs to."""
    count, size = outlines.shape[:2]
    spokes = outlines - outlines[:, :1]
    blades = np.cross(spokes[:, 1:-1], spokes[:, 2:])
    normals = blades.sum(axis=1)
    # A fan from the first corner is right unless one of its blades is folded back.
    folded = (np.einsum("pbi,pi->pb", blades, normals) < 0).any(axis=1)
    fans = np.tile(fan(size), (count, 1, 1))
    if size == 4:
        fans[folded] = (fan(4) + 1) % 4
        folded[:] = False
    cuts, owners = [fans[~folded].reshape(-1, 3)], [np.repeat(np.flatnonzero(~folded), size - 2)]
    for polygon in np.flatnonzero(folded):
        cuts.append(with_holes([outlines[polygon]]))
        owners.append(np.full(len(cuts[-1]), polygon))
    return np.concatenate(cuts), np.concatenate(owners)
