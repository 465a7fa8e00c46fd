"""From a level or a picture to simulated searches and their scores, as a user would."""

import json

import numpy as np
import polars as pl
import pytest
from PIL import Image

import gazecast

VIEW = "--eye -1,0,1.7 --look-at -1,10,1.7 --size 320x200"


@pytest.fixture
def ok(run):
    def ok(line):
        status, printed, errors = run(*line.split())
        assert status == 0, errors
        return printed

    return ok


@pytest.fixture
def photo(run, tmp_path):
    """A picture of coloured squares, and a folder with a patch of it whose middle is at 224,64."""
    picture = np.random.default_rng(0).integers(0, 256, (30, 40, 3), np.uint8).repeat(8, 0).repeat(8, 1)
    (tmp_path / "targets").mkdir()
    Image.fromarray(picture).save("photo.png")
    Image.fromarray(picture[40:88, 200:248]).save("targets/photo.png")


def test_a_placed_figure_is_found_in_pixels_and_in_the_world(ok):
    poses = "--postures standing,Kneeling --facings 2"
    ok(f"map yard.obj {VIEW} --place 1,12,0,kneeling {poses} --fog 200 --shadows -o yard")
    assert set(pl.read_csv("yard/placements.csv")["pose"]) == {0, 1, 2, 3}
    assert "yard, 1 (kneeling)" in ok(
        "search yard --observers 30 --eyes distance_cost=0.5 --detection curve=ttp -o out"
    )
    (found,) = pl.read_csv("out/found.csv").to_dicts()
    assert (found["world_x"], found["world_y"], found["world_z"]) == (1, 12, 0)
    assert found["x"] == pytest.approx(159.5 + 160 / np.tan(np.radians(20)) * 2 / 12, abs=2)
    assert found["probability"] == pl.read_csv("out/detections.csv").filter(outcome="hit").height / 30 > 0.5


def test_a_view_is_mapped_and_searched_as_it_is_shown(ok, run, tmp_path):
    def recorded(folder, command):
        return json.loads((tmp_path / folder / f"{command}.json").read_text())

    ok(f"map yard.obj {VIEW} --place 1,12,0,kneeling -o life")
    ok(f"map yard.obj {VIEW} --place 1,12,0,kneeling --ppd 16 --postures standing -o half")
    life, half = recorded("life", "run"), recorded("half", "run")
    assert half["targets"][0]["root_area_deg"] == pytest.approx(life["targets"][0]["root_area_deg"] / 2, rel=0.04)
    assert (life["settings"]["expected"], half["settings"]["expected"]) == (["standing", "kneeling"], ["standing"])

    assert '100% of the searches stopped early with "nobody"' in ok("search life --ppd 16 --give-up 1 -o out")
    assert recorded("out", "search")["inputs"][0]["ppd"] == 16
    assert pl.read_csv("out/found.csv")["root_area_deg"][0] == pytest.approx(half["targets"][0]["root_area_deg"])
    assert "--ppd 1 shows a picture" in run("search", "life", "--ppd", 1)[2]


def test_a_column_means_the_same_in_every_table(ok):
    ok(f"map yard.obj {VIEW} --place 1,12,0 -o yard")
    ok("search yard --observers 2 -o out")
    shared = set(pl.read_csv("yard/placements.csv").columns) & set(pl.read_csv("out/found.csv").columns)
    assert not shared & {"size_deg", "contrast"}


def test_a_figure_that_moved_draws_the_gaze(ok, tmp_path):
    ok(f"map yard.obj {VIEW} --place 1,12,0 -o before")
    np.save("own.npy", np.ones((200, 320)))
    ok(f"map yard.obj {VIEW} --place 2,12,0 --previous before --own-map own.npy --weight own=0.1 -o after")
    (figure,) = json.loads((tmp_path / "after/run.json").read_text())["targets"]
    with np.load("after/maps.npz") as maps:
        assert maps["motion"][:, :200].max() == 0 < maps["gaze"].min()
        assert maps["gaze"].max(axis=0).argmax() == pytest.approx(figure["x"], abs=10)


def test_targeting_ends_on_the_patch_that_likeness_peaks_on(ok, photo):
    assert "present" in ok("search photo.png --model targeting --target targets -o out")
    assert pl.read_csv("out/fixations.csv").select("x", "y").row(-1) == pytest.approx((224, 64), abs=12)
    assert gazecast.load_picture("out/photo.scanpaths.jpg").shape[1] > 320
    ok("predict photo.png --model likeness --target targets/photo.png -o maps")
    assert np.unravel_index(np.load("maps/photo.npy").argmax(), (240, 320)) == pytest.approx((64, 224), abs=12)


def test_simulated_recordings_go_straight_into_score(ok, photo):
    for line in ("--seed 1 -o people", "-o guided", "--model raster -o raster"):
        ok(f"search photo.png --target targets --seconds 3 {line}")
    ok("predict photo.png --model fitted --target targets -o fitted")
    paths = "--scanpaths g=guided --scanpaths r=raster"
    ok(f"score people/fixations.csv --maps f=fitted {paths} --ppd 8 --skip-first -o out")
    areas = dict(pl.read_csv("out/scores.csv").select("map", "auc").rows())
    positions = dict(pl.read_csv("out/scanpaths.csv").select("scanpaths", "position").rows())
    assert min(areas["f"], areas["g"]) > 0.75 > areas["r"]
    assert positions["g"] > positions["r"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("search photo.png --eyes speed=3", "no setting 'speed'"),
        ("search photo.png --detection cycles=0", "--detection cycles"),
        ("search photo.png targets/photo.png", "would both be written"),
        ("search photo.png --observers 2.5", "--observers"),
        ("search yard.obj", "not a picture"),
        ("search targets", "*.jpg"),
        ("predict photo.png --model likeness", "--target"),
        (f"map yard.obj {VIEW} --postures sitting", "no posture 'sitting'"),
        (f"map yard.obj {VIEW} --facings 0", "--facings"),
        (f"map yard.obj {VIEW} --fog 0", "--fog"),
        (f"map yard.obj {VIEW} --weight hiding=-1", "--weight hiding"),
    ],
)
def test_bad_input_names_its_cause_and_writes_nothing(run, photo, tmp_path, line, cause):
    status, _, errors = run(*line.split(), "-o", "never")
    assert (status, cause in errors, (tmp_path / "never").exists()) == (2, True, False), errors
