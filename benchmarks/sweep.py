"""Times a sweep against the bare pipeline in a loop, and samples its memory.

./run benchmark sweep [VIEWS]
"""

import subprocess
import sys
import time
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import psutil

import gazecast
from benchmarks.timing import Row, print_table
from gazecast.maps.progress import silent
from gazecast.scenes.demo import save_demo_level

SIZE, FIRST = (960, 600), 50
STUDY = """
level = "town.glb"
size = {size}
keep = {keep}
starts = [0, -26, 0]
[[samples]]
count = {count}
"""


def swept(folder: Path, *words: str) -> tuple[float, float, float]:
    """The seconds of the whole process, and the megabytes of all processes round the 50th view and the last."""
    out, began, memory = folder / "out", time.perf_counter(), {}
    run = psutil.Popen(
        [sys.executable, "-m", "gazecast", "sweep", folder / "study.toml", "-o", out, *words], stdout=subprocess.DEVNULL
    )
    while run.poll() is None:
        time.sleep(0.25)
        try:
            if workers := run.children():
                memory[len(list(out.glob("sample-*")))] = sum(each.memory_info().rss for each in (run, *workers)) / 1e6
        except psutil.NoSuchProcess:
            continue
    seconds, done = time.perf_counter() - began, np.array(list(memory))
    return seconds, *(
        median(memory[n] for n in done[np.abs(done - near).argsort()[:9]]) for near in (FIRST, done.max() - 10)
    )


def looped(folder: Path, keep: list[str], half: int) -> float:
    """Every other view, with the level and the waypoints at hand, and warm."""
    waypoints = gazecast.explore(level := gazecast.load_level(folder / "town.glb"), [(0, -26, 0)])
    rows = (
        gazecast.sweep(folder / "study.toml", folder / "out", dry_run=True).summary.select("^(eye|look_at)_.*$").rows()
    )
    gazecast.map_view(level, gazecast.DEMO_VIEW, waypoints=waypoints)
    (folder / "loop").mkdir(exist_ok=True)
    began = time.perf_counter()
    for row in rows[half::2]:
        result = gazecast.map_view(level, gazecast.View(eye=row[:3], look_at=row[3:], size=SIZE), waypoints=waypoints)
        if keep:
            result.write_files(folder / "loop", silent, keep=keep)
    return time.perf_counter() - began


def main() -> None:
    count, rows = int(sys.argv[1]) if sys.argv[1:] else 500, dict[str, Row]()
    for name, keep, words in (
        ("No outputs", [], ()),
        ("No outputs, one worker", [], ("--workers", "1")),
        ("Pictures, placements and a report", ["pictures", "placements", "report"], ()),
    ):
        with TemporaryDirectory() as scratch:
            save_demo_level((folder := Path(scratch)) / "town.glb")
            (folder / "study.toml").write_text(STUDY.format(size=list(SIZE), keep=keep, count=count))
            # Half of the loop comes before the sweep and half after, since a machine's speed drifts.
            loop, (seconds, early, late) = looped(folder, keep, 0), swept(folder, *words)
            loop += looped(folder, keep, 1)
        rows[name] = {
            "Sweep, ms a view": f"{1000 * seconds / count:.0f}",
            "Loop, ms a view": f"{1000 * loop / count:.0f}",
            "Ratio": f"{seconds / loop:.2f}",
            f"MB at view {FIRST}": f"{early:,.0f}",
            "MB at the end": f"{late:,.0f}",
        }
    print_table(f"{count} views of {SIZE[0]} x {SIZE[1]}", rows)


if __name__ == "__main__":
    main()
