"""PLY and PCD files, and folders of them."""

import json
import struct

import lzf
import numpy as np
import pytest
from io_samples import (
    LABELS,
    array_of,
    ascii_rows,
    assert_same,
    packed,
    ply_bytes,
    study,
    study_array,
    study_room,
)

from gnl3d_ros import load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.ply import write_ply
from gnl3d_ros.io.text import MapWarning

TABLE = "room,id,label,x,y,z,size_x,size_y,size_z\n{},1,bed,0,0,0,2,1,1\n"


def pcd_bytes(encoding):
    xyz, instance, rgb = study()
    array = array_of(xyz, pad=rgb, rgb=packed(rgb, 255), more=rgb[:, 0], instance=instance)
    header = (
        "# .PCD v0.7\nVERSION 0.7\nFIELDS x y z _ rgb _ instance\nSIZE 4 4 4 1 4 1 4\n"
        "TYPE F F F U U U I\nCOUNT 1 1 1 3 1 1 1\nWIDTH 400\nHEIGHT 2\n"
        f"VIEWPOINT 0 0 0 1 0 0 0\nPOINTS 800\nDATA {encoding}\n"
    ).encode()
    if encoding == "binary_compressed":
        raw = b"".join(array[name].tobytes() for name in array.dtype.names)
        data = lzf.compress(raw, 2 * len(raw))
        return header + struct.pack("<II", len(data), len(raw)) + data
    return header + (ascii_rows(array) if encoding == "ascii" else array.tobytes())


FILES = {
    "little.ply": ply_bytes(study_array()),
    "big.ply": ply_bytes(study_array(), "binary_big_endian"),
    "ascii.ply": ply_bytes(study_array(), "ascii"),
    "windows.PLY": ply_bytes(study_array(), "ascii").replace(b"\n", b"\r\n"),
    "ascii.pcd": pcd_bytes("ascii"),
    "binary.pcd": pcd_bytes("binary"),
    "compressed.v2.pcd": pcd_bytes("binary_compressed"),
}


@pytest.mark.parametrize("name", FILES)
def test_each_encoding_gives_the_same_room(tmp_path, name):
    path = tmp_path / name
    path.write_bytes(FILES[name])
    path.with_suffix(".json").write_text(json.dumps(LABELS))
    (room,) = load_map(path)
    assert_same(room, study_room(path.stem))


@pytest.mark.parametrize("name", FILES)
def test_a_file_cut_short_is_refused_by_name(tmp_path, name):
    for length in (0, 40, len(FILES[name]) // 2):
        (tmp_path / name).write_bytes(FILES[name][:length])
        with pytest.raises(RoomError, match=rf"{name}: .*(cut short|do not match the header)"):
            load_map(tmp_path)


@pytest.mark.parametrize("name", ["little.ply", "ascii.ply", "ascii.pcd", "compressed.v2.pcd"])
def test_a_damaged_header_gives_a_sound_room_or_an_error_that_names_the_file(tmp_path, name):
    rng = np.random.default_rng(0)
    for _ in range(100):
        data = bytearray(FILES[name])
        data[rng.integers(260)] = rng.choice(list(b" \n09-x\xff"))
        (tmp_path / name).write_bytes(data)
        try:
            assert np.isfinite(load_map(tmp_path / name)[0].centers).all()
        except RoomError as error:
            assert name in str(error)


def test_a_fraction_in_a_field_of_whole_numbers_is_refused(tmp_path):
    header = "FIELDS x y z instance\nTYPE F F F I\nPOINTS 1\nDATA ascii\n"
    (tmp_path / "a.pcd").write_text(header + "0 0 0 2.5\n")
    with pytest.raises(RoomError, match=r"do not match the header.*2\.5"):
        load_map(tmp_path)


def test_a_version_5_header_is_read_and_its_lack_of_instances_explained(tmp_path):
    header = "VERSION .5\nFIELDS x y z\nSIZE 4 4 4\nTYPE F F F\nWIDTH 1\nHEIGHT 1\nPOINTS 1\n"
    (tmp_path / "old.pcd").write_text(header + "DATA ascii\n1 2 3\n")
    with pytest.raises(RoomError, match=r"old.pcd.*no instance field; its fields are x, y, z"):
        load_map(tmp_path)


@pytest.mark.parametrize(
    ("name", "header"),
    [
        ("a.ply", "ply\nformat ascii 1.0\nelement vertex 20000001\nproperty float x\nend_header\n"),
        ("a.pcd", "FIELDS x y z\nPOINTS 20000001\nDATA binary\n"),
    ],
)
def test_too_many_points_are_refused_from_the_header(tmp_path, name, header):
    (tmp_path / name).write_text(header)
    with pytest.raises(RoomError, match="limit of 20,000,000"):
        load_map(tmp_path / name)


def test_a_written_ply_loads_as_the_same_room(tmp_path):
    write_ply(study_room("küche 1.5"), tmp_path / "küche 1.5.ply")
    assert_same(*load_map(str(tmp_path)), study_room("küche 1.5"))


def test_a_folder_mixes_formats_and_skips_what_is_no_map(tmp_path):
    (tmp_path / "Study.ply").write_bytes(FILES["little.ply"])
    (tmp_path / "study.JSON").write_text(json.dumps(LABELS))
    (tmp_path / "objects.csv").write_text(TABLE.format("bedroom"))
    for other in ("._Study.ply", "notes.txt"):
        (tmp_path / other).write_text("nothing")
    rooms = {room.name: room.labels for room in load_map(tmp_path)}
    assert rooms == {"Study": ("desk", "chair", "lamp"), "bedroom": ("bed",)}


def test_labels_that_match_no_cloud_and_unread_subfolders_are_reported(tmp_path):
    (tmp_path / "upstairs").mkdir()
    for name in ("study.ply", "upstairs/attic.ply"):
        (tmp_path / name).write_bytes(FILES["little.ply"])
    (tmp_path / "stuby.json").write_text(json.dumps(LABELS))
    with pytest.warns(MapWarning) as caught:
        assert len(load_map(tmp_path)) == 1
    assert "stuby.json" in str(caught[0].message)
    assert "upstairs" in str(caught[1].message)


def test_labels_for_other_ids_are_reported(tmp_path):
    (tmp_path / "study.ply").write_bytes(FILES["little.ply"])
    (tmp_path / "study.json").write_text('{"56": "chair"}')
    with pytest.warns(MapWarning, match="none of its ids is an instance"):
        load_map(tmp_path)


def test_a_room_in_two_files_is_refused(tmp_path):
    (tmp_path / "study.ply").write_bytes(FILES["little.ply"])
    (tmp_path / "objects.csv").write_text(TABLE.format("study"))
    with pytest.raises(RoomError, match=r"'study' is in both objects.csv and study.ply"):
        load_map(tmp_path)


def test_a_path_that_holds_no_map_says_why(tmp_path):
    (tmp_path / "map.pkl").write_bytes(b"\x80\x04N.")
    for name, cause in (("", "holds no map"), ("gone", "No such file"), ("map.pkl", "must end in")):
        with pytest.raises(RoomError, match=cause):
            load_map(tmp_path / name)
