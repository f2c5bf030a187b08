"""Finding positions, ids and colours among a cloud's fields, however they are spelt or packed."""

from collections.abc import Mapping, Sequence

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.text import plain
from gnl3d_ros.scene.geometry import Ints

# In order of preference. Letter case, punctuation and CloudCompare's `scalar_` do not count.
INSTANCE = (
    *("instance", "instance_id", "instances", "instance_ids", "instance_label"),
    *("object_id", "obj_id", "inst_id", "inst"),
)
CLASS = (
    *("label", "label_id", "labels", "class", "class_id", "semantic", "semantic_id"),
    *("semantic_label", "semantic_class", "category", "category_id", "classification"),
)
_PACKED = ("rgb", "rgba")
_CHANNELS = (
    ("red", "green", "blue"),
    ("r", "g", "b"),
    ("diffuse_red", "diffuse_green", "diffuse_blue"),
)


def structured(values: Mapping[str, NDArray]) -> NDArray:
    """Named columns as one packed, little-endian array."""
    record = [(name, column.dtype.newbyteorder("<")) for name, column in values.items()]
    return np.asarray(np.rec.fromarrays(list(values.values()), dtype=record))


def listing(points: NDArray) -> str:
    """The end of a complaint about a missing field."""
    return f"its fields are {', '.join(points.dtype.names or ('none',))}"


def find(points: NDArray, spellings: Sequence[str], chosen: str = "") -> str | None:
    """The field that the user has `chosen`, which must exist, else the first of `spellings`."""
    names = points.dtype.names or ()
    keys = [_key(name) for name in names]
    for spelling in (chosen,) if chosen else spellings:
        if spelling in names:
            return spelling
        matches = [name for name, key in zip(names, keys, strict=True) if key == _key(spelling)]
        if len(matches) > 1:
            raise RoomError(f"the fields {' and '.join(matches)} could each be {spelling!r}")
        if matches:
            return matches[0]
    if chosen:
        raise RoomError(f"the cloud has no field {chosen!r}; {listing(points)}")
    return None


def column(points: NDArray, name: str) -> NDArray:
    """A field with one value for each point, in this machine's byte order."""
    values = points[name]
    if values.ndim != 1:
        raise RoomError(f"field {name!r} has {values.shape[1]} values for each point, not one")
    return values.astype(values.dtype.newbyteorder("="), copy=False)


def columns(points: NDArray, spellings: Sequence[str]) -> NDArray | None:
    """Several fields side by side, or None unless the cloud has them all."""
    names = [name for spelling in spellings if (name := find(points, (spelling,)))]
    if len(names) < len(spellings):
        return None
    return np.stack([column(points, name) for name in names], axis=1)


def colours(points: NDArray, rows: Ints | slice, chosen: str = "") -> NDArray | None:
    """Red, green and blue from 0 to 255, or None. What other rows hold does not count."""
    if name := find(points, _PACKED, chosen):
        if points[name].shape[1:] in ((3,), (4,)):
            return _to_255(points[name][rows, :3])
        return _unpack(name, column(points, name)[rows])
    for names in _CHANNELS:
        if (rgb := columns(points, names)) is not None:
            return _to_255(rgb[rows])
    return None


def _to_255(rgb: NDArray) -> NDArray:
    """Channels from 0 to 255, where they came as fractions of 1 or as 16 bits."""
    if rgb.dtype.kind == "f":
        rgb = np.nan_to_num(rgb)
        # Averaging and filtering leave fractions a little outside their range.
        return rgb.clip(0, 1) * 255.0 if rgb.max(initial=0) < 1.5 else rgb
    if rgb.dtype.kind == "u" and rgb.dtype.itemsize == 2 and rgb.max(initial=0) > 255:
        return rgb >> 8
    return rgb.view(np.uint8) if rgb.dtype == np.int8 else rgb


def _key(name: str) -> str:
    return plain(name).removeprefix("scalar")


def _unpack(name: str, values: NDArray) -> NDArray:
    if values.dtype.itemsize < 4:
        raise RoomError(f"field {name!r} is {values.dtype}, too small for a packed colour")
    if values.dtype.kind == "f":
        # Some writers store the number 0xRRGGBB, not its bits. The bits of an opaque colour, or of
        # one without alpha, never read as such a number.
        known = np.nan_to_num(values)
        is_number = ((known == np.floor(known)) & (known >= 0) & (known < 2**24)).all()
        values = known if is_number and known.any() else values.astype(np.float32).view(np.uint32)
    return values.astype("<u4").view(np.uint8).reshape(-1, 4)[:, 2::-1]
