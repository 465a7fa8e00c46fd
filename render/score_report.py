"""`report.html` of a comparison with people's eye movements."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import cv2
import numpy as np
import polars as pl

from gazecast.maps.checks import check_picture
from gazecast.maps.pyramid import scaled_size
from gazecast.maps.scoring.metrics import METRICS
from gazecast.maps.scoring.multimatch import DIMENSIONS
from gazecast.render.encoding import jpeg
from gazecast.render.heat import MARK, heat_picture
from gazecast.render.pages import page, uri
from gazecast.render.score_plots import distribution_plot

THUMBNAIL_SIDE, MOST_DOTS, MOST_ROWS = 400, 1500, 2000


class Example(NamedTuple):
    """JPEG thumbnails: the picture with its fixations, then each map."""

    name: str
    thumbnails: list[bytes]


def example_of(name: str, picture: np.ndarray | None, maps: Sequence[np.ndarray], fractions: np.ndarray) -> Example:
    """`fractions` are the fixations' rows and columns, from 0 to 1."""
    width, height = scaled_size(maps[0], THUMBNAIL_SIDE / max(maps[0].shape))

    def reduced(values: np.ndarray) -> np.ndarray:
        return cv2.resize(values, (width, height), interpolation=cv2.INTER_AREA)

    if picture is not None:
        check_picture(picture)
    ground = np.full((height, width, 3), 90, np.uint8) if picture is None else reduced(picture)
    heats = [
        heat_picture(ground, cv2.normalize(small, small, 0, 1, cv2.NORM_MINMAX), "") for small in map(reduced, maps)
    ]
    dots = (fractions[:: len(fractions) // MOST_DOTS + 1, ::-1] * (width, height)).astype(int).tolist()
    for thumbnail, radius in ((ground, 2), *((heat, 1) for heat in heats)):
        for colour, grown in (((0, 0, 0), 1), (MARK, 0)):
            for dot in dots:
                cv2.circle(thumbnail, dot, radius + grown, colour, -1, cv2.LINE_AA)
    return Example(name, list(map(jpeg, (ground, *heats))))


def score_page(
    per_picture: pl.DataFrame,
    summary: pl.DataFrame,
    wins: pl.DataFrame,
    mixing: pl.DataFrame,
    scanpaths: pl.DataFrame,
    distributions: pl.DataFrame,
    plots: Mapping[str, bytes],
    examples: Sequence[Example],
    settings: Mapping[str, Any],
    notes: Sequence[str],
) -> str:
    names = summary["map"].unique(maintain_order=True).to_list()
    pictures = per_picture.unique("image", keep="first", maintain_order=True)
    best_mixes = mixing.group_by("first", "second", maintain_order=True).agg(pl.all().get(pl.col("mean").arg_max()))
    return page(
        "score.html",
        names=names,
        metrics=METRICS,
        summary=summary.rows_by_key(["map", "metric"], named=True, unique=True),
        wins=wins.rows_by_key(["map", "against"], named=True, unique=True),
        areas={(image, name): area for image, name, area in per_picture.select("image", "map", "auc").iter_rows()},
        pictures=pictures.head(MOST_ROWS).to_dicts(),
        picture_count=len(pictures),
        fixation_count=pictures["fixations"].sum(),
        off_count=pictures["off_picture"].sum(),
        best_mixes=best_mixes.to_dicts(),
        dimensions=DIMENSIONS,
        similarities=scanpaths.group_by("scanpaths", maintain_order=True).agg(pl.col(DIMENSIONS).mean()).to_dicts(),
        quartiles=distributions.filter(pl.col("percentile").is_in([25, 50, 75])).rows_by_key(
            ["scanpaths", "measure"], named=True
        ),
        distributions=uri(distribution_plot(distributions), "png") if len(distributions) else None,
        plots={name: uri(plot, "png") for name, plot in plots.items()},
        examples=[(name, [uri(thumbnail, "jpeg") for thumbnail in thumbnails]) for name, thumbnails in examples],
        settings=settings,
        notes=notes,
    )
