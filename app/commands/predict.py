"""`gazecast predict`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display
from gazecast.maps.errors import InputError

ENDINGS = ".npy", ".preview.png"


class Model(StrEnum):
    salience = "salience"
    itti = "itti"
    centre = "centre"


def predict(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Pictures in any common format.")],
    model: Annotated[Model, Option(help="The map to make.")] = Model.salience,
    ppd: Annotated[float | None, opt.number("--ppd", "N", "Pixels per degree.  [default: the width over 40]")] = None,
    out: opt.Out = opt.OUT / "predict",
) -> None:
    """Make a map from each picture alone."""
    import numpy as np

    from gazecast.maps.compiled import in_parallel
    from gazecast.render.heat import heat_picture, png
    from gazecast.sim.folders import check_folder, whole_result

    _refuse_shared_stems(images)
    check_folder(out, [image.stem + ending for image in images for ending in ENDINGS])
    with progress_display() as progress, whole_result(out) as folder:

        def write(image: Path) -> None:
            picture = gazecast.load_picture(image)
            values = getattr(gazecast, model)(picture, ppd)
            array_path, preview_path = (folder / (image.stem + ending) for ending in ENDINGS)
            np.save(array_path, values)
            preview_path.write_bytes(png(heat_picture(picture, values, model)))

        for done, _ in enumerate(in_parallel(write, images), 1):
            progress("Predicting", done, len(images))
    print(f"{len(images):,} {model} {'map' if len(images) == 1 else 'maps'} in {out}")


def _refuse_shared_stems(images: list[Path]) -> None:
    # Whatever their case, since many file systems ignore it.
    seen: dict[str, Path] = {}
    for image in images:
        if (stem := image.stem.casefold()) in seen:
            raise InputError(
                f"{seen[stem]} and {image} would both be written as {image.stem}.npy. "
                "Rename one, or run them into separate folders."
            )
        seen[stem] = image
