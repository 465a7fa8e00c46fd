"""Step 3 of section 3: weighted population averaging (equations 5 and 6)."""

import numpy as np

NEGLIGIBLE = 60
"""Exponents are cut here, short of the denormal numbers that are slow to compute with."""


def weight_map(distances: np.ndarray, temperature: float) -> np.ndarray:
    """Equation 6, with the paper's lambda as the temperature. The weights add up to 1."""
    weights = np.exp(np.maximum((distances.min() - distances) / temperature, -NEGLIGIBLE))
    return weights / weights.sum()


def mean_place(weights: np.ndarray) -> np.ndarray:
    """Equation 5: x and y in cells."""
    sums = [weights.sum(axis=axis, dtype=np.float64) for axis in (0, 1)]
    return np.array([np.average(np.arange(len(own)), weights=own) for own in sums])
