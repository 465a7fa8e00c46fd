import struct

import numpy as np
import pytest
import trimesh

from gazecast.maps.errors import InputError
from gazecast.scenes.loading import load_level

CORNERS = np.array([[0, 0, 0], [2, 0, 0], [2, 0, 2], [0, 0, 2]])


def ply(encoding, faces, shift=0.0, comment=""):
    header = (
        f"ply\nformat {encoding} 1.0\n{comment}element vertex 4\n"
        + "".join(f"property double {name}\n" for name in "xyzst")
        + "".join(f"property uchar {name}\n" for name in ("red", "green", "blue"))
        + f"element face {len(faces)}\nproperty list uchar int vertex_indices\nend_header\n"
    )
    rows = [("5d3B", (x + shift, y, z, x / 2, z / 2, 102, 255, 0)) for x, y, z in CORNERS.tolist()]
    rows += [(f"B{len(face)}i", (len(face), *face)) for face in faces]
    if encoding == "ascii":
        return (header + "".join(" ".join(map(str, values)) + "\n" for _, values in rows)).encode()
    order = ">" if "big" in encoding else "<"
    return header.encode() + b"".join(struct.pack(order + layout, *values) for layout, values in rows)


@pytest.mark.parametrize("encoding", ["ascii", "binary_little_endian", "binary_big_endian"])
def test_ply_with_mixed_faces_colours_and_doubles(write, shown, encoding):
    faces = [(0, 1, 2)] * 100 + [(0, 1, 2, 3), (0, 1, 2)] * 3 + [(0, 1, 2, 3)] * 500
    content = ply(encoding, faces, shift=4100000.01)
    level = load_level(write("a.ply", content))
    assert level.area == 103 * 2 + 503 * 4
    np.testing.assert_allclose(level.bounds, [[4100000.01, 0, 0], [4100002.01, 0, 2]], 0, 1e-5)
    assert shown(level, (4100001, 0, 0.5)) == [102, 255, 0, 255]
    with pytest.raises(InputError, match="cut off"):
        load_level(write("a.ply", content[:-9]))


def test_ply_with_a_texture(write, flag, shown):
    write("the flag.png", flag)
    level = load_level(write("a.ply", ply("ascii", [(0, 1, 2, 3)], comment="comment TextureFile the flag.png\n")))
    assert shown(level, (0.5, 0, 1.5)) == [102, 0, 0, 255]


def test_a_point_cloud_is_refused(write):
    with pytest.raises(InputError, match="point cloud"):
        load_level(write("a.ply", ply("ascii", [])))


@pytest.mark.parametrize("kind", ["stl", "stl_ascii", "ply"])
def test_what_trimesh_writes_is_z_up_metres(write, kind):
    content, name = trimesh.creation.box((2, 4, 6)).export(file_type=kind), f"a.{kind[:3]}"
    level = load_level(write(name, content))
    assert (level.area, level.bounds[1].tolist()) == (88, [1, 2, 3])
    with pytest.raises(InputError, match="cut off"):
        load_level(write(name, content[:-50]))
