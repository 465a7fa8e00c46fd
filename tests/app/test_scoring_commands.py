"""From samples and pictures to a report, as a user would."""

import subprocess
import sys

import numpy as np
import polars as pl
import pytest
from PIL import Image

DOTS = {"left.png": (60, 40), "right.png": (250, 150)}


def gazecast(folder, line, status=0):
    done = subprocess.run([sys.executable, "-m", "gazecast", *line.split()], cwd=folder, capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    assert "Traceback" not in done.stderr
    return done.stdout + done.stderr


@pytest.fixture(scope="module")
def study(tmp_path_factory):
    """On a screen of 640 x 400, two people start at the centre and then look at the dot in a picture of half that."""
    folder, rows = tmp_path_factory.mktemp("study"), ["Participant;Stimulus;Time;Gaze X;Gaze Y"]
    for name, (x, y) in DOTS.items():
        picture = np.full((200, 320, 3), 120, np.uint8)
        picture[y - 6 : y + 6, x - 6 : x + 6] = 250, 20, 20
        Image.fromarray(picture).save(folder / name)
        for person in (1, 2):
            places = 20 * [(320, 200)] + 20 * [(2 * x + person, 2 * y)]
            rows += [
                f"p{person};{name};{n / 60:.4f};{at[0]};{at[1]}".replace(";0.", ";0,") for n, at in enumerate(places)
            ]
    (folder / "samples.csv").write_text("\n".join(rows))
    for model in ("itti", "centre"):
        gazecast(folder, f"predict left.png right.png --model {model} -o {model}")
    return folder


def test_samples_become_fixations_and_then_scores(study):
    said = gazecast(study, "fixations samples.csv --time-unit s --screen 640x400 --screen-width 52 --distance 71 -o f")
    assert "8 fixations at 15.91 pixels per degree" in said
    said = gazecast(
        study, "score f/fixations.csv --maps itti=itti mid=centre --images . --ppd 16 --shown fitted --skip-first"
    )
    areas = pl.read_csv(study / "gazecast-out/score/scores.csv").pivot("map", index="image", values="auc")
    assert areas["itti"].min() > 0.99 > areas["centre"].max()
    assert areas["mid"].equals(areas["centre"])
    assert "2:0" in said


def test_the_papers_rule_is_a_preset_that_options_change(study):
    gazecast(study, "fixations samples.csv --time-unit s --ppd 16 --preset paper -o paper")
    assert pl.read_csv(study / "paper/fixations.csv")["duration_ms"].to_list() == pytest.approx(8 * [333.3], abs=0.2)
    assert "0 fixations" in gazecast(
        study, "fixations samples.csv --time-unit s --ppd 16 --preset paper --min-duration 400"
    )


def test_maps_keep_their_pictures_stems_to_themselves(study):
    """pysaliency takes the first file in the folder whose name, less its last suffix, is the picture's."""
    assert [path.name for path in (study / "itti").iterdir() if path.stem == "left"] == ["left.npy"]


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("fixations samples.csv --ppd 16", "--time-unit s (60"),
        ("fixations samples.csv --time-unit s", "--ppd"),
        ("fixations samples.csv --time-unit s --ppd 16 --distance 60", "either --ppd"),
        ("score samples.csv --time-unit s --ppd nan --maps a=itti", "--ppd"),
        ("score samples.csv --time-unit s --ppd 16 --maps itti", "NAME=DIR"),
        ("score samples.csv --time-unit s --ppd 16 --maps a=itti --screen 640x400", "--shown"),
    ],
)
def test_bad_input_names_its_option_and_writes_nothing(study, line, cause):
    assert cause in gazecast(study, f"{line} -o never", status=2)
    assert not (study / "never").exists()
