import numpy as np
import pytest

from gazecast.assets.town import EYE, HIDING_SPOTS, build_town


@pytest.fixture(scope="module")
def parts():
    return build_town()


@pytest.fixture(scope="module")
def corners(parts):
    return np.concatenate([part.positions[part.triangles] for part in parts])


def heights_over(corners, x, y):
    """The heights at which a vertical line meets triangles."""
    (ax, bx, cx), (ay, by, cy) = corners[..., 0].T - x, corners[..., 1].T - y
    weights = np.stack([bx * cy - by * cx, cx * ay - cy * ax, ax * by - ay * bx], axis=1)
    met = ((weights >= 0).all(axis=1) | (weights <= 0).all(axis=1)) & (np.abs(weights.sum(axis=1)) > 1e-9)
    return np.average(corners[met, :, 2], weights=weights[met], axis=1)


def test_the_town_keeps_to_its_budget(parts, corners):
    assert len(corners) < 50_000
    assert all(max(part.material.texture.shape) <= 512 for part in parts if part.material.texture is not None)


def test_every_part_is_named_and_well_formed(parts, corners):
    assert np.isfinite(corners).all()
    assert np.cross(corners[:, 1] - corners[:, 0], corners[:, 2] - corners[:, 0]).any(axis=1).all()
    for part in parts:
        assert part.node and part.material.name
        assert len(part.uvs) == len(part.colours) == len(part.positions)
        assert 0 <= part.colours.min() <= part.colours.max() <= 1
        if part.normals is not None:
            np.testing.assert_allclose(np.linalg.norm(part.normals, axis=1), 1)


def test_building_twice_gives_the_same_town(parts):
    for first, second in zip(parts, build_town(), strict=True):
        assert first.node == second.node
        for name in ("positions", "triangles", "normals", "uvs", "colours"):
            assert np.array_equal(getattr(first, name), getattr(second, name))
        assert np.array_equal(first.material.texture, second.material.texture)


@pytest.mark.parametrize("spot", [(*EYE[:2], EYE[2] - 1.7), *HIDING_SPOTS.values()], ids=["eye", *HIDING_SPOTS])
def test_named_places_lie_on_one_floor_with_headroom(corners, spot):
    x, y, z = spot
    above = heights_over(corners, x + 0.003, y + 0.001) - z  # nudged off any edge between triangles
    assert (np.abs(above) < 0.011).sum() == 1
    assert not ((above > 0.011) & (above < 2.05)).any()


def test_leaves_are_cut_out_and_survive_mip_mapping(parts):
    texture = next(part.material.texture for part in parts if part.material.name == "leaves")
    clear = texture[..., 3] < 128
    assert 0.2 < clear.mean() < 0.7
    assert texture[clear, :3].min() > 100
    quarters = texture[..., 3].reshape(4, 32, 4, 32).mean(axis=(1, 3))
    assert (quarters[1:3, 1:3] > 128).all()


def test_the_street_is_darker_under_a_car_than_in_the_open(parts):
    street = next(part for part in parts if part.node == "street")
    car = np.concatenate([part.positions for part in parts if part.node == "red-car"]).mean(axis=0)
    under_car = np.linalg.norm(street.positions - car, axis=1).argmin()
    assert street.colours[under_car, 0] < 0.6 * np.percentile(street.colours[:, 0], 90)
