"""Fog, shadows and motion, against geometry."""

import math

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import DEMO_VIEW, UNLIT, Lighting, Target, View, Waypoints, fill_pixelbank, motion, render_frame
from tests.worlds import box, figure_of, floor, level_of, northward

GROUND = floor(-80, -10, 80, 120)
SLAB = figure_of(box((-0.25, -0.1, 0), (0.25, 0.1, 1.8), grey=0.4))


def pixel_of(frame, point):
    x, y, _ = frame.project(np.array(point))
    return round(y), round(x)


@pytest.mark.parametrize("distance", [10, 25, 50])
def test_fog_follows_koschmieders_law_on_level_and_figure_alike(distance):
    fog = Lighting(**dict(UNLIT) | {"visibility": 50})
    level = level_of(GROUND, box((-1.5, distance - 0.1, 0), (-0.5, distance + 0.1, 1.8), grey=0.4))
    frame = render_frame(level, northward((640, 400)), fog, [Target(SLAB, (1, distance, 0))])
    expected = fog.horizon + (102 - np.array(fog.horizon)) * 0.02 ** (distance / 50)
    for x in (-1, 1):
        assert frame.colour[pixel_of(frame, (x, distance, 0.9))] == pytest.approx(expected, abs=1.5)


def test_fog_lowers_a_figures_contrast_with_its_distance():
    level, points = level_of(GROUND), Waypoints([(0, 10, 0), (0, 30, 0), (0, 90, 0)])
    frame = render_frame(level, northward((640, 400)), Lighting(visibility=60))
    near, middle, far = fill_pixelbank(frame, points, SLAB).placements["contrast"]
    assert near > middle > 0.02 > far


@given(st.floats(0, 360), st.floats(15, 85), st.floats(8, 60))
def test_a_roofs_shadow_falls_where_the_suns_rays_say(azimuth, elevation, distance):
    lighting = Lighting(sun_azimuth=azimuth, sun_elevation=elevation, shadows=True)
    spot = np.array([0, distance, 0.0])
    middle = spot + lighting.to_sun * 40 / lighting.to_sun[2]
    level = level_of(floor(-80, -10, 80, 120), box(middle - (1.5, 1.5, 0), middle + np.array([1.5, 1.5, 0.01])))
    view = View(eye=(0, 0, 0.5 * distance), look_at=spot, size=(320, 200), fov=80)
    plain, shaded = (
        render_frame(level, view, Lighting(**dict(lighting) | {"shadows": False})),
        render_frame(level, view, lighting),
    )
    rows, columns = np.nonzero(np.isfinite(plain.depth))
    points = plain.eye + plain.rays(rows, columns) * plain.depth[rows, columns, None]
    off = np.where(np.abs(points[:, 2]) < 0.1, np.abs(points - spot)[:, :2].max(axis=1), np.nan)
    share = shaded.colour[rows, columns, 1] / plain.colour[rows, columns, 1]
    assert share[off < 0.9] == pytest.approx(1 / (1 + math.sin(math.radians(elevation))), abs=0.02)
    assert (share[off > 1.8] == 1).all()


def test_a_shadow_darkens_the_part_of_a_figure_that_it_falls_on():
    # The sun is behind the eye, so the wall's shadow reaches 1 m up the figure, which has many facets.
    lighting = Lighting(sun_azimuth=180, sun_elevation=45, shadows=True)
    column = figure_of(*(box((-0.25, -0.1, z), (0.25, 0.1, z + 0.1), grey=0.4) for z in np.arange(18) / 10))
    level, view = (
        level_of(GROUND, box((-3, 1.8, 0), (3, 1.9, 9))),
        View(eye=(0, 3, 1), look_at=(0, 10, 1), size=(320, 200)),
    )
    frame = render_frame(level, view, lighting, [Target(column, (0, 10, 0))])
    low, high = (frame.colour[pixel_of(frame, (0, 9.9, z))][0] for z in (0.8, 1.2))
    assert (low, high) == pytest.approx((102 * 0.55, 102 * 0.55 * (1 + math.sqrt(0.5))), abs=1)


@pytest.mark.parametrize(("step", "turn", "fov"), [(0, 0, 40), (0.1, 0, 40), (0, 1.5, 40), (0.5, -1, 45)])
def test_only_what_moved_is_in_motion_however_the_camera_moves(town, step, turn, fov):
    before = View(**DEMO_VIEW.model_dump() | {"size": (960, 600)})
    after = View(
        eye=np.add(before.eye, (step, step, 0)), look_at=np.add(before.look_at, (turn, 0, 0)), size=(960, 600), fov=fov
    )
    still = Target(SLAB, (-1, -12, 0))
    earlier = render_frame(town, before, targets=[still, Target(SLAB, (1, -8, 0))])
    later = render_frame(town, after, targets=[still, Target(SLAB, (1.3, -8, 0))])
    moved, (row, column) = motion(earlier, later), pixel_of(later, (1.3, -8, 0.9))
    assert moved[row - 70 : row + 70, column - 25 : column + 25].max() > 0.6
    moved[row - 100 : row + 100, column - 70 : column + 50] = 0
    assert (moved > 0.1).mean() <= (0.002 if step or turn else 0)
    assert moved.max() < 0.6
