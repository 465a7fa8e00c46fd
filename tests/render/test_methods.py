"""The fast pixelbank against ray-cast answers, and against the paper's frame per waypoint."""

import csv

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import (
    DAYLIGHT,
    DEMO_VIEW,
    UNLIT,
    Lighting,
    Status,
    View,
    Waypoints,
    default_figure,
    explore,
    fill_pixelbank,
    load_figure,
    load_level,
    map_view,
    render_frame,
)
from gazecast.assets.figure import POSTURES
from gazecast.assets.parts import Material
from gazecast.render.reference import reference_pixelbank
from gazecast.render.stage import stage_of
from gazecast.scenes.figure import poses
from tests.worlds import KNOWN, box, cast, figure_of, floor, level_of, northward, paint, screen, turn

GROUND = floor(-80, -10, 80, 120)
SLAB = figure_of(box((-0.25, -0.1, 0), (0.25, 0.1, 1.8), grey=0.4))
both_methods = pytest.mark.parametrize("method", ["fast", "reference"])


def fill(method, level, view, points, figure=SLAB, lighting=UNLIT, min_distance=3.0):
    frame, waypoints = render_frame(level, view, lighting), Waypoints(points)
    if method == "fast":
        return fill_pixelbank(frame, waypoints, figure, min_distance=min_distance)
    return reference_pixelbank(stage_of(level), view, frame, waypoints.points, poses(figure), min_distance)


def clutter(generator, count):
    lows = generator.uniform((-8, 4, 0), (8, 30, 1), (count, 3))
    return [box(low, low + generator.uniform(0.05, 2, 3), generator.random(3)) for low in lows]


def assert_same(fast, reference):
    """Equal but for the odd pixel whose centre lies within rounding of an edge."""
    differing = np.flatnonzero(fast.status != reference.status)
    ours, theirs = (bank.placements[~np.isin(bank.placements["waypoint"], differing)] for bank in (fast, reference))
    assert all(
        (bank.placements["visible_px"][np.isin(bank.placements["waypoint"], differing)] <= 1).all()
        for bank in (fast, reference)
    )
    for name in ("visible_px", "total_px"):
        np.testing.assert_allclose(ours[name], theirs[name], rtol=0.002, atol=2)
    np.testing.assert_allclose(ours["depth"], theirs["depth"], rtol=0.002)
    assert np.isclose(ours["contrast"], theirs["contrast"], rtol=0.01, atol=0.01).mean() >= 0.97
    hidings = [bank.least(bank.placements["visible_fraction"]) for bank in (fast, reference)]
    assert (np.abs(hidings[0] - hidings[1]) > 0.02).mean() < 0.001


@both_methods
def test_the_yard_has_its_ray_cast_answers(method):
    folder = KNOWN / "cover"
    result = map_view(
        load_level(folder / "yard.obj"),
        northward((1920, 1200)),
        waypoints=Waypoints.load(folder / "waypoints.csv"),
        figure=load_figure(folder / "cylinder.obj"),
        lighting=UNLIT,
        method=method,
    )
    cases = [case for case in csv.DictReader((folder / "expected.csv").read_text().splitlines()) if case["contrast"]]
    for name, tolerance in {"x": 0, "y": 0, "visible_px": 30, "total_px": 30, "contrast": 0.002}.items():
        expected = [float(case[name]) for case in cases]
        assert result.pixelbank.placements[name] == pytest.approx(expected, abs=tolerance), name
    with np.load(folder / "expected.npz") as known:
        for name in ("hiding", "blending"):
            assert (np.abs(result.maps[name] - known[name]) > 0.005).sum() < 100
        depths = [entry.depth for entry in result.pixelbank.at(*known["pixel"])]
        assert depths == pytest.approx(known["depths"], abs=0.2)


