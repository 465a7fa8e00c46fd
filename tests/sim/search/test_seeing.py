"""What someone who looks at the picture would expect of `gaze` and of a search, under default settings."""

import math
from dataclasses import replace

import cv2
import numpy as np
import pytest

import gazecast
from gazecast import Display, InputError, Lighting, Target, View, Waypoints, default_figure, map_view, search
from gazecast.sim.search.scenes import scene_of
from tests.worlds import box, floor, level_of, northward

FIELD = level_of(floor(-60, -2, 60, 200, grey=0.5))
GRID = Waypoints([(x, y, 0) for x in np.arange(-12, 12, 0.5) for y in range(8, 40, 2)])
ORANGE = replace(default_figure(), colours=np.full_like(default_figure().colours, (255, 90, 0)))


def mapped(*targets, level=FIELD, view=None, **options):
    return map_view(level, view or northward((640, 400)), targets=targets, waypoints=GRID, **options)


def found(result, seconds=2, **options):
    return search(result, observers=300, seconds=seconds, **options).found["probability"][0]


def is_hottest(gaze, mask):
    return bool(cv2.dilate(mask.astype(np.uint8), np.ones((15, 15))).flat[gaze.argmax()])


@pytest.fixture(scope="module")
def demo(town):
    return map_view(town, gazecast.DEMO_VIEW, targets=gazecast.demo_targets())


def test_the_demos_figures_run_from_obvious_to_hard(demo):
    table = search(demo, observers=300).found
    kneeling = table.row(3, named=True)
    assert kneeling["probability"] == 1
    assert kneeling["median_ms"] < 1200
    assert table["probability"].min() < 0.35
    assert table["probability"].is_between(0.35, 0.97).any()


def test_the_blatant_figure_is_the_hottest_place_and_the_best_hidden_one_is_not_hot(demo):
    assert is_hottest(demo.gaze, demo.target_numbers == 4)
    assert demo.gaze[demo.target_numbers == 3].max() < 0.6 * demo.gaze.max()


def test_men_who_stand_shoulder_to_shoulder_do_not_hide_each_other():
    row = mapped(*(Target(default_figure(), (x, 12, 0)) for x in np.linspace(-1, 1, 5)))
    assert search(row).found["probability"].min() > 0.98


@pytest.mark.parametrize("metres", [0.3, 0.6, 1.8, 2.6])
def test_a_man_at_arms_length_is_seen_at_once(town, metres):
    view = View(eye=(0, -26, 1.7), look_at=(0, 14, 1.7), size=(480, 300))
    assert found(mapped(Target(default_figure(), (0, metres - 26, 0)), level=town, view=view), 1) > 0.97


def test_nobody_in_the_open_square_is_missed_for_good(town):
    post = gazecast.Post(eye=gazecast.DEMO_VIEW.eye, bearing=0)
    table = gazecast.audit(town, post, starts=[post.eye], seconds=60, walker=gazecast.Walker(range=40)).table
    assert table.filter(table["exposure"] > 0.95)["chance"].min() > 0.97


def test_the_papers_maps_do_not_know_of_placed_postures_but_likeness_does():
    target = Target(default_figure("kneeling"), (2, 14, 0))
    usual, told = mapped(target), mapped(target, figure=default_figure())
    assert np.array_equal(usual.combined, told.combined)
    assert usual.settings["expected"] == ["standing", "kneeling"]
    assert usual.likeness[usual.target_numbers > 0].max() > told.likeness[told.target_numbers > 0].max() + 0.05


def test_the_noticing_weight_takes_figures_out_of_gaze():
    target = Target(ORANGE, (4, 20, 0))
    usual, without = mapped(target), mapped(target, weights=gazecast.GazeWeights(noticing=0))
    assert usual.gaze[usual.target_numbers > 0].max() > 0.98 > without.gaze.max()


@pytest.mark.parametrize(
    "figure", [default_figure(), default_figure("kneeling"), default_figure().turned(90), ORANGE], ids=str
)
def test_a_person_in_the_picture_is_known_from_a_post_without_being_named(figure):
    level = level_of(floor(-60, -2, 60, 200, grey=0.5), box((-3.2, 15, 0), (-2.75, 15.3, 1.7), (0.25, 0.3, 0.2)))
    result = mapped(Target(figure, (3, 15, 0)), level=level)
    person, post = scene_of(replace(result, target_numbers=0 * result.target_numbers), None, None, None).items
    assert person.points[0, 0] > 320 > post.points[0, 0]
    assert person.resemblance > 0.7 > 0.1 > post.resemblance


