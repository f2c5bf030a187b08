"""Time `load_map` and `save_map` on generated maps, small and large.

Run it as `python benchmarks/loading.py [--large]`. `--large` adds a room at the limit on points.
"""

import sys
import tempfile
import time
from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np
import yaml

from gnl3d_ros.errors import MAX_POINTS, MAX_ROOMS
from gnl3d_ros.io.fields import structured
from gnl3d_ros.io.maps import load_map
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.saved import save_map

RNG = np.random.default_rng(0)


def write_cloud(path: Path, count: int, side: int = 1, field: str = "instance") -> Path:
    """A PCD of `side` by `side` rooms of 6 m, each with 36 objects. A third of it is floor."""
    cells = RNG.integers(0, 6 * side, (count, 2))
    xyz = np.column_stack([cells + RNG.random((count, 2)) * 0.6, RNG.random(count) * 0.8])
    faces = RNG.integers(0, 3, count)
    xyz[faces == 0, 2] = 0.8
    xyz[faces == 1, 0] = cells[faces == 1, 0]
    xyz[faces == 2] = RNG.random((np.count_nonzero(faces == 2), 3)) * [6 * side, 6 * side, 0.01]
    ids = np.where(faces == 2, -1, cells[:, 0] * 6 * side + cells[:, 1]).astype(np.int32)
    colour = RNG.integers(0, 2**24, count, np.uint32)
    points = structured(
        {**dict(zip("xyz", xyz.T.astype("f4"), strict=True)), "rgb": colour, field: ids}
    )
    header = f"FIELDS x y z rgb {field}\nTYPE F F F U I\nPOINTS {count}\nDATA binary\n"
    path.write_bytes(header.encode() + points.tobytes())
    return path


def write_table(path: Path, rooms: int) -> Path:
    """A CSV with 30 objects in each room."""
    rows = (
        f"r{row // 30},{row},chair,{row % 7}.5,1.5,0.4,0.5,0.5,0.8" for row in range(30 * rooms)
    )
    path.write_text("\n".join(["room,id,label,x,y,z,size_x,size_y,size_z", *rows]))
    return path


def write_polygons(path: Path, side: int) -> Path:
    """The outlines of the rooms of `write_cloud`."""
    square = np.array([[0, 0], [6, 0], [6, 6], [0, 6]]) - 0.2
    rooms = {
        f"r{x}_{y}": (square + np.array([x, y]) * 6).tolist() for x, y in np.ndindex(side, side)
    }
    path.write_text(yaml.safe_dump(rooms))
    return path


def report(name: str, work: Callable[[], object], repeats: int = 3) -> None:
    """Print the least processor time of `work`, which other programs disturb little."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    print(f"{name:<48}{1000 * min(times):>8.0f} ms")


def main(folder: Path) -> None:
    for count in (50_000, 200_000, 2_000_000, *([MAX_POINTS] if "--large" in sys.argv else [])):
        path = write_cloud(folder / "room.pcd", count)
        report(f"room of {count:,} points", partial(load_map, path), 1 if count > 10**7 else 3)
    path = write_cloud(folder / "classes.pcd", 200_000, field="label")
    clustering = MapOptions(cluster_distance=0.1, class_names=["chair"] * 36)
    report("room of 200,000 points, clustered", partial(load_map, path, clustering))
    path = write_cloud(folder / "building.pcd", 4_000_000, side=7)
    split = partial(load_map, path, MapOptions(room_polygons=write_polygons(folder / "p.yaml", 7)))
    report("building of 4,000,000 points, 49 rooms", split, 1)
    report("saving those 49 rooms", partial(save_map, split(), folder / "saved"))
    report("loading them again", partial(load_map, folder / "saved"), 1)
    for rooms in (10, MAX_ROOMS):
        path = write_table(folder / "objects.csv", rooms)
        report(f"CSV of {rooms:,} rooms, {30 * rooms:,} objects", partial(load_map, path), 1)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as scratch:
        main(Path(scratch))
