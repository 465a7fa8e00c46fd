import csv
from dataclasses import replace

import networkx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from gazecast import DEMO_VIEW, InputError, View, Walker, explore, load_level, render_frame
from gazecast.assets.town import HIDING_SPOTS
from gazecast.sim.explorer.explore import explore_view
from tests.worlds import KNOWN, box, floor, level_of, quad, screen, turn

angles, offsets = st.floats(0, 360), st.tuples(st.floats(-1, 1), st.floats(-1, 1), st.floats(-1, 1))
YARD = floor(-3, -4, 3, 4)


def reaches(waypoints, point, within=0.6):
    return np.linalg.norm(waypoints.points - point, axis=1).min() < within


def crosses(*parts, degrees=0.0, shift=(0, 0, 0), goal=(0, 3, 0), **walker):
    """Whether the walk gets from the south of the parts to the goal, with the whole world turned and shifted."""
    start, goal = np.array([(0, -3, 0), goal]) @ turn(degrees).T + shift
    return reaches(explore(level_of(*parts, degrees=degrees, shift=shift), [start], Walker(**walker)), goal)


def wall_with_gap(width, thickness):
    return box((-4, 0, 0), (-width / 2, thickness, 3)), box((width / 2, 0, 0), (4, thickness, 3))


def stairs(riser, tread, count):
    steps = [box((-1, n * tread - 2, 0), (1, 4, (n + 1) * riser)) for n in range(count)]
    return floor(-3, -4, 3, -2), *steps


def ramp(degrees, rise=1.5):
    run = rise / np.tan(np.radians(degrees))
    slope = quad([(-3, -2, 0), (3, -2, 0), (3, run - 2, rise), (-3, run - 2, rise)])
    return floor(-3, -4, 3, -2), slope, floor(-3, run - 2, 3, run + 6, rise)


def test_the_obstacle_course_agrees_with_recast():
    probes = list(csv.DictReader((KNOWN / "course/probes.csv").read_text().splitlines()))
    points = np.array([[float(probe[axis]) for axis in "xyz"] for probe in probes])
    waypoints = explore(load_level(KNOWN / "course/course.obj"), points[0])
    found = [(probe["case"], reaches(waypoints, point)) for probe, point in zip(probes, points, strict=True)]
    assert found == [(probe["case"], probe["reachable"] == "1") for probe in probes]


@pytest.mark.parametrize("step", [0.2, 0.5, 1.0])
def test_open_ground_gets_a_hexagonal_lattice_through_the_worlds_origin(step):
    waypoints = explore(level_of(floor(-10, -10, 10, 10, z=2)), [(3.3, 1.1, 9)], Walker(step=step))
    x, y, z = waypoints.points.T
    j = y / (step * np.sqrt(3) / 2)
    on_lattice = np.isclose(j, j.round(), atol=1e-3) & np.isclose(
        x / step - j / 2, (x / step - j / 2).round(), atol=1e-3
    )
    inner = (np.abs(x) < 8) & (np.abs(y) < 8)
    assert on_lattice[inner].all()
    assert (z == 2).all()
    assert len(waypoints) == pytest.approx(400 / (step**2 * np.sqrt(3) / 2), rel=0.08)
    assert {waypoints.graph.degree[row] for row in np.flatnonzero(inner)} == {6}
    assert waypoints.graph.number_of_edges() == len(waypoints.links)


@settings(max_examples=150)
@given(angles, offsets, st.sampled_from([0.01, 0.2, 0.6, 2.0]))
def test_a_door_of_80_cm_is_found_at_any_angle_and_offset(degrees, shift, thickness):
    assert crosses(YARD, *wall_with_gap(0.8, thickness), degrees=degrees, shift=shift)


@settings(max_examples=60)
@given(angles, offsets, st.sampled_from([0.001, 0.3]))
def test_a_gap_narrower_than_the_walker_is_never_passed(degrees, shift, thickness):
    assert not crosses(YARD, *wall_with_gap(0.49, thickness), degrees=degrees, shift=shift)


