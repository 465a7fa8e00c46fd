"""Runs the overlay and eight watchers in a host that is capped at 30 frames a second. Linux only.

    ./run benchmark plugin [MINUTES]

The last part runs for ten minutes, or MINUTES, and samples the memory of host and worker.
"""

import os
import sys
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil
from direct.showbase.ShowBase import ShowBase
from panda3d import core

import gazecast
from benchmarks.timing import Row, print_table
from validation import live

EYE, SECONDS = (-12.49, -8.69, 1.66), 10


def megabytes() -> list[float]:
    """Resident, in this process and in each child."""
    return [each.memory_info().rss / 1e6 for each in (psutil.Process(), *psutil.Process().children())]


def play(base: ShowBase, seconds: float, overlays: list[gazecast.GazeOverlay], watchers: list[gazecast.Watcher]) -> Row:
    """Turns the camera to and fro, and counts frames and new results."""
    frames, results, last = [time.perf_counter()], 0, [each.latest for each in (*overlays, *watchers)]
    while frames[-1] - frames[0] < seconds:
        base.camera.set_h(190 + 40 * np.sin(frames[-1] / 4))
        for watcher in watchers:
            watcher.step(base.clock.dt)
        base.task_mgr.step()
        latest = [each.latest for each in (*overlays, *watchers)]
        results, last = results + sum(new is not old for new, old in zip(latest, last, strict=True)), latest
        frames.append(time.perf_counter())
    elapsed = frames[-1] - frames[0]
    return {
        "Frames a second": f"{(len(frames) - 1) / elapsed:.1f}",
        "Longest frame, ms": f"{1000 * np.diff(frames).max():.0f}",
        "Results a second": f"{results / elapsed:.1f}",
    }


def guards(base: ShowBase, level: core.NodePath, player: core.NodePath) -> list[gazecast.Watcher]:
    found = []
    for number in range(8):
        head = base.render.attach_new_node("head")
        head.set_pos_hpr(EYE, (190 + 45 * number, 0, 0))
        found.append(gazecast.Watcher(base, level, head, seed=number))
        found[-1].add_target(player)
    return found


def warm(is_ready: Callable[[], object], turn: Callable[[], object]) -> None:
    while not is_ready():
        turn()


def main() -> None:
    core.load_prc_file_data(
        "", "load-display p3headlessgl\nwindow-type offscreen\nwin-size 640 400\naudio-library-name null"
    )
    base = ShowBase()
    base.clock.mode = base.clock.M_limited
    base.clock.set_frame_rate(30)
    level, player = base.loader.load_model("models/environment"), gazecast.figure_model()
    level.set_scale(0.1)
    player.set_pos(-11, -17, 0)
    for node in (level, player):
        node.reparent_to(base.render)
    base.disable_mouse()
    base.camera.set_pos(*EYE)
    play(base, 1, [], [])
    rows = {"The host alone": play(base, SECONDS, [], [])}

    overlay = gazecast.GazeOverlay(base, level)
    rows["While the worker starts"] = play(base, 4, [overlay], [])
    warm(lambda: overlay.latest, base.task_mgr.step)
    rows["With the overlay"] = play(base, SECONDS, [overlay], [])
    watchers = guards(base, level, player)
    overlay.close()
    warm(lambda: all(watcher.latest for watcher in watchers), lambda: play(base, 1, [], watchers))
    rows["With eight watchers at two looks a second"] = play(base, SECONDS, [], watchers)
    print_table("Panda3D's bamboo grove, 640 x 400", rows)

    overlay, minutes, memory = gazecast.GazeOverlay(base, level), int(sys.argv[1]) if sys.argv[1:] else 10, {}
    for minute in range(1, minutes + 1):
        play(base, 60, [overlay], watchers)
        memory[str(minute)] = dict(
            zip(("Host, MB", "Worker, MB"), (f"{each:.0f}" for each in megabytes()), strict=True)
        )
    if memory:
        print_table("Minutes with the overlay and the watchers", memory)

    if (data := Path(os.environ.get("GAZECAST_DATA", ""))).joinpath("levels/views.csv").is_file():
        print_table("View", {name: {"Correlation": f"{value:.3f}"} for name, value in live.correlations(data).items()})
    else:
        print("Skipped the live maps' quality: GAZECAST_DATA does not name the third-party levels.", file=sys.stderr)


if __name__ == "__main__":
    main()
