"""Signal and clutter, on painted pictures."""

import cv2
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import Frame, Lighting, Target, Waypoints, default_figure, map_view, render_frame
from gazecast.render.fast import fast_poses
from gazecast.sim.search.conspicuity import appearances
from gazecast.sim.search.items import items_at
from tests.worlds import box, floor, level_of, northward

SHAPE, BODY = (200, 320), np.s_[70:130, 150:174]
colours = st.tuples(*[st.integers(0, 255)] * 3)


def plain(colour):
    return np.full((*SHAPE, 3), colour, np.uint8)


def blotched(seed, spread=25):
    blotches = np.random.default_rng(seed).normal(120, spread, (40, 64, 1)).repeat(5, 0).repeat(5, 1)
    return blotches.repeat(3, 2).clip(0, 255).astype(np.uint8)


def seen(background, clothes, body=BODY, cover=None, zoom=1, motion=None):
    """A figure 20 m away, before a wall. `cover` is a part of the background that lies before it."""
    picture, depth, mask = background.copy(), np.full(SHAPE, 30, np.float32), np.zeros(SHAPE, bool)
    mask[body] = True
    picture[mask], depth[mask] = clothes[mask], 20
    if cover:
        depth[cover] = 10
    picture, depth, mask = (each.repeat(zoom, 0).repeat(zoom, 1) for each in (picture, depth, mask))
    view = northward(depth.shape[::-1])
    (item,) = items_at(Frame(picture, depth, view.matrix, view.projection), {1: np.nonzero(mask)}, motion)
    return item.appearance


@given(colours, colours)
def test_on_a_plain_wall_the_signal_is_the_distance_in_cielab(wall, clothes):
    lab = cv2.cvtColor(np.float32([[wall, clothes]]) / 255, cv2.COLOR_RGB2Lab)[0]
    distance = np.linalg.norm((lab[0] - lab[1]) * (1, 0.5, 0.5))
    found = seen(plain(wall), plain(clothes))
    assert found.signal == pytest.approx(distance, rel=0.08, abs=0.6)
    assert found.clutter < 0.01


@given(colours, colours, st.sampled_from([np.s_[130:], np.s_[:, :150], np.s_[:, 174:]]))
def test_a_figure_like_its_background_does_not_show_whatever_its_cover(wall, cover, side):
    picture = plain(wall)
    picture[side] = cover
    assert seen(picture, plain(wall), cover=side).conspicuity < 0.1


@pytest.mark.parametrize("cover", [np.s_[130:], None], ids=["cover", "ground"])
def test_nor_does_it_show_in_a_plain_patch_among_busy_things(cover):
    picture = blotched(0)
    picture[50:130, 130:195] = 10
    assert (
        seen(picture, plain(10), np.s_[70:130, 150:174] if cover else np.s_[65:115, 152:172], cover).conspicuity < 0.1
    )


def test_a_matched_pattern_hides_and_a_plain_or_orange_coat_does_not():
    matched = [seen(blotched(seed), blotched(seed + 100)).conspicuity for seed in range(100)]
    grey, orange = ([seen(blotched(n), plain(each)).conspicuity for n in range(20)] for each in (120, (255, 90, 0)))
    assert np.median(matched) < 0.05
    assert np.percentile(matched, 90) < 0.3 < 0.5 < min(grey)
    assert max(grey) < 1.5
    assert min(orange) > 8


def test_clutter_masks_only_in_its_own_channel():
    darker, redder = (seen(blotched(0), plain(each)) for each in (40, (190, 90, 120)))
    assert darker.clutter > 3 * redder.clutter
    assert seen(blotched(0, 10), plain(40)).clutter == pytest.approx(darker.clutter * 10 / 25, rel=0.1)


def test_two_steps_of_255_in_the_dark_are_no_signal_whatever_their_ratio():
    assert seen(plain(3), plain(1)).conspicuity == 0
    assert seen(plain(150), plain(50)).conspicuity > 10


def test_the_pictures_resolution_hardly_matters():
    coarse, fine = (seen(blotched(0, 12), plain(70), zoom=zoom) for zoom in (1, 4))
    assert fine == pytest.approx(coarse, rel=0.12)


def test_scraps_are_less_solid_and_show_less_than_one_piece_of_their_area():
    piece, scraps = (seen(plain(150), plain(50), body) for body in (np.s_[90:110, 150:170], np.s_[70:130:3, 140:180:2]))
    assert scraps.root_area_deg == pytest.approx(piece.root_area_deg, rel=0.01)
    assert scraps.solidity < 0.4 < 0.9 < piece.solidity
    assert scraps.signal < piece.signal / 2


def test_movement_shows_what_is_otherwise_unseen():
    moving = seen(plain(90), plain(90), motion=np.full(SHAPE, 0.5, np.float32))
    assert (moving.signal, moving.movement, moving.conspicuity) == pytest.approx((0, 0.5, 4), abs=0.1)


@given(st.integers(0, 199), st.integers(0, 319), st.integers(1, 200), st.integers(1, 320), st.integers(1, 9))
def test_any_shape_anywhere_in_the_frame_has_measures(top, left, height, width, step):
    found = seen(blotched(0), plain((200, 30, 30)), np.s_[top : top + height : step, left : left + width : step])
    assert np.isfinite(found).all()
    assert found.signal > 0


def test_a_figure_that_fills_the_picture_shows_unless_it_is_black():
    assert seen(plain(0), plain(90), np.s_[:]).conspicuity > 5
    assert seen(plain(90), plain(0), np.s_[:]).conspicuity == 0


def test_a_figure_of_the_fast_method_measures_as_one_that_is_drawn_into_the_picture():
    level = level_of(floor(-30, -2, 30, 60), box((-3, 14, 0), (0.1, 14.3, 1.1), (0.7, 0.3, 0.2)))
    view, fog, points = (
        northward((640, 400)),
        Lighting(visibility=150),
        np.array([(0, 15, 0), (3, 9, 0), (-5, 40, 0.0)]),
    )
    frame, fast = render_frame(level, view, fog), {}

    def visit(_, sightings, cutouts):
        measures = np.transpose(appearances(frame, cutouts, sightings["visible_px"]))
        fast.update(zip(sightings["waypoint"].tolist(), measures, strict=True))

    fast_poses(frame, points, [default_figure()], 0, visit=visit)
    for number, point in enumerate(points):
        target = Target(default_figure(), tuple(point))
        (sight,) = map_view(level, view, targets=[target], lighting=fog, waypoints=Waypoints(points)).sights
        assert fast[number] == pytest.approx(np.array(sight.appearance), rel=0.03)
