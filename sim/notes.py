"""What a user should be told about a run that succeeded."""

from collections.abc import Sequence

import numpy as np

from gazecast.maps.pixelbank import Pixelbank
from gazecast.scenes.figure import Figure, Target
from gazecast.scenes.level import Level
from gazecast.scenes.plausibility import doubts
from gazecast.scenes.waypoints import Waypoints, spelt
from gazecast.sim.explorer.room import Room
from gazecast.sim.sights import Sight

MOST_NAMES = 8


def level_notes(level: Level) -> list[str]:
    names = level.missing_textures
    if not names:
        return doubts(level)
    more = f" and {len(names) - MOST_NAMES} more, which `gazecast info` lists" if len(names) > MOST_NAMES else ""
    return [
        *doubts(level),
        f"Contrast and salience go without missing textures: {', '.join(names[:MOST_NAMES])}{more}.",
    ]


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


def view_notes(pixelbank: Pixelbank, waypoints: Waypoints, sights: Sequence[Sight]) -> list[str]:
    notes = [
        f"The figure placed at {spelt(sight.position)} does not show in this view."
        for sight in sights
        if not sight.visible_px
    ]
    if not len(pixelbank.placements):
        notes.append(
            "No figure is visible in this view, so relevance is 0: {HIDDEN:,} waypoints are hidden, "
            "{OUTSIDE:,} outside the frame, {TOO_NEAR:,} too near and {NO_ROOM:,} too cramped.".format(
                **pixelbank.counts
            )
        )
        if len(waypoints.starts):
            notes[-1] += f" The walk began at {spelt(waypoints.starts[0])}; --start chooses another place."
    return notes
