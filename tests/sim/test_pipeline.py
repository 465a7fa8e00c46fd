import pickle
from dataclasses import replace

import numpy as np
import pytest

from gazecast import (
    DEMO_VIEW,
    UNLIT,
    Display,
    InputError,
    Status,
    View,
    Waypoints,
    default_figure,
    explore,
    map_view,
    place_figures,
    render_frame,
    salience,
)
from gazecast.assets.figure import POSTURES
from tests.worlds import box, figure_of, floor, level_of, northward, paint, screen, turn

YARD = level_of(floor(-12, -2, 12, 30), box((-3, 14, 0), (0, 14.3, 1.1), 0.5), box((2, 20, 0), (2.6, 20.6, 4), 0.3))


def test_wall_tops_and_pillars_light_up_and_open_ground_does_not():
    result = map_view(YARD, northward((640, 400)))

    def hiding_at(point):
        column, row, depth = result.frame.to_pixels @ (point - result.frame.eye)
        return result.hiding[round(row / depth), round(column / depth)]

    assert hiding_at((-1.5, 14, 1.25)) > 0.5
    assert hiding_at((1.9, 20, 1.3)) > 0.6
    assert hiding_at((-1.5, 14, 0.5)) == hiding_at((5, 15, 1)) == hiding_at((0, 10, 3)) == 0
    assert np.allclose(result.combined, (result.hiding + result.blending) / 4 + result.salience / 2)
    for name, values in result.maps.items():
        assert (values.dtype, values.shape) == (np.float32, (400, 640))
        assert 0 <= values.min() <= values.max() <= 1
        assert values.any() != (name == "motion")


@pytest.mark.parametrize(
    ("point", "low", "high"),
    [((0, 4, 0), 0, 0.1), ((0, 9.8, 0), 0, 0.1), ((3.4, 8.8, 0), 0, 0.1), ((0, 70, 0), 0.95, 1)],
)
def test_a_figure_that_blends_in_is_concealed_only_if_it_is_far(point, low, high):
    level, figure = (
        level_of(screen(-99, 99, 90, -99, 99, paint(0.6))),
        figure_of(box((-0.25, -0.1, 0), (0.25, 0.1, 1.8), 0.6)),
    )
    result = map_view(level, northward(), waypoints=Waypoints([point]), figure=figure, lighting=UNLIT)
    assert result.blending.max() == pytest.approx(1, abs=1e-4)
    assert low <= result.concealment.max() <= high


def test_a_view_of_the_sky_is_a_valid_result(tmp_path):
    result = map_view(YARD, View(eye=(0, 0, 1.7), look_at=(0, 0, 9), size=(64, 40)))
    assert not result.relevance.any()
    assert not len(result.pixelbank.placements)
    assert "No figure is visible" in result.notes[-1]
    assert "No figure is visible" in result.save(tmp_path).read_text("utf-8")


def test_no_waypoints_at_all_is_a_valid_result(tmp_path):
    assert map_view(YARD, northward(), waypoints=Waypoints([])).save(tmp_path).is_file()


def test_targets_change_the_picture_but_are_no_cover():
    targets = place_figures(YARD, [(2 * n - 2, 9, 1) for n in range(4)], [default_figure(p) for p in POSTURES])
    plain, placed = (map_view(YARD, northward(), targets=chosen) for chosen in ((), targets))
    assert [target.position[2] for target in targets] == [0] * 4
    assert (placed.frame.depth < plain.frame.depth).sum() > 500
    assert placed.salience.mean() > plain.salience.mean()
    assert np.array_equal(placed.relevance, plain.relevance)


def test_a_target_that_does_not_show_is_reported_and_one_with_no_floor_refused():
    assert "does not show" in map_view(YARD, northward(), targets=place_figures(YARD, [(11, 1, 0)])).notes[-1]
    with pytest.raises(InputError, match="--place 99,0,0"):
        place_figures(YARD, [(99, 0, 0)])


