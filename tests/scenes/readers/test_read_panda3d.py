import sys
import zlib

import numpy as np
import pytest
from panda3d import core

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level
from gazecast.scenes.readers import isolation

Z_UP = "<CoordinateSystem> { Z-up }\n"


def polygon(name, x=0.0, fields=""):
    vertices = "".join(
        f"<Vertex> {i} {{ {x + 2 * u} 0 {2 * v} <UV> {{ {u} {v} }} }}\n"
        for i, (u, v) in enumerate([(0, 0), (1, 0), (1, 1), (0, 1)])
    )
    return f"<VertexPool> {name} {{ {vertices} }} <Polygon> {{ {fields} <VertexRef> {{ 0 1 2 3 <Ref> {{ {name} }} }} }}"


def card(name, parent):
    maker = core.CardMaker(name)
    maker.set_frame(0, 2, 0, 2)
    return parent.attach_new_node(maker.generate())


def texture_from(*paths):
    texture = core.Texture()
    files = [core.Filename.from_os_specific(str(path)) for path in paths]
    assert texture.read(*files, 0, 0) if len(files) == 2 else texture.read(*files)
    return texture


def save_bam(root, path):
    assert root.write_bam_file(core.Filename.from_os_specific(str(path)))
    return path


@pytest.fixture
def split_flag(write, flag):
    return write("maps/flag.png", flag[..., :3].copy()), write("maps/flag_a.png", flag[..., 3].copy())


def test_a_compressed_egg_with_an_alpha_file(write, split_flag, shows_flag):
    texture = '<Texture> t { "C:/art/Maps/flag.png" <Scalar> alpha-file { maps/flag_a.png } } <Texture> u { gone.png }'
    text = Z_UP + texture + polygon("a", fields="<TRef> { t } <BFace> { 1 }") + polygon("b", 5, "<TRef> { u }")
    level = load_level(write("a.EGG.pz", zlib.compress(text.encode())))
    assert shows_flag(level)
    assert (level.area, level.missing_textures) == (8, ("gone.png",))


def test_an_egg_keeps_doubles_and_only_what_is_drawn(write, shown):
    x = 4100000.01
    write("hut.egg", Z_UP + polygon("hut"))
    shift = f"<Transform> {{ <Translate> {{ {x + 4} 0 0 }} }}"
    detail = "<SwitchCondition> {{ <Distance> {{ {} <Vertex> {{ 0 0 0 }} }} }}".format
    text = f"""{Z_UP}
    <Group> moved {{ {shift} {polygon("a", x, "<RGBA> { 0.4 0.2 1 1 }")} }}
    <Instance> placed {{ {shift} <File> {{ hut }} }}
    <Group> barrier {{ <Collide> {{ Polyset descend }} {polygon("b")} }}
    <Group> coarse {{ {detail("900 50")} {polygon("c")} }}
    <Group> fine {{ {detail("50 0")} {polygon("d", x + 2)} }}"""
    level = load_level(write("a.egg", text))
    assert sorted(node.rpartition("/")[2] for node in level.nodes) == ["fine", "moved", "placed"]
    np.testing.assert_allclose(level.bounds[:, 0], [x, x + 6], rtol=0, atol=1e-5)
    assert shown(level, (x + 1, 0, 0.5)) == [102, 51, 255, 255]
    assert [path.name for path in level.files] == ["a.egg", "hut.egg"]


def test_an_egg_that_declares_no_axis_is_y_up(write):
    assert load_level(write("a.egg", polygon("a"))).bounds.tolist() == [[0, -2, 0], [2, 0, 0]]


def test_a_bam_finds_its_pictures_and_names_the_missing(tmp_path, write, flag, split_flag, shows_flag):
    root, gone = core.NodePath("root"), write("gone.png", flag)
    root.set_transparency(True)
    card("wall", root).set_texture(texture_from(*split_flag))
    other = card("other", root)
    other.set_texture(texture_from(gone))
    other.set_x(5)
    path = save_bam(root, tmp_path / "a.bam")
    gone.unlink()
    level = load_level(path)
    assert shows_flag(level)
    assert [name.rpartition("/")[2] for name in level.missing_textures] == ["gone.png"]


