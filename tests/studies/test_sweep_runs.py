"""Sweeps in local processes: their results, and what survives when something goes wrong."""

import json
import os
import resource
import shutil
import signal
import subprocess
import sys
import time
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest
from PIL import Image

import gazecast
from gazecast.sim.folders import locked
from tests.programs import assert_ends
from tests.studies.outputs import contents
from tests.worlds import box, floor, write_obj

SWEEP = [sys.executable, "-m", "gazecast", "sweep", "study.toml", "-o", "out"]
VARIED = 'place = [[1, 12, 0, "kneeling"]]\n[conditions]\nfog = ["none", 30]\npostures = ["standing", "all"]\n'
VARIED += "[search]\nobservers = 5"


def stamps():
    return {path.parent.name: path.stat().st_mtime_ns for path in Path("out").glob("[!.]*/view.json")}


def remade(path):
    before, result = stamps(), gazecast.sweep(path, "out", workers=1)
    assert not result.failed
    return sorted(name for name, stamp in stamps().items() if before.get(name) != stamp)


def test_the_size_as_shown_is_a_condition_and_observers_may_give_up(study):
    tables = 'place = [[1, 12, 0, "kneeling"]]\n[conditions]\nppd = [4, 16]\n[search]\nobservers = 20\ngive_up = 1'
    result = gazecast.sweep(study(tables=tables, count=1), "out", workers=1)
    large, small = result.found["root_area_deg"]
    assert large == pytest.approx(4 * small, rel=0.05)
    assert result.summary.select("view", "ppd", "gave_up").rows() == [("v0_ppd-4", 4, 1), ("v0_ppd-16", 16, 1)]
    assert json.loads(Path("out/v0_ppd-4/run.json").read_text())["settings"]["expected"] == ["standing", "kneeling"]


def test_views_equal_those_of_map_whatever_the_number_of_workers(study):
    path = study(tables=VARIED, count=2)
    result = gazecast.sweep(path, "out", workers=3)
    gazecast.sweep(path, "alone", workers=1)
    assert contents(Path("out")) == contents(Path("alone"))

    level, view = gazecast.load_level("yard.obj"), gazecast.View(eye=(0.1, 0, 1.7), look_at=(0, 20, 1), size=(160, 100))
    mapped = gazecast.map_view(
        level,
        view,
        figure=[gazecast.default_figure(name) for name in ("standing", "kneeling", "crouching", "prone")],
        targets=gazecast.place_figures(level, [(1, 12, 0)], [gazecast.default_figure("kneeling")]),
        lighting=gazecast.Lighting(visibility=30),
    )
    with np.load("out/v1_postures-all_fog-30/maps.npz") as stored:
        assert all((stored[name] == values).all() for name, values in mapped.maps.items())
    row, found = result.summary.row(-1, named=True), gazecast.search(mapped, observers=5).found
    assert (row["visible"], row["found"]) == (mapped.pixelbank.counts["VISIBLE"], found["probability"].item())
    assert row["relevance"] == pytest.approx(mapped.relevance.mean(), abs=1e-6)
    assert len(pl.read_csv("out/found.csv")) == 4 == len(pl.read_csv("out/summary.csv")) / 2


def test_exactly_the_views_whose_inputs_changed_are_made_again(study):
    Path("yard.obj").write_text("mtllib yard.mtl\nusemtl paint\nvt 0 0\n" + Path("yard.obj").read_text())
    Path("yard.mtl").write_text("newmtl paint\nmap_Kd paint.png\n")
    Image.new("RGB", (2, 2), "grey").save("paint.png")
    write_obj(Path("person.obj"), box((-0.2, -0.1, 0), (0.2, 0.1, 1.7)))
    both = '[conditions]\nfigure = ["default", "person.obj"]\n'
    everything = remade(path := study(tables=both, count=2))
    assert len(everything) == 4

    for name in ("yard.obj", "paint.png", "person.obj"):
        os.utime(name)
    assert remade(study('keep = ["gaze"]\nseed = 4', both, count=2)) == []
    assert remade(study(tables="fov = 50\n" + both, count=2)) == everything[2:]
    write_obj(Path("person.obj"), box((-0.2, -0.1, 0), (0.2, 0.1, 1.6)))
    Path("out/v0_figure-default/gaze.png").unlink()
    assert remade(path) == [everything[0], everything[1], everything[3]]
    Image.new("RGB", (2, 2), "green").save("paint.png")
    assert remade(path) == everything
    assert "v1_figure-default" in gazecast.sweep(study(tables=both, count=1), "out").notes[-1]


def test_only_the_chosen_outputs_are_kept_and_score_reads_them(study):
    gazecast.sweep(study(count=1), "out")
    Path("out/v0/mine.txt").write_text("notes")
    gazecast.sweep(study('keep = ["relevance", "itti"]\nmin_distance = 4', count=1), "out")
    kept = {path.name for path in Path("out/v0").glob("[!.]*")}
    assert kept == {"maps.npz", "run.json", "view.json", "thumbnail.jpg", "mine.txt"}
    looks = gazecast.Fixations({"image": "v0.png", "x": [55, 56], "y": [46, 47]})
    assert gazecast.score(looks, {"relevance": "out", "itti": "out"}, ppd=4).mean("relevance", "auc") > 0.7


