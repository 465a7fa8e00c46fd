import gc
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from panda3d import core

from gazecast import UNLIT, GazecastError, InputError, Lighting, Target, View, render_frame
from gazecast.assets.parts import Material, Part
from gazecast.render.stage import stage_of
from tests.programs import program
from tests.worlds import box, cast, figure_of, floor, level_of, northward, paint, quad, screen


def middle(level, lighting=UNLIT, targets=()):
    return render_frame(level, northward((64, 40)), lighting, targets).colour[20, 32].tolist()


def test_depth_is_metres_along_the_view_axis_and_infinite_for_sky():
    parts = floor(-50, -5, 50, 90), box((1, 8, 0), (3, 9, 4))
    view = View(eye=(0, 0, 2), look_at=(1, 10, 1), size=(161, 97))
    frame, expected = (
        render_frame(level_of(*parts), view),
        cast(np.vstack([p.positions[p.triangles] for p in parts]), view),
    )
    assert np.isinf(expected).any()
    assert np.isclose(frame.depth, expected, rtol=2e-3).mean() > 0.999
    assert frame.eye == pytest.approx(view.eye)
    assert frame.fov == pytest.approx(40)


def test_unlit_shows_material_times_texture_times_vertex_colour():
    assert middle(level_of(screen(-1, 1, 5, 0, 3, paint((0.4, 0.2, 1))))) == [102, 51, 255]
    texture = np.full((3, 5, 4), (200, 100, 50, 255), np.uint8)
    material = Material(colour=(0.5, 1, 1, 1), texture=texture)
    assert middle(level_of(screen(-1, 1, 5, 0, 3, material, colours=np.tile((1, 0.2, 1, 1), (4, 1))))) == [100, 20, 50]


def test_a_textures_top_left_is_at_the_top_left():
    texture = np.full((32, 32, 4), 255, np.uint8)
    texture[:16, :16, 1:3] = 0
    colour = render_frame(level_of(screen(-2, 2, 5, -0.3, 3.7, Material(texture=texture))), northward(), UNLIT).colour
    assert [colour[row, column, 1] for row in (50, 150) for column in (80, 240)] == [0, 255, 255, 255]


@pytest.mark.parametrize("winding", [1, -1])
@pytest.mark.parametrize("normal", [None, (0, -1, 0), (0, 3, 0)])
def test_level_and_figure_get_the_same_light_on_the_side_that_is_seen(winding, normal):
    lighting = Lighting(ambient=(0.2, 0.3, 0.4), sun=(0.8, 0.4, 0), sun_azimuth=180, sun_elevation=60)
    expected = pytest.approx(0.8 * 255 * np.array([0.2 + 0.8 / 2, 0.3 + 0.4 / 2, 0.4]), abs=0.6)
    corners = np.array([(-1, 0, 0), (1, 0, 0), (1, 0, 3), (-1, 0, 3)])[::winding]
    sheet = quad(corners, paint(0.8), normals=None if normal is None else np.tile(normal, (4, 1)))
    assert middle(level_of(sheet, shift=(0, 5, 0)), lighting) == expected
    assert middle(level_of(floor(0, 0, 1, 1)), lighting, [Target(figure_of(sheet), (0, 5, 0))]) == expected


@pytest.mark.parametrize("order", [1, -1])
def test_a_ceiling_wins_over_the_coincident_floor_above(order):
    upper_floor = floor(-40, -7, 33, 90, z=3, grey=0)
    ceiling = Part("ceiling", floor(-21, -3, 25, 70, z=3).positions[::-1], upper_floor.triangles, paint(1))
    frame = render_frame(level_of(*[upper_floor, ceiling][::order]), northward(), UNLIT)
    assert (frame.colour[frame.depth < 50] == 255).all()


def test_a_view_straight_down_has_x_to_the_right_and_y_up():
    level = level_of(floor(0, 0, 9, 9))
    depth = render_frame(level, View(eye=(0, 0, 10), look_at=(0, 0, 0), size=(64, 40))).depth
    assert depth[:20, 32:] == pytest.approx(10, abs=0.01)
    assert np.isfinite(depth).sum() == 20 * 32


