"""The metrics, against scikit-learn, SciPy and their definitions."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import ndimage, stats
from sklearn.metrics import roc_auc_score, roc_curve

from gazecast import InputError, auc, blur
from gazecast.maps.scoring.metrics import METRICS, Looks, distribution, fixation_density, marks
from gazecast.maps.scoring.roc import FALSE_POSITIVE_RATES, fixated_ranks
from gazecast.maps.scoring.statistics import holm, sign_test, spread, t_test

seeds = st.integers(0, 2**32 - 1)
KINDS = {
    "noise": lambda values: values.astype(np.float32),
    "mostly ties": lambda values: np.floor(3 * values) * (values > 0.4),
    "both signs and both zeros": lambda values: np.round(values - 0.5, 1),
    "a wide range": lambda values: np.exp(1400 * values - 700),
    "a narrow range": lambda values: 1e6 + 1e-6 * values,
    "bytes": lambda values: (255 * values).astype(np.uint8),
    "flat": lambda values: 0 * values,
}


@pytest.mark.parametrize("kind", KINDS)
@given(seed=seeds, count=st.integers(1, 400))
def test_the_area_is_scikit_learns(kind, seed, count):
    random = np.random.default_rng(seed)
    values, fixated = KINDS[kind](random.random((37, 53))), np.zeros((37, 53), bool)
    y, x = random.integers(0, values.shape, (count, 2)).T
    fixated[y, x] = True
    jitter = random.uniform(-0.49, 0.49, (2, count))
    assert auc(values, x + jitter[0], y + jitter[1]) == pytest.approx(roc_auc_score(fixated.ravel(), values.ravel()))


@given(seeds)
def test_the_curve_is_scikit_learns(seed):
    random = np.random.default_rng(seed)
    values, pixels = random.integers(0, 6, (30, 40)).astype(float), random.choice(1200, 23, replace=False)
    false, true, _ = roc_curve(np.isin(np.arange(1200), pixels), values.ravel())
    assert fixated_ranks(values, pixels).hit_rates == pytest.approx(np.interp(FALSE_POSITIVE_RATES, false, true))


@pytest.mark.parametrize(
    ("values", "x", "cause"),
    [
        (np.eye(3), [-1], "off the map"),
        (np.eye(3), [2.6], "off the map"),
        (np.eye(3), [math.nan], "off the map"),
        (np.eye(3), [], "at least one point"),
        (np.array([[0, math.nan]]), [0], "NaN"),
        (np.ones((1, 1)), [0], "Every pixel"),
        (np.ones((3, 3, 3)), [0], "shape"),
    ],
)
def test_an_area_that_cannot_be_had_is_refused(values, x, cause):
    with pytest.raises(InputError, match=cause):
        auc(values, x, [0] * len(x))


@given(seeds, st.floats(0.5, 60))
def test_the_blur_is_scipys_even_when_it_is_wider_than_the_map(seed, radius):
    values = np.random.default_rng(seed).random((23, 41))
    expected = ndimage.gaussian_filter(values, radius / 3, radius=int(radius + 0.5))
    np.testing.assert_allclose(blur(values, radius), expected, atol=1e-12)


@given(st.floats(0.01, 1), st.integers(70, 200), st.sampled_from([np.float32, np.float64]))
def test_the_blur_reaches_one_radius_and_leaves_the_rest_tied(level, width, kind):
    values = np.full((40, width), level, kind)
    values[20, 30] = 1000
    smooth = blur(values, 12)
    assert np.argwhere(smooth != smooth[0, -1])[[0, -1]].tolist() == [[8, 18], [32, 42]]


@given(seeds)
def test_each_metric_follows_its_definition(seed):
    random, shape, epsilon = np.random.default_rng(seed), (30, 50), np.finfo(float).eps
    values, baseline = random.random(shape) * (random.random(shape) > 0.1), distribution(random.random(shape) + 0.1)
    pixels, elsewhere = random.integers(0, 1500, 60), random.integers(0, 1500, 300)
    counts = np.bincount(pixels, minlength=1500).reshape(shape).astype(float)
    q = ndimage.gaussian_filter(counts, 2, mode="constant")
    p, q = values / values.sum(), q / q.sum()
    looks = Looks(pixels, distribution(fixation_density(pixels, shape, 2)), elsewhere, baseline)
    assert dict(zip(METRICS, marks(values, looks).metrics, strict=True)) == pytest.approx(
        {
            "auc": roc_auc_score(counts.ravel() > 0, values.ravel()),
            "shuffled_auc": stats.mannwhitneyu(values.flat[pixels], values.flat[elsewhere]).statistic / 60 / 300,
            "nss": stats.zscore(values.ravel())[pixels].mean(),
            "cc": stats.pearsonr(values.ravel(), q.ravel()).statistic,
            "sim": 1 - np.abs(p - q).sum() / 2,
            "kl": stats.entropy(q.ravel(), p.ravel() + epsilon),
            "information_gain": np.mean(np.log2(p.flat[pixels] + epsilon) - np.log2(baseline.flat[pixels])),
        },
        abs=1e-5,
    )


@pytest.mark.parametrize("level", [0, 0.37, -2])
def test_a_flat_map_scores_chance(level):
    pixels, uniform = np.array([5, 70, 71]), np.full((10, 20), 1 / 200)
    looks = Looks(pixels, distribution(fixation_density(pixels, (10, 20), 1)), np.array([9]), uniform)
    found = dict(zip(METRICS, marks(np.full((10, 20), level, np.float32), looks).metrics, strict=True))
    chance = {name: metric.chance for name, metric in METRICS.items() if metric.chance is not None}
    assert {name: found[name] for name in chance} == pytest.approx(chance, abs=1e-6)


@pytest.mark.parametrize(("wins", "losses", "p"), [(15, 1, 0.00026), (4, 12, 0.038), (8, 8, 0.60)])
def test_the_papers_sign_tests(wins, losses, p):
    assert sign_test(wins, losses, one_sided=True) == pytest.approx(p, rel=0.015)


@given(st.integers(1, 300), st.integers(0, 300))
def test_the_two_sided_sign_test_is_scipys(wins, losses):
    assert sign_test(wins, losses, one_sided=False) == pytest.approx(stats.binomtest(wins, wins + losses).pvalue)


@given(seeds, st.booleans())
def test_the_test_against_chance_is_scipys(seed, one_sided):
    scores = np.random.default_rng(seed).normal(0.52, 0.05, 16)
    found = spread(np.append(scores, math.nan))
    expected = stats.ttest_1samp(scores, 0.5, alternative="greater" if one_sided else "two-sided")
    assert t_test(found, 0.5, one_sided=one_sided) == pytest.approx(expected.pvalue)
    assert (found.ci_low, found.ci_high) == pytest.approx(stats.ttest_1samp(scores, 0).confidence_interval())


def test_holms_correction_steps_down_and_never_reorders():
    assert holm([0.04, 0.01, math.nan, 0.03, 0.005]) == pytest.approx([0.06, 0.03, math.nan, 0.06, 0.02], nan_ok=True)
