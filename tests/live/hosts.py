"""Panda3D programs with no main guard, which check the plugin from inside.

python -m tests.live.hosts NAME [window]
"""

import atexit
import gc
import os
import signal
import sys
import threading
import time
from pathlib import Path

import numpy as np
import polars as pl
import psutil
import pytest
from direct.showbase.ShowBase import ShowBase
from panda3d import core

import gazecast
from tests.worlds import box, floor, level_of

core.load_prc_file_data("", "win-size 480 300\naudio-library-name null")
if "window" not in sys.argv:
    core.load_prc_file_data("", "load-display p3headlessgl\nwindow-type offscreen")
base = ShowBase()
base.disable_mouse()
base.camLens.set_near(0.1)
base.camLens.set_fov(40, 25.63)
base.camera.set_z(1.7)
YARD = level_of(floor(-12, -2, 12, 30), box((-4, 14, 0), (-1, 14.3, 1.2), (0.7, 0.4, 0.3), node="wall"))
yard = gazecast.level_model(YARD)
yard.reparent_to(base.render)
lights = gazecast.add_lights(base.render)
BEHIND_THE_WALL, BEHIND_THE_CRATE = np.s_[150:165, 120:190], np.s_[150:165, 290:330]


def until(is_done, seconds=150):
    deadline = time.monotonic() + seconds
    while not is_done():
        assert time.monotonic() < deadline
        base.task_mgr.step()
        time.sleep(0.003)


def settled(overlay):
    for _ in range(4):
        last = overlay.latest
        until(lambda last=last: overlay.latest is not last)
    return overlay.latest


def picture():
    for _ in range(3):
        base.task_mgr.step()
    shot = base.win.get_screenshot()
    return np.frombuffer(shot.get_ram_image_as("RGB"), np.uint8).reshape(shot.y_size, shot.x_size, 3)[::-1].astype(int)


def workers():
    return [child.pid for child in psutil.Process().children()]


def crate_at(x, y, parent=base.render):
    crate = gazecast.level_model(level_of(box((x - 0.7, y, 0), (x + 0.7, y + 1, 1.3), 0.3)))
    crate.reparent_to(parent)
    return crate


def the_maps_are_those_of_a_still():
    with gazecast.GazeOverlay(base, yard, opacity=1, show_waypoints=True, show_hiding_places=True) as overlay:
        live = settled(overlay)
        still = gazecast.map_view(YARD, gazecast.View(eye=(0, 0, 1.7), look_at=(0, 9, 1.7), size=(480, 300)))
        assert np.mean(np.abs(live.hiding - still.hiding) > 0.02) < 0.005 < np.mean(still.hiding > 0.5)
        is_ground = np.isfinite(still.frame.depth)
        assert np.isclose(live.frame.depth, still.frame.depth, rtol=0.002).mean() > 0.995
        assert np.abs(live.frame.colour.astype(int) - still.frame.colour)[is_ground].mean() < 1, (
            "its drawing was analysed"
        )
        assert live.motion.max() == 0 < live.combined.max() <= 1


def what_moves_is_cover_and_motion_at_once():
    overlay = gazecast.GazeOverlay(base, yard, fixed_step=True)
    assert settled(overlay).hiding[BEHIND_THE_CRATE].max() == 0
    crate_at(1.2, 11)
    for _ in range(2):
        base.task_mgr.step()
    assert overlay.latest.hiding[BEHIND_THE_CRATE].mean() > 0.5
    assert overlay.latest.motion[200:230, 290:330].mean() > 0.9 > 0 == overlay.latest.motion[:, :240].max()


def it_follows_lights_lens_and_level():
    overlay = gazecast.GazeOverlay(base, yard)
    bright = settled(overlay)
    for light in lights:
        light.node().color = (0.2, 0.2, 0.2, 1)
    base.set_background_color(*np.array(base.get_background_color())[:3] * 0.2 / 0.55)
    dim = settled(overlay)
    assert dim.frame.colour.mean() < 0.4 * bright.frame.colour.mean()
    assert np.abs(dim.blending - bright.blending).mean() < 0.05 * bright.blending.mean()

    base.camLens.set_fov(70, 70)
    assert (settled(overlay).frame.fov, overlay.latest.gaze.shape) == (pytest.approx(70), (379, 379))
    reach = np.count_nonzero(overlay.latest.blending)
    yard.set_sx(0.1)
    until(lambda: np.count_nonzero(overlay.latest.blending) < reach / 2)
    overlay.level = base.render.attach_new_node("nothing yet")
    until(lambda: not overlay.latest.relevance.any())


