"""Step 3 of section 3: weighted population averaging (equations 5 and 6)."""

import numpy as np

NEGLIGIBLE = 25
"""A million cells with this exponent would together weigh 0.00001 of the best."""


def notable_weights(distances: np.ndarray, temperature: float) -> tuple[np.ndarray, np.ndarray]:
    """Equation 6, with the paper's lambda as the temperature: flat indices, and their weights, which add up to 1."""
    least = distances.min()
    cells = np.flatnonzero(distances <= least + NEGLIGIBLE * temperature)
    weights = np.exp((least - distances.take(cells)) / temperature)
    return cells, weights / weights.sum()


def weight_map(distances: np.ndarray, temperature: float) -> np.ndarray:
    weights = np.zeros(distances.shape, np.float32)
    weights.put(*notable_weights(distances, temperature))
    return weights


def mean_place(weights: np.ndarray) -> np.ndarray:
    """Equation 5: x and y in cells."""
    sums = [weights.sum(axis=axis, dtype=np.float64) for axis in (0, 1)]
    return np.array([np.average(np.arange(len(own)), weights=own) for own in sums])
