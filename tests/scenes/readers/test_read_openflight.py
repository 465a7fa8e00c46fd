import struct
import subprocess
import sys

import numpy as np
import pytest

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level

CORNERS = [(0, 0, 0), (2, 0, 0), (2, 0, 2), (0, 0, 2)]


def record(code, layout="", *values):
    body = struct.pack(f">{layout}", *values)
    return struct.pack(">HH", code, len(body) + 4) + body


def nested(*records):
    return record(10) + b"".join(records) + record(11)


def face_fields(flags=0):
    """No texture or material, and the packed colour (102, 51, 255)."""
    return struct.pack(">16xhh12xI8x4B20x", -1, -1, flags | 1 << 28, 255, 255, 51, 102)


def face(flags=0):
    return record(5, "8s68s", b"face", face_fields(flags)) + nested(record(72, "4i", 8, 48, 88, 128))


def group(name, *children, extras=b""):
    return record(2, "8s32x", name.encode()) + extras + nested(*children)


def database(*nodes, units=0, shift=0.0):
    vertices = [record(68, "2xH3d8x", 0x2000, x + shift, y, z) for x, y, z in CORNERS]
    return record(1, "8xi46xb61x", 1640, units) + record(67, "i", 168) + b"".join(vertices) + nested(*nodes)


def moved(x):
    return record(49, "16f", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, x, 0, 0, 1)


def test_what_panda3d_writes(write, flag, shows_flag):
    write("flag.png", flag)
    vertices = "".join(
        f"<Vertex> {i} {{ {x} {y} {z} <UV> {{ {x / 2} {z / 2} }} }}" for i, (x, y, z) in enumerate(CORNERS)
    )
    egg = write(
        "a.egg",
        f"<CoordinateSystem> {{ Z-up }} <Texture> t {{ flag.png }} <VertexPool> p {{ {vertices} }}"
        "<Group> wall { <Polygon> { <TRef> { t } <VertexRef> { 0 1 2 3 <Ref> { p } } } }",
    )
    convert = [sys.executable, "-c", "import panda3d_tools; panda3d_tools.egg2flt()", "-o", "a.flt", "a.egg"]
    subprocess.run(convert, cwd=egg.parent, check=True, capture_output=True)
    assert shows_flag(load_level(egg.with_suffix(".flt"), scale=1))


def test_feet_colours_and_doubles(write, shown):
    level = load_level(write("a.flt", database(face(), units=4, shift=10_000_000.01)))
    assert level.bounds[0, 0] == pytest.approx(3_048_000.003048, abs=1e-5)
    assert shown(level, (3_048_000.3, 0, 0.1)) == [102, 51, 255, 255]


def test_only_the_finest_detail_the_current_state_and_unhidden_faces(write):
    details = [
        record(73, "8s4x2d48x", name, far, near) + nested(face())
        for name, far, near in [(b"coarse", 900, 50), (b"fine", 50, 0)]
    ]
    door = record(96, "8s4x3i2I", b"door", 1, 2, 1, 0b01, 0b10) + nested(group("open", face()), group("shut", face()))
    level = load_level(write("a.flt", database(*details, door, group("hidden", face(1 << 26)))))
    assert level.nodes == ("fine", "door/shut")


def test_instances_replication_and_long_names(write):
    definition = record(62, "2xh", 7) + nested(face())
    extras = record(33, "16s", b"row of houses") + moved(10) + record(60, "h2x", 2)
    level = load_level(write("a.flt", database(definition, group("row", record(61, "2xh", 7), extras=extras))))
    assert (level.nodes, level.area, level.bounds[:, 0].tolist()) == (("row of houses",), 12, [10, 32])


def test_a_mesh_record(write, shown):
    pool = record(85, "II12d", 4, 1 << 31, *np.ravel(CORNERS))
    mesh = record(84, "8s4x68s", b"mesh", face_fields()) + pool + nested(record(86, "hHI4B", 1, 1, 4, 0, 1, 3, 2))
    level = load_level(write("a.flt", database(mesh)))
    assert (level.area, shown(level, (1, 0, 0.5))) == (4, [102, 51, 255, 255])


def test_an_included_file_brings_its_own_unit(write):
    path = write("a.flt", database(record(63, "200s12x", b"D:\\db\\Hut.flt") + moved(10)))
    with pytest.raises(InputError, match=r"Hut\.flt, which is missing"):
        load_level(path)
    write("hut.flt", database(face(), units=1))
    level = load_level(path)
    assert level.bounds.tolist() == [[10, 0, 0], [2010, 0, 2000]]
    assert [each.name for each in level.files] == ["a.flt", "hut.flt"]


def test_a_file_cut_anywhere_is_refused(write):
    whole = database(group("a", face()), group("b", face()))
    for length in range(2, len(whole), 2):
        with pytest.raises(InputError):
            load_level(write("a.flt", whole[:length]))
