import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import InputError, Pixelbank, best_hiding_places
from gazecast.maps import relevance
from gazecast.maps.archive import save_arrays
from gazecast.maps.contrast import background_box
from gazecast.maps.pixelbank import FORMAT, PLACEMENT, POSE, pack_mask


def bank_of(masks, **columns):
    placements, words = np.zeros(len(masks), PLACEMENT), [np.empty(0, np.uint16)]
    for name, values in columns.items():
        placements[name] = values
    for placement, mask in zip(placements, masks, strict=True):
        (top, left), (bottom, right) = np.argwhere(mask).min(axis=0), np.argwhere(mask).max(axis=0) + 1
        placement["left"], placement["top"], placement["right"], placement["bottom"] = left, top, right, bottom
        words.append(pack_mask(mask[top:bottom, left:right], left))
    starts = np.cumsum([len(each) for each in words])[:-1]
    return Pixelbank(
        masks.shape[1:],
        np.zeros(1, POSE),
        np.zeros((1, len(masks)), np.uint8),
        placements,
        np.concatenate(words),
        starts,
    )


def random_bank(seed):
    generator = np.random.default_rng(seed)
    height, width = generator.integers(1, 70, 2)
    masks = np.zeros((9, height, width), bool)
    for mask in masks:
        top, left = generator.integers((height, width))
        window = mask[top : top + generator.integers(1, 40), left : left + generator.integers(1, 40)]
        window[:] = generator.random(window.shape) < 0.6
        mask[top, left] = True
    return bank_of(masks, depth=generator.random(9), contrast=generator.normal(size=9)), masks


@given(st.integers(0, 2**32))
def test_maps_and_entries_are_those_of_a_plain_list_for_each_pixel(seed):
    bank, masks = random_bank(seed)
    values = np.ma.masked_where(~masks, np.broadcast_to(bank.placements["contrast"][:, None, None], masks.shape))
    assert np.array_equal(bank.greatest(bank.placements["contrast"]), values.max(axis=0).filled(0))
    assert np.array_equal(bank.least(bank.placements["contrast"], empty=7), values.min(axis=0).filled(7))
    assert np.array_equal(bank.mask(4), masks[4])
    for row, column in np.random.default_rng(seed).integers(bank.shape, size=(20, 2)):
        nearest_first = [index for index in np.argsort(bank.placements["depth"]) if masks[index, row, column]]
        assert [entry.placement for entry in bank.at(row, column)] == nearest_first


def test_the_papers_maps_take_the_least_fraction_and_contrast():
    masks = np.array([[[1, 1, 0, 0]], [[0, 1, 1, 0]]], bool)
    bank = bank_of(masks, visible_fraction=(0.25, 1), contrast=(3, 0.4))
    hiding, blending = relevance.hiding(bank), relevance.blending(bank)
    assert hiding[0] == pytest.approx([0.75, 0.75, 0, 0])
    assert blending[0] == pytest.approx([0, 0.6, 0.6, 0])
    assert relevance.relevance(hiding, blending)[0] == pytest.approx([0.375, 0.675, 0.3, 0])


def test_the_background_box_grows_by_a_fortieth_outwards_and_stays_in_the_frame():
    assert background_box((100, 100, 140, 181), 500, 500) == (99, 97, 141, 184)
    assert background_box((0, 1, 200, 499), 202, 500) == (0, 0, 202, 500)


def test_the_best_hiding_places_are_apart_and_no_slivers():
    masks = np.repeat(np.eye(4, dtype=bool), 30, axis=1)[:, None] & (np.arange(120) % 30 < 5)
    columns = {"x": (0, 10, 10.5, 20), "visible_fraction": (0.01, 0.2, 0.1, 0.6), "visible_px": 50, "total_px": 100}
    assert best_hiding_places(bank_of(masks, **columns)) == [2, 3]


def test_saved_equals_loaded(tmp_path):
    bank, _ = random_bank(0)
    bank.save(tmp_path / "bank.npz")
    loaded = Pixelbank.load(tmp_path / "bank.npz")
    assert loaded.shape == bank.shape
    for name in ("poses", "statuses", "placements", "mask_words", "mask_starts"):
        assert np.array_equal(getattr(loaded, name), getattr(bank, name))


def test_an_empty_pixelbank_works_like_any_other(tmp_path):
    bank_of(np.zeros((0, 5, 7), bool)).save(tmp_path / "bank.npz")
    bank = Pixelbank.load(tmp_path / "bank.npz")
    assert bank.at(2, 2) == []
    assert np.array_equal(relevance.hiding(bank), np.zeros((5, 7)))


def test_files_that_are_no_pixelbank_are_refused_by_name(tmp_path):
    bank, _ = random_bank(0)
    bank.save(tmp_path / "whole.npz")
    (tmp_path / "cut.npz").write_bytes((tmp_path / "whole.npz").read_bytes()[:900])
    np.savez(tmp_path / "maps.npz", hiding=np.zeros(3))
    save_arrays(tmp_path / "later.npz", FORMAT[0], FORMAT[1] + 1, {})
    Pixelbank(bank.shape, bank.poses, bank.statuses, bank.placements, bank.mask_words[:3], bank.mask_starts).save(
        tmp_path / "bad.npz"
    )
    for name, cause in {"cut": "damaged", "maps": "not a", "later": "Upgrade", "bad": "masks", "no": "be read"}.items():
        with pytest.raises(InputError, match=f"{name}.npz.*{cause}"):
            Pixelbank.load(tmp_path / f"{name}.npz")


def test_a_pixel_outside_the_frame_and_values_of_the_wrong_length_are_refused():
    bank, _ = random_bank(0)
    with pytest.raises(InputError, match="outside the frame"):
        bank.at(-1, 0)
    with pytest.raises(InputError, match="9 placements"):
        bank.greatest(np.ones(3))
