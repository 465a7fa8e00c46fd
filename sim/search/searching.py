"""Runs many observers over pictures or views."""

import math
import zlib
from concurrent.futures import CancelledError
from itertools import pairwise
from os import PathLike
from threading import Event
from typing import Any, Literal

import numpy as np
from pydantic import Field

from gazecast.maps.checks import checked_start
from gazecast.maps.errors import InputError
from gazecast.maps.fitted.model import FittedModel
from gazecast.maps.progress import Progress, silent
from gazecast.maps.settings import Settings
from gazecast.maps.targeting.saccades import saccadic_targeting
from gazecast.maps.threads import in_parallel
from gazecast.render.encoding import jpeg
from gazecast.render.scanpath_plot import scanpath_picture
from gazecast.render.targeting_plot import targeting_picture
from gazecast.scenes.catalogue import stem, targets_for
from gazecast.sim.search.attention import Items
from gazecast.sim.search.baselines import SEARCHERS
from gazecast.sim.search.detection import Detection
from gazecast.sim.search.likelihood import Likelihood
from gazecast.sim.search.observer import FREE_VIEWING_COST, Eyes, Point, saccade_ms
from gazecast.sim.search.outcome import Outcome, Searched, outcome_of
from gazecast.sim.search.result import Search
from gazecast.sim.search.scenes import Scene, named_inputs, scene_of
from gazecast.sim.search.trial import Trial, run_trial

MAX_OBSERVER_SECONDS = 5_000_000
SHOWN_IN_REPORT = 12
Model = Literal["guided", "targeting", "wta", "raster", "random"]


class Plan(Settings):
    """See `search`."""

    model: Model = Field(title="--model")
    observers: int = Field(ge=1, le=100_000, title="--observers")
    seconds: float = Field(gt=0, le=3600, title="--seconds")
    give_up: float | None = Field(gt=0, le=3600, title="--give-up")
    seed: int = Field(ge=0, title="--seed")
    start: Point | None = Field(title="--start")
    map: str | None = Field(title="--map")
    eyes: Eyes
    detection: Detection


def search(
    inputs: Any,
    *,
    model: Model = "guided",
    target: Any = None,
    observers: int = 100,
    seconds: float = 10.0,
    give_up: float | None = None,
    seed: int = 0,
    ppd: float | None = None,
    start: Point | None = None,
    map: str | None = None,
    weights: FittedModel | None = None,
    eyes: Eyes | None = None,
    detection: Detection | None = None,
    progress: Progress = silent,
) -> Search:
    """Simulates people who search pictures or views: where they look, when, and which figures they find.

    Args:
        inputs: a `ViewMaps`, an RGB picture, a map of your own, or a dict of such by name; or the paths of pictures
            and of folders from `map`.
        model: "guided" follows the map, and "wta", "raster" and "random" are baselines. "targeting" is the model of
            Rao et al., which needs a target and gives one path.
        target: what is searched for in a picture: a picture, its path, or a folder or dict with one for each input.
        give_up: the usual seconds without a find after which an observer stops, and answers "nobody".
        ppd: pixels per degree as each is shown; by default a view's own, and a picture's width over 40.
        start: x and y where the eyes start; by default the centre.
        map: the one to follow; by default a view's `gaze` and a picture's `fitted`, which takes `weights`.

    >>> found = search(np.ones((300, 480)), observers=3, seconds=2)
    >>> found.fixations.table["subject"].unique().sort().to_list()
    ['s1', 's2', 's3']
    """
    if isinstance(map, np.ndarray):
        raise InputError("map= takes a name. To search a map of your own, give it as the input.")
    plan = Plan(
        model=model,
        observers=observers,
        seconds=seconds,
        give_up=give_up,
        seed=seed,
        start=start,
        map=map,
        eyes=eyes or Eyes(),
        detection=detection or Detection(),
    )
    if plan.map and plan.model not in ("guided", "wta"):
        raise InputError(f"--model {plan.model} follows no map. Leave out --map.")
    if plan.give_up and plan.model == "targeting":
        raise InputError("--model targeting ends by itself. Leave out --give-up.")
    named = named_inputs(inputs)
    if len(named) * plan.observers * plan.seconds > MAX_OBSERVER_SECONDS:
        raise InputError(f"Inputs times --observers times --seconds is over the limit of {MAX_OBSERVER_SECONDS:,}.")
    if plan.model == "targeting" and target is None:
        raise InputError("--model targeting needs a --target: a picture of what is searched for.")
    targets, ended = targets_for(list(named), target), Event()

    def run(number: int) -> Outcome:
        name = list(named)[number]
        own_target = targets[number]()
        scene = scene_of(named[name], ppd, own_target, weights)
        if not scene.is_picture and not (weights is None and (own_target is None or plan.model == "targeting")):
            raise InputError(f"{name} has its maps already. --target and --weights are for RGB pictures.")
        searched = (
            _target(scene, own_target, plan)
            if own_target is not None and plan.model == "targeting"
            else _scan(name, scene, plan, ended, is_free=scene.is_picture and own_target is None)
        )
        return outcome_of(name, scene, searched, keep_picture=number < SHOWN_IN_REPORT)

    sources = {
        "target": str(target) if isinstance(target, str | PathLike) else target is not None,
        "weights": weights and dict(weights.weights),
    }
    outcomes = []
    for outcome in in_parallel(run, range(len(named)), ended):
        outcomes.append(outcome)
        progress("Searching", len(outcomes), len(named))
    return Search(tuple(outcomes), plan.model_dump(exclude={"eyes"}) | sources)


