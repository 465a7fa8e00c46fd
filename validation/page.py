"""Writes docs/validation.md. Every figure and verdict on it is computed here.

./run validate
"""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import gazecast
from gazecast.maps.scoring.metrics import METRICS
from validation import coders, detection, scanpaths, targeting
from validation.fit_bundled import fit_on
from validation.public_data import PICTURE_SETS, PictureSet

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/validation.md"


def scores_on(pictures: PictureSet, fit: gazecast.Fit) -> gazecast.Scores:
    maps = {
        model.__name__: lambda name, model=model: model(pictures.picture(name), pictures.ppd)
        for model in (gazecast.itti, gazecast.salience)
    }
    images = pictures.folder / "images"
    return gazecast.score(
        pictures.fixations(), maps | {"fitted": fit.held_out}, ppd=pictures.ppd, images=images, skip_first=True
    )


def text() -> str:
    recordings, fits = coders.recordings(), {pictures: fit_on(pictures) for pictures in PICTURE_SETS}
    pages = Environment(loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("page.md.jinja").render(
        metrics=METRICS,
        sets={pictures: scores_on(pictures, fit) for pictures, fit in fits.items()},
        simulation=scanpaths,
        paths={pictures: scanpaths.against_people(pictures, fit.held_out) for pictures, fit in fits.items()},
        pedestrians=detection.against_people(PAGE.parent / "pictures/pedestrians.png"),
        audit_errors=detection.audit_against_searches(),
        town=scanpaths.in_the_town(),
        targeting=targeting.all_rates(),
        absent=targeting.ABSENT,
        recordings=len(recordings),
        coders=coders.kappa(coders.coded(recordings, "mn"), coders.coded(recordings, "ra")),
        detection={name: coders.agreement(condition) for name, condition in coders.CONDITIONS.items()},
    )


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
    print(f"Wrote {PAGE}")
