import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level
from gazecast.scenes.readers.polygons import triangulate

WALL = """mtllib wall.mtl
v 0 0 0
v 2 0 0
v 2 2 0
v 0 2 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
usemtl Grün #2
f 1/1 2/2 3/3 4/4
"""
TRIANGLE = "v 0 0 0\nv 1 0 0\nv 0 1 0\n"


@pytest.fixture
def wall(write, flag):
    def load(statements, text=WALL):
        write("the flag.png", flag)
        write("wall.mtl", f"newmtl Grün #1\nKd 0 0 0\nnewmtl Grün #2\n{statements}\n")
        return load_level(write("wall.obj", text))

    return load


@pytest.mark.parametrize(
    "content",
    [
        WALL,
        WALL.replace("\n", "\r\n"),
        WALL.replace("\n", "\r"),
        WALL.replace(" ", "\t"),
        WALL.replace("\n", " # note\n  "),
        WALL.replace("2/2 ", "2/2 \\\n"),
        WALL.replace("1/1 2/2 3/3 4/4", "-4/-4 -3/-3 -2/-2 -1/-1"),
        WALL.replace("v 2 2 0", "v 2. +.2e1 .0"),
        WALL.replace("wall.mtl", "renamed.mtl"),
        WALL.replace("ü", "u\u0308"),
        "# C:\\levels\\\n" + WALL.rstrip(),
        *(WALL.encode(encoding) for encoding in ("utf-8-sig", "utf-16", "cp1252")),
    ],
    ids=range(14),
)
def test_ordinary_spellings_give_one_level(wall, shows_flag, content):
    level = wall("Kd 1 1 1\nmap_Kd the flag.png", content)
    assert level.area == 4
    assert level.bounds.tolist() == [[0, 0, 0], [2, 0, 2]]
    assert shows_flag(level)
    assert [path.name for path in level.files] == ["wall.obj", "wall.mtl", "the flag.png"]


@pytest.mark.parametrize(
    ("statements", "expected"),
    [
        ("Kd 0.4 0.2 1", [102, 51, 255, 255]),
        ("Kd 0,4", [102, 102, 102, 255]),
        ("Kd 1 1 1\nd 0.6", [255, 255, 255, 153]),
        ("Kd 1 1 1\nTr 0.4", [255, 255, 255, 153]),
        ("Kd 1 1 1\nTr 1", [255, 255, 255, 255]),
        ("Kd 1 1 1\nd 0", [255, 255, 255, 255]),
        ("Kd 0 0 0\nmap_Kd the flag.png", [255, 0, 0, 255]),
        ("Kd 0.4 1 1\nmap_Kd -bm 1 the flag.png", [102, 0, 0, 255]),
        ("map_Kd -o 0.5 0 0 -s 1 1 1 the flag.png", [0, 255, 0, 255]),
        ("Kd 1 1 1\nmap_Kd gone.png", [204, 204, 204, 255]),
    ],
)
def test_material_statements(wall, shown, statements, expected):
    assert shown(wall(statements), (0.5, 0, 1.5)) == expected


def test_a_grey_alpha_map_cuts_holes(wall, write, shown):
    write("holes.png", np.array([[255, 0]], np.uint8))
    level = wall("Kd 0.4 0.4 0.4\nmap_d holes.png")
    assert [shown(level, (x, 0, 1)) for x in (0.5, 1.5)] == [[102, 102, 102, 255], [102, 102, 102, 0]]


def test_a_missing_library_leaves_grey_named_materials(write):
    level = load_level(write("wall.obj", WALL))
    assert [(each.name, each.colour) for each in level.materials] == [("Grün #2", (0.8, 0.8, 0.8, 1))]
    assert level.missing_textures == ()


def test_vertex_colours_show_unchanged(write, shown):
    level = load_level(write("a.obj", TRIANGLE.replace("\n", " 0.4 0 1\n") + "f 1 2 3\n"))
    assert shown(level, (0.2, 0, 0.2)) == [102, 0, 255, 255]


def test_a_position_keeps_each_of_its_normals(write):
    level = load_level(write("a.obj", TRIANGLE + "vn 0 0 1\nvn 1 0 0\nf 1//1 2//1 3//1\nf 1//2 2//2 3//2\nf 1 2 3\n"))
    assert level.normals[level.triangles].tolist() == [[[0, -1, 0]] * 3, [[1, 0, 0]] * 3, [[0, 0, 0]] * 3]


def test_survey_coordinates_stay_exact(write):
    text = "v 500000.01 120 -4100000.01\nv 500001.02 120 -4100000.01\nv 500000.01 120 -4100001.03\nf 1 2 3\n"
    expected = [[500000.01, 4100000.01, 120], [500001.02, 4100001.03, 120]]
    np.testing.assert_allclose(load_level(write("a.obj", text)).bounds, expected, rtol=0, atol=1e-5)


def test_a_face_may_have_hundreds_of_corners(write):
    angles = np.linspace(0, 2 * np.pi, 300, endpoint=False)
    text = "".join(f"v {np.cos(a)} 0 {np.sin(a)}\n" for a in angles) + "f " + " ".join(map(str, range(1, 301)))
    assert load_level(write("disc.obj", text)).area == pytest.approx(np.pi, rel=1e-3)


@given(st.lists(st.floats(0.2, 5), min_size=4, max_size=14), st.integers(0, 2**16))
def test_any_star_is_covered_once_and_wound_one_way(radii, seed):
    step = 2 * np.pi / len(radii)
    angles = step * np.arange(len(radii))
    axes = np.linalg.qr(np.random.default_rng(seed).normal(size=(3, 3)))[0]
    outline = np.outer(radii * np.cos(angles), axes[0]) + np.outer(radii * np.sin(angles), axes[1])
    first, second, third = outline[triangulate(outline, np.arange(len(radii)), np.array([len(radii)]))[0].T]
    areas = np.cross(second - first, third - first) @ np.cross(axes[0], axes[1]) / 2
    assert areas.min() > -1e-9
    assert areas.sum() == pytest.approx(np.dot(radii, np.roll(radii, 1)) * np.sin(step) / 2)


@pytest.mark.parametrize(
    ("ending", "cause"),
    [
        ("f 1 2 4\n", "out of range"),
        ("f 1 2 -4\n", "line 4 has an index"),
        ("vt 0 0\nf 1/1 2/1 3/9\n", "out of range"),
        ("v nan 0 0\nf 1 2 4\n", "line 4 .* not a number"),
        ("v 1,5 0 0\nf 1 2 4\n", "decimal mark"),
        ("v 1e300 0 0\nf 1 2 4\n", "far away"),
        ("f 1 2 3\nv 1 2", "line 5 has a missing value"),
        ("f 1 2 3\nv 1 2 3", "cut off"),
        ("f 1 2 3\nf 1 2", "cut off"),
        ("f 1 2 3\nf 1/1 2/1 3", "cut off"),
        ("l 1 2 3\n", "no triangles"),
        ("f 1 1 2\n", "any area"),
    ],
)
def test_broken_files_are_refused(write, ending, cause):
    with pytest.raises(InputError, match=f"a.obj: .*{cause}"):
        load_level(write("a.obj", TRIANGLE + ending))
