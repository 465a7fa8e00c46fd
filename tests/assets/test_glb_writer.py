import io
import json
import struct

import numpy as np
import pytest
import trimesh

from gazecast.assets.glb import glb_bytes
from gazecast.assets.parts import Material, Part
from gazecast.assets.town import build_town
from gazecast.scenes.level import Level
from gazecast.scenes.loading import load_level

CORNERS = np.array([(0.0, 2, 0), (1, 2, 0), (0, 2, 3)])
TRIANGLE = np.array([(0, 1, 2)])


def described(parts):
    data = glb_bytes(parts)
    magic, version, length, text_length = struct.unpack_from("<4sIII", data)
    assert (magic, version, length) == (b"glTF", 2, len(data))
    assert length % 4 == text_length % 4 == 0
    return json.loads(data[20 : 20 + text_length])


def reloaded(parts, folder):
    (folder / "level.glb").write_bytes(glb_bytes(parts))
    return load_level(folder / "level.glb")


def test_another_reader_finds_the_triangles_y_up():
    scene = trimesh.load_scene(io.BytesIO(glb_bytes([Part("wall", CORNERS, TRIANGLE)])), file_type="glb")
    np.testing.assert_array_equal(scene.to_mesh().triangles, [[(0, 0, -2), (1, 0, -2), (0, 3, -2)]])


def test_colours_are_stored_linear():
    [material] = described([Part("wall", CORNERS, TRIANGLE, Material(colour=(0.5, 0, 1, 1)))])["materials"]
    assert material["pbrMetallicRoughness"]["baseColorFactor"] == pytest.approx([0.214, 0, 1, 1], abs=1e-3)
    assert material["doubleSided"]


def test_only_materials_with_holes_are_masked_and_pictures_are_stored_once():
    solid, holed = np.full((2, 2, 4), 255, np.uint8), np.zeros((2, 2, 4), np.uint8)
    materials = [Material(texture=solid), Material(texture=holed), Material(colour=(1, 1, 1, 0.2), texture=solid)]
    tree = described([Part("wall", CORNERS, TRIANGLE, material, uvs=CORNERS[:, :2]) for material in materials])
    assert [material["alphaMode"] for material in tree["materials"]] == ["OPAQUE", "MASK", "MASK"]
    assert len(tree["images"]) == 2


def test_zero_normals_become_flat_ones(tmp_path):
    part = Part("wall", CORNERS, TRIANGLE, normals=np.array([(0, 0, 0), (0, 0, 0), (0, 0, 2.0)]))
    level = reloaded([part], tmp_path)
    np.testing.assert_allclose(level.normals[level.triangles[0]], [(0, -1, 0), (0, -1, 0), (0, 0, 1)], atol=1e-6)


def test_the_town_survives_a_round_trip(tmp_path):
    parts = sorted(build_town(), key=lambda part: part.node)
    built, loaded = Level.from_parts(parts), reloaded(parts, tmp_path)
    assert set(loaded.nodes) == set(built.nodes)

    def in_order(level):
        names = np.array(level.nodes)[level.node_ids]
        return level.triangles[np.argsort(names, kind="stable")]

    before, after = in_order(built), in_order(loaded)
    np.testing.assert_allclose(
        loaded.origin + loaded.positions[after], built.origin + built.positions[before], atol=1e-4
    )
    np.testing.assert_allclose(loaded.colours[after], built.colours[before].astype(int), atol=1)
    textured = np.array([material.texture is not None for material in built.materials])[built.material_ids]
    np.testing.assert_allclose(loaded.uvs[after][textured], built.uvs[before][textured], atol=1e-4)
    assert {texture.tobytes() for texture in loaded.textures} == {texture.tobytes() for texture in built.textures}
