"""Turns levels and figures into Panda3D nodes."""

from collections.abc import Iterator
from functools import cache
from importlib.resources import files
from typing import Any

import numpy as np
from panda3d import core

from gazecast.assets.parts import CUTOFF, Material
from gazecast.scenes.level import Level

BACKS_RECEDE = 1.0001
WRAPS = {
    "repeat": core.SamplerState.WM_repeat,
    "clamp": core.SamplerState.WM_clamp,
    "mirror": core.SamplerState.WM_mirror,
}
CONTENTS = {
    "vertex": core.Geom.C_point,
    "normal": core.Geom.C_normal,
    "texcoord": core.Geom.C_texcoord,
    "color": core.Geom.C_color,
}


def level_node(level: Level) -> core.NodePath:
    """The level as one batch of triangles for each material."""
    batches = core.NodePath("batches")
    vertices = vertex_data(vertex=level.positions, normal=level.normals, texcoord=level.uvs, color=level.colours)
    textures = {id(picture): texture_of(picture) for picture in level.textures}
    least_alphas = {id(picture): picture[..., 3].min() / 255 for picture in level.textures}
    least_vertex_alpha = level.colours[:, 3].min() / 255
    for material, rows in triangles_by_material(level):
        batch = attach_triangles(batches, vertices, level.triangles[rows])
        batch.set_shader_input("material", core.Vec4(*material.colour))
        options = []
        if material.texture is not None:
            options.append("TEXTURED")
            batch.set_texture(core.TextureStage.get_default(), textures[id(material.texture)], sampler_of(material))
        # A shader that may discard loses the early depth test, so only those that need to do.
        if material.colour[3] * least_vertex_alpha * least_alphas.get(id(material.texture), 1) < CUTOFF:
            options.append(f"CUTOFF {CUTOFF}")
        batch.set_shader(_shader("level", *options))
    # Both sides are drawn, and a front wins where it coincides with a back, as a ceiling does with the floor above.
    # The picture is drawn upside down, which swaps the windings.
    root, cull = _root("level"), core.CullFaceAttrib
    for culled, recede in ((cull.M_cull_counter_clockwise, 1.0), (cull.M_cull_clockwise, BACKS_RECEDE)):
        side = root.attach_new_node("side")
        side.set_attrib(cull.make(culled))
        side.set_shader_input("recede", recede)
        batches.instance_to(side)
    return root


def figure_node(corners: np.ndarray, colours: np.ndarray) -> core.NodePath:
    """Triangles (n, 3, 3), each of one lit colour (n, 4)."""
    root = _root("figure")
    vertices = vertex_data(vertex=corners.reshape(-1, 3), color=np.repeat(colours, 3, axis=0))
    attach_triangles(root, vertices, np.arange(3 * len(corners), dtype=np.int32)).set_shader(_shader("figure"))
    return root


def _root(name: str) -> core.NodePath:
    root = core.NodePath(name)
    root.set_two_sided(True)
    root.set_attrib(core.ColorAttrib.make_vertex())
    # The shaders project for themselves, so Panda3D's lens must neither cull nor sort.
    root.node().set_bounds(core.OmniBoundingVolume())
    root.node().set_final(True)
    root.set_bin("unsorted", 0)
    return root


def vertex_data(**columns: np.ndarray) -> core.GeomVertexData:
    layout = core.GeomVertexFormat()
    for name, values in columns.items():
        number = core.Geom.NT_uint8 if values.dtype == np.uint8 else core.Geom.NT_float32
        layout.add_array(core.GeomVertexArrayFormat(name, values.shape[1], number, CONTENTS[name]))
    data = core.GeomVertexData("vertices", core.GeomVertexFormat.register_format(layout), core.Geom.UH_static)
    for index, values in enumerate(columns.values()):
        data.modify_array_handle(index).copy_data_from(np.ascontiguousarray(values))
    return data


def triangles_by_material(level: Level) -> Iterator[tuple[Material, np.ndarray]]:
    order = np.argsort(level.material_ids, kind="stable")
    starts = np.searchsorted(level.material_ids[order], np.arange(1, len(level.materials)))
    return zip(level.materials, np.split(order, starts), strict=True)


def geometry_of(vertices: core.GeomVertexData, indices: np.ndarray, kind: Any = core.GeomTriangles) -> core.Geom:
    primitives = kind(core.Geom.UH_static)
    primitives.set_index_type(core.Geom.NT_uint32)
    primitives.modify_vertices().modify_handle().copy_data_from(np.ascontiguousarray(indices))
    geometry = core.Geom(vertices)
    geometry.add_primitive(primitives)
    return geometry


def attach_triangles(
    parent: core.NodePath, vertices: core.GeomVertexData, indices: np.ndarray, is_culled: bool = False
) -> core.NodePath:
    geometry = geometry_of(vertices, indices)
    if not is_culled:
        geometry.set_bounds(core.OmniBoundingVolume())
    node = core.GeomNode("triangles")
    node.add_geom(geometry)
    return parent.attach_new_node(node)


def texture_of(picture: np.ndarray) -> core.Texture:
    texture = core.Texture()
    texture.auto_texture_scale = core.ATS_none
    texture.compression = core.Texture.CM_off
    texture.setup_2d_texture(picture.shape[1], picture.shape[0], core.Texture.T_unsigned_byte, core.Texture.F_rgba8)
    texture.set_ram_image(np.ascontiguousarray(picture))
    return texture


def sampler_of(material: Material) -> core.SamplerState:
    sampler = core.SamplerState()
    sampler.wrap_u, sampler.wrap_v = (WRAPS[wrap] for wrap in material.wrap)
    sampler.minfilter = core.SamplerState.FT_linear_mipmap_linear
    sampler.magfilter = core.SamplerState.FT_linear
    sampler.anisotropic_degree = 1
    return sampler


@cache
def _shader(name: str, *options: str) -> core.Shader:
    vertex, fragment = (
        (files("gazecast.assets") / "shaders" / f"{name}.{kind}").read_text() for kind in ("vert", "frag")
    )
    version, body = fragment.split("\n", 1)
    return core.Shader.make(core.Shader.SL_GLSL, vertex, "\n".join([version, *(f"#define {o}" for o in options), body]))