@settings(max_examples=60)
@given(angles, offsets, st.floats(0.42, 1.78))
def test_a_wire_blocks_at_any_height_between_climb_and_crown(degrees, shift, height):
    assert not crosses(YARD, screen(-4, 4, 0, height, height + 0.002), degrees=degrees, shift=shift)


@given(angles, offsets, st.sampled_from([0.1, 0.38, 1.82]))
def test_a_wire_is_stepped_over_or_walked_under(degrees, shift, height):
    assert crosses(YARD, screen(-4, 4, 0, height, height + 0.002), degrees=degrees, shift=shift)


@given(angles, offsets, st.sampled_from([(0.18, 0.28), (0.22, 0.22), (0.3, 0.3), (0.25, 0.2)]))
def test_stairs_are_walked_tread_by_tread(degrees, shift, stair):
    assert crosses(*stairs(*stair, 10), degrees=degrees, shift=shift, goal=(0, 3, 10 * stair[0]))


@given(angles, offsets, st.sampled_from([(0.39, True), (0.42, False), (0.79, False)]))
def test_a_ledge_is_climbed_only_up_to_the_climb(degrees, shift, case):
    height, climbed = case
    assert crosses(YARD, box((-4, 0, 0), (4, 5, height)), degrees=degrees, shift=shift, goal=(0, 3, height)) == climbed


@given(angles, st.sampled_from([(20, True), (45, True), (48, False), (60, False)]))
def test_a_ramp_is_walked_up_to_the_slope(degrees, case):
    assert crosses(*ramp(case[0]), degrees=degrees, goal=(0, 3, 1.5)) == case[1]


def test_a_walker_that_climbs_little_still_takes_a_ramp():
    assert crosses(*ramp(30), goal=(0, 3, 1.5), climb=0.05)
    assert not crosses(YARD, box((-4, 0, 0), (4, 5, 0.1)), goal=(0, 3, 0.1), climb=0.05)


@given(angles, offsets, st.sampled_from([(0.04, True), (0.6, False)]))
def test_a_crack_is_crossed_and_a_trench_is_not(degrees, shift, case):
    assert crosses(floor(-3, -4, 3, 0), floor(-3, case[0], 3, 4), degrees=degrees, shift=shift) == case[1]


def test_a_low_ceiling_blocks_only_a_tall_walker():
    tunnel = YARD, floor(-9, 0, 9, 9, z=1.5)
    assert not crosses(*tunnel)
    assert crosses(*tunnel, height=1.4)


def test_a_long_narrow_dead_end_has_waypoints_all_along():
    walls = box((-4, 0, 0), (-0.18, 9, 3)), box((0.62, 0, 0), (4, 9, 3))
    level = level_of(floor(-3, -4, 3, 8), *walls, degrees=90)
    waypoints = explore(level, [(3, 0, 0)])
    assert all(reaches(waypoints, (-depth, 0.22, 0)) for depth in np.arange(0, 7.5, 0.25))
    assert networkx.is_connected(waypoints.graph)


@given(angles, offsets)
def test_a_second_door_shortens_the_route_and_no_link_cuts_a_wall(degrees, shift):
    pieces = [box((x0, 0, 0), (x1, 0.3, 3)) for x0, x1 in ((-9, -6.4), (-5.6, 5.6), (6.4, 9))]
    level = level_of(floor(-8, -3, 8, 3), *pieces, degrees=degrees, shift=shift)
    waypoints = explore(level, [np.array((0, -2, 0)) @ turn(degrees).T + shift])
    own = (waypoints.points - shift) @ turn(degrees)
    for door in (-6, 6):
        ends = (np.linalg.norm(own - (door, y, 0), axis=1).argmin() for y in (-1, 1.3))
        assert networkx.shortest_path_length(waypoints.graph, *ends, weight="length") < 4.5
    x, y, _ = np.linspace(own[waypoints.links[:, 0]], own[waypoints.links[:, 1]], 9).reshape(-1, 3).T
    assert np.hypot(np.maximum(0.4 - np.abs(np.abs(x) - 6), 0), np.maximum(np.abs(y - 0.15) - 0.15, 0)).min() > 0.248


