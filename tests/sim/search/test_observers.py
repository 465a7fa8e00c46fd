"""Simulated eyes, and what they find."""

import math

import numpy as np
import polars as pl
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from scipy.spatial.distance import cdist

from gazecast import (
    DEMO_VIEW,
    Eyes,
    InputError,
    Lighting,
    Likelihood,
    Observer,
    Target,
    View,
    Waypoints,
    default_figure,
    map_view,
    search,
)
from tests.worlds import box, figure_of, floor, level_of, northward

PPD = 12
seeds = st.integers(0, 2**32 - 1)


def spots(*places, shape=(300, 480)):
    values = np.zeros(shape, np.float32)
    for x, y, height in places:
        values[y - 6 : y + 6, x - 6 : x + 6] = height
    return values


def visits(values, seconds=600, **eyes):
    return np.array(Observer(values, PPD, eyes=Eyes(**eyes)).step(seconds))


def share_near(path, x, y):
    return np.mean(np.hypot(path[:, 0] - x, path[:, 1] - y) < PPD)


def test_places_are_drawn_in_proportion_to_the_map():
    path = visits(spots((60, 60, 1), (420, 240, 3)), distance_cost=0, decay=0)
    assert (share_near(path, 60, 60), share_near(path, 420, 240)) == pytest.approx((0.25, 0.75), abs=0.03)


def test_a_distant_place_is_charged_for_its_distance():
    values, eyes = Likelihood(spots((300, 150, 1), (420, 150, 1)), PPD), Eyes(distance_cost=2, individuality=0)
    firsts = np.array([Observer(values, seed=seed, eyes=eyes).step(1.5)[1] for seed in range(1500)])
    assert share_near(firsts, 300, 150) == pytest.approx(5.25**-2 / (5.25**-2 + 15.25**-2), abs=0.035)


def test_a_fixated_place_decays_and_recovers():
    def repeats(**eyes):
        path = visits(spots((60, 150, 1), (240, 150, 1), (420, 150, 1)), 200, distance_cost=0, **eyes)
        return np.mean(np.abs(np.diff(path[:, 0])) < 50)

    assert repeats(decay=0) == pytest.approx(1 / 3, abs=0.05)
    assert repeats(decay=0.99, decay_deg=4, recovery_s=1) < 0.08


def test_a_likelier_place_holds_the_eyes_longer():
    path = visits(spots((60, 60, 1), (420, 240, 20)), distance_cost=0, decay=0, holding=0.1)
    assert np.median(path[path[:, 0] > 240, 3]) > 1.2 * np.median(path[path[:, 0] < 240, 3])


@given(seeds, st.lists(st.floats(0, 0.3), min_size=1, max_size=30))
def test_the_size_of_the_steps_and_seeing_the_same_map_again_change_nothing(seed, steps):
    values = np.random.default_rng(seed).random((50, 80))
    whole, stepped, ended = Observer(values, seed=seed), Observer(values, seed=seed), []
    for seconds in steps:
        ended += stepped.step(seconds)
        stepped.see(values)
        assert 0 <= stepped.position[0] <= 79
    assert ended == whole.step(sum(steps))
    assert stepped.position == pytest.approx(whole.position)


def test_a_new_map_of_another_size_is_followed_at_once():
    observer = Observer(spots((60, 60, 1)), PPD, start=(60, 60))
    observer.step(1)
    observer.see(spots((800, 500, 1), shape=(600, 960)))
    assert observer.position == pytest.approx((120, 120), abs=2 * PPD)
    assert share_near(np.array(observer.step(4)[1:]), 800, 500) > 0.5


@given(seeds)
def test_the_eyes_need_a_tenth_of_a_second_to_react(seed):
    calm, startled = (Observer(np.ones((300, 480)), seed=seed) for _ in range(2))
    calm.step(1), startled.step(1)
    startled.see(spots((60, 60, 1)))
    assert (startled.step(0.099), startled.position) == (calm.step(0.099), calm.position)


def test_saccades_take_their_main_sequence_time():
    path = visits(np.ones((300, 480)), 20)
    gaps = np.diff(path[:, 2]) - path[:-1, 3]
    assert gaps == pytest.approx(21 + 2.2 * np.hypot(*np.diff(path[:, :2], axis=0).T) / PPD)


def paths(values, **options):
    table = search(values, ppd=PPD, **options).fixations.table
    return [path.select("x", "y").to_numpy() for path in table.partition_by("subject")]


