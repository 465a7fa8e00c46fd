"""`score`, from fixations and folders to tables."""

import numpy as np
import polars as pl
import pytest
from PIL import Image
from scipy import io, ndimage, stats
from sklearn.metrics import roc_auc_score

from gazecast import Fixations, InputError, score

SHAPE, PPD = (60, 80), 3
NAMES = [f"scene.{number}.JPG" for number in range(8)]
SPOTS = dict(zip(NAMES, np.random.default_rng(0).integers(8, 52, (8, 2)), strict=True))


def bump(name):
    rows, columns = np.indices(SHAPE)
    return np.rint(255 * np.exp(-((columns - SPOTS[name][0]) ** 2 + (rows - SPOTS[name][1]) ** 2) / 200)) / 255


def noise(name):
    return np.random.default_rng(NAMES.index(name)).random(SHAPE)


def looks(**changes):
    """Four people start at the centre, and then look five times near each picture's spot."""
    random = np.random.default_rng(1)
    rows = [
        (name, subject, *((SPOTS[name] + random.uniform(-6, 6, 2)) if index else (40.0, 30.0)))
        for name in NAMES
        for subject in "abcd"
        for index in range(6)
    ]
    return Fixations(pl.DataFrame(rows, ["image", "subject", "x", "y"], orient="row").with_columns(**changes))


def areas(scores, name="m"):
    return scores.per_picture.filter(map=name)["auc"].to_list()


def expected(make):
    found = []
    for name in NAMES:
        x, y = looks().table.filter(pl.col("index") > 0, image=name).select("x", "y").to_numpy().round().astype(int).T
        fixated = np.zeros(SHAPE, bool)
        fixated[y, x] = True
        found.append(roc_auc_score(fixated.ravel(), ndimage.gaussian_filter(make(name), 1, truncate=3).ravel()))
    return found


@pytest.fixture(scope="module")
def scores():
    return score(looks(), {"relevance": bump, "salience": noise}, ppd=PPD, skip_first=True)


def test_each_area_follows_the_papers_protocol(scores):
    assert areas(scores, "relevance") == pytest.approx(expected(bump), abs=1e-3)
    assert scores.mean("salience") == pytest.approx(np.mean(expected(noise)))


def test_the_sweep_holds_the_papers_combined_map(scores):
    sweep = dict(scores.mixing.select("weight", "mean").rows())
    assert sweep[0.3] == pytest.approx(np.mean(expected(lambda name: 0.3 * bump(name) + 0.7 * noise(name))))
    assert (sweep[0], sweep[1]) == pytest.approx((scores.mean("salience"), scores.mean("relevance")))


def test_a_maps_unit_does_not_decide_the_sweep():
    sweeps = [
        score(looks(), {"a": bump, "b": lambda name, unit=unit: unit * noise(name)}, ppd=PPD).mixing["mean"].to_list()
        for unit in (1, 255)
    ]
    assert sweeps[0] == pytest.approx(sweeps[1], abs=1e-3)


def test_wins_are_tested_two_sided_with_holm_or_as_in_the_paper(scores):
    paper = score(looks(), {"relevance": bump, "salience": noise}, ppd=PPD, skip_first=True, preset="paper")
    assert scores.wins.row(0) == ("relevance", "salience", 8, 0, 0, pytest.approx(3 * 2 / 256))
    assert paper.wins.row(2) == ("salience", "relevance", 0, 8, 0, pytest.approx(1 / 256))
    chance = stats.ttest_1samp(expected(noise), 0.5, alternative="greater").pvalue
    assert paper.summary.filter(map="salience", metric="auc")["p"][0] == pytest.approx(chance)


def test_people_do_not_predict_themselves(scores):
    random = np.random.default_rng(0)
    strangers = looks(x=random.uniform(0, 79, 192), y=random.uniform(0, 59, 192))
    assert scores.mean("people") > 0.95
    assert score(strangers, {"m": noise}, ppd=PPD).mean("people") == pytest.approx(0.5, abs=0.06)


def test_one_person_has_no_agreement_and_one_picture_no_spread():
    alone = score(Fixations({"x": [20], "y": [20]}), {"centre": {"only": noise(NAMES[0])}}, ppd=PPD)
    assert list(alone.curves) == ["centre", "centre (baseline)"]
    assert alone.mean("people") is alone.mean("centre", "shuffled_auc") is alone.summary["sd"][0] is None
    assert "one subject only" in alone.notes[-1]


def test_points_off_the_picture_are_counted_and_change_nothing(scores):
    off = Fixations(
        {"image": NAMES[0], "subject": "a", "index": 9, "x": [-0.6, 79.6, 5, 5], "y": [5, 5, -1, 60]}, is_numbered=True
    )
    more = score(Fixations(pl.concat([looks().table, off.table])), {"m": bump}, ppd=PPD, skip_first=True)
    assert areas(more) == areas(scores, "relevance")
    assert more.per_picture.select("fixations", "off_picture").row(0) == (20, 4)
    assert "4 of 164 fixations are off" in more.notes[-1]


SAVERS = {
    "npy": lambda stem, values: np.save(f"{stem}.npy", values),
    "a batch of one": lambda stem, values: np.save(f"{stem}.npy", values[None, :, :, None]),
    "log density": lambda stem, values: np.save(f"{stem}.npy", np.log((values + 0.1) / (values + 0.1).sum())),
    "npz": lambda stem, values: np.savez(f"{stem}.npz", values),
    "mat": lambda stem, values: io.savemat(f"{stem}.mat", {"map": values}),
    "grey as RGB": lambda stem, values: (
        Image.fromarray(np.uint8(255 * values + 0.5)).convert("RGB").save(f"{stem}.PNG")
    ),
    "16 bits": lambda stem, values: Image.fromarray(np.uint16(255 * values + 0.5)).save(f"{stem}.png"),
    "float TIFF": lambda stem, values: Image.fromarray(np.float32(900 * values)).save(f"{stem}.tif"),
    "a view": lambda stem, values: (stem.mkdir(), np.savez(stem / "maps.npz", depth=-values, m=values)),
}


