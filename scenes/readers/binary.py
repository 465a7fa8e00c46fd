"""Reads fields from records of uneven length, all records at once."""

import numpy as np

from gazecast.scenes.readers.faults import Fault


def values_at(content: bytes, offsets: np.ndarray, kind: str) -> np.ndarray:
    """The value of NumPy type `kind` that starts at each byte offset."""
    size = np.dtype(kind).itemsize
    if offsets.size and (offsets.min() < 0 or offsets.max() + size > len(content)):
        raise Fault("it is cut off, or points past its own end")
    everywhere = np.ndarray((max(len(content) - size + 1, 0),), kind, content, strides=(1,))
    return everywhere[offsets].astype(everywhere.dtype.newbyteorder("="), copy=False)


def runs(starts: np.ndarray, counts: np.ndarray, step: np.ndarray | int) -> np.ndarray:
    """`counts[i]` offsets from each `starts[i]`, `step` apart, one run after another."""
    within = np.arange(counts.sum()) - np.repeat(np.cumsum(counts) - counts, counts)
    return np.repeat(starts, counts) + within * (step if isinstance(step, int) else np.repeat(step, counts))
