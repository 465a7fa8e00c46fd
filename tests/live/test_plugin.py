"""The overlay and the watchers, in host programs of their own."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from gazecast import InputError
from gazecast.sim.live.gaze_log import GazeLog
from tests.programs import assert_ends, program
from validation import live

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="the hosts use EGL and /proc")
ROOT = Path(__file__).parents[2]


def python(folder, *words, windowed=False):
    command = [*([program("xvfb-run"), "--auto-servernum"] if windowed else []), sys.executable, *words]
    environment = os.environ | {"PYTHONPATH": str(ROOT)}
    return subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, timeout=300)


@pytest.mark.parametrize(
    "line",
    [
        "the_maps_are_those_of_a_still",
        "what_moves_is_cover_and_motion_at_once",
        "what_moves_is_cover_and_motion_at_once window",
        "it_follows_lights_lens_and_level",
        "it_follows_a_resized_window window",
        "units_and_camera_can_be_given",
        "the_heat_stays_on_the_world_while_the_worker_is_stopped",
        "the_host_outlives_its_worker",
        "closing_leaves_nothing",
        "it_works_beside_simplepbr",
        "it_works_beside_simplepbr window",
        "it_follows_a_reopened_window_a_reset_clock_and_a_detached_level window",
        "a_guard_sees_neither_itself_nor_those_who_are_gone",
        "a_guard_spots_whoever_shows_and_repeats_under_a_seed",
        "a_blatant_figure_is_the_hottest_place_whether_or_not_it_is_named",
        "the_overlay_follows_the_size_at_which_its_window_is_shown",
        "watchers_searches_and_audits_agree",
    ],
)
def test_in_a_host(tmp_path, line):
    done = python(tmp_path, "-m", "tests.live.hosts", *line.split(), windowed=line.endswith(" window"))
    assert done.returncode == 0, done.stderr


def test_the_worker_goes_with_a_host_that_is_killed(tmp_path):
    assert_ends(int(python(tmp_path, "-m", "tests.live.hosts", "it_is_killed").stdout))


def test_a_log_is_added_to_and_no_other_file_is(tmp_path):
    for time_s in (1, 2):
        GazeLog(tmp_path / "gaze.csv").add("guard", "fixation", time_s, 0.25, None, None)
    assert (tmp_path / "gaze.csv").read_text().splitlines()[1:] == [f"guard,fixation,{n}.0,0.25,,,," for n in (1, 2)]
    (tmp_path / "notes.csv").write_text("mine")
    with pytest.raises(InputError, match="not a gaze log"):
        GazeLog(tmp_path / "notes.csv")


def test_rows_wait_while_the_log_cannot_be_written(tmp_path, caplog):
    log = GazeLog(path := tmp_path / "gaze.csv")
    path.unlink()
    path.mkdir()
    for time_s in (1, 2):
        log.add("guard", "fixation", time_s, 0.25, None, None)
    path.rmdir()
    log.add("guard", "fixation", 3, 0.25, None, None)
    assert (len(path.read_text().splitlines()), len(caplog.records)) == (4, 1)


def test_the_live_gaze_map_is_the_full_size_one_on_real_levels(third_party):
    correlations = live.correlations(third_party)
    assert len(correlations) > 5
    assert min(correlations.values()) >= 0.95
