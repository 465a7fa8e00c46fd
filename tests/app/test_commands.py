import contextlib
import csv
import json
import os
import pty
import re
import subprocess
import sys

import numpy as np
import pytest
import typer
from PIL import Image

import gazecast
from gazecast.cli import app
from gazecast.render.projection import MIN_DISTANCE
from gazecast.sim.result import FILES
from tests.worlds import KNOWN

VIEW = "--eye", "-1,0,1.7", "--look-at", "-1,10,1.7", "--size", "320x200"


def rows(path):
    return list(csv.DictReader(path.read_text().splitlines()))


def test_info_describes_a_level(run):
    facts = json.loads(run("info", "yard.obj", "--json")[1])
    assert facts == {
        "triangles": 14,
        "area_m2": pytest.approx(16 * 27 + 2 * (3 * 0.3 + 3 * 1.1 + 0.3 * 1.1)),
        "bounds": [[-8, -2, 0], [8, 25, 1.1]],
        "textures": 0,
        "missing_textures": [],
    }
    assert "y from -1.00 to 12.50 m" in run("info", "yard.obj", "--scale", "0.5")[1]
    assert "wall" in run("info", "yard.obj", "--names")[1]


def test_explore_writes_waypoints_links_and_a_plan(run, tmp_path):
    status, output, _ = run("explore", "yard.obj", "--start", "-1,0,1", "--step", 1)
    folder = tmp_path / "gazecast-out/explore"
    points = np.array([[float(row[axis]) for axis in "xyz"] for row in rows(folder / "waypoints.csv")])
    links = np.array([[int(row["a"]), int(row["b"])] for row in rows(folder / "links.csv")])
    assert status == 0
    assert "plan.png" in output
    assert np.median(np.linalg.norm(points[links[:, 0]] - points[links[:, 1]], axis=1)) == pytest.approx(1, abs=1e-3)
    assert len(np.unique(np.sort(links), axis=0)) == len(links)
    assert (folder / "plan.png").read_bytes().startswith(b"\x89PNG")


def test_map_writes_what_python_returns(run, tmp_path):
    status, output, errors = run("map", "yard.obj", *VIEW, "--sun", "90,30", "--place", "1,9,0,Prone", "-o", "out")
    level = gazecast.load_level("yard.obj")
    result = gazecast.map_view(
        level,
        gazecast.View(eye=(-1, 0, 1.7), look_at=(-1, 10, 1.7), size=(320, 200)),
        lighting=gazecast.Lighting(sun_azimuth=90, sun_elevation=30),
        targets=gazecast.place_figures(level, [(1, 9, 0)], [gazecast.default_figure("prone")]),
    )
    folder = tmp_path / "out"
    assert (status, errors) == (0, "")
    assert str(folder / "report.html") in output
    assert {path.name for path in folder.glob("[a-z]*")} == set(FILES)
    with np.load(folder / "maps.npz") as maps:
        assert all(np.array_equal(maps[name], values) for name, values in result.maps.items())
        assert np.array_equal(maps["depth"], result.frame.depth)
    assert np.array_equal(gazecast.load_picture(folder / "scene.png"), result.frame.colour)
    assert np.array_equal(gazecast.Pixelbank.load(folder / "pixelbank.npz").placements, result.pixelbank.placements)
    assert np.array_equal(
        gazecast.Waypoints.load(folder / "placements.csv").points[:, 1], result.pixelbank.placements["y"]
    )
    record = json.loads((folder / "run.json").read_text())
    assert (record["settings"]["method"], record["settings"]["level"]) == ("fast", {"file": "yard.obj"})
    assert {"load", "explore", "render", "pixelbank", "salience", "write"} <= set(record["seconds"])


def test_map_takes_its_own_waypoints_back_a_figure_and_the_reference_method(run, tmp_path):
    words = "map", "yard.obj", *VIEW, "--figure", KNOWN / "cover/cylinder.obj", "--figure-height", 1.5, "-o", "out"
    run(*words, "--step", 3)
    fast = rows(tmp_path / "out/placements.csv")
    assert run(*words, "--waypoints", "out/waypoints.csv", "--method", "reference")[0] == 0
    reference = rows(tmp_path / "out/placements.csv")
    assert len(fast) > 10
    assert [float(row["contrast"]) for row in reference] == pytest.approx(
        [float(row["contrast"]) for row in fast], abs=0.01
    )


def test_map_with_no_eye_prints_the_view_that_it_chose(run):
    status, _, errors = run("map", "yard.obj", "--size", "160x100")
    assert status == 0
    assert re.search(r"--eye [-\d.,]+ --look-at [-\d.,]+", errors)


