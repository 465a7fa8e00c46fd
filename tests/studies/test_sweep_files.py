"""What a sweep file means, and what is refused before any work."""

from pathlib import Path

import networkx
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import gazecast
from gazecast import CameraPath, InputError, RandomViews, Route, Sweep
from gazecast.sim.routes import distances_along, route
from gazecast.sim.sweeps.names import check_names
from tests.worlds import box, floor, level_of, northward

MAZE = level_of(floor(-8, -2, 8, 25), box((-8, 10, 0), (5, 10.3, 3)), box((-6, 3, 0), (-4.5, 4.5, 2.5)))


def planned(folder, **keys):
    return gazecast.sweep(Sweep(level=MAZE, **keys), folder / "out", dry_run=True).summary


def test_a_dry_run_counts_views_times_conditions_and_writes_nothing(study):
    path = study(tables='[conditions]\nfog = ["none", 50]\nsun = [90, 10]\npostures = ["all", ["standing", "prone"]]')
    result = gazecast.sweep(path, "out", dry_run=True)
    assert (len(result.summary), set(result.summary["status"]), Path("out").exists()) == (12, {"pending"}, False)
    assert result.summary["view"][3] == "v0_postures-standing+prone_sun-90+10_fog-50"


@pytest.mark.parametrize(
    ("top", "tables", "cause"),
    [
        ("sise = 4", "", "no setting 'sise'. The nearest is 'size'"),
        ("", "[[views]]\neye = [0, 0, 1]\nlookat = [0, 1, 1]", "views, number 4: .*nearest is 'look_at'"),
        ("", "[conditions]\nfogg = [1]", "conditions: .*nearest is 'fog'"),
        ("", "[search]\neyes = {duration = 3}", "nearest is 'duration_ms'"),
        ("", "seed = 3", "seed is for the whole sweep"),
        ('keep = ["gazes"]', "", "nearest is 'gaze'"),
        ("fog = true", "", "visibility in metres"),
        ("fov = nan", "", "fov"),
        ("fog = 5", "[conditions]\nfog = [1]", "both"),
        ("unlit = true", "[conditions]\nsun = [[1, 2]]", "no sun"),
        ("", "[conditions]\nfog = [1, 1.0]", "share one folder"),
        ("", "[[views]]\neye = [0,5, 0, 1]\nlook_at = [0, 1, 1]", "three numbers"),
        ("", '[[views]]\nname = "V1"\neye = [0, 0, 1]\nlook_at = [0, 1, 1]', "'v1' and 'V1' would share"),
        ("", 'place = [[0, 9, 0, "sitting"]]', "no posture 'sitting'"),
        ("", "place = [90, 9, 0]", "The view v2: .*no floor"),
        ('figure = "nobody.glb"', "", "nobody.glb: there is no such file"),
        ('waypoints = "a\\table.csv"', "", "backslash"),
        ('waypoints = "C:\\My.csv"', "", "not valid TOML.*line 3"),
        ("", "[[paths]]\nthrough = [[0, 0, 1], [0, 9, 1]]\nevery = 1e-9", "limit of 100,000"),
        ("", "[[samples]]\ncount = 100000", "limit is 100,000"),
        ("", "[[routes]]\nthrough = [[0, 0, 1], [0, 90, 1]]", "no floor"),
    ],
)
def test_a_mistake_is_named_before_any_work(study, top, tables, cause):
    with pytest.raises(InputError, match=cause):
        gazecast.sweep(study(top, tables), "out")
    assert not Path("out").exists()


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_means_the_same_however_it_is_typed_and_saved(tmp_path, encoding):
    plain = (
        'level = "café/a.obj"\nsize = [64, 32]\nup = "z"\n[[views]]\nname = "7"\neye = [0, 0, 1]\nlook_at = [0, 1, 1]'
    )
    typed = "Level = 'café\\a.obj'\r\nSIZE = '64 x 32'\r\nup = 'Z'\r\n[Views]\r\n"
    typed += "name = 7\r\neye = '0,0,1'\r\nlook-at = [0, 1, 1]"
    (tmp_path / "plain.toml").write_text(plain, "utf-8")
    (tmp_path / "typed.toml").write_bytes(typed.encode(encoding))
    assert Sweep.load(tmp_path / "plain.toml") == Sweep.load(tmp_path / "typed.toml")
    assert Sweep.load(tmp_path / "plain.toml").level == tmp_path / "café/a.obj"


