"""What the readers of Panda3D's own files share. They change its settings, so they run only in a child process."""

import io
import zlib
from pathlib import Path

from panda3d import core
from PIL import Image

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.nodepath_materials import Layers, layers_in_memory
from gazecast.scenes.readers.surfaces import Picture

SETTINGS = """
model-cache-dir
coordinate-system zup-right
notify-level warning
vertices-float64 true
textures-power-2 none
egg-flatten false
egg-unify false
egg-mesh false
egg-emulate-bface false
egg-suppress-hidden true
egg-max-vertices 1000000000
egg-max-indices 1000000000
"""
WORKING_FOLDER = "/level" * 16
"""Deep enough for any name that starts by climbing out of it."""


class Session:
    """Panda3D set up for reading, with its log captured and an empty disk in memory in place of the real one.

    Panda3D drops a texture that it cannot find, name and all. So it is given a blank stand-in for each,
    and the real pictures are looked for and decoded like those of any other format.
    """

    def __init__(self) -> None:
        core.load_prc_file_data("gazecast", SETTINGS)
        self._log = core.StringStream()
        core.Notify.ptr().set_ostream_ptr(self._log, False)
        self._disk = core.VirtualFileSystem.get_global_ptr()
        self._disk.unmount_all()
        self._disk.mount(core.VirtualFileMountRamdisk(), "/", 0)
        self._disk.make_directory_full(WORKING_FOLDER)
        self._disk.chdir(WORKING_FOLDER)
        core.get_model_path().clear_local_value()
        core.get_model_path().prepend_directory(WORKING_FOLDER)
        self._finder = Finder()
        self._stand_ins: dict[str, Picture] = {}

    def messages(self) -> str:
        """What Panda3D has logged since the last call."""
        text = self._log.get_data().decode(errors="replace")
        self._log.clear_data()
        return text

    def stand_in(self, place: str, name: str, named_by: Path) -> None:
        """Puts a file at `place` for the picture that `named_by` calls `name`."""
        file = _absolute(core.Filename(place))
        self._disk.make_directory_full(file.get_dirname())
        kind = Path(place.removesuffix(".pz")).suffix
        if kind == ".txo" and (found := self._finder.find(name, named_by)):  # Only Panda3D reads these.
            self._disk.write_file(file, unpacked(found), True)
            return
        if kind == ".txo":
            blank = core.Texture()
            blank.load(core.PNMImage(1, 1, 4))
            blank.write(file)
        else:
            content = io.BytesIO()
            Image.new("RGBA", (1, 1), (0, 0, 0, 128)).save(content, "DDS" if kind == ".dds" else "PNG")
            self._disk.write_file(file, content.getvalue(), True)
        self._stand_ins[file.get_fullpath()] = Picture(name, named_by)

    def layers_of(self, texture: core.Texture) -> Layers | None:
        picture, mask = (
            self._stand_ins.get(_absolute(file).get_fullpath()) if file else None
            for file in (texture.get_fullpath(), texture.get_alpha_fullpath())
        )
        return Layers(picture, mask) if picture else layers_in_memory(texture)


def _absolute(file: core.Filename) -> core.Filename:
    file = core.Filename(file)
    file.make_absolute(WORKING_FOLDER)
    return file


def unpacked(path: Path) -> bytes:
    """The file's bytes. Panda3D's own decompression does not notice a cut."""
    content = path.read_bytes()
    if path.suffix.lower() != ".pz":
        return content
    try:
        return zlib.decompress(content, wbits=zlib.MAX_WBITS | 32)
    except zlib.error as error:
        raise Fault("it is cut off, or was not compressed by pzip") from error
