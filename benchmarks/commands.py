"""Times every command and its Python call, cold and warm, on small and large inputs. Linux and macOS only.

./run benchmark commands [COMMAND...]
"""

import contextlib
import shutil
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from functools import cache, partial
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl

import gazecast
from benchmarks.inputs import EYE, LOOK_AT, recording, save_hills, save_study
from benchmarks.timing import Row, command, print_table, side_by_side

Case = tuple[str, str, Callable[[], object] | None]
"""The input in words, the command's arguments, and the same job in Python."""
OUT, ENOUGH_S = Path("out"), 8
AIM = "--eye {},{},{} --look-at {},{},{}".format(*EYE, *LOOK_AT)
FAR = gazecast.Walker(range=400)
study = cache(lambda count, width, height: save_study(Path(f"study-{count}-{width}"), count, (width, height)))


@cache
def hills(triangles: int = 40_000, side: int = 80) -> Path:
    return save_hills(Path(f"hills-{triangles}-{side}.glb"), triangles, side)


def mapped(level: Path, size: tuple[int, int] = (1920, 1200)) -> gazecast.ViewMaps:
    return gazecast.map_view(gazecast.load_level(level), gazecast.View(eye=EYE, look_at=LOOK_AT, size=size), walker=FAR)


def info() -> Iterator[Case]:
    for count in (40_000, 4_000_000):
        yield f"{count:,} triangles", str(level := hills(count)), lambda level=level: gazecast.load_level(level).area


def explore() -> Iterator[Case]:
    def call(file: Path) -> None:
        waypoints = gazecast.explore(level := gazecast.load_level(file), [EYE], FAR)
        OUT.mkdir()
        waypoints.save(OUT / "waypoints.csv")
        waypoints.save_links(OUT / "links.csv")
        gazecast.save_plan(level, waypoints, OUT / "plan.png")

    for name, side in (("100,000", 151), ("1,000,000", 476)):
        yield f"{name} waypoints", f"{hills(side=side)} --start 0,-20,3 --range 400", partial(call, hills(side=side))


def map_level() -> Iterator[Case]:
    for name, level, size in (
        ("480 x 300", hills(), (480, 300)),
        ("1920 x 1200", hills(), (1920, 1200)),
        ("7680 x 4800", hills(), (7680, 4800)),
        ("400,000 triangles", hills(400_000), (1920, 1200)),
        ("4,000,000 triangles", hills(4_000_000), (1920, 1200)),
        ("100,000 waypoints", hills(side=151), (1920, 1200)),
        ("1,000,000 waypoints", hills(side=476), (1920, 1200)),
    ):
        words = f"{level} {AIM} --range 400 --size {size[0]}x{size[1]}"
        yield name, words, lambda level=level, size=size: mapped(level, size).save(OUT)


def predict() -> Iterator[Case]:
    def call(paths: list[Path]) -> None:
        OUT.mkdir()
        for path in paths:
            np.save(OUT / path.stem, gazecast.fitted(gazecast.load_picture(path)))

    for count, *size in ((1, 800, 600), (16, 4000, 3000)):
        paths = sorted(study(count, *size).glob("images/*"))
        words = " ".join([*map(str, paths), "--model fitted"])
        yield f"`fitted`, {count} of {size[0]} x {size[1]}", words, partial(call, paths)


def search() -> Iterator[Case]:
    mapped(hills()).save("view")
    for count in (20, 10_000):
        words = f"view --observers {count}"
        yield f"{count:,} observers", words, lambda count=count: gazecast.search("view", observers=count).save(OUT)


def view() -> Iterator[Case]:
    for seconds in (1, 10):
        yield f"recording {seconds} s", f"{hills()} {AIM} --record out/walk.mp4 --seconds {seconds}", None


def sweep() -> Iterator[Case]:
    for count in (5, 50):
        file = Path(f"{count}.toml")
        file.write_text(f'level = "{hills()}"\nsize = "960x600"\n[[samples]]\ncount = {count}')
        yield f"{count} views of 960 x 600", str(file), partial(gazecast.sweep, file, OUT)


def stimuli() -> Iterator[Case]:
    def call(count: int) -> object:
        return gazecast.stimuli(gazecast.load_level(hills()), OUT, scenes=count)

    for count in (2, 16):
        yield f"{count} scenes", f"{hills()} --scenes {count}", partial(call, count)


