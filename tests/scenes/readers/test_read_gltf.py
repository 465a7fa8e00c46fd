import base64
import json
import struct

import DracoPy
import numpy as np
import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from scipy.spatial.transform import Rotation

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level

CORNERS = np.array([[0, 0, 0], [2, 0, 0], [2, 2, 0], [0, 2, 0]], "f4")
UVS = np.array([[0, 1], [1, 1], [1, 0], [0, 0]], "f4")
COMPONENTS = {"uint8": 5121, "int16": 5122, "uint16": 5123, "float32": 5126}


class Gltf(dict):
    """A wall two metres square, to be changed by each test."""

    def __init__(self, write):
        super().__init__(asset={"version": "2.0"}, accessors=[], bufferViews=[], scenes=[{"nodes": [0]}])
        self.write, self.binary = write, b""
        self.attributes = {"POSITION": self.accessor(CORNERS), "TEXCOORD_0": self.accessor(UVS)}
        self.primitive = {"attributes": self.attributes, "indices": self.accessor(np.uint8([0, 1, 2, 0, 2, 3]))}
        self.node = {"name": "wall", "mesh": 0}
        self.update(meshes=[{"primitives": [self.primitive]}], nodes=[self.node])

    def view(self, content, **fields):
        self["bufferViews"].append({"buffer": 0, "byteOffset": len(self.binary), "byteLength": len(content), **fields})
        self.binary += content + b"\0" * (-len(content) % 4)
        return len(self["bufferViews"]) - 1

    def accessor(self, values, **fields):
        kind = {1: "SCALAR", 2: "VEC2", 3: "VEC3", 4: "VEC4", 16: "MAT4"}[values[0].size]
        described = {"componentType": COMPONENTS[values.dtype.name], "count": len(values), "type": kind}
        self["accessors"].append({"bufferView": self.view(values.tobytes()), **described, **fields})
        return len(self["accessors"]) - 1

    def paint(self, pixels=None, use=(), factor=(1, 1, 1, 1), **fields):
        base = {"baseColorFactor": factor}
        if pixels is not None:
            image = {"bufferView": self.view(self.write("flag.png", pixels).read_bytes())}
            self.update(images=[image], textures=[{"source": 0}])
            base["baseColorTexture"] = {"index": 0, **dict(use)}
        self["materials"] = [{"pbrMetallicRoughness": base, **fields}]
        self.primitive["material"] = 0

    def glb(self):
        text = json.dumps(self | {"buffers": [{"byteLength": len(self.binary)}]}).encode()
        text += b" " * (-len(text) % 4)
        body = struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(self.binary), b"BIN\0")
        return struct.pack("<4sII", b"glTF", 2, 12 + len(body) + len(self.binary)) + body + self.binary

    def load(self, uri=None):
        if uri is None:
            return load_level(self.write("a.GLB", self.glb()))
        return load_level(self.write("a.gltf", json.dumps(self | {"buffers": [{"uri": uri}]})))


@pytest.fixture
def gltf(write):
    return Gltf(write)


def test_every_container_shows_the_texture_upright(gltf, flag, write, shows_flag):
    gltf.paint(flag, alphaMode="MASK")
    write("the data.bin", gltf.binary)
    for uri in (
        None,
        "the%20data.bin",
        "data:application/octet-stream;base64," + base64.b64encode(gltf.binary).decode(),
    ):
        assert shows_flag(gltf.load(uri))


@pytest.mark.parametrize(
    ("fields", "holes"),
    [
        ({}, [False, False, False, False]),
        ({"alphaMode": "BLEND"}, [True, True, False, False]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.2}, [True, False, False, False]),
        ({"alphaMode": "MASK", "alphaCutoff": 0.9}, [True, True, True, False]),
    ],
)
def test_alpha_modes_decide_where_the_holes_are(gltf, shown, fields, holes):
    gltf.paint(np.uint8([[[9, 9, 9, alpha] for alpha in (0, 80, 200, 255)]]), **fields)
    level = gltf.load()
    assert [shown(level, (x, 0, 1))[3] < 128 for x in (0.25, 0.75, 1.25, 1.75)] == holes


