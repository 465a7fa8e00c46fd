"""The fast pixelbank: the level is drawn once, and each figure is rasterised alone and compared with that frame."""

import threading
from collections.abc import Callable, Sequence
from functools import partial

import numpy as np

from gazecast.maps import lanes
from gazecast.maps.compiled import kernel
from gazecast.maps.contrast import background_box
from gazecast.maps.cutouts import Cutouts
from gazecast.maps.lanes import WIDTH
from gazecast.maps.pixelbank import Pixelbank, boxes_of, strips_across
from gazecast.maps.progress import Progress, silent
from gazecast.maps.threads import THREADS, in_parallel
from gazecast.render.backdrop import Backdrop, make_backdrop, uncovered
from gazecast.render.comparison import cut_out, measure_background, measure_figure
from gazecast.render.projection import Candidates, Fits, find_candidates
from gazecast.render.rasteriser import CELL, PROJECTED, cell_index, project, rasterise
from gazecast.render.shading import Light, all_sunlit, facet_table, light_of
from gazecast.render.sightings import SIGHTING, Batch, Pose, assemble
from gazecast.scenes.figure import Figure
from gazecast.scenes.frame import Frame

CELLS_PER_FACET = 2
"""About how many canvas cells cost as much time as one facet; it only balances the threads."""
CELLS_PER_BATCH = 4_000_000

Visitor = Callable[[int, np.ndarray, Cutouts], None]
"""Is given the number of a figure, some of its sightings and their cut-outs, on any thread."""


def fast_pixelbank(
    frame: Frame,
    points: np.ndarray,
    figures: Sequence[Figure],
    min_distance: float,
    progress: Progress = silent,
    fits: Fits | None = None,
) -> Pixelbank:
    """Stands each figure at each of `points`, float64 (n, 3), and measures what `frame` would show of it."""
    return assemble(frame, points, fast_poses(frame, points, figures, min_distance, progress, fits))


def fast_poses(
    frame: Frame,
    points: np.ndarray,
    figures: Sequence[Figure],
    min_distance: float,
    progress: Progress = silent,
    fits: Fits | None = None,
    visit: Visitor | None = None,
) -> list[Pose]:
    """Rasterises each figure at each point, and returns the sums and masks for `assemble`."""
    backdrop, poses = make_backdrop(frame), []
    for number, figure in enumerate(figures):
        status, candidates = find_candidates(frame, points, figure, min_distance, fits)
        batches = _batches(frame, backdrop, figure, uncovered(candidates, backdrop), visit and partial(visit, number))
        poses.append(Pose(figure, status, batches))
        progress("Standing figures", len(poses), len(figures))
    return poses


def _batches(
    frame: Frame,
    backdrop: Backdrop,
    figure: Figure,
    candidates: Candidates,
    visit: Callable[[np.ndarray, Cutouts], None] | None,
) -> list[Batch]:
    table, light = facet_table(figure), light_of(frame)
    left, top, right, bottom = candidates.boxes.T
    # Room for the background's margin too, generously.
    cells = (strips_across(left, right) + (right - left) // 256 + 2) * ((bottom - top) * 17 // 16 + 3)
    largest, own = cells.max(initial=0), threading.local()

    def measure(rows: np.ndarray) -> Batch:
        # Each thread keeps its canvas, because touching new memory costs as much as drawing on it.
        if not hasattr(own, "scratch"):
            projected, canvas = lanes.aligned_zeros(len(table), PROJECTED, WIDTH), lanes.aligned_zeros(largest * CELL)
            own.scratch = projected, canvas, np.empty(largest, np.uint16), all_sunlit(table)
        sightings, words = np.empty(len(rows), SIGHTING), np.empty(cells[rows].sum(), np.uint16)
        colours = np.empty(len(words) * WIDTH if visit else 0, np.float32)
        seen, used = _measure(
            candidates.take(rows), table, frame.to_pixels, light, backdrop, own.scratch, sightings, words, colours
        )
        if visit and seen:
            visit(sightings[:seen], _cutouts(sightings[:seen], colours))
        return sightings[:seen], words[:used]

    return list(in_parallel(measure, _shares(cells, left + right, len(figure.corners))))


def _cutouts(sightings: np.ndarray, colours: np.ndarray) -> Cutouts:
    starts = sightings["mask_start"] * WIDTH + sightings["left"] % WIDTH
    strides = strips_across(sightings["left"], sightings["right"]) * WIDTH
    return Cutouts(boxes_of(sightings), sightings["depth"].copy(), starts, strides, colours)


def _shares(cells: np.ndarray, across: np.ndarray, facets: int) -> list[np.ndarray]:
    """Batches of about equal cost, from left to right, so that the frame under their figures stays in cache."""
    order = np.argsort(across, kind="stable")
    cost = np.cumsum(cells[order] + CELLS_PER_FACET * facets)
    whole = cost[-1] if len(cost) else 0
    count = max(8 * THREADS, whole // CELLS_PER_BATCH)
    return [rows for rows in np.split(order, np.searchsorted(cost, np.arange(1, count) * whole / count)) if len(rows)]


@kernel
def _measure(
    candidates: Candidates,
    table: np.ndarray,
    to_pixels: np.ndarray,
    light: Light,
    backdrop: Backdrop,
    scratch: tuple[np.ndarray, np.ndarray, np.ndarray, np.ndarray],
    sightings: np.ndarray,
    words: np.ndarray,
    colours: np.ndarray,
) -> tuple[int, int]:
    """Returns how many sightings and how many mask words it wrote. `colours` is empty, or has WIDTH for each word."""
    projected, canvas, visible_words, sunlit = scratch
    seen = used = 0
    for index in range(len(candidates.waypoints)):
        x, y, z = candidates.offsets[index]
        left, top, right, bottom = candidates.boxes[index]
        covered = project(table, (x, y, z), to_pixels, light, sunlit, (left, top, right, bottom), projected)
        if covered[0] >= covered[2]:
            continue
        box = background_box(covered, backdrop.width, backdrop.height)
        rasterise(projected, box, canvas)
        sighting = sightings[seen]
        silhouette = measure_figure(canvas, box, backdrop, visible_words, sighting)
        if sighting.visible_px:
            background = background_box(silhouette, backdrop.width, backdrop.height)
            measure_background(canvas, box, background, backdrop, sighting)
            if len(colours):
                cut_out(canvas, box, backdrop, sighting, colours[used * WIDTH :])
            sighting.waypoint, sighting.mask_start = candidates.waypoints[index], used
            seen += 1
            for strip in range(sighting.left // WIDTH, (sighting.right - 1) // WIDTH + 1):
                source, target = visible_words[cell_index(box, strip, sighting.top) // CELL :], words[used:]
                for row in range(sighting.bottom - sighting.top):
                    target[row] = source[row]
                used += sighting.bottom - sighting.top
        for cell in range(0, cell_index(box, (box[2] - 1) // WIDTH, box[3]), CELL):
            lanes.store(canvas, cell, 0)
    return seen, used
