import numpy as np
import pytest
from PIL import Image


@pytest.fixture
def write(tmp_path):
    """Saves text, bytes or pixels under a name in a scratch folder."""

    def save(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        if isinstance(content, np.ndarray):
            Image.fromarray(content).save(path)
        else:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return path

    return save


@pytest.fixture
def flag():
    """Red and green above, blue and a hole below."""
    return np.array([[[255, 0, 0, 255], [0, 255, 0, 255]], [[0, 0, 255, 255], [90, 90, 90, 0]]], np.uint8)


@pytest.fixture
def shown():
    """The RGBA, 0-255, that the documented rule gives at a world point on a level's surface."""

    def at(level, point):
        corners = level.corners + level.origin
        edges = (corners[:, 1:] - corners[:, :1]).swapaxes(1, 2)
        along = (np.linalg.pinv(edges) @ (point - corners[:, 0])[..., None])[..., 0]
        weights = np.column_stack([1 - along.sum(axis=1), along])
        on_plane = np.isclose(np.einsum("tc,tci->ti", weights, corners), point, rtol=0, atol=1e-4).all(axis=1)
        triangle = np.flatnonzero(on_plane & (weights > -1e-6).all(axis=1))[0]
        vertices, material = level.triangles[triangle], level.materials[level.material_ids[triangle]]
        colour = weights[triangle] @ level.colours[vertices] * material.colour
        if material.texture is not None:
            u, v = weights[triangle] @ level.uvs[vertices] % 1
            height, width = material.texture.shape[:2]
            colour = colour * material.texture[height - 1 - int(v * height), int(u * width)] / 255
        return np.rint(colour).astype(int).tolist()

    return at


@pytest.fixture
def shows_flag(shown):
    """Whether the flag hangs the right way up on the wall from (0, 0, 0) to (2, 0, 2), hole included."""

    def check(level):
        found = [shown(level, (x, 0, z)) for z in (1.5, 0.5) for x in (0.5, 1.5)]
        return found[:3] == [[255, 0, 0, 255], [0, 255, 0, 255], [0, 0, 255, 255]] and found[3][3] == 0

    return check
