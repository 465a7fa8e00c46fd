"""The pixelbank of Jungkunz and Darken: for each pixel, the figures that would show there."""

from dataclasses import dataclass
from enum import IntEnum
from os import PathLike
from typing import Any, NamedTuple, Self

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.archive import load_arrays, save_arrays
from gazecast.maps.compiled import kernel
from gazecast.maps.errors import InputError
from gazecast.maps.lanes import WIDTH
from gazecast.maps.threads import THREADS, in_parallel

FORMAT = "gazecast pixelbank", 1

PLACEMENT = np.dtype(
    [
        *((name, np.float64) for name in ("x", "y", "z")),
        *((name, np.int32) for name in ("visible_px", "total_px")),
        *((name, np.float32) for name in ("visible_fraction", "contrast", "depth", "distance", "size_deg")),
        ("posture", "U9"),
        ("facing_deg", np.float32),
        *((name, np.int32) for name in ("waypoint", "left", "top", "right", "bottom", "pose")),
    ]
)
POSE = np.dtype([("posture", "U9"), ("turn_deg", np.float32)])


class Status(IntEnum):
    """What became of the figure at a waypoint."""

    VISIBLE = 0
    HIDDEN = 1
    OUTSIDE = 2
    TOO_NEAR = 3
    NO_ROOM = 4


class Entry(NamedTuple):
    """One figure at one pixel. `placement` is its row in `Pixelbank.placements`."""

    depth: float
    visible_fraction: float
    contrast: float
    placement: int