def test_a_bam_with_pictures_in_panda3ds_own_format(tmp_path, write, flag, shows_flag):
    packed = tmp_path / "flag.txo"
    texture_from(write("flag.png", flag)).write(core.Filename.from_os_specific(str(packed)))
    wall, texture = card("wall", core.NodePath("root")), texture_from(packed)
    texture.set_filename("flag.txo")
    texture.set_fullpath(core.Filename.from_os_specific(str(packed)))
    wall.set_texture(texture)
    wall.set_transparency(True)
    path = save_bam(wall, tmp_path / "a.bam")
    assert shows_flag(load_level(path))
    packed.unlink()
    assert len(load_level(path).missing_textures) == 1


def test_cut_files_are_refused(tmp_path, write):
    whole = save_bam(card("wall", core.NodePath("root")), tmp_path / "whole.bam").read_bytes()
    text = Z_UP + polygon("a")
    cuts = {"a.bam": whole[:-5], "b.bam": whole[:200], "a.bam.pz": zlib.compress(whole)[:-9], "a.egg": text[:-9]}
    for name, content in cuts.items():
        with pytest.raises(InputError, match=f"{name}: it is cut off"):
            load_level(write(name, content))


def test_an_importer_that_hangs_is_stopped(write, monkeypatch):
    monkeypatch.setattr(isolation, "BASE_SECONDS", 0)
    with pytest.raises(InputError, match="did not end within"):
        load_level(write("a.egg", polygon("a")))


@pytest.mark.skipif(sys.platform == "win32", reason="the stand-in for Python is a shell script")
def test_an_importer_that_crashes_is_reported(write, monkeypatch):
    python = write("python", "#!/bin/sh\necho Assertion failed >&2\nexit 134\n")
    python.chmod(0o755)
    monkeypatch.setattr(sys, "executable", str(python))
    with pytest.raises(InputError, match=r"a\.egg: .*crash \(Assertion failed\)"):
        load_level(write("a.egg", polygon("a")))


def test_a_live_node_inherits_place_and_state_and_is_left_alone(write, flag, shows_flag):
    world, texture = core.NodePath("world"), texture_from(write("flag.png", flag))
    world.set_x(-3)
    world.set_texture(texture)
    world.set_transparency(True)
    texture.clear_ram_image()
    wall = card("wall", world)
    wall.set_x(3)
    level = load_level(wall)
    assert shows_flag(level)
    assert (level.name, level.files) == ("wall", ())
    assert (wall.get_x(), wall.get_state().is_empty(), texture.has_ram_image()) == (3, True, False)


def test_a_live_node_shows_only_what_a_camera_would():
    root = core.NodePath("root")
    card("hidden", root).hide()
    card("stashed", root).stash()
    card("shadowless", root).hide(core.BitMask32.bit(3))
    switch = root.attach_new_node(core.SwitchNode("door"))
    card("open", switch)
    card("shut", switch).instance_to(root.attach_new_node("copy"))
    switch.node().set_visible_child(1)
    assert set(load_level(root).nodes) == {"root/shadowless", "root/door/shut", "root/copy/shut"}


def test_live_colours_multiply_and_alpha_needs_transparency(shown):
    wall = card("wall", core.NodePath("root"))
    wall.set_color(0.8, 1, 1, 0)
    wall.set_color_scale(0.5, 0.2, 1, 1)
    assert shown(load_level(wall), (1, 0, 0.5)) == [102, 51, 255, 255]


def test_an_empty_node_is_refused():
    for node in (core.NodePath(), core.NodePath("bare"), None):
        with pytest.raises(InputError):
            load_level(node)
