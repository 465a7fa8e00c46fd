import json
import re
from pathlib import Path

import cv2
import numpy as np
import pytest
from scipy.ndimage import binary_fill_holes

from gazecast.maps.errors import InputError
from gazecast.maps.fitted.enclosure import hollows
from gazecast.maps.fitted.features import FEATURES, FREE_FEATURES, SEARCH_FEATURES, TARGET_FEATURES
from gazecast.maps.fitted.match import best_match
from gazecast.maps.fitted.model import FittedModel, bundled_model, fitted
from gazecast.maps.fitted.regression import evidence_of, likeliest_weights
from gazecast.maps.fitted.structure import structure

GREY = 128, 128, 128
TASKS = "free", "search"


def peak(values):
    return np.array(np.unravel_index(values.argmax(), values.shape)[::-1])


def dots(colours, ground=GREY):
    picture = np.full((300, 480, 3), ground, np.uint8)
    for place, colour in colours.items():
        cv2.circle(picture, place, 9, colour, -1)
    return picture


def blotches(seed=0):
    coarse = np.random.default_rng(seed).integers(0, 256, (30, 48, 3), np.uint8)
    return cv2.resize(coarse, (480, 300), interpolation=cv2.INTER_CUBIC)


def test_one_flood_gives_the_sum_of_all_boolean_maps():
    channel = np.random.default_rng(0).integers(0, 256, (17, 23), np.uint8)
    expected = np.zeros(channel.shape)
    for threshold in range(256):
        enclosed = binary_fill_holes(channel > threshold) & (channel <= threshold)
        if enclosed.any():
            expected += enclosed / np.sqrt(enclosed.mean()) / 256
    assert hollows(channel) == pytest.approx(expected, abs=1e-5)


def test_a_ramp_has_its_slope_and_no_corners():
    ramp = np.broadcast_to(np.arange(0, 200, 5, dtype=np.uint8)[None, :, None], (40, 40, 3)).copy()
    found = structure(ramp)
    assert [each[20, 20] for each in found] == pytest.approx([0, 5 / 255, 0], abs=1e-5)
    assert structure(ramp.transpose(1, 0, 2).copy()).horizontals[20, 20] == pytest.approx(5 / 255)


def test_a_square_has_corners_only_at_its_corners():
    square = np.zeros((60, 60, 3), np.uint8)
    square[15:45, 15:45] = 255
    corners = structure(square).corners
    assert corners[15, 15] > 0.1
    assert corners[15, 30] < 1e-3


def test_the_map_is_the_exponential_of_the_weighted_sum():
    values = fitted(blotches(), 12, model=FittedModel({"lowness": 1.5}))
    assert values[200, 50] / values[100, 300] == pytest.approx(np.exp(1.5 * 2 * 100 / 300), rel=1e-3)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize("ppd", [None, 1, 12, 200])
@pytest.mark.parametrize("shape", [(1, 1), (1, 300), (300, 2), (37, 53)])
def test_any_picture_gives_a_valid_map(shape, ppd, task):
    for picture in (np.zeros((*shape, 3), np.uint8), blotches()[: shape[0], : shape[1]]):
        values = fitted(picture, ppd, model=bundled_model(task))
        assert (values.shape, values.dtype, values.max()) == (shape, np.float32, 1)
        assert values.min() > 0


@pytest.mark.parametrize("task", TASKS)
def test_a_blank_picture_is_looked_at_in_the_middle(task):
    assert peak(fitted(dots({}), model=bundled_model(task))) == pytest.approx((240, 150), abs=6)


@pytest.mark.parametrize("task", TASKS)
@pytest.mark.parametrize(("dot", "ground"), [((255, 255, 255), GREY), ((37, 200, 0), GREY), ((0, 102, 0), (200, 0, 0))])
def test_a_dot_draws_the_eye_even_if_only_its_hue_differs(dot, ground, task):
    values = fitted(dots({(370, 100): dot}, ground), 12, model=bundled_model(task))
    assert peak(values) == pytest.approx((370, 100), abs=12)


def test_the_odd_colour_stands_out_in_free_viewing():
    colours = {(x, y): (0, 140, 0) for x in range(40, 480, 50) for y in range(30, 300, 48)}
    assert peak(fitted(dots(colours | {(340, 78): (220, 0, 0)}), 12)) == pytest.approx((340, 78), abs=9)


