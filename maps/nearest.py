"""The nearest of some marked pixels."""

import cv2
import numpy as np


def nearest_marked(marked: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """For each pixel, about how far that one is, and its place in `picture[marked]`."""
    distances, labels = cv2.distanceTransformWithLabels(
        (~marked).view(np.uint8), cv2.DIST_L2, 5, labelType=cv2.DIST_LABEL_PIXEL
    )
    return distances, labels.astype(np.int32, copy=False) - 1
