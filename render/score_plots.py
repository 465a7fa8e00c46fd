"""The ROC curves of the paper's figure 6, its sweep over mixing weights, and what scanpaths are made of."""

import io
import math
import warnings
from collections.abc import Mapping

import numpy as np
import polars as pl
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure

from gazecast.maps.scoring.roc import FALSE_POSITIVE_RATES

DPI, PANEL_INCHES, MARGIN_INCHES = 120, 2.5, 0.6
MOST_COLUMNS, MOST_CURVES = 5, 300
INK = "#0a6ebd"
MEASURE_TITLES = {"saccade_deg": "saccade length (degrees)", "duration_ms": "fixation duration (ms)"}


def roc_plot(curves: Mapping[str, np.ndarray], summary: pl.DataFrame) -> bytes:
    """A PNG with a panel for each map: a thin curve for each picture, and their mean."""
    figure, panels = _panels(len(curves), PANEL_INCHES)
    for axes, (name, hit_rates) in zip(panels, curves.items(), strict=True):
        some = hit_rates[:: math.ceil(len(hit_rates) / MOST_CURVES)]
        lines = [np.column_stack([FALSE_POSITIVE_RATES, curve]) for curve in some]
        axes.add_collection(LineCollection(lines, color=INK, lw=0.7, alpha=min(1.6 / math.sqrt(len(some)), 0.6)))
        axes.plot((0, 1), (0, 1), "--", color="grey", lw=0.8)
        axes.plot([0, *FALSE_POSITIVE_RATES], [0, *hit_rates.mean(axis=0)], color="black", lw=1.8)
        axes.text(0.96, 0.05, f"AUC {summary.filter(map=name, metric='auc')['mean'][0]:.3f}", ha="right")
        axes.set(xlim=(0, 1), ylim=(0, 1), xticks=(0, 0.5, 1), yticks=(0, 0.5, 1), xlabel="false positive rate")
        axes.set_ylabel("hit rate", labelpad=1)
        axes.set_title(_short(name), parse_math=False, size=11)
    return _png(figure)


def mixing_plot(mixing: pl.DataFrame) -> bytes:
    """A PNG with a panel for each pair of maps: the mean AUC and its 95% confidence interval."""
    pairs = mixing.partition_by("first", "second")
    figure, panels = _panels(len(pairs), 1.7 * PANEL_INCHES)
    for axes, pair in zip(panels, pairs, strict=True):
        weights, means, lows, highs = pair.select("weight", "mean", "ci_low", "ci_high").cast(pl.Float64).to_numpy().T
        axes.fill_between(weights, lows, highs, color=INK, alpha=0.15, lw=0)
        axes.plot(weights, means, "o-", color=INK, markersize=4)
        axes.plot(weights[means.argmax()], means.max(), "o", color="black")
        axes.set(xlim=(-0.03, 1.03), ylabel="mean AUC")
        axes.set_xlabel(f"weight of {_short(pair['first'][0])}", parse_math=False)
        axes.set_title(f"{_short(pair['first'][0])} with {_short(pair['second'][0])}", parse_math=False, size=11)
    return _png(figure)


def distribution_plot(distributions: pl.DataFrame) -> bytes:
    """A PNG of the cumulative distributions of saccade length and fixation duration. The last set is people's."""
    names, measures = distributions["scanpaths"].unique(maintain_order=True), distributions.partition_by("measure")
    figure, panels = _panels(len(measures), 1.7 * PANEL_INCHES)
    for axes, measure in zip(panels, measures, strict=True):
        for number, name in enumerate(names):
            rows, is_people = measure.filter(scanpaths=name)[1:-1], name == names[-1]
            axes.plot(
                rows["value"], rows["percentile"], color="black" if is_people else f"C{number}", lw=1.4 + is_people
            )
        axes.set(xlabel=MEASURE_TITLES[measure["measure"][0]], ylabel="percentile", xlim=(0, None), ylim=(0, 100))
    for text in panels[0].legend(panels[0].lines, [" " + _short(name) for name in names], frameon=False).get_texts():
        text.set_parse_math(False)
    return _png(figure)


def _panels(count: int, width: float) -> tuple[Figure, list[Axes]]:
    """Placed by hand, since matplotlib's own layout draws everything twice."""
    rows = math.ceil(count / (MOST_COLUMNS * PANEL_INCHES // width))
    columns = math.ceil(count / rows)
    cell = np.array([width, PANEL_INCHES]) + MARGIN_INCHES + (0.2, 0.3)
    size = cell * (columns, rows)
    figure = Figure(tuple(size), DPI)
    corners = (cell * (number % columns, rows - 1 - number // columns) + (0.7, 0.55) for number in range(count))
    extent = (width - 0.05, PANEL_INCHES) / size
    return figure, [figure.add_axes((*(corner / size), *extent)) for corner in corners]


def _short(name: str) -> str:
    return name if len(name) <= 24 else name[:11] + "\N{HORIZONTAL ELLIPSIS}" + name[-12:]


def _png(figure: Figure) -> bytes:
    with io.BytesIO() as file, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure.savefig(file, format="png", pil_kwargs={"compress_level": 3})
        return file.getvalue()