def _scan(name: str, scene: Scene, plan: Plan, ended: Event, is_free: bool) -> Searched:
    values = scene.layer(plan.map) if plan.model in ("guided", "wta") else np.zeros(scene.picture.shape[:2], np.float32)
    if plan.map and not values.any():
        raise InputError(f"The map {plan.map} of {name} is 0 everywhere, so it cannot guide the eyes.")
    likelihood, items = Likelihood(values, scene.ppd), Items(scene.items, plan.detection, scene.ppd)
    trials, eyes = [], plan.eyes
    if is_free and "distance_cost" not in eyes.model_fields_set:
        eyes = eyes.model_copy(update={"distance_cost": FREE_VIEWING_COST})
    # Each picture has draws of its own. All views get the same, so that conditions compare with less noise.
    own = 0 if scene.frame else zlib.crc32(stem(name).encode(errors="replace"))
    for number in range(plan.observers):
        if ended.is_set():
            raise CancelledError
        searcher = SEARCHERS[plan.model](likelihood, seed=(plan.seed, own, number), start=plan.start, eyes=eyes)
        trials.append(run_trial(searcher, items, plan.seconds, plan.give_up))
    paths, places = [trial.path for trial in trials], [(sight.x, sight.y) for sight in scene.sights]
    return Searched(trials, jpeg(scanpath_picture(scene.picture, values, paths, places, scene.ppd)), eyes=eyes)


def _target(scene: Scene, target: np.ndarray, plan: Plan) -> Searched:
    """The paper gives no times, so each fixation lasts the usual time."""
    start = checked_start(plan.start, scene.picture.shape[1::-1])
    found = saccadic_targeting(scene.picture, target, scene.ppd, start=start)
    points, rest = found.fixations, plan.eyes.duration_ms
    between = [rest + saccade_ms(math.dist(*pair) / scene.ppd) for pair in pairwise(points)]
    path = np.column_stack([points, np.cumsum([0, *between]), np.full(len(points), rest)])
    answer = {name: getattr(found, name) for name in ("present", "match", "angle_deg", "zoom")}
    return Searched([Trial(path)], jpeg(targeting_picture(scene.picture, target, found)), answer=answer)
