"""The same rooms with other labels than the true ones: a classifier's, or none."""

from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

from gnl3d_ros.io.tables import read_table
from gnl3d_ros.io.text import naming
from gnl3d_ros.scene.room import Room

_COLUMNS = ("label", "butd_detr")


def relabelled(rooms: Iterable[Room], path: Path | None) -> list[Room]:
    """`rooms` with the labels of a CSV by `room` and `id`, or without labels if there is none."""
    if path is None:
        return [replace(room, labels=("",) * len(room)) for room in rooms]
    rows = read_table(path, ["room", "id"])
    with naming(path):
        column = next((name for name in _COLUMNS if rows and name in rows[0].cells), None)
        if column is None:
            raise ValueError(f"it has no rows with a column {' or '.join(_COLUMNS)}")
        labels = {(row["room"], row.whole_number("id")): row[column] for row in rows}
        try:
            return [
                replace(room, labels=tuple(labels[room.name, own] for own in room.ids.tolist()))
                for room in rooms
            ]
        except KeyError as error:
            raise ValueError("it has no row for room {!r}, id {}".format(*error.args[0])) from None
