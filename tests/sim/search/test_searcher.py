"""Noticing, the saccade, confirming and the report, on items that are made up."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import Appearance, Detection, InputError, Likelihood, Observer
from gazecast.sim.search.attention import Items
from gazecast.sim.search.items import SAMPLED_PIXELS, Item
from gazecast.sim.search.searcher import Searcher
from gazecast.sim.search.trial import run_trial

PPD, CENTRE = 12, (239.5, 149.5)
FLAT = Likelihood(np.ones((300, 480)), PPD)
BLATANT, PLAIN = Appearance(5, 0.75, signal=40), Appearance(1, 0.75, signal=7)


def item(right_deg, appearance=BLATANT, key=1, resemblance=None):
    return Item(key, np.tile(np.add(CENTRE, (right_deg * PPD, 0)), (SAMPLED_PIXELS, 1)), appearance, resemblance)


def trials(*items, count=1000, seconds=3, values=FLAT, **settings):
    shown = Items(items, Detection(**settings), PPD)
    return [run_trial(Searcher(values, seed=seed), shown, seconds) for seed in range(count)]


def is_at(point, shown):
    return math.dist(point[:2], shown.points[0]) < 1e-6


@pytest.mark.parametrize(
    ("curve", "x", "expected"), [("acquire", 1, 0.5), ("acquire", 2, 0.945), ("ttp", 2, 0.799), ((2, 0), 3, 0.9)]
)
def test_confirming_follows_the_published_curves(curve, x, expected):
    # At this conspicuity the fovea resolves 10 cycles a degree, and a giant's shape is no limit.
    conspicuity = 0.3 * (math.exp(4 * 1.06) - 1) ** 0.25
    appearance = Appearance(root_area_deg=x / 2, root_area_m=10, signal=0.8 + 3 * conspicuity)
    assert Detection(cycles=5, curve=curve).confirming_chance(appearance) == pytest.approx(expected, abs=1e-3)


@given(st.floats(0.05, 2), st.floats(0.05, 0.8), st.floats(0, 30), st.floats(0, 10), st.floats(0, 40))
def test_a_larger_plainer_nearer_or_moving_figure_is_never_harder_to_find(size, metres, signal, clutter, off):
    usual = Appearance(size, metres, signal, clutter)
    changes = {
        "root_area_deg": 2 * size,
        "root_area_m": 2 * metres,
        "signal": 2 * signal,
        "clutter": 0,
        "movement": 0.1,
    }
    for chance in (Detection().noticing_chance, Detection().confirming_chance):
        assert chance(usual, off / 2) >= chance(usual, off)
        for name, value in changes.items():
            assert chance(usual._replace(**{name: value}), off) >= chance(usual, off)


def test_what_gives_no_signal_or_lies_behind_the_head_is_never_noticed():
    assert Detection().noticing_chance(Appearance(20, 0.75, signal=0.7), 0) == 0
    assert Detection().noticing_chance(BLATANT, 120) == 0 < Detection().noticing_chance(BLATANT, 80)


@pytest.mark.parametrize("right_deg", [6, 15])
def test_the_first_fixation_notices_with_the_stated_chance(right_deg):
    settings, figure = {"first_glance": 1, "rate": 0.5, "saccade_gain": 1, "saccade_scatter": 0}, item(right_deg, PLAIN)
    share = np.mean([is_at(trial.path[1], figure) for trial in trials(figure, **settings)])
    assert share == pytest.approx(Detection(**settings).noticing_chance(PLAIN, right_deg), abs=0.04)


def test_two_figures_share_the_first_saccade_by_their_rates():
    small, large = item(-9, BLATANT, 1), item(9, BLATANT._replace(root_area_deg=15), 2)
    rightwards = [trial.path[1, 0] > CENTRE[0] for trial in trials(small, large, size_power=1)]
    assert np.mean(rightwards) == pytest.approx(0.75, abs=0.04)


def test_a_long_saccade_falls_short_and_is_soon_corrected():
    paths = np.array([trial.path[:3] for trial in trials(item(15), saccade_gain=0.9, saccade_scatter=0.02)])
    shares = (paths[..., 0] - CENTRE[0]) / (15 * PPD)
    assert shares[:, 1].mean() == pytest.approx(0.9, abs=0.005)
    assert shares[:, 1].std() == pytest.approx(0.02, rel=0.1)
    assert np.median(shares[:, 2]) == pytest.approx(0.99, abs=0.005)
    assert np.median(paths[:, 1, 3]) < np.median(paths[:, 0, 3])


def test_a_report_takes_confirming_and_responding_even_for_a_figure_under_the_eyes():
    times = [trial.alarms[0].time_ms for trial in trials(item(0), confirm_ms=120, response_ms=300)]
    assert np.median(times) == pytest.approx(420, abs=5)
    assert min(times) >= 360


def test_a_doubtful_figure_is_confirmed_by_its_share_of_observers_however_long_they_look():
    scrap = Appearance(1.5, 0.09, signal=40)
    chance = Detection().confirming_chance(scrap)
    found = [len(trial.alarms) for trial in trials(item(5, scrap), seconds=20, count=600)]
    assert 0.2 < chance < 0.8
    assert np.mean(found) == pytest.approx(chance, abs=0.05)
    assert max(found) == 1


def test_a_figure_that_has_been_found_no_longer_draws_the_eyes():
    values, figure = np.ones((300, 480)), item(10)
    values[144:156, 354:366] = 3000
    later = np.concatenate([each.path[6:] for each in trials(figure, values=Likelihood(values, PPD), count=50)])
    assert np.mean(np.linalg.norm(later[:, :2] - figure.points[0], axis=1) < PPD) < 0.01


def test_a_lookalike_is_looked_at_once_and_is_mistaken_only_if_it_cannot_be_made_out():
    def outcome(appearance, resemblance):
        thing = item(6, appearance, key=(0, 0, 0), resemblance=resemblance)
        done = trials(thing, false_alarms=0.8, saccade_gain=1, saccade_scatter=0, rate=1000, seconds=20, count=500)
        visits = [sum(is_at(point, thing) for point in trial.path) for trial in done]
        assert max(visits) == 1
        assert np.mean(visits) > 0.95
        assert {alarm.target for trial in done for alarm in trial.alarms} <= {None}
        return np.mean([len(trial.alarms) for trial in done])

    assert outcome(Appearance(0.05, 0.75, signal=7), 0.5) == pytest.approx(0.4, abs=0.06)
    assert outcome(BLATANT, 1.0) == 0


@given(st.integers(0, 2**32 - 1))
def test_with_nothing_to_notice_the_eyes_move_as_an_observers(seed):
    searcher = Searcher(FLAT, seed=seed)
    searcher.show(Items([item(5, Appearance(1, 0.75))], Detection(), PPD))
    assert searcher.step(3) == Observer(FLAT, seed=seed).step(3)


@given(st.integers(0, 2**32 - 1), st.lists(st.floats(0, 0.3), min_size=1, max_size=30))
def test_the_size_of_the_steps_and_seeing_the_same_picture_again_change_nothing(seed, steps):
    items = Items([item(-9, PLAIN, 1), item(12, PLAIN, 2), item(1, PLAIN, (0, 0, 0), 0.8)], Detection(), PPD)
    whole, stepped, ended = Searcher(FLAT, seed=seed), Searcher(FLAT, seed=seed), []
    whole.show(items)
    for seconds in steps:
        stepped.show(items)
        ended += stepped.step(seconds)
        stepped.see(FLAT)
    assert np.array(ended) == pytest.approx(np.array(whole.step(sum(steps))))
    assert stepped.take_alarms() == whole.take_alarms()


def test_a_figure_that_appears_is_found_no_sooner_than_one_can_react_and_again_after_an_absence():
    present, absent = Items([item(8)], Detection(), PPD), Items([], Detection(), PPD)
    for seed in range(30):
        searcher = Searcher(FLAT, seed=seed)
        for items in (absent, present, absent, present, *[absent] * 3, present):
            searcher.see(FLAT)
            searcher.show(items)
            searcher.step(2)
        first, second = (alarm.time_ms for alarm in searcher.take_alarms())
        assert 2260 <= first < 4500
        assert 14260 <= second < 16500


@pytest.mark.parametrize("gone", ["radius_deg", "dwell_ms"])
def test_a_setting_that_means_nothing_is_refused(gone):
    with pytest.raises(InputError, match=f"no setting '{gone}'"):
        Detection(**{gone: 2})