def units_and_camera_can_be_given():
    metres = settled(first := gazecast.GazeOverlay(base, yard)).hiding
    first.close()
    yard.set_scale(100)
    yard.set_pos(yard.get_pos() * 100)
    mount = base.render.attach_new_node("mount")
    mount.set_pos_hpr_scale((0, 0, 170), (0, 0, 0), (7, 7, 7))
    camera = mount.attach_new_node(core.Camera("other", base.camLens.make_copy()))
    overlay = gazecast.GazeOverlay(base, yard, camera=camera, terrain=gazecast.Terrain(scale=0.01))
    assert np.mean(np.abs(settled(overlay).hiding - metres) > 0.02) < 0.005
    for name, wrong in {"layer": "heat", "opacity": 2, "camera": yard, "eyes": {}, "seed": -1, "level": None}.items():
        with pytest.raises(gazecast.InputError):
            setattr(overlay, name, wrong)


def the_heat_stays_on_the_world_while_the_worker_is_stopped():
    def heat_and_wall():
        overlay.opacity = 0
        plain = picture()
        overlay.opacity = 1
        is_wall = plain[..., 0] > plain[..., 2] + 30
        return np.array(
            [np.nonzero(pixels)[1].mean() for pixels in (np.abs(picture() - plain).sum(axis=2) > 60, is_wall)]
        )

    overlay = gazecast.GazeOverlay(base, yard, layer="hiding", trail=0)
    atexit.register(overlay.close)  # A stopped worker cannot notice that its host has gone.
    settled(overlay)
    os.kill(workers()[0], signal.SIGSTOP)
    before, last = heat_and_wall(), overlay.latest
    base.camera.set_x(-0.6)
    heat, wall = heat_and_wall() - before
    assert wall / 3 < heat < wall, "it lies on figures that are farther off than the wall"
    base.camera.set_pos_hpr((0, 0, 1.7), (6, 0, 0))
    heat, wall = heat_and_wall() - before
    assert overlay.latest is last
    assert heat == pytest.approx(wall, abs=5)
    assert wall > 60
    base.camera.set_pos_hpr((0, 28, 1.7), (180, 0, 0))
    after_a_jump = picture()
    overlay.close()
    assert (picture() == after_a_jump).all()


def the_host_outlives_its_worker():
    plain, told = picture(), []
    base.accept("gazecast-failure", told.append)
    overlay = gazecast.GazeOverlay(base, yard)
    guard = gazecast.Watcher(base, yard, base.camera, fixed_step=True)
    settled(overlay)
    os.kill(workers()[0], signal.SIGKILL)
    for _ in range(3):
        guard.step(1)
    until(lambda: overlay.failure)
    assert told == [overlay.failure] == [guard.failure]
    assert "status -9" in overlay.failure
    assert (picture() == plain).all()
    assert settled(gazecast.GazeOverlay(base, yard)).hiding.any()


def it_is_killed():
    settled(gazecast.GazeOverlay(base, yard))
    print(*workers(), flush=True)
    os.kill(os.getpid(), signal.SIGKILL)


def closing_leaves_nothing():
    def state():
        gc.collect()
        shown = picture()
        pages = core.ConfigPageManager.get_global_ptr()
        return {
            "files": len(list(Path("/proc/self/fd").iterdir())),
            "threads": threading.active_count(),
            "workers": workers(),
            "outputs": base.graphics_engine.get_num_windows(),
            "regions": base.win.get_num_display_regions(),
            "tasks": len(base.task_mgr.getAllTasks()),
            "nodes": [(node.name, dict(node.get_tags())) for node in base.render.find_all_matches("**")],
            "textures": base.win.gsg.prepared_objects.get_num_prepared_textures(),
            "objects": sum("gazecast.sim.live" in str(type(each)) for each in gc.get_objects()),
            "settings": (pages.get_num_explicit_pages(), core.ClockObject.get_global_clock().mode, dict(os.environ)),
            "picture": shown.tobytes(),
        }

    def attach_and_close(frames):
        with gazecast.GazeOverlay(base, yard) as overlay, gazecast.Watcher(base, yard, base.camera) as guard:
            guard.add_target(figure)
            for _ in range(frames or 1):
                guard.step(0.1)
                base.task_mgr.step()
            assert len(workers()) == 1
            if not frames:
                settled(overlay)

    figure = crate_at(1, 11)
    attach_and_close(0)
    before = state()
    for number in range(20):
        attach_and_close(number % 10)
    after = state()
    assert not (changed := {name: (before[name], after[name]) for name in before if before[name] != after[name]}), (
        changed
    )


