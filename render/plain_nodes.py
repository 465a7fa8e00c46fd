"""Levels and figures as ordinary Panda3D nodes, which any program's cameras and lights work on."""

import numpy as np
from panda3d import core

from gazecast.assets.parts import CUTOFF
from gazecast.maps.errors import expect
from gazecast.render.nodes import attach_triangles, sampler_of, texture_of, triangles_by_material, vertex_data
from gazecast.scenes.figure import FIGURE_MAKERS, Figure, default_figure
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import DAYLIGHT, Lighting
from gazecast.scenes.readers.nodepath import REPEAT_TAG

PASSABLE, NO_WALK = "gazecast-passable", "gazecast-no-walk"
"""The names of the nodes above the triangles that a level marks so."""


def level_model(level: Level) -> core.NodePath:
    """The level, in metres. Each material has a node, and the top node's position is the level's `origin`."""
    expect(level, Level, "load_level(path)")
    root = _root(level.name)
    root.set_pos(*level.origin)
    # A front wins where it coincides with a back, as a ceiling does with the floor above.
    fronts, backs, groups = root.attach_new_node("fronts"), root.attach_new_node("backs"), core.NodePath("groups")
    fronts.set_two_sided(False)
    backs.set_attrib(core.CullFaceAttrib.make_reverse())
    backs.set_depth_offset(-1)
    backs.set_tag(REPEAT_TAG, "")
    groups.instance_to(fronts)
    groups.instance_to(backs)
    textures = {id(picture): texture_of(picture[::-1, :, [2, 1, 0, 3]]) for picture in level.textures}
    kinds = level.passable + 2 * level.no_walk
    for kind in np.unique(kinds):
        group = groups.attach_new_node(PASSABLE if kind & 1 else "solid").attach_new_node(
            NO_WALK if kind & 2 else "floor"
        )
        for material, rows in triangles_by_material(level):
            if len(corners := level.triangles[rows[kinds[rows] == kind]]):
                tints = (level.colours[corners] * np.array(material.colour, np.float32)).round().astype(np.uint8)
                part = _part(
                    group, level.positions[corners], level.normals[corners], tints, texcoord=level.uvs[corners]
                )
                part.name = material.name or part.name
                if material.texture is not None:
                    part.set_texture(
                        core.TextureStage.get_default(), textures[id(material.texture)], sampler_of(material)
                    )
    return root


def figure_model(figure: Figure | None = None) -> core.NodePath:
    """By default the bundled figure. It stands on z = 0 and faces +Y, as Panda3D's cameras do."""
    expect(figure := figure or default_figure(), Figure, FIGURE_MAKERS)
    corners, root = figure.turned(180).corners, _root("figure")
    colours = np.column_stack([figure.colours, np.full(len(corners), 255)]).round().astype(np.uint8)
    _part(root, corners, np.zeros_like(corners), np.repeat(colours[:, None], 3, axis=1))
    return root


def add_lights(scene: core.NodePath, lighting: Lighting = DAYLIGHT) -> tuple[core.NodePath, core.NodePath]:
    """Lights a scene as gazecast's own pictures are lit. Returns the ambient light and the sun."""
    ambient, sun = core.AmbientLight("ambient"), core.DirectionalLight("sun")
    ambient.color, sun.color, sun.direction = (*lighting.ambient, 1), (*lighting.sun, 1), core.Vec3(*-lighting.to_sun)
    lights = scene.attach_new_node(ambient), scene.attach_new_node(sun)
    for light in lights:
        scene.set_light(light)
    return lights


def _root(name: str) -> core.NodePath:
    root, lit_on_both_sides = core.NodePath(name), core.Material()
    lit_on_both_sides.twoside = True
    root.set_two_sided(True)
    root.set_material(lit_on_both_sides)
    root.set_attrib(core.ColorAttrib.make_vertex())
    root.set_attrib(core.AlphaTestAttrib.make(core.AlphaTestAttrib.M_greater_equal, CUTOFF))
    return root


def _part(
    root: core.NodePath, corners: np.ndarray, normals: np.ndarray, colours: np.ndarray, **more: np.ndarray
) -> core.NodePath:
    """Each array has a row for each corner of each triangle. Normals are made to agree with the winding."""
    facing = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])[:, None]
    normals = normals * np.sign((normals * facing).sum(axis=2, keepdims=True))
    normals = np.where(normals.any(axis=2, keepdims=True), normals, facing)
    normals /= np.linalg.norm(normals, axis=2, keepdims=True) + np.float32(1e-30)
    columns = {"vertex": corners, "normal": normals, "color": colours, **more}
    vertices = vertex_data(**{name: values.reshape(-1, values.shape[2]) for name, values in columns.items()})
    return attach_triangles(root, vertices, np.arange(3 * len(corners), dtype=np.int32), is_culled=True)
