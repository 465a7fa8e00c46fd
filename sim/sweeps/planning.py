"""Turns a sweep into jobs. Whatever can be wrong with it is found here, before any view is made."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

import numpy as np

import gazecast
from gazecast.maps.errors import InputError
from gazecast.maps.progress import Progress
from gazecast.scenes.figure import Figure, Target, default_figure, load_figure, posed, poses
from gazecast.scenes.level import Level
from gazecast.scenes.lighting import lighting_from
from gazecast.scenes.view import View
from gazecast.scenes.waypoints import Waypoints
from gazecast.sim.explorer.explore import explore, walker_for
from gazecast.sim.explorer.survey import explore_views
from gazecast.sim.explorer.walker import Walker
from gazecast.sim.sights import MAX_TARGETS
from gazecast.sim.sweeps.conditions import Condition, FigureFile
from gazecast.sim.sweeps.fingerprint import Fingerprints
from gazecast.sim.sweeps.jobs import Job, World
from gazecast.sim.sweeps.names import check_names
from gazecast.sim.sweeps.sources import MAX_VIEWS, Shot
from gazecast.sim.sweeps.study import Sweep
from gazecast.sim.targets import place_figures


class Planner:
    def __init__(self, study: Sweep, progress: Progress) -> None:
        self.study, self._progress = study, progress
        listed = [
            shot.model_copy(update={"name": f"view-{number}"}) if shot.name is None else shot
            for number, shot in enumerate(study.views, 1)
        ]
        self._fixed = [*listed, *(shot for path in study.paths for shot in path.shots())]
        self._crossed = study.conditions.crossed()
        self._check(self._fixed, sum(sample.count for sample in study.samples))
        progress("Loading", 0, None)
        self.level: Level = study.loaded_level()
        self._walks: dict[Walker, Waypoints] = {}
        self._figures: dict[Figure, int] = {}
        self._loaded, self._dropped = cache(_figure_from), cache(self._target)

    def walk(self, walker: Walker) -> Waypoints:
        """One for all views. Postures that get under things have a lower walker, and so one more."""
        study = self.study
        if walker in self._walks:
            return self._walks[walker]
        stops = [stop for route in study.routes for stop in route.through]
        if study.waypoints is not None:
            found = Waypoints.load(study.waypoints) if isinstance(study.waypoints, Path) else study.waypoints
        elif study.starts or not (self._fixed or stops):
            found = explore(self.level, study.starts, walker, progress=self._progress)
        else:
            widest = max(study.conditions.fov, default=None)
            views = [self.view(shot, widest) for shot in self._fixed]
            found = explore_views(self.level, views, walker, stops, self._progress)
        return self._walks.setdefault(walker, found)

    def shots(self) -> list[Shot]:
        study, shots = self.study, list(self._fixed)
        for route in study.routes:
            shots += route.walked(self.level, self.walk(study.walker))
        for number, sample in enumerate(study.samples):
            shots += sample.drawn(self.level, self.walk(study.walker), study.seed, number)
        self._check(shots)
        return shots

    def targets_in(self, shots: Sequence[Shot]) -> list[Target]:
        """The figures that any of some views place."""
        own = self._loaded(self.study.figure)
        distinct = dict.fromkeys(target for shot in shots for target in self._targets(shot, own))
        return [Target(list(self._figures)[number], position) for number, position in distinct]

    def plan(self) -> tuple[World, list[Job]]:
        study = self.study
        usual = {name: getattr(study, name) for name in Condition.model_fields}
        conditions = [(Condition(**usual | values), words) for values, words in self._crossed]
        settled = [self._settled(condition) for condition, _ in conditions]
        jobs = []
        for shot in (shots := self.shots()):
            for (condition, words), (own, fields) in zip(conditions, settled, strict=True):
                view = self.view(shot, **condition.model_dump(include={"fov", "ppd"} & words.keys()))
                labels = {"base": shot.name, **words} if words else {}
                jobs.append(Job(_name(shot, words), view, targets=self._targets(shot, own), labels=labels, **fields))
            self._progress("Checking", len(jobs), len(shots) * len(conditions))
        walks = {walker: self.walk(walker) for walker in dict.fromkeys(job.walker for job in jobs)}
        sources = {"level": {"file": study.level, **study.reading} if isinstance(study.level, Path) else None}
        shared = study.min_distance, study.weights, study.search, study.seed
        world = World(self.level, tuple(self._figures), walks, *shared, study.keep, sources)

        prints = Fingerprints()
        common = prints.of(gazecast.__version__, self.level, *shared[:3], study.search and study.seed)

        def fingerprint(job: Job) -> str:
            figures = [world.figures[number] for number in (*job.figures, *(number for number, _ in job.targets))]
            places = [position for _, position in job.targets]
            return prints.of(
                common, walks[job.walker].points, job.walker, job.view, job.lighting, job.facings, figures, places
            )

        return world, [job._replace(fingerprint=fingerprint(job)) for job in jobs]

    def _settled(self, condition: Condition) -> tuple[Figure | None, dict[str, Any]]:
        """The user's own figure, and the fields of a job that the condition decides."""
        own = self._loaded(condition.figure)
        if own and condition.postures != ("standing",):
            raise InputError(
                "A figure file has only its own pose, so it cannot be crossed with postures. Make two sweeps."
            )
        figures = [own] if own else [default_figure(name) for name in condition.postures]
        poses(figures, condition.facings)
        is_chosen = own or "postures" in self.study.model_fields_set or self.study.conditions.postures
        return own, {
            "lighting": lighting_from(self.study.unlit, condition.sun, condition.shadows, condition.fog),
            "walker": walker_for(figures, self.study.walker),
            "figures": tuple(map(self._number, figures)) if is_chosen else (),
            "facings": condition.facings,
        }

    def _targets(self, shot: Shot, own: Figure | None) -> tuple[Any, ...]:
        places = *self.study.place, *shot.place
        try:
            if len(places) > MAX_TARGETS:
                raise InputError(f"It has {len(places):,} figures to place; the limit is {MAX_TARGETS}.")
            return tuple(self._dropped(place[:3], posed(place[3], own)) for place in places)
        except InputError as error:
            raise InputError(f"The view {shot.name}: {error}") from None

    def _target(self, point: tuple[float, ...], figure: Figure) -> tuple[int, tuple[float, float, float]]:
        return self._number(figure), place_figures(self.level, np.array(point), figure)[0].position

    def _number(self, figure: Figure) -> int:
        return self._figures.setdefault(figure, len(self._figures))

    def view(self, shot: Shot, fov: float | None = None, ppd: float | None = None) -> View:
        fov, ppd = fov or shot.fov or self.study.fov, ppd or shot.ppd or self.study.ppd
        return View(eye=shot.eye, look_at=shot.look_at, fov=fov, size=self.study.size, ppd=ppd)

    def _check(self, shots: Sequence[Shot], more: int = 0) -> None:
        if (count := (len(shots) + more) * len(self._crossed)) > MAX_VIEWS:
            raise InputError(f"Views times conditions make {count:,}; the limit is {MAX_VIEWS:,}. Split the sweep.")
        check_names(_name(shot, words) for shot in shots for _, words in self._crossed)


def _name(shot: Shot, words: dict[str, str]) -> str:
    return "_".join([str(shot.name), *(f"{name}-{word}" for name, word in words.items())])


def _figure_from(choice: Figure | FigureFile | None) -> Figure | None:
    if isinstance(choice, FigureFile):
        return load_figure(choice.file, height=choice.height, heading=choice.heading, up=choice.up)
    return choice
