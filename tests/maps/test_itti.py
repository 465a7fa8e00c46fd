import cv2
import numpy as np
import pytest

from gazecast import centre, itti
from gazecast.maps.itti import normalised


def peak(values):
    return np.array(np.unravel_index(values.argmax(), values.shape))


def display(draw, odd=(2, 5)):
    picture = np.full((600, 960, 3), 90, np.uint8)
    for row in range(5):
        for column in range(8):
            draw(picture, (60 + 120 * column, 60 + 120 * row), (row, column) == odd)
    return picture


def coloured(picture, place, is_odd):
    cv2.circle(picture, place, 18, (220, 30, 30) if is_odd else (93, 93, 93), -1)


def turned(picture, place, is_odd):
    half = np.array((0, 26) if is_odd else (26, 0))
    cv2.line(picture, (place - half).tolist(), (place + half).tolist(), (255, 255, 255), 6)


@pytest.mark.parametrize("draw", [coloured, turned])
def test_the_odd_one_out_pops_out(draw):
    assert np.abs(peak(itti(display(draw), 24)) - (300, 660)).max() < 35


@pytest.mark.parametrize("colour", [(0, 0, 0), (128, 128, 128), (200, 30, 90)])
def test_a_blank_picture_has_no_salience(colour):
    assert not itti(np.full((200, 300, 3), colour, np.uint8)).any()


def test_dimming_a_picture_changes_nothing():
    blobs = np.random.default_rng(0).integers(0, 256, (9, 12, 3), np.uint8)
    picture = cv2.resize(blobs, (480, 300), interpolation=cv2.INTER_CUBIC) // 2 * 2
    np.testing.assert_allclose(itti(picture // 2, 12), itti(picture, 12), atol=1e-4)


def test_normalising_multiplies_by_the_squared_lead_of_the_highest_peak():
    values = np.zeros((20, 20), np.float32)
    values[2, 2:5], values[10, 10], values[15, 3], values[17, 17] = 8, 4, 2, 0.4
    assert normalised(values)[2, 3] == pytest.approx((1 - (0.5 + 0.25) / 2) ** 2)
    values[10, 10] = values[15, 3] = 8
    assert not normalised(values).any()


@pytest.mark.parametrize("shape", [(1, 1), (3, 500), (64, 2)])
@pytest.mark.parametrize("model", [itti, centre])
def test_any_size_gives_a_map_of_that_size(model, shape):
    values = model(np.random.default_rng(0).integers(0, 256, (*shape, 3), np.uint8))
    assert (values.shape, values.dtype) == (shape, np.float32)
    assert 0 <= values.min() <= values.max() <= 1


def test_the_centre_has_a_sigma_of_a_quarter_of_each_side():
    values = centre(np.zeros((402, 802, 3), np.uint8))
    assert (values[100, 400], values[200, 200]) == pytest.approx(2 * (np.exp(-0.5),), abs=1e-4)
