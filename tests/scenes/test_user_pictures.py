import numpy as np
import pytest
from PIL import Image

from gazecast import InputError, load_picture
from gazecast.scenes.pictures import picture_shape


@pytest.mark.parametrize(
    ("stored", "shown"),
    [
        (np.uint8([[[10, 20, 30]]]), [10, 20, 30]),
        (np.uint8([[77]]), [77, 77, 77]),
        (np.uint16([[77 * 257]]), [77, 77, 77]),
        (np.uint8([[[255, 0, 0, 0]]]), [128, 128, 128]),
    ],
)
def test_grey_deep_and_transparent_pictures_become_rgb(tmp_path, stored, shown):
    Image.fromarray(stored).save(tmp_path / "picture.png")
    assert load_picture(tmp_path / "picture.png").tolist() == [[shown]]


@pytest.mark.parametrize("stored", [np.float32([0, 0.2, 1.5]), np.float32([np.nan, 51, 255]), np.int32([0, 51, 255])])
def test_wide_numbers_are_read_on_their_own_scale(tmp_path, stored):
    Image.fromarray(stored[None]).save(tmp_path / "picture.tif")
    assert load_picture(tmp_path / "picture.tif")[0, :, 0].tolist() == [0, 51, 255]


@pytest.mark.parametrize("name", ["photo.png", "photo.tif"])
def test_a_photograph_is_turned_as_its_exif_data_says(tmp_path, name):
    exif = Image.Exif()
    exif[0x0112] = 6  # a quarter turn clockwise
    Image.fromarray(np.uint8([[0, 255]])).save(tmp_path / name, exif=exif)
    assert load_picture(tmp_path / name)[..., 0].tolist() == [[0], [255]]
    assert picture_shape(tmp_path / name) == (2, 1)


def test_broken_missing_and_huge_pictures_are_refused_by_name(tmp_path):
    Image.effect_noise((64, 64), 50).save(tmp_path / "whole.png")
    (tmp_path / "cut.png").write_bytes((tmp_path / "whole.png").read_bytes()[:900])
    (tmp_path / "text.png").write_text("not a picture")
    Image.new("1", (9000, 9000)).save(tmp_path / "huge.png")
    for name, cause in {"cut": "damaged", "text": "not a picture", "absent": "No such", "huge": "limit"}.items():
        with pytest.raises(InputError, match=f"{name}.png.*{cause}"):
            load_picture(tmp_path / f"{name}.png")
