"""What a release stored opens in every later one. The samples are never made again: a new format gets new ones."""

import json
import shutil
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gazecast
from tests.worlds import box, floor, level_of, northward

SAMPLES = Path(__file__).parents[1] / "stored/1"


@pytest.fixture
def stored(run):
    """The samples, in the folder where `run` works."""
    shutil.copytree(SAMPLES, ".", dirs_exist_ok=True)
    return run


def test_a_map_folder_gives_back_its_pixelbank_maps_and_figures(stored):
    bank, view = gazecast.Pixelbank.load("map/pixelbank.npz"), gazecast.StoredView.load("map")
    table, waypoints = pl.read_csv("map/placements.csv"), gazecast.Waypoints.load("map/waypoints.csv")
    assert (bank.shape, view.view.eye, view.sights[0].position) == ((30, 48), (0, 0, 1.7), (1, 9, 0))
    assert bank.placements["visible_px"].tolist() == table["visible_px"].to_list() != []
    assert waypoints.points[table["waypoint"]].tolist() == table.select("x", "y", "z").to_numpy().tolist()
    assert view.layer("hiding") == pytest.approx(1 - bank.least(bank.placements["visible_fraction"], empty=1))
    assert np.count_nonzero(view.target_numbers) == view.sights[0].visible_px > 0
    assert stored("search", "map", "--observers", 2)[0] == 0


def test_searches_scores_and_models_are_read(stored):
    looks = gazecast.load_fixations("search/fixations.csv")
    assert looks.table.select("x", "y").equals(pl.read_csv("search/fixations.csv").select("x", "y"))
    again = gazecast.score(looks, {"gaze": "map"}, ppd=1.2)
    assert again.mean("gaze", "auc") == pytest.approx(pl.read_csv("score/scores.csv").filter(map="gaze")["auc"][0])
    assert gazecast.FittedModel.load("model.json").weights == json.loads(Path("model.json").read_bytes())["weights"]


def test_a_set_of_stimuli_is_scored(stored):
    made = gazecast.Stimuli.load("stimuli")
    assert made.truth.select("image", "visible_px").equals(
        pl.read_csv("stimuli/truth.csv").select("image", "visible_px")
    )
    looks = gazecast.Fixations(made.truth.select("image", "x", "y"))
    assert gazecast.score(looks, made.maps, images=made.images, ppd=made.ppd).mean("relevance", "auc") > 0.5


def test_an_audit_is_compared_with_a_new_one(stored):
    status, said, _ = stored("audit", "yard.obj", "--step", 2, "--before", "audit", "-o", "audit")
    assert (status, "0 m2 more exposed, 0 m2 less exposed, 0 m2 new, 0 m2 gone" in said) == (0, True)


def test_a_sweep_runs_on_in_its_folder(stored):
    result = gazecast.sweep("sweep.toml", "sweep", workers=1)
    assert result.summary.select("view", "visible").equals(
        pl.read_csv(SAMPLES / "sweep/summary.csv")["view", "visible"]
    )


def test_the_figures_of_version_1_get_todays_measures_and_are_found(stored):
    (then,), (sight,) = json.loads(Path("map/run.json").read_bytes())["targets"], gazecast.StoredView.load("map").sights
    assert sight.appearance.root_area_deg == pytest.approx(then["size_deg"], rel=0.01)
    assert gazecast.search("map").found["probability"][0] > 0.95
    assert gazecast.search(gazecast.Stimuli.load("stimuli").views).found["probability"][0] > 0.5


def test_the_chances_of_an_audit_of_version_1_are_not_compared(stored):
    _, _, notes = stored("audit", "yard.obj", "--step", 2, "--before", "audit", "-o", "after")
    assert "Only exposure is compared" in notes
    assert "differ in more than the level" not in notes


def test_folders_of_version_2_open(stored):
    shutil.copytree(SAMPLES.with_name("2"), "2")
    (then,), view = json.loads(Path("2/map/run.json").read_bytes())["targets"], gazecast.StoredView.load("2/map")
    assert (view.view.ppd, view.sights[0].visible_px) == (2, then["visible_px"])
    assert stored("search", "2/map", "--observers", 2)[0] == 0
    assert len(gazecast.load_fixations("2/search/fixations.csv")) == len(pl.read_csv("2/search/fixations.csv"))
    status, said, _ = stored("audit", "yard.obj", "--step", 2, "--before", "2/audit", "-o", "2/audit")
    assert status == 0
    assert "0 m2 new, 0 m2 gone" in said
    assert gazecast.sweep("sweep.toml", "2/sweep", workers=1).summary["status"].to_list() == ["done"]


def test_a_later_format_asks_for_an_upgrade(stored):
    Path("map/run.json").write_text('{"version": 99}')
    assert "Upgrade gazecast" in stored("search", "map")[2]


@settings(max_examples=5)
@given(seed=st.integers(0, 2**32))
def test_saved_equals_loaded(tmp_path_factory, seed):
    generator, folder = np.random.default_rng(seed), tmp_path_factory.mktemp("saved")
    boxes = (box(low, low + generator.uniform(0.2, 2, 3)) for low in generator.uniform((-4, 6, 0), (4, 20, 0), (6, 3)))
    level = level_of(floor(-8, -2, 8, 25), *boxes)
    view = northward(tuple(generator.integers(16, 200, 2).tolist()), fov=generator.uniform(20, 90))
    result = gazecast.map_view(level, view, targets=gazecast.place_figures(level, [(0.1, 5, 0)]))
    result.save(folder)
    loaded, bank = gazecast.StoredView.load(folder), gazecast.Pixelbank.load(folder / "pixelbank.npz")
    assert (loaded.view, loaded.sights) == (view, result.sights)
    pairs = [(loaded.layer(name), values) for name, values in result.maps.items()]
    pairs += [(getattr(loaded.frame, name), getattr(result.frame, name)) for name in ("colour", "depth")]
    pairs += [(values, getattr(result.pixelbank, name)) for name, values in vars(bank).items()]
    pairs += [(gazecast.Waypoints.load(folder / "waypoints.csv").points, result.waypoints.points)]
    assert all(np.array_equal(*pair) for pair in pairs)
