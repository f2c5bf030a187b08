"""`load_map`: rooms from a file or a folder, whichever format they are in."""

from pathlib import Path

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.names import read_names
from gnl3d_ros.io.objects import read_objects
from gnl3d_ros.io.options import DEFAULT_OPTIONS, MapOptions
from gnl3d_ros.io.pcd import read_pcd
from gnl3d_ros.io.ply import read_ply
from gnl3d_ros.io.points import rooms_from_fields
from gnl3d_ros.io.text import naming
from gnl3d_ros.scene.room import Room


def load_map(path: Path | str, options: MapOptions = DEFAULT_OPTIONS) -> list[Room]:
    """The rooms in one file, or in a folder of them."""
    path = Path(path).expanduser()
    with naming(path):
        if path.is_dir():
            files = sorted(f for f in path.iterdir() if f.suffix in (".ply", ".pcd", ".csv"))
            return [room for file in files for room in load_map(file, options)]
        if path.suffix == ".csv":
            return read_objects(path, options)
        if path.suffix not in (".ply", ".pcd"):
            raise RoomError("not a PLY, PCD or CSV file")
        points = (read_ply if path.suffix == ".ply" else read_pcd)(path, bool(options.outlines))
        sidecar = path.with_suffix(".json")
        labels = read_names(sidecar) if sidecar.exists() else None
        return rooms_from_fields(path.stem, points, options, labels)