def test_a_start_drops_to_the_floor_at_or_below_it():
    level = level_of(YARD, floor(-3, -4, 3, 4, z=2.0))
    heights = [explore(level, [(0, 0, z)]).points[0, 2] for z in (-0.3, 0, 1.7, 1.85, 1.99, 2, 500)]
    assert heights == [0, 0, 0, 0, 2, 2, 2]
    assert set(explore(level, [(0, 0, 0), (0, 0, 2)]).points[:, 2]) == {0, 2}


@given(angles, offsets)
def test_a_start_beside_a_thin_wall_stays_on_its_side(degrees, shift):
    start, far_side = np.array([(0, -0.03, 1.7), (0, 3, 0)]) @ turn(degrees).T + shift
    level = level_of(YARD, screen(-4, 4, 0, 0, 3), degrees=degrees, shift=shift)
    assert not reaches(explore(level, [start]), far_side)


def test_a_platform_between_lattice_points_still_gets_a_waypoint():
    assert len(explore(level_of(floor(0.08, 0.05, 0.42, 0.35, z=9)), [(0.25, 0.2, 10)])) == 1


def test_the_waypoints_do_not_depend_on_the_start(town):
    first, second = explore(town, [DEMO_VIEW.eye]), explore(town, list(HIDING_SPOTS.values()))
    assert np.array_equal(first.points, second.points)
    assert np.array_equal(first.links, second.links)
    assert networkx.is_connected(first.graph)
    assert all(reaches(first, spot) for spot in HIDING_SPOTS.values())


def test_survey_coordinates_keep_the_lattice_exact():
    shift = np.array((500_000.25, 4_100_000.25, 120))
    waypoints = explore(level_of(YARD, shift=shift), [shift])
    lengths = [length for *_, length in waypoints.graph.edges(data="length")]
    assert np.median(lengths) == pytest.approx(0.5, abs=2e-4)
    assert np.abs(waypoints.points - shift).max(axis=0) == pytest.approx((3, 4, 0), abs=0.45)


def test_the_walk_stops_at_the_range_and_says_so():
    level = level_of(floor(-900, -900, 900, 900))
    waypoints = explore(level, [(5, 5, 0)], Walker(range=20))
    assert 19.5 < np.linalg.norm(waypoints.points - (5, 5, 0), axis=1).max() <= 20.001
    assert "stopped 20 m" in waypoints.notes[0]
    assert not explore(level_of(YARD), [(0, 0, 0)]).notes


def test_passable_triangles_do_not_block_and_no_walk_ones_do_not_bear():
    level = level_of(YARD, screen(-4, 4, 0, 0, 3, node="door"), floor(-3, 2, 3, 4, z=0.1, node="water"))
    door, water = (level.node_ids == level.nodes.index(name) for name in ("door", "water"))
    farthest = [
        explore(replace(level, **marks), [(0, -3, 0)]).points[:, 1].max()
        for marks in ({}, {"passable": door}, {"passable": door, "no_walk": water})
    ]
    assert farthest == pytest.approx([-0.4, 3.9, 1.8], abs=0.3)


def test_with_no_start_the_walk_takes_the_town_and_not_the_fields_round_it(town):
    waypoints = explore(town)
    assert np.array_equal(waypoints.points, explore(town, [DEMO_VIEW.eye]).points)
    assert "--start" in waypoints.notes[0]


def test_an_observer_on_a_tower_searches_the_ground_in_view_but_not_the_roofs():
    level = level_of(floor(-30, -5, 30, 60), box((-1, -1, 0), (1, 1, 9)), box((-4, 25, 0), (4, 33, 3)))
    view = View(eye=(0, 0.5, 10.7), look_at=(0, 30, 0), size=(320, 200))
    waypoints = explore_view(level, render_frame(level, view))
    assert set(waypoints.points[:, 2]) == {0, 9}
    assert "open ground" in waypoints.notes[0]
    assert "Roofs" in waypoints.notes[1]


