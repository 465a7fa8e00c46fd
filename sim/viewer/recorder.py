"""Records the overlay along a camera path, with no display."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import cv2
import numpy as np
from panda3d import core
from PIL import Image
from scipy.interpolate import PchipInterpolator

from gazecast.maps.errors import GazecastError, InputError
from gazecast.maps.progress import Progress
from gazecast.scenes.view import View
from gazecast.sim.viewer.scene import Scene

RATES = {".gif": 12.5, ".mp4": 30.0}
MOST_PIXELS = {".gif": 1e9, ".mp4": 1e11}
"""Over all frames. A GIF's are all held in memory."""
WARMING_FRAMES = 4
SIDESTEP, PAN_DEG = 0.6, 8.0


def frame_count(path: Path, size: tuple[int, int], seconds: float, rate: float | None) -> tuple[int, float]:
    """And the frames a second."""
    if (kind := path.suffix.lower()) not in RATES:
        raise InputError(f"--record writes .gif or .mp4, not {path.name}.")
    rate = RATES[kind] if rate is None else rate
    if not (0 < rate <= 50 and 1 <= seconds * rate <= MOST_PIXELS[kind] / size[0] / size[1]):
        raise InputError(
            f"--fps may be up to 50, and a {kind} of this --size from 1 to "
            f"{MOST_PIXELS[kind] / size[0] / size[1]:,.0f} frames. Change --seconds or --fps."
        )
    if kind == ".mp4" and (size[0] % 2 or size[1] % 2):
        raise InputError("An MP4 needs an even width and height. Change --size.")
    if kind == ".gif":  # Its frames last whole hundredths of a second.
        rate = 100 / round(100 / rate)
    return max(round(seconds * rate), 1), rate


def glance(view: View) -> list[View]:
    """A path for when none is given: a little to one side, to the other, and back."""
    right, _, back = view.matrix[:3, :3]
    path = []
    for side in (0, 1, -1, 0):
        eye = view.eye + side * SIDESTEP * right
        look_at = eye - back + side * np.tan(np.radians(PAN_DEG)) * right
        path.append(View(eye=tuple(eye), look_at=tuple(look_at), fov=view.fov))
    return path


def record(scene: Scene, views: Sequence[View], path: Path, count: int, rate: float, progress: Progress) -> None:
    def pictures() -> Iterator[np.ndarray]:
        clock, base = core.ClockObject.get_global_clock(), scene.base
        clock.mode, clock.dt = clock.M_non_real_time, 1 / rate
        for number, view in enumerate([*[views[0]] * WARMING_FRAMES, *_along(views, count)], 1 - WARMING_FRAMES):
            scene.look(view)
            base.task_mgr.step()
            if scene.overlay.failure:
                raise GazecastError(scene.overlay.failure)
            if number > 0:
                shot = base.win.get_screenshot()
                yield np.frombuffer(shot.get_ram_image_as("RGB"), np.uint8).reshape(shot.y_size, shot.x_size, 3)[::-1]
                progress("Recording", number, count)

    with scene.overlay:
        if path.suffix.lower() == ".gif":
            frames = (Image.fromarray(picture).quantize(dither=Image.Dither.NONE) for picture in pictures())
            next(frames).save(path, save_all=True, append_images=frames, duration=round(1000 / rate), loop=0)
        else:
            _write_video(path, pictures(), rate, tuple(scene.base.win.size))


def _along(views: Sequence[View], count: int) -> list[View]:
    """A smooth path that passes the views at even times, and turns the shorter way between them."""
    ahead = np.array([-view.matrix[2, :3] for view in views])
    bearings, pitches = np.unwrap(np.arctan2(ahead[:, 0], ahead[:, 1])), np.arcsin(ahead[:, 2].clip(-1, 1))
    keys = np.column_stack([[view.eye for view in views], bearings, pitches, [view.fov for view in views]])
    keys = keys.repeat(1 + (len(views) == 1), axis=0)
    path = []
    for x, y, z, bearing, pitch, fov in PchipInterpolator(np.linspace(0, 1, len(keys)), keys)(np.linspace(0, 1, count)):
        look_at = x + np.sin(bearing) * np.cos(pitch), y + np.cos(bearing) * np.cos(pitch), z + np.sin(pitch)
        path.append(View(eye=(x, y, z), look_at=look_at, fov=fov))
    return path


def _write_video(path: Path, pictures: Iterable[np.ndarray], rate: float, size: tuple[int, ...]) -> None:
    video = cv2.VideoWriter(str(path), cv2.VideoWriter.fourcc(*"mp4v"), rate, size)
    if not video.isOpened():
        raise GazecastError("This build of OpenCV writes no MP4. Record a .gif.")
    try:
        for picture in pictures:
            video.write(cv2.cvtColor(picture, cv2.COLOR_RGB2BGR))
    finally:
        video.release()
