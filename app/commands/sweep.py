"""`gazecast sweep`."""

import sys
from pathlib import Path
from typing import Annotated

from typer import Argument, Exit, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display, tell
from gazecast.maps.spelling import counted

MOST_FAILURES = 10


def sweep(
    file: Annotated[Path, Argument(metavar="FILE.toml", help="The level, its views and their conditions.")],
    out: opt.Out = opt.OUT / "sweep",
    workers: Annotated[
        int | None, Option(metavar="N", help="Local processes.  [default: one for each core, up to 8]")
    ] = None,
    scheduler: Annotated[str | None, Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")] = None,
    dry_run: Annotated[bool, Option("--dry-run", help="Check the file and count the work. Write nothing.")] = False,
) -> None:
    """Map many views under many conditions. The same command resumes a run that was stopped."""
    import polars as pl

    try:
        with progress_display() as progress:
            result = gazecast.sweep(file, out, workers=workers, scheduler=scheduler, dry_run=dry_run, progress=progress)
    except KeyboardInterrupt:
        print("Stopped. Finished views are kept, and the same command resumes.", file=sys.stderr)
        raise Exit(130) from None
    tell(result.notes)
    count, done = len(result.summary), len(result.summary.filter(status="done"))
    if dry_run:
        from rich.filesize import decimal

        left = f"{count - done:,} would be made, in about {decimal(result.bytes_to_write)}"
        print(f"{counted(count, 'view')}: {done:,} are finished, and {left}.")
        return
    if len(noted := result.summary.filter(status="done").filter(pl.col("notes") != "")):
        tell([f"summary.csv has notes on {counted(len(noted), 'view')}. {noted['view'][0]}: {noted['notes'][0]}"])
    for name, cause in list(result.failed.items())[:MOST_FAILURES]:
        print(f"Failed: {name}: {cause}", file=sys.stderr)
    failures = f", and {len(result.failed):,} failed, which summary.csv lists" if result.failed else ""
    print(f"{counted(count, 'view')}: {result.made:,} made, {done - result.made:,} finished earlier{failures}.")
    print(f"Report: {(out / 'report.html').absolute()}")
    if result.failed:
        raise Exit(1)
