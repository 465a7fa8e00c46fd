"""Gathers the fixations on each picture, and refuses those that cannot belong to its map."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import polars as pl

from gazecast.maps.errors import InputError
from gazecast.maps.scoring.roc import nearest_pixels
from gazecast.scenes.catalogue import spelling, stem
from gazecast.scenes.recordings.screen import on_picture
from gazecast.scenes.recordings.values import SCREEN
from gazecast.sim.scoring.protocol import Protocol

MAX_ELSEWHERE = 50_000
"""The shuffled AUC draws this many of the fixations if there are more."""
ENOUGH_TO_JUDGE = 20
_CONFIRM = "If that size is right, confirm it with --images."


@dataclass(frozen=True)
class Viewing:
    """The fixations that are on one picture. `pixels` are flat indices, and `ppd` is in the picture's own pixels."""

    name: str
    shape: tuple[int, int]
    ppd: float
    pixels: np.ndarray
    subjects: np.ndarray
    off_picture: int

    @property
    def fractions(self) -> np.ndarray:
        """(fixations, 2): rows and columns, from 0 to 1."""
        return (np.column_stack(np.divmod(self.pixels, self.shape[1])) + 0.5) / self.shape


class Elsewhere:
    """The places that were fixated on the other pictures."""

    def __init__(self, viewings: Sequence[Viewing], seed: int) -> None:
        fractions = np.concatenate([viewing.fractions for viewing in viewings])
        owners = np.repeat(np.arange(len(viewings)), [len(viewing.pixels) for viewing in viewings])
        drawn = np.random.default_rng(seed).permutation(len(owners))[:MAX_ELSEWHERE]
        self._fractions, self._owners = fractions[drawn].T.copy(), owners[drawn]

    def than(self, number: int, shape: tuple[int, int]) -> np.ndarray:
        rows, columns = ((along * side).astype(np.intp) for along, side in zip(self._fractions, shape, strict=True))
        return (rows * shape[1] + columns)[self._owners != number]


def by_picture(table: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Under the first spelling of each name. Letter case, and leaving out the suffix, make no other picture."""
    spellings = defaultdict(list)
    for name in table["image"].unique(maintain_order=True):
        spellings[stem(name)].append(name)
    usual: dict[str, str] = {}
    for bare, names in spellings.items():
        if len({spelling(name) for name in names} - {bare}) <= 1:
            usual |= dict.fromkeys(names, names[0])
    table = table.with_columns(pl.col("image").replace(usual))
    return {str(name): rows for (name,), rows in table.partition_by("image", as_dict=True).items()}


def viewing_of(name: str, rows: pl.DataFrame, shape: tuple[int, int], protocol: Protocol) -> Viewing:
    if protocol.skip_first:
        rows = rows.filter(pl.col("index").ne_missing(0))
    x, y, zoom = on_picture(name, rows, shape, protocol.shown)
    pixels, is_on = nearest_pixels(x, y, shape)
    return Viewing(name, shape, protocol.ppd * zoom, pixels, rows["subject"].to_numpy()[is_on], int((~is_on).sum()))


def notes_on_losses(viewings: Sequence[Viewing], recorded: int) -> list[str]:
    """Says which of the `recorded` fixations cannot be used, and refuses them if none can."""
    off, on = sum(viewing.off_picture for viewing in viewings), sum(len(viewing.pixels) for viewing in viewings)
    if not on:
        cause = (
            "are off the pictures. Check --origin and --shown" if off else "are first ones, which --skip-first drops"
        )
        raise InputError(f"All {off or recorded:,} fixations {cause}.")
    notes = []
    if off:
        notes.append(f"{off:,} of {on + off:,} fixations are off their pictures, and are left out.")
    if empty := [viewing.name for viewing in viewings if not len(viewing.pixels)]:
        notes.append(f"No fixation is left to score on {len(empty):,} of the pictures: {', '.join(empty[:10])}.")
    return notes


def size_is_known(table: pl.DataFrame) -> bool:
    return SCREEN[0] in table and not table[SCREEN[0]].null_count()


def refuse_wrong_sizes(viewings: Sequence[Viewing], places: Sequence[str]) -> None:
    """For when only the fixations can tell that a map is much smaller or larger than its picture."""
    for viewing, place in zip(viewings, places, strict=True):
        total = viewing.off_picture + len(viewing.pixels)
        if total >= ENOUGH_TO_JUDGE and viewing.off_picture > total / 2:
            raise InputError(
                f"{viewing.off_picture:,} of the {total:,} fixations on {viewing.name or 'the picture'} are off its "
                f"map, {place}, which is {viewing.shape[1]} x {viewing.shape[0]}. {_CONFIRM}"
            )
        if total >= 3 * ENOUGH_TO_JUDGE and viewing.fractions.max() < 0.5:
            raise InputError(
                f"All {total:,} fixations on {viewing.name or 'the picture'} are in the top left quarter of its "
                f"map, {place}, which is {viewing.shape[1]} x {viewing.shape[0]}. {_CONFIRM}"
            )
