"""Reads Panda3D's bam files through its own reader."""

import re
import struct
from pathlib import Path

from panda3d import core

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.model import Model
from gazecast.scenes.readers.nodepath import Graph
from gazecast.scenes.readers.panda_files import Session, unpacked

MAGIC = b"pbj\0\n\r"
PUSH, POP = 0, 1
FIRST_NESTED_VERSION = 21
UNREAD = re.compile(r"(?:couldn't read(?: \(alpha\))?:|Could not find) (.+)")


def read(path: Path) -> Model:
    content = unpacked(path)
    _check_whole(content)
    session = Session()
    tried: set[str] = set()
    while True:  # Only the log names the textures, and an alpha file only once its picture has been found.
        stream, reader = core.StringStream(content), core.BamFile()
        root = reader.read_node() if reader.open_read(stream, "") else None
        messages = session.messages()
        if root is None or ":bam(error)" in messages:
            reason = " ".join(messages.partition("): ")[2].split())[:200] or "it holds no model"
            raise Fault(f"Panda3D {core.PandaSystem.get_version_string()} cannot read it ({reason})")
        names = set(UNREAD.findall(messages)) - tried
        if not names:
            return Model(Graph(session.layers_of).node(root, core.RenderState.make_empty()), "z")
        for name in names:
            session.stand_in(name, name, path)
        tried |= names


def _check_whole(content: bytes) -> None:
    """Walks the records and their nesting, because Panda3D waits for ever for the rest of a cut-off file."""
    if not content.startswith(MAGIC):
        raise Fault("it is not a bam file")
    nested = int.from_bytes(content[12:14], "little") >= FIRST_NESTED_VERSION
    offset, records, depth = len(MAGIC), 0, 0
    while offset + 4 < len(content):
        length, code = struct.unpack_from("<IB", content, offset)
        if nested and records:  # The first record is the header.
            depth += {PUSH: 1, POP: -1}.get(code, 0)
        offset, records = offset + 4 + length, records + 1
    if offset != len(content) or depth or records < 2:
        raise Fault("it is cut off")
