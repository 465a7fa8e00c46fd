"""`gazecast fixations`."""

from typing import Annotated

from typer import Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands import recording_options as rec
from gazecast.commands.console import progress_display, tell
from gazecast.maps.spelling import counted

FILE = "fixations.csv"


def fixations(
    samples: rec.SampleFiles,
    *,
    geometry: rec.Geometry,
    out: opt.Out = opt.OUT / "fixations",
    preset: Annotated[rec.Preset | None, Option(help="8.75 degrees a second between consecutive samples.")] = None,
    threshold: Annotated[
        float | None, opt.number("--threshold", "DEG/S", "A saccade's speed. By default it suits the recording.")
    ] = None,
    window_ms: Annotated[
        float | None, opt.number("--window", "MS", "The time over which speed is measured. Likewise.")
    ] = None,
    min_duration_ms: Annotated[float | None, opt.number("--min-duration", "MS", "The shortest fixation.", 40)] = None,
    max_gap_ms: Annotated[float | None, opt.number("--max-gap", "MS", "The longest loss within one.", 75)] = None,
    merge_deg: Annotated[
        float | None, opt.number("--merge", "DEGREES", "Fixations nearer than this are one.", 0.3)
    ] = None,
    reading: rec.FormatOptions,
) -> None:
    """Find the fixations in eye-tracker samples. A tracker's own fixations are converted."""
    from gazecast.sim.folders import check_folder, whole_result

    given, ppd = reading.format(geometry), geometry.known_ppd()
    changes = opt.given(
        threshold=threshold,
        window_ms=window_ms,
        min_duration_ms=min_duration_ms,
        max_gap_ms=max_gap_ms,
        merge_deg=merge_deg,
    )
    rule = gazecast.FixationRule(**(dict(gazecast.PAPER_RULE) if preset else {}) | changes)
    check_folder(out, [FILE])
    with progress_display() as progress:
        found = gazecast.load_fixations(samples, given, ppd=ppd, rule=rule, likely="samples", progress=progress)
    with whole_result(out) as folder:
        found.save(folder / FILE)
    tell(found.notes)
    scale = f" at {ppd:.4g} pixels per degree" if geometry.distance else ""
    print(f"{counted(len(found), 'fixation')}{scale} in {out / FILE}")
