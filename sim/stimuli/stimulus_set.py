"""A folder of stimuli, read back."""

from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Self

import polars as pl

from gazecast.sim.records import record_of

PAPERS_MAPS = "itti", "salience", "relevance", "combined"


@dataclass(frozen=True, eq=False)
class Stimuli:
    """What `stimuli` returns. `score(fixations, made.maps, images=made.images, ppd=made.ppd)` is the paper's test.

    Attributes:
        truth: a polars DataFrame with a row for each figure.
    """

    folder: Path
    ppd: float
    truth: pl.DataFrame
    notes: tuple[str, ...]

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        with record_of(folder, "stimuli") as record:
            return cls(Path(folder), record["ppd"], pl.DataFrame(record["truth"]), tuple(record["notes"]))

    @property
    def images(self) -> Path:
        return self.folder / "images"

    @property
    def maps(self) -> dict[str, str]:
        """The four that Jungkunz and Darken compare, as `score` takes them."""
        return {name: f"{self.folder / 'maps'}:{name}" for name in PAPERS_MAPS}

    @property
    def views(self) -> list[Path]:
        """The folders of the scenes with figures, as `search` takes them."""
        return [self.folder / "maps" / Path(image).stem for image in self.truth["image"].unique(maintain_order=True)]