def test_factors_and_vertex_colours_are_linear(gltf, shown):
    gltf.paint(factor=(0.5, 1, 1, 0))
    gltf.attributes["COLOR_0"] = gltf.accessor(np.uint8([[255, 55, 0, 0]] * 4), normalized=True)
    assert shown(gltf.load(), (1, 0, 0.5)) == [188, 128, 0, 255]


def test_specular_glossiness_and_webp(gltf, flag, write, shows_flag):
    gltf.paint(
        flag, alphaMode="BLEND", extensions={"KHR_materials_pbrSpecularGlossiness": {"diffuseTexture": {"index": 0}}}
    )
    gltf["materials"][0]["pbrMetallicRoughness"] = {"baseColorFactor": [0, 0, 1, 1]}
    gltf.update(textures=[{"extensions": {"EXT_texture_webp": {"source": 0}}}], extensionsRequired=["EXT_texture_webp"])
    assert shows_flag(gltf.load())


def test_a_texture_transform_turns_the_chosen_set(gltf, flag, shows_flag):
    gltf.attributes["TEXCOORD_1"] = gltf.accessor(np.column_stack([(1 - UVS[:, 1]) / 2, UVS[:, 0]]))
    turn = {"texCoord": 1, "rotation": np.pi / 2, "scale": [2, 1], "offset": [0, 1]}
    gltf.paint(flag, {"extensions": {"KHR_texture_transform": turn}}, alphaMode="MASK")
    assert shows_flag(gltf.load())


def test_quantised_strided_and_sparse_positions(gltf):
    padded = np.column_stack([CORNERS / 2 * 32767, np.zeros(4)]).astype("i2")
    sparse = {
        "count": 1,
        "indices": {"bufferView": gltf.view(bytes([2])), "componentType": 5121},
        "values": {"bufferView": gltf.view(np.int16([32767, 32767, -32768]).tobytes())},
    }
    view = gltf.view(padded.tobytes(), byteStride=8)
    gltf.attributes["POSITION"] = gltf.accessor(padded, type="VEC3", normalized=True, bufferView=view, sparse=sparse)
    gltf.node["scale"] = [3, 3, 3]
    assert gltf.load().bounds.tolist() == [[0, 0, 0], [3, 3, 3]]


@pytest.mark.parametrize(("mode", "order"), [(5, [0, 1, 3, 2]), (6, [0, 1, 2, 3])])
def test_strips_and_fans(gltf, mode, order):
    gltf.primitive.update(mode=mode, indices=gltf.accessor(np.uint8(order)))
    assert gltf.load().area_vectors.tolist() == [[0, -2, 0]] * 2


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(st.integers(0, 2**16))
def test_nested_and_mirrored_transforms_keep_doubles_and_facing(write, seed):
    random, gltf = np.random.default_rng(seed), Gltf(write)
    turn, scale = Rotation.from_rotvec(random.normal(size=3)), random.uniform(0.5, 2, 3) * random.choice([-1, 1], 3)
    far = [500000.01, 120.02, -4100000.03]
    gltf.attributes["NORMAL"] = gltf.accessor(np.float32([[0, 0, 1]] * 4))
    gltf.node["rotation"] = turn.as_quat().tolist()
    gltf["nodes"].append({"children": [0], "scale": scale.tolist(), "translation": far})
    gltf["scenes"] = [{"nodes": [1]}]
    level = gltf.load()
    x, y, z = (turn.apply(CORNERS.astype(float)) * scale + far).T
    np.testing.assert_allclose(level.origin + level.positions, np.column_stack([x, -z, y]), rtol=0, atol=1e-5)
    facing = level.area_vectors[0]
    np.testing.assert_allclose(level.normals[0], facing / np.linalg.norm(facing), atol=1e-5)


def test_gpu_instances(gltf):
    places = {"TRANSLATION": np.float32([[0, 0, 0], [10, 0, 0]]), "SCALE": np.float32([[1, 1, 1], [-2, 2, 2]])}
    attributes = {name: gltf.accessor(values) for name, values in places.items()}
    gltf.node.update(translation=[1, 0, 0], extensions={"EXT_mesh_gpu_instancing": {"attributes": attributes}})
    level = gltf.load()
    assert level.bounds.tolist() == [[1, 0, 0], [11, 0, 4]]
    assert level.area_vectors[:, 1].tolist() == [-2, -2, -8, -8]


