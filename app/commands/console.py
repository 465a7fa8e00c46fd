"""What commands print: tables, and on standard error progress and notes."""

import sys
import time
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager

from gazecast.maps.progress import Progress

SECONDS_BETWEEN_LINES = 5
told: set[str] = set()


def tell(notes: Iterable[str]) -> None:
    """Each note once, so that those on the level can come before the work."""
    for note in notes:
        if note not in told:
            print(f"Note: {note}", file=sys.stderr)
            told.add(note)


def print_table(headings: Sequence[str], rows: Sequence[Sequence[str]]) -> None:
    """On standard output, with the first column to the left and the others to the right."""
    widths = [max(map(len, column)) for column in zip(headings, *rows, strict=True)]
    for first, *others in (headings, *rows):
        print("  ".join([first.ljust(widths[0]), *map(str.rjust, others, widths[1:])]).rstrip())
    print()


@contextmanager
def progress_display() -> Iterator[Progress]:
    """A bar on a terminal, and a line now and then in a log."""
    if not (sys.stderr and sys.stderr.isatty()):
        yield _Lines()
        return
    from rich import console, progress

    columns = (
        progress.SpinnerColumn(),
        progress.TextColumn("{task.description}", markup=False),
        progress.BarColumn(),
        progress.TextColumn("{task.fields[count]}"),
        progress.TimeRemainingColumn(),
    )
    with progress.Progress(*columns, console=console.Console(stderr=True), transient=True) as bars:

        def show(task: str, done: int, total: int | None) -> None:
            if [bar.description for bar in bars.tasks] != [task]:
                for finished in bars.task_ids:
                    bars.remove_task(finished)
                bars.add_task(task, total=total, count="")
            bars.update(bars.task_ids[0], completed=done, total=total, count=_count(done, total))

        yield show


class _Lines:
    def __init__(self) -> None:
        self._last = time.monotonic()

    def __call__(self, task: str, done: int, total: int | None) -> None:
        if time.monotonic() - self._last > SECONDS_BETWEEN_LINES:
            print(f"{task} {_count(done, total)}".strip(), file=sys.stderr, flush=True)
            self._last = time.monotonic()


def _count(done: int, total: int | None) -> str:
    return f"{done:,} of {total:,}" if total else f"{done:,}" if done else ""