@pytest.mark.parametrize("posture", POSTURES)
def test_the_bundled_figure_shows_where_rays_say(posture):
    wall, place = box((0.7, 5, 0), (3, 5.2, 1.1)), np.array((1.1, 7, 0))
    view, figure = View(eye=(0, 0, 1.7), look_at=(1, 7, 0.8), size=(100, 150), fov=12), default_figure(posture)
    facing_the_eye = turn(-np.degrees(np.arctan2(place[0], place[1])))
    depth = cast(figure.corners @ facing_the_eye.T + place, view)
    visible = depth < cast([*wall.positions[wall.triangles], *GROUND.positions[GROUND.triangles]], view)

    bank = fill("fast", level_of(GROUND, wall), view, [place], figure)
    assert 0.1 < visible.sum() / np.isfinite(depth).sum() < 0.9
    assert (bank.mask(0) != visible).sum() <= 3
    assert bank.placements["total_px"][0] == pytest.approx(np.isfinite(depth).sum(), abs=3)
    assert bank.placements["depth"][0] == pytest.approx(depth[visible].mean(), abs=0.002)


@given(st.integers(0, 2**32), st.sampled_from(POSTURES), st.sampled_from([(320, 200), (203, 301)]))
def test_fast_equals_reference_in_random_worlds(seed, posture, size):
    generator = np.random.default_rng(seed)
    eye = generator.uniform((-2, -2, 0.5), (2, 2, 6))
    view = View(eye=eye, look_at=(0, 12, 1), size=size, fov=generator.uniform(15, 100))
    weather = {"shadows": seed % 4 == 1, "visibility": (None, 30)[seed % 3 == 1]}
    lighting = Lighting(sun_azimuth=generator.uniform(0, 360), sun=generator.random(3), **weather)
    figure = default_figure(posture).turned(generator.choice([0, generator.uniform(0, 360)]))
    scene = level_of(GROUND, *clutter(generator, 25)), view, generator.uniform((-6, -1, 0), (6, 25, 0), (30, 3))
    assert_same(*(fill(method, *scene, figure, lighting, 0) for method in ("fast", "reference")))


def test_fast_equals_reference_in_the_town(town):
    view = DEMO_VIEW.model_copy(update={"size": (640, 400)})
    points = explore(town, [view.eye]).points[::60]
    banks = [fill(method, town, view, points, default_figure(), DAYLIGHT) for method in ("fast", "reference")]
    assert np.bincount(banks[0].status)[[Status.VISIBLE, Status.HIDDEN]].min() > 15
    assert_same(*banks)


def test_edges_through_pixel_centres_belong_to_the_same_side_in_both_methods():
    # With a 90 degree view of 64 pixels, one pixel is a quarter of a metre at 8 m.
    card, view = figure_of(screen(-0.375, 0.375, 0, 0.125, 1.625)), northward((64, 64), height=1, fov=90)
    fast, reference = (fill(method, level_of(GROUND), view, [(0, 8, 0)], card) for method in ("fast", "reference"))
    assert fast.placements["total_px"][0] == 3 * 6
    assert np.array_equal(fast.mask(0), reference.mask(0))


@both_methods
def test_every_waypoint_gets_a_status(method):
    points = {
        (0, 10, 0): Status.VISIBLE,
        (3, 20, 0): Status.HIDDEN,
        (30, 10, 0): Status.OUTSIDE,
        (0, -9, 0): Status.OUTSIDE,
        (0, 2, 0): Status.TOO_NEAR,
    }
    bank = fill(method, level_of(GROUND, screen(2, 4, 19, 0, 3)), northward(), list(points))
    assert bank.status.tolist() == list(points.values())


@both_methods
def test_a_figure_through_the_near_plane_is_too_near(method):
    assert fill(method, level_of(GROUND), northward(), [(0, 0.1, 0)], min_distance=0).status[0] == Status.TOO_NEAR


@both_methods
def test_seen_from_the_air_flat_ground_hides_nothing(method):
    view, points = (
        View(eye=(0, -200, 300), look_at=(0, 50, 0), size=(320, 200), fov=2),
        [(x, 50, 0) for x in range(-5, 6)],
    )
    bank = fill(method, level_of(GROUND), view, [*points, (0, -199 + 1.5, 297 - 0.9)], default_figure())
    assert len(bank.placements) == len(points) + 1
    assert bank.placements["visible_fraction"].min() == 1


@both_methods
def test_the_frames_edge_is_not_cover(method):
    edge = 10 * np.tan(np.radians(20))
    whole, cut = fill(method, level_of(GROUND), northward(), [(0, 10, 0), (edge, 10, 0)]).placements
    assert cut["visible_fraction"] == 1
    assert cut["total_px"] == pytest.approx(whole["total_px"] / 2, rel=0.15)


