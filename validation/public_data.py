"""The public recordings, which are not part of the project."""

import os
import sys
from pathlib import Path
from typing import NamedTuple

import numpy as np

import gazecast


def gaze_folder() -> Path:
    folder = Path(os.environ.get("GAZECAST_DATA", "")) / "gaze"
    if not folder.is_dir():
        sys.exit("Skipped: GAZECAST_DATA does not name a folder that holds gaze/. See docs/development.md.")
    return folder


class PictureSet(NamedTuple):
    name: str
    ppd: float
    task: str
    credit: str

    @property
    def folder(self) -> Path:
        return gaze_folder() / self.name

    @property
    def has_targets(self) -> bool:
        return (self.folder / "targets").is_dir()

    def fixations(self) -> gazecast.Fixations:
        return gazecast.load_fixations(self.folder / "fixations.csv")

    def picture(self, name: str) -> np.ndarray:
        return gazecast.load_picture(self.folder / "images" / name)


PICTURE_SETS = (
    PictureSet(
        "interiors",
        38.3,
        "searching grey photographs of rooms for a patch that was shown first",
        "Bujia, Sclar, Vita, Solovey and Kamienkowski (2022), doi:10.3389/fnsys.2022.882315",
    ),
    PictureSet(
        "osie",
        24,
        "looking freely at colour photographs",
        "Xu, Jiang, Wang, Kankanhalli and Zhao (2014), doi:10.1167/14.1.28",
    ),
)
