"""The waypoints of a level whose observers move about in it."""

from collections.abc import Sequence

import numpy as np

from gazecast.maps.errors import InputError
from gazecast.render.projection import Fits
from gazecast.scenes.figure import Figure, all_stand
from gazecast.scenes.frame import Frame
from gazecast.scenes.level import Level
from gazecast.scenes.plausibility import doubts
from gazecast.sim.explorer.explore import explore_view
from gazecast.sim.explorer.room import Room
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.live.messages import Survey

NEAR = 8.0
"""Metres. An eye with no waypoint this near, and this far from where a walk was last tried, starts another."""


class Ground:
    def __init__(self, survey: Survey | None = None) -> None:
        self._survey = survey
        self._room: Room | None = None
        self._points, self._tried = np.empty((0, 3)), np.empty((0, 3))
        self.notes: tuple[str, ...] = () if survey and survey.level else ("The level has no triangles.",)

    def places_for(self, frame: Frame, figures: Sequence[Figure]) -> tuple[np.ndarray, Fits | None]:
        if not self._survey or not (level := self._survey.level):
            return self._points, None
        if not _is_near(self._tried, frame.eye) and not _is_near(self._points, frame.eye):
            self._walk(level, self._survey.walker, frame)
        if all_stand(figures):
            return self._points, None
        self._room = self._room or Room(level, self._survey.walker)
        return self._points, self._room.fits

    def _walk(self, level: Level, walker: Walker, frame: Frame) -> None:
        self._tried = np.vstack([self._tried[-999:], frame.eye])
        try:
            found = explore_view(level, frame, walker)
        except InputError as error:
            self.notes = () if len(self._points) else (str(error),)
            return
        # The lattice is fixed to the world, so two walks of one place give the same points.
        self._points = np.unique(np.vstack([self._points, found.points]), axis=0) if len(self._points) else found.points
        self.notes = tuple(doubts(level))


def _is_near(places: np.ndarray, eye: np.ndarray) -> bool:
    beside = places[np.abs(places[:, 0] - eye[0]) < NEAR]
    return bool((np.square(beside - eye).sum(axis=1) < NEAR**2).any())