def it_works_beside_simplepbr():
    import simplepbr

    simplepbr.init(msaa_samples=0, enable_shadows=False)
    plain = picture()
    with gazecast.GazeOverlay(base, yard, layer="hiding") as overlay:
        seen = settled(overlay)
        assert seen.hiding[BEHIND_THE_WALL].mean() > 0.4
        assert np.abs(seen.frame.colour - plain)[200:].mean() < 25
        assert np.abs(picture() - plain)[BEHIND_THE_WALL].mean() > 20
    assert (picture() == plain).all()


def it_follows_a_resized_window():
    overlay = gazecast.GazeOverlay(base, yard, layer="hiding")
    settled(overlay)
    base.win.request_properties(core.WindowProperties.size(900, 400))
    until(lambda: overlay.latest.gaze.shape == (253, 569))
    shown, (rows, columns) = picture(), np.nonzero(settled(overlay).hiding > 0.5)
    overlay.close()
    assert np.mean(np.abs(shown - picture()).sum(axis=2)[rows * 400 // 253, columns * 900 // 569] > 30) > 0.9


def it_follows_a_reopened_window_a_reset_clock_and_a_detached_level():
    def is_drawn():
        overlay.opacity = 0
        plain = picture()
        overlay.opacity = 1
        return np.abs(picture() - plain)[BEHIND_THE_WALL].mean() > 20

    overlay = gazecast.GazeOverlay(base, yard, layer="hiding", trail=0)
    settled(overlay)
    base.close_window(base.win, keepCamera=True)
    for _ in range(3):
        base.task_mgr.step()
    base.open_main_window(keepCamera=True)
    base.camLens.set_fov(40, 25.63)
    settled(overlay)
    base.cam.node().get_display_region(0).sort = 7
    assert is_drawn()
    base.clock.reset()
    seen = set()
    until(lambda: seen.add(tuple(overlay.fixation or ())) or len(seen) > 4)
    yard.detach_node()
    assert not is_drawn()
    yard.reparent_to(base.render)
    until(is_drawn)


def a_guard_sees_neither_itself_nor_those_who_are_gone():
    body, player, ghost, found = *(gazecast.figure_model() for _ in range(3)), []
    for node, y in ((body, 0), (player, 9), (ghost, 9)):
        node.reparent_to(base.render)
        node.set_y(y)
    (head := body.attach_new_node("head")).set_pos(0, -0.3, 1.7)
    base.accept("watcher-detection", lambda event: found.append(event.target))
    guard = gazecast.Watcher(base, yard, head, fixed_step=True)
    for node in (ghost, body, player):
        guard.add_target(node)
    ghost.detach_node()
    guard.step(0.1)
    (twin := player.copy_to(base.render)).set_x(2)
    for _ in range(150):
        guard.step(0.1)
        base.task_mgr.step()
    assert found == [player]
    assert guard.latest.frame.depth.min() > 3
    assert guard.latest.frame.depth[160, 240 + round(2 / 9.3 * 416)] < 10, "the copy of a target is cover"
    for node in (player, head, yard, twin):
        node.remove_node()
    guard.remove_target(player)
    guard.step(1)
    assert guard.ray[0].almost_equal((0, -0.3, 1.7), 0.01)
    guard.close()


def patrol(place, seed=0, log=None):
    """A guard who has a body looks at the yard for eight seconds. Returns its events."""
    body, player, events = gazecast.figure_model(), gazecast.figure_model(), []
    for node, where in ((body, (0, 0, 0)), (player, place)):
        node.reparent_to(base.render)
        node.set_pos(*where)
    player.name, head = "=player", body.attach_new_node("head")
    head.set_pos(0, -0.3, 1.7)
    for kind in ("fixation", "detection"):
        base.accept(f"guard-{kind}", lambda event, kind=kind: events.append((kind, *event[1:])))
    with gazecast.Watcher(
        base, yard, head, name="guard", body=body, fov=40, seed=seed, fixed_step=True, log=log
    ) as guard:
        guard.add_target(player)
        for _ in range(80):
            guard.step(0.1)
            base.task_mgr.step()
            if guard.point is not None:
                origin, direction = guard.ray
                assert (origin + direction * (guard.point - origin).length()).almost_equal(guard.point, 0.01)
                assert guard.node is None or not body.is_ancestor_of(guard.node)
                events.append(("node", guard.time_s, None, guard.node))
        assert guard.latest.frame.depth.min() > 3, "it sees its own body"
    for node in (body, player):
        node.detach_node()
    return [(kind, time_s, point and tuple(point), node and node.name) for kind, time_s, point, node in events]


def a_guard_spots_whoever_shows_and_repeats_under_a_seed():
    sharing = gazecast.Watcher(base, yard, base.camera)
    events = patrol((1, 12, 0), log="gaze.csv")
    assert len(workers()) == 1
    ((_, time_s, point, name),) = [event for event in events if event[0] == "detection"]
    assert (name, point) == ("=player", pytest.approx((1, 12, 1), abs=0.4))
    assert {name for kind, _, _, name in events if kind == "node"} >= {"=player", "triangles"}
    latest = [at for kind, start, at, _ in events if kind == "fixation" and start <= time_s][-1]
    assert latest is None or abs(latest[0] / latest[1] - 1 / 12) < np.radians(4)
    assert patrol((1, 12, 0)) == events != patrol((1, 12, 0), seed=1)

    log = pl.read_csv("gaze.csv")
    assert log.filter(event="detection").select("time_s", "target").rows() == [(time_s, "'=player")]
    starts = [start for kind, start, _, _ in events if kind == "fixation"]
    assert log.filter(event="fixation")["time_s"].to_list() == starts
    assert 15 < len(starts) < 50

    crate_at(1, 10).set_sz(3)
    assert not [event for event in patrol((1, 12, 0)) if event[0] == "detection"]
    sharing.close()


def a_blatant_figure_is_the_hottest_place_whether_or_not_it_is_named():
    def hottest_column():
        gaze = settled(overlay).gaze
        return gaze.argmax() % gaze.shape[1]

    overlay = gazecast.GazeOverlay(base, yard, fixed_step=True)
    for posture, is_named in (("standing", False), ("kneeling", False), ("prone", True)):
        figure = gazecast.figure_model(gazecast.default_figure(posture))
        figure.reparent_to(base.render)
        figure.set_pos(2.5, 10, 0)
        if is_named:
            overlay.add_target(figure)
        assert hottest_column() == pytest.approx(240 + 0.25 * 660, abs=30), posture
        blatant = overlay.latest.gaze.max()
        figure.set_pos(-3.5, 15, -0.6)  # At most the top of a cap shows over the wall.
        assert settled(overlay).gaze[140:170, 70:105].max() < 0.8 * blatant, posture
        figure.remove_node()


def the_overlay_follows_the_size_at_which_its_window_is_shown():
    overlay = gazecast.GazeOverlay(base, yard, ppd=24)
    small = settled(overlay)
    overlay.ppd = None
    usual = settled(overlay)
    assert (small.frame.ppd, usual.frame.ppd) == pytest.approx((24, 12))
    assert small.concealment.mean() > 2 * usual.concealment.mean(), "smaller figures are easier to overlook"
    with pytest.raises(gazecast.InputError, match="ppd"):
        overlay.ppd = 0


def watchers_searches_and_audits_agree():
    """On the share who find a figure in 3 s: in the open, over a wall, and as a head far to one side."""
    base.set_background_color(0.78, 0.85, 0.92)
    sky = gazecast.Lighting(horizon=(199, 217, 235), zenith=(199, 217, 235))
    level = level_of(floor(-30, -2, 30, 70), box((-12, 20, 0), (-4, 20.3, 1.68)), box((2, 20, 0), (9, 20.3, 1.6)))
    yard.remove_node()
    (model := gazecast.level_model(level)).reparent_to(base.render)
    (player := gazecast.figure_model()).reparent_to(base.render)
    view = gazecast.View(eye=(0, 0, 1.7), look_at=(0, 9, 1.7), fov=40, size=(960, 600))
    audit = gazecast.audit(level, gazecast.Post(eye=view.eye, bearing=0, fov=40), lighting=sky, seconds=3)
    found, shares = set(), []
    base.accept("watcher-detection", lambda event: event.time_s <= 3 and found.add(event.watcher))
    with gazecast.Watcher(base, model, base.camera):  # Keeps the worker.
        for near in ((-2, 15, 0), (4, 21, 0), (-7, 21, 0)):
            row = audit.waypoints.nearest(near)
            player.set_pos(*(place := tuple(audit.waypoints.points[row])))
            player.heads_up(core.Point3(0, 0, 0))
            found.clear()
            for seed in range(40):
                options = {"fov": 40, "seed": seed, "fixed_step": True, "looks_per_second": 0.6}
                with gazecast.Watcher(base, model, base.camera, **options) as guard:
                    guard.add_target(player)
                    for _ in range(64):
                        guard.step(0.05)
            still = gazecast.map_view(
                level, view, targets=[gazecast.Target(gazecast.default_figure(), place)], lighting=sky
            )
            searched = gazecast.search(still, observers=400, seconds=3).found["probability"][0]
            shares.append((searched, audit.chance[row], len(found) / 40))
    searched, audited, watched = np.transpose(shares)
    assert searched[0] > 0.99 > 0.8 > searched[2] > 0.1, shares
    assert audited == pytest.approx(searched, abs=0.15), shares
    assert watched == pytest.approx(searched, abs=0.17), shares


globals()[sys.argv[1]]()
