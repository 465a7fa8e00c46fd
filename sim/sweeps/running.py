"""Runs a sweep, or what is left of one."""

from collections.abc import Sequence
from contextlib import ExitStack, closing, suppress
from os import PathLike
from pathlib import Path

from pydantic import Field

from gazecast.maps.errors import GazecastError, InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.settings import Settings
from gazecast.maps.spelling import listed
from gazecast.render.layers import LAYERS
from gazecast.sim.folders import Unwritable, check_folder, clear_leftovers, locked
from gazecast.sim.notes import level_notes
from gazecast.sim.sweeps.cluster import connect, run_on
from gazecast.sim.sweeps.jobs import RECORD, Job, World
from gazecast.sim.sweeps.local import run_locally
from gazecast.sim.sweeps.planning import Planner
from gazecast.sim.sweeps.result import FILES, SweepResult, tables, write_top
from gazecast.sim.sweeps.study import Sweep

BYTES_A_PIXEL = {"scene": 1.0, "pictures": 9.0, "pixelbank": 0.7, "report": 3.5}
"""As in the demo town."""
BYTES_A_WAYPOINT, BYTES_A_VIEW = 19, 500_000


class _Choices(Settings):
    workers: int | None = Field(ge=1, le=256, title="--workers")


def sweep(
    study: Sweep | str | PathLike[str],
    folder: str | PathLike[str],
    *,
    workers: int | None = None,
    scheduler: str | None = None,
    dry_run: bool = False,
    progress: Progress = silent,
) -> SweepResult:
    """Makes each view of a study that the folder does not hold yet, and a table and a report of all of them.

    A view that fails is listed in the result's `failed`, and raises nothing.

    Args:
        study: a `Sweep`, or the path of a sweep file.
        workers: how many processes make views; by default one for each core, up to eight.
        scheduler: the address of a Dask scheduler, whose workers make them instead.
        dry_run: checks the study and counts the work, and writes nothing.
    """
    study, folder = Sweep.load(study) if isinstance(study, str | PathLike) else study, Path(folder)
    expect(study, Sweep, "Sweep(level=..., views=[...])")
    if (workers := _Choices(workers=workers).workers) and scheduler:
        raise InputError("--workers counts local processes. With --scheduler, the cluster has its own.")
    check_folder(folder, FILES)
    world, jobs = Planner(study, progress).plan()
    errors, made = dict[str, str](), 0
    notes = list(
        dict.fromkeys([*level_notes(world.level), *(note for walk in world.walks.values() for note in walk.notes)])
    )

    def so_far() -> SweepResult:
        summary, found = tables(world, jobs, folder, errors)
        to_write = (len(jobs) - len(summary.filter(status="done"))) * _bytes_a_view(world, jobs[0])
        return SweepResult(folder, summary, found, made, int(to_write), (*notes, *_others_in(folder, jobs)))

    if dry_run:
        return so_far()
    with ExitStack() as stack:
        client = scheduler and stack.enter_context(connect(scheduler))
        stack.enter_context(locked(folder))
        result = so_far()
        write_top(world, jobs, result)
        if not (left := [job for job, status in zip(jobs, result.summary["status"], strict=True) if status != "done"]):
            return result
        for job in left:
            clear_leftovers(folder / job.name)
        run = (
            run_on(client, world, left, folder, progress)
            if client
            else run_locally(world, left, folder, workers, notes)
        )
        try:
            with closing(run):
                progress("Making views", 0, len(left))
                for name, error, is_fatal in run:
                    if is_fatal:
                        raise GazecastError(f"{error} Finished views are kept, and the same command resumes.")
                    errors |= {name: error} if error else {}
                    made += not error
                    progress("Making views", made + len(errors), len(left))
        except BaseException:
            clear_leftovers(folder)
            with suppress(Unwritable):
                write_top(world, jobs, so_far())
            raise
        clear_leftovers(folder)
        write_top(world, jobs, result := so_far())
    return result


def _bytes_a_view(world: World, job: Job) -> float:
    keep, (width, height) = set(world.keep), job.view.size
    layers = len(keep & {*LAYERS, "itti"} | (LAYERS.keys() if "maps" in keep else set()))
    a_pixel = 4 * (layers + bool(layers)) + sum(BYTES_A_PIXEL.get(part, 0) for part in keep)
    tables = BYTES_A_WAYPOINT * len(world.walks[job.walker]) * ("waypoints" in keep) + BYTES_A_VIEW * (
        "placements" in keep
    )
    return width * height * a_pixel + tables + 20_000


def _others_in(folder: Path, jobs: Sequence[Job]) -> list[str]:
    others = sorted({path.parent.name for path in folder.glob(f"*/{RECORD}")} - {job.name for job in jobs})
    if not others:
        return []
    return [
        f"The folder also holds views that are not in this sweep. They are kept, and not listed: {listed(others, 3)}."
    ]
