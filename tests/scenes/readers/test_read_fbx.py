import base64

import numpy as np
import pytest

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level


def document(objects, links, up=1, centimetres=1, picture=b""):
    """A wall 200 units square, as geometry 1 with material 2, for models to use."""
    return f"""; FBX 7.4.0 project file
FBXHeaderExtension:  {{
    FBXVersion: 7400
}}
GlobalSettings:  {{
    Properties70:  {{
        P: "UpAxis", "int", "Integer", "",{up}
        P: "FrontAxis", "int", "Integer", "",{3 - up}
        P: "FrontAxisSign", "int", "Integer", "",{1 if up == 1 else -1}
        P: "CoordAxis", "int", "Integer", "",0
        P: "UnitScaleFactor", "double", "Number", "",{centimetres}
    }}
}}
Objects:  {{
    Geometry: 1, "Geometry::", "Mesh" {{
        Vertices: *12 {{ a: 0,0,0,200,0,0,200,200,0,0,200,0 }}
        PolygonVertexIndex: *4 {{ a: 0,1,2,-4 }}
        LayerElementUV: 0 {{
            MappingInformationType: "ByPolygonVertex"
            ReferenceInformationType: "Direct"
            UV: *8 {{ a: 0,0,1,0,1,1,0,1 }}
        }}
    }}
    Material: 2, "Material::paint", "" {{
        ShadingModel: "lambert"
        Properties70:  {{
            P: "DiffuseColor", "Color", "", "A",0.4,0.2,1
        }}
    }}
    Texture: 3, "Texture::flag", "" {{
        RelativeFilename: "C:\\art\\flag.png"
    }}
    Video: 4, "Video::flag", "Clip" {{
        RelativeFilename: "C:\\art\\flag.png"
        Content: , "{base64.b64encode(picture).decode()}"
    }}
    {objects}
}}
Connections:  {{
{"".join(f"    C: {link}{chr(10)}" for link in links)}}}
"""


def model(number, name, properties=""):
    return f'Model: {number}, "Model::{name}", "Mesh" {{\nProperties70:  {{\n{properties}\n}}\n}}\n'


def wall_under(number, parent):
    return [f'"OO",{number},{parent}', f'"OO",1,{number}', f'"OO",2,{number}']


def test_centimetres_y_up_and_an_embedded_texture(write, flag, shows_flag):
    links = [*wall_under(10, 0), '"OP",3,2, "DiffuseColor"', '"OO",4,3']
    text = document(model(10, "wall"), links, picture=write("elsewhere.png", flag).read_bytes())
    assert shows_flag(load_level(write("a.FBX", text)))


def test_instances_detail_and_visibility_at_survey_coordinates(write):
    far = 'P: "Lcl Translation", "Lcl Translation", "", "A",500000.01,4100000.02,0'
    objects = model(10, "tree", far) + model(11, "fine") + model(12, "coarse")
    objects += model(13, "hidden", 'P: "Visibility", "Visibility", "", "A",0')
    objects += 'NodeAttribute: 20, "NodeAttribute::", "LodGroup" {\n}'
    links = ['"OO",10,0', '"OO",20,10', *wall_under(11, 10), *wall_under(12, 10), *wall_under(13, 0)]
    level = load_level(write("a.fbx", document(objects, links, up=2, centimetres=100)))
    assert level.nodes == ("tree/fine",)
    assert (level.materials[0].name, level.materials[0].colour) == ("paint", pytest.approx((0.4, 0.2, 1, 1)))
    np.testing.assert_allclose(level.bounds, [[500000.01, 4100000.02, 0], [500200.01, 4100200.02, 0]], 0, 1e-4)


@pytest.mark.parametrize("length", [600, -14])
def test_a_cut_file_is_refused(write, length):
    text = document(model(10, "wall") + model(11, "other"), wall_under(10, 0) + wall_under(11, 0))
    with pytest.raises(InputError, match=r"a\.fbx: it is cut off"):
        load_level(write("a.fbx", text[:length]))