def test_predict_writes_a_map_and_a_preview_for_each_picture(run, tmp_path):
    picture = np.random.default_rng(0).integers(0, 256, (90, 130, 3), np.uint8)
    for name in ("a.b.png", "c.bmp"):
        Image.fromarray(picture).save(name)
    assert run("predict", "a.b.png", "c.bmp", "--model", "salience", "--ppd", 20, "-o", "out")[0] == 0
    assert np.array_equal(np.load("out/a.b.npy"), gazecast.salience(picture, 20))
    assert gazecast.load_picture("out/c.preview.png").shape == picture.shape
    assert run("predict", "c.bmp", "yard.obj", "-o", "failed")[0] == 2
    assert not (tmp_path / "failed").exists()


@pytest.mark.parametrize(
    ("words", "named"),
    [
        (("info", "absent.glb"), "absent.glb"),
        (("explore", "yard.obj", "--step", 0), "--step"),
        (("explore", "yard.obj", "--start", "1,2"), "--start"),
        (("explore", "yard.obj", "--start", "nan,2,3"), "--start"),
        (("explore", "yard.obj", "--ignore", "wal"), "wall"),
        (("explore", "yard.obj", "-o", "yard.obj"), "-o"),
        (("map", "yard.obj", "--eye", "0,0,1"), "--look-at"),
        (("map", "yard.obj", "--eye", "900,0,1", "--look-at", "901,0,1"), "--eye"),
        (("map", "yard.obj", "--size", "big"), "--size"),
        (("map", "yard.obj", "--size", "99999x99999"), "--size"),
        (("map", "yard.obj", "--fov", "nan"), "--fov"),
        (("map", "yard.obj", "--place", "0,5,0,flying"), "flying"),
        (("map", "yard.obj", "--figure", "yard.obj"), "--figure-height"),
        (("map", "yard.obj", "--figure-height", 2), "--figure"),
        (("map", "yard.obj", "--waypoints", "yard.obj"), "yard.obj"),
        (("map", "yard.obj", "--unlit", "--sun", "0,0"), "--sun"),
        (("predict", "one/A.png", "two/a.jpg"), "two/a.jpg"),
    ],
)
def test_bad_input_exits_with_2_names_the_cause_and_writes_nothing(run, tmp_path, words, named):
    status, output, errors = run(*words)
    assert (status, output) == (2, "")
    assert named in errors
    assert [path.name for path in tmp_path.rglob("*") if path.is_file()] == ["yard.obj"]


def test_the_help_gives_the_librarys_defaults():
    options = typer.main.get_command(app).commands["map"].params
    stated = {o.opts[0]: found[1] for o in options if (found := re.search(r"\[default: (.*)\]", o.help or ""))}
    fields = [*gazecast.Walker.model_fields.values(), gazecast.Display.model_fields["fov"]]
    assert stated == {
        **{field.title: f"{field.default:g}" for field in fields},
        "--size": "{}x{}".format(*gazecast.Display().size),
        "--sun": f"{gazecast.DAYLIGHT.sun_azimuth:g},{gazecast.DAYLIGHT.sun_elevation:g}",
        "--postures": gazecast.default_figure().posture,
        "--ppd": "width over fov",
        "--facings": "1",
        "--min-distance": f"{MIN_DISTANCE:g}",
    }


def test_importing_the_command_line_loads_no_heavy_library():
    script = "import sys, gazecast.cli; print(*{'numpy', 'panda3d', 'pydantic', 'numba'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", script], text=True).strip() == ""


def test_the_demo_shows_progress_on_a_terminal_and_says_where_the_report_is(tmp_path):
    terminal, inside = pty.openpty()
    command, environment = (
        [sys.executable, "-m", "gazecast", "demo", "--size", "480x300"],
        os.environ | {"TERM": "xterm"},
    )
    with subprocess.Popen(
        command, cwd=tmp_path, env=environment, stdout=subprocess.PIPE, stderr=inside, text=True
    ) as demo:
        os.close(inside)
        shown = b""
        with contextlib.suppress(OSError):  # how a terminal ends
            while block := os.read(terminal, 1 << 16):
                shown += block
        output = demo.stdout.read()
    os.close(terminal)
    folder = tmp_path / "gazecast-out/demo"
    assert demo.returncode == 0
    assert b"Exploring" in shown
    assert output.endswith(f"Report: {folder / 'report.html'}\n")
    assert len(rows(folder / "placements.csv")) > 1000
    assert gazecast.load_level(folder / "town.glb").area == pytest.approx(gazecast.demo_level().area, rel=1e-4)