@both_methods
@pytest.mark.parametrize(("alpha", "status"), [(0.49, Status.VISIBLE), (0.5, Status.HIDDEN)])
def test_a_surface_hides_from_an_alpha_of_a_half(method, alpha, status):
    level = level_of(GROUND, screen(-2, 2, 8, 0, 3, paint(alpha=alpha)))
    assert fill(method, level, northward(), [(0, 10, 0)]).status[0] == status


@both_methods
def test_a_cut_out_hides_only_where_it_is_opaque(method):
    stripes = np.full((64, 64, 4), 255, np.uint8)
    stripes[:, :32, 3] = 0
    level = level_of(GROUND, screen(-2, 2, 8, 0, 3, Material(texture=stripes)))
    assert fill(method, level, northward(), [(0, 10, 0)]).placements["visible_fraction"][0] == pytest.approx(
        0.5, abs=0.01
    )


@both_methods
@pytest.mark.parametrize(
    ("behind", "contrast"), [(0.4, 0), (0.8, 0.75), (0.2, 3), ((0.4, 0.8, 0.2), 1.25), (0, 102**2 - 1)]
)
def test_contrast_is_against_what_lies_beyond_and_not_against_the_cover(method, behind, contrast):
    level = level_of(screen(-9, 9, 12, -9, 9, paint(behind)), screen(-9, 9, 8, -9, 1, paint(1)))
    assert fill(method, level, northward(), [(0, 10, 0)]).placements["contrast"][0] == pytest.approx(contrast, rel=1e-4)


@both_methods
def test_with_no_background_pixel_the_contrast_is_1(method):
    peephole = [
        screen(-9, 9, 8, -9, 1.4),
        screen(-9, 9, 8, 1.6, 9),
        screen(-9, -0.1, 8, -9, 9),
        screen(0.1, 9, 8, -9, 9),
    ]
    assert fill(method, level_of(*peephole), northward(), [(0, 10, 0)]).placements["contrast"].tolist() == [1]


@given(st.integers(0, 2**32))
def test_an_added_obstacle_never_raises_a_visible_fraction(seed):
    generator = np.random.default_rng(seed)
    parts, points = clutter(generator, 12), generator.uniform((-6, 4, 0), (6, 35, 0), (200, 3))
    fractions = np.zeros((2, len(points)))
    for row, count in enumerate((8, 12)):
        placements = fill("fast", level_of(GROUND, *parts[:count]), northward(), points).placements
        fractions[row, placements["waypoint"]] = placements["visible_fraction"]
    assert (fractions[1] <= fractions[0] + 1e-3).all()


@given(st.floats(0, 360), st.sampled_from([(0, 0, 0), (500_000.25, 4_100_000.25, 120)]))
def test_turning_and_moving_everything_together_changes_nothing(degrees, shift):
    generator = np.random.default_rng(1)
    parts, points = [GROUND, *clutter(generator, 20)], generator.uniform((-4, 6, 0), (4, 20, 0), (60, 3))

    def bank(degrees, shift):
        eye, look_at, *moved = np.vstack([(0, 0, 1.7), (0, 10, 1.5), points]) @ turn(degrees).T + shift
        level, view = level_of(*parts, degrees=degrees, shift=shift), View(eye=eye, look_at=look_at, size=(320, 200))
        return fill("fast", level, view, moved, default_figure(), Lighting(sun_azimuth=215 - degrees))

    assert_same(bank(degrees, shift), bank(0, (0, 0, 0)))


def test_real_figures_agree_too(third_party):
    level = level_of(GROUND, *clutter(np.random.default_rng(2), 15))
    points = np.random.default_rng(3).uniform((-3, 6, 0), (3, 20, 0), (25, 3))
    for name in ("mannequiny/mannequiny.glb", "man/SKIN_man_green_shirt.dae"):
        figure = load_figure(third_party / "figures" / name)
        assert 1.5 < figure.bounds[1, 2] < 2.1
        assert_same(*(fill(m, level, northward((640, 400)), points, figure, DAYLIGHT) for m in ("fast", "reference")))
