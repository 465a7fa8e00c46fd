"""Where everything in the town stands. North is +Y, and the demo looks north across the square."""

from collections.abc import Callable, Sequence

from gazecast.assets.figure import Posture
from gazecast.assets.parts import Part
from gazecast.assets.town import landmarks, plants, props, vehicles
from gazecast.assets.town import paints as p
from gazecast.assets.town.facades import Style
from gazecast.assets.town.ground import KERB, countryside
from gazecast.assets.town.houses import House, row
from gazecast.assets.town.light import GroundLight
from gazecast.assets.town.mesh import Mesh, Quads

EYE = (0.0, -26.0, 1.7)
LOOK_AT = (0.0, 14.0, 4.7)

HIDING_SPOTS = {
    "bakery-shop": (-13.17, 17.11, 0.18),
    "bakery-balcony": (-13.0, 13.82, 3.28),
    "bakery-top-floor": (-11.95, 16.68, 6.38),
    "white-house-terrace": (-4.98, 17.54, 3.08),
    "red-house-terrace": (-5.1, 31.2, 6.58),
    "arcade": (12.27, 15.87, 0.18),
    "town-hall-terrace": (13.31, 16.81, 7.38),
    "inn-terrace": (22.34, -7.6, 6.38),
    "church": (0.9, 45.0, 0.16),
    "belfry": (7.8, 41.0, 13.38),
}
"""Floor points that can be reached on foot from the eye."""
HIDERS: tuple[tuple[tuple[float, float, float], Posture], ...] = (
    (HIDING_SPOTS["bakery-top-floor"], "standing"),
    (HIDING_SPOTS["white-house-terrace"], "standing"),
    (HIDING_SPOTS["belfry"], "standing"),
    ((-3.4, -7.5, 0.0), "kneeling"),
    (HIDING_SPOTS["town-hall-terrace"], "standing"),
)

_WEST_EAST, _SOUTH_NORTH = (-32, 34), (-41, 51)


def build_town() -> list[Part]:
    """A walled Mediterranean town round a market square. The same parts come back every time."""
    town = Mesh()
    _houses(town)
    _landmarks(town)
    _square(town)
    _greenery(town)
    quads = Quads.of(town)
    light = GroundLight(quads, _WEST_EAST, _SOUTH_NORTH)
    return [light.street(focus=(0, -4)), *light.shade(quads).parts()]


def _houses(town: Mesh) -> None:
    north = [
        House("rose-house", 7.5, Style(p.ROSE, p.BROWN), "gdg gwG wgg", back="gw gg wg", left="w gw gg"),
        House("bakery", 8.6, Style(p.OCHRE, p.GREEN), "WDS WBW GWW", right=". . W.", back="g.g w.g g.w"),
        House(
            "white-house",
            9,
            Style(p.WHITEWASH, p.BLUE, p.WHITEWASH),
            "DW..",
            right="WD",
            back="WWW",
            storey=2.9,
            terrace=True,
            outer_stair=True,
        ),
    ]
    row(town.at(-25.9, 13.5, turn=3), north, depth=8)
    behind = [
        House("blue-house", 8, Style(p.SKY_BLUE, p.CANVAS), "gdg gwg ggw", back="gw gg wg", left="w gw gg"),
        House(
            "tall-house",
            7.5,
            Style(p.CREAM, p.BROWN),
            "wdg ggw gwg wgg",
            right=". . . g.",
            back="gw gg wg gg",
            storey=2.95,
        ),
        House(
            "red-house",
            8.4,
            Style(p.SIENNA, p.TEAL),
            "WDW WWW",
            right="WD WB",
            back="g.g w.g",
            storey=3.2,
            terrace=True,
        ),
    ]
    row(town.at(-26, 28, turn=2), behind, depth=7.8)
    north_east = [
        House(
            "town-hall",
            14,
            Style(p.APRICOT, p.GREEN),
            "AAAAA WWBWW",
            back="g..g g.gw",
            left="A.W WWW",
            storey=3.6,
            terrace=True,
            arcade="WDWDW",
        ),
        House("corner-house", 7.5, Style(p.CREAM, p.BLUE), "gsg Ggw gwg", right="gw gg wg", back="gw wg gg"),
    ]
    row(town.at(6.4, 20, turn=-48), north_east, depth=9)
    close = [
        House("priory", 8, Style(p.WHITEWASH, p.BROWN), "gdg gwg ggw gwg", left="gw gg wg gg", back="gw gg wg gw"),
        House("stone-house", 7, Style(p.RUBBLE, p.RED, p.RUBBLE), "dg gw gg", right="w gw gg", back="g gw wg"),
    ]
    row(town.at(15.5, 36, turn=-4), close, depth=8)
    east = [
        House("inn", 9, Style(p.SIENNA, p.CANVAS), "WSW WBW", left="WW WW", back="g.g w.g", terrace=True),
        House("yellow-house", 7.5, Style(p.OCHRE, p.BROWN), "gdg Ggw gwg", back="gw gg wg"),
        House("chandlery", 7.5, Style(p.WHITEWASH, p.TEAL), "sdg gGg", right="gw gg", back="gw wg", storey=3.3),
    ]
    row(town.at(19.5, -3, turn=-92), east, depth=8)
    west = [
        House("cooperage", 8, Style(p.RUBBLE, p.GREEN, p.RUBBLE), "gdg gwg", left="gw gg", back="gw wg"),
        House("apricot-house", 7.5, Style(p.APRICOT, p.BLUE), "sdg Ggw wgG", back="gw gg wg"),
        House("grocery", 8.4, Style(p.WHITEWASH, p.RED), "WSW WBW", back="g.g w.g", storey=3.3),
        House("cream-house", 7.5, Style(p.CREAM, p.TEAL), "gdw gGg wgg", right="gw gg wg", back="gw gg wg"),
    ]
    row(town.at(-18, -25.5, turn=88), west, depth=8)
    south_west = [
        House("gate-house", 8.5, Style(p.OCHRE, p.BLUE), "gsg gGw wgg", left="gw gg wg"),
        House("low-house", 9, Style(p.ROSE, p.GREEN), "gdg wgG", right="w gw"),
    ]
    row(town.at(-5.5, -32, turn=180), south_west, depth=7)
    south_east = [
        House("saddlery", 9, Style(p.SKY_BLUE, p.BROWN), "gdw gGg", left="w gw"),
        House("toll-house", 8.5, Style(p.CREAM, p.RED), "gsg Gwg ggw", right="gw gg wg"),
    ]
    row(town.at(23, -32, turn=180), south_east, depth=7)


