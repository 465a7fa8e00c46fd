"""Rebuilds figures 3, 4 and 5 of Rao et al. on generated table tops. Their own scenes are not public.

python -m examples.rao_figures [FOLDER] [--trials 180]
"""

import argparse
from pathlib import Path

import numpy as np
from matplotlib.figure import Figure

from examples.table_tops import START, Trial, trial
from gazecast.maps.targeting import iconic
from gazecast.maps.targeting.saccades import Targeting, saccadic_targeting
from gazecast.maps.targeting.settings import TargetingSettings
from gazecast.render.encoding import png
from gazecast.render.targeting_plot import targeting_picture

CLOSE = 0.94
FULL_TABLE = 25
"""A trial with five objects."""
SETTINGS = TargetingSettings(temperature=0.035, cooling=1.0, corrects=False, any_angle=False, any_size=False)
"""The paper's task. Lambda is far above the default, so that the first saccade falls short as people's does."""


def correlations(scene: Trial, scales: int = 5) -> np.ndarray:
    """(scales, height, width), coarse first: each point's correlation with the point at the target's centre."""
    x, y = np.ceil(scene.place).astype(int)
    by_scale = []
    for number, level in enumerate(iconic.octaves(iconic.opponent_channels(scene.picture, 3), scales)):
        planes, cell_px = iconic.described(level, iconic.PATCH_GAINS).vectors, 2 ** (scales - 1 - number)
        vectors = iconic.normalised(np.array([iconic.enlarged(own, cell_px, scene.picture.shape) for own in planes]))
        by_scale.append(np.tensordot(vectors[:, y, x], vectors, 1))
    return np.array(by_scale)


def figure_3(path: Path) -> dict[str, int]:
    """The effect of scale. Returns how many points correlate closely with the model point."""
    by_scale, figure, counts = correlations(trial(FULL_TABLE)), Figure((9, 3.5), layout="constrained"), {}
    cases = {"One scale": by_scale[0], "Five scales": by_scale.mean(axis=0)}
    for axes, (name, values) in zip(figure.subplots(1, 2, sharey=True), cases.items(), strict=True):
        counts[name] = int((values > CLOSE).sum())
        axes.hist(values.ravel().clip(-1, 1), bins=100, range=(-1, 1), log=True)
        axes.axvline(CLOSE, color="black", linestyle=":")
        axes.set(title=f"{name}: {counts[name]} above {CLOSE}", xlabel="Correlation", ylabel="Points")
    figure.savefig(path)
    return counts


def searched(scene: Trial) -> Targeting:
    return saccadic_targeting(scene.picture, scene.target, start=START, settings=SETTINGS)


def figure_4(path: Path) -> None:
    scene = trial(FULL_TABLE)
    path.write_bytes(png(targeting_picture(scene.picture, scene.target, searched(scene))))


def endpoint_errors(scene: Trial) -> np.ndarray:
    """After each of three saccades. Eyes that have arrived stay where they are."""
    fixations = searched(scene).fixations
    return np.hypot(*(fixations[np.minimum((1, 2, 3), len(fixations) - 1)] - scene.place).T)


def figure_5(path: Path, trials: int) -> np.ndarray:
    """Returns the mean endpoint error of each saccade, in pixels."""
    errors = np.array([endpoint_errors(trial(number)) for number in range(trials)])
    figure = Figure((6, 7), layout="constrained")
    for axes, name, own in zip(figure.subplots(3, sharex=True), ("First", "Second", "Third"), errors.T, strict=True):
        axes.hist(own.clip(max=400), bins=20, range=(0, 400), weights=np.full(trials, 100 / trials))
        axes.set(title=f"{name} saccades: mean {own.mean():.0f} pixels", ylabel="% of trials")
    figure.supxlabel("Endpoint error, pixels")
    figure.savefig(path)
    return errors.mean(axis=0)


def main(words: list[str] | None = None) -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", nargs="?", type=Path, default=Path("rao-figures"))
    parser.add_argument("--trials", type=int, default=180)
    options = parser.parse_args(words)
    if options.trials < 1:
        parser.error("--trials must be at least 1.")
    options.folder.mkdir(parents=True, exist_ok=True)
    print(f"Points that correlate above {CLOSE}:", figure_3(options.folder / "figure-3.png"))
    figure_4(options.folder / "figure-4.png")
    print("Mean endpoint errors, pixels:", figure_5(options.folder / "figure-5.png", options.trials).round(1))


if __name__ == "__main__":
    main()