def audit() -> Iterator[Case]:
    def call(posts: list[tuple[int, int, int]]) -> object:
        return gazecast.audit(gazecast.load_level(hills()), posts).save(OUT)

    for count in (1, 20):
        posts = [(3 * number - 30, -20, 3) for number in range(count)]
        words = " ".join([str(hills()), *("--post {},{},{}".format(*post) for post in posts)])
        yield f"posts: {count}", words, partial(call, posts)


def fixations() -> Iterator[Case]:
    for count in (5000, 1_000_000, 10_000_000):
        pl.DataFrame(recording(count, 500)).write_csv(file := f"{count}.csv")
        yield f"{count:,} samples", f"{file} --ppd 48", partial(gazecast.load_fixations, file, ppd=48, likely="samples")


def score() -> Iterator[Case]:
    def call(folder: Path) -> object:
        return gazecast.score(gazecast.load_fixations(folder / "fixations.csv"), {"a": folder / "maps"}, ppd=48).save(
            OUT
        )

    for count in (16, 160):
        folder = study(count, 1920, 1200)
        yield f"{count} pictures", f"{folder}/fixations.csv --maps a={folder}/maps --ppd 48", partial(call, folder)


def fit() -> Iterator[Case]:
    def call(folder: Path) -> object:
        return gazecast.fit(gazecast.load_fixations(folder / "fixations.csv"), folder / "images", ppd=48).save(OUT)

    for count in (16, 160):
        folder = study(count, 1920, 1200)
        yield f"{count} pictures", f"{folder}/fixations.csv --images {folder}/images --ppd 48", partial(call, folder)


def repeated(job: Callable[[], object]) -> tuple[float, object]:
    """The median seconds of up to three runs into an empty folder, and the last result."""
    times: list[float] = []
    while len(times) < 3 and sum(times) < ENOUGH_S:
        shutil.rmtree(OUT, ignore_errors=True)
        began, result = time.perf_counter(), job()
        times.append(time.perf_counter() - began)
    return median(times), result


def measure(name: str, cases: Iterator[Case]) -> Iterator[tuple[str, Row]]:
    """The first case is also run cold, with nothing compiled, and warms Python up."""
    for number, (label, arguments, call) in enumerate(cases):
        print(f"Timing {name}, {label}", file=sys.stderr)
        words = [name, *arguments.split(), *(() if name in ("info", "view") else ("-o", OUT))]
        run = partial(command, *words, NUMBA_CACHE_DIR=str(Path(f"compiled-{name}").absolute()))
        shutil.rmtree(OUT, ignore_errors=True)
        cold = "" if number else f"{run()[0]:.1f}"
        if call and not number:
            repeated(call)
        seconds, (_, megabytes) = repeated(run)
        row = {"Cold, s": cold, "Warm, s": f"{seconds:.1f}", "Peak MB": f"{megabytes:,.0f}"}
        yield f"`{name}`, {label}", row | {"In Python, s": f"{repeated(call)[0]:.2f}" if call else ""}


def starting() -> dict[str, Row]:
    lines = {"import numpy": ["-c", "import numpy"], "import gazecast": ["-c", "import gazecast"]}
    lines |= {f"gazecast {words}": ["-m", "gazecast", *words.split()] for words in ("--help", "map --help")}
    jobs = (partial(subprocess.check_output, [sys.executable, *words]) for words in lines.values())
    times = side_by_side(*jobs, repeats=11)
    return {
        f"`{name}`": {"ms": f"{1000 * own:.0f}", "Ratio to numpy": f"{own / times[0]:.1f}"}
        for name, own in zip(lines, times, strict=True)
    }


def main() -> None:
    makers = info, explore, map_level, predict, search, view, sweep, stimuli, audit, fixations, score, fit
    cases = {maker.__name__.removesuffix("_level"): maker for maker in makers}
    with TemporaryDirectory() as folder, contextlib.chdir(folder):
        rows = {label: row for name in sys.argv[1:] or cases for label, row in measure(name, cases[name]())}
    print_table("Command", rows)
    print_table("Starting", starting())


if __name__ == "__main__":
    main()
