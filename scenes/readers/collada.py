"""Reads COLLADA. Assimp and pycollada both hold positions in float32, which loses survey coordinates."""

import re
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.collada_document import Document, numbers
from gazecast.scenes.readers.collada_geometry import primitives, read_mesh
from gazecast.scenes.readers.collada_materials import read_material
from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.mesh import Mesh
from gazecast.scenes.readers.model import Axis, Model, Node
from gazecast.scenes.readers.surfaces import undescribed
from gazecast.scenes.readers.transforms import affine, rotation

AXES: dict[str, Axis] = {"X_UP": "x", "Z_UP": "z"}
LOCAL_BIND_SHAPE = re.compile(r"Blender (2\.[89]|[3-9])")
"""These exporters give a skin's bind shape relative to its node's parent, and not to the scene."""


def read(path: Path) -> Model:
    document = Document(path)
    link, unit = document.root.find("scene/instance_visual_scene"), document.root.find("asset/unit")
    scene = document.root.find("*/visual_scene") if link is None else document.need("visual_scene", link.get("url"))
    metres = 1.0 if unit is None else float(unit.get("meter", "1").replace(",", "."))
    return Model(
        Node() if scene is None else Scene(document, scene).root(),
        AXES.get(document.root.findtext("asset/up_axis", "").strip().upper(), "y"),
        metres if metres > 0 else 1.0,
    )