def test_winner_take_all_goes_down_the_peaks_in_order():
    (path,) = paths(spots((60, 60, 2), (420, 240, 3), (400, 40, 1)), model="wta", observers=1)
    assert path[1:4] == pytest.approx(np.array([(420, 240), (60, 60), (400, 40)]), abs=6)


def test_the_raster_sweeps_each_row_from_the_left():
    for path in paths(np.ones((144, 240)), model="raster", observers=3):
        steps = np.diff(path[1:16], axis=0)
        assert steps == pytest.approx(np.array((3 * (4 * [(48, 0)] + [(-192, 48)]))[:-1]), abs=0.6)


def test_random_eyes_ignore_the_map():
    x, y = np.concatenate([path[1:] for path in paths(spots((60, 60, 1)), model="random")]).T
    assert min(stats.kstest(x / 479, "uniform").pvalue, stats.kstest(y / 299, "uniform").pvalue) > 0.01


def test_observers_differ_and_repeat_under_a_seed_whatever_else_is_searched():
    values = np.ones((60, 90))
    alone, among, other = (
        search(inputs, seed=seed, seconds=2).fixations.table.filter(image="b")
        for inputs, seed in (({"b": values}, 0), ({"a": values, "b": values}, 0), ({"b": values}, 1))
    )
    assert alone.equals(among)
    assert not alone.equals(other)
    assert alone.filter(index=1)["x"].n_unique() == 100


@pytest.fixture(scope="module")
def yard():
    """A figure in the open, one behind a low wall and one behind a high wall."""
    level = level_of(floor(-30, -2, 30, 60), box((-5, 20, 0), (-3, 20.3, 1.55)), box((3, 20, 0), (5, 20.3, 3)))
    targets = [Target(default_figure(), point) for point in ((0, 15, 0), (-4.2, 21, 0), (4.2, 21, 0))]
    return map_view(level, northward((960, 600)), targets=targets, waypoints=Waypoints([t.position for t in targets]))


@pytest.mark.parametrize("model", ["guided", "wta", "raster", "random"])
def test_nothing_is_found_without_a_fixation_near_it_between_noticing_and_the_report(yard, model):
    found = search(yard, model=model, observers=30)
    hits, looks = found.detections.filter(outcome="hit"), found.fixations.table
    assert len(hits) > 30
    for hit in hits.to_dicts():
        ends = pl.col("start_ms") + pl.col("duration_ms")
        between = looks.filter(ends > hit["noticed_ms"], pl.col("start_ms") < hit["time_ms"], subject=hit["subject"])
        pixels = np.argwhere(yard.target_numbers == hit["target"])
        assert cdist(between.select("y", "x").to_numpy(), pixels).min() <= 2.5 * 24
        assert hit["time_ms"] - hit["noticed_ms"] >= 260


def test_observers_give_up_a_while_after_their_last_find(yard):
    found = search(yard, observers=200, seconds=30, give_up=2)
    stops = found.detections.filter(outcome="nobody").select("subject", stop_ms="time_ms")
    last_finds = found.detections.filter(outcome="hit").group_by("subject").agg(pl.col("time_ms").max())
    waits = stops.join(last_finds, on="subject").select(pl.col("stop_ms") - pl.col("time_ms")).to_series()
    assert len(stops) == 200
    assert waits.median() == pytest.approx(2000, rel=0.06)
    assert 0 < waits.min() < 1500
    ends = found.fixations.table.group_by("subject").agg(end_ms=(pl.col("start_ms") + pl.col("duration_ms")).max())
    gaps = stops.join(ends, on="subject").select(pl.col("stop_ms") - pl.col("end_ms")).to_series()
    assert gaps.is_between(-1e-6, 120).all()
    hasty = search(yard, give_up=0.1, start=(950, 10))
    assert hasty.found["probability"][1] < found.found["probability"][1] - 0.2
    assert search(yard).detections.filter(outcome="nobody").is_empty()


def test_cover_decides_who_is_found(yard):
    found = search(yard, observers=100)
    in_the_open, behind_the_wall, hidden = found.found.to_dicts()
    assert in_the_open["probability"] > behind_the_wall["probability"] > hidden["probability"] == 0
    assert (hidden["median_ms"], hidden["x"], hidden["world_x"]) == (None, None, 4.2)
    assert in_the_open["root_area_deg"] == pytest.approx(math.degrees(math.sqrt(0.62) / 15), rel=0.12)
    curve = found.found_over_time.filter(target=2)["probability"]
    assert (curve[0], curve.is_sorted(), curve[-1]) == (0, True, behind_the_wall["probability"])
    assert found.detections.filter(pl.col("outcome") != "false_alarm").group_by("subject").len()[
        "len"
    ].to_list() == 100 * [3]


