"""`gazecast score`."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands import recording_options as rec
from gazecast.commands.console import print_table, progress_display, tell
from gazecast.maps.errors import InputError

if TYPE_CHECKING:
    from gazecast.sim.scoring.scores import Scores


def score(
    fixations: rec.FixationFiles,
    maps: Annotated[
        list[str] | None,
        Option(
            metavar="NAME=DIR[:MAP]",
            help="A folder with a map for each picture. MAP is the layer of a folder from map. Repeatable.",
        ),
    ] = None,
    stimuli: Annotated[
        Path | None,
        Option(metavar="DIR", help="A folder from stimuli. It gives the paper's four maps and the pictures."),
    ] = None,
    scanpaths: Annotated[
        list[str] | None,
        Option(metavar="NAME=DIR", help="The folder from search, or a table like its own. Repeatable."),
    ] = None,
    images: Annotated[Path | None, Option(metavar="DIR", help="The pictures, to confirm sizes and to show.")] = None,
    *,
    geometry: rec.Geometry,
    skip_first: Annotated[bool, Option("--skip-first", help="Leave out index 0, where the eyes started.")] = False,
    out: opt.Out = opt.OUT / "score",
    shown: rec.Shown = None,
    blur_deg: Annotated[
        float | None, opt.number("--blur", "DEGREES", "The radius that maps are blurred by.", 1)
    ] = None,
    mix: Annotated[list[str] | None, Option(metavar="NAME,NAME", help="Maps to sweep the mix of. Repeatable.")] = None,
    preset: Annotated[rec.Preset | None, Option(help="Make the tests one-sided and uncorrected.")] = None,
    seed: Annotated[int, Option(metavar="N", help="Decides how the people are halved.")] = 0,
    reading: rec.FormatOptions,
) -> None:
    """Compare maps with where people looked."""
    from gazecast.sim.folders import check_folder
    from gazecast.sim.scoring.scores import FILES

    # `--maps a=A b=B` leaves b=B among the arguments.
    more_maps = [path for path in fixations if "=" in str(path) and not path.exists()]
    sources = opt.named([*(maps or ()), *map(str, more_maps)], "--maps", "NAME=DIR")
    if more_maps and scanpaths:
        raise InputError(f"Write --maps or --scanpaths before {more_maps[0]}.")
    made = stimuli and gazecast.Stimuli.load(stimuli)
    if made:
        sources, images = made.maps | sources, images or made.images
    given, ppd = reading.format(geometry), (geometry.known_ppd() or made.ppd) if made else geometry.needed_ppd()
    pairs = [tuple(map(str.strip, pair.split(","))) for pair in mix or ()]
    if any(len(pair) != 2 for pair in pairs):
        raise InputError("--mix takes two names, as NAME,NAME.")
    settings = opt.given(images=images, blur_deg=blur_deg, preset=preset, mix=pairs, shown=rec.shown(shown))
    folders = {name: str(Path(folder).expanduser()) for name, folder in sources.items()}
    check_folder(out, FILES)
    with progress_display() as progress:
        paths = [path for path in fixations if path not in more_maps]
        found = gazecast.load_fixations(paths, given, ppd=ppd, progress=progress)
        simulated = {
            name: Path(path).expanduser() for name, path in opt.named(scanpaths, "--scanpaths", "NAME=DIR").items()
        }
        settings["scanpaths"] = {
            name: gazecast.load_fixations(
                path / "fixations.csv" if path.is_dir() else path, gazecast.RecordingFormat(rows="fixations")
            )
            for name, path in simulated.items()
        }
        scores = gazecast.score(
            found, folders, ppd=ppd, skip_first=skip_first, seed=seed, progress=progress, **settings
        )
        progress("Writing", 0, None)
        report = scores.save(out)
    tell(scores.notes)
    _print_tables(scores)
    print(f"Report: {report}")


def _print_tables(scores: "Scores") -> None:
    metrics = scores.summary["metric"].unique(maintain_order=True)
    means = {name: [scores.mean(name, metric) for metric in metrics] for name in scores.curves}
    print_table(
        ["mean", *metrics],
        [[name, *map(_figure, row)] for name, row in means.items()],
    )
    names = scores.wins["map"].unique(maintain_order=True)
    cells = {(a, b): f"{won}:{lost}{'*' if p < 0.05 else ' '}" for a, b, won, lost, _, p in scores.wins.iter_rows()}
    print_table(["wins (* p < 0.05)", *names], [[a, *(cells.get((a, b), "") for b in names)] for a in names])
    if len(scores.scanpaths):
        alike = scores.scanpaths.drop("image").group_by("scanpaths", maintain_order=True).mean()
        print_table(
            ["MultiMatch", *alike.columns[1:]], [[name, *map(_figure, row)] for name, *row in alike.iter_rows()]
        )


def _figure(value: float | None) -> str:
    return "-" if value is None else f"{value:z.3f}"
