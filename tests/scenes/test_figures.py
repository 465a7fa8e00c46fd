import numpy as np
import pytest

from gazecast import UNLIT, InputError, Waypoints, default_figure, fill_pixelbank, load_figure, render_frame
from gazecast.assets.parts import Material, Part
from tests.worlds import box, figure_of, level_of, northward, paint, screen, write_obj

BODY, NOSE = box((-0.2, -0.1, 0), (0.2, 0.1, 1.8)), box((-0.02, -0.3, 1.6), (0.02, -0.05, 1.7))


def saved(folder, scale=1, shift=(0, 0, 0), axes=(0, 1, 2)):
    parts = [Part("part", part.positions[:, axes] * scale + shift, part.triangles) for part in (BODY, NOSE)]
    return write_obj(folder / "person.obj", *parts)


def placement(figure):
    frame = render_frame(level_of(screen(-9, 9, 12, -9, 9, paint(0.5))), northward((640, 400)), UNLIT)
    return fill_pixelbank(frame, Waypoints([(0, 10, 0)]), figure).placements[0]


def test_a_figure_keeps_its_size_and_is_set_on_the_ground(tmp_path):
    expected = np.array([(-0.2, -0.3, 0), (0.2, 0.1, 1.8)])
    assert load_figure(saved(tmp_path, shift=(0, 0, -0.9))).bounds == pytest.approx(expected, abs=1e-6)
    assert load_figure(saved(tmp_path, shift=(40, -7, 3))).bounds == pytest.approx(expected, abs=0.01)


def test_height_heading_and_up_correct_a_figure(tmp_path):
    turned = load_figure(saved(tmp_path, scale=100), height=0.9, heading=90)
    assert turned.bounds == pytest.approx(np.array([(-0.05, -0.1, 0), (0.15, 0.1, 0.9)]), abs=1e-6)
    assert load_figure(saved(tmp_path, axes=(0, 2, 1)), up="z").bounds[1, 2] == pytest.approx(1.8)


@pytest.mark.parametrize(
    ("stored", "asked"),
    [
        ({"scale": 100}, {}),
        ({"scale": 0.01}, {}),
        ({"axes": (0, 2, 1)}, {"height": 1.8}),
        ({}, {"height": 180}),
        ({}, {"height": np.nan}),
    ],
)
def test_a_size_that_no_person_has_is_refused(tmp_path, stored, asked):
    with pytest.raises(InputError, match="--figure-height"):
        load_figure(saved(tmp_path, **stored), **asked)


def test_an_unknown_posture_is_refused():
    with pytest.raises(InputError, match="kneeling"):
        default_figure("sitting")


def test_inside_out_and_open_shells_show_as_closed_ones_do():
    inside_out, topless = (
        Part("", BODY.positions, rows, BODY.material) for rows in (BODY.triangles[:, ::-1], BODY.triangles[:-2, ::-1])
    )
    figures = [figure_of(part) for part in (BODY, inside_out, topless)]
    assert [figure.closed.mean() for figure in figures] == [1, 1, 0]
    assert len({placement(figure)[["total_px", "contrast"]].tolist() for figure in figures}) == 1
    assert placement(figures[1])["depth"] == pytest.approx(9.9, abs=1e-3)


def test_a_texture_gives_the_figure_its_mean_squared_colour():
    camouflage = np.full((256, 256, 4), 255, np.uint8)
    camouflage[np.random.default_rng(0).random((256, 256)) < 0.5, :3] = 0
    figure = figure_of(screen(-0.3, 0.3, 0, 0, 1.8, Material(texture=camouflage)))
    assert placement(figure)["contrast"] == pytest.approx(255**2 / 2 / 128**2 - 1, abs=0.03)


def test_a_cut_out_figure_has_its_cut_out_silhouette():
    lower_half = np.full((64, 64, 4), 255, np.uint8)
    lower_half[:32, :, 3] = 0
    figure = figure_of(screen(-0.3, 0.3, 0, 0, 1.8, Material(texture=lower_half)))
    assert figure.bounds[:, 2] == pytest.approx((0, 0.9), abs=0.02)
    with pytest.raises(InputError, match="transparent"):
        figure_of(screen(-0.3, 0.3, 0, 0, 1.8, paint(alpha=0)))