@pytest.mark.parametrize(("size", "fov", "x"), [((400, 250), 40, 0), ((1280, 800), 120, 0), ((1280, 800), 120, 11)])
def test_a_figures_size_is_its_own_in_any_view(size, fov, x):
    target = Target(figure_of(box((-0.25, -0.01, 0), (0.25, 0.01, 1.8))), (x, math.sqrt(14**2 - x**2), 0))
    view = northward(size, height=0.9, fov=fov)
    result = map_view(level_of(floor(-30, -2, 30, 60)), view, targets=target, waypoints=Waypoints([target.position]))
    assert result.sights[0].appearance.root_area_deg == pytest.approx(math.degrees(math.sqrt(0.9) / 14), rel=0.04)
    assert result.sights[0].appearance.root_area_m == pytest.approx(math.sqrt(0.9), rel=0.04)


def test_fog_hides_a_distant_figure(town):
    view, targets = View(**DEMO_VIEW.model_dump() | {"size": (640, 400)}), [Target(default_figure(), (1, 30, 0))]
    found = [
        search(map_view(town, view, targets=targets, lighting=Lighting(visibility=fog)), observers=300, seconds=4).found
        for fog in (None, 100, 30)
    ]
    chances = [table["probability"][0] for table in found]
    assert chances[0] > chances[1] > chances[2] == 0


def test_a_folder_holds_one_result(yard, tmp_path):
    search({"a": yard, "b": yard}, observers=2).save(tmp_path)
    search({"b": yard}, observers=2).save(tmp_path)
    assert [path.name for path in tmp_path.glob("*.jpg")] == ["b.scanpaths.jpg"]
    with pytest.raises(InputError, match="result of `gazecast search`"):
        yard.save(tmp_path)


def test_the_replay_says_when_an_observer_gave_up(yard, tmp_path, open_page):
    found = search(yard, observers=2, give_up=1)
    page = open_page(found.save(tmp_path))
    page.fill("#replay-time", "9000")
    stop_ms = found.detections.filter(outcome="nobody", subject="s1")["time_ms"].item()
    assert page.inner_text("#replay-clock") == f"Gave up at {stop_ms / 1000:.1f} s"
    assert page.locator("#replay-view .nobody").count() == 0


def test_a_saved_view_is_searched_as_the_view_itself(yard, tmp_path):
    yard.save(tmp_path / "yard")
    assert search(tmp_path / "yard").detections.equals(search({"yard": yard}).detections)


def test_the_report_replays_the_search(yard, tmp_path, open_page):
    name = "</script><img src=x>"
    found = search({name: yard, "plain": np.ones((50, 80))}, observers=5, seconds=4)
    page = open_page(found.save(tmp_path))
    page.wait_for_function("document.getElementById('replay-time').value > 100")
    assert page.locator("#replay-scene option").all_text_contents() == [name, "plain"]
    page.select_option("#replay-observer", index=2)
    x, y, start = found.fixations.table.filter(image=name, subject="s3", index=5).select("x", "y", "start_ms").row(0)
    page.fill("#replay-time", str(round(start + 20)))
    assert [float(page.get_attribute("#replay-view .eye", axis)) for axis in ("cx", "cy")] == pytest.approx(
        [x, y], abs=0.1
    )
    page.fill("#replay-time", "4000")
    hits = found.detections.filter(subject="s3", outcome="hit")
    assert page.locator("#replay-view .hit").count() == page.locator("#replay-figures .hit").count() == len(hits) > 0
    assert page.locator("#replay-figures tbody tr").last.inner_text().split()[3] == "missed"
    page.select_option("#replay-scene", index=1)
    assert "No figure" in page.inner_text("#replay-summary")


@pytest.mark.parametrize(
    ("inputs", "options", "cause"),
    [
        (-np.eye(9), {}, "likelihood"),
        (np.eye(9) * np.nan, {}, "likelihood"),
        (np.eye(9), {"start": (9, 0)}, "--start"),
        (np.eye(9), {"seconds": 0}, "--seconds"),
        (np.eye(9), {"seconds": 3000, "observers": 9000}, "limit"),
        (np.eye(9), {"model": "targeting"}, "--target"),
        (np.zeros((9, 9, 3), np.uint8), {"map": "hiding"}, "no map 'hiding'"),
        (np.eye(9), {"give_up": 0}, "--give-up"),
        ([], {}, "nothing to search"),
        (".", {}, "no folder from"),
    ],
)
def test_a_search_that_cannot_be_run_is_refused(inputs, options, cause):
    with pytest.raises(InputError, match=cause):
        search(inputs, **options)
