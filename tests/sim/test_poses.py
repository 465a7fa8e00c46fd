"""Postures and facings in the pixelbank, and the maps that join the two papers."""

import numpy as np
import pytest

from gazecast import (
    DEMO_VIEW,
    GazeWeights,
    InputError,
    Pixelbank,
    Status,
    Target,
    View,
    Walker,
    Waypoints,
    default_figure,
    fill_pixelbank,
    map_view,
    render_frame,
)
from gazecast.assets.figure import POSTURES
from tests.worlds import box, figure_of, floor, level_of, northward

EVERY_POSTURE = [default_figure(posture) for posture in POSTURES]
GROUND, VIEW = floor(-12, -2, 12, 30), northward((320, 200))


def room_at(level, point, facings=1):
    bank = map_view(level, VIEW, waypoints=Waypoints([point]), figure=EVERY_POSTURE, facings=facings).pixelbank
    return {(posture, turn) for posture, turn in bank.poses[bank.statuses[:, 0] != Status.NO_ROOM].tolist()}


@pytest.mark.parametrize(("ceiling", "fitting"), [(1.85, 4), (1.5, 3), (1.2, 2), (0.8, 1), (0.5, 0)])
def test_a_posture_needs_its_headroom(ceiling, fitting):
    level = level_of(GROUND, box((-3, 10, ceiling), (3, 16, ceiling + 0.1)))
    assert room_at(level, (0, 13, 0)) == {
        (posture, 0) for posture in ("prone", "crouching", "kneeling", "standing")[:fitting]
    }


@pytest.mark.parametrize(
    ("parts", "height"),
    [([box((x, 10, 0), (x + 0.1, 16, 1)) for x in (-0.7, 0.6)], 0), ([box((-0.6, 10, 0), (0.6, 16, 1))], 1)],
    ids=["an alley", "a wall's top"],
)
def test_a_figure_lies_along_a_narrow_place_and_not_across_it(parts, height):
    fitting = room_at(level_of(GROUND, *parts), (0, 13, height), facings=4)
    assert {turn for posture, turn in fitting if posture == "prone"} == {0, 180}
    assert {turn for posture, turn in fitting if posture == "standing"} == {0, 90, 180, 270}


def test_the_walk_goes_where_the_lowest_posture_can():
    level = level_of(GROUND, box((-3, 10, 0.8), (3, 16, 0.9)))

    def postures_under(**options):
        found = map_view(level, VIEW, figure=EVERY_POSTURE, **options).pixelbank.placements
        return set(found["posture"][(np.abs(found["x"]) < 2) & (np.abs(found["y"] - 13) < 2) & (found["z"] < 0.1)])

    assert (postures_under(), postures_under(walker=Walker(height=1.8))) == ({"prone"}, set())


def test_a_figure_is_turned_anticlockwise_from_facing_the_observer():
    nosed = figure_of(box((-0.1, -0.1, 0), (0.1, 0.1, 1.8)), box((-0.05, -1, 1.5), (0.05, -0.1, 1.6)))
    found = fill_pixelbank(render_frame(level_of(GROUND), VIEW), Waypoints([(0, 10, 0)]), nosed, facings=4).placements
    assert found["facing_deg"].tolist() == [180, 90, 0, 270]
    assert np.sign(found["left"] + found["right"] - 320).tolist() == [0, 1, 0, -1]


def test_several_poses_give_the_most_that_any_gives_alone(tmp_path):
    frame = render_frame(level_of(GROUND, box((-3, 14, 0), (0, 14.3, 0.9))), VIEW)
    points = Waypoints(np.random.default_rng(0).uniform((-4, 10, 0), (4, 25, 0), (40, 3)))
    fill_pixelbank(frame, points, EVERY_POSTURE, facings=2).save(tmp_path / "bank.npz")
    together = Pixelbank.load(tmp_path / "bank.npz")
    alone = [fill_pixelbank(frame, points, figure.turned(turn)) for figure in EVERY_POSTURE for turn in (0, 180)]
    contrasts = [bank.greatest(bank.placements["contrast"]) for bank in (together, *alone)]
    assert np.array_equal(contrasts[0], np.max(contrasts[1:], axis=0))
    assert np.array_equal(together.statuses, [bank.status for bank in alone])


def test_a_figure_in_the_open_is_the_likest_thing_in_the_town(town):
    view = View(**DEMO_VIEW.model_dump() | {"size": (960, 600)})
    target = Target(default_figure(), (1, -8, 0))
    result = map_view(town, view, targets=[target])
    assert result.likeness[result.target_numbers == 1].max() > np.percentile(result.likeness[result.likeness > 0], 99)
    assert not result.likeness[result.pixelbank.greatest(np.ones(len(result.pixelbank.placements))) == 0].any()


def test_gaze_takes_other_weights_and_a_map_of_ones_own():
    own, level = np.random.default_rng(0).random((200, 320)), level_of(GROUND, box((-3, 14, 0), (0, 14.3, 0.9)))
    weights = GazeWeights(hiding=1, concealment=0, fitted=2, likeness=0, own=1)
    result = map_view(level, VIEW, weights=weights, own_map=own)
    np.testing.assert_allclose(result.gaze, (result.hiding + 2 * result.fitted + own) / 4, atol=1e-6)
    for wrong, cause in ((own.T, "200 x 320"), (255 * own, "within 0 and 1")):
        with pytest.raises(InputError, match=cause):
            map_view(level, VIEW, own_map=wrong)
