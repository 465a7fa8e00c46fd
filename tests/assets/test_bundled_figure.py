import numpy as np
import pytest
import trimesh

from gazecast import Walker
from gazecast.assets.figure import POSTURES, build_figure

every_posture = pytest.mark.parametrize("posture", POSTURES)


@every_posture
def test_welding_by_position_leaves_only_closed_shells_that_face_outwards(posture):
    figure = build_figure(posture)
    vertices, welded = np.unique(figure.positions.astype(np.float32), axis=0, return_inverse=True)
    mesh = trimesh.Trimesh(vertices, welded[figure.triangles], process=False)
    assert mesh.is_watertight
    assert mesh.is_winding_consistent
    assert mesh.area_faces.min() > 1e-6
    assert all(shell.volume > 0 for shell in mesh.split())


@pytest.mark.parametrize(
    ("posture", "least", "most"),
    [("standing", 1.795, 1.805), ("kneeling", 1.2, 1.4), ("crouching", 0.95, 1.2), ("prone", 0.4, 0.65)],
)
def test_each_posture_rests_on_the_origin_at_a_human_height(posture, least, most):
    positions = build_figure(posture).positions
    low, high = positions.min(axis=0), positions.max(axis=0)
    assert low[2] == 0
    assert least < high[2] < most
    np.testing.assert_allclose(low[:2], -high[:2], atol=1e-9)


def test_the_standing_figure_keeps_close_to_its_axis():
    assert np.linalg.norm(build_figure().positions[:, :2], axis=1).max() < Walker().radius


def test_the_prone_figure_has_its_head_towards_minus_y():
    positions = build_figure("prone").positions
    assert positions[positions[:, 2].argmax(), 1] < -0.4


@every_posture
def test_postures_share_about_a_thousand_triangles_of_one_colour_each(posture):
    figure, standing = build_figure(posture), build_figure()
    assert 900 <= len(figure.triangles) <= 1100
    np.testing.assert_array_equal(figure.triangles, standing.triangles)
    np.testing.assert_array_equal(figure.colours, standing.colours)
    assert not np.ptp(figure.colours[figure.triangles], axis=1).any()


def test_an_unknown_posture_is_refused_with_the_choices():
    with pytest.raises(ValueError, match="kneeling"):
        build_figure("sitting")