def test_an_odd_colour_draws_the_eye_to_a_thing_that_nobody_expects():
    def heat(colour):
        level = level_of(floor(-60, -2, 60, 200, grey=0.5), box((3, 15, 0), (3.6, 15.6, 1), colour))
        return mapped(level=level).gaze[250:290, 500:520].max()

    assert heat((1, 0.35, 0)) > heat(0.15) + 0.25


@pytest.mark.parametrize(
    "lightings",
    [
        [Lighting(visibility=metres) for metres in (None, 300, 100, 20)],
        [
            Lighting(ambient=(share / 2,) * 3, sun=(share / 2,) * 3, horizon=sky, zenith=sky)
            for share in (1, 0.3, 0.12, 0.01)
            for sky in [(round(200 * share),) * 3]
        ],
    ],
    ids=["fog", "dark"],
)
def test_less_light_or_more_fog_never_helps(lightings):
    results = [mapped(Target(default_figure(), (7, 35, 0)), lighting=each) for each in lightings]
    shares = [found(result) for result in results]
    assert np.diff(shares).max() <= 0.02
    assert shares[0] > 0.95
    assert shares[-1] == 0
    assert not is_hottest(results[-1].gaze, results[-1].target_numbers)


def test_a_step_makes_a_figure_in_fog_stand_out_and_be_found_sooner(tmp_path):
    view, fog = northward((640, 400)), Lighting(visibility=70)
    target, before = (Target(default_figure(), (x, 35, 0)) for x in (7, 6.5))
    moving = mapped(target, lighting=fog, previous=gazecast.render_frame(FIELD, view, fog, [before]))
    still = mapped(target, lighting=fog)
    assert moving.sights[0].appearance.conspicuity > 1.5 * still.sights[0].appearance.conspicuity
    assert found(moving, 0.8) > found(still, 0.8) + 0.05
    moving.save(tmp_path)
    assert gazecast.StoredView.load(tmp_path).sights == moving.sights


@pytest.mark.parametrize(("fov", "shown_deg", "x"), [(90, 30, 0), (90, 30, 9), (5, 40, 0)])
def test_sizes_are_those_of_the_picture_on_a_flat_screen(fov, shown_deg, x):
    view = View(eye=(0, 0, 0.9), look_at=(0, 9, 0.9), fov=fov, size=(960, 600), ppd=960 / shown_deg)
    place = x, 12 if fov == 90 else 60, 0
    result = map_view(FIELD, view, targets=[Target(default_figure(), place)], waypoints=Waypoints([place]))
    rows, columns = np.nonzero(result.target_numbers)
    screen = 480 / math.tan(math.radians(shown_deg / 2))
    solid_angle = np.sum(screen / np.hypot(screen, np.hypot(columns - 479.5, rows - 299.5)) ** 3)
    assert result.sights[0].appearance.root_area_deg == pytest.approx(math.degrees(math.sqrt(solid_angle)), rel=0.02)
    assert result.pixelbank.placements["size_deg"][0] == pytest.approx(np.ptp(rows) / view.ppd, rel=0.17 if x else 0.06)
    assert result.frame.ppd == view.ppd


def test_a_picture_shown_at_its_own_size_is_the_default():
    target = Target(default_figure(), (3, 30, 0))
    usual, stated = mapped(target), mapped(target, view=View(**northward((640, 400)).model_dump() | {"ppd": 16}))
    assert np.array_equal(usual.gaze, stated.gaze)
    assert usual.sights == stated.sights


def test_a_picture_that_is_shown_smaller_hides_a_figure_and_binoculars_show_it(tmp_path):
    target = Target(default_figure(), (1, 180, 0))
    shown = [View(**northward((960, 600)).model_dump() | each) for each in ({"ppd": 96}, {}, {"fov": 8, "ppd": 24})]
    small, usual, magnified = (mapped(target, view=view, lighting=Lighting(visibility=900)) for view in shown)
    assert found(small) + 0.1 < found(usual) < found(magnified) - 0.01
    assert found(usual, ppd=96) == pytest.approx(found(small), abs=0.08)
    small.save(tmp_path)
    assert search(tmp_path).found.drop("image").equals(search(small).found.drop("image"))


def test_a_copy_of_a_view_keeps_only_a_ppd_that_was_given():
    assert Display(**Display().model_dump() | {"size": (400, 300)}).ppd == 10
    assert Display(**Display(ppd=20).model_dump() | {"size": (400, 300)}).ppd == 20


@pytest.mark.parametrize("ppd", [0, -3, 2, 5000, math.nan])
def test_a_ppd_that_no_screen_has_is_refused(ppd):
    with pytest.raises(InputError, match="--ppd"):
        Display(ppd=ppd)
