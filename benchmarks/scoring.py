"""Times the AUC against scikit-learn, fixation detection against pymovements, and both commands.

./run benchmark scoring
"""

from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import polars as pl
import pymovements
from sklearn.metrics import roc_auc_score

import gazecast
from benchmarks.timing import Row, command, print_table, side_by_side

PPD = 48
RANDOM = np.random.default_rng(0)


def compared(ours: float, theirs: float) -> Row:
    return {"gazecast, ms": f"{1000 * ours:.2f}", "Peer, ms": f"{1000 * theirs:.1f}", "Ratio": f"{theirs / ours:.0f}"}


def area(values: np.ndarray, count: int) -> Row:
    y, x = RANDOM.integers(0, values.shape, (count, 2)).T
    fixated = np.zeros(values.shape, bool)
    fixated[y, x] = True
    jobs = partial(gazecast.auc, values, x, y), partial(roc_auc_score, fixated.ravel(), values.ravel())
    assert abs(jobs[0]() - jobs[1]()) < 1e-9
    return compared(*side_by_side(*jobs))


def recording(count: int, rate: float) -> dict[str, np.ndarray]:
    """Fixations of 150 to 450 ms with saccades of 30 ms between them, and a little noise."""
    t_ms = np.arange(count) * 1000 / rate
    ends = np.cumsum(RANDOM.uniform(180, 480, int(t_ms[-1] / 180) + 2))
    corners = np.column_stack([ends - 30, ends]).ravel()
    x, y = (
        np.interp(t_ms, corners, RANDOM.uniform(0, side, len(ends) + 1).repeat(2)[1:-1]) + RANDOM.normal(0, 0.1, count)
        for side in (1920, 1200)
    )
    return {"t_ms": t_ms, "x": x.round(2), "y": y.round(2)}


def detection(count: int, rate: float) -> Row:
    """pymovements finds no centroids. It is timed from the same samples, and also with their velocities given."""
    columns, rule = recording(count, rate), {"velocity_threshold": 30, "minimum_duration": 40}
    velocities = np.gradient(np.column_stack([columns["x"], columns["y"]]), axis=0) * rate / PPD
    display = pymovements.Experiment(1920, 1200, 52, 32.5, 71, "upper left", rate)

    def ours() -> int:
        return len(gazecast.detect_fixations(gazecast.Samples(columns), PPD))

    def theirs() -> None:
        table = pl.DataFrame(columns)
        gaze = pymovements.Gaze(table, display, time_column="t_ms", time_unit="ms", pixel_columns=["x", "y"])
        gaze.pix2deg()
        gaze.pos2vel()
        gaze.detect("ivt", **rule)

    def last_step() -> int:
        return len(pymovements.events.ivt(velocities, timesteps=columns["t_ms"], **rule))

    assert abs(ours() - last_step()) <= 0.02 * last_step() + 1
    own, whole, part = side_by_side(ours, theirs, last_step)
    return compared(own, whole) | {"Peer's last step, ms": f"{1000 * part:.1f}", "Ratio to that": f"{part / own:.1f}"}


def commands(folder: Path, salience: np.ndarray) -> dict[str, Row]:
    jobs: dict[str, list[object]] = {}
    for count in (5000, 1_000_000, 10_000_000):
        pl.DataFrame(recording(count, 500)).write_csv(folder / f"{count}.csv")
        jobs[f"`fixations`, {count:,} samples"] = ["fixations", folder / f"{count}.csv"]
    (folder / "maps").mkdir()
    for count in (16, 160):
        for number in range(count):
            np.save(folder / f"maps/{number}.npy", np.roll(salience, 10 * number, axis=1))
        y, x = RANDOM.integers(0, salience.shape, (300 * count, 2)).T
        rows = np.arange(len(x))
        gazecast.Fixations({"image": rows // 300, "subject": rows % 20, "x": x, "y": y}).save(folder / f"{count}.csv")
        words = ["score", folder / f"{count}.csv", "--maps", f"salience={folder / 'maps'}"]
        jobs[f"`score`, {count} pictures of 1920 x 1200"] = words
    results = {}
    for name, words in jobs.items():
        seconds, megabytes = sorted(command(*words, "--ppd", PPD, "-o", folder / "out") for _ in range(3))[1]
        results[name] = {"Seconds": f"{seconds:.1f}", "Peak MB": f"{megabytes:,.0f}"}
    return results


def main() -> None:
    maps = gazecast.map_view(gazecast.demo_level(), gazecast.DEMO_VIEW)
    salience = gazecast.blur(maps.salience, PPD)
    print_table(
        "AUC, against scikit-learn",
        {
            "`salience`, 1920 x 1200, 300 fixations": area(salience, 300),
            "`hiding`, mostly ties": area(gazecast.blur(maps.hiding, PPD), 300),
            "Noise": area(RANDOM.random(salience.shape, np.float32), 300),
            "`salience`, 7,000 fixations": area(salience, 7000),
            "`salience`, 480 x 300, 100 fixations": area(salience[::4, ::4].copy(), 100),
        },
    )
    sizes = (1_000_000, 500), (1_000_000, 2000), (1_000_000, 60), (5000, 500)
    print_table("Detection, against pymovements", {f"{n:,} samples at {hz:,} Hz": detection(n, hz) for n, hz in sizes})
    with TemporaryDirectory() as folder:
        print_table("Whole command", commands(Path(folder), maps.salience))


if __name__ == "__main__":
    main()
