"""The colour, texture and alpha of a Panda3D render state."""

from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

import numpy as np
from panda3d import core

from gazecast.assets.parts import CUTOFF, Wrap
from gazecast.scenes.readers.surfaces import OPAQUE, Picture, Surface, displayed, rgba

WRAPS: dict[int, Wrap] = {
    core.SamplerState.WM_clamp: "clamp",
    core.SamplerState.WM_border_color: "clamp",
    core.SamplerState.WM_mirror: "mirror",
    core.SamplerState.WM_mirror_once: "mirror",
}
Stage = core.TextureStage
ALPHA_MEANS_OTHER = (Stage.M_modulate_glow, Stage.M_modulate_gloss, Stage.M_decal)
COLOUR_MODES = (Stage.M_modulate, Stage.M_replace, Stage.M_combine, *ALPHA_MEANS_OTHER)


class Look(NamedTuple):
    surface: Surface
    uv_name: str | None
    shows_vertex_colours: bool


class Layers(NamedTuple):
    """A texture's picture, and the separate file that holds its alpha."""

    picture: Picture
    mask: Picture | None = None


LayersOf = Callable[[core.Texture], Layers | None]


def read_state(state: core.RenderState, layers_of: LayersOf) -> Look:
    name, colour, shows_vertex_colours = _colour(state)
    cutoff = _cutoff(state)
    textures = state.get_attrib(core.TextureAttrib)
    stages = [each for each in textures.get_on_stages() if each.get_mode() in COLOUR_MODES] if textures else []
    pictured = ((each, found) for each in stages if (found := layers_of(textures.get_on_texture(each))))
    stage, layers = next(pictured, (None, None))
    if stage is None or layers is None:
        return Look(Surface(name, rgba(colour, colour[3]), cutoff=cutoff), None, shows_vertex_colours)
    if stage.get_mode() in (Stage.M_replace, Stage.M_decal):
        colour, shows_vertex_colours = np.ones(4), False
    sampler, moves = textures.get_on_sampler(stage), state.get_attrib(core.TexMatrixAttrib)
    texture = textures.get_on_texture(stage)
    surface = Surface(
        name or texture.name,
        rgba(colour, colour[3]),
        wrap=(WRAPS.get(sampler.wrap_u, "repeat"), WRAPS.get(sampler.wrap_v, "repeat")),
        picture=layers.picture,
        mask=layers.mask,
        cutoff=OPAQUE if stage.get_mode() in ALPHA_MEANS_OTHER else cutoff,
        uv_matrix=np.array(moves.get_mat(stage), np.float64).T[:2, [0, 1, 3]] if moves else None,
    )
    return Look(surface, stage.get_texcoord_name().get_name(), shows_vertex_colours)


def layers_in_memory(texture: core.Texture) -> Layers | None:
    """None for what is no flat picture, such as a cube map or the target of a render."""
    if texture.get_texture_type() != core.Texture.TT_2d_texture or not texture.might_have_ram_image():
        return None
    name = texture.get_filename().get_fullpath() or texture.name
    # On a copy, because Panda3D reloads pixels that it has dropped, and keeps them.
    image, copy = core.PNMImage(), texture.make_copy()
    if texture.get_component_width() != 1 and copy.get_uncompressed_ram_image() and copy.store(image):
        image.set_maxval(255)
        copy = core.Texture()
        copy.load(image)
    if not copy.get_uncompressed_ram_image():
        return Layers(Picture(name, Path(texture.get_fullpath().to_os_specific())))
    channels = copy.get_num_components()
    stored = np.frombuffer(bytes(copy.get_uncompressed_ram_image()), np.uint8)
    stored = stored.reshape(-1, copy.get_y_size(), copy.get_x_size(), channels)[0, ::-1]
    stored = stored[copy.get_pad_y_size() :, : copy.get_x_size() - copy.get_pad_x_size()]
    pixels = np.full((*stored.shape[:2], 4), 255, np.uint8)
    if texture.get_format() == core.Texture.F_alpha:
        pixels[..., 3] = stored[..., 0]
    else:
        pixels[..., :3] = stored[..., 2::-1] if channels >= 3 else stored[..., :1]
        pixels[..., 3] = 255 if channels % 2 else stored[..., -1]
    return Layers(Picture(name, content=pixels))


def _colour(state: core.RenderState) -> tuple[str, np.ndarray, bool]:
    """The material's name, the colour, and whether vertex colours multiply it."""
    flat, scale, holder = map(state.get_attrib, (core.ColorAttrib, core.ColorScaleAttrib, core.MaterialAttrib))
    material = holder.get_material() if holder else None
    colour, shows_vertex_colours = np.ones(4), not flat or flat.get_color_type() == core.ColorAttrib.T_vertex
    if flat and flat.get_color_type() == core.ColorAttrib.T_flat:
        colour = np.array(flat.get_color(), np.float64)
    if material is not None and material.has_base_color():  # As in glTF, which such materials come from.
        colour = colour * displayed(np.array(material.get_base_color(), np.float64))
    elif material is not None and material.has_diffuse():
        colour, shows_vertex_colours = np.array(material.get_diffuse(), np.float64), False
    if scale:
        colour = colour * np.array(scale.get_scale())
    return "" if material is None else material.name, colour, shows_vertex_colours


def _cutoff(state: core.RenderState) -> float:
    test, blend = state.get_attrib(core.AlphaTestAttrib), state.get_attrib(core.TransparencyAttrib)
    blends = bool(blend) and blend.get_mode() != core.TransparencyAttrib.M_none
    if test and test.get_mode() in (core.RenderAttrib.M_greater, core.RenderAttrib.M_greater_equal):
        return max(test.get_reference_alpha(), CUTOFF if blends else 1 / 255)
    return CUTOFF if blends else OPAQUE
