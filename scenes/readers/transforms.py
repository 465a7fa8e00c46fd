"""Matrices for column vectors, in float64."""

import numpy as np
from numpy.typing import ArrayLike


def affine(linear: ArrayLike, translation: ArrayLike = (0, 0, 0)) -> np.ndarray:
    """(..., 4, 4) from (..., 3, 3) and (..., 3)."""
    linear, translation = np.asarray(linear, np.float64), np.asarray(translation, np.float64)
    matrix = np.zeros((*np.broadcast_shapes(linear.shape[:-2], translation.shape[:-1]), 4, 4))
    matrix[..., :3, :3], matrix[..., :3, 3], matrix[..., 3, 3] = linear, translation, 1
    return matrix


def rotation(quaternion: ArrayLike) -> np.ndarray:
    """(..., 3, 3) from (..., 4) in the order x, y, z, w. All zeros, which some exporters write, is no rotation."""
    quaternion = np.asarray(quaternion, np.float64)
    quaternion = quaternion / np.maximum(np.linalg.norm(quaternion, axis=-1, keepdims=True), 1e-30)
    x, y, z, w = np.moveaxis(quaternion, -1, 0)
    skew = np.zeros((*quaternion.shape[:-1], 3, 3))
    skew[..., 2, 1], skew[..., 0, 2], skew[..., 1, 0] = x, y, z
    skew = skew - skew.swapaxes(-1, -2)
    return np.eye(3) + 2 * w[..., None, None] * skew + 2 * skew @ skew


def for_normals(matrices: np.ndarray) -> np.ndarray:
    """(..., 3, 3): the inverse transpose up to a positive factor, which a flattened node has too."""
    linear = matrices[..., :3, :3]
    cofactors = np.cross(linear[..., [1, 2, 0], :], linear[..., [2, 0, 1], :])
    size = np.maximum(np.abs(cofactors).max(axis=(-1, -2)), 1e-300)
    return cofactors / np.where(mirrors(matrices), -size, size)[..., None, None]


def mirrors(matrices: np.ndarray) -> np.ndarray:
    return np.linalg.det(matrices[..., :3, :3]) < 0
