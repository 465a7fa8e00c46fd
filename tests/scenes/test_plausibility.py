import re
from dataclasses import replace

import numpy as np
import pytest
import trimesh
from hypothesis import given
from hypothesis import strategies as st

from gazecast.assets.parts import Part
from gazecast.scenes.level import Level
from gazecast.scenes.loading import load_level
from gazecast.scenes.plausibility import doubts

CUBE = trimesh.creation.box()


def box(size, centre=(0, 0, 0)):
    return Part("box", CUBE.vertices * size + centre, CUBE.faces)


def village(seed=0):
    random = np.random.default_rng(seed)
    sizes, places = random.uniform(2, 9, (40, 3)), random.uniform(-40, 40, (40, 2))
    return [box((100, 100, 0.1)), *(box(size, (*xy, size[2] / 2)) for size, xy in zip(sizes, places, strict=True))]


def options(level):
    """The first option that each doubt names."""
    return [re.search(r"--(up|scale( [\d.]+)?)", doubt)[0] for doubt in doubts(level)]


def scaled(level, factor):
    return replace(level, positions=level.positions * np.float32(factor))


def tipped(level):
    return replace(level, positions=level.positions[:, [0, 2, 1]] * np.float32([1, -1, 1]))


@given(st.integers(0, 2**16), st.booleans())
def test_a_village_is_doubted_only_when_it_is_wrong(seed, with_backdrop):
    backdrop = [box((2000, 2000, 0.1)), box((1, 1, 1), (0, 0, 343_000))] if with_backdrop else []
    level = Level.from_parts(village(seed) + backdrop)
    assert options(level) == []
    assert options(tipped(level)) == ["--up"]
    assert options(scaled(level, 1000)) == ["--scale 0.001"]
    assert options(scaled(level, 0.01)) == ["--scale"]
    assert options(tipped(scaled(level, 100)))[0] == "--up"
    assert options(tipped(scaled(level, 100)))[1].startswith("--scale 0.0")


@pytest.mark.parametrize(
    "parts",
    [
        [box((20, 20, 3), (0, 0, 3 * storey)) for storey in range(60)],
        [box((10, 1, 25), (10 * house, side, 12)) for house in range(12) for side in (-5, 5)],
        [*village(), box((5000, 5000, 5000))],
        [*village(), *[box((0.1, 0.1, 0.1))] * 2000],
        [Part("plain", np.array([[0, 0, 0], [9e3, 0, 0], [0, 9e3, 0]]), np.array([[0, 1, 2]]))],
    ],
    ids=["tower", "street", "sky box", "one detailed object", "plain"],
)
def test_unusual_but_sound_levels_are_not_doubted(parts):
    assert doubts(Level.from_parts(parts)) == []


@pytest.mark.parametrize(
    ("name", "settings", "triangles"),
    [
        ("town/town.obj", {"up": "z"}, 5078),
        ("arena/level.glb", {}, 2245),
        ("hospital/hospital.glb", {}, 435_855),
        ("nav_test/nav_test.obj", {}, 1612),
        ("truck_town/town_model.gltf", {}, 30_477),
        ("bamboo/environment.egg", {"scale": 0.1}, 1030),
        ("ship/ddg-51.flt", {}, 10_869),
        ("office/meshes/willowgarage_visual.dae", {}, 13_839),
    ],
)
def test_real_levels(third_party, name, settings, triangles):
    level = load_level(third_party / "levels" / name, **settings)
    assert (len(level.triangles), level.missing_textures) == (pytest.approx(triangles, rel=1e-3), ())
    assert options(level) == []
    assert options(tipped(level)) == ["--up"] or name.startswith("ship")  # A ship is thin either way up.
    for factor in (100, 0.01):
        assert [option[:7] for option in options(scaled(level, factor))] == ["--scale"]
