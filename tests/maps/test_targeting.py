"""The model of Rao et al. and the likeness maps, on pictures where the answer is known by construction."""

import dataclasses

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage

from examples import rao_figures, table_tops
from gazecast import InputError
from gazecast.maps.targeting import iconic
from gazecast.maps.targeting.averaging import mean_place, weight_map
from gazecast.maps.targeting.correlation import RUN, correlated
from gazecast.maps.targeting.distance import squared_distances
from gazecast.maps.targeting.filters import ANGLES, ORDERS, basis_filters
from gazecast.maps.targeting.likeness import REFERENCE_PX, likeness, likeness_by_size
from gazecast.maps.targeting.memory import Recall
from gazecast.maps.targeting.saccades import saccadic_targeting
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.maps.targeting.steering import steering
from gazecast.render.heat import MARK
from gazecast.render.targeting_plot import targeting_picture
from validation import targeting as validation

seeds = st.integers(0, 10_000)


def clouds(seed, height=200, width=280):
    random = np.random.default_rng(seed)
    layers = [
        cv2.resize(random.normal(0, 25, (height // size + 2, width // size + 2, 3)), (width, height), interpolation=2)
        for size in (5, 11, 23)
    ]
    return (128 + sum(layers)).clip(0, 255).astype(np.uint8)


PICTURE = clouds(1)
PATCH, CENTRE = PICTURE[30:90, 190:250], np.array([219.5, 59.5])


def miss(result, place=CENTRE):
    return np.hypot(*(result.fixations[-1] - place))


def test_there_are_ten_filters_at_the_papers_angles():
    assert ORDERS.tolist() == [0, 1, 1, 2, 2, 2, 3, 3, 3, 3]
    assert np.degrees(ANGLES) == pytest.approx([0, 0, 90, 0, 60, 120, 0, 45, 90, 135])


@pytest.mark.parametrize(("number", "order"), [(0, (0, 0)), (1, (0, 1)), (2, (1, 0)), (3, (0, 2)), (8, (3, 0))])
def test_responses_are_scipys_gaussian_derivatives(number, order):
    grey = PICTURE[..., :1].astype(np.float32) - 128
    ours = iconic.responses(grey, 3.0, np.ones((1, 10)), range(len(grey)))[number]
    theirs = ndimage.gaussian_filter(grey[..., 0], 3, order, mode="nearest") * 3 ** sum(order)
    assert np.std(ours - theirs) < 0.1 * np.std(theirs)


@given(st.floats(-360, 360), seeds)
def test_steering_gives_the_responses_of_the_turned_pattern(angle, seed):
    offsets, weights = basis_filters(8.0)
    places = offsets @ (1j, 1)
    waves = np.random.default_rng(seed).normal(0, 0.1, (2, 5, 1))

    def responses(at):
        return weights @ np.sin(waves[0] * at.real + waves[1] * at.imag + 1).sum(axis=0)

    turned = responses(places * np.exp(1j * np.radians(angle)))
    assert steering(np.array([angle]))[0] @ responses(places) == pytest.approx(turned, abs=0.01)


@given(seeds, st.integers(1, 12), st.integers(1, 70))
def test_the_compiled_sums_are_numpys(seed, count, width):
    random = np.random.default_rng(seed)
    planes, taps = random.random((3, 9, width + 4 + RUN), np.float32), random.integers(0, 3, (7, 3))
    weights = random.normal(size=(count, 7))
    shifted = [planes[plane, 1 + y : 6 + y, 2 + x : 2 + x + width] for plane, y, x in taps]
    sums = correlated(planes, taps, weights, range(1, 6), range(2, 2 + width), 3)
    assert np.allclose(sums, 3 + np.tensordot(weights, shifted, 1), atol=1e-4)


def test_sums_never_read_beyond_the_planes():
    with pytest.raises(IndexError):
        correlated(np.zeros((1, 2, 8)), np.zeros((1, 3), int), np.ones((1, 1)), range(2), range(8))


def test_the_distance_is_equation_4():
    level = iconic.described(iconic.opponent_channels(PICTURE, 3), iconic.PATCH_GAINS, margin=2)
    memorised = level.vectors[:, 50, 72]
    distances = squared_distances(level, Recall(np.array([[0, 2]]), memorised[None, None], np.ones((1, 1))))[0]
    assert np.allclose(distances[:, :-2], ((level.vectors.T - memorised) ** 2).sum(axis=2).T[:, 2:], atol=1e-5)


def test_the_saccade_goes_to_the_weighted_mean_however_large_the_distances():
    distances = np.full((3, 9), 2000, np.float32)
    distances[0, 0], distances[2, 8] = 1000, 1000 + 2 * np.log(3)
    assert mean_place(weight_map(distances, 2)) == pytest.approx([2, 0.5], abs=1e-3)


@given(seeds, st.integers(24, 90), st.integers(24, 90), st.floats(0, 1), st.floats(0, 1))
def test_a_patch_of_any_shape_is_found_anywhere(seed, height, width, down, across):
    picture, top, left = clouds(seed), round(down * (200 - height)), round(across * (280 - width))
    result = saccadic_targeting(picture, picture[top : top + height, left : left + width])
    assert result.present
    assert miss(result, (left + width / 2, top + height / 2)) < min(height, width) / 2


@given(st.floats(-180, 180), st.floats(0.82, 1.22), st.floats(0.5, 1.1))
def test_the_angle_and_size_are_recovered_at_any_brightness(angle, zoom, gain):
    matrix = cv2.getRotationMatrix2D(CENTRE.tolist(), angle, zoom)
    picture = cv2.convertScaleAbs(cv2.warpAffine(PICTURE, matrix, (280, 200)), alpha=gain)
    result = saccadic_targeting(picture, PATCH)
    assert result.present
    assert miss(result) < 16
    assert abs((result.angle_deg - angle + 180) % 360 - 180) < 7
    assert result.zoom == pytest.approx(zoom, rel=0.08)


@pytest.mark.parametrize(("channels", "empty"), [(3, 0), (3, 255), (4, 0)])
def test_empty_corners_are_no_part_of_a_turned_patch(channels, empty):
    patch = cv2.cvtColor(PATCH, cv2.COLOR_RGB2RGBA)[..., :channels]
    result = saccadic_targeting(PICTURE, ndimage.rotate(patch, 40, order=1, cval=empty))
    assert result.present
    assert miss(result) < 16


@pytest.mark.parametrize("vectors", ["one", "averaged", "joint"])
def test_the_papers_own_steps_find_the_patch(vectors):
    settings = TargetingSettings(vectors=vectors, corrects=False, any_angle=False, any_size=False)
    result = saccadic_targeting(PICTURE, PATCH, start=(5, 190), settings=settings)
    assert result.fixations[0].tolist() == [5, 190]
    assert (result.present, result.angle_deg, result.zoom) == (True, 0, 1)
    assert miss(result) < 16
    assert [weights.sum() for weights in result.maps] == pytest.approx([1, 1, 1], abs=1e-4)
    assert result.fixations[1] == pytest.approx((mean_place(result.maps[0]) + 0.5) * result.cells_px[0] - 0.5)


@pytest.mark.parametrize("picture", [clouds(2), np.zeros_like(PICTURE), np.full_like(PICTURE, 255)])
def test_a_target_that_is_not_there_is_absent(picture):
    result = saccadic_targeting(picture, PATCH)
    assert not result.present
    assert np.isfinite(result.fixations).all()


def test_the_view_that_is_there_wins():
    result = saccadic_targeting(PICTURE, [clouds(3, 50, 70), PATCH, clouds(4, 60, 60)])
    assert result.present
    assert miss(result) < 16


def discs(*coloured):
    picture = np.full((200, 280, 3), 100, np.uint8)
    for place, colour in coloured:
        cv2.circle(picture, place, 14, colour, -1)
    return picture


def test_colour_tells_apart_discs_of_one_intensity():
    coloured = ((50, 50), (200, 60, 60)), ((220, 60), (60, 200, 60)), ((90, 150), (60, 60, 200))
    picture = discs(*coloured)
    for (x, y), _ in coloured:
        assert miss(saccadic_targeting(picture, picture[y - 20 : y + 21, x - 20 : x + 21]), (x, y)) < 10


def test_between_twins_the_eyes_land_midway_and_then_correct():
    picture = discs(((60, 100), (250, 250, 250)), ((220, 100), (250, 250, 250)))
    result = saccadic_targeting(picture, picture[79:121, 39:81], settings=TargetingSettings(temperature=0.01))
    assert abs(result.fixations[1, 0] - 140) < 40
    assert result.present
    assert min(miss(result, (60, 100)), miss(result, (220, 100))) < 10


def test_a_plain_cut_out_is_found_by_its_outline_whatever_its_hidden_pixels():
    picture = discs(((60, 60), (200, 30, 30)))
    picture[120:150, 200:230] = 200, 30, 30
    target = np.dstack([clouds(5, 50, 50), np.zeros((50, 50), np.uint8)])
    target[10:40, 10:40] = 200, 30, 30, 255
    assert miss(saccadic_targeting(picture, target), (214.5, 134.5)) < 8


@pytest.mark.parametrize("shape", [(8, 8), (8, 280), (200, 9), (200, 280)])
def test_the_smallest_thinnest_and_largest_targets_work(shape):
    height, width = shape
    picture = PICTURE[: 4 * height, : 4 * width]
    result = saccadic_targeting(picture, picture[:height, :width])
    assert (result.fixations[-1] < (width, height)).all()
    assert saccadic_targeting(picture[:height, :width], picture[:height, :width]).present
    assert targeting_picture(picture, picture[:height, :width], result).dtype == np.uint8


def test_results_repeat_exactly_and_cannot_be_changed():
    first, second = (saccadic_targeting(PICTURE, PATCH) for _ in range(2))
    assert first.fixations.tobytes() == second.fixations.tobytes()
    assert all(map(np.array_equal, first.maps, second.maps))
    with pytest.raises(dataclasses.FrozenInstanceError):
        first.present = False
    with pytest.raises(ValueError, match="read-only"):
        first.fixations[0] = 0


@pytest.mark.parametrize(
    ("target", "options", "words"),
    [
        (np.full((30, 30, 3), 9, np.uint8), {}, "flat colour"),
        (PATCH[:4, :5], {}, "20 pixels, too few"),
        (clouds(0, 300, 300), {}, "larger than the picture"),
        (np.zeros((30, 30, 4), np.uint8), {}, "transparent"),
        (PATCH[:0], {}, "empty"),
        (PATCH / 255, {}, "float64"),
        (PATCH[..., 0], {}, "3 or 4"),
        ("patch.png", {}, "load_picture"),
        ([], {}, "no views"),
        (PATCH, {"start": (280, 0)}, "280 x 200"),
        (PATCH, {"start": "middle"}, "start"),
        (PATCH, {"ppd": 0}, "--ppd"),
        (PATCH, {"settings": {}}, "TargetingSettings"),
    ],
)
def test_unusable_input_is_refused_with_its_cause(target, options, words):
    with pytest.raises(InputError, match=words):
        saccadic_targeting(PICTURE, target, **options)


def test_a_speck_in_a_huge_picture_is_refused_before_it_fills_the_memory():
    with pytest.raises(InputError, match="too small for a picture"):
        saccadic_targeting(np.zeros((4000, 4000, 3), np.uint8), PATCH[:9, :9])


def test_likeness_peaks_on_the_target():
    values = likeness(PICTURE, PATCH)
    assert (values.shape, values.dtype) == (PICTURE.shape[:2], np.float32)
    assert 0 <= values.min() <= np.median(values) < 0.2 < 0.8 < values.max() <= 1
    assert cv2.minMaxLoc(values)[3] == pytest.approx(CENTRE, abs=3)


def figure():
    drawn = np.zeros((REFERENCE_PX, 40, 4), np.uint8)
    cv2.circle(drawn, (20, 10), 10, (220, 170, 140, 255), -1)
    drawn[20:68, 2:38], drawn[68:, 7:33] = (50, 80, 40, 255), (40, 50, 120, 255)
    return drawn


@pytest.mark.parametrize("height", [16, 45, 128, 250])
@pytest.mark.parametrize("light", [0.4, 1.5])
def test_a_figure_of_the_expected_size_stands_out(height, light):
    picture = cv2.convertScaleAbs(clouds(6, 301, 403), alpha=light)
    small = cv2.resize(figure(), (height * 40 // REFERENCE_PX, height), interpolation=cv2.INTER_NEAREST)
    np.copyto(picture[30 : 30 + height, 300 : 300 + small.shape[1]], small[..., :3], where=small[..., 3:] > 0)
    sizes = np.full(picture.shape[:2], height, np.float32)
    sizes[:, :51], sizes[:, 51:100] = 0, 600
    values = likeness_by_size(picture, [figure()], sizes)
    assert (values.shape, values.dtype) == (sizes.shape, np.float32)
    assert not values[:, :51].any()
    assert 1 >= values[30 + height // 2, 300 + small.shape[1] // 2] > np.percentile(values[:, 100:], 90)


def test_likeness_by_size_is_0_where_no_figure_can_be_and_checks_the_sizes():
    assert not likeness_by_size(PICTURE, [figure()], np.zeros(PICTURE.shape[:2], np.float32)).any()
    assert likeness_by_size(PICTURE[:1, :3], [figure()], np.full((1, 3), 600, np.float32)).shape == (1, 3)
    with pytest.raises(InputError, match="picture's shape"):
        likeness_by_size(PICTURE, [figure()], np.ones((3, 3), np.float32))


def test_the_picture_marks_every_panel():
    result = saccadic_targeting(PICTURE, PATCH, settings=TargetingSettings(threshold=1))
    is_marked = (targeting_picture(PICTURE, PATCH, result) == MARK).all(axis=2)
    assert all(panel.any() for half in np.vsplit(is_marked, 2) for panel in np.hsplit(half, 2))


def test_the_papers_figures_are_rebuilt(tmp_path):
    counts = rao_figures.figure_3(tmp_path / "3.png")
    assert counts["Five scales"] < 10 < 100 < counts["One scale"]
    first, second, third = np.mean([rao_figures.endpoint_errors(table_tops.trial(n)) for n in range(20, 30)], axis=0)
    assert first > second > third
    assert third < table_tops.OBJECT_PX / 4
    rao_figures.main([str(tmp_path), "--trials", "2"])
    assert len(list(tmp_path.glob("figure-*.png"))) == 3


def test_patches_are_found_in_real_rooms(third_party):
    cases = validation.interiors(step=6)
    as_shown = validation.rates(cases, validation.Change())
    assert as_shown.found == 1
    assert (np.diff(as_shown.errors_px) < 0).all()
    assert validation.rates(cases, validation.Change("cut", True, True)).found >= 0.85
    assert validation.rates(validation.absent(cases), validation.Change()).called_present < 0.2
