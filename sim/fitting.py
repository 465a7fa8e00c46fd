"""Fits the weights of `fitted` to recordings, and scores them on pictures that they were not fitted to."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from itertools import compress
from os import PathLike
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from pydantic import Field

from gazecast.maps.errors import InputError, expect
from gazecast.maps.fitted.cues import Cues
from gazecast.maps.fitted.features import FREE_FEATURES, SEARCH_FEATURES, feature_maps
from gazecast.maps.fitted.model import FittedModel
from gazecast.maps.fitted.regression import Evidence, evidence_of, likeliest_weights
from gazecast.maps.progress import Progress, silent
from gazecast.maps.settings import Settings
from gazecast.maps.threads import in_parallel
from gazecast.scenes.catalogue import Entry, Source, pictures_for, targets_for
from gazecast.scenes.recordings.screen import Shown
from gazecast.scenes.recordings.values import Fixations
from gazecast.sim.folders import whole_result
from gazecast.sim.scoring.comparison import score
from gazecast.sim.scoring.protocol import Protocol
from gazecast.sim.scoring.scores import Scores
from gazecast.sim.scoring.viewings import Viewing, by_picture, notes_on_losses, viewing_of

MODEL_FILE = "model.json"
DECIMALS = 4


class _Validation(Settings):
    folds: int = Field(ge=2, title="--folds")


class _Job(NamedTuple):
    viewing: Viewing
    picture: Entry
    load_target: Callable[[], np.ndarray | None]


@dataclass(frozen=True, eq=False)
class Fit:
    """What `fit` returns.

    Attributes:
        model: fitted to all the pictures.
        scores: of the map `fitted`. Each picture was predicted by weights that were fitted without it.
        held_out: gives that prediction for a picture's name.
    """

    model: FittedModel
    scores: Scores
    held_out: Callable[[str], np.ndarray]

    def save(self, folder: str | PathLike[str]) -> Path:
        """Writes model.json and all that `Scores.save` writes, and returns the path of the report."""
        with whole_result(Path(folder)) as staging:
            self.model.save(staging / MODEL_FILE)
            self.scores.write_files(staging)
        return Path(folder) / "report.html"


def fit(
    fixations: Fixations,
    images: Source,
    *,
    ppd: float,
    targets: Source | np.ndarray | None = None,
    skip_first: bool = False,
    shown: Shown | None = None,
    folds: int = 5,
    seed: int = 0,
    progress: Progress = silent,
) -> Fit:
    """Fits a model for `fitted`, and cross-validates it by picture. Other arguments are those of `score`.

    Args:
        images: a folder, a dict of uint8 RGB arrays by name, or a function from a picture's name to one.
        targets: what was searched for in each picture, given in the same ways, or one picture for all.
            They select the features for search.
        folds: into how many groups the pictures are dealt. With fewer pictures, each is a group.
        seed: decides the groups, and how the people are halved.
    """
    expect(fixations, Fixations, "load_fixations(path) or gazecast.Fixations(columns)")
    protocol = Protocol(ppd=ppd, skip_first=skip_first, shown=shown, seed=seed)
    folds = _Validation(folds=folds).folds
    jobs = _jobs(fixations.table, images, targets, protocol)
    names = FREE_FEATURES if targets is None else SEARCH_FEATURES

    evidence = []
    for found in in_parallel(partial(_evidence, names), jobs):
        evidence.append(found)
        progress("Measuring", len(evidence), len(jobs))

    folds = min(folds, len(jobs))
    fold_of = np.random.default_rng(seed).permutation(len(jobs)) % folds
    models = []
    for held_out in range(folds):
        models.append(_model(names, list(compress(evidence, fold_of != held_out))))
        progress("Fitting", len(models), folds)

    held_out_maps = {
        job.viewing.name: partial(models[fold].map_from, found.features, job.viewing.shape)
        for job, found, fold in zip(jobs, evidence, fold_of, strict=True)
    }
    maps = {"fitted": lambda name: held_out_maps[name]()}
    scores = score(
        fixations, maps, ppd=ppd, images=images, skip_first=skip_first, shown=shown, seed=seed, progress=progress
    )
    note = f"Cross-validated in {folds} folds: each picture's map comes from weights that were fitted without it."
    return Fit(_model(names, evidence), replace(scores, notes=(*scores.notes, note)), maps["fitted"])


def _jobs(table: pl.DataFrame, images: Source, targets: Source | np.ndarray | None, protocol: Protocol) -> list[_Job]:
    if table.is_empty():
        raise InputError("There are no fixations to fit to.")
    rows = by_picture(table)
    pictures, sought = pictures_for(list(rows), images), targets_for(list(rows), targets)
    jobs = []
    for (name, own), picture, target in zip(rows.items(), pictures, sought, strict=True):
        if len(shape := picture.shape()) < 2 or not all(shape):
            raise InputError(f"{picture.where} must have the shape (height, width, 3), not {shape}.")
        jobs.append(_Job(viewing_of(name, own, (shape[0], shape[1]), protocol), picture, target))
    notes_on_losses([job.viewing for job in jobs], len(table))  # For its refusal. `score` gives the notes.
    jobs = [job for job in jobs if len(job.viewing.pixels)]
    if len(jobs) < 2:
        raise InputError("Only one picture has fixations. A fit needs at least two, since it is tested on others.")
    return jobs


def _evidence(names: Sequence[str], job: _Job) -> Evidence:
    picture, target = job.picture.load(), job.load_target()
    try:
        features = feature_maps(Cues(picture, job.viewing.ppd, target), names)
    except InputError as error:
        raise InputError(f"{job.picture.where}: {error}") from None
    return evidence_of(features, job.viewing.fractions)


def _model(names: Sequence[str], evidence: Sequence[Evidence]) -> FittedModel:
    return FittedModel(dict(zip(names, likeliest_weights(evidence).round(DECIMALS).tolist(), strict=True)))