def test_joints_place_a_skin_and_its_own_node_does_not(gltf):
    gltf.attributes["JOINTS_0"] = gltf.accessor(np.zeros((4, 4), "u1"))
    gltf.attributes["WEIGHTS_0"] = gltf.accessor(np.float32([[1, 0, 0, 0]] * 4))
    from_bind = np.eye(4, dtype="f4")
    from_bind[3, 1] = -1
    gltf.node.update(skin=0, scale=[100, 100, 100])
    gltf["nodes"].append({"translation": [5, 1, 0]})
    gltf["skins"] = [{"joints": [1], "inverseBindMatrices": gltf.accessor(from_bind[None])}]
    level = gltf.load()
    assert (level.bounds.tolist(), level.nodes) == ([[5, 0, 0], [7, 0, 2]], ("wall",))


def test_engines_names_for_collision_and_coarse_detail_are_honoured(gltf):
    names = ["Tree_LOD0", "Tree_LOD1", "Bush_LOD1", "UCX_Tree_01", "Fence-colonly", "Wall-col"]
    gltf.update(nodes=[{"name": name, "mesh": 0} for name in names], scenes=[])
    assert gltf.load().nodes == ("Tree_LOD0", "Bush_LOD1", "Wall-col")


def test_a_draco_mesh_is_the_plain_one(gltf):
    plain = gltf.load()
    packed = DracoPy.encode(CORNERS, np.uint32([[0, 1, 2], [0, 2, 3]]), generic_attributes={7: UVS})
    numbers = {"POSITION": DracoPy.decode(packed).get_attribute_by_type(0)["unique_id"], "TEXCOORD_0": 7}
    draco = {"bufferView": gltf.view(packed), "attributes": numbers}
    gltf.primitive["extensions"] = {"KHR_draco_mesh_compression": draco}
    gltf["extensionsRequired"] = ["KHR_draco_mesh_compression"]
    for accessor in gltf["accessors"]:
        del accessor["bufferView"]
    loaded = gltf.load()
    assert loaded.area_vectors == pytest.approx(plain.area_vectors)
    assert len({(*each.positions[n], *each.uvs[n]) for each in (plain, loaded) for n in range(4)}) == 4

    draco["bufferView"] = gltf.view(packed[:20])
    with pytest.raises(InputError, match="damaged"):
        gltf.load()


@pytest.mark.parametrize("name", ["EXT_meshopt_compression", "ACME_voxels"])
def test_other_required_extensions_are_refused_by_name(gltf, name):
    gltf["extensionsRequired"] = [name]
    with pytest.raises(InputError, match=f"{name}.*Export it without"):
        gltf.load()


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (lambda gltf: gltf.primitive.update(indices=gltf.accessor(np.uint8([0, 1, 4]))), "out of range"),
        (lambda gltf: gltf.attributes.update(POSITION=gltf.accessor(CORNERS * np.nan)), "'wall' is not a number"),
        (lambda gltf: gltf["accessors"][0].update(count=400), "past the end"),
        (lambda gltf: gltf.node.update(children=[0]), "contain themselves"),
        (lambda gltf: gltf.node.update(mesh=-1), "out of range"),
        (lambda gltf: gltf.node.update(matrix="none"), "not a valid GLB"),
        (lambda gltf: gltf["asset"].update(version="1.0"), "glTF 2.0"),
        (lambda gltf: gltf["nodes"].extend({"children": [i, i]} for i in range(40)) or gltf.pop("scenes"), "limit"),
    ],
)
def test_broken_files_are_refused(gltf, damage, cause):
    damage(gltf)
    with pytest.raises(InputError, match=f"a.GLB: .*{cause}"):
        gltf.load()


def test_missing_and_cut_buffers_are_refused(gltf, write):
    with pytest.raises(InputError, match=r"a\.bin is missing"):
        gltf.load("a.bin")
    write("a.bin", gltf.binary[:-4])
    with pytest.raises(InputError, match=r"a\.bin is cut off"):
        gltf.load("a.bin")
    for length in range(1, len(gltf.glb()), 13):
        with pytest.raises(InputError):
            load_level(write("cut.glb", gltf.glb()[:length]))
