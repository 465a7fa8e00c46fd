"""Reads FBX through ufbx, which keeps doubles, pivots and units where Panda3D's Assimp importer does not.

Skins are not applied: a mesh's own vertices are its rest pose, and its joints hold whatever pose was saved last.
"""

from collections.abc import Iterable
from functools import cache
from itertools import chain
from pathlib import Path
from typing import TypeVar

import numpy as np
import ufbx  # type: ignore[import-untyped]

from gazecast.assets.parts import PLAIN, Part, Wrap
from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.model import Axis, Model, Node
from gazecast.scenes.readers.polygons import triangulate
from gazecast.scenes.readers.surfaces import Picture, Surface, rgba, undescribed
from gazecast.scenes.readers.transforms import affine

AXES: tuple[Axis, ...] = ("x", "y", "z")
Element = TypeVar("Element")
_KEPT: list[object] = []


def _held(element: Element) -> Element:
    """Call on every scene, node, mesh, material and texture as it is fetched.

    ufbx 0.0.5 hands these out without counting the reference, and crashes once Python has freed one.
    References that last until the child process ends make up for it.
    """
    _KEPT.extend([element, element])
    return element


def read(path: Path) -> Model:
    try:
        scene = ufbx.load_memory(
            path.read_bytes(),
            file_format=ufbx.FileFormat.FBX,
            ignore_animation=True,
            use_blender_pbr_material=True,
            index_error_handling=ufbx.IndexErrorHandling.ABORT_LOADING,
        )
    except ufbx.UfbxError as error:
        raise Fault(f"it is cut off, damaged or not an FBX file ({error})") from error
    _held(scene)
    check_triangle_count(sum(mesh.num_triangles * len(mesh.instances) for mesh in map(_held, scene.meshes)))
    axes = scene.settings.axes
    up: Axis = AXES[axes.up // 2] if axes.up != ufbx.CoordinateAxis.UNKNOWN else "y"
    root = Node(children=Scene(scene, path).children(_held(scene.root_node)))
    return Model(root, up, scene.settings.unit_meters)


class Scene:
    """Builds a scene's graph, reading each mesh and material once."""

    def __init__(self, scene: ufbx.Scene, path: Path) -> None:
        self._scene = scene
        self._parts = cache(self._read_parts)
        self._material = cache(lambda number: _surface(_held(scene.materials[number]), path))

    def children(self, parent: ufbx.Node) -> list[Node]:
        sources = list(map(_held, parent.children))
        if parent.attrib_type == ufbx.ElementType.LOD_GROUP:
            sources = sources[:1]
        return [self._node(source) for source in sources]

    def _node(self, source: ufbx.Node) -> Node:
        # FBX nodes need not inherit their parents' scale, so each mesh takes its matrix straight from ufbx.
        node = Node(source.name, children=self.children(source))
        if (mesh := _held(source.mesh)) is not None and source.visible and mesh.num_triangles:
            matrix = _matrix(source.geometry_to_world)
            materials = tuple(material.typed_id for material in map(_held, source.materials))
            node.children.append(Node(matrix=matrix, parts=self._parts(mesh.typed_id, materials)))
        return node

    def _read_parts(self, number: int, materials: tuple[int, ...]) -> list[Part]:
        source = _held(self._scene.meshes[number])
        positions, indices = _table(source.vertex_position.values, 3), _integers(source.vertex_position.indices)
        corners, faces = triangulate(positions, indices, _table(source.faces, 2)[:, 1])

        def attribute(stored: ufbx.VertexVec2 | ufbx.VertexVec3 | ufbx.VertexVec4, width: int) -> Indexed | None:
            if not stored.exists:
                return None
            # Colours lose their alpha, which holds blend weights more often than opacity.
            return Indexed(_table(stored.values, width)[:, :3], np.maximum(_integers(stored.indices), 0)[corners])

        normals, colours = attribute(source.vertex_normal, 3), attribute(source.vertex_color, 4)
        mesh = Mesh(Indexed(positions, indices[corners]), normals, attribute(source.vertex_uv, 2), colours)
        labels = _integers(source.face_material)[faces] if len(source.face_material) else np.zeros_like(faces)
        parts = []
        for label, piece in mesh.split(labels):
            if 0 <= label < len(materials):
                parts.append(piece.part(self._material(materials[label])))
            else:
                parts.append(piece.part(undescribed(has_vertex_colours=colours is not None)))
        return parts


def _table(rows: Iterable[Iterable[float]], width: int) -> np.ndarray:
    return np.fromiter(chain.from_iterable(rows), np.float64).reshape(-1, width)


def _integers(values: Iterable[int]) -> np.ndarray:
    return np.fromiter(values, np.uint32).view(np.int32)


def _matrix(columns: ufbx.Matrix) -> np.ndarray:
    stored = np.array(columns).T
    return affine(stored[:, :3], stored[:, 3])


def _surface(material: ufbx.Material, path: Path) -> Surface:
    base = material.pbr.base_color
    texture = _file_texture(base, material.fbx.diffuse_color)
    mask = _file_texture(material.pbr.opacity, material.fbx.transparency_color, material.fbx.transparency_factor)
    # A texture takes the colour's place in FBX, and does not multiply it.
    colour = (1, 1, 1) if texture else base.value_vec4 if base.has_value else PLAIN.colour
    placed = texture or mask
    along: Wrap = "clamp" if placed and placed.wrap_u == ufbx.WrapMode.CLAMP else "repeat"
    across: Wrap = "clamp" if placed and placed.wrap_v == ufbx.WrapMode.CLAMP else "repeat"
    return Surface(
        material.name,
        rgba(colour, 1 if mask else _opacity(material)),
        wrap=(along, across),
        picture=_picture(texture, path),
        mask=_picture(mask, path),
        uv_matrix=_matrix(placed.texture_to_uv)[:2, [0, 1, 3]] if placed else None,
    )


def _opacity(material: ufbx.Material) -> float:
    if material.pbr.opacity.has_value:
        return material.pbr.opacity.value_vec4.x
    factor, tint = material.fbx.transparency_factor, material.fbx.transparency_color
    opacity = 1 - factor.value_vec4.x * float(np.mean(tint.value_vec4[:3]))
    return opacity if opacity > 0 else 1.0  # Some exporters write a factor of 1 for opaque.


def _file_texture(*slots: ufbx.MaterialMap) -> ufbx.Texture | None:
    """The first picture in these slots, whose textures may be layered."""
    textures = filter(None, (_held(slot.texture) for slot in slots))
    return next((_held(file) for texture in textures for file in texture.file_textures), None)


def _picture(texture: ufbx.Texture | None, path: Path) -> Picture | None:
    name = texture and (texture.relative_filename or texture.absolute_filename)
    return _shared_picture(name, path, texture.content) if texture and name else None


@cache
def _shared_picture(name: str, path: Path, content: bytes) -> Picture:
    """One copy of an embedded file, however many materials use it."""
    return Picture(name, path, content or None)
