"""`gazecast predict`."""

from enum import StrEnum
from pathlib import Path
from typing import Annotated

from typer import Argument, Option

import gazecast
from gazecast.commands import options as opt
from gazecast.commands.console import progress_display
from gazecast.maps.spelling import counted

ENDINGS = ".npy", ".preview.png"
PREVIEW_SIDE = 2048


class Model(StrEnum):
    salience = "salience"
    itti = "itti"
    likeness = "likeness"
    centre = "centre"
    fitted = "fitted"


def predict(
    images: Annotated[list[Path], Argument(metavar="IMAGE...", help="Pictures in any common format.")],
    model: Annotated[Model, Option(help="The map to make.")] = Model.salience,
    target: opt.Target = None,
    weights: opt.Weights = None,
    ppd: opt.Ppd = None,
    out: opt.Out = opt.OUT / "predict",
) -> None:
    """Make a map from each picture alone."""
    import numpy as np

    from gazecast.maps.pyramid import reduced_to
    from gazecast.maps.threads import in_parallel
    from gazecast.render.encoding import png
    from gazecast.render.heat import heat_picture
    from gazecast.scenes.catalogue import refuse_shared_stems, targets_for
    from gazecast.sim.folders import check_folder, whole_result
    from gazecast.sim.prediction import picture_map

    refuse_shared_stems(images)
    targets = dict(zip(images, targets_for([image.name for image in images], target), strict=True))
    fitted_model = gazecast.FittedModel.load(weights) if weights else None
    check_folder(out, [image.stem + ending for image in images for ending in ENDINGS])
    with progress_display() as progress, whole_result(out) as folder:

        def write(image: Path) -> None:
            picture = gazecast.load_picture(image)
            values = picture_map(model, picture, ppd, targets[image](), fitted_model)
            array_path, preview_path = (folder / (image.stem + ending) for ending in ENDINGS)
            np.save(array_path, values)
            shown = reduced_to(picture, PREVIEW_SIDE), reduced_to(values, PREVIEW_SIDE)
            preview_path.write_bytes(png(heat_picture(*shown, model)))

        for done, _ in enumerate(in_parallel(write, images), 1):
            progress("Predicting", done, len(images))
    print(f"{counted(len(images), f'{model} map')} in {out}")
