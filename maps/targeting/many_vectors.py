"""The end of section 3: with several memorised vectors, each predicts a place, and the places are averaged."""

import numpy as np

from gazecast.maps.targeting.averaging import mean_place, weight_map
from gazecast.maps.targeting.comparison import Comparison
from gazecast.maps.targeting.memory import Recall
from gazecast.maps.targeting.poses import Pose


def averaged_place(comparison: Comparison, scale: int, pose: Pose, temperature: float) -> np.ndarray:
    """x and y in cells: the mean of the places that this scale's vectors predict, each less its offset.

    A vector's saliency image adds its own distances to those of the coarser scales.
    """
    *coarser, recall = (comparison.recalled(own, [pose]) for own in range(scale + 1))
    shares = recall.shares[0]
    points = np.flatnonzero(shares)
    alone = Recall(recall.offsets, recall.vectors.repeat(len(points), 0), np.eye(len(shares))[points] * shares.sum())
    *_, images = comparison.sums([*(own.of([0] * len(points)) for own in coarser), alone])
    return np.average([mean_place(weight_map(image, temperature)) for image in images], axis=0, weights=shares[points])
