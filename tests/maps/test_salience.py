import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import GazeWeights, InputError, salience
from gazecast.maps.gaze.prediction import centre_prior, gaze
from gazecast.maps.salience import colours, intensity, orientations

GREY = 128, 128, 128


def dot(colour, ground=GREY, scale=1):
    y, x = np.mgrid[: 300 * scale, : 480 * scale] / scale
    return np.where((np.hypot(x - 350, y - 100) < 10)[..., None], colour, ground).astype(np.uint8)


def peak(values):
    return np.unravel_index(values.argmax(), values.shape)


@given(st.tuples(*3 * [st.integers(0, 255)]), st.integers(1, 90), st.integers(1, 90))
def test_a_blank_picture_of_any_size_gives_zero(colour, height, width):
    values = salience(np.full((height, width, 3), colour, np.uint8))
    assert (values.shape, values.dtype) == ((height, width), np.float32)
    assert values.max() < 1e-5


@given(st.integers(0, 2**32))
def test_a_mirrored_picture_gives_the_mirrored_map(seed):
    picture = np.random.default_rng(seed).choice(np.uint8([0, 255]), (15, 22, 3)).repeat(7, axis=0).repeat(7, axis=1)
    values = salience(picture, 12)
    assert 0 <= values.min() < values.max() <= 1
    np.testing.assert_allclose(salience(picture[::-1, ::-1], 12), values[::-1, ::-1], atol=1e-5)


@pytest.mark.parametrize("colour", [(255, 74, 74), (37, 200, 0), (112, 112, 255), (145, 145, 0)])
def test_every_colour_stands_out_at_equal_intensity(colour):
    assert intensity(*np.array(colour)) == pytest.approx(128, abs=1)
    assert peak(salience(dot(colour))) == pytest.approx((100, 350), abs=4)


def test_the_colour_features_are_the_papers_with_yellow_corrected():
    pure = np.float32([[(1, 0, 0), (0, 1, 0), (0, 0, 1), (1, 1, 0), (1, 1, 1)]])
    expected = [(1, 0, 0, 0), (0, 1, 0, 0), (0, 0, 1, 0), (0.5, 0.5, 0, 1), (0, 0, 0, 0)]
    assert np.array_equal(colours(*np.moveaxis(pure, 2, 0))[0], expected)


def test_each_gabor_answers_to_its_own_angle_within_its_range():
    y, x = np.mgrid[:40, :40]
    for index, angle in enumerate(np.radians([0, 45, 90, 135])):
        stripes = np.sin(2 * np.pi * (x * np.cos(angle) + y * np.sin(angle)) / 5 + 0.1) > 0
        energies = orientations(stripes.astype(np.float32))
        assert energies[20, 20].argmax() == index
        assert 0.5 < energies[20, 20, index] <= energies.max() <= 1


def test_maps_compare_across_pictures():
    faint, vivid = (salience(dot((shade,) * 3)).max() for shade in (138, 228))
    assert vivid == pytest.approx(10 * faint, rel=0.01)


def test_the_map_depends_on_degrees_and_not_on_pixels():
    small, large = salience(dot((255, 0, 0)), 12), salience(dot((255, 0, 0), scale=4), 48)
    np.testing.assert_allclose(large[2::4, 2::4], small, atol=0.1 * small.max())


@pytest.mark.parametrize("ppd", [0, -1, np.nan, np.inf])
def test_impossible_pixels_per_degree_are_refused(ppd):
    with pytest.raises(InputError, match="--ppd"):
        salience(dot(GREY), ppd)


def test_gaze_is_a_weighted_mean_on_like_scales():
    hiding, concealment, raw_salience = (np.full((4, 4), value, np.float32) for value in (0.8, 0.4, 0.1))
    weights = GazeWeights(hiding=2, concealment=1, salience=1)
    assert gaze({"hiding": hiding, "concealment": concealment, "salience": raw_salience}, weights, 12) == pytest.approx(
        (2 * 0.8 + 0.4 + 0.5) / 4
    )
    with pytest.raises(InputError, match="above 0"):
        GazeWeights(**dict.fromkeys(GazeWeights.model_fields, 0))


def test_only_likeness_that_stands_out_draws_the_gaze():
    likeness = np.full((120, 200), 0.3, np.float32)
    likeness[60, 150] = 0.6
    drawn = gaze({"likeness": likeness}, GazeWeights(), ppd=12)
    assert (drawn[60, 150], drawn[60, 153], drawn[:, :130].max()) == pytest.approx((1, 1, 0), abs=0.05)


def test_the_centre_prior_has_a_sigma_of_a_quarter_of_each_side():
    prior = centre_prior(401, 801)
    assert [prior[200, 400], prior[100, 400], prior[200, 600]] == pytest.approx([1, *2 * [np.exp(-0.5)]], abs=0.003)
