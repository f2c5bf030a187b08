"""The CSV of objects: one box a row."""

import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Sequence
from pathlib import Path

import numpy as np

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.boxes import Boxes
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.tables import Row, read_numbers, read_table
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room

_BOX = ("x", "y", "z", "size_x", "size_y", "size_z")
_CHANNELS = ("red", "green", "blue")
_MAX_YAW = 2 * np.pi + 0.02


def read_objects(path: Path, options: MapOptions) -> list[Room]:
    """The rooms of a CSV, in the order in which they first appear."""
    rows = read_table(path, ("room", "id", "label", *_BOX))
    if not rows:
        raise RoomError("the table has a header but no objects")
    members = _members(rows)
    checks.room_count(len(members))
    _check_spellings(rows[min(own.values())] for own in members.values())
    _check_optional_columns(list(rows[0].cells))
    values = read_numbers(rows, (*_BOX, "yaw", *_CHANNELS))
    box, yaws, colors = values[:, :6], np.nan_to_num(values[:, 6:7]), values[:, 7:]
    _refuse(rows, _BOX, ~(np.abs(box) <= checks.MAX_COORDINATE), "must be a number of metres")
    _refuse(rows, _BOX[3:], box[:, 3:] < 0, "must not be negative")
    _refuse(rows, ("yaw",), np.abs(yaws) > _MAX_YAW, "must be in radians, not degrees")
    _refuse(rows, _CHANNELS, (colors < 0) | (colors > 255), "must be from 0 to 255")
    blank = np.isnan(colors)
    _refuse(rows, _CHANNELS, blank & ~blank.all(axis=1, keepdims=True), "must complete the colour")
    ids = np.empty(len(rows), np.int64)
    for indices in members.values():
        ids[list(indices.values())] = list(indices)
    labels = options.name_labels([row["label"] for row in rows])
    boxes = Boxes(ids, labels, box[:, :3], box[:, 3:], yaws[:, 0], _to_255(colors))
    return [boxes.room(name, options, np.array([*own.values()])) for name, own in members.items()]


def _members(rows: Sequence[Row]) -> dict[str, dict[int, int]]:
    """For each room, the index of each id's row."""
    members: dict[str, dict[int, int]] = defaultdict(dict)
    for index, row in enumerate(rows):
        if not (name := row["room"]):
            raise RoomError(f"line {row.line}: the room is empty")
        if (own := row.whole_number("id")) < 0:
            raise RoomError(f"line {row.line}: the id {own} is negative, which marks no object")
        if (first := members[name].setdefault(own, index)) != index:
            raise RoomError(
                f"line {row.line}: room {name!r} has the id {own} on line {rows[first].line} too"
            )
    return members


def _check_spellings(first_rows: Iterable[Row]) -> None:
    """A slip in one row would otherwise move its object to a room of its own."""
    seen: dict[str, Row] = {}
    for row in first_rows:
        key = " ".join(unicodedata.normalize("NFKC", row["room"]).casefold().rstrip(".").split())
        if (other := seen.setdefault(key, row)) is not row:
            raise RoomError(
                f"line {row.line}: room {row['room']!r} is nearly {other['room']!r} of line "
                f"{other.line}: spell them alike, or give them names that differ more"
            )


def _check_optional_columns(columns: Sequence[str]) -> None:
    """An optional column that is nearly right would otherwise be ignored without a word."""
    if "yaw" not in columns and (near := [name for name in columns if name.startswith("yaw_")]):
        raise RoomError(f"the column {near[0]} must be called yaw, and hold radians")
    if 0 < len(missing := [name for name in _CHANNELS if name not in columns]) < 3:
        raise RoomError(f"a colour needs red, green and blue, but the header lacks {missing[0]}")


def _refuse(rows: Sequence[Row], columns: Sequence[str], wrong: np.ndarray, rule: str) -> None:
    if wrong.any():
        index, column = np.argwhere(wrong)[0]
        row, name = rows[index], columns[column]
        raise RoomError(f"line {row.line}: {name} {rule}, but is {row[name]!r}")


def _to_255(colors: Floats) -> Floats:
    known = colors[~np.isnan(colors)]
    return colors * 255 if (known <= 1).all() and (known % 1).any() else colors