def test_a_chosen_view_shows_cover_and_is_told_so_that_it_can_be_repeated(town):
    chosen = map_view(town, Display(size=(320, 200), fov=50))
    eye, look_at = (tuple(map(float, word.split(","))) for word in chosen.notes[-1].split()[-3::2])
    again = map_view(town, View(eye=eye, look_at=look_at, size=(320, 200), fov=50), waypoints=chosen.waypoints)
    assert (chosen.hiding > 0.3).mean() > 0.02
    assert np.array_equal(again.gaze, chosen.gaze)


def test_runs_repeat_exactly_also_on_a_level_sent_from_another_process(town):
    view = DEMO_VIEW.model_copy(update={"size": (480, 300)})
    first, second = (map_view(level, view) for level in (town, pickle.loads(pickle.dumps(town))))
    assert np.array_equal(first.pixelbank.placements, second.pixelbank.placements)
    assert np.array_equal(first.gaze, second.gaze)


def test_missing_textures_are_told():
    assert "brick.png" in map_view(replace(YARD, missing_textures=("brick.png",)), northward()).notes[0]


@pytest.mark.parametrize(
    ("settings", "option"),
    [({"method": "slow"}, "--method"), ({"min_distance": np.nan}, "--min-distance"), ({"starts": [(1, 2)]}, "--start")],
)
def test_bad_settings_are_refused_by_their_option(settings, option):
    with pytest.raises(InputError, match=option):
        map_view(YARD, northward(), **settings)


@pytest.mark.parametrize(
    ("call", "remedy"),
    [
        (lambda: map_view("town.glb"), "load_level"),
        (lambda: explore("town.glb"), "load_level"),
        (lambda: map_view(YARD, northward(), waypoints=np.zeros((2, 3))), r"Waypoints\(points"),
        (lambda: map_view(YARD, northward(), figure="kneeling"), "default_figure"),
        (lambda: map_view(YARD, northward(), targets=[(0, 9, 0)]), "place_figures"),
        (lambda: place_figures(YARD, [(0, 9, 0), (1, 9, 0)], [default_figure()]), "each of the 2"),
        (lambda: salience("scene.png"), "load_picture"),
    ],
)
def test_an_argument_of_the_wrong_kind_is_told_what_makes_the_right_one(call, remedy):
    with pytest.raises(InputError, match=remedy):
        call()


def test_a_frame_by_other_conventions_is_refused():
    frame = render_frame(YARD, northward())
    for change in ({"view": frame.view.T}, {"projection": frame.projection.T}, {"depth": -frame.depth}):
        with pytest.raises(InputError, match="A frame's"):
            replace(frame, **change)


def test_a_figure_that_stands_side_on_is_pointed_out():
    side_on = figure_of(box((-0.12, -0.25, 0), (0.12, 0.25, 1.8)))
    assert "--figure-heading" in map_view(YARD, northward(), figure=side_on).notes[0]
    assert not any(map_view(YARD, northward(), figure=default_figure(posture)).notes for posture in POSTURES)


@pytest.mark.parametrize("winding", [1, -1])
def test_no_sole_shows_through_a_thin_floor(winding):
    upper = floor(-20, -5, 20, 40, z=3.3)
    level = level_of(floor(-20, -5, 20, 40), replace(upper, triangles=upper.triangles[:, ::winding]))
    result = map_view(level, northward((960, 600)), starts=[(0, 0, 3.3)])
    assert not len(result.pixelbank.placements)


@pytest.mark.parametrize("degrees", [0, 17, 43, 70, 81])
def test_no_elbow_shows_through_a_thin_wall(degrees):
    level = level_of(floor(-40, -9, 40, 30), screen(-99, 99, 0, 0, 9), degrees=degrees, shift=(0, 9, 0))
    result = map_view(level, northward((960, 600)), starts=[np.array((0, 3, 0)) @ turn(degrees).T + (0, 9, 0)])
    assert (result.pixelbank.status == Status.HIDDEN).sum() > 200
    assert not len(result.pixelbank.placements)
