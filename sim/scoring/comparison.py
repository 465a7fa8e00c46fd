"""From fixations and maps to scores."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Literal, NamedTuple

import numpy as np
import polars as pl

from gazecast.maps.checks import as_map
from gazecast.maps.errors import InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.scoring.picture import PictureMarks, mark_picture, random_half
from gazecast.maps.threads import in_parallel
from gazecast.render.score_report import Example, example_of
from gazecast.scenes.catalogue import Entry, Source, from_memory, maps_for, pictures_for
from gazecast.scenes.recordings.screen import Shown
from gazecast.scenes.recordings.values import Fixations
from gazecast.sim.scoring import tables
from gazecast.sim.scoring.protocol import CENTRE, PEOPLE, Protocol
from gazecast.sim.scoring.scanpaths import (
    PathMarks,
    distribution_table,
    map_of,
    mark_paths,
    paths_of,
    similarity_table,
    simulated_paths,
)
from gazecast.sim.scoring.scores import Scores
from gazecast.sim.scoring.viewings import (
    Elsewhere,
    Viewing,
    by_picture,
    notes_on_losses,
    refuse_wrong_sizes,
    size_is_known,
    viewing_of,
)

MAX_MAPS = 24
EXAMPLES = 6


class _Job(NamedTuple):
    viewing: Viewing
    maps: Sequence[Entry]
    picture: Entry | None
    looks: pl.DataFrame
    simulated: Sequence[Entry]


class _Result(NamedTuple):
    marks: PictureMarks
    paths: list[PathMarks]
    example: Example | None


def score(
    fixations: Fixations,
    maps: Mapping[str, Source] | None = None,
    *,
    ppd: float,
    scanpaths: Mapping[str, Fixations] | None = None,
    images: Source | None = None,
    skip_first: bool = False,
    blur_deg: float = 1.0,
    preset: Literal["paper"] | None = None,
    mix: Iterable[tuple[str, str]] = (),
    shown: Shown | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Scores:
    """Compares maps with where people looked, as sections 3 and 4 of Jungkunz and Darken do.

    Args:
        maps: for each name, a folder (`"DIR"` or `"DIR:MAP"`), a dict of arrays by picture, or a function from a
            picture's name to its map. A function may be called twice for a picture, and from several threads.
        ppd: pixels per degree, in the pixels of the fixations.
        scanpaths: simulated fixations by name, in the pictures' pixels. They are compared as paths, and as maps.
        images: the pictures, given in the same ways. They confirm the maps' sizes, and appear in the report.
        skip_first: leaves out index 0, where the eyes were when the picture appeared.
        blur_deg: the radius by which maps are blurred first. 0 takes them as they are.
        preset: `"paper"` makes the tests one-sided and uncorrected.
        mix: the pairs of maps whose mixing weights are swept. By default `relevance` and `salience`, or the first two.
        shown: where the picture was on the screen: `"centred"`, `"fitted"`, `"stretched"`, `(left, top)` or
            `(left, top, width, height)`.
        seed: decides how the people are halved.

    >>> looks = Fixations({"image": "door.png", "x": [70, 72], "y": [30, 31]})
    >>> door = np.zeros((60, 100))
    >>> door[25:35, 65:75] = 1
    >>> score(looks, {"door": {"door.png": door}}, ppd=3).per_picture["auc"].round(2).to_list()
    [1.0, 0.85]
    """
    expect(fixations, Fixations, "load_fixations(path) or gazecast.Fixations(columns)")
    protocol = Protocol(
        ppd=ppd, skip_first=skip_first, blur_deg=blur_deg, preset=preset, mix=tuple(mix), shown=shown, seed=seed
    )
    maps, scanpaths = {} if maps is None else maps, {} if scanpaths is None else scanpaths
    names = _names(maps, scanpaths)
    pairs = _pairs(names[:-1], protocol.mix)
    jobs, notes = _jobs(fixations.table, maps, scanpaths, images, protocol)
    viewings = [job.viewing for job in jobs]
    elsewhere = Elsewhere(viewings, seed)
    shown_in_report = set(np.linspace(0, len(jobs) - 1, EXAMPLES).round().tolist())

    def mark(number: int) -> _Result:
        viewing, entries, picture, looks, simulated = jobs[number]
        paths = [
            simulated_paths(entry.load(), viewing, entry.where[:1].upper() + entry.where[1:]) for entry in simulated
        ]
        loaded = [_checked(entry, viewing, picture or entries[0]) for entry in entries]
        loaded += [map_of(own, viewing) for own in paths]
        paths += [paths_of(looks, viewing, protocol.shown)] if paths else []
        half = random_half(viewing.subjects, np.random.default_rng(seed))
        others = elsewhere.than(number, viewing.shape)
        marks = mark_picture(loaded, viewing.pixels, half, others, viewing.ppd, protocol.blur_deg, pairs)
        example = None
        if number in shown_in_report:
            example = example_of(viewing.name, picture.load() if picture else None, loaded, viewing.fractions)
        return _Result(marks, [mark_paths(own, paths[-1], viewing, seed) for own in paths], example)

    results = []
    for result in in_parallel(mark, range(len(jobs))):
        results.append(result)
        progress("Scoring", len(results), len(jobs))
    all_marks = [result.marks for result in results]
    path_marks = dict(
        zip([*scanpaths, names[-1]], zip(*(result.paths for result in results), strict=True), strict=False)
    )
    if alone := sum(marks.people is None for marks in all_marks):
        notes.append(
            f"{alone:,} of {len(jobs):,} pictures have fixations of one subject only, so people's agreement "
            "is unknown there. If there were more, name their column with --column subject=HEADING."
        )
    per_picture, curves = tables.per_picture(viewings, names, all_marks)
    return Scores(
        per_picture,
        tables.summary(per_picture, names, protocol),
        tables.wins(per_picture, names[:-1], protocol),
        tables.mixing(names, pairs, all_marks),
        similarity_table([viewing.name for viewing in viewings], path_marks),
        distribution_table(path_marks),
        curves,
        tuple(result.example for result in results if result.example),
        protocol,
        (*fixations.notes, *notes),
    )


def _names(maps: Mapping[str, Source], scanpaths: Mapping[str, Fixations]) -> list[str]:
    """Those of the maps and the scanpaths, then of the centre baseline and of people's agreement."""
    names = [*maps, *scanpaths] if isinstance(maps, Mapping) and isinstance(scanpaths, Mapping) else []
    if not 0 < len(names) <= MAX_MAPS or len({name for name in names if isinstance(name, str) and name}) < len(names):
        raise InputError(
            f"Give from 1 to {MAX_MAPS} maps or scanpaths, each under a name of its own: --maps NAME=DIR, or a dict."
        )
    for each in scanpaths.values():
        expect(each, Fixations, "search(...).fixations or gazecast.load_fixations(path)")
    for name in (CENTRE, PEOPLE):
        while name in names:
            name += " (baseline)"
        names.append(name)
    return names


