"""Writes one scene, its twin and its masks."""

import shutil
from dataclasses import replace
from pathlib import Path
from typing import Any

import cv2
import numpy as np

from gazecast.maps.progress import silent
from gazecast.maps.pyramid import scaled_size
from gazecast.render.encoding import jpeg, png
from gazecast.render.fast import fast_pixelbank
from gazecast.render.heat import MARK
from gazecast.sim.result import ViewMaps
from gazecast.sim.stimuli.stimulus_set import PAPERS_MAPS

KEPT = *PAPERS_MAPS, "gaze", "likeness", "scene"
"""The last three let `search` run on a scene."""
PREVIEW_WIDTH = 960
FROM_PLACEMENTS = "visible_px", "total_px", "visible_fraction", "contrast", "distance", "size_deg", "facing_deg"


def twin_of(name: str) -> str:
    return f"{name}-empty"


def write_scene(folder: Path, name: str, scene: ViewMaps, twin: ViewMaps, cast: np.ndarray) -> list[dict[str, Any]]:
    """Returns the truth about each of the placements in `cast`, which are the scene's targets."""
    for part in ("images", "masks", "previews"):
        (folder / part).mkdir(exist_ok=True)
    for own, result in ((name, scene), (twin_of(name), twin)):
        (maps := folder / "maps" / own).mkdir(parents=True)
        result.write_files(maps, silent, keep=KEPT)
        shutil.copyfile(maps / "scene.png", folder / f"images/{own}.png")

    uncovered = replace(twin.frame, depth=np.full_like(twin.frame.depth, np.inf))
    preview, zoom, rows = scene.frame.colour.copy(), scene.view.size[0] / PREVIEW_WIDTH, []
    for number, (target, sight, placement) in enumerate(zip(scene.targets, scene.sights, cast, strict=True), 1):
        alone = fast_pixelbank(uncovered, np.array([target.position]), [target.figure], 0)
        for kind, mask in (("visible", scene.target_numbers == number), ("whole", alone.mask(0))):
            (folder / f"masks/{name}-{number}-{kind}.png").write_bytes(png(mask * np.uint8(255)))
        _mark(preview, alone.boxes[0], number, zoom)
        rows.append(
            {
                "image": f"{name}.png",
                "figure": number,
                "posture": sight.posture,
                "x": sight.x,
                "y": sight.y,
                **{side: placement[side].item() for side in ("left", "top", "right", "bottom")},
                **{column: round(placement[column].item(), 6) for column in FROM_PLACEMENTS},
                **{f"world_{axis}": placement[axis].item() for axis in "xyz"},
            }
        )
    small = cv2.resize(preview, scaled_size(preview, 1 / zoom), interpolation=cv2.INTER_AREA)
    (folder / f"previews/{name}.jpg").write_bytes(jpeg(small))
    return rows


def _mark(picture: np.ndarray, box: np.ndarray, number: int, zoom: float) -> None:
    left, top, right, bottom = (box + np.array([-5, -5, 5, 5]) * zoom).astype(int).tolist()
    for colour, width in (((0, 0, 0), 4), (MARK, 2)):
        thickness = max(round(width * zoom), 1)
        cv2.rectangle(picture, (left, top), (right, bottom), colour, thickness)
        cv2.putText(
            picture, str(number), (left, round(top - 6 * zoom)), cv2.FONT_HERSHEY_SIMPLEX, 0.6 * zoom, colour, thickness
        )
