import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from gazecast import Fixations, InputError, multimatch, score, search

FIRST = [(100, 100, 200), (400, 150, 300), (420, 500, 150), (700, 480, 260)]
SECOND = [(120, 90, 180), (250, 120, 220), (390, 160, 310), (300, 450, 140), (650, 560, 400)]


def test_multimatch_gives_what_the_multimatch_gaze_package_does():
    expected = [0.923010, 0.925014, 0.877649, 0.923820, 0.921212]
    assert list(multimatch(FIRST, SECOND, (800, 600)).values()) == pytest.approx(expected, abs=1e-6)


@given(st.integers(0, 2**32))
def test_multimatch_is_symmetric_and_1_for_the_same_path(seed):
    random = np.random.default_rng(seed)
    one, other = (random.uniform(1, 600, (random.integers(3, 30), 3)) for _ in range(2))
    assert multimatch(one, other, (600, 600)) == pytest.approx(multimatch(other, one, (600, 600)))
    assert set(multimatch(one, one, (600, 600)).values()) == {1}


def test_what_cannot_be_compared_is_nan():
    assert np.isnan(list(multimatch(FIRST[:2], SECOND, (800, 600)).values())).all()
    untimed = multimatch(np.array(FIRST) * (1, 1, np.nan), SECOND, (800, 600))
    assert [name for name, value in untimed.items() if np.isnan(value)] == ["duration"]


def test_scanpaths_are_scored_as_paths_as_distributions_and_as_maps(tmp_path, open_page):
    maps = {
        name: np.random.default_rng(seed).random((6, 8)).repeat(15, 0).repeat(15, 1) ** 12
        for seed, name in enumerate("abc")
    }
    people, twins, blind = (
        search(maps, model=model, seed=seed, seconds=4, observers=10).fixations
        for model, seed in (("guided", 0), ("guided", 1), ("random", 2))
    )
    found = score(people, {"map": maps}, scanpaths={"twins": twins, "blind": blind}, ppd=3, skip_first=True)
    alike = {name: row for name, *row in found.scanpaths.drop("image").group_by("scanpaths").mean().rows()}
    assert alike["twins"] == pytest.approx(alike["people"], abs=0.03)
    assert alike["blind"][0] < alike["twins"][0] - 0.03
    assert found.mean("twins") > 0.85 > 0.6 > found.mean("blind")

    def lengths(fixations):
        steps = fixations.table.select(pl.col("x", "y").diff().over("image", "subject")).drop_nulls()
        return np.hypot(*steps.to_numpy().T) / 3

    median = found.distributions.filter(scanpaths="blind", measure="saccade_deg", percentile=50)
    expected = np.median(lengths(blind)), stats.ks_2samp(lengths(blind), lengths(people)).statistic
    assert median.select("value", "ks_distance").row(0) == pytest.approx(expected)
    page = open_page(found.save(tmp_path))
    assert page.locator("#scanpaths tbody th").all_inner_texts() == ["twins", "blind", "people"]


def test_scanpaths_need_every_picture_and_its_size():
    looks = Fixations({"image": ["a", "b"], "x": 5, "y": 5})
    with pytest.raises(InputError, match="--images"):
        score(looks, scanpaths={"s": looks}, ppd=3)
    with pytest.raises(InputError, match="made on 20 x 10 pixels"):
        score(
            looks,
            {"m": lambda _: np.eye(9)},
            scanpaths={"s": search(dict.fromkeys("ab", np.ones((10, 20)))).fixations},
            ppd=3,
        )
    with pytest.raises(InputError, match="no scanpath in s for 'b'"):
        score(looks, {"m": lambda _: np.eye(9)}, scanpaths={"s": Fixations(looks.table[:1])}, ppd=3)
