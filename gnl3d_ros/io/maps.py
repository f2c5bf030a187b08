"""`load_map`: rooms from a file or a folder, whichever format they are in."""

import warnings
from collections.abc import Callable
from pathlib import Path

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import bags, hydra, saved, scans
from gnl3d_ros.io.names import read_names
from gnl3d_ros.io.objects import read_objects
from gnl3d_ros.io.options import DEFAULT_OPTIONS, MapOptions
from gnl3d_ros.io.pcd import read_pcd
from gnl3d_ros.io.ply import read_ply
from gnl3d_ros.io.points import rooms_from_fields
from gnl3d_ros.io.text import MapWarning, naming
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.room import Room

_CLOUDS = {".ply": read_ply, ".pcd": read_pcd}
_READERS: dict[str, Callable[[Path, MapOptions], list[Room]]] = {
    ".csv": read_objects,
    ".tsv": read_objects,
    ".json": hydra.read_scene_graph,
    ".sparkdsg": hydra.read_scene_graph,
    ".db3": bags.read_bag,
    ".mcap": bags.read_bag,
    ".gnl3d": lambda path, _: saved.read_saved(path),
}
_SUFFIXES = (*_CLOUDS, *_READERS)
_ANY_JSON = "*.[jJ][sS][oO][nN]"


def load_map(path: Path | str, options: MapOptions = DEFAULT_OPTIONS) -> list[Room]:
    """The rooms in one file, or in a folder of them. Raises `RoomError` unless all can be read."""
    if not str(path):
        raise RoomError("the map's path is empty")
    path = Path(path).expanduser()
    rooms: dict[str, tuple[Room, Path]] = {}
    with naming(path):
        path.stat()  # so that a missing path is reported as that, whatever its name
        sources = _sources(path, options) if path.is_dir() else [path]
        checks.room_count(len(sources))
        labels = _label_files(sources)
        for source in sources:
            with naming(source):
                found = _read(source, labels.get(source), options)
            for room in found:
                if room.name in rooms:
                    first = rooms[room.name][1].name
                    raise RoomError(f"room {room.name!r} is in both {first} and {source.name}")
                rooms[room.name] = room, source
            checks.room_count(len(rooms))
    return [room for room, _ in rooms.values()]


def _read(source: Path, labels: Path | None, options: MapOptions) -> list[Room]:
    suffix = source.suffix.lower()
    if source.is_dir():
        return bags.read_bag(source, options)
    if scans.is_scan(source):
        return scans.read_scan(source, options)
    if suffix in _CLOUDS:
        points = _CLOUDS[suffix](source, building=bool(options.outlines))
        names = read_names(labels) if labels else None
        rooms = rooms_from_fields(source.stem, points, options, names)
        if labels and names and not any(own in names for room in rooms for own in room.ids):
            _left_out([labels], f"none of its ids is an instance in {source.name}")
        return rooms
    if suffix in _READERS:
        return _READERS[suffix](source, options)
    raise RoomError(f"not a map: its name must end in one of {', '.join(_SUFFIXES)}")


def _sources(folder: Path, options: MapOptions) -> list[Path]:
    """What to read in a folder: its files, and its subfolders that are scans or bags."""
    if whole := _whole(folder):
        return whole
    files = _map_files(folder)
    if options.label_file:
        files = [file for file in files if not file.samefile(Path(options.label_file).expanduser())]
    labels = set(_label_files(files).values())
    files = [file for file in files if file not in labels]
    if (path := folder / saved.FILE_NAME) in files:
        # The other files are likely what it was built from, and would bring removed rooms back.
        _left_out([file for file in files if file != path], f"{path} is the whole map")
        return [path]
    strays = [file for file in files if _is_stray_json(file)]
    sources = [file for file in files if file not in strays]
    nested = []
    for child in sorted(folder.iterdir()):
        if child.is_dir() and not child.name.startswith(".") and child.name != "lost+found":
            sources += (whole := _whole(child))
            nested += [child] if not whole and _map_files(child) else []
    if not sources:
        hint = f"; try {nested[0]}" if nested else ""
        raise RoomError(f"the folder holds no map: no cloud, table, scan, scene graph or bag{hint}")
    _left_out(strays, "no PLY or PCD file has the same name, and it is no scene graph")
    _left_out(nested, "a subfolder is read only if it is a scan or a bag")
    return sources


def _whole(folder: Path) -> list[Path]:
    """The sources of a folder that another tool wrote, whose other files are that tool's."""
    return [folder] if bags.is_bag(folder) else scans.scans_in(folder)


def _map_files(folder: Path) -> list[Path]:
    return sorted(
        file
        for file in folder.iterdir()
        if file.suffix.lower() in _SUFFIXES and not file.name.startswith(".") and not file.is_dir()
    )


def _label_files(sources: list[Path]) -> dict[Path, Path]:
    """Each cloud's `<room>.json`, in the same letter case or else in another."""
    clouds = [source for source in sources if source.suffix.lower() in _CLOUDS]
    files = [file for folder in {c.parent for c in clouds} for file in folder.glob(_ANY_JSON)]
    exact = {file.with_suffix(""): file for file in files}
    taken = {cloud.with_suffix("") for cloud in clouds}
    loose = {str(stem).lower(): file for stem, file in exact.items() if stem not in taken}
    found = {stem: exact.get(stem) or loose.get(str(stem).lower()) for stem in taken}
    return {cloud: file for cloud in clouds if (file := found[cloud.with_suffix("")])}


def _is_stray_json(file: Path) -> bool:
    with naming(file):
        return file.suffix.lower() == ".json" and not hydra.is_scene_graph(file)


def _left_out(paths: list[Path], why: str) -> None:
    if paths:
        more = f" and {len(paths) - 1} more" if len(paths) > 1 else ""
        warnings.warn(f"left out {paths[0]}{more}: {why}", MapWarning, stacklevel=1)
