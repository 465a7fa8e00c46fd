import numpy as np
from PIL import Image

from gazecast import explore, save_plan
from gazecast.render.plan import WALL_CUTS, Sheet, draw_storeys, storeys
from gazecast.render.plan_plot import STOPPED
from tests.worlds import box, floor, level_of

HOUSE = level_of(floor(0, 0, 12, 8), floor(0, 0, 6, 8, z=3), box((8, 2, 0), (10, 6, 2)), box((2, 2, 3), (4, 4, 5)))
STARTS = (1, 1, 0), (1, 1, 3)


def test_floors_above_each_other_are_storeys_and_a_hill_is_not():
    assert [storey.label for storey in storeys(explore(HOUSE, STARTS))] == ["z = 0 m", "z = 3 m"]
    terraces = level_of(*(floor(n, 0, n + 1, 5, z=0.3 * n) for n in range(20)))
    assert [storey.label[:14] for storey in storeys(explore(terraces, [(0.5, 1, 0)]))] == ["z = 0 to 5.7 m"]


def test_each_storey_shows_its_own_walls_and_waypoints_at_their_coordinates():
    waypoints, sheet = explore(HOUSE, STARTS), Sheet(np.array([-1, -1]), np.array([13, 9]), 700)
    red = np.tile(np.uint8([255, 0, 0]), (len(waypoints), 1))
    ground, upper = draw_storeys(HOUSE, waypoints, storeys(waypoints), sheet, red)

    def near(picture, x, y, radius):
        row, column = round((9 - y) * 50), round((x + 1) * 50)
        return picture[row - radius : row + radius, column - radius : column + radius].reshape(-1, 3)

    def has_wall(picture, x, y):
        return near(picture, x, y, 2).max(axis=1).min() < WALL_CUTS[0][1][0]

    assert [has_wall(picture, *point) for picture in (ground, upper) for point in ((8, 4), (2, 3))] == [1, 0, 0, 1]
    assert [(near(picture, 11, 1, 15) == red[0]).all(axis=1).any() for picture in (ground, upper)] == [1, 0]


def test_the_plan_marks_where_the_walk_stopped(tmp_path):
    save_plan(HOUSE, explore(HOUSE, STARTS), tmp_path / "plan.png")
    with Image.open(tmp_path / "plan.png") as plan:
        assert 0.01 < (np.asarray(plan.convert("RGB")) == STOPPED).all(axis=2).mean() < 0.2