def started(views=2):
    process = subprocess.Popen([*SWEEP, "--workers", "2"], stderr=subprocess.PIPE, text=True, start_new_session=True)
    while len(stamps()) < views:
        assert process.poll() is None
        time.sleep(0.005)
    return process


@pytest.mark.parametrize("how", [signal.SIGKILL, signal.SIGINT])
def test_a_stopped_run_opens_no_port_leaves_no_worker_and_resumes(study, how):
    path = study(count=30)
    with started() as process:
        process.send_signal(signal.SIGSTOP)  # Or it could finish meanwhile.
        workers = psutil.Process(process.pid).children()
        assert (len(workers), [each.net_connections("inet") for each in (psutil.Process(process.pid), *workers)]) == (
            2,
            [[]] * 3,
        )
        os.killpg(process.pid, how)
        process.send_signal(signal.SIGCONT)
        said = process.stderr.read()
    assert how == signal.SIGKILL or (process.returncode, "resumes" in said, "Traceback" in said) == (130, True, False)
    for each in workers:
        assert_ends(each.pid)
    whole = {len(list(folder.iterdir())) for folder in Path("out").glob("v*")}
    left = 30 - len(stamps())
    assert (len(whole), len(remade(path)), left > 0) == (1, left, True)
    assert not list(Path("out").glob(".gazecast-unfinished*"))


def test_a_dead_worker_and_a_failing_view_stop_no_other(study):
    study(count=20)
    Path("out/v7").mkdir(parents=True)
    Path("out/v7/scene.png").write_text("mine")
    with started() as process:
        psutil.Process(process.pid).children()[0].kill()
        said = process.stderr.read()
    summary = pl.read_csv("out/summary.csv")
    assert (process.returncode, "tried again" in said, "Failed: v7" in said) == (1, True, True)
    assert (summary.filter(status="failed")["view"].to_list(), len(summary.filter(status="done"))) == (["v7"], 19)
    assert Path("out/v7/scene.png").read_text() == "mine"


def test_a_view_that_kills_every_worker_is_listed(study, monkeypatch):
    Path("fatal.py").write_text(
        "import os\nfrom gazecast.sim.sweeps import local\n"
        "class Maker(local.Maker):\n"
        "    def handle(self, message):\n"
        "        return os._exit(9) if getattr(message, 'name', '') == 'v1' else super().handle(message)\n"
    )
    monkeypatch.syspath_prepend(Path.cwd())
    monkeypatch.setattr("gazecast.sim.sweeps.local.HANDLER", "fatal:Maker")
    result = gazecast.sweep(study(), "out", workers=1)
    assert (result.made, list(result.failed), "status 9" in result.failed["v1"]) == (2, ["v1"], True)


def test_a_disk_that_refuses_stops_the_run_and_loses_nothing(study):
    remade(study(count=1))
    path = study(count=3)

    def limit_files():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    done = subprocess.run(SWEEP, capture_output=True, text=True, preexec_fn=limit_files)
    assert (done.returncode, "File too large" in done.stderr, "Traceback" in done.stderr) == (2, True, False)
    assert pl.read_csv("out/summary.csv")["status"].to_list() == ["done", "pending", "pending"]
    assert remade(path) == ["v1", "v2"]


def test_a_second_run_is_turned_away(study):
    study()
    with locked(Path("out")):
        done = subprocess.run(SWEEP, capture_output=True, text=True)
    assert (done.returncode, "Another run" in done.stderr, stamps()) == (2, True, {})


def test_the_report_sorts_filters_and_pages_5000_views(study, open_page):
    write_obj(Path("yard.obj"), floor(-8, -2, 8, 25))
    gazecast.sweep(study("keep = []", count=1), "out")
    name, record = "=x' &amp; #%", json.loads(Path("out/v0/view.json").read_text())
    views = [{"name": f"{name}{n}", "eye": (0, 0, 1.7), "look_at": (0, 20, 1)} for n in range(5000)]
    for number, view in enumerate(views):
        (folder := Path("out", view["name"])).mkdir()
        shutil.copy("out/v0/thumbnail.jpg", folder)
        measures = record["measures"] | {"visible": number * 7 % 5000, "notes": "</script><b>"}
        (folder / "view.json").write_text(json.dumps(record | {"files": [], "measures": measures}))
    result = gazecast.sweep(gazecast.Sweep.load("study.toml", views=views), "out")
    assert (result.made, pl.read_csv("out/summary.csv")["view"][0]) == (0, f"'{name}0")

    page = open_page(Path("out/report.html").absolute(), may_load="thumbnail.jpg")
    first = page.locator("#views tbody tr").first.locator("td")
    assert (page.locator("#views tbody tr").count(), page.inner_text("#shown")) == (50, "1 to 50 of 5,000")
    for _ in range(2):
        page.get_by_role("button", name="visible").click()
    assert first.all_inner_texts()[1:3] == [f"{name}2857", "4,999"]
    page.click("#on")
    assert (first.nth(2).inner_text(), first.last.inner_text()) == ("4,949", "</script><b>")
    page.fill("#filter", "%499")
    assert page.inner_text("#shown") == "1 to 11 of 11"
    page.wait_for_function("[...document.images].every(image => image.naturalWidth > 0)")
