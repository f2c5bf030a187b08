"""`sensor_msgs/PointCloud2` buffers as NumPy arrays and back, with no ROS import."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.fields import structured
from gnl3d_ros.io.points import fields_of
from gnl3d_ros.io.records import field_names
from gnl3d_ros.scene.room import Room

# 1 to 8 are PointField's constants. 9 to 11 are PCL's numbers for 64-bit integers and booleans.
_TYPES = dict(enumerate(("i1", "u1", "i2", "u2", "i4", "u4", "f4", "f8", "i8", "u8", "u1"), 1))
_CHANNELS = ("red", "green", "blue")


@dataclass(frozen=True)
class Field:
    """The attributes of a `PointField`."""

    name: str
    offset: int
    datatype: int
    count: int = 1


@dataclass(frozen=True)
class Buffer:
    """The attributes of a `PointCloud2`, apart from its header."""

    height: int
    width: int
    fields: tuple[Field, ...]
    is_bigendian: bool
    point_step: int
    row_step: int
    data: bytes
    is_dense: bool = True


def decode(msg: Any) -> NDArray:
    """The points of anything with a `PointCloud2`'s attributes, as a flat structured array."""
    height, width, step = int(msg.height), int(msg.width), int(msg.point_step)
    record = _record(msg)
    if not height * width:
        if len(msg.data):
            raise RoomError(f"the cloud is {width} by {height} points, yet it holds data")
        return np.empty(0, record)
    if not record.names:
        raise RoomError("the cloud has points but no fields")
    # Hand-written publishers often leave row_step at 0, and one row does not need it.
    row_step = int(msg.row_step) if msg.row_step and height > 1 else width * step
    if row_step < width * step:
        raise RoomError(f"row_step {row_step} is less than {width} points of {step} bytes")
    data = np.frombuffer(msg.data, np.uint8)
    least = (height - 1) * row_step + width * step
    if not least <= len(data) <= height * max(row_step, int(msg.row_step)):
        raise RoomError(
            f"data holds {len(data):,} bytes, but {width} by {height} points with point_step "
            f"{step} and row_step {msg.row_step} need {height * row_step:,}"
        )
    return np.ndarray((height, width), record, data, strides=(row_step, step)).reshape(-1)


def encode(room: Room) -> Buffer:
    """The room's sample, which `decode` and `room_from_fields` turn back into the same room.

    Labels travel beside the cloud. A room of boxes has one point for each box, with its size.
    """
    points = fields_of(room)
    columns = {name: points[name] for name in points.dtype.names or ()}
    if room.cloud is not None and room.cloud.rgb is not None:
        # Packed in a float, as RViz and PCL expect.
        red, green, blue = (columns.pop(name).astype("<u4") for name in _CHANNELS)
        columns["rgb"] = (red << 16 | green << 8 | blue).astype("<u4").view("<f4")
    packed = structured(columns)
    datatypes = {code: number for number, code in reversed(_TYPES.items())}
    fields = tuple(
        Field(name, offset, datatypes[kind.str[1:]])
        for name, (kind, offset, *_) in (packed.dtype.fields or {}).items()
    )
    return Buffer(1, len(packed), fields, False, packed.itemsize, packed.nbytes, packed.tobytes())


def labels_of(msg: Any) -> dict[int, str]:
    """The labels of a `gnl3d_ros/RoomCloud`, by instance id."""
    if len(msg.instance_ids) != len(msg.labels):
        raise RoomError(f"it has {len(msg.instance_ids)} instance_ids but {len(msg.labels)} labels")
    pairs = set(zip(map(int, msg.instance_ids), msg.labels, strict=True))
    if len(labels := dict(pairs)) < len(pairs):
        raise RoomError("instance_ids holds an id twice, with different labels")
    return labels


def _record(msg: Any) -> np.dtype:
    step = int(msg.point_step)
    if step >= 2**31:
        raise RoomError(f"point_step {step} is too large")
    order = ">" if msg.is_bigendian else "<"
    formats = []
    for field in msg.fields:
        if field.datatype not in _TYPES:
            raise RoomError(f"field {field.name!r} has the unknown datatype {field.datatype}")
        kind = np.dtype(order + _TYPES[field.datatype])
        count = max(int(field.count), 1)  # some drivers leave it at 0
        if int(field.offset) + count * kind.itemsize > step:
            raise RoomError(
                f"field {field.name!r} at offset {field.offset} does not fit point_step {step}"
            )
        formats.append(np.dtype((kind, (count,))) if count > 1 else kind)
    return np.dtype(
        {
            "names": field_names([field.name for field in msg.fields]),
            "formats": formats,
            "offsets": [int(field.offset) for field in msg.fields],
            "itemsize": step,
        }
    )
