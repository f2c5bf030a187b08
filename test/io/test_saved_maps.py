"""A saved map is whole, loads as it was, and touches nothing else."""

import json
import signal
import subprocess
import sys
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from io_samples import (
    CENTERS,
    SIZES,
    assert_same,
    block,
    ply_bytes,
    study_array,
    study_room,
)

from gnl3d_ros import Room, load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.io.text import MapWarning

# The kernel ends the process once its file passes 5,000 bytes, and no Python runs after that.
DIES_WHILE_SAVING = """
import resource, signal, sys
from gnl3d_ros import load_map
from gnl3d_ros.io.saved import save_map
rooms = load_map(sys.argv[1])
signal.signal(signal.SIGXFSZ, signal.SIG_DFL)
resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
resource.setrlimit(resource.RLIMIT_FSIZE, (5000, 5000))
save_map(rooms, sys.argv[1])
"""


def files_in(folder):
    return sorted(str(path.relative_to(folder)) for path in folder.rglob("*"))


def test_rooms_of_every_kind_and_name_come_back_as_they_were(tmp_path):
    colors = [[1.5, 2, 3], [np.nan] * 3, [0, 0, 0]]
    rooms = [
        *map(study_room, ["../../out", "/etc/x", "Hall", "hall", "a\0\n" + "é" * 300, "\udcff"]),
        Room.from_boxes(
            "boxes", [2**63 - 1, 0, 7], CENTERS, SIZES, ["7", "", "ü"], colors, [0.1, 2, 9]
        ),
        Room.from_points(
            "far", block([4e5, 5e6, 1], [1, 1, 1]) + np.float64(0.001), [2**62 + 1] * 200
        ),
        Room.from_points("empty", [], []),
    ]
    save_map(rooms, tmp_path / "a/b")
    assert files_in(tmp_path) == ["a", "a/b", "a/b/map.gnl3d"]
    options = MapOptions(instance_field="segment", ignore_instances=[0])
    for loaded, room in zip(load_map(tmp_path / "a/b", options), rooms, strict=True):
        assert_same(loaded, room)


def test_a_map_of_version_1_still_opens():
    cloud, boxes = load_map(Path(__file__).parent / "data/saved_v1")
    assert (cloud.name, cloud.ids.tolist(), cloud.labels) == ("küche/1", [3], ("chair",))
    np.testing.assert_allclose(
        [*cloud.centers, *cloud.colors], [[1, 2, 0.5], [200, 10, 0]], atol=0.01
    )
    assert cloud.cloud.loose.tolist() == [[0, 0, 0]]
    expected = Room.from_boxes(
        "office", [2**62 + 1], [[1, 2, 3]], [[2, 1, 0.5]], ["desk"], yaws=[0.25]
    )
    assert_same(boxes, expected)


def test_a_process_that_dies_while_saving_leaves_the_earlier_map_whole(tmp_path):
    save_map([study_room()], tmp_path)
    command = [sys.executable, "-B", "-c", DIES_WHILE_SAVING, tmp_path]
    assert subprocess.run(command, cwd=Path(__file__).parents[2]).returncode == -signal.SIGXFSZ
    assert len(files_in(tmp_path)) == 2
    assert_same(*load_map(tmp_path), study_room())
    save_map([], tmp_path)
    assert (files_in(tmp_path), load_map(tmp_path)) == (["map.gnl3d"], [])


def test_saves_at_the_same_time_leave_one_whole_map(tmp_path):
    maps = [[study_room(f"{number}{part}") for part in "ab"] for number in range(8)]
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(save_map, maps, [tmp_path] * 8))
    assert [room.name for room in load_map(tmp_path)] in [[r.name for r in rooms] for rooms in maps]


def test_other_files_in_the_folder_are_kept_but_bring_no_removed_room_back(tmp_path):
    content = ply_bytes(study_array())
    (tmp_path / "removed.ply").write_bytes(content)
    save_map([study_room("kept")], tmp_path)
    with pytest.warns(MapWarning, match=r"removed.ply"):
        assert [room.name for room in load_map(tmp_path)] == ["kept"]
    assert (tmp_path / "removed.ply").read_bytes() == content


def test_a_file_that_is_not_ours_is_never_replaced(tmp_path):
    (tmp_path / "map.gnl3d").write_text("notes")
    with pytest.raises(RoomError, match=r"not a saved map.*left as it is"):
        save_map([study_room()], tmp_path)
    assert (tmp_path / "map.gnl3d").read_text() == "notes"


def test_a_newer_version_is_neither_read_nor_replaced(tmp_path):
    with zipfile.ZipFile(tmp_path / "map.gnl3d", "w") as archive:
        archive.writestr("map.json", json.dumps({"format": "gnl3d_ros map", "format_version": 2}))
    for action in (load_map, lambda folder: save_map([], folder)):
        with pytest.raises(RoomError, match=r"map.gnl3d: .*format version 2"):
            action(tmp_path)


def test_a_flipped_bit_is_noticed(tmp_path):
    path = save_map([study_room()], tmp_path)
    data = bytearray(path.read_bytes())
    data[2000] ^= 1
    path.write_bytes(data)
    with pytest.raises(RoomError, match="damaged"):
        load_map(tmp_path)
