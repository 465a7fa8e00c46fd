"""A Panda3D buffer that needs no window and no ShowBase, and changes no global setting."""

import atexit
import os
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from queue import SimpleQueue
from threading import Lock, Thread
from typing import Any, TypeVar

import numpy as np
from panda3d import core

from gazecast.maps.errors import GazecastError

Result = TypeVar("Result")
Size = tuple[int, int]

OFFSCREEN_MODULE = "p3headlessgl" if sys.platform == "linux" else "pandagl"
GROWTH = 128
NO_OPENGL = (
    "No OpenGL context could be made. No GPU is needed, but Linux needs EGL and Mesa: "
    "`apt-get install libegl1 libgl1 libgl1-mesa-dri` or `dnf install mesa-libEGL mesa-libGL mesa-dri-drivers`."
)
FORKED = (
    "This process was forked from one that had rendered, and OpenGL does not survive that. "
    'Start workers with multiprocessing.get_context("spawn").'
)


class Offscreen:
    """Draws scene graphs whose shaders do their own projection. Get the process's one from `offscreen()`.

    On Linux it draws on a thread of its own, because a thread that has a window's context cannot take an EGL one.

    Attributes:
        renderer: the OpenGL driver's name and version.
    """

    def __init__(self) -> None:
        self._process, self._jobs = os.getpid(), SimpleQueue[tuple[Callable[[], Any], Future[Any]]]()
        if sys.platform == "linux":
            # An executor takes no work at exit, and multiprocessing's pool starts a process from Python 3.14 on.
            Thread(target=self._serve, daemon=True).start()
        self._engine, self._lent = core.GraphicsEngine(), Lock()
        self._buffer: core.GraphicsOutput | None = None
        self._colour, self._z = core.Texture("colour"), core.Texture("z")
        self._camera = core.NodePath(core.Camera("camera"))
        atexit.register(self._close)
        self.renderer = self._with_context(self._open)

    @contextmanager
    def drawn(self, scene: core.NodePath, size: Size) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Lends the colour bytes (height, width, 4) and the z-buffer, which the next drawing overwrites."""
        with self._lent:
            # ShowBase does this each frame. Without it, every view's states would stay for good.
            core.RenderState.garbage_collect()
            core.TransformState.garbage_collect()
            yield self._with_context(lambda: self._draw(scene, size))

    def _with_context(self, work: Callable[[], Result]) -> Result:
        if os.getpid() != self._process:
            raise GazecastError(FORKED)
        if sys.platform != "linux":
            return work()
        self._jobs.put((work, answer := Future[Result]()))
        return answer.result()

    def _serve(self) -> None:
        while True:
            work, answer = self._jobs.get()
            try:
                answer.set_result(work())
            except Exception as error:  # noqa: BLE001  The caller raises it.
                answer.set_exception(error)
            del work, answer

    def _open(self) -> str:
        self._pipe = _make_pipe()
        # This buffer holds the context, and with it the levels' textures and vertices, while others come and go.
        self._host = self._make_buffer((1, 1), host=None) if self._pipe and self._pipe.is_valid() else None
        if self._host is None:
            raise GazecastError(NO_OPENGL)
        self._host.set_active(False)
        context = self._host.get_gsg()
        return f"{context.driver_renderer}, OpenGL {context.driver_version}"

    def _close(self) -> None:
        if os.getpid() == self._process:
            self._with_context(self._engine.remove_all_windows)

    def _draw(self, scene: core.NodePath, size: Size) -> tuple[np.ndarray, np.ndarray]:
        # A part of one buffer serves all sizes: making buffers again and again fragments the heap without bound.
        if self._buffer is None or (np.array(self._buffer.size) < size).any():
            self._grow(size)
        assert self._buffer is not None
        # A little more, since Panda3D turns the fractions into pixels in float32.
        right, top = np.minimum(np.add(size, 0.25) / self._buffer.size, 1)
        self._region.dimensions = 0, right, 0, top
        before = self._z.image_modified
        self._camera.node().scene = scene
        self._engine.render_frame()
        self._camera.node().scene = core.NodePath()
        if self._z.image_modified == before:  # Panda3D only logs a failure, and leaves the last picture
            raise self._cannot_draw(size)
        colour = np.frombuffer(self._colour.get_ram_image(), np.uint8).reshape(*size[::-1], 4)
        return colour, np.frombuffer(self._z.get_ram_image(), np.float32).reshape(size[::-1])

    def _grow(self, size: Size) -> None:
        sides = -(-np.array(size) // GROWTH) * GROWTH
        if self._buffer is not None:
            sides = np.maximum(sides, self._buffer.size)
            self._engine.remove_window(self._buffer)
        self._buffer = self._make_buffer(tuple(sides.tolist()), self._host)
        if self._buffer is None:
            raise self._cannot_draw(size)
        output = core.GraphicsOutput
        for texture, plane in ((self._colour, output.RTP_color), (self._z, output.RTP_depth)):
            texture.auto_texture_scale = core.ATS_none
            self._buffer.add_render_texture(texture, output.RTM_copy_ram, plane)
        self._buffer.disable_clears()
        self._region = self._buffer.make_display_region()
        self._region.camera = self._camera
        self._region.set_clear_color((0, 0, 0, 0))
        self._region.set_clear_color_active(True)
        self._region.set_clear_depth_active(True)
        self._buffer.set_overlay_display_region(self._region)  # The part that is copied to the textures.

    def _make_buffer(self, size: Size, host: core.GraphicsOutput | None) -> core.GraphicsOutput:
        properties = core.FrameBufferProperties()
        properties.rgb_color = True
        if host is not None:
            properties.set_rgba_bits(8, 8, 8, 8)
            properties.depth_bits = 32
            properties.float_depth = True
        context = () if host is None else (host.get_gsg(), host)
        window = core.WindowProperties.size(*size)
        flags = core.GraphicsPipe.BF_refuse_window
        return self._engine.make_output(self._pipe, "gazecast", 0, properties, window, flags, *context)

    def _cannot_draw(self, size: Size) -> GazecastError:
        return GazecastError(f"{self.renderer} cannot draw {size[0]} x {size[1]} pixels. Choose a smaller --size.")


def egl_log() -> core.NotifyCategory:
    """With no display, EGL warns about its first try and then succeeds with its second."""
    return core.Notify.ptr().get_category(":display:egldisplay")


def _make_pipe() -> core.GraphicsPipe | None:
    log = egl_log()
    severity, log.severity = log.severity, core.NS_error
    pipe = core.GraphicsPipeSelection.get_global_ptr().make_module_pipe(OFFSCREEN_MODULE)
    log.severity = severity
    return pipe


@cache
def offscreen() -> Offscreen:
    """The process's one context: a second EGL pipe that replaces the first returns garbage without raising."""
    return Offscreen()
