import math

import networkx
import numpy as np
import polars as pl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import gazecast
from gazecast import InputError, Patrol, Post
from gazecast.sim.folders import whole_result
from tests.worlds import box, figure_of, floor, level_of

EYE, GROUND = (0, 0, 1.7), floor(-20, -20, 20, 20)
POLE = figure_of(box((-0.15, -0.01, 0), (0.15, 0.01, 1.8), 0.1))
WALL = box((-4, 8, 0), (4, 8.2, 3))


def at(found, x, y, column="exposure"):
    return found.table[column][found.waypoints.nearest((x, y, 0))]


def ring(radius, height):
    """Four walls round the origin."""
    far = radius + 0.01
    return [
        part
        for side in (-1, 1)
        for part in (
            box((-far, side * radius, 0), (far, side * far, height)),
            box((side * radius, -far, 0), (side * far, far, height)),
        )
    ]


@settings(max_examples=5)
@given(degrees=st.floats(0, 90), eye_height=st.floats(1.3, 9))
def test_exposure_behind_a_low_wall_is_what_geometry_says_in_every_direction(degrees, eye_height):
    level = level_of(floor(-30, -30, 30, 30), *ring(5, 1.2), degrees=degrees)
    found = gazecast.audit(
        level, [(0, 0, eye_height)], figure=POLE, starts=[(0, 0, 0), (12, 0, 0)], walker=gazecast.Walker(step=1)
    )
    x, y, _ = found.waypoints.points.T
    angle = np.radians(degrees)
    outward = np.maximum(np.abs(x * np.cos(angle) + y * np.sin(angle)), np.abs(y * np.cos(angle) - x * np.sin(angle)))
    shadow = np.where(outward > 5, eye_height + (1.2 - eye_height) * outward / 5.01, 0)
    errors = np.abs(found.exposure - (1 - shadow.clip(0, 1.8) / 1.8))[outward > 0]  # From above, it is too thin.
    assert (np.percentile(errors, 95) < 0.03, errors.max() < 0.12) == (True, True)


def test_a_chance_rises_with_time_and_watchers_and_falls_with_distance_and_the_ground_to_watch():
    level, fog = level_of(floor(-3, -2, 3, 150, grey=0.4)), gazecast.Lighting(visibility=200)
    post = Post(eye=EYE, bearing=0, fov=40)

    def chances(*posts, **options):
        return gazecast.audit(level, posts, lighting=fog, starts=[(0, 0, 0)], **options)

    found = chances(post)
    assert at(found, 0, 20, "chance") > 0.99 > at(found, 0, 110, "chance") > at(found, 0, 140, "chance") > 0
    assert chances(post, post).chance == pytest.approx(1 - (1 - found.chance) ** 2, abs=1e-5)
    assert at(chances(post, seconds=10), 0, 110, "chance") > at(found, 0, 110, "chance")
    assert at(chances(post, seconds=0.2), 0, 20, "chance") < 0.001
    assert at(chances(Post(eye=EYE)), 0, 110, "chance") < at(found, 0, 110, "chance") - 0.2


def test_one_who_watches_all_round_has_no_favourite_side():
    level = level_of(GROUND)
    found = gazecast.audit(level, EYE, lighting=gazecast.UNLIT)
    chances = [at(found, x, y, "chance") for x, y in ((0, 13), (0, -13), (13, 0), (-13, 0))]
    assert np.ptp(chances) < 0.03
    assert 0.5 < chances[0] < 0.99


def test_a_post_sees_its_own_sector_and_a_patrol_sees_round_the_wall():
    level = level_of(GROUND, WALL)
    east = gazecast.audit(level, [Post(eye=(0, 0, 0), bearing=90, fov=60)])
    assert [at(east, *place) > 0.9 for place in ((10, 0), (10, 5), (10, 7), (-10, 0))] == [True, True, False, False]
    assert "lies on the floor" in east.notes[-1]
    walked = gazecast.audit(level, patrols=Patrol(through=[(0, 0, 0), (12, 10, 0)], every=6))
    assert (at(walked, 0, 10) > 0.9, 0 < at(walked, 0, 10, "seen_from") < 0.6, at(walked, 0, -9, "seen_from")) == (
        True,
        True,
        1,
    )


def test_a_hider_takes_the_posture_that_shows_least():
    level, postures = (
        level_of(GROUND, box((-4, 8, 0), (4, 8.2, 1))),
        map(gazecast.default_figure, ("standing", "prone")),
    )
    found = gazecast.audit(level, [Post(eye=EYE, bearing=0)], figure=list(postures))
    assert (at(found, 0, 10), at(found, 0, 10, "posture"), at(found, 0, 8.6, "posture")) == (0, "prone", "standing")


@pytest.fixture(scope="module")
def walled():
    return gazecast.audit(level_of(GROUND, WALL), EYE)


def test_the_blind_spot_is_the_walls_shadow_and_hiding_places_lie_on_its_edge(walled):
    (spot,) = walled.blind_spots.to_dicts()
    assert (spot["area_m2"], spot["x"]) == (pytest.approx((8 + 20) / 2 * 12, rel=0.1), pytest.approx(0, abs=0.5))
    places = walled.hiding_places
    assert len(places) > 3 and ((places["x"].abs() - places["y"] / 2).abs() < 0.4).all()
    assert places["score"].is_sorted(descending=True) and places["y"][0] < 13


