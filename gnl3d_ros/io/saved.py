"""The saved map: one file in a folder, replaced in one step."""

import json
import os
import uuid
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.points import fields_of, room_from_fields
from gnl3d_ros.io.text import naming
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.room import Room

FILE_NAME = "map.gnl3d"
FORMAT = "gnl3d_ros map"
FORMAT_VERSION = 1
_INDEX = "map.json"
_PARTIAL = f".{FILE_NAME}.{{}}.partial"


def save_map(rooms: Iterable[Room], folder: Path | str) -> Path:
    """Save `rooms` in `folder`, in place of any map saved there before, and return the file.

    Whenever the process dies, the folder holds the whole earlier map or the whole new one.
    """
    rooms = list(rooms)
    path = Path(folder).expanduser() / FILE_NAME
    with naming(path):
        checks.room_count(len(rooms))
        checks.distinct_names([room.name for room in rooms])
        path.parent.mkdir(parents=True, exist_ok=True)
        with _locked(path.parent) as directory:
            _check_replaceable(path)
            for leftover in path.parent.glob(_PARTIAL.format("[0-9a-f]" * 32)):
                leftover.unlink()
            partial = path.with_name(_PARTIAL.format(uuid.uuid4().hex))
            try:
                with partial.open("xb") as file:
                    _write(rooms, file)
                    file.flush()
                    os.fsync(file.fileno())
                partial.replace(path)
            finally:
                partial.unlink(missing_ok=True)
            os.fsync(directory)
    return path


def read_saved(path: Path) -> list[Room]:
    """The rooms of a saved map, as they were: no map option applies to them again."""
    with _opened(path) as (archive, entries):
        checks.room_count(len(entries))
        rooms = []
        for number, entry in enumerate(entries):
            checks.point_count(entry["points"])
            record = np.dtype([(name, kind) for name, kind in entry["fields"]])
            with archive.open(f"{number}.bin") as file:
                points = np.frombuffer(file.read(entry["points"] * record.itemsize + 1), record)
            if len(points) != entry["points"]:
                raise RoomError(f"the saved map is damaged in room {entry['name']!r}")
            rooms.append(room_from_fields(entry["name"], points, labels=entry["labels"]))
        return rooms


def _write(rooms: list[Room], file: BinaryIO) -> None:
    entries = []
    with zipfile.ZipFile(file, "w") as archive:
        for number, room in enumerate(rooms):
            points = fields_of(room)
            archive.writestr(f"{number}.bin", points.tobytes())
            labels = dict(zip(room.ids.tolist(), room.labels, strict=True))
            layout = {"points": len(points), "fields": points.dtype.descr}
            entries.append({"name": room.name, "labels": labels, **layout})
        index = {"format": FORMAT, "format_version": FORMAT_VERSION, "rooms": entries}
        archive.writestr(_INDEX, json.dumps(index))


@contextmanager
def _opened(path: Path) -> Iterator[tuple[zipfile.ZipFile, list[Any]]]:
    """The archive and its list of rooms, once it is known to be a map of a version that we read."""
    try:
        with zipfile.ZipFile(path) as archive:
            index = json.loads(archive.read(_INDEX))
            if index["format"] != FORMAT:
                raise RoomError("not a saved map")
            if index["format_version"] > FORMAT_VERSION:
                raise RoomError(
                    f"the map has format version {index['format_version']}, and this release "
                    f"reads up to version {FORMAT_VERSION}: upgrade gnl3d_ros"
                )
            yield archive, index["rooms"]
    except RoomError:
        raise
    except (zipfile.BadZipFile, EOFError, KeyError, RuntimeError, TypeError, ValueError) as error:
        raise RoomError(f"not a saved map, or a damaged one ({error})") from None


def _check_replaceable(path: Path) -> None:
    if path.is_symlink():
        raise RoomError("it is a link, so it is left as it is: save in another folder")
    try:
        if path.exists():
            with _opened(path):
                pass
    except RoomError as error:
        raise RoomError(f"{error}; it is left as it is, so move it or save elsewhere") from None


@contextmanager
def _locked(folder: Path) -> Iterator[int]:
    """The folder's descriptor, while no other save runs in it. The lock dies with its process."""
    import fcntl  # POSIX only, and reading maps must work without it

    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX)
        yield descriptor
    finally:
        os.close(descriptor)
