"""Loads recordings, from one file or many."""

import os
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

import polars as pl

from gazecast.maps.errors import InputError, expect
from gazecast.maps.progress import Progress, silent
from gazecast.maps.scoring.fixations import FixationRule
from gazecast.scenes.recordings.columns import check_roles
from gazecast.scenes.recordings.detection import detect_fixations
from gazecast.scenes.recordings.export import Kind, RecordingFormat
from gazecast.scenes.recordings.eyelink import is_eyelink, read_eyelink
from gazecast.scenes.recordings.kinds import kind_of
from gazecast.scenes.recordings.positions import in_pixels
from gazecast.scenes.recordings.table import read_table
from gazecast.scenes.recordings.times import fixation_times, sample_times
from gazecast.scenes.recordings.trials import in_order_of_time, labelled, only_fixations
from gazecast.scenes.recordings.values import LABELS, Fixations, Samples
from gazecast.scenes.tables.reading import table_text

MAX_ROWS = 30_000_000
Paths = str | os.PathLike[str] | Iterable[str | os.PathLike[str]]


class _File(NamedTuple):
    kind: Kind
    rows: pl.DataFrame
    notes: list[str]


def load_samples(paths: Paths, format: RecordingFormat | None = None) -> Samples:
    """Reads gaze samples from tables or trackers' exports. Of several files that name no subject, each is one."""
    path_list, files = _as_list(paths), []
    for path, label in zip(path_list, _file_labels(path_list), strict=True):
        files.append(_read(path, label, format, "samples"))
        if files[-1].kind != "samples":
            raise InputError(f"{path} holds fixations, not samples. Read it with load_fixations.")
    return Samples(*_joined([(file.rows, file.notes) for file in files], _file_labels(path_list)))


def load_fixations(
    paths: Paths,
    format: RecordingFormat | None = None,
    *,
    ppd: float | None = None,
    rule: FixationRule | None = None,
    likely: Kind = "fixations",
    progress: Progress = silent,
) -> Fixations:
    """Reads fixations from tables or trackers' exports. In a file of samples it detects them, which needs `ppd`.

    Args:
        likely: what a table holds if its columns and times leave that open.
    """
    path_list = _as_list(paths)
    parts: list[tuple[pl.DataFrame, list[str]]] = []
    for path, label in zip(path_list, _file_labels(path_list), strict=True):
        progress("Reading", len(parts), len(path_list))
        kind, rows, notes = _read(path, label, format, likely)
        if kind == "fixations":
            found = Fixations(rows, notes, is_numbered=True)
            if rule not in (None, FixationRule()):
                raise InputError(f"{path} holds fixations already, so no rule applies to it. Leave out its options.")
        elif ppd is None:
            raise InputError(f"{path} holds samples. To find their fixations, give --ppd, the pixels per degree.")
        else:
            found = detect_fixations(Samples(rows), ppd, rule)
            found.notes = (*notes, *(f"{path}: {note}" for note in found.notes))
        parts.append((found.table, list(found.notes)))
    return Fixations(*_joined(parts, _file_labels(path_list)), is_numbered=True)


def _read(path: Path, label: str, given: RecordingFormat | None, likely: Kind) -> _File:
    given = RecordingFormat() if given is None else given
    expect(given, RecordingFormat, "RecordingFormat(...)")
    check_roles(given.columns)
    text = table_text(path)
    if text.count("\n") > MAX_ROWS:
        raise InputError(f"{path} has more than the limit of {MAX_ROWS:,} rows. Split it.")
    export = (read_eyelink if is_eyelink(text) else read_table)(path, text, given)
    if export.rows.is_empty() and not export.headings.keys() >= {"duration", "index"}:
        raise InputError(f"{path} has no rows of gaze.")
    kind = kind_of(export, given, likely)
    rows, positions = in_pixels(export, kind, given)
    rows, times = (sample_times if kind == "samples" else fixation_times)(export, rows, given)
    rows, left_out = labelled(export, rows, given, label)
    rows, ordering = in_order_of_time(path, rows) if kind == "samples" else only_fixations(export, rows)
    maker, ways = export.conventions.maker, "; ".join(filter(None, (positions, times)))
    reading = f"Read {maker} {kind}: {ways}" if maker else f"Read {kind}: {ways}"
    return _File(kind, rows, [f"{reading}.", *export.conventions.notes, *left_out, *ordering])


def _as_list(paths: Paths) -> list[Path]:
    if isinstance(paths, Mapping) or hasattr(paths, "columns"):
        raise InputError("Expected a path. Columns in memory go to gazecast.Samples or gazecast.Fixations.")
    found = [Path(paths)] if isinstance(paths, str | os.PathLike) else list(map(Path, paths))
    if not found:
        raise InputError("No file of gaze was given.")
    if len({path.resolve() for path in found}) < len(found):
        raise InputError("A file of gaze is given twice, which would count its fixations twice.")
    return found


def _file_labels(paths: list[Path]) -> list[str]:
    """As much of each path as tells it from the others."""
    if len(paths) == 1:
        return [""]
    common = os.path.commonpath([path.absolute() for path in paths])
    names = [path.absolute().relative_to(common) for path in paths]
    for labels in ([name.stem for name in names], [name.with_suffix("").as_posix() for name in names]):
        if len(set(labels)) == len(labels):
            return labels
    return [name.as_posix() for name in names]


def _joined(parts: list[tuple[pl.DataFrame, list[str]]], labels: list[str]) -> tuple[pl.DataFrame, list[str]]:
    """If two files hold what looks like one trial, the trials take the files' names."""
    tables = [table for table, _ in parts]
    if len(tables) > 1 and pl.concat(table.select(LABELS).unique() for table in tables).is_duplicated().any():
        tables = [
            table.with_columns(trial=(f"{label}/" + pl.col("trial")).str.strip_suffix("/"))
            for table, label in zip(tables, labels, strict=True)
        ]
    return pl.concat(tables, how="diagonal_relaxed"), list(dict.fromkeys(note for _, notes in parts for note in notes))
