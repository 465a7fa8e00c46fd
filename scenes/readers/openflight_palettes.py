"""The vertices, colours, materials and textures that an OpenFlight file's faces refer to."""

from functools import cache
from pathlib import Path, PureWindowsPath

import numpy as np

from gazecast.assets.parts import Wrap
from gazecast.scenes.readers.binary import values_at
from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.openflight_records import Op, Record
from gazecast.scenes.readers.surfaces import Picture, Surface, rgba

# For the four kinds of vertex, codes 68 to 71: where normal, UV and packed colour start, or 0 for none.
FIRST_VERTEX_CODE = 68
VERTEX_FIELDS = np.array([[0, 0, 32], [32, 0, 44], [32, 44, 52], [0, 32, 40]])
VERTEX_HAS_NO_COLOUR, VERTEX_COLOUR_IS_PACKED = 0x2000, 0x1000
# What a mesh's own vertices may hold, from the highest bit of its mask down, and the bytes of each.
POOL_FIELDS = (("position", 24), ("index", 4), ("packed", 4), ("normal", 12), *((f"uv{n}", 8) for n in range(8)))
WRAPS: dict[int, Wrap] = {0: "repeat", 1: "clamp", 4: "mirror"}

VERTEX_WIDTH = 11
"""A vertex is a row of position (3), normal (3), UV (2) and colour (3, NaN where it has none)."""


class Palettes:
    def __init__(self, header: Record, path: Path, finder: Finder) -> None:
        self._path, self._finder = path, finder
        self._textures = {each.value(204, "i"): each.text(4, 200) for each in header.extras if each.code == Op.TEXTURE}
        self._materials = {each.value(4, "i"): each for each in header.extras if each.code == Op.MATERIAL}
        colours, vertices = header.extra(Op.COLOUR_PALETTE), header.extra(Op.VERTEX_PALETTE)
        self._vertices = vertices.content if vertices else b""
        stored = colours.content[132 : 132 + 4096] if colours else b""
        self._colours = _unpacked(np.frombuffer(stored.ljust(4100, b"\xff"), ">u4"))
        self.surface = cache(self._read_surface)

    def colours(self, packed: np.ndarray, index: np.ndarray, is_packed: np.ndarray) -> np.ndarray:
        """(..., 3). An index is 128 times a palette entry plus a brightness; one past the palette is white."""
        indexed = self._colours[np.minimum(index >> 7, 1024)] * ((index & 127) / 127)[..., None]
        return np.where(is_packed[..., None], _unpacked(packed), indexed)

    def vertices(self, offsets: np.ndarray) -> np.ndarray:
        """The vertices at these byte offsets in the palette."""
        content = self._vertices
        kinds = values_at(content, offsets, ">i2") - FIRST_VERTEX_CODE
        if ((kinds < 0) | (kinds >= len(VERTEX_FIELDS))).any():
            raise Fault("a face has a vertex index that is out of range")
        normal, uv, colour = VERTEX_FIELDS[kinds].T
        rows = np.zeros((len(offsets), VERTEX_WIDTH))
        rows[:, :3] = _vectors(content, offsets + 8, ">f8", 3)
        rows[normal > 0, 3:6] = _vectors(content, (offsets + normal)[normal > 0], ">f4", 3)
        rows[uv > 0, 6:8] = _vectors(content, (offsets + uv)[uv > 0], ">f4", 2)
        flags = values_at(content, offsets + 6, ">u2")
        packed, index = _vectors(content, offsets + colour, ">u4", 2).T
        rows[:, 8:] = self.colours(packed, index, flags & VERTEX_COLOUR_IS_PACKED > 0)
        rows[flags & VERTEX_HAS_NO_COLOUR > 0, 8:] = np.nan
        return rows

    def pool(self, record: Record) -> np.ndarray:
        """The vertices that a mesh brings with it."""
        count, mask, content = record.value(4, "I"), record.value(8, "I"), record.content
        sizes = {name: size for bit, (name, size) in enumerate(POOL_FIELDS) if mask & (1 << 31 - bit)}
        stride = sum(sizes.values())
        if "position" not in sizes or 12 + count * stride > len(content):
            raise Fault("a mesh has fewer vertices than it declares")
        starts = dict(zip(sizes, np.cumsum([12, *sizes.values()])[:-1, None] + stride * np.arange(count), strict=True))
        rows = np.zeros((count, VERTEX_WIDTH))
        rows[:, :3], rows[:, 8:] = _vectors(content, starts["position"], ">f8", 3), np.nan
        if "normal" in starts:
            rows[:, 3:6] = _vectors(content, starts["normal"], ">f4", 3)
        if "uv0" in starts:
            rows[:, 6:8] = _vectors(content, starts["uv0"], ">f4", 2)
        for name in starts.keys() & {"packed", "index"}:
            stored = values_at(content, starts[name], ">u4")
            rows[:, 8:] = self.colours(stored, stored & 0xFFFFFF, np.array(name == "packed"))
        return rows

    def _read_surface(self, texture: int, material: int, transparency: int, tinted: int) -> Surface:
        record, name = self._materials.get(material), self._textures.get(texture)
        diffuse = [record.value(offset, "f") for offset in (36, 40, 44, 76)] if record else [1, 1, 1, 1]
        return Surface(
            PureWindowsPath(name).stem if name else record.text(8, 12) if record else "",
            rgba(diffuse if tinted else (1, 1, 1), diffuse[3] * (1 - transparency / 65535)),
            wrap=self._wrap(name) if name else ("repeat", "repeat"),
            picture=Picture(name, self._path) if name else None,
        )

    def _wrap(self, name: str) -> tuple[Wrap, Wrap]:
        """From the attribute file beside the picture: one mode for both directions, then one for each."""
        found = self._finder.find(f"{name}.attr", self._path)
        both, *each = np.frombuffer((found.read_bytes() if found else b"").ljust(48, b"\0"), ">i4", 3, 36).tolist()
        along, across = (WRAPS.get(mode) or WRAPS.get(both, "repeat") for mode in each)
        return along, across


def _vectors(content: bytes, offsets: np.ndarray, kind: str, width: int) -> np.ndarray:
    return values_at(content, offsets[:, None] + np.dtype(kind).itemsize * np.arange(width), kind)


def _unpacked(abgr: np.ndarray) -> np.ndarray:
    return (abgr[..., None] >> np.array([0, 8, 16]) & 255) / 255
