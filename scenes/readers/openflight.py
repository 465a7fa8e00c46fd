"""Reads OpenFlight 15 and 16. Panda3D's converter skips mesh records and draws every state of a switch."""

from pathlib import Path

import numpy as np

from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.lookup import Finder
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.openflight_faces import face_parts, mesh_parts
from gazecast.scenes.readers.openflight_palettes import Palettes
from gazecast.scenes.readers.openflight_records import Op, Record, read_tree
from gazecast.scenes.readers.transforms import affine

METRES_PER_UNIT = {0: 1.0, 1: 1000.0, 4: 0.3048, 5: 0.0254, 8: 1852.0}
FIRST_REVISION = 1500


def read(path: Path) -> Model:
    opened: dict[Path, Database] = {}
    database = Database(path, Finder(), opened)
    return Model(database.root, "z", database.metres_per_unit, tuple(opened))


class Database:
    """One file's graph. `opened` collects the files that it includes, so that each is read once."""

    def __init__(self, path: Path, finder: Finder, opened: dict[Path, "Database"], within: tuple[Path, ...] = ()):
        self._path, self._finder, self._opened, self._within = path, finder, opened, (*within, path.resolve())
        header = read_tree(path.read_bytes())
        if (revision := header.value(12, "i")) < FIRST_REVISION:
            raise Fault(f"it is OpenFlight revision {revision}", "Save it as version 15 or later")
        self.metres_per_unit = METRES_PER_UNIT.get(header.value(62, "b"), 1.0)
        self._palettes = Palettes(header, path, finder)
        self._definitions: dict[int, Node] = {}
        self.root = self._filled(Node(), header.children)

    def _node(self, record: Record) -> Node:
        node = Node(_name(record), _matrices(record))
        if record.code == Op.INSTANCE:
            node.children.append(self._definition(record))
        elif record.code == Op.EXTERNAL:
            node.children.append(self._external(record))
        elif record.code == Op.MESH:
            node.parts += mesh_parts(record, self._palettes)
        elif record.code == Op.FACE:
            node.parts += face_parts([record], self._palettes)
        return self._filled(node, _drawn_children(record))

    def _definition(self, record: Record) -> Node:
        """An instance may come before its definition, which then fills in the same node."""
        return self._definitions.setdefault(record.value(6, "h"), Node())

    def _filled(self, node: Node, records: list[Record]) -> Node:
        faces = []
        waiting = _finest(records)[::-1]
        while waiting:
            record = waiting.pop()
            if record.code == Op.FACE and not record.extra(Op.MATRIX):
                faces.append(record)
                waiting += [child for child in record.children if child.code == Op.FACE]  # Markings on the face.
            elif record.code == Op.DEFINITION:
                self._definition(record).children.append(self._node(record))
            elif record.code not in (Op.VERTEX_LIST, Op.MORPH_VERTEX_LIST, Op.MESH_PRIMITIVE):
                node.children.append(self._node(record))
        if faces:
            node.parts += face_parts(faces, self._palettes)
        return node

    def _external(self, record: Record) -> Node:
        name, _, wanted = record.text(4, 200).removesuffix(">").partition("<")
        path = self._finder.find(name, self._path)
        if path is None:
            raise Fault(f"it includes {name}, which is missing", "Put that file beside it")
        if path in self._within:
            raise Fault(f"{name} includes itself")
        if path not in self._opened:
            try:
                self._opened[path] = Database(path, self._finder, self._opened, self._within)
            except Fault as fault:
                raise Fault(f"it includes {name}, and {fault.args[0]}", fault.args[1]) from fault
        included = self._opened[path]
        root = _named(included.root, wanted) if wanted else included.root
        if root is None:
            raise Fault(f"it includes the node {wanted!r} of {name}, which has no such node")
        return Node(path.stem, affine(np.eye(3) * included.metres_per_unit / self.metres_per_unit), children=[root])


def _named(node: Node, name: str) -> Node | None:
    return node if node.name == name else next(filter(None, (_named(child, name) for child in node.children)), None)


def _name(record: Record) -> str:
    if long_name := record.extra(Op.LONG_NAME):
        return long_name.text(4)
    return "" if record.code in (Op.INSTANCE, Op.DEFINITION, Op.EXTERNAL) else record.text(4, 8)


def _matrices(record: Record) -> np.ndarray:
    """A replicated node has its matrix applied once more for each copy."""
    stored, replicate = record.extra(Op.MATRIX), record.extra(Op.REPLICATE)
    if stored is None:
        return np.eye(4)
    matrix = np.frombuffer(stored.content, ">f4", 16, 4).astype(np.float64).reshape(4, 4).T
    copies = 1 + max(replicate.value(4, "h"), 0) if replicate else 1
    return np.array([np.linalg.matrix_power(matrix, power + 1) for power in range(copies)])


def _drawn_children(record: Record) -> list[Record]:
    if record.code == Op.SWITCH:
        current, mask_count, words = (record.value(offset, "i") for offset in (16, 20, 24))
        if not 0 <= current < mask_count:
            return record.children[:1]
        mask = np.frombuffer(record.content, ">u4", words, 28 + 4 * words * current).tolist()
        return [child for i, child in enumerate(record.children[: 32 * words]) if mask[i // 32] >> i % 32 & 1]
    animated = record.code == Op.GROUP and record.value(16, "I") & (1 << 30)
    return record.children[:1] if animated else record.children


def _finest(siblings: list[Record]) -> list[Record]:
    """Without the levels of detail that switch out before the eye comes close."""
    nearest = {each: each.value(24, "d") for each in siblings if each.code == Op.LEVEL_OF_DETAIL}
    closest = min(nearest.values(), default=0)
    return [each for each in siblings if nearest.get(each, closest) <= closest]
