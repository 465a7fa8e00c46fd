"""Draws the host's own scene once more, into a small buffer, on the frames when that is asked for."""

from collections.abc import Iterable
from typing import Any

import numpy as np
from panda3d import core

from gazecast.maps.errors import GazecastError
from gazecast.sim.live.messages import Pixels

HIDING_TAG = "gazecast-hide"
"""Marks nodes that one of our cameras leaves out. The host's cameras take no notice of it."""
_UNDRAWN = core.RenderState.make(
    core.ColorWriteAttrib.make(core.ColorWriteAttrib.C_off),
    core.DepthWriteAttrib.make(core.DepthWriteAttrib.M_off),
    10_000,
)


class Capture:
    """The camera is in no scene graph, so the host's gains no node."""

    def __init__(self, window: Any, size: tuple[int, int], is_linear: bool) -> None:
        self.size, self.is_linear, self._engine = size, is_linear, window.engine
        properties = core.FrameBufferProperties()
        properties.set_rgba_bits(8, 8, 8, 8)
        properties.rgb_color, properties.depth_bits, properties.srgb_color = True, 24, is_linear
        # After the shadow maps that it may need, and before the window.
        self._buffer = self._engine.make_output(
            window.pipe,
            "gazecast",
            window.sort - 1,
            properties,
            core.WindowProperties.size(*size),
            core.GraphicsPipe.BF_refuse_window,
            window.gsg,
            window,
        )
        if self._buffer is None:
            raise GazecastError("The graphics driver gives no offscreen buffer, which gazecast needs.")
        self._colour, self._z = core.Texture("gazecast"), core.Texture("gazecast")
        for texture, plane in ((self._colour, self._buffer.RTP_color), (self._z, self._buffer.RTP_depth)):
            texture.auto_texture_scale = core.ATS_none
            self._buffer.add_render_texture(texture, self._buffer.RTM_copy_ram, plane)
        self._buffer.set_clear_color_active(True)
        self._buffer.set_clear_depth_active(True)
        self._buffer.active, self._seen = False, None
        self._camera = core.NodePath(core.Camera("gazecast"))
        self._camera.node().tag_state_key = HIDING_TAG
        self._buffer.make_display_region().camera = self._camera

    def arm(
        self, like: core.Camera, scene: core.NodePath, place: core.TransformState, sky: Any, hidden: Iterable[str]
    ) -> None:
        """Draws on the next frame, with the lens, mask and state of another camera."""
        camera = self._camera.node()
        camera.set_lens(like.get_lens().make_copy())
        camera.scene, camera.camera_mask, camera.initial_state = scene, like.camera_mask, like.initial_state
        camera.clear_tag_states()
        for tag in hidden:
            camera.set_tag_state(tag, _UNDRAWN)
        self._camera.set_transform(place)
        self._buffer.set_clear_color(sky)
        self._buffer.active, self._seen = True, self._z.image_modified

    @property
    def is_drawn(self) -> bool:
        return self._z.image_modified != self._seen

    def take(self) -> Pixels:
        self._buffer.active = False
        width, height = self._z.x_size, self._z.y_size
        colour = np.frombuffer(self._colour.get_ram_image(), np.uint8).reshape(height, width, 4)
        return Pixels(colour.copy(), np.frombuffer(self._z.get_ram_image(), np.float32).reshape(height, width).copy())

    def close(self) -> None:
        self._camera.node().scene = core.NodePath()
        self._buffer.clear_render_textures()
        for texture in (self._colour, self._z):
            texture.release_all()
        self._engine.remove_window(self._buffer)
