from collections import Counter

import numpy as np
import polars as pl
import pytest

import gazecast
from gazecast import InputError
from tests.worlds import box, floor, level_of, northward

SMALL = gazecast.Display(size=(640, 400))
YARD = level_of(floor(-12, -2, 12, 40), box((-9, 20, 0), (9, 20.2, 0.9)))


@pytest.fixture(scope="module")
def made(town, tmp_path_factory):
    wishes = {"scenes": 8, "visible": (0.3, 0.9), "contrast": (0.2, 0.9), "distance": (12, 50)}
    return gazecast.stimuli(town, tmp_path_factory.mktemp("stimuli"), SMALL, **wishes)


def mask(made, row, kind):
    return gazecast.load_picture(made.folder / f"masks/{row['image'][:-4]}-{row['figure']}-{kind}.png")[..., 0] > 0


def test_figures_are_as_asked_for_and_balanced(made):
    truth = pl.read_csv(made.folder / "truth.csv")
    assert Counter(Counter(truth["image"]).values()) == {1: 2, 2: 2, 3: 2, 4: 2}
    assert sorted(Counter(truth["posture"]).values())[-4] >= 4
    for name, low, high in (("visible_fraction", 0.3, 0.9), ("contrast", 0.2, 0.9), ("distance", 12, 50)):
        assert truth[name].is_between(low, high).all()
    assert truth.equals(made.truth) and made.truth.equals(gazecast.Stimuli.load(made.folder).truth)


def test_a_set_is_made_for_the_size_at_which_it_will_be_shown(tmp_path):
    made = gazecast.stimuli(YARD, tmp_path, gazecast.Display(size=(640, 400), fov=90, ppd=32), scenes=1, figures=2)
    left, right = made.truth.sort("left").to_dicts()
    assert made.ppd == gazecast.StoredView.load(made.views[0]).frame.ppd == 32
    assert max(right["left"] - left["right"], right["top"] - left["bottom"], left["top"] - right["bottom"]) > 2 * 32


def test_a_scene_differs_from_its_twin_in_the_masks_and_the_truth_counts_them(made):
    for image, twin in (
        pl.read_csv(made.folder / "scenes.csv").filter(pl.col("figures") > 0).select("image", "twin").rows()
    ):
        differs = (gazecast.load_picture(made.images / image) != gazecast.load_picture(made.images / twin)).any(axis=2)
        figures = np.zeros(differs.shape, int)
        for row in made.truth.filter(image=image).to_dicts():
            visible, whole = mask(made, row, "visible"), mask(made, row, "whole")
            assert (visible.sum(), whole.sum(), (visible & ~whole).sum()) == (row["visible_px"], row["total_px"], 0)
            assert np.argwhere(visible).mean(axis=0) == pytest.approx((row["y"], row["x"]))
            assert not (whole[[0, -1]].any() or whole[:, [0, -1]].any())
            figures += visible
        assert (differs != figures).sum() <= 0.02 * figures.sum()


def test_simulated_recordings_go_straight_into_score(made):
    looks = gazecast.search(made.views, map="relevance", observers=10, seconds=5).fixations
    scores = gazecast.score(looks, made.maps, images=made.images, ppd=made.ppd, skip_first=True)
    assert scores.mean("relevance", "auc") > max(scores.mean(name, "auc") for name in ("itti", "salience"))
    assert len(scores.per_picture.filter(map="combined")) == 8


def test_a_seed_repeats_and_a_set_is_never_replaced(tmp_path):
    def truth(seed, folder):
        view = northward((480, 300))
        return gazecast.stimuli(YARD, tmp_path / folder, view, scenes=2, figures=2, visible=0.6, seed=seed).truth

    first = truth(0, "a")
    assert first["visible_fraction"].is_between(0.54, 0.66).all() and (first["world_y"] > 20).all()
    assert first.equals(truth(0, "b")) and not first.equals(truth(1, "c"))
    with pytest.raises(gazecast.InputError, match="recordings may refer to"):
        truth(1, "a")


@pytest.mark.parametrize(
    ("wishes", "cause"),
    [
        ({"distance": (60, 90)}, "no room for .* --distance 60,90"),
        ({"visible": (20, 60)}, "from 0 to 1"),
        ({"figures": (3, 1)}, "--figures"),
        ({"scenes": 10**6}, "2000"),
    ],
)
def test_what_cannot_be_made_is_refused_and_leaves_nothing(tmp_path, wishes, cause):
    with pytest.raises(InputError, match=cause):
        gazecast.stimuli(YARD, tmp_path / "out", northward(), **wishes)
    assert not list(tmp_path.iterdir())


def test_the_report_shows_each_scene(made, open_page):
    page = open_page(made.folder / "report.html", may_load=".jpg")
    assert (page.locator("section").count(), page.locator("tbody tr").count()) == (8, 20)
    page.wait_for_function("document.images[0].naturalWidth > 0")
