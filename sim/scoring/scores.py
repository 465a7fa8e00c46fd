"""The result of a comparison, and the folder that holds it."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path

import numpy as np
import polars as pl

import gazecast
from gazecast.maps.scoring.roc import FALSE_POSITIVE_RATES
from gazecast.render.score_plots import mixing_plot, roc_plot
from gazecast.render.score_report import Example, score_page
from gazecast.scenes.tables.writing import write_table
from gazecast.sim.folders import whole_result
from gazecast.sim.records import write_record
from gazecast.sim.scoring.protocol import Protocol

TABLES = {
    "scores": "per_picture",
    "summary": "summary",
    "wins": "wins",
    "mixing": "mixing",
    "roc": "roc",
    "scanpaths": "scanpaths",
    "distributions": "distributions",
}
FILES = (*(f"{name}.csv" for name in TABLES), "roc.png", "mixing.png", "score.json", "report.html")


@dataclass(frozen=True, eq=False, repr=False)
class Scores:
    """What `score` returns. The tables are polars DataFrames, with the columns of the CSV files.

    Attributes:
        per_picture: every metric, for each picture and map.
        summary: each metric's mean, spread and test against chance.
        wins: how often each map has a higher AUC than each other, with the sign test.
        mixing: the AUC of pairs of maps at each mixing weight.
        scanpaths: MultiMatch with people's paths, for each picture. It is empty unless scanpaths were given.
        distributions: likewise, the percentiles of saccade length and fixation duration.
        curves: for each map, (pictures, 101) hit rates at the false positive rates 0, 0.01 and so on.
    """

    per_picture: pl.DataFrame
    summary: pl.DataFrame
    wins: pl.DataFrame
    mixing: pl.DataFrame
    scanpaths: pl.DataFrame
    distributions: pl.DataFrame
    curves: dict[str, np.ndarray]
    examples: tuple[Example, ...]
    protocol: Protocol
    notes: tuple[str, ...]

    @property
    def roc(self) -> pl.DataFrame:
        """Each map's mean ROC curve."""
        return pl.concat(
            pl.DataFrame({"map": name, "false_positive_rate": FALSE_POSITIVE_RATES, "hit_rate": curves.mean(axis=0)})
            for name, curves in self.curves.items()
        )

    def mean(self, map: str, metric: str = "auc") -> float | None:
        """Over the pictures. None where the metric is undefined."""
        rows = self.summary.filter(map=map, metric=metric)
        if rows.is_empty():
            maps, metrics = (", ".join(self.summary[name].unique(maintain_order=True)) for name in ("map", "metric"))
            raise gazecast.InputError(f"There is no {metric!r} of {map!r}. The maps are {maps}; the metrics {metrics}.")
        return rows["mean"][0]

    def save(self, folder: str | PathLike[str]) -> Path:
        """Writes all that `gazecast score` writes, and returns the path of the report."""
        with whole_result(Path(folder)) as staging:
            self.write_files(staging)
        return Path(folder) / "report.html"

    def write_files(self, staging: Path) -> None:
        """Writes the files of `save` as part of a larger result, into the folder that `whole_result` yields."""
        plots = {"roc": roc_plot(self.curves, self.summary), "mixing": mixing_plot(self.mixing)}
        settings = self.protocol.model_dump()
        page = score_page(
            self.per_picture,
            self.summary,
            self.wins,
            self.mixing,
            self.scanpaths,
            self.distributions,
            plots,
            self.examples,
            settings,
            self.notes,
        )
        for name, attribute in TABLES.items():
            write_table(staging / f"{name}.csv", getattr(self, attribute))
        for name, plot in plots.items():
            (staging / f"{name}.png").write_bytes(plot)
        write_record(staging, "score", settings=settings, notes=self.notes)
        (staging / "report.html").write_text(page, "utf-8")

    def __repr__(self) -> str:
        areas = ", ".join(f"{name} {self.mean(name):.3f}" for name in self.curves)
        return f"Scores(AUC on {self.per_picture['image'].n_unique():,} pictures: {areas})"
