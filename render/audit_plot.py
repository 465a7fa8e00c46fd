"""An audit's plans: a picture for each storey, with axes in metres."""

import io
from collections.abc import Iterator, Sequence
from string import ascii_uppercase
from typing import NamedTuple

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.patches import Wedge
from matplotlib.patheffects import withStroke

from gazecast.render.plan import Sheet, Storey, draw_storeys, storeys
from gazecast.render.plan_plot import DPI, hex_colour, sheet_of, show_storey
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import Waypoints

PIXELS, SHADES = 1100, 10
ROUTE, WATCHER, PLACE = (0, 170, 80), (20, 20, 20), (25, 227, 255)
OUTLINED = [withStroke(linewidth=5, foreground="white")]


class Scale(NamedTuple):
    """Ten shades of a part of a colour map, and two colours of their own: for 0, and for no value."""

    name: str
    title: str
    low: float
    colour_map: tuple[str, float, float]
    zero: tuple[str, tuple[int, int, int]]
    missing: tuple[str, tuple[int, int, int]] | None = None

    @property
    def palette(self) -> np.ndarray:
        """uint8 (SHADES + 2, 3)."""
        name, start, stop = self.colour_map
        shades = colormaps[name](np.linspace(start, stop, SHADES), bytes=True)[:, :3]
        return np.vstack([shades, self.zero[1], (self.missing or self.zero)[1]]).astype(np.uint8)

    def shades(self, values: np.ndarray) -> np.ndarray:
        """Rows of the palette."""
        between = np.digitize(values, np.linspace(self.low, 1, SHADES + 1)[1:-1])
        return np.select([values == 0, np.isnan(values)], [SHADES, SHADES + 1], between)

    def label(self, shade: int) -> str:
        if shade >= SHADES:
            return (self.zero, self.missing or self.zero)[shade - SHADES][0]
        return "{:z.1f} to {:z.1f}".format(*np.linspace(self.low, 1, SHADES + 1)[shade : shade + 2])


EXPOSURE = Scale(
    "exposure", "exposure: the greatest visible fraction", 0, ("YlOrRd", 0.05, 0.72), ("unseen", (125, 165, 215))
)
CHANGE = Scale(
    "changes",
    "rise in exposure, or else in chance",
    -1,
    ("RdBu_r", 0.02, 0.98),
    ("unchanged", (225, 225, 220)),
    ("new", (170, 90, 200)),
)


class Marks(NamedTuple):
    """World points. Each of `posts` has its bearing and field of view after its eye."""

    posts: np.ndarray
    patrols: Sequence[np.ndarray]
    places: np.ndarray
    spots: np.ndarray
    route: np.ndarray
    gone: np.ndarray


def audit_plans(level: Level, waypoints: Waypoints, values: np.ndarray, scale: Scale, marks: Marks) -> Iterator[bytes]:
    """PNG files, the lowest storey first."""
    shown, colours = storeys(waypoints), scale.palette[scale.shades(values)]
    for number, storey in enumerate(shown):
        # An upper storey is often a small part of the whole.
        own = np.vstack([waypoints.points[storey.rows], marks.posts[:, :3], *marks.patrols])
        sheet = min(Sheet.around(own, PIXELS, 1.6), sheet_of(level, waypoints, PIXELS), key=lambda each: -each.scale)
        (picture,) = draw_storeys(level, waypoints, [storey], sheet, colours, solid=True)
        figure = Figure((max(sheet.size[0] + 210, 950) / DPI, (sheet.size[1] + 140) / DPI), DPI, layout="constrained")
        show_storey(axes := figure.add_subplot(), storey, picture, sheet)
        axes.set_title(f"{level.name}, {storey.label}", parse_math=False, size=15)
        axes.set_autoscale_on(False)
        for name, colour in filter(None, (scale.zero, scale.missing)):
            axes.plot([], [], "s", markersize=11, color=hex_colour(colour), label=name)
        _mark_watchers(axes, marks, float((sheet.high - sheet.low).max()) / 30)
        _mark_findings(axes, marks, scale, shown, number)
        bar = ScalarMappable(Normalize(scale.low, 1), ListedColormap(scale.palette[:SHADES] / 255))
        figure.colorbar(bar, ax=axes, label=scale.title, shrink=0.5, fraction=0.02, pad=0.01)
        figure.legend(loc="outside lower center", ncols=8, frameon=False)
        figure.savefig(file := io.BytesIO(), format="png", pil_kwargs={"compress_level": 3})
        yield file.getvalue()


def _mark_watchers(axes: Axes, marks: Marks, reach: float) -> None:
    """On every storey, since they watch all."""
    colour = hex_colour(WATCHER)
    for x, y, _, bearing, fov in marks.posts.tolist():
        if fov < 360:
            axes.add_patch(
                Wedge((x, y), reach, 90 - bearing - fov / 2, 90 - bearing + fov / 2, color=colour, alpha=0.3)
            )
    if len(marks.posts):
        axes.plot(*marks.posts.T[:2], "*", color=colour, markeredgecolor="white", markersize=22, label="post")
    for number, eyes in enumerate(marks.patrols):
        axes.plot(*eyes.T[:2], ".-", color=colour, path_effects=OUTLINED, label="_" * number + "patrol")


def _mark_findings(axes: Axes, marks: Marks, scale: Scale, shown: Sequence[Storey], number: int) -> None:
    def is_here(points: np.ndarray) -> np.ndarray:
        return np.digitize(points[:, 2], [storey.low for storey in shown[1:]]) == number

    if scale == CHANGE:
        axes.plot(*marks.gone[is_here(marks.gone)].T[:2], "x", color="black", markersize=4, label="gone")
        return
    if len(marks.route):
        axes.plot(*marks.route.T[:2], ":", color=hex_colour(ROUTE))
        on_storey = np.where(is_here(marks.route), marks.route.T[:2], np.nan)
        axes.plot(*on_storey, color=hex_colour(ROUTE), linewidth=3, path_effects=OUTLINED, label="least exposed route")
        axes.plot(*marks.route[[0, -1]].T[:2], "D", color=hex_colour(ROUTE), markeredgecolor="white", markersize=9)
    kinds = (
        ("hiding place", marks.places, range(1, 27), hex_colour(PLACE), "circle"),
        ("blind spot", marks.spots, ascii_uppercase, "white", "square"),
    )
    for kind, points, names, colour, shape in kinds:
        axes.add_line(
            Line2D(
                [],
                [],
                ls="",
                marker="o" if shape == "circle" else "s",
                markersize=11,
                color=colour,
                markeredgecolor="black",
                label=kind,
            )
        )
        for (x, y, _), name, here in zip(points.tolist(), names, is_here(points), strict=False):
            if here:
                box, line = (
                    {"boxstyle": f"{shape},pad=0.2", "color": colour, "ec": "black"},
                    {"arrowstyle": "-", "shrinkB": 0},
                )
                axes.annotate(
                    str(name),
                    (x, y),
                    (11 if shape == "circle" else -19, 11),
                    textcoords="offset points",
                    size=10,
                    bbox=box,
                    arrowprops=line,
                )
