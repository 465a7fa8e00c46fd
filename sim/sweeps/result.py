"""What a sweep has made: its table, and the files at the top of its folder."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import polars as pl

from gazecast.render.pages import page
from gazecast.scenes.tables.writing import write_table
from gazecast.sim.folders import whole_result
from gazecast.sim.records import write_record
from gazecast.sim.sweeps.jobs import MEAN_OF, Job, Row, World, finished

FILES = "waypoints.csv", "summary.csv", "found.csv", "sweep.json", "report.html"
MEASURES = {
    **dict.fromkeys(("visible", "partly_hidden", "hidden"), int),
    **dict.fromkeys(("figures", "figures_shown"), int),
    **dict.fromkeys(("found", "found_ms", "false_alarms", "gave_up", "gave_up_ms"), float),
    **dict.fromkeys(MEAN_OF, float),
}


@dataclass(frozen=True, eq=False, repr=False)
class SweepResult:
    """What `sweep` returns. Its tables are polars DataFrames, with the columns of the CSV files.

    Attributes:
        summary: a row for each view, whose `status` is "done", "failed" or "pending".
        found: a row for each placed figure of each view, if there were simulated observers.
        made: how many views this run made, and did not find finished.
        bytes_to_write: roughly, for the views that are not done.
    """

    folder: Path
    summary: pl.DataFrame
    found: pl.DataFrame
    made: int
    bytes_to_write: int
    notes: tuple[str, ...]

    @property
    def failed(self) -> dict[str, str]:
        """The cause for each view that failed."""
        return dict(self.summary.filter(status="failed").select("view", "notes").iter_rows())

    def __repr__(self) -> str:
        return f"SweepResult({len(self.summary.filter(status='done')):,} of {len(self.summary):,} views done)"


def tables(
    world: World, jobs: Sequence[Job], folder: Path, errors: Mapping[str, str]
) -> tuple[pl.DataFrame, pl.DataFrame]:
    """The summary and the figures, from the views' own folders."""
    rows, figures = [], list[Row]()
    for job in jobs:
        record = finished(world, job, folder / job.name)
        status = "done" if record else "failed" if job.name in errors else "pending"
        measures = record["measures"] if record else {"notes": errors.get(job.name)}
        rows.append({"view": job.name, "status": status, **job.labels, **measures, **job.view.columns})
        figures += [{"view": job.name, **job.labels, **figure} for figure in (record["figures"] if record else ())]
    schema: dict[str, Any] = dict.fromkeys(("view", *jobs[0].labels, "status"), str) | MEASURES
    schema |= dict.fromkeys(jobs[0].view.columns, float) | {"notes": str}
    unused = [] if any(job.targets for job in jobs) else ["figures", "figures_shown", "found", "found_ms"]
    unused += [] if world.searchers else ["found", "found_ms", "false_alarms"]
    unused += [] if world.searchers and world.searchers.give_up else ["gave_up", "gave_up_ms"]
    return pl.DataFrame(rows, schema).drop(set(unused)), pl.DataFrame(figures, infer_schema_length=None)


def write_top(world: World, jobs: Sequence[Job], result: SweepResult) -> None:
    with whole_result(result.folder, outdates=["waypoints-*m.csv", "found.csv"]) as staging:
        for number, (walker, waypoints) in enumerate(sorted(world.walks.items(), key=lambda pair: -pair[0].height)):
            waypoints.save(staging / (f"waypoints-{walker.height:g}m.csv" if number else "waypoints.csv"))
        write_table(staging / "summary.csv", result.summary)
        if len(result.found):
            write_table(staging / "found.csv", result.found)
        write_record(staging, "sweep", **world.sources, notes=result.notes)
        shown = result.summary.drop(jobs[0].view.columns.keys() - jobs[0].labels)
        report = page(
            "sweep.html",
            level=world.level,
            size=jobs[0].view.size,
            counts=dict(result.summary["status"].value_counts().iter_rows()),
            data={
                "columns": shown.columns,
                "rows": shown.rows(),
                "conditions": [name for name in jobs[0].labels if name != "base"],
                "opens": "report.html" if "report" in world.keep else "gaze.png" if "pictures" in world.keep else None,
            },
            notes=result.notes,
        )
        (staging / "report.html").write_text(report, "utf-8")
