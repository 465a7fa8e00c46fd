"""Reads a Panda3D scene graph, without changing it or any setting."""

import numpy as np
from panda3d import core

from gazecast.assets.parts import Part
from gazecast.scenes.readers.faults import Fault
from gazecast.scenes.readers.mesh import Indexed, Mesh
from gazecast.scenes.readers.model import Model, Node
from gazecast.scenes.readers.nodepath_materials import Layers, LayersOf, Look, layers_in_memory, read_state

EXACT_MATRIX = "gazecast-matrix"
"""A tag that holds a node's transform in doubles, since Panda3D's own is float32."""

COMPONENTS = {
    core.Geom.NT_float32: "f4",
    core.Geom.NT_float64: "f8",
    core.Geom.NT_uint8: "u1",
    core.Geom.NT_uint16: "u2",
    core.Geom.NT_uint32: "u4",
    core.Geom.NT_int8: "i1",
    core.Geom.NT_int16: "i2",
    core.Geom.NT_int32: "i4",
}
CAMERAS = core.PandaNode.get_all_camera_mask()
REPEAT_TAG = "gazecast-repeat"
"""Marks a node that only draws the other side of triangles that are there already."""


def read_live(source: core.NodePath) -> Model:
    """A node of a running program, where and as that program shows it."""
    if not isinstance(source, core.NodePath) or source.is_empty():
        raise Fault("it is neither a path nor a NodePath with a node in it", "Pass the level's file or its node")
    above = source.get_parent() if source.has_parent() else core.NodePath("")
    root = Graph(layers_in_memory).node(source.node(), above.get_net_state())
    placed = np.array(above.get_net_transform().get_mat(), np.float64).T @ root.matrix
    return Model(Node(root.name, placed, root.parts, root.children), "z")


class Graph:
    """Converts nodes. One that is instanced under the same state is read once."""

    def __init__(self, layers_of: LayersOf) -> None:
        # Keyed by address, since every call into Panda3D makes a new Python object. The values keep the keys alive.
        self._nodes: dict[tuple[int, int], tuple[Node, object]] = {}
        self._looks: dict[int, tuple[Look, object]] = {}
        self._layers: dict[int, tuple[Layers | None, object]] = {}
        self._read_layers = layers_of

    def node(self, source: core.PandaNode, inherited: core.RenderState) -> Node:
        key = source.this, inherited.this
        if key not in self._nodes:
            self._nodes[key] = self._read(source, inherited.compose(source.get_state())), (source, inherited)
        return self._nodes[key][0]

    def _look(self, state: core.RenderState) -> Look:
        if state.this not in self._looks:
            self._looks[state.this] = read_state(state, self._layers_of), state
        return self._looks[state.this][0]

    def _layers_of(self, texture: core.Texture) -> Layers | None:
        if texture.this not in self._layers:
            self._layers[texture.this] = self._read_layers(texture), texture
        return self._layers[texture.this][0]

    def _read(self, source: core.PandaNode, state: core.RenderState) -> Node:
        node = Node(source.name, _matrix(source))
        if isinstance(source, core.GeomNode):
            for geom, own in zip(source.get_geoms(), source.get_geom_states(), strict=True):
                if geom.get_primitive_type() == core.Geom.PT_polygons:
                    node.parts.append(self._part(geom, state.compose(own)))
        node.children = [self.node(child, state) for child in _drawn_children(source)]
        return node

    def _part(self, geom: core.Geom, state: core.RenderState) -> Part:
        look = self._look(state)
        vertices = geom.get_animated_vertex_data(True)
        triangles = np.concatenate([np.empty((0, 3), np.int64), *map(_triangles, geom.get_primitives())])

        def attribute(name: str | None, width: int) -> Indexed | None:
            values = _column(vertices, name) if name else None
            if values is None:
                return None
            padding = np.full((len(values), max(width - values.shape[1], 0)), name == "color", values.dtype)
            return Indexed(np.hstack([values[:, :width], padding]), triangles)

        positions = attribute("vertex", 3)
        if positions is None:
            return Part("", np.empty((0, 3)), triangles[:0], look.surface)
        colours = attribute("color" if look.shows_vertex_colours else None, 4)
        return Mesh(positions, attribute("normal", 3), attribute(look.uv_name, 2), colours).part(look.surface)


def _matrix(node: core.PandaNode) -> np.ndarray:
    if node.has_tag(EXACT_MATRIX):
        return np.array(node.get_tag(EXACT_MATRIX).split(), np.float64).reshape(4, 4).T
    transform = node.get_transform()
    return np.zeros((4, 4)) if transform.is_invalid() else np.array(transform.get_mat(), np.float64).T


def _drawn_children(node: core.PandaNode) -> list[core.PandaNode]:
    children = list(node.get_children())
    if isinstance(node, core.LODNode):
        ranges = [(node.get_out(index), node.get_in(index)) for index in range(node.get_num_switches())]
        nearest = min((near for near, _ in ranges), default=0)
        children = [child for child, (near, _) in zip(children, ranges, strict=False) if near == nearest]
    elif isinstance(node, core.SequenceNode):
        children = children[:1]
    elif isinstance(node, core.SwitchNode):
        children = children[node.get_visible_child() :][:1]
    return [child for child in children if not (_hidden(child) or child.has_tag(REPEAT_TAG))]


def _hidden(node: core.PandaNode) -> bool:
    """From every camera. Hiding from one, such as a shadow's, leaves a node in the level."""
    return node.is_overall_hidden() or node.get_draw_control_mask() & ~node.get_draw_show_mask() & CAMERAS == CAMERAS


def _triangles(primitive: core.GeomPrimitive) -> np.ndarray:
    separate = primitive.decompose()
    if separate.is_indexed():
        indices = np.frombuffer(separate.get_vertices().get_handle().get_data(), COMPONENTS[separate.get_index_type()])
    else:
        indices = separate.get_first_vertex() + np.arange(separate.get_num_vertices())
    size = separate.get_num_vertices_per_primitive()
    rows = indices[: len(indices) // size * size].reshape(-1, size)
    return rows[:, ::2] if size == 6 else rows[:, :3]  # Triangles with adjacency have a neighbour between corners.


def _column(vertices: core.GeomVertexData, name: str) -> np.ndarray | None:
    layout = vertices.get_format()
    column = layout.get_column(name)
    if column is None or not vertices.get_num_rows():
        return None
    array = vertices.get_array(layout.get_array_with(name))
    stored = column.get_numeric_type()
    packed = stored in (core.Geom.NT_packed_dabc, core.Geom.NT_packed_dcba)
    kind, width = (np.dtype("u1"), 4) if packed else (np.dtype(COMPONENTS[stored]), column.get_num_components())
    strides = array.get_array_format().get_stride(), kind.itemsize
    values = np.ndarray((array.get_num_rows(), width), kind, array.get_handle().get_data(), column.get_start(), strides)
    if stored == core.Geom.NT_packed_dabc:
        values = values[:, [2, 1, 0, 3]]
    return values / np.iinfo(kind).max if name == "color" and kind.kind != "f" else values
