"""`gazecast view`, driven by keys and the mouse in a real window, and as a recorder."""

import os
import subprocess
import sys
import time
import tomllib

import cv2
import numpy as np
import pytest
from PIL import Image, ImageGrab

from gazecast import InputError, Sweep, Walker
from gazecast.sim.viewer.stroll import Stroll
from gazecast.sim.viewer.sweep_file import SweepFile
from tests.programs import program
from tests.worlds import box, floor, level_of, northward, write_obj

VIEW = [sys.executable, "-m", "gazecast", "view", "yard.obj"]
WALL = box((-4, 14, 0), (-1, 14.3, 1.2), (0.7, 0.4, 0.3), node="wall")
ABOVE_THE_WALL, KEYS, CROSS = np.s_[132:150, 165:250], np.s_[10:90, 10:130], np.s_[140:195, 312:328]


@pytest.fixture
def folder(tmp_path):
    write_obj(tmp_path / "yard.obj", floor(-12, -2, 12, 30), WALL)
    return tmp_path


@pytest.fixture
def display():
    reading, writing = os.pipe()
    command = [
        program("Xvfb"),
        "-noreset",
        "-displayfd",
        str(writing),
        "-screen",
        "0",
        "640x400x24",
        "-nolisten",
        "tcp",
    ]
    with subprocess.Popen(command, pass_fds=[writing], stderr=subprocess.DEVNULL) as server, os.fdopen(reading) as told:
        os.close(writing)
        yield ":" + told.readline().strip()
        server.terminate()


def test_keys_and_mouse_walk_switch_layers_drop_figures_and_save_views(folder, display):
    environment = os.environ | {"DISPLAY": display}

    def do(line):
        subprocess.run([program("xdotool"), *line.split()], env=environment, check=True)

    def shown(is_right):
        for _ in range(1500):
            if is_right(pixels := np.asarray(ImageGrab.grab(xdisplay=display)).astype(int)):
                return pixels
            assert viewer.poll() is None
            time.sleep(0.1)
        pytest.fail("the window never showed that")

    def is_hot(pixels):
        return np.mean(pixels[ABOVE_THE_WALL][..., 0] > pixels[ABOVE_THE_WALL][..., 2] + 40) > 0.3

    words = ["--eye", "0,0,1.7", "--look-at", "0,20,0", "--size", "640x400", "--layer", "hiding", "--sweep", "s.toml"]
    with subprocess.Popen([*VIEW, *words], cwd=folder, env=environment, stdout=subprocess.PIPE, text=True) as viewer:
        try:
            first = shown(is_hot)
            do("mousemove 500 300 key n key F1")
            plain = shown(lambda pixels: not is_hot(pixels) and pixels[KEYS].mean() > first[KEYS].mean() + 20)
            do("key t key p")
            shown(lambda pixels: np.mean(np.abs(pixels - plain)[CROSS].sum(axis=2) > 60) > 0.4)
            do("key 2")
            shown(is_hot)
            do("key v")
            assert "view-1" in viewer.stdout.readline()
            do("key BackSpace keydown w sleep 1 keyup w")
            do("mousedown 1 sleep 0.5 mousemove 580 300 sleep 0.5 mouseup 1 key v")
            assert "view-2" in viewer.stdout.readline()
            do("key Escape")
            assert viewer.wait(60) == 0
        finally:
            viewer.kill()
    sweep = tomllib.loads((folder / "s.toml").read_text())
    before, after = sweep["views"]
    assert (sweep["level"], before["eye"], before["fov"]) == ("yard.obj", [0, 0, 1.7], 40)
    assert before["place"] == [[pytest.approx(0, abs=0.1), pytest.approx(19.6, abs=0.4), 0, "kneeling"]]
    assert (after["eye"][::2], after["eye"][1] > 0.3, "place" in after) == ([0, 1.7], True, False)
    assert np.degrees(np.arctan2(*np.subtract(after["look_at"], after["eye"])[:2])) == pytest.approx(10, abs=0.5)


@pytest.mark.parametrize("name", ["walk.gif", "walk.mp4"])
def test_a_path_is_recorded_with_no_display(folder, name):
    views = "[[views]]\neye = [0, 0, 1.7]\nlook_at = [0, 20, 0]\n[[views]]\neye = [0, 0, 1.7]\nlook_at = [20, 0, 0]"
    (folder / "path.toml").write_text(views)
    words = ["--path", "path.toml", "--record", name, "--seconds", "1", "--fps", "5", "--layer", "hiding"]
    environment = {key: value for key, value in os.environ.items() if key != "DISPLAY"}
    subprocess.run([*VIEW, *words], cwd=folder, env=environment, check=True, capture_output=True)
    if name.endswith("gif"):
        with Image.open(folder / name) as movie:
            frames = [movie.seek(number) or np.asarray(movie.convert("RGB")) for number in range(movie.n_frames)]
    else:
        movie = cv2.VideoCapture(str(folder / name))
        frames = [movie.read()[1][..., ::-1] for _ in range(int(movie.get(cv2.CAP_PROP_FRAME_COUNT)))]
    heat = [np.mean(frame[ABOVE_THE_WALL][..., 0] > frame[ABOVE_THE_WALL][..., 2] + 40.0) for frame in frames]
    assert (len(frames), frames[0].shape, heat[0] > 0.3, heat[-1] < 0.02) == (5, (400, 640, 3), True, True)


def test_the_eye_climbs_steps_slides_along_walls_and_stays_on_the_level():
    level = level_of(floor(-12, -2, 12, 30), WALL, box((3, 5, 0), (6, 20, 0.3)))
    stroll = Stroll(level, Walker())

    def end(x, y, *way):
        return stroll.walk((x, y, 1.7) - level.origin, np.array(way)) + level.origin

    assert end(4, 2, 0, 6) == pytest.approx((4, 8, 2), abs=1e-4)
    assert end(-3.5, 12, 1, 5) == pytest.approx((-2.5, 13.65, 1.7), abs=0.15)
    assert end(0, 25, 0, 20) == pytest.approx((0, 30, 1.7), abs=0.3)


def test_views_are_added_to_a_sweep_file_without_changing_what_it_holds(tmp_path):
    path, mine = (
        tmp_path / "study.toml",
        '# mine\nlevel = "a b.glb"\n[[views]]\nname = "view-1"\neye = [0, 0, 1]\nlook_at = [0, 1, 1]',
    )
    path.write_text(mine)
    assert SweepFile(path, tmp_path / "a b.glb", {}).add(northward(), []) == "view-2"
    assert path.read_text().startswith(mine)
    assert [view.eye[2] for view in Sweep.load(path).views] == [1, 1.7]
    with pytest.raises(InputError, match="is for the level a b"):
        SweepFile(path, tmp_path / "other.glb", {})
