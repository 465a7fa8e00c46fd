"""Generated levels, pictures and recordings of any size, which nothing in gazecast was tuned to."""

from pathlib import Path

import cv2
import numpy as np

import gazecast
from gazecast.assets.glb import glb_bytes
from gazecast.assets.parts import Material, Part
from tests.worlds import box

RANDOM = np.random.default_rng(0)
EYE, LOOK_AT = (0, -20, 3), (0, 20, 1)


def _height(x: np.ndarray, y: np.ndarray) -> np.ndarray:
    return np.sin(x / 9) * np.cos(y / 13)


def save_hills(path: Path, triangles: int, side: float) -> Path:
    """Rolling ground `side` metres across, with a block on every 60 square metres."""
    count = round((triangles / 2) ** 0.5) + 1
    x, y = np.meshgrid(*[np.linspace(-side / 2, side / 2, count)] * 2)
    corners = np.arange(count**2).reshape(count, count)[:-1, :-1].reshape(-1, 1, 1)
    faces = (corners + np.array([[0, 1, count + 1], [0, count + 1, count]])).reshape(-1, 3)
    points = np.column_stack([x.ravel(), y.ravel(), _height(x, y).ravel()])
    places = np.random.default_rng(0).uniform(-side / 2, side / 2, (round(side**2 / 60), 2))
    blocks = [box((x, y, -1), (x + 1.5, y + 0.8, _height(x, y) + 1.3), 0.5) for x, y in places]
    ground = Part("ground", points, faces, Material(colour=(0.4, 0.5, 0.3, 1)))
    path.write_bytes(
        glb_bytes([ground, *(Part("blocks", b.positions, b.triangles, blocks[0].material) for b in blocks)])
    )
    return path


def picture(width: int, height: int) -> np.ndarray:
    """uint8 RGB, with detail at every scale as a photograph has."""
    layers = (RANDOM.random((height // cell + 2, width // cell + 2, 3), np.float32) for cell in (4, 16, 64, 256))
    return (64 * sum(cv2.resize(layer, (width, height)) for layer in layers)).astype(np.uint8)


def save_study(folder: Path, count: int, size: tuple[int, int]) -> Path:
    """images/, maps/ and fixations.csv, with 300 fixations on each picture."""
    for inner in ("images", "maps"):
        (folder / inner).mkdir(parents=True)
    first = picture(*size)
    for number in range(count):
        own = np.roll(first, 10 * number, axis=1)
        cv2.imwrite(str(folder / f"images/{number}.jpg"), own)
        np.save(folder / f"maps/{number}.npy", gazecast.salience(own))
    x, y = RANDOM.integers(0, size, (300 * count, 2)).T
    rows = np.arange(len(x))
    gazecast.Fixations({"image": rows // 300, "subject": rows % 20, "x": x, "y": y}).save(folder / "fixations.csv")
    return folder


def recording(count: int, rate: float) -> dict[str, np.ndarray]:
    """Fixations of 150 to 450 ms with saccades of 30 ms between them, and a little noise."""
    t_ms = np.arange(count) * 1000 / rate
    ends = np.cumsum(RANDOM.uniform(180, 480, int(t_ms[-1] / 180) + 2))
    corners = np.column_stack([ends - 30, ends]).ravel()
    x, y = (
        np.interp(t_ms, corners, RANDOM.uniform(0, side, len(ends) + 1).repeat(2)[1:-1]) + RANDOM.normal(0, 0.1, count)
        for side in (1920, 1200)
    )
    return {"t_ms": t_ms, "x": x.round(2), "y": y.round(2)}