@pytest.mark.parametrize("task", TASKS)
def test_the_same_field_at_another_resolution_gives_the_same_map(task):
    picture, model = blotches(), bundled_model(task)
    large = fitted(cv2.resize(picture, (1366, 854), interpolation=cv2.INTER_CUBIC), 1366 / 40, model=model)
    reduced = cv2.resize(large, (480, 300), interpolation=cv2.INTER_AREA)
    assert np.corrcoef(reduced.ravel(), fitted(picture, 12, model=model).ravel())[0, 1] > 0.98


def cut_out(patch):
    return np.dstack([patch, cv2.circle(np.zeros((48, 48), np.uint8), (24, 24), 22, 255, -1)])


@pytest.mark.parametrize("changed", [np.copy, np.rot90, cut_out])
def test_a_searcher_looks_at_the_target(changed):
    picture = blotches()
    target = changed(picture[56:104, 346:394])
    values = fitted(picture, 12, target)
    assert peak(values) == pytest.approx((370, 80), abs=12)
    assert np.array_equal(values, fitted(picture, 12, target))


def test_a_copy_is_matched_at_its_very_middle():
    assert best_match(blotches(), blotches()[50:91, 300:331], 12) == (70, 315)


def test_a_shape_of_the_same_grey_but_another_hue_is_no_copy():
    picture = dots({(100, 100): (200, 0, 0), (300, 200): (0, 120, 0)})
    target = dots({(100, 100): (0, 102, 0)})[84:117, 84:117]
    assert best_match(picture, target, 12) == pytest.approx((200, 300), abs=6)


def test_a_blank_picture_has_no_place_like_the_target():
    assert peak(fitted(dots({}), 12, blotches()[:48, :48])) == pytest.approx((240, 150), abs=6)


def test_without_a_target_its_features_are_left_out():
    search = bundled_model("search")
    rest = FittedModel({name: weight for name, weight in search.weights.items() if name not in TARGET_FEATURES})
    assert fitted(blotches(), model=search) == pytest.approx(fitted(blotches(), model=rest), rel=1e-6)


def test_the_bundled_models_have_the_features_that_a_fit_uses():
    assert [tuple(bundled_model(task).weights) for task in TASKS] == [FREE_FEATURES, SEARCH_FEATURES]
    with pytest.raises(InputError, match="'search' and 'free'"):
        bundled_model("reading")


def test_the_manual_describes_every_feature():
    assert set(FEATURES) <= set(
        re.findall(r"`(\w+)`", (Path(__file__).parents[2] / "docs/fitted.md").read_text("utf-8"))
    )


def test_known_weights_are_recovered_from_fixations_drawn_from_them():
    random, weights, pictures = np.random.default_rng(0), np.array([1, -0.5, 0]), []
    for rows in range(10, 50):
        features = random.normal(size=(3, rows, 20)).astype(np.float32)
        odds = np.exp(np.tensordot(weights, features, 1)).ravel()
        cells = np.column_stack(np.divmod(random.choice(odds.size, 500, p=odds / odds.sum()), 20))
        pictures.append(evidence_of(features, (cells + 0.5) / (rows, 20)))
    assert likeliest_weights(pictures) == pytest.approx(weights, abs=0.03)


def test_a_model_survives_its_file(tmp_path):
    model = FittedModel({"corners": 0.1 + 0.2, "border": np.float32(-3)})
    model.save(tmp_path / "model.json")
    assert FittedModel.load(tmp_path / "model.json") == model


def record(**changes):
    return json.dumps({"format": "gazecast fitted model", "version": 1, "weights": {}} | changes).encode()


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "cannot be read"),
        (b"\x89PNG", "damaged"),
        (b"[1]", "not a fitted model"),
        (record(format="other"), "not a fitted model"),
        (record(version=2), "version 2"),
        (record(weights=[1]), "numbers by name"),
        (record(weights={"faces": 1}), "no feature 'faces'"),
        (record(weights={"corners": "1"}), "weight of corners"),
        (record(weights={"corners": float("nan")}), "weight of corners"),
    ],
)
def test_a_bad_file_is_refused_by_name(content, message, tmp_path):
    if content:
        (tmp_path / "model.json").write_bytes(content)
    with pytest.raises(InputError, match=f"model.json.*{message}"):
        FittedModel.load(tmp_path / "model.json")


def test_arguments_of_the_wrong_kind_are_refused():
    with pytest.raises(InputError, match=r"FittedModel\.load"):
        fitted(blotches(), model="model.json")
    with pytest.raises(InputError, match="uint8"):
        fitted(blotches() / 255)
    with pytest.raises(InputError, match="--ppd"):
        fitted(blotches(), 0)
