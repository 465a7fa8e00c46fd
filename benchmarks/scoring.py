"""Times the AUC against scikit-learn, and fixation detection against pymovements.

./run benchmark scoring
"""

from functools import partial

import numpy as np
import polars as pl
import pymovements
from sklearn.metrics import roc_auc_score

import gazecast
from benchmarks.inputs import RANDOM, recording
from benchmarks.timing import Row, compared, print_table, side_by_side

PPD = 48


def area(values: np.ndarray, count: int) -> Row:
    y, x = RANDOM.integers(0, values.shape, (count, 2)).T
    fixated = np.zeros(values.shape, bool)
    fixated[y, x] = True
    jobs = partial(gazecast.auc, values, x, y), partial(roc_auc_score, fixated.ravel(), values.ravel())
    assert abs(jobs[0]() - jobs[1]()) < 1e-9
    return compared(*side_by_side(*jobs))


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


if __name__ == "__main__":
    main()
