"""Times simulated observers and the maps that guide them, in salience maps of the same picture.

./run benchmark search
"""

from collections.abc import Callable
from functools import partial

import gazecast
from benchmarks.timing import Row, print_table, side_by_side
from gazecast.assets.figure import POSTURES


def thousand_observers(result: gazecast.ViewMaps) -> None:
    likelihood = gazecast.Likelihood(result.gaze, result.view.ppd)
    for seed in range(1000):
        gazecast.Observer(likelihood, seed=seed).step(10)


def searched(result: gazecast.ViewMaps) -> object:
    found = gazecast.search(result, observers=1000)
    return found.fixations, found.detections, found.found


def main() -> None:
    level, view, targets = gazecast.demo_level(), gazecast.DEMO_VIEW, gazecast.demo_targets()
    result = gazecast.map_view(level, view, targets=targets)
    mapped = partial(gazecast.map_view, level, view, waypoints=result.waypoints)
    before = gazecast.render_frame(level, gazecast.View(eye=(0.1, -26.1, 1.7), look_at=view.look_at))
    jobs: dict[str, Callable[[], object]] = {
        "1,000 `Observer`s for ten seconds each": partial(thousand_observers, result),
        "The same by `search`, with five figures, tables and a picture": partial(searched, result),
        "`fitted`": partial(gazecast.fitted, result.frame.colour, view.ppd),
        "`motion`": partial(gazecast.motion, before, result.frame),
        "`map_view`": mapped,
        "`map_view` in fog": partial(mapped, lighting=gazecast.Lighting(visibility=100)),
        "`map_view` with shadows": partial(mapped, lighting=gazecast.Lighting(shadows=True)),
        "`map_view` with four postures in four facings": partial(
            mapped, figure=list(map(gazecast.default_figure, POSTURES)), facings=4
        ),
    }
    rows: dict[str, Row] = {}
    for name, job in jobs.items():
        own, salience = side_by_side(job, partial(gazecast.salience, result.frame.colour, view.ppd), repeats=3)
        rows[name] = {"ms": f"{1000 * own:,.0f}", "In salience maps": f"{own / salience:.1f}"}
    print_table("The demo town at 1920 x 1200", rows)


if __name__ == "__main__":
    main()
