"""PCL's PCD files: ascii, binary and compressed, from version .5 on."""

import math
import struct
from pathlib import Path
from typing import BinaryIO

import lzf
import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import records
from gnl3d_ros.scene import checks

_TYPES = {"f4", "f8", *(kind + size for kind in "iu" for size in "1248")}
_MAX_RECORD = 2**20
_LZF_MAX_RATIO = 88  # three bytes repeat at most 264


def read_pcd(path: Path, building: bool = False) -> NDArray:
    """The points as a structured array. Only a `building` may pass a room's limit on points."""
    readers = {
        "ascii": records.read_ascii,
        "binary": records.read_binary,
        "binary_compressed": _read_compressed,
    }
    with path.open("rb") as file:
        header: dict[str, list[str]] = {}
        lines = records.header_lines(file)
        while "DATA" not in header:
            key, *values = next(lines)
            header[key.upper()] = values
        count = _point_count(header)
        if not building:
            checks.point_count(count)
        if (encoding := " ".join(header["DATA"]).lower()) not in readers:
            raise RoomError(f"DATA is {encoding!r}, not one of {', '.join(readers)}")
        return readers[encoding](file, _record(header), count)


def _point_count(header: dict[str, list[str]]) -> int:
    counts = {
        key: records.count_from(" ".join(header[key]), key)
        for key in ("POINTS", "WIDTH", "HEIGHT")
        if key in header
    }
    if "WIDTH" not in counts and "POINTS" not in counts:
        raise RoomError("the header has neither POINTS nor WIDTH")
    grid = counts.get("WIDTH", 0) * counts.get("HEIGHT", 1)
    if grid and counts.get("POINTS", grid) != grid:
        raise RoomError(f"POINTS is {counts['POINTS']}, but WIDTH times HEIGHT is {grid}")
    return counts.get("POINTS", grid)


def _record(header: dict[str, list[str]]) -> np.dtype:
    names = records.field_names(header.get("FIELDS") or header.get("COLUMNS", []))
    kinds, sizes, counts = (
        header.get(key, [default] * len(names))
        for key, default in (("TYPE", "F"), ("SIZE", "4"), ("COUNT", "1"))
    )
    if not names or {len(kinds), len(sizes), len(counts)} != {len(names)}:
        raise RoomError("FIELDS, SIZE, TYPE and COUNT must each have one entry for every field")
    fields = []
    for name, kind, size, text in zip(names, kinds, sizes, counts, strict=True):
        count = records.count_from(text, "COUNT")
        if kind.lower() + size not in _TYPES or not 0 < count * len(names) < _MAX_RECORD:
            raise RoomError(f"cannot read field {name!r}: TYPE {kind}, SIZE {size}, COUNT {count}")
        fields.append((name, f"<{kind.lower()}{size}", (count,) if count > 1 else ()))
    return np.dtype(fields)


def _read_compressed(file: BinaryIO, record: np.dtype, count: int) -> NDArray:
    if not count:
        return np.empty(0, record)
    packed, size = struct.unpack("<II", file.read(8).ljust(8, b"\xff"))
    if packed > records.bytes_left(file):
        raise RoomError("the file is cut short inside its compressed points")
    if size != count * record.itemsize or size > packed * _LZF_MAX_RATIO:
        raise RoomError(f"the compressed data does not hold the {count:,} points of the header")
    try:
        data = lzf.decompress(file.read(packed), size)
    except ValueError:
        data = None
    if data is None or len(data) != size:
        raise RoomError("the compressed points are damaged")
    # Compressed files hold all of one field, then all of the next.
    points, offset = np.empty(count, record), 0
    for name in record.names or ():
        column = record[name]
        values = np.frombuffer(data, column.base, count * math.prod(column.shape), offset)
        points[name] = values.reshape(count, *column.shape)
        offset += values.nbytes
    return points
