import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from gazecast import InputError, Waypoints

POINTS = [[1.5, -20, 0], [1234.25, 0.125, 3]]
SPELLINGS = {
    "clean": "x,y,z\n1.5,-20,0\n1234.25,0.125,3\n",
    "no header": "1.5,-20,0\n1234.25,0.125,3",
    "windows": "X,Y,Z\r\n1.5,-20,0\r\n\r\n,,\r\n1234.25,0.125,3\r\n",
    "units row": "x,y,z\nm,m,[m]\n1.5,-20,0\n1234.25,0.125,3\n",
    "old mac": "x,y,z\r1.5,-20,0\r1234.25,0.125,3\r",
    "decimal commas": "sep=;\nx;y;z\n1,5;-20;0\n1234,25;0,125;3\n",
    "thousands": "x;y;z\n1,5;\N{MINUS SIGN}20;0\n1.234,25;0,125;3\n",
    "quoted": '"x","y","z"\n"1.5","-20","0"\n"1,234.25","0.125","3"\n',
    "tabs and a title": "Posts by x y z\n\nx (m)\ty (m)\tz (m)\n1.5\t-20\t0\n# moved\n1234.25\t0.125\t3\n",
    "usual names": "Pos X,position_y,location.z\n-,-,-\n1.5,-20,0\n1234.25,0.125,3\n",
    "a total": "name,x,y,z\ngate,1.5,-20,0\nwell,1234.25,0.125,3\nTotal,1235.75,-19.875,3\n",
    "aligned": "   x      y    z\n  1.5   -20    0 \n1234.25  0.125  3\n",
    "other columns": 'name, Z, X, Y,\n"gate, east", 0, 1.5, -20,\nname, Z, X, Y,\n#2, 3, 1.23425e3, .125,\n',
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("name", SPELLINGS)
def test_waypoints_read_the_same_however_they_were_saved(tmp_path, name, encoding):
    (tmp_path / "posts.csv").write_bytes(SPELLINGS[name].encode(encoding))
    assert Waypoints.load(tmp_path / "posts.csv").points.tolist() == POINTS


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "is empty"),
        ("x,y\n1,2\n", "no header"),
        ("x,y,z\n", "0 rows"),
        ("x,y,z,x\n1,2,3,4\n", "two columns are named x"),
        ("x (cm),y (cm),z (cm)\n1,2,3\n", "in cm"),
        ("x,y,z\n1,2,3\n\n4,five,6\n", "line 4: y is 'five'"),
        ("title\nx,y,z\n1,2\n", "line 3: z is empty"),
        ("x,y,z\n#DIV/0!,2,3\n1,2,3\n", "line 2: x is '#DIV/0!'"),
        ("x,y,z\n1,nan,3\n", "line 2: y is 'nan'"),
        ("x,y,z\n1,5,2,5,0\n", "line 2 has more values"),
        ("x;y;z\n1,234;2;3\n", "decimals or thousands"),
        ("x;y;z\n1.234;200;3\n", "decimals or thousands"),
        ("x,y,z\ncm,cm,cm\n1,2,3\n", "in cm"),
        ("PK\x03\x04", "workbook"),
        ("x;y;z\n1,5;2.5;3\n", "decimals or thousands"),
        ('x,y,z\n1,"2,3\n4,5,6\n', "quotation mark"),
        ("x,y,z\n1e30,2,3\n", "between"),
    ],
)
def test_a_doubtful_table_is_refused_with_its_cause(tmp_path, text, cause):
    (tmp_path / "posts.csv").write_text(text)
    with pytest.raises(InputError, match=f"posts.csv.*{cause}"):
        Waypoints.load(tmp_path / "posts.csv")


@given(st.lists(st.tuples(*3 * [st.floats(-1e9, 1e9)]), min_size=1))
def test_coordinates_read_back_exactly(tmp_path_factory, points):
    path = tmp_path_factory.getbasetemp() / "exact.csv"
    Waypoints(points).save(path)
    assert np.array_equal(Waypoints.load(path).points, points)
