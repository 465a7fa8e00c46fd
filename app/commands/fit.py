"""`gazecast fit`."""

from pathlib import Path
from typing import Annotated

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands import recording_options as rec
from gazecast.commands.console import print_table, progress_display, tell


def fit(
    fixations: rec.FixationFiles,
    images: Annotated[Path, Option(metavar="DIR", help="The pictures that were looked at.")],
    target: opt.Target = None,
    *,
    geometry: rec.Geometry,
    skip_first: Annotated[bool, Option("--skip-first", help="Leave out index 0, where the eyes started.")] = False,
    out: opt.Out = opt.OUT / "fit",
    shown: rec.Shown = None,
    folds: Annotated[int, Option(metavar="N", help="The groups of pictures that are held out in turn.")] = 5,
    seed: Annotated[int, Option(metavar="N", help="Decides those groups, and how the people are halved.")] = 0,
    reading: rec.FormatOptions,
) -> None:
    """Fit the weights of the fitted map to where people looked."""
    from gazecast.sim.fitting import MODEL_FILE
    from gazecast.sim.folders import check_folder
    from gazecast.sim.scoring.scores import FILES

    given, ppd = reading.format(geometry), geometry.needed_ppd()
    settings = opt.given(targets=target, shown=rec.shown(shown))
    check_folder(out, [MODEL_FILE, *FILES])
    with progress_display() as progress:
        looks = gazecast.load_fixations(fixations, given, ppd=ppd, progress=progress)
        found = gazecast.fit(
            looks, images, ppd=ppd, skip_first=skip_first, folds=folds, seed=seed, progress=progress, **settings
        )
        progress("Writing", 0, None)
        report = found.save(out)
    tell(found.scores.notes)
    print_table(["held out", "auc"], [[name, f"{found.scores.mean(name):.3f}"] for name in found.scores.curves])
    print(f"Weights: {out / MODEL_FILE}\nReport: {report}")
