"""`gazecast search`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import print_table, progress_display, tell
from gazecast.maps.spelling import numbers

MOST_ROWS = 20


class Model(StrEnum):
    guided = "guided"
    targeting = "targeting"
    wta = "wta"
    raster = "raster"
    random = "random"


def search(
    inputs: Annotated[list[Path], Argument(metavar="INPUT...", help="Pictures, folders from map, or maps as .npy.")],
    model: Annotated[Model, Option(help="guided follows a map. The last three are baselines.")] = Model.guided,
    target: opt.Target = None,
    observers: Annotated[int | None, opt.number("--observers", "N", "How many search each input.", 100)] = None,
    seconds: Annotated[float | None, opt.number("--seconds", "S", "How long each searches.", 10)] = None,
    give_up: Annotated[
        float | None, opt.number("--give-up", "S", 'Stop and answer "nobody" after about this long without a find.')
    ] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides all that is random.")] = 0,
    ppd: Annotated[
        float | None,
        opt.number("--ppd", "N", "Pixels per degree as shown.  [default: a view's own, or a picture's width over 40]"),
    ] = None,
    out: opt.Out = opt.OUT / "search",
    start: Annotated[
        str | None, Option(metavar="X,Y", help="The pixel that the eyes start at, if not the centre.")
    ] = None,
    layer: Annotated[
        str | None, Option("--map", metavar="NAME", help="The map to follow, if not gaze or, for a picture, fitted.")
    ] = None,
    weights: opt.Weights = None,
    eyes: Annotated[list[str] | None, opt.settings("--eyes", "How the eyes move, such as distance_cost=1.5")] = None,
    detection: Annotated[list[str] | None, opt.settings("--detection", "What is found, such as cycles=4")] = None,
) -> None:
    """Simulate searchers: their scanpaths, and which of the placed figures they find."""
    from gazecast.sim.folders import check_folder
    from gazecast.sim.search.result import FILES, drawing_names
    from gazecast.sim.search.scenes import named_inputs

    settings = opt.given(
        model=model,
        target=target,
        observers=observers,
        seconds=seconds,
        give_up=give_up,
        ppd=ppd,
        map=layer,
        start=None if start is None else numbers(start, "--start", "X,Y"),
        weights=weights and gazecast.FittedModel.load(weights),
        eyes=gazecast.Eyes(**opt.named(eyes, "--eyes")),
        detection=gazecast.Detection(**opt.named(detection, "--detection")),
    )
    check_folder(out, [*FILES, *drawing_names(named_inputs(inputs))])
    with progress_display() as progress:
        found = gazecast.search(inputs, seed=seed, progress=progress, **settings)
        progress("Writing", 0, None)
        report = found.save(out)
    print_found(found)
    if give_up:
        _print_giving_up(found)
    print(f"{len(found.fixations):,} fixations in {out / 'fixations.csv'}\nReport: {report.absolute()}")


def _print_giving_up(found: "gazecast.Search") -> None:
    times = found.detections.filter(outcome="nobody")["time_ms"]
    trials = len(found.outcomes) * found.settings["observers"]
    median_ms = times.to_frame().median().item()
    when = "" if median_ms is None else f", after a median of {median_ms / 1000:.1f} s"
    print(f'{len(times) / trials:.0%} of the searches stopped early with "nobody" or "nobody else"{when}.')


def print_found(found: "gazecast.Search") -> None:
    if found.settings["model"] == "targeting":
        answers = found.detections.head(MOST_ROWS).select("image", "outcome", "x", "y", "match").iter_rows()
        rows = [[name, answer, f"{x:.0f},{y:.0f}", f"{match:.2f}"] for name, answer, x, y, match in answers]
        print_table(["picture", "answer", "ends at", "match"], rows)
    elif len(found.found):
        rows = [
            [
                f"{row['image']}, {row['target']} ({row['posture']})",
                f"{row['visible_fraction']:.0%}",
                f"{row['probability']:.0%} ({row['ci_low']:.0%} to {row['ci_high']:.0%})",
                "-" if row["median_ms"] is None else f"{row['median_ms'] / 1000:.1f} s",
            ]
            for row in found.found.head(MOST_ROWS).to_dicts()
        ]
        print_table(["figure", "visible", "found by (95% interval)", "by half after"], rows)
    else:
        tell(["There is no figure to find. `gazecast map --place X,Y,Z` puts one into a view."])
