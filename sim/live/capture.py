"""Draws the host's own scene once more, into a small buffer, on the frames when that is asked for."""

from collections import Counter
from collections.abc import Iterable
from itertools import count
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
_holders, _tag_numbers = Counter[core.PandaNode](), count()


class Capture:
    """The camera is in no scene graph, so the host's gains no node."""

    def __init__(self, window: Any, size: tuple[int, int], is_linear: bool) -> None:
        self.window, self.size, self.is_linear, self._engine = window, size, is_linear, window.engine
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
        self._region, self._hidden = self._buffer.make_display_region(), list[core.PandaNode]()

    def arm(
        self,
        like: core.Camera,
        scene: core.NodePath,
        place: core.TransformState,
        sky: Any,
        hidden: Iterable[core.NodePath],
    ) -> None:
        """Draws on the next frame as another camera would, but for the hidden nodes."""
        camera: Any = like.make_copy()
        camera.set_lens(like.get_lens().make_copy())
        camera.set_transform(place)
        camera.scene, camera.active = scene, True
        for node in hidden:
            camera.tag_state_key = HIDING_TAG
            camera.set_tag_state(self._tag(node.node()), _UNDRAWN)
        self._region.camera = core.NodePath(camera)
        self._buffer.set_clear_color(sky)
        self._buffer.active, self._seen = True, self._z.image_modified

    @property
    def is_drawn(self) -> bool:
        return self._z.image_modified != self._seen

    def take(self) -> Pixels:
        self._disarm()
        width, height = self._z.x_size, self._z.y_size
        colour = np.frombuffer(self._colour.get_ram_image(), np.uint8).reshape(height, width, 4)
        return Pixels(colour.copy(), np.frombuffer(self._z.get_ram_image(), np.float32).reshape(height, width).copy())

    def close(self) -> None:
        self._disarm()
        self._buffer.clear_render_textures()
        for texture in (self._colour, self._z):
            texture.release_all()
        self._engine.remove_window(self._buffer)

    def _disarm(self) -> None:
        self._buffer.active, self._region.camera = False, core.NodePath()
        while self._hidden:
            _holders[node := self._hidden.pop()] -= 1
            if not _holders[node]:
                del _holders[node]
                node.clear_tag(HIDING_TAG)

    def _tag(self, node: core.PandaNode) -> str:
        """A new tag each time, since a copy that the host makes meanwhile keeps the old one."""
        if not _holders[node]:
            node.set_tag(HIDING_TAG, str(next(_tag_numbers)))
        _holders[node] += 1
        self._hidden.append(node)
        return node.get_tag(HIDING_TAG)
