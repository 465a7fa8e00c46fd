"""The end of section 3: with several memorised vectors, each predicts a place, and the places are averaged."""

import numpy as np

from gazecast.maps.targeting.averaging import notable_weights
from gazecast.maps.targeting.comparison import Comparison, doubled
from gazecast.maps.targeting.correlation import AT_ONCE
from gazecast.maps.targeting.distance import squared_distances
from gazecast.maps.targeting.memory import Recall
from gazecast.maps.targeting.poses import Pose
from gazecast.maps.threads import in_parallel


def averaged_weight_map(comparison: Comparison, scale: int, pose: Pose, temperature: float) -> np.ndarray:
    """The mean of each vector's weight map, so its mean place is the mean of theirs.

    A vector's saliency image adds its own distances, moved by its offset, to those of the coarser scales.
    """
    *coarser, recall = (comparison.recalled(own, [pose]) for own in range(scale + 1))
    so_far = doubled([*comparison.sums(coarser)][-1][0]) if coarser else 0
    level, shares = comparison.levels[scale], recall.shares[0]
    points = np.flatnonzero(shares)

    def weighed(first: int) -> list[tuple[np.ndarray, np.ndarray]]:
        group = points[first : first + AT_ONCE]
        vectors = recall.vectors[:, group].repeat(len(group), axis=0)
        each_alone = Recall(recall.offsets[group], vectors, np.eye(len(group)) * shares.sum())
        return [notable_weights(own + so_far, temperature) for own in squared_distances(level, each_alone)]

    by_vector = [own for group in in_parallel(weighed, range(0, len(points), AT_ONCE)) for own in group]
    mean = np.zeros(level.shape, np.float32)
    for (cells, weights), share in zip(by_vector, shares[points] / shares.sum(), strict=True):
        mean.ravel()[cells] += weights * share
    return mean
