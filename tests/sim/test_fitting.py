import cv2
import numpy as np
import polars as pl
import pytest
from PIL import Image
from typer import Typer
from typer.testing import CliRunner

import gazecast
from gazecast.commands.fit import fit as fit_command
from gazecast.commands.groups import with_groups
from gazecast.maps.errors import InputError
from gazecast.maps.fitted.features import SEARCH_FEATURES
from gazecast.maps.fitted.model import FittedModel, fitted
from gazecast.sim.fitting import fit
from gazecast.sim.scoring.scores import FILES

PPD, WIDTH, HEIGHT = 12, 192, 144
TRUTH = FittedModel({"off_centre": -2, "enclosure": 1.5})


def blotches(seed):
    coarse = np.random.default_rng(seed).integers(0, 256, (12, 16, 3), np.uint8)
    return cv2.resize(coarse, (WIDTH, HEIGHT), interpolation=cv2.INTER_CUBIC)


PICTURES = {f"{seed}.png": blotches(seed) for seed in range(8)}


def drawn_from(maps, count=300):
    random, tables = np.random.default_rng(0), []
    for name, values in maps.items():
        y, x = np.divmod(random.choice(values.size, count, p=values.ravel() / values.sum(dtype=float)), WIDTH)
        tables.append(pl.DataFrame({"image": name, "subject": np.arange(count) % 4, "index": 1, "x": x, "y": y}))
    return pl.concat(tables)


@pytest.fixture(scope="module")
def looks():
    return drawn_from({name: fitted(picture, PPD, model=TRUTH).astype(float) for name, picture in PICTURES.items()})


@pytest.fixture(scope="module")
def found(looks):
    return fit(gazecast.Fixations(looks), PICTURES, ppd=PPD, folds=99)


def test_the_model_that_fixations_were_drawn_from_is_found_again(found):
    unseen = blotches(100)
    ours, truth = (fitted(unseen, PPD, model=model).ravel() for model in (found.model, TRUTH))
    assert np.corrcoef(ours, truth)[0, 1] > 0.97
    assert found.scores.mean("fitted") > found.scores.mean("centre")


def test_a_picture_is_scored_by_weights_that_were_fitted_without_it(looks, found):
    own, others = (gazecast.Fixations(looks.filter((pl.col("image") == "3.png") == side)) for side in (True, False))
    without = fit(others, PICTURES, ppd=PPD, folds=2).model

    def gain(scores):
        return scores.per_picture.filter(image="3.png", map="fitted")["information_gain"].item()

    def gain_of(model):
        return gain(gazecast.score(own, {"fitted": {"3": fitted(PICTURES["3.png"], PPD, model=model)}}, ppd=PPD))

    assert gain(found.scores) == gain_of(without) < gain_of(found.model)


def test_a_fit_repeats_and_ignores_what_score_ignores(looks, found):
    first = looks.with_columns(index=pl.lit(0, looks["index"].dtype), x=pl.col("x") // 9)
    unseen = first.head(1).with_columns(image=pl.lit("unseen.png"))
    table = pl.concat([looks, first, unseen, looks.head(5).with_columns(x=pl.col("x") + WIDTH)])
    again = fit(gazecast.Fixations(table), PICTURES | {"unseen": blotches(9)}, ppd=PPD, skip_first=True, folds=2)
    assert again.model == found.model
    assert "5 of 2,405 fixations are off" in " ".join(again.scores.notes)


def test_fixations_on_a_screen_are_placed_on_the_picture(looks, found):
    doubled = looks.with_columns(x=pl.col("x") * 2 + 100.5, y=pl.col("y") * 2 + 50.5)
    shown = 100, 50, 2 * WIDTH, 2 * HEIGHT
    assert fit(gazecast.Fixations(doubled), PICTURES, ppd=2 * PPD, shown=shown, folds=2).model == found.model


@pytest.mark.parametrize(
    ("rows", "options", "message"),
    [
        (300, {}, "at least two"),
        (600, {"folds": 1}, "--folds"),
        (600, {"ppd": 0}, "--ppd"),
        (600, {"targets": {"0.png": blotches(0)}}, "1.png"),
        (600, {"images": lambda name: np.zeros((HEIGHT, WIDTH))}, "0.png.*uint8"),
        (600, {"images": lambda name: None}, "0.png must have the shape"),
    ],
)
def test_what_cannot_be_fitted_is_refused(looks, rows, options, message):
    with pytest.raises(InputError, match=message):
        fit(gazecast.Fixations(looks.head(rows)), **{"images": PICTURES, "ppd": PPD} | options)


def test_a_folder_that_cannot_take_the_whole_result_gets_none_of_it(found, tmp_path):
    (tmp_path / "scores.csv").write_text("mine")
    with pytest.raises(InputError, match="not written by gazecast"):
        found.save(tmp_path)
    assert [path.name for path in tmp_path.glob("[!.]*")] == ["scores.csv"]


@pytest.mark.parametrize("target", ["targets", "targets/0.png"])
def test_the_command_learns_that_searchers_look_at_the_target(target, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    patch, maps, (y, x) = blotches(50)[:40, :40], {}, np.mgrid[:HEIGHT, :WIDTH]
    for number, (left, top) in enumerate([(10, 10), (140, 20), (30, 90), (130, 95)]):
        picture = blotches(number)
        picture[top : top + 40, left : left + 40] = patch
        for folder, pixels in (("images", picture), ("targets", patch)):
            (tmp_path / folder).mkdir(exist_ok=True)
            Image.fromarray(pixels).save(f"{folder}/{number}.png")
        maps[f"{number}.png"] = np.exp(-((x - left - 20) ** 2 + (y - top - 20) ** 2) / (2 * PPD**2))
    drawn_from(maps, 50).write_csv("fixations.csv")

    app = Typer()
    app.command()(with_groups(fit_command))
    done = CliRunner().invoke(app, f"fixations.csv --images images --target {target} --ppd {PPD} -o out")
    assert done.exit_code == 0, done.output
    assert {path.name for path in (tmp_path / "out").iterdir()} >= {"model.json", *FILES}
    assert tuple(FittedModel.load("out/model.json").weights) == SEARCH_FEATURES
    assert pl.read_csv("out/scores.csv").filter(map="fitted")["auc"].min() > 0.9
