"""What a user should be told about a run that succeeded."""

from collections.abc import Sequence

import numpy as np

from gazecast.maps.pixelbank import Pixelbank
from gazecast.maps.spelling import listed
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.plausibility import doubts
from gazecast.scenes.waypoints import Waypoints, spelt
from gazecast.sim.explorer.room import Room
from gazecast.sim.sights import Sight

MOST_NAMES = 8
HIGHEST_TOWER, WALL_WITHIN = 100.0, 1.5
"""Metres."""
UNITS = "Points are metres with Z up, whatever the level's --scale and --up."


def level_notes(level: Level) -> list[str]:
    names = level.missing_textures
    if not names:
        return doubts(level)
    more = ", which `gazecast info` lists" if len(names) > MOST_NAMES else ""
    return [*doubts(level), f"Contrast and salience go without missing textures: {listed(names, MOST_NAMES)}{more}."]


def figure_notes(figure: Figure) -> list[str]:
    width, depth, height = np.ptp(figure.bounds, axis=0)
    if figure.posture == "standing" and depth > 1.5 * width and height > 1.4:
        return ["The figure is deeper than it is wide, so it may stand side-on. --figure-heading 90 or -90 turns it."]
    return []


def room_notes(room: Room, targets: Sequence[Target], eye: np.ndarray) -> list[str]:
    return [
        f"The figure placed at {spelt(target.position)} is cramped, and may pass through the level or overhang it."
        for target in targets
        if not room.fits(target.figure, np.array([target.position]), eye)[0]
    ]


def eye_notes(level: Level, eye: Sequence[float]) -> list[str]:
    """For an eye that may have been given in the file's own units."""
    low, high = level.bounds
    if (above := eye[2] - high[2]) < max(HIGHEST_TOWER, high[2] - low[2]):
        return []
    return [f"The eye at {spelt(eye)} is {above:,.0f} m above all of the level. {UNITS}"]


def view_notes(
    level: Level, frame: Frame, pixelbank: Pixelbank, waypoints: Waypoints, sights: Sequence[Sight]
) -> list[str]:
    notes = [
        f"The figure placed at {spelt(sight.position)} does not show in this view."
        for sight in sights
        if not sight.visible_px
    ]
    if not len(pixelbank.placements):
        counted = (
            "No figure is visible in this view, so relevance is 0: {HIDDEN:,} waypoints are hidden, "
            "{OUTSIDE:,} outside the frame, {TOO_NEAR:,} too near and {NO_ROOM:,} too cramped. "
        )
        notes.append((counted.format(**pixelbank.counts) + _why_none(level, frame, waypoints)).strip())
    return notes


def _why_none(level: Level, frame: Frame, waypoints: Waypoints) -> str:
    low, high = level.bounds
    if len(waypoints) and ((waypoints.points < low - 1) | (waypoints.points > high + 1)).any(axis=1).mean() > 0.5:
        return f"Most waypoints lie outside the level, which reaches from {spelt(low)} to {spelt(high)}. {UNITS}"
    if too_high := eye_notes(level, frame.eye.tolist()):
        return too_high[0]
    if np.isinf(frame.depth.min()):
        return "The frame shows only sky. Lower --look-at."
    if (farthest := frame.depth.max()) < WALL_WITHIN:
        return f"Nothing in the frame is over {farthest:.1f} m away, so --eye may be inside a wall or face one."
    return "".join(
        f"The walk began at {spelt(start)}; --start chooses another place." for start in waypoints.starts[:1]
    )
