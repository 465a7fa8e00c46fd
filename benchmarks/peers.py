"""Times salience against OpenCV's, and the explorer against a walk that asks Embree for one ray at a time.

./run benchmark peers
"""

import copy
import math
import os
from collections import deque
from functools import partial
from pathlib import Path

import cv2
import numpy as np
from embreex.mesh_construction import TriangleMesh
from embreex.rtcore_scene import EmbreeScene

import gazecast
from benchmarks.inputs import picture
from benchmarks.timing import Row, compared, print_table, side_by_side
from gazecast.sim.explorer.footing import BEARING_POINTS, SOLE
from gazecast.sim.explorer.lattice import DIRECTIONS, ROW_SPACING

WALKER = gazecast.Walker(range=60)
BODY = WALKER.body


class RayWalk:
    """The explorer's tests on its lattice: seven rays for the sole, one for headroom, and nine for each pace."""

    def __init__(self, level: gazecast.Level) -> None:
        self._scene, self._origin, self._ray = EmbreeScene(), level.origin, np.empty((2, 1, 3), np.float32)
        TriangleMesh(self._scene, level.corners)
        self._sole = (SOLE[:, :7].T * BODY.sole_radius).tolist()

    def area(self, start: tuple[float, float, float]) -> float:
        x, y, z = (start - self._origin).tolist()
        spots = {(0, 0): [z := z - self._distance((x, y, z), (0, 0, -1))]}
        frontier, done = deque([(0, 0, z)]), set()
        while frontier:
            i, j, z = frontier.popleft()
            done.add((i, j, z))
            here = x + (i + j / 2) * BODY.pace, y + j * ROW_SPACING * BODY.pace
            for step_i, step_j in DIRECTIONS.tolist():
                way, cell = (step_i + step_j / 2, step_j * ROW_SPACING, 0), (i + step_i, j + step_j)
                there = here[0] + way[0] * BODY.pace, here[1] + way[1] * BODY.pace
                known = next((other for other in spots.get(cell, ()) if abs(other - z) < BODY.height / 2), None)
                if (*cell, known) in done or math.dist(there, (x, y)) > WALKER.range:
                    continue
                if self._is_clear(here, z, way) and known is None and (floor := self._floor(there, z)) is not None:
                    spots.setdefault(cell, []).append(floor)
                    frontier.append((*cell, floor))
        return sum(map(len, spots.values())) * BODY.pace**2 * ROW_SPACING

    def _floor(self, place: tuple[float, float], z: float) -> float | None:
        top = z + BODY.climb
        drops = sorted(self._distance((place[0] + x, place[1] + y, top), (0, 0, -1)) for x, y in self._sole)
        if (drop := drops[BEARING_POINTS - 1]) > 2 * BODY.climb:
            return None
        return top - drop if self._distance((*place, top), (0, 0, 1)) + drop >= BODY.height else None

    def _is_clear(self, place: tuple[float, float], z: float, way: tuple[float, float, float]) -> bool:
        return all(
            self._distance((place[0] - way[1] * side, place[1] + way[0] * side, z + up), way) > BODY.pace + BODY.radius
            for up in (BODY.knee, (BODY.knee + BODY.height) / 2, BODY.height)
            for side in (-BODY.radius, 0, BODY.radius)
        )

    def _distance(self, start: tuple[float, ...], way: tuple[float, ...]) -> float:
        self._ray[:, 0] = start, way
        return float(self._scene.run(*self._ray, query="DISTANCE")[0])


def walked(file: Path | None, start: tuple[float, float, float], **reading: str) -> Row:
    """Both build their tree of triangles each time."""
    level = gazecast.load_level(file, **reading) if file else gazecast.demo_level()

    def ours() -> float:
        return len(gazecast.explore(copy.copy(level), [start], WALKER)) * WALKER.step**2 * ROW_SPACING

    def theirs() -> float:
        return RayWalk(level).area(start)

    return compared(*side_by_side(ours, theirs, repeats=3)) | {
        "Area, m²": f"{ours():,.0f}",
        "Peer's": f"{theirs():,.0f}",
    }


def main() -> None:
    fine_grained = cv2.saliency.StaticSaliencyFineGrained_create().computeSaliency
    pictures = {
        "The demo town, 1920 x 1200": gazecast.render_frame(gazecast.demo_level(), gazecast.DEMO_VIEW).colour,
        **{f"Generated, {x} x {y}": picture(x, y) for x, y in ((1920, 1200), (800, 600), (4000, 3000))},
    }
    print_table(
        "`salience`, against OpenCV's `StaticSaliencyFineGrained`",
        {
            name: compared(*side_by_side(partial(gazecast.salience, own), partial(fine_grained, own)))
            for name, own in pictures.items()
        },
    )
    rows = {"demo": walked(None, gazecast.DEMO_VIEW.eye)}
    if (levels := Path(os.environ.get("GAZECAST_DATA", ""), "levels")).is_dir():
        rows["town"] = walked(levels / "town/town.obj", (3.97, -13.67, 1.65), up="z")
        rows["arena"] = walked(levels / "arena/level.glb", (6.86, 0.57, -2.24))
    print_table("`explore`, against one ray at a time", rows)


if __name__ == "__main__":
    main()
