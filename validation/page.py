"""Writes docs/validation.md. Every figure and verdict on it is computed here.

./run validate
"""

from pathlib import Path

from jinja2 import Environment, FileSystemLoader, StrictUndefined

import gazecast
from gazecast.maps.scoring.metrics import METRICS
from validation import coders
from validation.public_data import PICTURE_SETS, PictureSet

HERE = Path(__file__).parent
PAGE = HERE.parent / "docs/validation.md"


def scores_on(pictures: PictureSet) -> gazecast.Scores:
    maps = {
        model.__name__: lambda name, model=model: model(pictures.picture(name), pictures.ppd)
        for model in (gazecast.itti, gazecast.salience)
    }
    images = pictures.folder / "images"
    return gazecast.score(pictures.fixations(), maps, ppd=pictures.ppd, images=images, skip_first=True)


def text() -> str:
    recordings = coders.recordings()
    pages = Environment(loader=FileSystemLoader(HERE), undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    return pages.get_template("page.md.jinja").render(
        metrics=METRICS,
        sets={pictures: scores_on(pictures) for pictures in PICTURE_SETS},
        recordings=len(recordings),
        coders=coders.kappa(coders.coded(recordings, "mn"), coders.coded(recordings, "ra")),
        detection={name: coders.agreement(condition) for name, condition in coders.CONDITIONS.items()},
    )


if __name__ == "__main__":
    PAGE.write_text(text(), "utf-8")
    print(f"Wrote {PAGE}")
