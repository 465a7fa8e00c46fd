"""Chooses a file's reader, and is the boundary at which a malformed file becomes a `Fault`."""

import struct
import zlib
from importlib import import_module
from pathlib import Path
from typing import NamedTuple

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.model import Model


class Format(NamedTuple):
    """A kind of level file.

    Attributes:
        reader: the module whose `read` takes a path. It is imported on use, with its libraries.
        isolated: whether the reader's library can abort or hang, and so runs in a child process.
    """

    name: str
    reader: str
    isolated: bool = False


FORMATS = {
    ".gltf": Format("glTF", "gltf"),
    ".glb": Format("GLB", "gltf"),
    ".obj": Format("OBJ", "obj"),
    ".dae": Format("COLLADA", "collada"),
    ".fbx": Format("FBX", "fbx", isolated=True),
    ".flt": Format("OpenFlight", "openflight"),
    ".egg": Format("egg", "egg", isolated=True),
    ".egg.pz": Format("egg", "egg", isolated=True),
    ".bam": Format("bam", "bam", isolated=True),
    ".bam.pz": Format("bam", "bam", isolated=True),
    ".ply": Format("PLY", "ply"),
    ".stl": Format("STL", "stl"),
}
# What code raises when a file lacks a field, or has one of the wrong type or size.
MALFORMED = (LookupError, TypeError, ValueError, AttributeError, ArithmeticError, struct.error, zlib.error)


def format_of(path: Path) -> Format:
    """The format of a file that is there and has something in it."""
    if path.is_dir():
        raise Fault("it is a folder", "Name the level's file inside it")
    if not path.is_file():
        raise Fault("there is no such file", "Check the path")
    found = next((each for ending, each in FORMATS.items() if path.name.lower().endswith(ending)), None)
    if found is None:
        raise Fault("its extension is not that of a known format", f"Export it as one of {', '.join(FORMATS)}")
    with path.open("rb") as file:
        start = file.read(64)
    if not start:
        raise Fault("it is empty")
    if start.startswith(b"version https://git-lfs"):
        raise Fault("it is a Git LFS pointer and not the file itself", "Run `git lfs pull`")
    return found


def read_here(path: Path) -> Model:
    """Reads a file in this process."""
    found = format_of(path)
    reader = import_module(f"gazecast.scenes.readers.{found.reader}")
    try:
        return reader.read(path)
    except MALFORMED as error:
        detail = f"{type(error).__name__}: {error}"[:120]
        raise Fault(f"it is damaged or is not a valid {found.name} file ({detail})") from error