def _landmarks(town: Mesh) -> None:
    landmarks.church(town.at(-3.6, 41.5, name="church"))
    landmarks.bell_tower(town.at(5.36, 40, name="bell-tower"))
    landmarks.town_wall(town.at(name="town-wall"), _WEST_EAST, _SOUTH_NORTH)
    countryside(town.at(name="countryside"), _WEST_EAST, _SOUTH_NORTH)


def _square(town: Mesh) -> None:
    props.fountain(town.at(-1.9, 1.5, name="fountain"))
    vehicles.car(town.at(5.3, -5.5, turn=208, name="red-car"), p.RED)
    vehicles.van(town.at(5.3, 12, turn=-140, name="van"), p.TEAL)
    vehicles.lorry(town.at(-13, -11, turn=-80, name="lorry"), p.BLUE)
    vehicles.car(town.at(14.5, -20, turn=88, name="yellow-car"), p.YELLOW)
    props.stall(town.at(-10.1, 7.3, turn=14, name="fruit-stall"), p.RED, [p.ORANGE, p.YELLOW, p.RED, p.GREEN])
    props.stall(town.at(-13.6, 4.6, turn=44, name="greens-stall"), p.GREEN, [p.GREEN, p.RED, p.YELLOW, p.ORANGE])
    props.low_wall(town.at(-8.6, -9.3, turn=10, name="low-wall-1"), 4.8)
    props.low_wall(town.at(6, -16, turn=-5, name="low-wall-2"), 6)
    props.low_wall(town.at(-14, 41, name="low-wall-3"), 7)
    props.crates(town.at(1.6, 5, turn=-24, name="crates-1"), [2, 1])
    props.crates(town.at(-12.5, -16.5, turn=70, name="crates-2"), [1, 2, 1])
    props.crates(town.at(24, 8, turn=30, name="crates-3"), [2, 1])
    props.washing_line(town.at(-8.2, 15.6, 3.08, turn=25, name="washing"), 4.2, 2.1)
    props.signboard(town.at(-11.3, 14.55, 3.14, turn=3, name="bakery/sign"), "bakery-sign")
    props.signboard(town.at(12.96, 12.72, 3.3, turn=-48, name="town-hall/sign"), "bar-sign")
    _scatter(town, "barrel", props.barrel, [(-5.7, 4, 0), (-13.8, -20, 0), (-13.5, -20.8, 0)])
    _scatter(town, "cafe-table", props.cafe_table, [(10.6, 4.2, 20), (13.6, 2.2, 50)])
    _scatter(town, "lamp-post", props.lamp_post, [(6.0, 5, 0), (-8, -24, 0), (8, -24, 0)])
    _scatter(town, "bench", props.bench, [(-5.8, -9.5, 10), (9, -17, -5)])


def _greenery(town: Mesh) -> None:
    plants.plane_tree(town.at(-8.2, -8, name="old-plane-tree"), 8.4, leaf_size=0.95)
    trees = [(-7.2, -17.6, 0), (11, -13, 0), (27, 24, 0), (-20, 44, 0), (28.5, 4, 0)]
    _scatter(town, "plane-tree", plants.plane_tree, trees)
    _scatter(town, "cypress", plants.cypress, [(12.6, 39, 0), (10.8, 32, 0), (-6.5, 44, 0), (-9, 47, 0)])
    _scatter(town, "shrub", plants.potted_shrub, [(-0.8, 39, 0), (7.8, 38.8, 0), (8.9, 13.6, 0)])
    plants.bougainvillea(town.at(-9.55, 14.35, KERB, name="white-house/bougainvillea"), 3.5, 3)


def _scatter(town: Mesh, name: str, draw: Callable[[Mesh], None], places: Sequence[tuple[float, float, float]]) -> None:
    """Draws numbered copies, each at an x and y and with a turn."""
    for number, (x, y, turn) in enumerate(places, 1):
        draw(town.at(x, y, turn=turn, name=f"{name}-{number}"))
