"""`report.html`: one offline page for one view."""

import base64
import zlib
from collections.abc import Mapping, Sequence
from typing import Any

import cv2
import numpy as np

from gazecast.maps.hiding_places import best_hiding_places
from gazecast.maps.pixelbank import Pixelbank, Status
from gazecast.render.encoding import jpeg, png
from gazecast.render.heat import ALPHAS, MARK, OPACITY, PALETTE, shades
from gazecast.render.layers import LAYERS
from gazecast.render.pages import page, uri
from gazecast.render.plan import Sheet, draw_storeys, storeys
from gazecast.render.stage import stage_of
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints

COLUMNS = "x", "y", "z", "depth", "visible_fraction", "contrast", "left", "top", "right", "bottom"
OUT_OF_VIEW, HIDDEN = (214, 219, 224), (120, 170, 205)
THUMBNAIL = 320, 240
PLAN_PIXELS = 900


def report_page(
    level: Level,
    view: View,
    frame: Frame,
    figures: Sequence[Figure],
    waypoints: Waypoints,
    pixelbank: Pixelbank,
    maps: Mapping[str, np.ndarray],
    notes: Sequence[str],
    replay: Mapping[str, Any] | None,
) -> str:
    placements = pixelbank.placements
    best = best_hiding_places(pixelbank)
    layers = {}
    shown = {name: meaning for name, meaning in LAYERS.items() if name != "motion" or maps[name].any()}
    for name, meaning in shown.items():
        picture, top = shades(maps[name], name)
        layers[name] = {"meaning": meaning, "top": top, "picture": uri(png(picture), "png")}
    table = np.column_stack([*(placements[name] for name in COLUMNS), pixelbank.mask_starts])
    data = {
        "layers": layers,
        "palette": np.column_stack([PALETTE, 255 * ALPHAS]).astype(int).tolist(),
        "columns": [*COLUMNS, "start"],
        "placements": _deflated(table.T.astype("<f8")),
        "masks": _deflated(pixelbank.mask_words.astype("<u2", copy=False)),
        "best": best,
        "plan": _plan(level, frame, waypoints, pixelbank),
    }
    return page(
        "map.html",
        level=level,
        view=view,
        notes=notes,
        layers=shown,
        search=replay,
        opacity=OPACITY,
        counts=pixelbank.counts,
        scene=uri(jpeg(frame.colour), "jpeg"),
        places=list(zip(placements[best], _thumbnails(level, view, frame, figures, placements[best]), strict=True)),
        key={"hidden": HIDDEN, "out of view": OUT_OF_VIEW},
        data=data,
    )


def _plan(level: Level, frame: Frame, waypoints: Waypoints, pixelbank: Pixelbank) -> dict[str, Any]:
    """The part of the plan round the eye and what it sees, with waypoints coloured by how well they hide a figure."""
    placements = pixelbank.placements
    seen = waypoints.points[placements["waypoint"]] if len(placements) else waypoints.points
    sheet = Sheet.around(np.vstack([seen, frame.eye + 4, frame.eye - 4]), PLAN_PIXELS, aspect=1.2)
    colours = np.where((pixelbank.status == Status.HIDDEN)[:, None], HIDDEN, OUT_OF_VIEW).astype(np.uint8)
    best_last = placements[np.argsort(-placements["visible_fraction"], kind="stable")]
    colours[best_last["waypoint"]] = PALETTE[np.rint(255 * (1 - best_last["visible_fraction"])).astype(int)]
    shown = storeys(waypoints)
    return {
        "low": sheet.low.tolist(),
        "high": sheet.high.tolist(),
        "eye": frame.eye.tolist(),
        "cone": _cone(frame, sheet, seen[:, 2].min(initial=frame.eye[2] - 1)).tolist(),
        "storeys": [
            {
                "label": storey.label,
                "low": storey.low,
                "high": storey.high,
                "picture": uri(png(picture), "png"),
            }
            for storey, picture in zip(shown, draw_storeys(level, waypoints, shown, sheet, colours), strict=True)
        ],
    }


def _cone(frame: Frame, sheet: Sheet, floor: float) -> np.ndarray:
    """(n, 2): the outline in plan of what the frame takes in, down to the height `floor`."""
    width, height = frame.size
    rays = frame.rays(np.array([[0], [height - 1]]), np.array([0, width - 1])).reshape(-1, 3)
    beyond_sheet = 2 * np.linalg.norm(sheet.high - sheet.low)
    depths = np.minimum((frame.eye[2] - floor) / np.maximum(-rays[:, 2:], 1e-9), beyond_sheet)
    corners = np.vstack([rays[:, :2] * depths, (0, 0)])
    return frame.eye[:2] + corners[cv2.convexHull(corners.astype(np.float32), returnPoints=False).ravel().astype(int)]


def _thumbnails(level: Level, view: View, frame: Frame, figures: Sequence[Figure], places: np.ndarray) -> list[str]:
    """Close-ups of the figure standing at each place."""
    if not len(places):
        return []
    targets = [Target(figures[pose], (x, y, z)) for pose, x, y, z in places[["pose", "x", "y", "z"]].tolist()]
    picture = stage_of(level).with_targets(view, frame, targets).colour
    width, height = frame.size
    thumbnails = []
    for place in places:
        wanted = max(3.2 * np.sqrt(place["total_px"]), 1.3 * (place["bottom"] - place["top"]), 40)
        rows = int(min(wanted, height, width * THUMBNAIL[1] / THUMBNAIL[0]))
        columns = rows * THUMBNAIL[0] // THUMBNAIL[1]
        top = np.clip((place["top"] + place["bottom"] - rows) // 2, 0, height - rows)
        left = np.clip((place["left"] + place["right"] - columns) // 2, 0, width - columns)
        method = cv2.INTER_AREA if rows > THUMBNAIL[1] else cv2.INTER_CUBIC
        close_up = cv2.resize(picture[top : top + rows, left : left + columns], THUMBNAIL, interpolation=method)
        zoom, (x0, y0, x1, y1) = THUMBNAIL[1] / rows, place[["left", "top", "right", "bottom"]].tolist()
        low, high = (np.subtract(corner, (left, top)) * zoom for corner in ((x0, y0), (x1, y1)))
        cv2.rectangle(close_up, (low - 9).astype(int).tolist(), (high + 9).astype(int).tolist(), MARK, 2)
        thumbnails.append(uri(jpeg(close_up), "jpeg"))
    return thumbnails


def _deflated(array: np.ndarray) -> str:
    return base64.b64encode(zlib.compress(np.ascontiguousarray(array).data, 1)).decode()
