"""`plan.png`: the storeys of a walk, with axes in metres."""

import math
from os import PathLike

import numpy as np
from matplotlib import colormaps
from matplotlib.axes import Axes
from matplotlib.cm import ScalarMappable
from matplotlib.colors import ListedColormap, Normalize
from matplotlib.figure import Figure
from matplotlib.lines import Line2D

from gazecast.maps.errors import InputError
from gazecast.render.plan import WALL_CUTS, Sheet, Storey, draw_storeys, storeys
from gazecast.scenes.level import Level
from gazecast.scenes.waypoints import Waypoints

DPI = 100
STOPPED = 240, 120, 30
HEIGHTS = ListedColormap(colormaps["YlGnBu"](np.linspace(0.3, 0.9, 256)))
CONTEXT = 60.0
"""Metres shown of the level beyond the walk, and of the walk over empty ground beyond the level and the starts."""


def save_plan(level: Level, waypoints: Waypoints, path: str | PathLike[str]) -> None:
    """Writes a panel for each storey. Waypoints with fewer than six links show where the walk stopped."""
    if not len(waypoints):
        raise InputError("A plan needs waypoints. Make some with gazecast.explore(level).")
    points, panels = waypoints.points, storeys(waypoints)
    sheet = sheet_of(level, waypoints, 1500 if len(panels) == 1 else 1200)
    scale = Normalize(points[:, 2].min(), max(points[:, 2].max(), points[:, 2].min() + 1))
    colours = HEIGHTS(scale(points[:, 2]), bytes=True)[:, :3]
    if len(waypoints.links):
        colours[np.bincount(waypoints.links.ravel(), minlength=len(points)) < 6] = STOPPED

    width, height = sheet.size
    columns = min(range(1, len(panels) + 1), key=lambda n: max(n * width / 1.6, math.ceil(len(panels) / n) * height))
    rows = math.ceil(len(panels) / columns)
    figure = Figure(
        (max(columns * (width + 90) + 110, 1100) / DPI, (rows * (height + 80) + 90) / DPI), DPI, layout="constrained"
    )
    pictures = draw_storeys(level, waypoints, panels, sheet, colours)
    for number, (storey, picture) in enumerate(zip(panels, pictures, strict=True), 1):
        show_storey(axes := figure.add_subplot(rows, columns, number), storey, picture, sheet)
        starts = waypoints.starts[
            np.abs(waypoints.starts[:, 2].clip(storey.low, storey.high) - waypoints.starts[:, 2]) < 0.5
        ]
        axes.plot(starts[:, 0], starts[:, 1], "*", color="crimson", markeredgecolor="white", markersize=20)
    figure.colorbar(
        ScalarMappable(scale, HEIGHTS), ax=figure.axes, label="z (m)", shrink=0.5 / rows, fraction=0.02, pad=0.01
    )
    figure.suptitle(f"{level.name}: {len(points):,} waypoints, {waypoints.step:g} m apart", parse_math=False, size=15)
    key = [
        Line2D([], [], ls="", marker="*", markersize=14, color="crimson", label="start"),
        Line2D([], [], ls="", marker="o", color=HEIGHTS(0.0), label="waypoint, coloured by height"),
        Line2D([], [], ls="", marker="o", color=hex_colour(STOPPED), label="the walk stopped here"),
        *(Line2D([], [], color=hex_colour(colour), label=f"level, cut {cut} m up") for cut, colour in WALL_CUTS),
    ]
    figure.legend(handles=key, loc="outside lower center", ncols=len(key), frameon=False)
    figure.savefig(path, pil_kwargs={"compress_level": 3})


def sheet_of(level: Level, waypoints: Waypoints, pixels: int) -> Sheet:
    """Where the level was built and walked, without the empty ground far round it."""
    built = level.origin + np.percentile(level.positions[:: len(level.positions) // 50_000 + 1], (1, 99), axis=0)
    walked = np.array([[extreme(axis) for axis in waypoints.points.T] for extreme in (np.min, np.max)])
    starts_round = [*(waypoints.starts - CONTEXT), *(waypoints.starts + CONTEXT)]
    of_interest = np.vstack([built[0] - CONTEXT, built[1] + CONTEXT, *starts_round])
    walked_near = walked.clip(of_interest.min(axis=0), of_interest.max(axis=0))
    return Sheet.around(np.vstack([walked_near, built.clip(walked[0] - CONTEXT, walked[1] + CONTEXT)]), pixels)


def show_storey(axes: Axes, storey: Storey, picture: np.ndarray, sheet: Sheet) -> None:
    extent = sheet.low[0], sheet.high[0], sheet.low[1], sheet.high[1]
    axes.set(title=storey.label, xlabel="x (m)", ylabel="y (m)")
    axes.imshow(picture, extent=extent, interpolation_stage="rgba")
    axes.ticklabel_format(useOffset=False, style="plain")
    axes.locator_params(nbins=16 if np.abs(extent).max() < 1e4 else 8, steps=[1, 2, 5, 10])
    axes.minorticks_on()
    axes.grid(color="black", alpha=0.12)


def hex_colour(colour: tuple[int, int, int]) -> str:
    return f"#{bytes(colour).hex()}"
