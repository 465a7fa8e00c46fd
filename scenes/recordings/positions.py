"""Brings a recording's positions to one point for each row, in pixels from the top left."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.scenes.recordings.export import Export, Kind, RecordingFormat
from gazecast.scenes.recordings.values import CORNER_MARKS, LOST_MARKS, marked_as_lost, trial_keys

OF_THE_SCREEN = "fractions", "halves", "heights"
ENOUGH_TO_JUDGE = 8


def in_pixels(export: Export, kind: Kind, given: RecordingFormat) -> tuple[pl.DataFrame, str]:
    """The rows with x and y, null where the eye was lost, and the screen's size if known; and how they were read."""
    known, rows = export.conventions, _one_eye(export, given.eye)
    eyes = [eye for eye in ("", "left_", "right_") if eye + "x" in rows]
    origin, units = given.origin or known.origin, given.units or known.units or export.units.get(eyes[0] + "x")
    if origin == "centre" and units == "fractions" and not given.units:
        raise InputError(
            f"{export.path}: if x runs from -1 to 1, give --units halves; if from -0.5, --units fractions."
        )
    if given.eye and len(eyes) == 2:
        eyes = [given.eye + "_"]
    marks = [*LOST_MARKS, *(() if origin == "centre" else CORNER_MARKS)] if kind == "samples" or known.maker else []
    x, y = _mean_of_eyes([_points(rows, eye, marks) for eye in eyes])
    _refuse_guessing(export, x, y, origin, units)

    origin, units, screen = origin or "top-left", units or "pixels", given.screen or known.screen
    if (origin, units) != ("top-left", "pixels"):
        if not screen:
            raise InputError(
                f"{export.path} has positions in {units} from the {origin}. "
                "Give the pixels of the screen, picture or surface that they are on, with --screen WIDTHxHEIGHT."
            )
        x, y = _from_top_left(x, y, origin, units, screen)
    rows = rows.drop("^(left|right)_[xy]$").with_columns(x=pl.Series(x).fill_nan(None), y=pl.Series(y).fill_nan(None))
    if screen:
        rows = rows.with_columns(screen_width=float(screen[0]), screen_height=float(screen[1]))
    headings = [export.headings[eye + axis] for eye in eyes for axis in "xy"]
    return rows, f"{', '.join(headings)} as {units} from the {origin.replace('-', ' ')}"


def _one_eye(export: Export, wanted: str | None) -> pl.DataFrame:
    """Where the two eyes have rows of their own: those of the wanted eye or, for each trial, the eye with more."""
    rows = export.rows
    if "eye" in rows:
        rows = rows.with_columns(pl.col("eye").str.to_lowercase().str.replace(r"^(?:.* )?([lr])(?:eft|ight)?$", "$1"))
    if wanted and f"{wanted}_x" not in rows and not ("eye" in rows and wanted[0] in rows["eye"]):
        raise InputError(f"{export.path} has no positions of the {wanted} eye alone. Leave out --eye.")
    if "eye" not in rows:
        return rows
    trial, is_one_eye = trial_keys(rows), pl.col("eye").is_in(["l", "r"])
    count = (pl.col("^(left_)?x$").is_not_null() & is_one_eye).sum().over(*trial, "eye")
    chosen = pl.lit(wanted[0]) if wanted else pl.col("eye").get(pl.col("count").arg_max()).over(trial)
    return rows.with_columns(count.alias("count")).filter((pl.col("eye") == chosen) | ~is_one_eye).drop("eye", "count")


def _points(rows: pl.DataFrame, eye: str, lost_marks: Sequence[float]) -> np.ndarray:
    """(2, rows), with NaN where the eye was lost."""
    x, y = points = np.array([rows[eye + axis].to_numpy() for axis in "xy"])
    points[:, np.isnan(x + y)] = points[:, marked_as_lost(x, y, lost_marks)] = np.nan
    return points


def _mean_of_eyes(eyes: list[np.ndarray]) -> np.ndarray:
    """While one eye is lost, the other stands in, less half their last difference. A plain mean would jump."""
    if len(eyes) == 1:
        return eyes[0]
    left, right = eyes
    apart = pl.DataFrame((right - left) / 2, orient="col").fill_nan(None)
    half = apart.fill_null(strategy="forward").fill_null(strategy="backward").fill_null(0).to_numpy().T
    return np.where(np.isnan(left), right - half, left + half)


def _refuse_guessing(export: Export, x: np.ndarray, y: np.ndarray, origin: str | None, units: str | None) -> None:
    if units not in (None, "pixels", *OF_THE_SCREEN):
        raise InputError(
            f"{export.path} has positions in {units}. Convert them to pixels. If they are, give --units pixels."
        )
    if units in OF_THE_SCREEN and not origin:
        raise InputError(f"{export.path} has positions in {units}. Say where they start, with --origin.")
    # Each place once, so that a mark for lost samples cannot outweigh the rest.
    places = np.unique(x + 1j * y if len(x) < 10_000 else x[:: len(x) // 5000] + 1j * y[:: len(x) // 5000])
    places = places[~np.isnan(places)]
    if not units and len(places) > 1 and np.percentile(np.abs(places), 90) <= 2 and (places != places.round()).any():
        raise InputError(
            f"{export.path}: the positions are too small to be pixels. Give --origin, --screen and --units: fractions "
            "(0 to 1), halves (PsychoPy's norm), heights (its height) or pixels."
        )
    if units in OF_THE_SCREEN and len(places) and np.median(np.abs(places)) > 3:
        raise InputError(f"{export.path}: the positions are too large to be {units} of a screen. Give --units pixels.")
    share_negative = np.mean((places.real < 0) | (places.imag < 0)) if len(places) >= ENOUGH_TO_JUDGE else 0
    if not origin and share_negative > 0.4:
        raise InputError(
            f"{export.path}: {share_negative:.0%} of the positions are negative. If they start at the screen's centre, "
            "give --origin centre and --screen. If not, give --origin top-left."
        )


def _from_top_left(
    x: np.ndarray, y: np.ndarray, origin: str, units: str, screen: tuple[int, int]
) -> tuple[np.ndarray, np.ndarray]:
    """Whole numbers are pixels' centres, so the screen's edge is at -0.5."""
    width, height = screen
    if units != "pixels":
        across, down = {"fractions": screen, "halves": (width / 2, height / 2), "heights": (height, height)}[units]
        edge = 0 if origin == "centre" else 0.5
        x, y = x * across - edge, y * down - edge
    if origin == "centre":
        return x + (width - 1) / 2, (height - 1) / 2 - y
    return x, height - 1 - y if origin == "bottom-left" else y
