"""Writes parts as binary glTF.

trimesh's exporter would keep only 8 bits of each linear vertex colour, which bands the dark ones, and drop wrap modes.
"""

import io
import json
import struct
from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
from PIL import Image

from gazecast.assets.parts import Material, Part

_COMPONENT_TYPES = {np.dtype("<u4"): 5125, np.dtype("<f4"): 5126}
_WRAP_MODES = {"repeat": 10497, "clamp": 33071, "mirror": 33648}
_LINEAR, _LINEAR_MIPMAP_LINEAR = 9729, 9987
_VERTEX_BUFFER, _INDEX_BUFFER = 34962, 34963


def glb_bytes(parts: Sequence[Part], origin: np.ndarray | None = None) -> bytes:
    """A Y-up GLB file of double-sided parts, with their textures and their tree of named nodes.

    Their positions count from `origin`, which keeps survey coordinates out of float32.
    """
    document = _Document()
    for part in parts:
        if len(part.triangles):
            document.add_part(part)
    if origin is not None:
        document.move_by(origin)
    return document.pack()


class _Document:
    def __init__(self) -> None:
        self._lists: dict[str, list[dict[str, Any]]] = defaultdict(list)
        self._binary = bytearray()
        self._roots: list[int] = []
        self._nodes: dict[str, int] = {}
        self._images: dict[int, int] = {}
        self._materials: dict[tuple[Material, bool], int] = {}

    def add_part(self, part: Part) -> None:
        attributes = {"POSITION": _y_up(part.positions)}
        if part.uvs is not None:
            attributes["TEXCOORD_0"] = part.uvs * [1, -1] + [0, 1]  # glTF counts from the top
        if part.colours is not None:
            attributes["COLOR_0"] = _linear(part.colours)
        triangles = part.triangles
        if part.normals is not None:
            normals = _y_up(part.normals)
            if not normals.any(axis=1).all():
                # glTF has no zero normals, so each triangle gets corners of its own that can carry its flat one.
                attributes = {name: values[triangles.ravel()] for name, values in attributes.items()}
                normals = _flat_where_zero(normals[triangles], _y_up(part.positions)[triangles])
                triangles = np.arange(triangles.size)
            attributes["NORMAL"] = normals / np.linalg.norm(normals, axis=1, keepdims=True)
        primitive = {
            "attributes": {name: self._accessor(values.astype("<f4")) for name, values in attributes.items()},
            "indices": self._accessor(triangles.astype("<u4").reshape(-1, 1)),
            "material": self._material(part),
        }
        node = self._lists["nodes"][self._node(part.node)]
        if "mesh" not in node:
            node["mesh"] = self._append("meshes", name=node["name"], primitives=[])
        self._lists["meshes"][node["mesh"]]["primitives"].append(primitive)

    def move_by(self, shift: np.ndarray) -> None:
        for root in self._roots:
            self._lists["nodes"][root]["translation"] = _y_up(shift[None])[0].tolist()

    def pack(self) -> bytes:
        tree: dict[str, Any] = {"asset": {"version": "2.0", "generator": "gazecast"}, **self._lists}
        chunks = b""
        if self._binary:
            tree |= {"scene": 0, "scenes": [{"nodes": self._roots}], "buffers": [{"byteLength": len(self._binary)}]}
            chunks = struct.pack("<I4s", len(self._binary), b"BIN") + self._binary
        text = json.dumps(tree, separators=(",", ":"), allow_nan=False).encode()
        text += b" " * (-len(text) % 4)
        chunks = struct.pack("<I4s", len(text), b"JSON") + text + chunks
        return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks

    def _append(self, kind: str, **fields: Any) -> int:
        self._lists[kind].append(fields)
        return len(self._lists[kind]) - 1

    def _view(self, data: bytes, **fields: int) -> int:
        view = self._append("bufferViews", buffer=0, byteOffset=len(self._binary), byteLength=len(data), **fields)
        self._binary += data + bytes(-len(data) % 4)
        return view

    def _accessor(self, values: np.ndarray) -> int:
        count, width = values.shape
        return self._append(
            "accessors",
            bufferView=self._view(values.tobytes(), target=_INDEX_BUFFER if width == 1 else _VERTEX_BUFFER),
            componentType=_COMPONENT_TYPES[values.dtype],
            count=count,
            type="SCALAR" if width == 1 else f"VEC{width}",
            min=values.min(axis=0).tolist(),
            max=values.max(axis=0).tolist(),
        )

    def _node(self, path: str) -> int:
        if path not in self._nodes:
            parent, _, name = path.rpartition("/")
            siblings = self._lists["nodes"][self._node(parent)].setdefault("children", []) if parent else self._roots
            self._nodes[path] = self._append("nodes", name=name)
            siblings.append(self._nodes[path])
        return self._nodes[path]

    def _material(self, part: Part) -> int:
        material = part.material
        key = material, material.colour[3] < 1 or (part.colours is not None and bool(part.colours[:, 3].min() < 1))
        if key not in self._materials:
            cut_out = key[1]
            surface = {"baseColorFactor": _linear(np.array(material.colour)).tolist(), "metallicFactor": 0}
            if material.texture is not None:
                cut_out |= bool(material.texture[..., 3].min() < 255)
                along_u, along_v = (_WRAP_MODES[wrap] for wrap in material.wrap)
                filters = {"magFilter": _LINEAR, "minFilter": _LINEAR_MIPMAP_LINEAR}
                sampler = self._append("samplers", wrapS=along_u, wrapT=along_v, **filters)
                texture = self._append("textures", source=self._image(material.texture), sampler=sampler)
                surface["baseColorTexture"] = {"index": texture}
            self._materials[key] = self._append(
                "materials",
                name=material.name,
                pbrMetallicRoughness=surface,
                alphaMode="MASK" if cut_out else "OPAQUE",
                doubleSided=True,
            )
        return self._materials[key]

    def _image(self, texture: np.ndarray) -> int:
        if id(texture) not in self._images:
            png = io.BytesIO()
            Image.fromarray(texture).save(png, "PNG", compress_level=1)
            self._images[id(texture)] = self._append(
                "images", bufferView=self._view(png.getvalue()), mimeType="image/png"
            )
        return self._images[id(texture)]


def _y_up(vectors: np.ndarray) -> np.ndarray:
    return vectors[:, [0, 2, 1]] * [1, 1, -1]


def _linear(rgba: np.ndarray) -> np.ndarray:
    rgba = np.clip(rgba, 0, 1)
    rgb = rgba[..., :3]
    return np.concatenate([np.where(rgb <= 0.04045, rgb / 12.92, ((rgb + 0.055) / 1.055) ** 2.4), rgba[..., 3:]], -1)


def _flat_where_zero(normals: np.ndarray, corners: np.ndarray) -> np.ndarray:
    flat = np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0])
    flat[~flat.any(axis=1)] = 0, 1, 0
    return np.where(normals.any(axis=2, keepdims=True), normals, flat[:, None]).reshape(-1, 3)