def folder_of(tmp_path, saver):
    for name in NAMES:
        SAVERS[saver](tmp_path / name.removesuffix(".JPG").title(), bump(name))
    return tmp_path


@pytest.mark.parametrize("saver", SAVERS)
def test_maps_score_the_same_however_they_were_saved(tmp_path, scores, saver):
    found = score(looks(), {"m": folder_of(tmp_path, saver)}, ppd=PPD, skip_first=True)
    assert areas(found) == pytest.approx(areas(scores, "relevance"), abs=1e-3)


def test_a_layer_is_chosen_after_a_colon(tmp_path, scores):
    found = score(looks(), {"m": f"{folder_of(tmp_path, 'a view')}:depth"}, ppd=PPD, skip_first=True)
    assert found.mean("m") == pytest.approx(1 - scores.mean("relevance"))
    with pytest.raises(InputError, match=r"no layer 'gaze'.*depth, m"):
        score(looks(), {"gaze": tmp_path}, ppd=PPD)


def test_names_match_whatever_their_case_suffix_or_folder(scores):
    spelt = pl.when(pl.col("subject") == "a").then(pl.col("image").str.to_lowercase().str.strip_suffix(".jpg"))
    table = looks(image="C:\\pictures\\" + spelt.otherwise("image"))
    found = score(table, {"m": {name: bump(name) for name in NAMES}}, ppd=PPD, skip_first=True)
    assert areas(found) == areas(scores, "relevance")


@pytest.mark.parametrize(
    ("spoil", "cause"),
    [
        (lambda path: path.unlink(), r"no map in .* for 'scene.3.JPG'"),
        (lambda path: np.save(path, np.ones((80, 60))), r"Scene.3.npy is 60 x 80, but .*scene.3.JPG is 80 x 60"),
        (lambda path: np.save(path, np.full(SHAPE, np.nan)), r"Scene.3.npy holds NaN"),
        (lambda path: np.save(path, np.ones((*SHAPE, 3))), r"Scene.3.npy must be real numbers of shape"),
        (lambda path: np.save(path, np.full(SHAPE, None)), r"Scene.3.npy cannot be read"),
        (lambda path: path.write_bytes(path.read_bytes()[:900]), r"Scene.3.npy cannot be read"),
        (lambda path: (path.unlink(), Image.new("RGB", (80, 60), "red").save(path.with_suffix(".png"))), "in colour"),
    ],
)
def test_a_faulty_map_is_named(tmp_path, spoil, cause):
    spoil(folder_of(tmp_path, "npy") / "Scene.3.npy")
    with pytest.raises(InputError, match=cause):
        score(looks(), {"m": tmp_path}, ppd=PPD, images=lambda _: np.zeros((*SHAPE, 3), np.uint8))


def test_two_pictures_cannot_share_a_map():
    with pytest.raises(InputError, match=r"'day/a\.png' and 'night/a\.png' would share"):
        score(Fixations({"image": ["day/a.png", "night/a.png"], "x": 5, "y": 5}), {"m": {"a": np.eye(9)}}, ppd=1)


def test_a_map_that_is_too_small_for_its_fixations_is_refused_without_the_pictures():
    with pytest.raises(InputError, match=r"fixations on scene\.0\.JPG are off its map.*20 x 15"):
        score(looks(), {"m": lambda name: bump(name)[::4, ::4]}, ppd=PPD)


@pytest.mark.parametrize(
    ("shown", "zoom", "left", "top"),
    [("centred", 1, 80, 30), ("fitted", 2, 40, 0), ((7, 9), 1, 7, 9), ((7, 9, 120, 90), 1.5, 7, 9)],
)
def test_a_picture_is_found_on_its_screen(scores, shown, zoom, left, top):
    x, y = ((pl.col(axis) + 0.5) * zoom - 0.5 + edge for axis, edge in (("x", left), ("y", top)))
    on_screen = looks(x=x, y=y, screen_width=240, screen_height=120)
    found = score(on_screen, {"m": bump}, ppd=zoom * PPD, skip_first=True, shown=shown)
    assert areas(found) == pytest.approx(areas(scores, "relevance"))
    with pytest.raises(InputError, match=r"240 x 120 screen.*--shown"):
        score(on_screen, {"m": bump}, ppd=PPD)


def test_the_report_shows_the_tables_and_keeps_names_as_text(tmp_path, open_page):
    name = "=<img src=x onerror=alert(1)>$\\frac$ 日本"
    maps = {name: lambda image: bump(image.removeprefix(name)), "noise": lambda image: noise(image.removeprefix(name))}
    found = score(looks(image=name + pl.col("image")), maps, ppd=PPD, skip_first=True)
    page = open_page(found.save(tmp_path))
    assert page.locator("#summary tbody th").all_inner_texts() == [name, "noise", "centre", "people"]
    assert page.locator("#summary td").first.inner_text().startswith(f"{found.mean(name):.3f}")
    assert page.locator("#wins td.won").first.inner_text().startswith("8:0*")
    assert page.evaluate("[...document.images].every(image => image.naturalWidth > 100)")
    page.click("#pictures button:text-is('noise')")
    assert page.locator("#pictures td:nth-child(6)").all_inner_texts() == [f"{a:.3f}" for a in sorted(expected(noise))]
    assert pl.read_csv(tmp_path / "scores.csv").row(0)[:3] == (f"'{name}{NAMES[0]}", f"'{name}", areas(found, name)[0])
