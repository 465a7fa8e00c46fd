"""Each of these gives a right result, or a message with the cause and the remedy."""

import os
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
import typer
from PIL import Image

from gazecast.cli import app
from tests.worlds import box, floor, screen, write_obj

SMALL = "--size 160x100"
AHEAD = f"--eye 0,0,1.7 --look-at 0,20,1.7 {SMALL}"
GOOD = {
    "demo": SMALL,
    "info": "yard.obj",
    "explore": "yard.obj",
    "map": f"yard.obj {AHEAD}",
    "predict": "a.png",
    "search": "a.png --observers 1",
    "view": f"yard.obj {AHEAD} --record a.gif",
    "sweep": "a.toml",
    "stimuli": f"yard.obj {AHEAD}",
    "audit": "yard.obj --patrol 0,0,0 --patrol 0,9,0",
    "fixations": "a.csv --ppd 4",
    "score": "a.csv --maps a=. --ppd 4",
    "fit": "a.csv --images . --ppd 4",
}


def numeric_options(name):
    for option in typer.main.get_command(app).commands[name].params:
        form = (option.metavar or "").split("[")[0]
        if form in ("N", "S", "METRES", "DEGREES", "DEG/S", "MS", "CM", "HZ") or form.startswith(("X,", "LOW,", "AZ")):
            yield option.opts[0], ",".join(["nan"] * (form.count(",") + 1))


@pytest.mark.parametrize("name", GOOD)
def test_nan_in_any_option_is_refused(run, name):
    Image.effect_noise((160, 100), 50).save("a.png")
    Path("a.csv").write_text("image,t_ms,x,y\n" + "".join(f"a.png,{10 * n},50,50\n" for n in range(30)))
    answers = {pair: run(name, *GOOD[name].split(), *pair) for pair in numeric_options(name)}
    assert {pair: said for pair, (status, _, said) in answers.items() if status != 2 or pair[0] not in said} == {}


@pytest.fixture
def block(run):
    """A yard with a thick wall and a street of houses, in metres, in centimetres and on its side."""
    houses = [box((x, y, 0), (x + 5, y + 5, 4)) for x in (-16, 10) for y in range(-12, 20, 8)]
    write_obj(Path("block.obj"), floor(-20, -20, 20, 25), box((-3, 14, 0), (3, 15, 3)), *houses)
    write_obj(Path("wall.obj"), screen(-5, 5, 10, 0, 5))
    return run


@pytest.mark.parametrize(
    ("line", "status", "said"),
    [
        (f"map block.obj --eye 0,14.5,1.7 --look-at 0,0,1.7 {SMALL}", 0, "may be inside a wall"),
        ("audit block.obj --post 0,14.5,1.7", 0, "may be inside a wall"),
        (f"map block.obj --eye 0,0,-3 --look-at 0,20,-3 {SMALL}", 2, "no ground to stand on under it"),
        (f"view block.obj --eye 0,0,-3 --look-at 0,20,-3 {SMALL} --record a.gif", 2, "eye at 0,0,-3 has no ground"),
        (f"map block.obj --eye 0,0,1.7 --look-at 0,1,20 {SMALL}", 0, "only sky"),
        (f"map wall.obj {AHEAD}", 2, "no ground"),
        ("explore wall.obj", 2, "no ground that a person could stand on"),
        ("explore block.obj --scale 100 --range 20", 0, "--scale 0.01 for centimetres"),
        ("info block.obj --up z", 0, "on its side: use --up"),
        (f"map block.obj --eye 0,0,170 --look-at 0,2000,170 {SMALL}", 0, "166 m above all of the level"),
        (f"map block.obj {AHEAD} --waypoints centimetres.csv", 0, "Most waypoints lie outside the level"),
    ],
)
def test_an_odd_eye_or_level_is_explained(block, line, status, said):
    Path("centimetres.csv").write_text("x,y,z\n0,1000,2000\n5000,0,0\n")
    found, _, errors = block(*line.split())
    assert (found, errors.count(said)) == (status, 1), errors


def test_straight_down_on_open_ground_nothing_hides(block):
    assert block("map", "block.obj", "--eye", "0,0,20", "--look-at", "0,0,0", "--size", "320x200")[0] == 0
    placements = np.genfromtxt("gazecast-out/map/placements.csv", delimiter=",", names=True)
    in_frame = (2 * 20 * np.tan(np.radians(20))) ** 2 * 200 / 320 / (0.5**2 * np.sqrt(3) / 2)
    assert len(placements) == pytest.approx(in_frame, rel=0.15)
    assert np.median(placements["visible_fraction"]) == 1


@pytest.mark.parametrize("model", ["salience", "itti", "centre", "fitted"])
def test_tiny_pictures_get_maps_of_their_size(run, model):
    for name, size in {"dot.png": (1, 1), "strip.png": (3, 500)}.items():
        Image.effect_noise(size, 50).save(name)
    assert run("predict", "dot.png", "strip.png", "--model", model, "-o", "out")[0] == 0
    dot, strip = np.load("out/dot.npy"), np.load("out/strip.npy")
    assert (dot.shape, strip.shape, 0 <= strip.min() <= strip.max() <= 1) == ((1, 1), (500, 3), True)
    assert "degrees wide" in run("predict", "strip.png", "--model", model, "--ppd", 1000)[2]


@pytest.mark.skipif(sys.platform != "linux", reason="hides Linux's EGL drivers")
def test_without_opengl_the_packages_are_named(run):
    command = [sys.executable, "-m", "gazecast", "map", *GOOD["map"].split()]
    hidden = os.environ | {"__EGL_VENDOR_LIBRARY_FILENAMES": "absent"}
    done = subprocess.run(command, env=hidden, capture_output=True, text=True)
    assert (done.returncode, "apt-get install libegl1" in done.stderr) == (2, True), done.stderr
