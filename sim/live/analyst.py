"""The worker's job: each look goes through the one pipeline, at a reduced size."""

import cv2
import numpy as np

from gazecast.maps.hiding_places import best_hiding_places
from gazecast.maps.pixelbank import Pixelbank, middles_of
from gazecast.maps.progress import silent
from gazecast.render.fast import fast_pixelbank
from gazecast.render.heat import ALPHAS, FULL_RANGE, PALETTE
from gazecast.render.projection import MIN_DISTANCE
from gazecast.scenes.frame import Frame
from gazecast.sim.derivation import derive_maps
from gazecast.sim.live.eyes import SKY_DISTANCE, LiveEyes, target_pixels
from gazecast.sim.live.ground import Ground
from gazecast.sim.live.messages import Answer, Leave, Look, Mind, Pixels, Snapshot, Survey, live_size
from gazecast.sim.stopwatch import Stopwatch

GRID_STEP = 6
"""Pixels between the points at which the heat map is pinned to the world."""
FADED_BELOW = 0.25
_FADE = np.minimum(np.arange(256) / 255 / FADED_BELOW, 1)
HEAT = np.column_stack([PALETTE[:, ::-1], 255 * ALPHAS * _FADE]).astype(np.uint8).view(np.uint32)[:, 0]
"""BGRA. The lowest values fade out, since the host's picture is not dimmed as a report's is."""


class _Client:
    def __init__(self, mind: Mind) -> None:
        self.mind, self.eyes = mind, LiveEyes()
        self.previous: Frame | None = None
        self.tops: dict[str, float] = {}

    def shades(self, values: np.ndarray, layer: str) -> np.ndarray:
        """The palette's top follows the peaks slowly, or the whole map would blink with each."""
        usual = self.tops.get(layer, float(values.max()))
        self.tops[layer] = usual + 0.1 * (float(values.max()) - usual)
        return cv2.convertScaleAbs(values, alpha=255 / (1 if layer in FULL_RANGE else max(usual, 0.05)))


class Analyst:
    def __init__(self) -> None:
        self._ground = Ground()
        self._clients: dict[int, _Client] = {}

    def handle(self, message: Survey | Leave | Look) -> Answer | None:
        if isinstance(message, Look):
            return self._answer(message)
        if isinstance(message, Survey):
            self._ground = Ground(message)
        else:
            self._clients.pop(message.client, None)
        return None

    def _answer(self, look: Look) -> Answer:
        if look.mind:
            self._clients.setdefault(look.client, _Client(look.mind)).mind = look.mind
        client = self._clients[look.client]
        mind, frame = client.mind, frame_of(look.snapshot, look.snapshot.pixels)
        empty = frame_of(look.snapshot, look.snapshot.bare) if look.snapshot.bare else frame
        points, fits = self._ground.places_for(empty, mind.figures)
        pixelbank = fast_pixelbank(empty, points, mind.figures, MIN_DISTANCE, fits=fits)
        maps, items = derive_maps(
            frame,
            pixelbank,
            mind.figures,
            target_pixels(frame, empty, look.targets) if look.targets else {},
            mind.weights,
            Stopwatch(silent),
            client.previous or frame,
            with_salience=mind.layer in ("salience", "combined"),
        )
        happenings = client.eyes.run(look, mind, maps["gaze"], frame, items)
        client.previous = frame
        drawing = _drawing(client.shades(maps[mind.layer], mind.layer), frame, pixelbank) if mind.layer else {}
        return Answer(look.client, frame, maps, happenings, self._ground.notes, **drawing)


def frame_of(snapshot: Snapshot, pixels: Pixels) -> Frame:
    """At the live size. Colours are averaged, which spares the maps the jagged edges of a small render."""
    size = live_size(pixels.z.shape[1] / pixels.z.shape[0])
    colour = cv2.cvtColor(cv2.resize(pixels.colour, size, interpolation=cv2.INTER_AREA)[::-1], cv2.COLOR_BGRA2RGB)
    z = cv2.resize(pixels.z, size, interpolation=cv2.INTER_NEAREST_EXACT)[::-1]
    scale, shift = snapshot.projection[2, 2:].tolist()
    with np.errstate(divide="ignore"):
        depth = np.float32(shift / 2) / ((z - 1) + np.float32((1 + scale) / 2))
    depth[~((z < 1) & (depth > 0))] = np.inf
    return Frame(colour, depth, snapshot.view, snapshot.projection, snapshot.lighting, shown_deg=snapshot.shown_deg)


def _drawing(places: np.ndarray, frame: Frame, pixelbank: Pixelbank) -> dict[str, np.ndarray]:
    width, height = frame.size
    rows, columns = (np.linspace(-0.5, side - 0.5, side // GRID_STEP + 1) for side in (height, width))
    # Heat lies on the figures that could be there, and on a wall's top, sooner than on what is behind them.
    nearest = np.minimum(frame.depth, pixelbank.greatest(pixelbank.placements["depth"], empty=np.inf))
    nearest = cv2.erode(nearest, np.ones((GRID_STEP, GRID_STEP), np.uint8))
    depths = nearest[np.ix_(rows.astype(int), columns.astype(int))].clip(max=SKY_DISTANCE)
    placements = pixelbank.placements
    feet, depth = np.column_stack([placements[axis] for axis in "xyz"]), placements["depth"]
    return {
        "heat": HEAT[places[::-1]].view(np.uint8).reshape(height, width, 4),
        "surface": (frame.rays(rows[:, None], columns) * depths[..., None]).astype(np.float32),
        "waypoints": feet[_in_sight(frame, feet)],
        "hiding_places": _middles(frame, pixelbank.boxes, depth)[best_hiding_places(pixelbank)],
    }


def _in_sight(frame: Frame, feet: np.ndarray) -> np.ndarray:
    x, y, depth = frame.project(feet + np.array([0, 0, 0.15])).T
    on_frame = (x >= 0) & (x < frame.size[0] - 1) & (y >= 0) & (y < frame.size[1] - 1)
    shown = frame.depth[np.where(on_frame, y, 0).astype(int), np.where(on_frame, x, 0).astype(int)]
    return on_frame & (shown > depth)


def _middles(frame: Frame, boxes: np.ndarray, depths: np.ndarray) -> np.ndarray:
    return frame.eye + frame.rays(*middles_of(boxes)) * depths[:, None]