@dataclass(frozen=True, eq=False, repr=False)
class Pixelbank:
    """Every visible placement of the figure, and the pixels at which it shows.

    A list for each pixel would run to tens of millions of entries, so each placement keeps one bit for each pixel of
    its box instead. The frame is cut into strips 16 columns wide. A mask has a 16-bit word for each row of the box
    in the first strip that the box touches, then for each row in the next, and so on. Bit 0 is the leftmost pixel.

    Attributes:
        shape: the frame's height and width.
        poses: a structured array of each figure's `posture`, and its `turn_deg` from facing the observer.
        statuses: uint8 (poses, waypoints), a `Status` for each placement, visible or not.
        placements: a structured array with a row for each visible figure; see docs/outputs.md for its columns.
        mask_words: uint16, all masks.
        mask_starts: int64 (placements,), where each mask starts.
    """

    shape: tuple[int, int]
    poses: np.ndarray
    statuses: np.ndarray
    placements: np.ndarray
    mask_words: np.ndarray
    mask_starts: np.ndarray

    def at(self, row: float, column: float) -> list[Entry]:
        """The entries of the pixel at or nearest to a place, nearest first."""
        height, width = self.shape
        if not (-0.5 <= row < height - 0.5 and -0.5 <= column < width - 0.5):
            raise InputError(f"Row {row}, column {column} is outside the frame of {height} rows and {width} columns.")
        row, column = int(row + 0.5), int(column + 0.5)
        left, top, right, bottom = self.boxes.T
        found = np.flatnonzero((left <= column) & (column < right) & (top <= row) & (row < bottom))
        offsets = (column // WIDTH - left[found] // WIDTH) * (bottom - top)[found] + row - top[found]
        found = found[self.mask_words[self.mask_starts[found] + offsets] >> (column % WIDTH) & 1 == 1]
        values = self.placements[found][["depth", "visible_fraction", "contrast"]].tolist()
        return sorted(Entry._make((*value, index)) for value, index in zip(values, found.tolist(), strict=True))

    def mask(self, placement: int) -> np.ndarray:
        """bool (height, width): the pixels at which one placement shows."""
        values = np.zeros(len(self.placements))
        values[placement] = 1
        return self.greatest(values) > 0

    def greatest(self, values: np.ndarray, empty: float = 0.0) -> np.ndarray:
        """float32 (height, width): the greatest of `values`, one for each placement, among each pixel's entries.

        Pixels with no entry get `empty`.

        >>> pixelbank = map_view(demo_level(), DEMO_VIEW).pixelbank
        >>> farthest = pixelbank.greatest(pixelbank.placements["distance"], empty=np.nan)
        """
        values = np.ascontiguousarray(values, np.float32)
        if values.shape != self.placements.shape:
            raise InputError(f"Give one value for each of the {len(self.placements)} placements, not {values.shape}.")
        height, width = self.shape
        strips = strips_across(0, width)
        result, boxes = np.empty((height, strips * WIDTH), np.float32), self.boxes

        def fill(share: np.ndarray) -> None:
            column = lanes.aligned_zeros(height, WIDTH)
            _greatest(self.mask_words, self.mask_starts, boxes, values, empty, share, column, result)

        list(in_parallel(fill, np.array_split(np.arange(strips), THREADS)))
        return np.ascontiguousarray(result[:, :width])

    def least(self, values: np.ndarray, empty: float = 0.0) -> np.ndarray:
        """As `greatest`, for the least value."""
        return -self.greatest(-np.asarray(values, np.float32), -float(empty))

    @property
    def boxes(self) -> np.ndarray:
        """int32 (placements, 4): left, top, right and bottom of the visible pixels; the last two are exclusive."""
        return boxes_of(self.placements)

    @property
    def status(self) -> np.ndarray:
        """uint8 (waypoints,): the first `Status` that any pose has there."""
        return self.statuses.min(axis=0)

    @property
    def counts(self) -> dict[str, int]:
        """How many waypoints have each status, by its name."""
        return dict(zip(Status.__members__, np.bincount(self.status, minlength=len(Status)).tolist(), strict=True))

    def save(self, path: str | PathLike[str]) -> None:
        save_arrays(path, *FORMAT, {name: np.asarray(getattr(self, name)) for name in self.__dataclass_fields__})

    @classmethod
    def load(cls, path: str | PathLike[str]) -> Self:
        arrays = load_arrays(path, *FORMAT, list(cls.__dataclass_fields__))
        height, width = arrays.pop("shape").tolist()
        bank = cls((height, width), **arrays)
        # The compiled code trusts these bounds.
        left, top, right, bottom = bank.boxes.T.astype(np.int64)
        in_frame = (left >= 0) & (left < right) & (right <= width) & (top >= 0) & (top < bottom) & (bottom <= height)
        ends = bank.mask_starts + strips_across(left, right) * (bottom - top)
        if not (in_frame & (bank.mask_starts >= 0) & (ends <= len(bank.mask_words))).all():
            raise InputError(f"{path} is damaged: its masks do not fit its frame. Make it again with `gazecast map`.")
        return bank

    def __repr__(self) -> str:
        return f"Pixelbank({len(self.placements):,} of {self.statuses.size:,} figures visible)"


def boxes_of(records: np.ndarray) -> np.ndarray:
    """(n, 4): the fields `left`, `top`, `right` and `bottom` of a structured array."""
    return np.stack([records[side] for side in ("left", "top", "right", "bottom")], axis=1)


def middles_of(boxes: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The row and the column of each box's middle."""
    left, top, right, bottom = boxes.T
    return (top + bottom - 1) / 2, (left + right - 1) / 2


def strips_across(left: Any, right: Any) -> Any:
    """How many strips the columns from `left` up to `right` touch."""
    return (right + WIDTH - 1) // WIDTH - left // WIDTH


def pack_mask(visible: np.ndarray, left: int) -> np.ndarray:
    """The words for a box of visible pixels whose first column is `left`."""
    before = left % WIDTH
    padded = np.pad(visible, ((0, 0), (before, -(before + visible.shape[1]) % WIDTH)))
    return np.packbits(padded, axis=1, bitorder="little").view(np.uint16).T.ravel()


@kernel
def _greatest(
    words: np.ndarray,
    starts: np.ndarray,
    boxes: np.ndarray,
    values: np.ndarray,
    empty: float,
    strips: np.ndarray,
    column: np.ndarray,
    result: np.ndarray,
) -> None:
    height, width = result.shape
    for strip in strips:
        for row in range(height):
            lanes.store(column, row * WIDTH, -np.inf)
        for placement in range(len(boxes)):
            left, top, right, bottom = boxes[placement]
            if left // WIDTH <= strip <= (right - 1) // WIDTH:
                first = starts[placement] + (strip - left // WIDTH) * (bottom - top) - top
                value = lanes.spread(values[placement])
                for row in range(top, bottom):
                    best = lanes.load(column, row * WIDTH)
                    shown = lanes.from_bits(words[np.uint64(first + row)])
                    lanes.store(column, row * WIDTH, lanes.where(shown, lanes.maximum(value, best), best))
        for row in range(height):
            best = lanes.load(column, row * WIDTH)
            lanes.store(result, row * width + strip * WIDTH, lanes.where(best == -np.inf, empty, best))
