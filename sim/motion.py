"""Movement between two frames."""

import numpy as np

from gazecast.maps.errors import expect
from gazecast.maps.motion import motion_between
from gazecast.scenes.frame import Frame


def motion(previous: Frame, frame: Frame) -> np.ndarray:
    """float32 (height, width), from 0 to 1: where `frame` shows something that moved or changed since `previous`.

    The camera may have moved, turned or zoomed in between. What it could not see before counts as still.

    >>> frame = render_frame(demo_level(), DEMO_VIEW)
    >>> float(motion(frame, frame).max())
    0.0
    """
    for each in (previous, frame):
        expect(each, Frame, "render_frame(level, view) or gazecast.Frame(...)")
    to_earlier = previous.to_pixels @ np.column_stack([np.linalg.inv(frame.to_pixels), frame.eye - previous.eye])
    earlier, later = ((each.colour, np.asarray(each.depth, np.float32)) for each in (previous, frame))
    return motion_between(earlier, later, to_earlier, frame.ppd)