def _pairs(names: list[str], mix: Sequence[tuple[str, str]]) -> list[tuple[int, int]]:
    paper = "relevance", "salience"
    for pair in mix:
        if len(set(pair) & set(names)) != 2:
            raise InputError(f"--mix takes two of {', '.join(names)}, not {','.join(pair)}.")
    pairs = mix or [paper if set(paper) <= set(names) else (names[0], names[1])]
    return [(names.index(first), names.index(second)) for first, second in dict.fromkeys(pairs)]


def _jobs(
    table: pl.DataFrame,
    maps: Mapping[str, Source],
    scanpaths: Mapping[str, Fixations],
    images: Source | None,
    protocol: Protocol,
) -> tuple[list[_Job], list[str]]:
    if table.is_empty():
        raise InputError("There are no fixations to score.")
    rows = by_picture(table)
    if not maps and images is None:
        raise InputError("--scanpaths alone do not tell the pictures' sizes. Give --images too.")
    entries = [maps_for(list(rows), source, name) for name, source in maps.items()]
    simulated = [
        from_memory(list(rows), by_picture(own.table), f"scanpath in {name}") for name, own in scanpaths.items()
    ]
    pictures: Sequence[Entry | None] = [None] * len(rows) if images is None else pictures_for(list(rows), images)
    jobs = []
    for number, ((name, own), picture) in enumerate(zip(rows.items(), pictures, strict=True)):
        own_maps, own_paths = ([each[number] for each in sources] for sources in (entries, simulated))
        shape = picture.shape()[:2] if picture else _plane(own_maps[0].shape())
        if len(shape) != 2:
            raise InputError(f"{(picture or own_maps[0]).where} must have the shape (height, width), not {shape}.")
        jobs.append(_Job(viewing_of(name, own, (shape[0], shape[1]), protocol), own_maps, picture, own, own_paths))
    notes = []
    if images is None and (protocol.shown or not size_is_known(table)):
        notes.append("The pictures are taken to have their maps' sizes. --images would confirm that.")
        refuse_wrong_sizes([job.viewing for job in jobs], [job.maps[0].where for job in jobs])

    notes += notes_on_losses([job.viewing for job in jobs], len(table))
    return [job for job in jobs if len(job.viewing.pixels)], notes


def _plane(shape: tuple[int, ...]) -> tuple[int, ...]:
    """Networks often leave axes of length 1 on their maps."""
    return shape if len(shape) == 2 else tuple(side for side in shape if side != 1)


def _checked(entry: Entry, viewing: Viewing, reference: Entry) -> np.ndarray:
    stored = np.asarray(entry.load())
    values = as_map(stored.reshape(_plane(stored.shape)), entry.where)
    if values.shape != viewing.shape:
        raise InputError(
            f"{entry.where} is {values.shape[1]} x {values.shape[0]}, but {reference.where} is "
            f"{viewing.shape[1]} x {viewing.shape[0]}. A map must have its picture's size."
        )
    # A log density, which is how DeepGaze and pysaliency's models store a prediction.
    if values.max() < 0 and abs(np.exp(values).sum() - 1) < 0.01:
        return np.exp(values)
    if not np.isfinite(values).all():
        raise InputError(f"{entry.where} holds NaN or infinity. Replace it with a number, such as the map's lowest.")
    return values
