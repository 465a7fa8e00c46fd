"""Rewrites the bundled weights of `fitted` from the public recordings.

python -m validation.fit_bundled
"""

from pathlib import Path

from gazecast.sim.fitting import Fit, fit
from validation.public_data import PICTURE_SETS, PictureSet

BUNDLED = Path(__file__).parents[1] / "assets/fitted"


def fit_on(pictures: PictureSet) -> Fit:
    """The model of all the set's pictures, and the cross-validated scores."""
    targets = pictures.folder / "targets" if pictures.has_targets else None
    return fit(pictures.fixations(), pictures.folder / "images", ppd=pictures.ppd, targets=targets, skip_first=True)


if __name__ == "__main__":
    for pictures in PICTURE_SETS:
        found, path = fit_on(pictures), BUNDLED / ("search.json" if pictures.has_targets else "free.json")
        found.model.save(path)
        print(f"Wrote {path}. Cross-validated on {pictures.name}: {found.scores}")
