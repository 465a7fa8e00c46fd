import csv
import subprocess
import sys

import numpy as np
import pytest

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level
from gazecast.scenes.readers.formats import FORMATS

YARD = """v 0 0 0
v 1 0 0
v 0 2 -3
o Sky Box
f 1 2 3
o House
g Door [1]
usemtl oak
f 1 2 3
g Wall
usemtl brick
f 1 2 3
o Pond
usemtl Water
f 1 2 3
"""


@pytest.fixture
def yard(tmp_path):
    path = tmp_path / "yard.obj"
    path.write_text(YARD)
    return path


def test_axis_and_unit_options(yard):
    assert load_level(str(yard)).bounds[1].tolist() == [1, 3, 2]
    assert load_level(yard, up="z", scale=2).bounds.tolist() == [[0, 0, -6], [2, 4, 0]]


def test_patterns_pick_by_material_or_any_node_above(yard):
    level = load_level(yard, ignore="sky*", passable=["door [1]"], no_walk=["WATER", "house/w*"])
    assert (level.name, level.nodes) == ("yard.obj", ("House/Door [1]", "House/Wall", "Pond"))
    assert level.passable.tolist() == [True, False, False]
    assert level.no_walk.tolist() == [False, True, True]
    assert load_level(yard, passable=["house"]).passable.tolist() == [False, True, True, False]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"no_walk": ["watr"]}, "--no-walk 'watr' matches no .*'Water'"),
        ({"ignore": ["sky"]}, "--ignore 'sky' matches no .*'Sky Box'"),
        ({"ignore": ["*"]}, "--ignore leaves no triangles"),
        ({"up": "x"}, "--up"),
        *(({"scale": scale}, "--scale") for scale in (0, -1, np.nan, np.inf, 1e30)),
    ],
)
def test_bad_options_are_named(yard, options, message):
    with pytest.raises(InputError, match=message):
        load_level(yard, **options)


def test_what_is_no_level_file_is_refused(tmp_path):
    contents = {"empty.dae": "", "a.blend": "BLENDER", "lfs.fbx": "version https://git-lfs.github.com/spec/v1\n"}
    for name, content in contents.items():
        (tmp_path / name).write_text(content)
    causes = {"": "folder", "gone.obj": "no such file", "empty.dae": "empty", "a.blend": ".glb", "lfs.fbx": "lfs pull"}
    for name, cause in causes.items():
        with pytest.raises(InputError, match=f"{name}: .*{cause}"):
            load_level(tmp_path / name)


@pytest.mark.parametrize("ending", FORMATS)
def test_noise_is_refused_in_every_format(tmp_path, ending):
    path = tmp_path / f"noise{ending}"
    path.write_bytes(np.random.default_rng(0).bytes(3000))
    with pytest.raises(InputError, match=path.name) as refusal:
        load_level(path)
    assert "crash" not in str(refusal.value)


def test_an_obj_needs_no_heavy_library(yard):
    script = "import sys; from gazecast.scenes.loading import load_level; load_level(sys.argv[1]); print(*sys.modules)"
    modules = subprocess.run([sys.executable, "-c", script, yard], capture_output=True, text=True, check=True).stdout
    assert not {"trimesh", "panda3d", "cv2", "scipy", "ufbx"} & set(modules.split())


def test_the_room_in_every_spelling(third_party):
    for case in csv.DictReader((third_party / "files/expected.csv").read_text().splitlines()):
        path = third_party / "files" / case["file"]
        if case["outcome"] == "refused":
            with pytest.raises(InputError, match=path.name):
                load_level(path)
            continue
        level = load_level(path)
        assert level.area == pytest.approx(float(case["area_m2"]), rel=1e-3), path
        bounds = [float(case[f"{end}_{axis}"]) for end in ("min", "max") for axis in "xyz"]
        assert level.bounds.ravel() == pytest.approx(bounds, abs=0.005), path
        assert len(level.textures) == int(case["textures"]) == 1 - len(level.missing_textures), path


@pytest.mark.parametrize(
    ("name", "triangles", "height"),
    [("mannequiny/mannequiny.glb", 13_832, 1.8), ("man/SKIN_man_green_shirt.dae", 15_627, 1.7)],
)
def test_real_skinned_figures_stand_upright(third_party, name, triangles, height):
    figure = load_level(third_party / "figures" / name)
    assert len(figure.triangles) == triangles
    assert np.ptp(figure.bounds[:, 2]) == pytest.approx(height, abs=0.05)