class Scene:
    """Builds the graph of a visual scene, reading each node, mesh and material once."""

    def __init__(self, document: Document, scene: Element) -> None:
        self._document, self._scene = document, scene
        self._parents = {child: parent for parent in scene.iter("node") for child in parent}
        self._skinned: list[Node] = []
        self._node = cache(self._read_node)
        self._part = cache(self._read_part)
        self._ancestry = cache(self._read_ancestry)
        self._material = cache(lambda material: read_material(document, material))

    def root(self) -> Node:
        children = [self._node(each) for each in self._scene.iterfind("node")]
        return Node(children=children + self._skinned)

    def _read_node(self, element: Element) -> Node:
        node = Node(_name(element), _matrix(element))
        for child in element:
            if child.tag == "node":
                node.children.append(self._node(child))
            elif child.tag == "instance_node":
                node.children.append(self._node(self._document.need("node", child.get("url"))))
            elif child.tag == "instance_geometry":
                node.parts += self._parts(self._document.need("geometry", child.get("url")), child, None)
            elif child.tag == "instance_controller":
                controller = self._document.need("controller", child.get("url"))
                skin = controller.find("skin")
                parts = self._parts(self._controlled(controller), child, None if skin is None else child)
                if skin is not None and self._joints(child) is not None:
                    # Its joints alone place a skinned mesh, so it keeps its nodes' names and not their transforms.
                    self._skinned.append(Node(self._ancestry(element)[0], parts=parts))
                else:
                    node.parts += parts
        return node

    def _read_ancestry(self, element: Element) -> tuple[str, np.ndarray]:
        """A node's path of names, and its matrix to the scene."""
        path, outer = self._ancestry(self._parents[element]) if element in self._parents else ("", np.eye(4))
        return "/".join(filter(None, [path, _name(element)])), outer @ _matrix(element)

    def _controlled(self, controller: Element) -> Element:
        """The geometry under a skin or a morph, or under one on top of the other."""
        url = next(each.get("source") for each in controller if each.tag in ("skin", "morph"))
        geometry = self._document.find("geometry", url)
        return self._controlled(self._document.need("controller", url)) if geometry is None else geometry

    def _parts(self, geometry: Element, instance: Element, skinned_by: Element | None) -> list[Part]:
        bindings = {each.get("symbol"): each for each in instance.iter("instance_material")}
        parts = []
        for primitive in primitives(geometry):
            binding = bindings.get(primitive.get("material"), Element("unbound"))
            material = self._document.find("material", binding.get("target", primitive.get("material")))
            sets = {each.get("semantic"): each.get("input_set") for each in binding.iter("bind_vertex_input")}
            uv_set = None if material is None else sets.get(self._material(material)[1])
            parts.append(self._part(primitive, material, uv_set, skinned_by))
        return parts

    def _read_part(
        self, primitive: Element, material: Element | None, uv_set: str | None, skinned_by: Element | None
    ) -> Part:
        mesh = read_mesh(self._document, primitive, uv_set)
        if skinned_by is not None:
            mesh = self._posed(mesh, skinned_by)
        if material is None:
            return mesh.part(undescribed(has_vertex_colours=mesh.colours is not None))
        return mesh.part(self._material(material)[0])

    def _skin(self, instance: Element) -> Element:
        return next(self._document.need("controller", instance.get("url")).iter("skin"))

    def _joints(self, instance: Element) -> np.ndarray | None:
        """(joints, 4, 4) from the bind pose to the scene, or None where the skeleton was not exported."""
        sources = {each.get("semantic"): each.get("source") for each in self._skin(instance).iterfind("joints/input")}
        listed = self._document.need("source", sources["JOINT"])
        names = (listed.findtext("Name_array") or listed.findtext("IDREF_array") or "").split()
        roots = [self._document.find("node", each.text) for each in instance.iterfind("skeleton")]
        nodes = [node for root in [self._scene, *roots] if root is not None for node in root.iter("node")]
        named = {node.get(key): node for key in ("name", "id", "sid") for node in nodes}
        if not names or not all(name in named for name in names):
            return None
        to_joints = self._document.table(sources["INV_BIND_MATRIX"]).reshape(-1, 4, 4)
        return np.array([self._ancestry(named[name])[1] for name in names]) @ to_joints

    def _posed(self, mesh: Mesh, instance: Element) -> Mesh:
        skin, joints = self._skin(instance), self._joints(instance)
        shape = numbers(skin.find("bind_shape_matrix"))
        bind_shape = shape.reshape(1, 4, 4) if len(shape) else np.eye(4)[None]
        if LOCAL_BIND_SHAPE.search(self._document.root.findtext("asset/contributor/authoring_tool", "")):
            armature = self._parents.get(self._parents.get(instance, instance))
            bind_shape = bind_shape if armature is None else self._ancestry(armature)[1] @ bind_shape
        everyone = np.arange(len(mesh.positions.values))
        mesh = mesh.skinned(bind_shape, everyone, np.zeros_like(everyone), np.ones(len(everyone)))
        if joints is None:
            return mesh
        inputs = {each.get("semantic"): each for each in skin.iterfind("vertex_weights/input")}
        counts = numbers(skin.find("vertex_weights/vcount"), np.int64)
        pairs = numbers(skin.find("vertex_weights/v"), np.int64).reshape(-1, len(inputs))
        followed, weight_rows = (pairs[:, int(inputs[name].get("offset", 0))] for name in ("JOINT", "WEIGHT"))
        weights = self._document.table(inputs["WEIGHT"].get("source"))[weight_rows, 0]
        # Joint -1 means the bind shape itself.
        return mesh.skinned(
            np.array([*joints, np.eye(4)]), np.repeat(np.arange(len(counts)), counts), followed, weights
        )


def _name(node: Element) -> str:
    return node.get("name") or node.get("id", "")


def _matrix(node: Element) -> np.ndarray:
    matrix = np.eye(4)
    for step in node:
        if step.tag == "matrix":
            matrix = matrix @ numbers(step).reshape(4, 4)
        elif step.tag == "translate":
            matrix = matrix @ affine(np.eye(3), numbers(step))
        elif step.tag == "scale":
            matrix = matrix @ affine(np.diag(numbers(step)))
        elif step.tag == "rotate":
            *axis, degrees = numbers(step)
            half = np.radians(degrees) / 2
            matrix = matrix @ affine(rotation([*np.multiply(axis, np.sin(half)), np.linalg.norm(axis) * np.cos(half)]))
        elif step.tag in ("skew", "lookat") and any(each.tag == "instance_geometry" for each in node.iter()):
            raise Fault(f"the node {_name(node)!r} is placed by <{step.tag}>", "Export it with baked matrices")
    return matrix
