import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import PAPER_RULE, FixationRule, InputError, Samples, detect_fixations
from validation import coders

PPD = 40
PLACES = np.array([(200, 300), (600, 340), (480, 120), (900, 700), (300, 650)])
REST_MS, SACCADE_MS = 300, 40


def recording(rate, noise_deg=0.0, jitter=0.0, seed=0):
    """The eyes rest on each place in turn."""
    random, count = np.random.default_rng(seed), int((len(PLACES) * (REST_MS + SACCADE_MS) - SACCADE_MS) * rate / 1000)
    t_ms = (np.arange(count) + random.uniform(-jitter, jitter, count)) * 1000 / rate
    corners = np.cumsum([0, *[REST_MS, SACCADE_MS] * len(PLACES)])[:-1]
    x, y = (np.interp(t_ms, corners, axis.repeat(2)) + random.normal(0, noise_deg * PPD, count) for axis in PLACES.T)
    return {"t_ms": t_ms, "x": x, "y": y}


def found(columns, rule=None):
    return detect_fixations(Samples(columns), PPD, rule).table


@pytest.mark.parametrize("noise_deg", [0, 0.05, 0.3])
@pytest.mark.parametrize("rate", [30, 60, 120, 250, 500, 1000, 2000])
@given(seed=st.integers(0, 1000), jitter=st.floats(0, 0.4))
def test_the_default_finds_each_fixation_at_any_rate_and_noise(rate, noise_deg, seed, jitter):
    fixations = found(recording(rate, noise_deg, jitter, seed))
    misses = np.linalg.norm(fixations.select("x", "y").to_numpy()[:, None] - PLACES, axis=2)
    assert misses.min(axis=1).max() <= (0.05 + 2 * noise_deg) * PPD
    assert list(dict.fromkeys(misses.argmin(axis=1))) == list(range(len(PLACES)))
    assert len(fixations) <= len(PLACES) + (noise_deg > 0.1)
    assert abs(fixations["duration_ms"].sum() / len(PLACES) - REST_MS) < 10 + 2000 / rate + 200 * noise_deg


def test_a_clock_of_whole_milliseconds_serves_at_2000_hz():
    columns = recording(2000, 0.01)
    assert found(columns | {"t_ms": np.floor(columns["t_ms"])}).select("x", "y").to_numpy() == pytest.approx(
        PLACES, abs=1
    )


@pytest.mark.parametrize("as_missing_rows", [False, True])
@pytest.mark.parametrize(("lost_ms", "durations"), [(40, [300]), (120, [80, 100])])
def test_a_blink_ends_a_fixation_and_a_dropout_does_not(lost_ms, durations, as_missing_rows):
    t_ms = np.arange(0, 300, 2.0)
    is_lost = (t_ms >= 80) & (t_ms < 80 + lost_ms)
    columns = (
        {"t_ms": t_ms[~is_lost], "x": 50} if as_missing_rows else {"t_ms": t_ms, "x": np.where(is_lost, np.nan, 50)}
    )
    assert found(columns | {"y": 9})["duration_ms"].to_list() == durations


def test_a_saccade_during_a_dropout_is_not_missed():
    t_ms = np.arange(0, 600, 2.0)
    x = np.select([t_ms < 250, t_ms < 320], [100, np.nan], 100 + 1.5 * PPD)
    assert found({"t_ms": t_ms, "x": x, "y": 9})["x"].to_list() == [100, 160]


def test_the_papers_rule_parts_consecutive_samples_above_its_speed():
    limit = 8.75 * PPD / 60
    x = np.cumsum([0, 0.99, 0.99, 1.01, 0, 5, 5, 0.5]) * limit
    fixations = found({"t_ms": np.arange(8) * 1000 / 60, "x": x, "y": -5}, PAPER_RULE)
    assert fixations["x"].to_list() == pytest.approx([x[:3].mean(), x[3:5].mean(), x[6:].mean()])
    assert fixations["duration_ms"].to_list() == pytest.approx([50, 100 / 3, 100 / 3])


def test_a_given_threshold_is_used_as_it_is():
    drift = {"t_ms": np.arange(0, 400, 4), "x": np.arange(100) * 0.004 * 20 * PPD, "y": -5}
    assert [len(found(drift, FixationRule(threshold=speed))) for speed in (19, 21)] == [0, 1]


@given(st.floats(-1e3, 1e3), st.floats(0, 1e12), st.floats(0.2, 5))
def test_where_when_and_how_large_change_nothing(shift, clock, zoom):
    columns = recording(250, 0.05)
    moved = {"t_ms": columns["t_ms"] + round(clock), "x": zoom * columns["y"] + shift, "y": zoom * columns["x"]}
    first, second = found(columns), detect_fixations(Samples(moved), zoom * PPD).table
    assert second["duration_ms"].to_list() == first["duration_ms"].to_list()
    assert second["x"].to_numpy() == pytest.approx(zoom * first["y"].to_numpy() + shift, abs=1e-6)


def test_interleaved_people_in_a_pandas_frame_are_kept_apart():
    columns = recording(120)
    both = pd.concat([pd.DataFrame(columns).assign(subject=n, x=columns["x"] + n) for n in (1, 2)]).sort_values("t_ms")
    table = found(both)
    assert table.filter(subject="2")["x"].to_list() == pytest.approx(PLACES[:, 0] + 2, abs=0.5)
    assert table.filter(subject="1")["index"].to_list() == [0, 1, 2, 3, 4]


@pytest.mark.parametrize("x", [[], [5], [np.nan] * 50])
def test_too_few_samples_give_no_fixation_and_say_so(x):
    fixations = detect_fixations(Samples({"t_ms": np.arange(len(x)), "x": x, "y": x}), PPD)
    assert len(fixations) == 0
    assert "No fixation" in fixations.notes[-1]


@pytest.mark.parametrize(
    ("columns", "cause"),
    [
        ({"t_ms": [2, 1], "x": [0, 0], "y": [0, 0]}, "goes back"),
        ({"t_ms": [1, np.nan], "x": [0, 0], "y": [0, 0]}, "needs a time"),
        ({"t_ms": [1, 2], "x": [0, 0, 0], "y": [0, 0]}, "equally long"),
        ({"time": [1], "x": [0], "y": [0]}, "t_ms, x, y"),
    ],
)
def test_unusable_samples_are_refused(columns, cause):
    with pytest.raises(InputError, match=cause):
        found(columns)


def test_the_default_agrees_with_a_human_coder(third_party):
    assert coders.agreement(coders.Condition())[0] >= 0.82


def test_a_data_frame_is_read_as_its_file_would_be():
    columns = recording(250)
    frame = pd.DataFrame(columns).assign(Participant="ann", t_ms=pd.to_timedelta(columns["t_ms"], "ms"))
    frame.loc[20:50, ["x", "y"]] = 0
    table = found(frame)
    assert (table["subject"][0], table["x"][:2].to_list(), table["start_ms"][1]) == ("ann", [200, 200], 204)
    assert frame["x"][20] == 0