def test_a_tower_searches_a_small_yard_that_has_a_slab_under_it():
    level = level_of(box((-8, -2, -3), (8, 18, 0)), box((-1, -1, 0), (1, 1, 5)))
    view = View(eye=(0, 0.5, 6.7), look_at=(0, 14, 0), size=(320, 200))
    assert set(explore_view(level, render_frame(level, view)).points[:, 2]) == {0, 5}


ROOM = (
    floor(-4, -4, 4, 4),
    box((-4.2, -4.2, 2.6), (4.2, 4.2, 2.65)),
    box((-1.5, -3, 0.7), (1.5, -1, 0.8)),
    *(box(*sides) for x in (-4.2, 4) for sides in (((x, -4, 0), (x + 0.2, 4, 2.6)), ((-4, x, 0), (4, x + 0.2, 2.6)))),
)


@pytest.mark.parametrize("eye", [(3.7, -3.7, 2.58), (0, -2, 1.6), (0, -4.1, 1.7)])
def test_an_eye_under_the_ceiling_over_a_table_or_in_a_wall_searches_the_room(eye):
    level, view = level_of(*ROOM), View(eye=eye, look_at=(0, 4, 1.7), size=(320, 200))
    heights = explore_view(level, render_frame(level, view)).points[:, 2]
    assert (heights == 0).sum() > 150
    assert heights.max() < 1


def test_with_no_start_the_walk_takes_every_furnished_storey_and_not_the_roof():
    upstairs = [replace(part, positions=np.add(part.positions, (0, 0, 2.65))) for part in ROOM]
    assert set(explore(level_of(*ROOM, *upstairs)).points[:, 2]) == {0, 2.65}
    assert len(explore(level_of(YARD))) > 150


@pytest.mark.parametrize("eye", [(0, 0, -5), (5000, 0, 1.7), (0, 0, 5000)])
def test_an_eye_with_no_ground_near_is_refused(eye):
    level, view = level_of(YARD), View(eye=eye, look_at=np.add(eye, (0, 1, 0)), size=(64, 40))
    with pytest.raises(InputError, match=r"no ground .*--eye"):
        explore_view(level, render_frame(level, view))


def test_a_level_with_no_floor_and_a_start_off_the_level_are_refused():
    with pytest.raises(InputError, match="no ground"):
        explore(level_of(screen(-4, 4, 0, 0, 3)))
    with pytest.raises(InputError, match=r"--start 50,0,0 has no floor.* -3,-4,0 to 3,4,0"):
        explore(level_of(YARD), [(50, 0, 0)])


def test_many_storeys_outgrow_the_first_reservation():
    level = level_of(*(floor(0, 0, 30, 30, z=3 * storey) for storey in range(12)))
    one, three = (explore(level, [(5, 5, 3 * storey) for storey in range(count)]) for count in (1, 3))
    assert len(three) == 3 * len(one)


def test_a_walk_past_the_limit_is_refused(monkeypatch):
    monkeypatch.setattr("gazecast.sim.explorer.walk.MAX_SPOTS", 60_000)
    with pytest.raises(InputError, match="Lower --range"):
        explore(level_of(floor(-900, -900, 900, 900)), [(0, 0, 0)])


@pytest.mark.parametrize(
    ("setting", "option"), [({"step": 0}, "--step"), ({"slope": np.nan}, "--slope"), ({"climb": 2}, "--climb")]
)
def test_an_impossible_walker_is_refused_by_its_option(setting, option):
    with pytest.raises(InputError, match=option):
        Walker(**setting)


@given(st.floats(5, 30), offsets)
def test_ground_seen_at_the_edge_of_the_range_joins_the_one_walk(reach, shift):
    level, view = (
        level_of(floor(-90, -90, 90, 90)),
        View(eye=np.add((0, 0, 20), shift), look_at=(0, 9, 0), fov=120, size=(400, 250)),
    )
    seen, walked = (
        explore_view(level, render_frame(level, view), Walker(range=reach)),
        explore(level, [view.eye], Walker(range=reach)),
    )
    assert np.array_equal(seen.links, walked.links)
