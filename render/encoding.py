"""RGB or grey pictures as the bytes of files."""

import cv2
import numpy as np


def png(picture: np.ndarray) -> bytes:
    return _encoded(picture, ".png")


def jpeg(picture: np.ndarray, quality: int = 93) -> bytes:
    return _encoded(picture, ".jpg", cv2.IMWRITE_JPEG_QUALITY, quality)


def _encoded(picture: np.ndarray, kind: str, *options: int) -> bytes:
    in_opencv_order = cv2.cvtColor(picture, cv2.COLOR_RGB2BGR) if picture.ndim == 3 else picture
    return cv2.imencode(kind, in_opencv_order, options)[1].tobytes()