def test_frames_of_other_levels_and_sizes_leave_earlier_ones_alone():
    red, green = (level_of(screen(-9, 9, 5, -9, 9, paint(colour))) for colour in ((1, 0, 0), (0, 1, 0)))
    frames = [render_frame(level, northward(size), UNLIT) for level in (red, green) for size in ((64, 40), (99, 33))]
    assert [np.unique(frame.colour.reshape(-1, 3), axis=0).tolist() for frame in frames] == (
        2 * [[[255, 0, 0]]] + 2 * [[[0, 255, 0]]]
    )


def test_a_stage_goes_with_its_level():
    level = level_of(floor(0, 0, 1, 1))
    stage = weakref.ref(stage_of(level))
    assert stage() is stage_of(level)
    del level
    gc.collect()
    assert stage() is None


@pytest.mark.parametrize(
    ("change", "option"),
    [
        ({"fov": 0}, "--fov"),
        ({"size": (9000, 9)}, "--size"),
        ({"eye": (0, np.nan, 0)}, "--eye"),
        ({"look_at": (0, 0, 0)}, "--look-at"),
    ],
)
def test_an_impossible_view_is_refused_by_its_option(change, option):
    with pytest.raises(InputError, match=option):
        View(**{"eye": (0, 0, 0), "look_at": (0, 1, 0)} | change)


HOST = """
import builtins, gazecast, numpy as np
from panda3d.core import ConfigPageManager, loadPrcFileData
from tests.worlds import level_of, northward, paint, screen

def ours(shade=102):
    level = level_of(screen(-9, 9, 5, -9, 9, paint(shade / 255)))
    assert (gazecast.render_frame(level, northward((shade, 40)), gazecast.UNLIT).colour == shade).all()

if {ours_first}:
    names, pages = set(vars(builtins)), ConfigPageManager.get_global_ptr().get_num_explicit_pages()
    ours()
    assert (names, pages) == (set(vars(builtins)), ConfigPageManager.get_global_ptr().get_num_explicit_pages())
loadPrcFileData("", "audio-library-name null\\n{display}")
from direct.showbase.ShowBase import ShowBase
base = ShowBase()
base.set_background_color(1, 1, 1, 1)
for shade in (50, 60):
    ours(shade)
    base.task_mgr.step()
    assert np.array(memoryview(base.win.get_screenshot().get_ram_image())).min() == 255
base.destroy()
ours()
"""


@pytest.mark.skipif(sys.platform != "linux", reason="the hosts use EGL and Xvfb")
@pytest.mark.parametrize("ours_first", [False, True])
@pytest.mark.parametrize("windowed", [False, True])
def test_rendering_works_beside_a_showbase(ours_first, windowed, pytestconfig):
    display = "" if windowed else r"load-display p3headlessgl\nwindow-type offscreen"
    command = [sys.executable, "-c", HOST.format(ours_first=ours_first, display=display)]
    if windowed:
        command = [program("xvfb-run"), "--auto-servernum", *command]
    done = subprocess.run(command, capture_output=True, text=True, cwd=pytestconfig.rootpath, timeout=120)
    assert done.returncode == 0, done.stdout + done.stderr


def test_threads_each_get_their_own_frame():
    levels = [level_of(screen(-9, 9, 5, -9, 9, paint(shade / 255))) for shade in range(40)]
    middle(levels[0])
    with ThreadPoolExecutor(4) as pool:
        assert [red for red, _, _ in pool.map(middle, levels)] == list(range(40))


def test_a_forked_process_is_told_to_spawn(monkeypatch):
    level = level_of(floor(0, 0, 1, 1))
    middle(level)
    monkeypatch.setattr("os.getpid", lambda: -1)
    with pytest.raises(GazecastError, match="spawn"):
        middle(level)


@given(st.tuples(st.integers(16, 700), st.integers(16, 700)))
def test_a_frame_of_any_size_fills_just_its_part_of_the_buffer(size):
    ground, view = floor(-9, 2, 9, 30), northward(size)
    depth = render_frame(level_of(ground), view).depth
    assert (~np.isclose(depth, cast(ground.positions[ground.triangles], view), 1e-3)).mean() < 0.002


def test_views_leave_no_render_states_behind():
    level, counts = level_of(floor(-9, 2, 9, 30)), []
    for height in np.linspace(1, 2, 200):
        render_frame(level, northward((16, 16), height))
        counts.append(core.RenderState.get_num_states())
    assert counts[-1] < counts[20] + 100
