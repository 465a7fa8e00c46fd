"""The records of an OpenFlight file, as a tree."""

import struct
from dataclasses import dataclass, field
from enum import IntEnum
from typing import Any

from gazecast.scenes.readers.faults import Fault


class Op(IntEnum):
    HEADER = 1
    GROUP = 2
    OBJECT = 4
    FACE = 5
    PUSH = 10
    POP = 11
    DEGREE_OF_FREEDOM = 14
    PUSH_SUBFACE = 19
    POP_SUBFACE = 20
    PUSH_EXTENSION = 21
    POP_EXTENSION = 22
    CONTINUATION = 23
    COLOUR_PALETTE = 32
    LONG_NAME = 33
    MATRIX = 49
    PARTITION = 55
    REPLICATE = 60
    INSTANCE = 61
    DEFINITION = 62
    EXTERNAL = 63
    TEXTURE = 64
    VERTEX_PALETTE = 67
    VERTEX_LIST = 72
    LEVEL_OF_DETAIL = 73
    MESH = 84
    VERTEX_POOL = 85
    MESH_PRIMITIVE = 86
    MORPH_VERTEX_LIST = 89
    SWITCH = 96
    MATERIAL = 113
    PUSH_ATTRIBUTE = 122
    POP_ATTRIBUTE = 123


# Road, sound, text, clip, extension, light, curve and CAT nodes: nothing is drawn of them, but they may have children.
OTHER_NODES = {87, 91, 92, 95, 98, 100, 101, 111, 115, 126, 127, 130, 131}
NODES = {
    *OTHER_NODES,
    *(Op.GROUP, Op.OBJECT, Op.FACE, Op.MESH, Op.MESH_PRIMITIVE, Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST, Op.SWITCH),
    *(Op.DEGREE_OF_FREEDOM, Op.PARTITION, Op.INSTANCE, Op.DEFINITION, Op.EXTERNAL, Op.LEVEL_OF_DETAIL),
}
NESTING = {Op.PUSH: 1, Op.PUSH_SUBFACE: 1, Op.POP: -1, Op.POP_SUBFACE: -1}
ASIDES = {Op.PUSH_EXTENSION: 1, Op.PUSH_ATTRIBUTE: 1, Op.POP_EXTENSION: -1, Op.POP_ATTRIBUTE: -1}
START = struct.Struct(">HH")


@dataclass(slots=True, eq=False)
class Record:
    """`content` includes the four bytes of code and length, so that offsets are those of the specification."""

    code: int
    content: bytes
    extras: list["Record"] = field(default_factory=list)
    children: list["Record"] = field(default_factory=list)

    def value(self, offset: int, kind: str) -> Any:
        return struct.unpack_from(f">{kind}", self.content, offset)[0]

    def text(self, offset: int, length: int | None = None) -> str:
        return self.content[offset:][:length].partition(b"\0")[0].decode("cp1252", "replace")

    def extra(self, code: int) -> "Record | None":
        return next((each for each in self.extras if each.code == code), None)


def read_tree(content: bytes) -> Record:
    """The header, with the palettes as its extras. The vertex palette is one record that holds all its vertices."""
    if len(content) < 64 or START.unpack_from(content)[0] != Op.HEADER:
        raise Fault("it is not an OpenFlight file")
    offset = START.unpack_from(content)[1]
    header = node = last = Record(Op.HEADER, content[:offset])
    parents: list[Record] = []
    aside = 0
    while offset + START.size <= len(content):
        code, length = START.unpack_from(content, offset)
        if (code, length) == (0x0B00, 0x0400):  # Creator 2.5 wrote its last pop in the wrong byte order.
            code, length = Op.POP, START.size
        if code == Op.VERTEX_PALETTE:
            length = int.from_bytes(content[offset + 4 : offset + 8])
        if length < START.size:
            break
        own, offset = content[offset : offset + length], offset + length
        if aside or code in ASIDES:
            aside += ASIDES.get(code, 0)
        elif code in NESTING:
            if NESTING[code] > 0:
                parents.append(node)
            elif parents:
                node = parents.pop()
        elif code == Op.CONTINUATION:
            last.content += own[START.size :]
        elif code in NODES:
            node = last = Record(code, own)
            (parents[-1] if parents else header).children.append(node)
        else:
            last = Record(code, own)
            (header if code in (Op.TEXTURE, Op.MATERIAL) else node).extras.append(last)
    if parents or aside or offset > len(content) or content[offset:].strip(b"\0"):
        raise Fault("it is cut off or damaged")
    return header
