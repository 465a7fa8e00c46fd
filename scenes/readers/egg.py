"""Reads Panda3D's egg files through its own parser."""

import re
from pathlib import Path, PureWindowsPath

from panda3d import core, egg

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.model import Model
from gazecast.scenes.readers.nodepath import EXACT_MATRIX, Graph
from gazecast.scenes.readers.panda_files import Session, unpacked
from gazecast.scenes.text import decode_text


def read(path: Path) -> Model:
    parser = Parser()
    data = parser.parse(path, None)
    system = data.get_coordinate_system()
    root = egg.load_egg_data(data, system)
    if root is None:
        raise Fault(f"Panda3D cannot build it ({_first_error(parser.session.messages())})")
    graph = Graph(parser.session.layers_of).node(root, core.RenderState.make_empty())
    graph.name = ""
    return Model(graph, "y" if system == core.CS_yup_right else "z", files=tuple(parser.files))


class Parser:
    """Parses an egg file and those that it includes, and readies them for Panda3D's loader."""

    def __init__(self) -> None:
        self.session = Session()
        self.files: list[Path] = []
        self._finder = Finder()
        self._picture_count = 0
        self._open: list[Path] = []

    def parse(self, path: Path, system: int | None) -> egg.EggData:
        """The file's data, converted to `system` if one is given."""
        if path in self._open:
            raise Fault(f"{path.name} includes itself")
        data = egg.EggData()
        text = decode_text(unpacked(path)).replace("\r\n", "\n").replace("\r", "\n")
        if not data.read(core.StringStream(text.encode())):
            raise Fault(f"{path.name if self._open else 'it'} is cut off or is not an egg file ({self._error()})")
        if system is None:
            system = core.CS_yup_right if data.get_coordinate_system() == core.CS_yup_right else core.CS_zup_right
        data.set_coordinate_system(system)
        self._open.append(path)
        self._ready(data, path, system)
        self._open.pop()
        return data

    def _error(self) -> str:
        return _first_error(self.session.messages())

    def _ready(self, parent: egg.EggGroupNode, path: Path, system: int) -> None:
        for child in parent.get_children():
            if isinstance(child, egg.EggTexture):
                self._stand_in(child, path)
            elif isinstance(child, egg.EggExternalReference):
                included = egg.EggGroup(child.get_name())
                included.steal_children(self.parse(self._included(child, path), system))
                parent.remove_child(child)
                parent.add_child(included)
            elif isinstance(child, egg.EggGroup):
                child.set_dart_type(egg.EggGroup.DT_none)  # A character's vertices are already in its rest pose.
                if child.has_transform():
                    exact = " ".join(repr(value) for row in child.get_transform3d() for value in row)
                    child.set_tag(EXACT_MATRIX, exact)
                self._ready(child, path, system)

    def _included(self, reference: egg.EggExternalReference, path: Path) -> Path:
        name = reference.get_filename().get_fullpath()
        found = next(
            filter(None, (self._finder.find(name + end, path) for end in ("", ".egg", ".pz", ".egg.pz"))), None
        )
        if found is None:
            raise Fault(f"it includes {name}, which is missing", "Put that file beside it")
        self.files.append(found)
        return found

    def _stand_in(self, texture: egg.EggTexture, path: Path) -> None:
        def replaced(file: core.Filename) -> core.Filename:
            self._picture_count += 1
            # In a folder of its own, since included files may use one name for different pictures.
            name = file.get_fullpath()
            place = f"/{self._picture_count}/{PureWindowsPath(name).name or 'unnamed'}"
            self.session.stand_in(place, name, path)
            return core.Filename(place)

        texture.set_filename(replaced(texture.get_filename()))
        if texture.has_alpha_filename():
            texture.set_alpha_filename(replaced(texture.get_alpha_filename()))


def _first_error(messages: str) -> str:
    place = re.search(r"at line (\d+)", messages)
    return f"it breaks at line {place[1]}" if place else messages.strip().partition("\n")[0][:200]
