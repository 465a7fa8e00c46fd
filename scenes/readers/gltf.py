"""Reads glTF 2.0 and GLB. trimesh and Panda3D both misread quantised, instanced or skinned files."""

from dataclasses import replace
from functools import cache
from pathlib import Path

import numpy as np

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import Fault, check_triangle_count
from gazecast.scenes.readers.gltf_document import Document, Json, extension
from gazecast.scenes.readers.gltf_materials import read_material
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.polygons import fan, strip
from gazecast.scenes.readers.surfaces import OPAQUE, displayed, undescribed
from gazecast.scenes.readers.transforms import affine, rotation

TRIANGLES, STRIP, FAN = 4, 5, 6


def read(path: Path) -> Model:
    document = Document(path)
    return Model(Scene(document).root(), "y", files=tuple(document.files))


class Scene:
    """Builds the graph of a document's default scene, reading each node, mesh and material once."""

    def __init__(self, document: Document) -> None:
        self._document = document
        nodes = document.json.get("nodes", [])
        self._parents = {child: index for index, node in enumerate(nodes) for child in node.get("children", [])}
        self._skinned: list[Node] = []
        self._triangle_count = 0
        self._node = cache(self._read_node)
        self._parts = cache(self._read_parts)
        self._ancestry = cache(self._read_ancestry)
        self._material = cache(lambda index: read_material(document, index))

    def root(self) -> Node:
        json = self._document.json
        if json.get("scenes"):
            tops = self._document.item("scenes", json.get("scene", 0)).get("nodes", [])
        else:
            tops = [index for index in range(len(json.get("nodes", []))) if index not in self._parents]
        children = [self._node(index) for index in tops]
        return Node(children=children + self._skinned)

    def _read_node(self, index: int) -> Node:
        source = self._document.item("nodes", index)
        if not extension(source, "KHR_node_visibility").get("visible", True):
            return Node()
        node = Node(self._name(source), _matrix(source), children=list(map(self._node, source.get("children", []))))
        if "mesh" not in source:
            return node
        parts = self._parts(source["mesh"], source.get("skin"), tuple(source.get("weights", [])))
        if instancing := extension(source, "EXT_mesh_gpu_instancing"):
            node.children.append(Node(matrix=self._instances(instancing["attributes"], parts), parts=parts))
        elif "skin" in source and self._has_joints(source["mesh"]):
            # Its joints alone place a skinned mesh, so it keeps its nodes' names and not their transforms.
            self._skinned.append(Node(self._ancestry(index)[0], parts=parts))
        else:
            node.parts = parts
        return node

    def _name(self, node: Json) -> str:
        mesh = self._document.item("meshes", node["mesh"]) if "mesh" in node else {}
        return str(node.get("name") or mesh.get("name") or "")

    def _read_ancestry(self, index: int) -> tuple[str, np.ndarray]:
        """A node's path of names, and its matrix to the scene."""
        path, outer = self._ancestry(self._parents[index]) if index in self._parents else ("", np.eye(4))
        source = self._document.item("nodes", index)
        return "/".join(filter(None, [path, self._name(source)])), outer @ _matrix(source)

    def _has_joints(self, mesh: int) -> bool:
        return any("JOINTS_0" in each["attributes"] for each in self._document.item("meshes", mesh)["primitives"])

    def _instances(self, attributes: Json, parts: list[Part]) -> np.ndarray:
        arrays = {
            name.lower(): self._document.array(attributes[name])
            for name in ("TRANSLATION", "ROTATION", "SCALE")
            if name in attributes
        }
        check_triangle_count(max(map(len, arrays.values()), default=1) * sum(len(part.triangles) for part in parts))
        return _matrix(arrays)

    def _read_parts(self, index: int, skin: int | None, weights: tuple[float, ...]) -> list[Part]:
        source = self._document.item("meshes", index)
        parts = []
        for primitive in source["primitives"]:
            attributes = primitive["attributes"]
            if primitive.get("mode", TRIANGLES) not in (TRIANGLES, STRIP, FAN) or "POSITION" not in attributes:
                continue
            if "material" in primitive:
                surface, uv_name = self._material(primitive["material"])
            else:
                surface, uv_name = replace(undescribed(has_vertex_colours="COLOR_0" in attributes), cutoff=OPAQUE), ""
            mesh = self._mesh(primitive, uv_name, weights or source.get("weights", ()))
            if skin is not None and "JOINTS_0" in attributes:
                mesh = self._posed(mesh, attributes, self._document.item("skins", skin))
            parts.append(mesh.part(surface))
        return parts

    def _mesh(self, primitive: Json, uv_name: str, weights: tuple[float, ...]) -> Mesh:
        array, attributes = self._document.array, primitive["attributes"]
        decoded = self._document.decompress(primitive)
        positions = array(attributes["POSITION"]).reshape(-1, 3)
        for target, weight in zip(primitive.get("targets", []), weights, strict=False):
            if weight and "POSITION" in target:
                positions = positions + float(weight) * array(target["POSITION"])
        triangles = self._triangles(primitive, len(positions)) if decoded is None else decoded
        self._triangle_count += len(triangles)
        check_triangle_count(self._triangle_count)

        def attribute(name: str, widths: tuple[int, ...]) -> Indexed | None:
            if name not in attributes:
                return None
            values = array(attributes[name])
            if values.shape[1] not in widths:
                raise Fault(f"its {name} has {values.shape[1]} values a vertex")
            return Indexed(displayed(values) if name == "COLOR_0" else values, triangles)

        return Mesh(
            Indexed(positions, triangles),
            attribute("NORMAL", (3,)),
            attribute(uv_name if uv_name in attributes else "TEXCOORD_0", (2,)),
            attribute("COLOR_0", (3, 4)),
        )

    def _triangles(self, primitive: Json, vertex_count: int) -> np.ndarray:
        mode = primitive.get("mode", TRIANGLES)
        indices = self._document.array(primitive["indices"])[:, 0] if "indices" in primitive else None
        count = vertex_count if indices is None else len(indices)
        check_triangle_count(self._triangle_count + (count // 3 if mode == TRIANGLES else count - 2))
        indices = np.arange(count, dtype=np.int32) if indices is None else indices.astype(np.int32)
        if mode != TRIANGLES:
            return indices[strip(count) if mode == STRIP else fan(count)]
        if count % 3:
            raise Fault(f"a mesh has {count:,} corners, which do not make whole triangles")
        return indices.reshape(-1, 3)

    def _posed(self, mesh: Mesh, attributes: Json, skin: Json) -> Mesh:
        array = self._document.array
        joints = np.array([self._ancestry(joint)[1] for joint in skin["joints"]])
        if "inverseBindMatrices" in skin:
            joints = joints @ array(skin["inverseBindMatrices"]).reshape(-1, 4, 4).swapaxes(1, 2)[: len(joints)]
        sets = [name.removeprefix("JOINTS_") for name in attributes if name.startswith("JOINTS_")]
        followed = np.hstack([array(attributes[f"JOINTS_{each}"]) for each in sets]).astype(np.int64)
        weights = np.hstack([array(attributes[f"WEIGHTS_{each}"]) for each in sets])
        pulls = np.nonzero(weights)
        return mesh.skinned(joints, pulls[0], followed[pulls], weights[pulls])


def _matrix(source: Json) -> np.ndarray:
    """A node's matrix, or a stack of them where the source holds arrays."""
    if "matrix" in source:
        return np.array(source["matrix"], np.float64).reshape(4, 4).T
    turn = rotation(source["rotation"]) if "rotation" in source else np.eye(3)
    scale = np.asarray(source.get("scale", (1, 1, 1)), np.float64)
    return affine(turn * scale[..., None, :], source.get("translation", (0, 0, 0)))
