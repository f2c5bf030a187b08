"""A small study as points, and writers that share no code with the readers under test."""

from types import SimpleNamespace

import numpy as np
from scipy.spatial.transform import Rotation

from gnl3d_ros import Room

LABELS = {0: "desk", 3: "chair", 120: "lamp"}
CENTERS = np.array([[1.0, 1.0, 0.4], [2.5, 1.0, 0.45], [1.0, 3.0, 0.8]])
SIZES = np.array([[1.5, 0.75, 0.8], [0.5, 0.5, 0.9], [0.25, 0.25, 1.6]])
DATATYPES = {
    "i1": 1,
    "u1": 2,
    "i2": 3,
    "u2": 4,
    "i4": 5,
    "u4": 6,
    "f4": 7,
    "f8": 8,
    "i8": 9,
    "u8": 10,
}
PLY_TYPES = {"u1": "uchar", "u2": "ushort", "i4": "int", "f4": "float", "f8": "double"}


def block(center, size, count=200, seed=0):
    """Points that fill a box and include its corners."""
    unit = np.vstack(
        [list(np.ndindex(2, 2, 2)), np.random.default_rng(seed).random((count - 8, 3))]
    )
    return (np.asarray(center) + (unit - 0.5) * size).astype(np.float32)


def study():
    """Positions, instance ids and colours of three objects and a bare floor, shuffled."""
    rng = np.random.default_rng(1)
    xyz = np.vstack([*map(block, CENTERS, SIZES), block([2, 2, 0], [4, 4, 0])])
    instance = np.repeat([*LABELS, -1], 200).astype(np.int32)
    order = rng.permutation(len(xyz))
    return xyz[order], instance[order], rng.integers(0, 256, xyz.shape, np.uint8)


def study_room(name="study", labels=LABELS):
    return Room.from_points(name, *study(), labels=labels)


def array_of(xyz, **columns):
    columns = {**dict(zip("xyz", xyz.T, strict=True)), **columns}
    array = np.empty(len(xyz), [(name, c.dtype, c.shape[1:]) for name, c in columns.items()])
    for name, column in columns.items():
        array[name] = column
    return array


def study_array():
    xyz, instance, rgb = study()
    return array_of(xyz, red=rgb[:, 0], green=rgb[:, 1], blue=rgb[:, 2], instance=instance)


def packed(rgb, alpha=0):
    red, green, blue = rgb.astype(np.uint32).T
    return np.uint32(alpha << 24) | red << 16 | green << 8 | blue


def ply_bytes(array, encoding="binary_little_endian"):
    """A PLY with a face after its vertices."""
    names = array.dtype.names
    lines = ["ply", f"format {encoding} 1.0", "comment küche", f"element vertex {len(array)}"]
    lines += [f"property {PLY_TYPES[array.dtype[name].str[1:]]} {name}" for name in names]
    lines += ["element face 1", "property list uchar int vertex_indices", "end_header", ""]
    if encoding == "ascii":
        return "\n".join(lines).encode() + ascii_rows(array) + b"3 0 1 2\n"
    order = ">" if "big" in encoding else "<"
    body = array.astype(array.dtype.newbyteorder(order)).tobytes()
    return "\n".join(lines).encode() + body + b"\x03" + np.arange(3, dtype=f"{order}i4").tobytes()


def ascii_rows(array):
    rows = (" ".join(str(v) for cell in row for v in np.ravel(cell).tolist()) for row in array)
    return "".join(row + "\n" for row in rows).encode()


def message_of(array, **changes):
    """The attributes of a PointCloud2 that holds `array` in one row."""
    fields = [
        SimpleNamespace(
            name=name,
            offset=offset,
            datatype=DATATYPES[kind.base.str[1:]],
            count=kind.itemsize // kind.base.itemsize,
        )
        for name, (kind, offset) in array.dtype.fields.items()
    ]
    layout = {"height": 1, "width": len(array), "point_step": array.itemsize}
    content = {"fields": fields, "is_bigendian": False, "data": array.tobytes()}
    return SimpleNamespace(**{**layout, "row_step": array.nbytes, **content, **changes})


def transform_of(yaw, shift):
    matrix = np.eye(4)
    matrix[:3, :3], matrix[:3, 3] = Rotation.from_euler("z", yaw).as_matrix(), shift
    return matrix


def assert_same(room, expected, tolerance=0.0):
    """Everything that an answer or a goal is computed from is the same."""
    assert (room.name, room.labels) == (expected.name, expected.labels)
    assert room.ids.tolist() == expected.ids.tolist()
    assert (room.cloud is None) == (expected.cloud is None)
    parts = ("centers", "sizes", "yaws", "colors", "heading", "floor")
    pairs = [(getattr(room, part), getattr(expected, part)) for part in parts]
    if room.cloud is not None:
        pairs += [
            (room.cloud.xyz, expected.cloud.xyz),
            (room.cloud.offsets, expected.cloud.offsets),
        ]
        assert np.array_equal(room.cloud.rgb, expected.cloud.rgb)
    for got, wanted in pairs:
        np.testing.assert_allclose(got, wanted, rtol=0, atol=tolerance)
