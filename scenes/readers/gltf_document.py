"""A glTF or GLB file's JSON, and the arrays and bytes that it points to."""

import base64
import json
import struct
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import unquote_to_bytes

import numpy as np

from gazecast.scenes.readers.faults import TRIANGLE_LIMIT, Fault
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.surfaces import Picture
from gazecast.scenes.text import decode_text

Json = dict[str, Any]

COMPONENTS = {5120: "i1", 5121: "u1", 5122: "<i2", 5123: "<u2", 5124: "<i4", 5125: "<u4", 5126: "<f4", 5130: "<f8"}
WIDTHS = {"SCALAR": 1, "VEC2": 2, "VEC3": 3, "VEC4": 4, "MAT4": 16}
SUPPORTED = (
    "EXT_mesh_gpu_instancing",
    "EXT_texture_avif",
    "EXT_texture_webp",
    "KHR_draco_mesh_compression",
    "KHR_mesh_quantization",
    "KHR_node_visibility",
    "KHR_texture_transform",
    "MSFT_lod",
    "MSFT_texture_dds",
    # These two families change how a surface is lit, and neither its shape nor its base colour.
    "KHR_lights_",
    "KHR_materials_",
)
REMEDIES = {
    "EXT_meshopt_compression": "Export it without meshopt compression, or run `npx gltfpack -kn -km -i IN -o OUT.glb`",
    "KHR_meshopt_compression": "Export it without meshopt compression, or run `npx gltfpack -kn -km -i IN -o OUT.glb`",
    "KHR_texture_basisu": "Export it with PNG, JPEG or WebP textures",
}


class Document:
    """Reads buffers when they are first needed, and lists in `files` those that lie outside the file."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.files: list[Path] = []
        content = path.read_bytes()
        text, self._chunk = _chunks(content) if content.startswith(b"glTF") else (content, None)
        self._buffers: dict[int, memoryview] = {}
        self._decoded: dict[int, np.ndarray] = {}
        self.picture = cache(self._read_picture)
        try:
            self.json: Json = json.loads(decode_text(text))
        except json.JSONDecodeError as error:
            raise Fault(f"it is cut off or is not glTF (the JSON breaks at line {error.lineno})") from error
        version = str(self.json["asset"].get("version", "1"))
        if not version.startswith("2"):
            raise Fault(f"it is glTF {version}", "Export it as glTF 2.0")
        for extension in self.json.get("extensionsRequired", []):
            if not extension.startswith(SUPPORTED):
                remedy = REMEDIES.get(extension, "Export it without that extension")
                raise Fault(f"it requires the glTF extension {extension}, which is not supported", remedy)

    def item(self, kind: str, index: int) -> Json:
        items = self.json.get(kind, [])
        if not 0 <= index < len(items):
            raise Fault(f"it refers to number {index} of its {kind}, which is out of range")
        return items[index]

    def array(self, index: int) -> np.ndarray:
        """(count, width): an accessor's values, as floats where it is normalised."""
        accessor = self.item("accessors", index)
        shape = accessor["count"], WIDTHS[accessor["type"]]
        if shape[0] > 3 * TRIANGLE_LIMIT:
            raise Fault(f"it has a mesh past the limit of {TRIANGLE_LIMIT:,} triangles", "Export a simpler version")
        kind = np.dtype(COMPONENTS[accessor["componentType"]])
        if index in self._decoded:
            values = self._decoded[index].astype(kind, copy=False).reshape(-1, shape[1])
        else:
            values = self._strided(accessor, kind, shape) if "bufferView" in accessor else np.zeros(shape, kind)
        if sparse := accessor.get("sparse"):
            row_kind = np.dtype(COMPONENTS[sparse["indices"]["componentType"]])
            rows = self._strided(sparse["indices"], row_kind, (sparse["count"], 1))[:, 0]
            values = values.copy()
            values[rows] = self._strided(sparse["values"], kind, (sparse["count"], shape[1]))
        if accessor.get("normalized") and kind.kind in "iu":
            return np.maximum(values / np.iinfo(kind).max, -1)
        return values

    def decompress(self, primitive: Json) -> np.ndarray | None:
        """If Draco holds a primitive, returns its corners, and lets `array` read its attributes until the next call."""
        self._decoded = {}
        if not (draco := extension(primitive, "KHR_draco_mesh_compression")):
            return None
        import DracoPy

        try:
            mesh = DracoPy.decode(bytes(self._view(draco["bufferView"])))
        except DracoPy.FileTypeException as error:
            raise Fault("one of its Draco meshes is damaged") from error
        for name, number in draco["attributes"].items():
            self._decoded[primitive["attributes"][name]] = mesh.get_attribute_by_unique_id(number)["data"]
        return mesh.faces.astype(np.int32)

    def _view(self, index: int) -> memoryview:
        view = self.item("bufferViews", index)
        start, length = view.get("byteOffset", 0), view["byteLength"]
        content = self._buffer(view["buffer"])[start : start + length]
        if len(content) != length:
            name = self.item("buffers", view["buffer"]).get("uri", "data:")
            raise Fault(f"its {'data' if name.startswith('data:') else f'buffer {name}'} is cut off")
        return content

    def _read_picture(self, index: int) -> Picture:
        image = self.item("images", index)
        name = str(image.get("name") or f"image {index}")
        if "bufferView" in image:
            return Picture(name, content=bytes(self._view(image["bufferView"])))
        uri = image.get("uri", "data:,")
        return Picture(name, content=_inline_bytes(uri)) if uri.startswith("data:") else Picture(uri, self.path)

    def _strided(self, place: Json, kind: np.dtype, shape: tuple[int, int]) -> np.ndarray:
        content, start, row = self._view(place["bufferView"]), place.get("byteOffset", 0), shape[1] * kind.itemsize
        stride = self.item("bufferViews", place["bufferView"]).get("byteStride") or row
        if start + stride * (shape[0] - 1) + row > len(content):
            raise Fault("an accessor runs past the end of its data")
        return np.ndarray(shape, kind, content, start, (stride, kind.itemsize))

    def _buffer(self, index: int) -> memoryview:
        if index not in self._buffers:
            uri = self.item("buffers", index).get("uri")
            if uri is None:
                if self._chunk is None:
                    raise Fault("its binary data is missing")
                self._buffers[index] = self._chunk
            elif uri.startswith("data:"):
                self._buffers[index] = memoryview(_inline_bytes(uri))
            elif found := Finder().find(uri, self.path):
                self.files.append(found)
                self._buffers[index] = memoryview(found.read_bytes())
            else:
                raise Fault(f"its buffer {uri} is missing", "Put that file beside it")
        return self._buffers[index]


def extension(owner: Json, name: str) -> Json:
    return (owner.get("extensions") or {}).get(name, {})


def _inline_bytes(uri: str) -> bytes:
    header, _, payload = uri.partition(",")
    return base64.b64decode(payload + "==") if header.endswith("base64") else unquote_to_bytes(payload)


def _chunks(content: bytes) -> tuple[bytes, memoryview | None]:
    version, length, text_length = struct.unpack_from("<3I", content, 4)
    if version != 2:
        raise Fault(f"it is GLB version {version}", "Export it as glTF 2.0")
    if len(content) < length:
        raise Fault(f"it is cut off after {len(content):,} of {length:,} bytes")
    rest = memoryview(content)[20 + text_length :]
    return content[20 : 20 + text_length].rstrip(b"\0"), rest[8:] if rest[4:8] == b"BIN\0" else None
