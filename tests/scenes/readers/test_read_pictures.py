import struct

import numpy as np
import pytest
from PIL import Image

from gazecast.scenes.loading import load_level
from gazecast.scenes.readers import pictures


@pytest.fixture
def level_naming(write):
    def load(*names, **options):
        write("game/models/a.mtl", "".join(f"newmtl m{i}\nmap_Kd {name}\n" for i, name in enumerate(names)))
        faces = "".join(f"usemtl m{i}\nf 1/1 2/1 3/1\n" for i in range(len(names)))
        return load_level(write("game/models/a.obj", f"v 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\n{faces}"), **options)

    return load


@pytest.mark.parametrize(
    ("name", "place"),
    [
        ("stuff\\Old Brick.PNG", "models/Stuff/old brick.png"),
        ("C:\\Users\\kim\\stuff\\brick.png", "models/stuff/brick.png"),
        ("/home/kim/brick.png", "models/brick.png"),
        ("file:///D:/art/old%20brick.png", "models/old brick.png"),
        ("art%2Fbrick.png", "models/art/brick.png"),
        ("..\\ART\\brick.png", "art/brick.png"),
        ('"brick.png"', "Textures/brick.png"),
        ("brick.png", "materials/textures/brick.png"),
    ],
)
def test_pictures_are_found(write, flag, level_naming, name, place):
    path = write(f"game/{place}", flag)
    level = level_naming(name)
    assert level.missing_textures == ()
    assert level.files[-1].samefile(path)


def test_another_levels_picture_is_not_taken(write, flag, level_naming):
    write("game/other-level/brick.png", flag)
    assert level_naming("brick.png").missing_textures == ("brick.png",)


def test_unreadable_pictures_are_listed(write, flag, level_naming):
    write("game/models/cut.png", write("whole.png", flag).read_bytes()[:45])
    write("game/models/text.png", "not a picture")
    level = level_naming("cut.png", "text.png", "x" * 400)
    assert level.missing_textures == ("cut.png", "text.png", "x" * 400)
    assert level.textures == []


def test_only_used_pictures_count_and_each_once(write, flag, level_naming):
    write("game/models/a.png", flag)
    level = level_naming("a.png", "./A.PNG", "gone.png", ignore="m2")
    assert (len(level.materials), len(level.textures), level.missing_textures) == (2, 1, ())


@pytest.mark.parametrize("ending", ["png", "tga", "rgba", "dds", "webp", "tif"])
def test_picture_formats_keep_colour_alpha_and_row_order(tmp_path, flag, ending):
    Image.fromarray(flag).save(tmp_path / f"a.{ending}", lossless=True, exact=True)
    assert np.array_equal(pictures.decode([tmp_path / f"a.{ending}"], [1])[0], flag)


def test_sixteen_bit_palette_and_two_channel_pictures(write, tmp_path):
    deep = write("deep.png", np.array([[0x6666, 0xFFFF]], np.uint16))
    palette = Image.fromarray(np.array([[0, 1]], np.uint8)).convert("P")
    palette.putpalette([1, 2, 3, 4, 5, 6])
    palette.save(tmp_path / "palette.png", transparency=1)
    sgi = struct.pack(">HBB4H", 474, 0, 1, 3, 1, 2, 2).ljust(512, b"\0") + bytes([10, 20, 30, 40])
    assert [
        each.reshape(-1, 4).tolist() for each in pictures.decode([deep, tmp_path / "palette.png", sgi], [1] * 3)
    ] == [
        [[102, 102, 102, 255], [255, 255, 255, 255]],
        [[1, 2, 3, 255], [4, 5, 6, 0]],
        [[20, 20, 20, 40], [10, 10, 10, 30]],
    ]


def test_an_alpha_channel_left_at_zero_is_not_a_hole(write, flag, level_naming):
    flag[..., 3] = 0
    write("game/models/a.tga", flag)
    assert level_naming("a.tga").textures[0][..., 3].min() == 255


def test_long_pictures_are_reduced_without_blackening_holes():
    (reduced,) = pictures.decode([np.full((4, 8192, 4), (9, 99, 199, 0), np.uint8)], [1])
    assert reduced.shape == (2, 4096, 4)
    assert (reduced == (9, 99, 199, 0)).all()


def test_the_largest_pictures_give_way_to_fit_the_budget(monkeypatch):
    monkeypatch.setattr(pictures, "TOTAL_BYTES", 40_000)
    sources = [np.zeros((side, side, 4), np.uint8) for side in (256, 128, 16)]
    assert [len(each) for each in pictures.decode(sources, [1] * 3)] == [64, 64, 16]