def test_only_who_can_see_past_the_wall_has_a_hiding_place(walled):
    low_wall = gazecast.audit(level_of(GROUND, box((-4, 8, 0), (4, 8.2, 1.4))), EYE)
    assert (at(low_wall, 0, 10, "watches"), low_wall.hiding_places["y"][0] < 9) == (True, True)
    x, y, _ = walled.waypoints.points.T
    edge = np.abs(x) - y / 2
    assert walled.watches[(y > 8.3) & (edge > 0)].all() and not walled.watches[(y > 8.3) & (edge < -0.15)].any()
    assert walled.watches[walled.hiding_places["waypoint"]].all()


@given(st.floats(0, 360))
def test_a_route_over_open_ground_is_straight_and_one_round_a_wall_is_taut(walled, bearing):
    ahead = 6 * np.array([np.sin(np.radians(bearing)), np.cos(np.radians(bearing)), 0])
    way = walled.route(-ahead, ahead, shortest=True)
    assert way["along"][-1] == pytest.approx(math.dist(way.row(0)[:3], way.row(-1)[:3]), abs=0.01)
    assert networkx.is_path(walled.waypoints.graph, way["waypoint"].to_list())
    taut = math.hypot(4.25, 8) + 0.2 + math.hypot(4.25, 7.4)
    assert walled.route((0, 0, 0), (0, 15.6, 0), shortest=True)["along"][-1] == pytest.approx(taut, rel=0.05)


def test_an_audit_replaces_its_own_files_and_no_others(walled, tmp_path):
    with whole_result(tmp_path) as staging:
        (staging / "walk.gif").write_text("a recording")
    walled.save(tmp_path, route=[(-6, 7, 0), (6, 7, 0)])
    walled.save(tmp_path)
    assert ((tmp_path / "walk.gif").exists(), (tmp_path / "route.csv").exists()) == (True, False)


def test_the_least_exposed_route_keeps_to_the_shadow(walled):
    ends = (-12, 19, 0), (6, 8.5, 0)
    hidden, direct = walled.route(*ends), walled.route(*ends, shortest=True)
    assert hidden["exposure"].sum() <= direct["exposure"].sum() and hidden["along"][-1] >= direct["along"][-1]
    round_about = walled.route((-6, 7, 0), (6, 7, 0))
    assert round_about["y"].max() > 8.2 > walled.route((-6, 7, 0), (6, 7, 0), shortest=True)["y"].max()
    with pytest.raises(InputError, match="No waypoint"):
        walled.route((0, 0, 0), (90, 0, 0))


def test_an_edit_shows_as_changes_and_an_obstacle_exposes_nothing(walled, tmp_path, open_page):
    walled.save(tmp_path)
    after = gazecast.audit(level_of(GROUND, WALL, box((-2, -9, 0), (2, -7, 3))), EYE)
    changes = after.changes_since(tmp_path)
    assert changes.equals(after.changes_since(walled)) and walled.changes_since(tmp_path).is_empty()
    # The new block is also a background, which changes the chance of those who stand before it.
    behind = changes.filter(pl.col("exposure_before").ne_missing(pl.col("exposure_after")))
    assert set(behind["change"]) == {"less exposed", "gone"}
    assert behind["y"].max() < -6.5
    assert changes["y"].max() < 0
    assert after.changed_areas(changes)["gone"] == pytest.approx(4.5 * 2.5, rel=0.15)
    assert set(walled.changes_since(after)["change"]) == {"more exposed", "new"}

    page = open_page(after.save(tmp_path, before=tmp_path, route=[(-6, 7, 0), (6, 7, 0)]))
    assert (page.locator("#plans img").count(), page.locator("#spots tbody tr").count()) == (2, 2)
    assert page.locator("#changed td").first.inner_text() == "0 m²"
    assert pl.read_csv(tmp_path / "exposure.csv").equals(after.table)


def test_the_model_lies_over_a_level_in_survey_coordinates_and_each_storey_has_a_plan(tmp_path):
    shift = np.array([500_000, 4_000_000, 100])
    level = level_of(floor(-6, -6, 6, 6), floor(-6, -6, 6, 6, z=3), shift=shift)
    found = gazecast.audit(level, [shift + EYE], starts=[shift, shift + np.array([0, 0, 3])])
    found.save(tmp_path)
    model = gazecast.load_level(tmp_path / "exposure.glb")
    unseen = model.corners[model.node_ids == model.nodes.index("audit/exposure unseen")] + model.origin
    upstairs = found.waypoints.points[found.exposure == 0]
    assert upstairs.mean(axis=0) == pytest.approx(shift + np.array([0, 0, 3]), abs=0.3)
    assert unseen.reshape(-1, 3).mean(axis=0) == pytest.approx(upstairs.mean(axis=0) + np.array([0, 0, 0.06]), abs=0.01)
    assert sorted(path.name for path in tmp_path.glob("*.png")) == ["exposure-1.png", "exposure-2.png"]
    with pytest.raises(InputError, match="no way on foot"):
        gazecast.audit(level, [shift + EYE], starts=[shift]).route(shift, shift + np.array([2, 2, 3]))


def test_other_waypoints_change_no_measure(walled):
    nearer = gazecast.audit(walled.level, EYE, walker=gazecast.Walker(range=13))
    assert set(nearer.changes_since(walled)["change"]) == {"gone"}
