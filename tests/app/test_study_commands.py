"""The commands for studies, and the examples of them."""

import runpy
import shutil
from pathlib import Path

import polars as pl
import pytest

from gazecast.scenes.demo import save_demo_level
from tests.worlds import floor, write_obj

EXAMPLES = Path(__file__).parents[2] / "examples"


def test_the_example_sweep(run):
    Path("gazecast-out/demo").mkdir(parents=True)
    save_demo_level(Path("gazecast-out/demo/town.glb"))
    shutil.copytree(EXAMPLES, "examples")
    assert "24 would be made" in run("sweep", "examples/town_sweep.toml", "--dry-run")[1]
    assert run("sweep", "examples/town_sweep.toml")[0] == 0
    means = pl.read_csv("gazecast-out/sweep/summary.csv").group_by("fog").agg(pl.col("salience").mean()).sort("fog")
    assert means["salience"][0] < means["salience"][1] / 2


@pytest.mark.parametrize(("name", "printed"), [("town_stimuli", "combined"), ("town_audit", "less exposed")])
def test_an_example_script(run, capsys, name, printed):
    runpy.run_path(str(EXAMPLES / f"{name}.py"), run_name="__main__")
    assert printed in capsys.readouterr().out


def test_stimuli_are_searched_and_scored_with_the_papers_four_maps(run):
    Path("views.toml").write_text("[[paths]]\nthrough = [[0, 0, 1.7], [1, 0, 1.7]]\ncount = 3\nlook_at = [0, 20, 1]")
    assert (
        run("stimuli", "yard.obj", "--views", "views.toml", "--figures", "1-2", "--size", "480x300", "-o", "set")[0]
        == 0
    )
    assert pl.read_csv("set/scenes.csv")["eye_x"].to_list() == [0, 0, 0.5, 0.5, 1, 1]
    assert run("search", *Path("set/maps").iterdir(), "--observers", "4", "-o", "looks")[0] == 0
    assert run("score", "looks/fixations.csv", "--stimuli", "set", "-o", "scores")[0] == 0
    assert set(pl.read_csv("scores/scores.csv")["map"]) >= {"itti", "salience", "relevance", "combined"}


def test_an_audit_is_repeated_after_an_edit(run):
    watchers = "--post", "0,0,1.7,0", "--patrol", "-2,0,0", "--patrol", "2,0,0", "--every", "4", "--fov", "100"
    status, said, _ = run("audit", "yard.obj", *watchers, "--from", "-7,24,0", "--to", "7,24,0", "-o", "before")
    assert (status, "route is" in said) == (0, True)
    write_obj(Path("yard.obj"), floor(-8, -2, 8, 25))
    status, said, noted = run("audit", "yard.obj", "--before", "before", "-o", "after")
    assert (status, " 0 m2 less exposed" in said, "differ" in noted) == (0, True, False)
    assert set(pl.read_csv("after/changes.csv")["change"]) == {"more exposed", "new"}


@pytest.mark.parametrize(
    ("words", "cause"),
    [
        ("audit yard.obj", "Nobody watches"),
        ("audit yard.obj --patrol 0,0,0", "two points"),
        ("audit yard.obj --post 0,0,1 --fov 90", "bearing"),
        ("audit yard.obj --post 0,0,1 --from 0,0,0", "go together"),
        ("audit yard.obj --post 900,0,1", "no ground"),
        ("audit yard.obj --before .", "not a whole folder from"),
        ("stimuli yard.obj --visible half", "--visible"),
        ("sweep missing.toml", "missing.toml cannot be read"),
    ],
)
def test_bad_input_is_named(run, words, cause):
    status, _, said = run(*words.split())
    assert (status, cause in said) == (2, True), said
