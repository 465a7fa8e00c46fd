"""Times `gazecast map`: the fast pixelbank against the reference, each stage, and peak memory.

    ./run benchmark main_job [VIEW...]

The demo town is always measured, and so are the views in $GAZECAST_DATA/levels/views.csv where there is one.
Prints Markdown tables. Linux and macOS only.
"""

import csv
import json
import os
import platform
import subprocess
import sys
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np

from benchmarks.timing import Row, command, print_table

REPEATS, SAMPLE = 3, 60
STAGES = "load", "compile", "render", "explore", "pixelbank", "salience", "fitted", "likeness", "maps", "write"

IN_PYTHON = """
import json, sys, time, gazecast
settings = json.load(open(sys.argv[1]))["settings"]
level = gazecast.load_level(settings["level"].pop("file"), **settings["level"])
view = gazecast.View(**settings["view"])
figure = settings["figure"] and gazecast.load_figure(settings["figure"]["file"])
waypoints, times = gazecast.map_view(level, view, figure=figure).waypoints, []
for _ in range(3):
    began = time.perf_counter()
    gazecast.map_view(level, view, figure=figure, waypoints=waypoints)
    times.append(time.perf_counter() - began)
print(sorted(times)[1])
"""


def run(words: list[str], folder: Path) -> Row:
    """One whole process: its run.json and placements, its wall time and its peak memory."""
    wall, megabytes = command(*words, "-o", folder)
    return json.loads((folder / "run.json").read_text()) | {
        "wall": wall,
        "megabytes": megabytes,
        "rows": np.genfromtxt(folder / "placements.csv", delimiter=",", names=True, ndmin=1),
    }


def views(scratch: Path) -> dict[str, list[str]]:
    view = run(["demo"], scratch / "demo")["settings"]["view"]
    eye, look_at = (",".join(map(str, view[name])) for name in ("eye", "look_at"))
    demo = [str(scratch / "demo/town.glb"), "--eye", eye, "--look-at", look_at]
    found = {"demo": demo, "demo, 480 x 300": [*demo, "--size", "480x300"]}
    found["demo, 3840 x 2400"] = [*demo, "--size", "3840x2400"]
    data = Path(os.environ.get("GAZECAST_DATA", ""))
    if not (data / "levels/views.csv").is_file():
        print("Skipped the third-party levels: GAZECAST_DATA does not name their folder.", file=sys.stderr)
        return found
    for row in csv.DictReader((data / "levels/views.csv").read_text().splitlines()):
        level = [str(data / "levels" / row["level"]), *row["options"].split()]
        found[row["view"]] = [*level, "--eye", row["eye"], "--look-at", row["look_at"]]
    found["town-2, 13,832-triangle figure"] = [
        *found["town-2"],
        "--figure",
        str(data / "figures/mannequiny/mannequiny.glb"),
    ]
    return found


def measure(words: list[str], scratch: Path) -> tuple[Row, Row]:
    """The reference is timed on a sample of the visible figures, and charged nothing for the hidden ones."""
    runs = [run(["map", *words], scratch / "fast") for _ in range(REPEATS)]
    seconds = {stage: median(each["seconds"][stage] for each in runs) for stage in STAGES}
    visible = runs[0]["placements"]
    sample = runs[0]["rows"][:: max(visible // SAMPLE, 1)]
    np.savetxt(scratch / "sample.csv", sample[["x", "y", "z"]], "%.4f", ",", header="x,y,z", comments="")
    slow = run(["map", *words, "--method", "reference", "--waypoints", str(scratch / "sample.csv")], scratch / "slow")
    each = slow["seconds"]["pixelbank"] / len(sample)
    twins = sample[slow["rows"]["waypoint"].astype(int)]
    same = [np.isclose(twins[name], slow["rows"][name], 0.01, 0.01) for name in ("visible_fraction", "contrast")]
    again = subprocess.check_output([sys.executable, "-c", IN_PYTHON, scratch / "fast/run.json"])
    pixelbank = {
        "Visible figures": f"{visible:,}",
        "Fast, ms": f"{1000 * seconds['pixelbank']:.0f}",
        "Reference, ms a figure": f"{1000 * each:.0f}",
        "Ratio": f"{each * visible / seconds['pixelbank']:,.0f}",
        "Agree": f"{np.all(same, axis=0).sum() / len(sample):.0%}",
    }
    wall = median(own["wall"] for own in runs)
    process = {
        "Waypoints": f"{runs[0]['waypoints']:,}",
        **{stage: f"{value:.2f}" for stage, value in seconds.items()},
        "Process": f"{wall:.1f}",
        "In reference figures": f"{wall / each:.0f}",
        "Peak MB": f"{max(each['megabytes'] for each in runs):,.0f}",
        "Next view": f"{float(again):.2f}",
    }
    return pixelbank, process


def main() -> None:
    with TemporaryDirectory() as folder:
        scratch, results = Path(folder), {}
        available = views(scratch)
        if unknown := set(sys.argv[1:]) - set(available):
            sys.exit(f"There is no view {unknown.pop()!r}. There are: {'; '.join(available)}")
        for name in sys.argv[1:] or available:
            print(f"Timing {name}", file=sys.stderr)
            results[name] = measure(available[name], scratch)
        renderer = json.loads((scratch / "demo/run.json").read_text())["renderer"]
    print(f"{os.cpu_count()} cores, {platform.machine()}, Python {platform.python_version()}, {renderer}")
    for table in range(2):
        print_table("View", {name: rows[table] for name, rows in results.items()})


if __name__ == "__main__":
    main()
