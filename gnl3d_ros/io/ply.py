"""The vertices of PLY files, read and written."""

import json
from dataclasses import dataclass, field
from pathlib import Path
from typing import BinaryIO

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import records
from gnl3d_ros.io.points import fields_of
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.room import Room

_CLASSIC = {"i1": "char", "u1": "uchar", "i2": "short", "u2": "ushort", "i4": "int", "u4": "uint"}
_NAMES = {**_CLASSIC, "i8": "int64", "u8": "uint64", "f4": "float", "f8": "double"}
_TYPES = {spelt: code for code, name in _NAMES.items() for spelt in (name, np.dtype(code).name)}
_BYTE_ORDERS = {"ascii": "=", "binary_little_endian": "<", "binary_big_endian": ">"}


@dataclass(frozen=True)
class _Element:
    name: str
    count: int
    properties: list[list[str]] = field(default_factory=list)

    def record(self, encoding: str) -> np.dtype:
        for words in self.properties:
            if len(words) < 2 or words[0] not in _TYPES:
                raise RoomError(f"cannot read the {self.name} property {' '.join(words)!r}")
        names = records.field_names([" ".join(words[1:]) for words in self.properties])
        formats = [_BYTE_ORDERS[encoding] + _TYPES[words[0]] for words in self.properties]
        return np.dtype({"names": names, "formats": formats})


def read_ply(path: Path, building: bool = False) -> NDArray:
    """The vertices as a structured array. Only a `building` may pass a room's limit on points."""
    with path.open("rb") as file:
        encoding, elements = _read_header(file)
        for element in elements:
            if element.name == "vertex" and element.properties:
                if not building:
                    checks.point_count(element.count)
                read = records.read_ascii if encoding == "ascii" else records.read_binary
                return read(file, element.record(encoding), element.count)
            _skip(file, element, encoding)
    raise RoomError("the header has no vertex element with properties")


def write_ply(room: Room, path: Path) -> None:
    """Write the room's sample of points to `path`, and its labels beside it as JSON."""
    points = fields_of(room)
    header = ["ply", "format binary_little_endian 1.0", f"element vertex {len(points)}"]
    for name in points.dtype.names or ():
        header.append(f"property {_NAMES[points.dtype[name].str[1:]]} {name}")
    path.write_bytes("\n".join([*header, "end_header", ""]).encode() + points.tobytes())
    labels = dict(zip(room.ids.tolist(), room.labels, strict=True))
    path.with_suffix(".json").write_text(json.dumps(labels, indent=1) + "\n", encoding="utf-8")


def _read_header(file: BinaryIO) -> tuple[str, list[_Element]]:
    lines = records.header_lines(file)
    if next(lines)[0].lower() != "ply":
        raise RoomError("not a PLY file: it does not start with 'ply'")
    encoding = ""
    elements: list[_Element] = []
    while (words := next(lines))[0] != "end_header":
        if words[0] == "format" and len(words) > 1:
            encoding = words[1]
        elif words[0] == "element":
            count = records.count_from(" ".join(words[2:]), " ".join(words[:2]))
            elements.append(_Element(words[1], count))
        elif words[0] == "property" and elements:
            elements[-1].properties.append(words[1:])
    if encoding not in _BYTE_ORDERS:
        raise RoomError(f"the format is {encoding!r}, not one of {', '.join(_BYTE_ORDERS)}")
    return encoding, elements


def _skip(file: BinaryIO, element: _Element, encoding: str) -> None:
    if encoding == "ascii":
        for _ in zip(range(element.count), file, strict=False):
            pass
    elif element.count and element.properties:
        records.read_binary(file, element.record(encoding), element.count)
