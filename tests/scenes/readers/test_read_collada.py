import numpy as np
import pytest

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level

INPUTS = '<input semantic="VERTEX" source="#v" offset="0"/><input semantic="TEXCOORD" source="#uv" offset="0"/>'
BOUND = (
    '<bind_material><technique_common><instance_material symbol="s" target="#m"/></technique_common></bind_material>'
)
WALL = f'<instance_geometry url="#wall">{BOUND}</instance_geometry>'
GREY = "<diffuse><color>0.4 0.4 0.4 1</color></diffuse>"


def source(name, values, stride):
    accessor = f'<technique_common><accessor stride="{stride}"/></technique_common>'
    return f'<source id="{name}"><float_array>{values}</float_array>{accessor}</source>'


def document(
    asset="<up_axis>Z_UP</up_axis>",
    shading=GREY,
    faces=("polylist", "<vcount>4</vcount><p>0 1 2 3</p>"),
    nodes=f'<node id="wall">{WALL}</node>',
    libraries="",
    positions="0 0 0  2 0 0  2 0 2  0 0 2  .5 0 .5  1.5 0 .5  1.5 0 1.5  .5 0 1.5",
):
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1"><asset>{asset}</asset>
<library_images><image id="i"><init_from>the%20flag.png</init_from></image></library_images>
<library_effects><effect id="e"><profile_COMMON>
  <newparam sid="surface"><surface><init_from>i</init_from></surface></newparam>
  <newparam sid="sampler"><sampler2D><source>surface</source><wrap_s>CLAMP</wrap_s></sampler2D></newparam>
  <technique><lambert>{shading}</lambert></technique></profile_COMMON></effect></library_effects>
<library_materials><material id="m" name="Grün"><instance_effect url="#e"/></material></library_materials>
<library_geometries><geometry id="wall"><mesh>{source("p", positions, 3)}{source("uv", "0 0 1 0 1 1 0 1 " * 2, 2)}
  <vertices id="v"><input semantic="POSITION" source="#p"/></vertices>
  <{faces[0]} material="s">{INPUTS}{faces[1]}</{faces[0]}></mesh></geometry></library_geometries>{libraries}
<library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
<scene><instance_visual_scene url="#scene"/></scene></COLLADA>"""


@pytest.fixture
def load(write):
    return lambda **parts: load_level(write("a.dae", document(**parts)))


def test_a_texture_hangs_upright(write, flag, shows_flag):
    write("the flag.png", flag)
    text = document(shading='<diffuse><texture texture="sampler" texcoord="UV"/></diffuse>')
    level = load_level(write("a.dae", text.encode("cp1252")))
    assert shows_flag(level)
    assert (level.materials[0].name, level.materials[0].wrap) == ("Grün", ("clamp", "repeat"))


def test_declared_axis_and_unit_are_honoured_or_replaced(write):
    path = write("a.dae", document(asset='<unit meter="0.5"/><up_axis>Y_UP</up_axis>'))
    assert load_level(path).bounds.tolist() == [[0, -1, 0], [1, 0, 0]]
    assert load_level(path, up="z", scale=3).bounds.tolist() == [[0, 0, 0], [6, 0, 6]]


@pytest.mark.parametrize(
    ("faces", "area"),
    [
        (("triangles", "<p>0 1 2 0 2 3</p>"), 4),
        (("tristrips", "<p>0 1 3 2</p>"), 4),
        (("trifans", "<p>0 1 2 3</p>"), 4),
        (("polygons", "<p>1 2 3 0 4 7 6 5</p>"), 2.25),
        (("polygons", "<ph><p>0 1 2 3</p><h>4 5 6 7</h></ph>"), 3),
    ],
)
def test_every_kind_of_face(load, faces, area):
    level = load(faces=faces)
    assert level.area == area
    assert (level.area_vectors[:, 1] <= 0).all()


@pytest.mark.parametrize(
    ("mode", "colour", "factor", "alpha"),
    [
        ("A_ONE", "0 0 0 0.4", 0.5, 0.2),
        ("A_ZERO", "0 0 0 0.4", 0.5, 0.8),
        ("RGB_ZERO", "0.6 0.6 0.6 1", 1, 0.4),
        ("A_ONE", "1 1 1 1", 0, 1),
        ("RGB_ZERO", "1 1 1 1", 1, 1),
    ],
)
def test_transparency_modes_and_their_inversions(load, mode, colour, factor, alpha):
    see_through = f'<transparent opaque="{mode}"><color>{colour}</color></transparent>'
    nodes = f'<node>{WALL}<instance_geometry url="#wall"/></node>'
    level = load(shading=f"{GREY}{see_through}<transparency><float>{factor}</float></transparency>", nodes=nodes)
    assert level.materials[0].colour == pytest.approx((0.4, 0.4, 0.4, alpha))


def test_instances_and_transforms_keep_survey_coordinates(load):
    steps = "<translate>500000.01 0 0</translate><rotate>0 0 1 90</rotate><scale>2 1 1</scale>"
    level = load(
        positions="2050000.01 0 0  2050001.01 0 0  2050001.01 0 1  2050000.01 0 1",
        libraries=f'<library_nodes><node id="shared">{WALL}</node></library_nodes>',
        nodes=f'<node name="street">{steps}<instance_node url="#shared"/><instance_node url="#shared"/></node>',
    )
    assert (level.nodes, level.area) == (("street/shared",), pytest.approx(4))
    np.testing.assert_allclose(level.bounds, [[500000.01, 4100000.02, 0], [500000.01, 4100002.02, 1]], 0, 1e-5)


@pytest.mark.parametrize(("joint", "low"), [("hip", [5, 0, 1]), ("not-exported", [0, 0, 1])])
def test_a_skin_takes_its_bind_shape_and_its_joints(load, joint, low):
    skin = f"""<library_controllers><controller id="c"><skin source="#wall">
      <bind_shape_matrix>1 0 0 0  0 1 0 0  0 0 1 1  0 0 0 1</bind_shape_matrix>
      <source id="j"><Name_array>{joint}</Name_array></source>{source("w", "1", 1)}
      {source("b", "1 0 0 0  0 1 0 0  0 0 1 -3  0 0 0 1", 16)}
      <joints><input semantic="JOINT" source="#j"/><input semantic="INV_BIND_MATRIX" source="#b"/></joints>
      <vertex_weights><input semantic="JOINT" source="#j" offset="0"/><input semantic="WEIGHT" source="#w" offset="1"/>
      <vcount>1 1 1 1</vcount><v>0 0 0 0 0 0 0 0</v></vertex_weights></skin></controller></library_controllers>"""
    nodes = '<node sid="hip"><translate>5 0 3</translate></node><node><instance_controller url="#c"/></node>'
    assert load(libraries=skin, nodes=nodes).bounds[0].tolist() == low


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (document()[:900], "cut off"),
        ("<html/>", "not COLLADA"),
        (document(faces=("triangles", "<p>0 1 8</p>")), "out of range"),
        (document(positions="0 0 0 1 0 0 1 1 1 -1.#IND 0 0"), "not a number"),
        (document(nodes='<node><instance_node url="other.dae#n"/></node>'), "other.dae#n"),
        (document(nodes='<node id="n"><instance_node url="#n"/></node>'), "contain themselves"),
    ],
    ids=range(6),
)
def test_broken_files_are_refused(write, text, cause):
    with pytest.raises(InputError, match=f"a.dae: .*{cause}"):
        load_level(write("a.dae", text))