@pytest.mark.parametrize(
    "name", ["..", "../up", "/root", "a\\b", "C:x", "", ".hidden", "NUL", "a.", "summary.csv", "x" * 300]
)
def test_a_name_that_is_no_plain_folder_is_refused(name):
    with pytest.raises(InputError, match="cannot be a folder"):
        check_names([name])


@given(st.text(st.sampled_from("a./\\ :\n\0é"), max_size=6))
def test_no_accepted_name_leaves_the_folder(name):
    try:
        check_names([name])
    except InputError:
        return
    assert Path("/out", name).resolve().parent == Path("/out")


def test_a_path_spaces_its_views_evenly_and_looks_along_itself(tmp_path):
    summary = planned(tmp_path, paths=[CameraPath(through=[(0, 0, 2), (0, 8, 2), (6, 8, 2)], every=4)])
    assert summary.select("eye_x", "eye_y").rows() == [(0, 0), (0, 4), (0, 8), (4, 8)]
    assert summary.select("look_at_x", "look_at_y").rows() == [(0, 10), (0, 14), (10, 8), (14, 8)]
    assert len(planned(tmp_path, paths=[CameraPath(through=[(0, 0, 2), (0, 8, 2), (0, 0, 2)], count=9)])) == 9


def test_a_route_goes_round_a_wall_by_the_shortest_way(tmp_path):
    stops = np.array([(-5.2, 3.7, 0), (-5, 20, 1.7)])  # The first lies inside a crate.
    summary = planned(tmp_path, routes=[Route(through=stops.tolist(), every=1)])
    at_the_wall = summary.sort((summary["eye_y"] - 10.15).abs())[0]
    assert (at_the_wall["eye_x"].item() > 5, set(summary["eye_z"])) == (True, {1.7})
    waypoints = gazecast.explore(MAZE, [(0, 0, 0)])
    rows = route(MAZE, waypoints, stops).rows
    known = networkx.shortest_path_length(waypoints.graph, rows[0], rows[-1], weight="length")
    assert distances_along(waypoints.points[rows])[-1] == pytest.approx(known)


def test_samples_repeat_under_a_seed_and_face_no_wall(tmp_path):
    def sample(count, seed=0):
        views = [RandomViews(count=count, within=[(-8, 7, -1), (4, 10, 1)])]
        return planned(tmp_path, samples=views, seed=seed).select("eye_y", "look_at_y", "eye_x", "look_at_x").to_numpy()

    eye, aim, x, aim_x = (views := sample(40)).T
    assert (sample(10) == views[:10]).all() and (sample(10, seed=1) != views[:10]).any()
    assert eye.min() >= 7 and eye.max() < 10
    assert (eye + 0.4 * (aim - eye))[np.abs(x + 0.4 * (aim_x - x) + 1.5) < 6].max() < 10


def test_an_eye_on_a_tower_gets_the_ground_that_it_sees(tmp_path):
    level = level_of(floor(-10, 8, 10, 40), box((-1, -1, 0), (1, 1, 6)))
    tower = gazecast.View(eye=(0, 0.9, 7.7), look_at=(0, 25, 0))
    result = gazecast.sweep(Sweep(level=level, size=(160, 100), views=[tower], keep=[]), tmp_path)
    alone = gazecast.map_view(level, tower.model_copy(update={"size": (160, 100)}))
    assert result.summary["visible"].item() == len(alone.pixelbank.placements) > 100


def test_objects_stand_in_for_files(tmp_path):
    keys = {"views": [northward(fov=70)], "waypoints": gazecast.Waypoints([(0, 5, 0)])}
    conditions = gazecast.Conditions(figure=["default", gazecast.default_figure("prone")])
    assert planned(tmp_path, **keys, conditions=conditions).select("figure", "fov").rows() == [
        ("default", 70),
        ("2", 70),
    ]
