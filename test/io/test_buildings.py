"""One cloud or one list of detections, split into rooms by outlines."""

from types import SimpleNamespace

import numpy as np
import pytest
from io_samples import (
    array_of,
    block,
    ply_bytes,
)
from scipy.spatial.transform import Rotation

from gnl3d_ros import load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.detections import room_from_detections, rooms_from_detections
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.points import rooms_from_fields

TWO_ROOMS = "no: [[0, 0], [4, 0], [4, 4], [0, 4]]\n010: [[4, 0], [8, 0], [8, 4], [4, 4]]\n"
SQUARE = "[[0, 0], [4, 0], [4, 4], [0, 4]]"


@pytest.fixture
def outlined(tmp_path):
    def options(text):
        (tmp_path / "rooms.yaml").write_text(text)
        return MapOptions(room_polygons=tmp_path / "rooms.yaml")

    return options


def building(*boxes):
    xyz = np.vstack([block(center, size) for center, size in boxes])
    return array_of(xyz, instance=np.repeat(np.arange(len(boxes), dtype=np.int32), 200))


def members(rooms):
    return {room.name: room.ids.tolist() for room in rooms}


def detection(own, label, center, size=(1, 0.5, 2), turn=(0, 0, 0, 1)):
    def vector(values):
        return SimpleNamespace(**dict(zip("xyzw", values, strict=False)))

    pose = SimpleNamespace(position=vector(center), orientation=vector(turn))
    guesses = [
        SimpleNamespace(class_id=text, score=p) for text, p in (("other", 0.2), (label, 0.8))
    ]
    return SimpleNamespace(
        id=own,
        results=[SimpleNamespace(hypothesis=guess) for guess in guesses],
        bbox=SimpleNamespace(center=pose, size=vector(size)),
    )


def message(*detections):
    return SimpleNamespace(detections=detections)


def test_a_building_is_split_without_losing_or_halving_an_object(tmp_path, outlined):
    floor, in_doorway = ([4, 2, 0], [8, 4, 0]), ([4.2, 2, 0.5], [1, 1, 1])
    on_wall, outdoors = ([-0.2, 2, 1.5], [0.05, 1, 1]), ([20, 2, 0.5], [1, 1, 1])
    (tmp_path / "house.ply").write_bytes(ply_bytes(building(floor, in_doorway, on_wall, outdoors)))
    (tmp_path / "house.json").write_text('{"0": "floor"}')
    rooms = load_map(tmp_path, outlined(TWO_ROOMS))
    assert members(rooms) == {"no": [0, 2], "010": [0, 1], "house": [3]}
    np.testing.assert_allclose(rooms[1].centers[1], in_doorway[0], atol=0.02)
    assert members(load_map(tmp_path)) == {"house": [0, 1, 2, 3]}


def test_floors_are_told_apart_by_height_and_a_nested_room_keeps_its_objects(outlined):
    options = outlined(
        f"Rooms:\n- {{Name: down, Polygon: {SQUARE}, z: [0, 2.8]}}\n"
        f"- {{name: up, polygon: {SQUARE}, z: [2.8, 6]}}\n"
        "- {name: pantry, polygon: [{x: 0, y: 0}, {x: 2, y: 0}, {x: 0, y: 2}], z: [0, 2.8]}\n"
    )
    array = building(*((center, [0.3] * 3) for center in ([3, 3, 1], [3, 3, 4], [0.5, 0.5, 1])))
    assert members(rooms_from_fields("b", array, options)) == {
        "down": [0],
        "up": [1],
        "pantry": [2],
    }


def test_the_limit_on_objects_is_for_each_room_not_the_building(outlined):
    xyz = np.linspace([0.1, 1, 1], [7.9, 1, 1], 3000)
    rooms = rooms_from_fields("b", array_of(xyz, instance=np.arange(3000)), outlined(TWO_ROOMS))
    assert [len(room) for room in rooms] == [1500, 1500]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "must map room names"),
        ("a: [[0, 0], [1, 1]]", "at least three"),
        ("a: [[0, 0], [4, 4], [4, 0], [0, 4]]", "do not go round"),
        ("a: [[0, 0], [4,5, 0], [4, 4]]", "decimal points"),
        ("a: [[0, 0], [nan, 0], [4, 4]]", "finite"),
        (f"a: {SQUARE}\na: {SQUARE}", "'a' comes more than once"),
        (f"a: {SQUARE}\nb: {SQUARE}", "cover the same ground"),
        (f"a: {{polygon: {SQUARE}, height: 2}}", "the key 'height'"),
        ("a: [[0, 0]", "not valid YAML"),
    ],
)
def test_doubtful_outlines_are_refused(outlined, text, cause):
    with pytest.raises(RoomError, match=rf"rooms.yaml: .*{cause}"):
        outlined(text)


def test_detections_keep_their_ids_and_take_their_best_class():
    detections = message(
        detection("0", "chair", [1, 1, 1], turn=(0, 0, 0, 0)),
        detection("", "7", [2, 1, 1], turn=Rotation.from_euler("z", 2.0).as_quat()),
        detection(str(2**62 + 1), "lamp", [3, 1, 1]),
    )
    room = room_from_detections("a", detections, MapOptions(class_names={7: "desk"}))
    assert (room.ids.tolist(), room.labels) == ([0, 1, 2**62 + 1], ("chair", "desk", "lamp"))
    np.testing.assert_allclose(room.yaws, [0, 2, 0])
    np.testing.assert_allclose(room.sizes, [[1, 0.5, 2]] * 3)


def test_a_text_id_gives_the_same_number_in_every_message():
    cup, mug = detection("cup-a", "cup", [0, 0, 0]), detection("mug-b", "mug", [1, 0, 0])
    both = room_from_detections("a", message(mug, cup))
    assert both.ids[both.labels.index("cup")] == room_from_detections("a", message(cup)).ids[0]


def test_a_box_in_a_camera_frame_stands_upright_in_the_map():
    optical = np.array([[0, 0, 1, 0], [-1, 0, 0, 0], [0, -1, 0, 1], [0, 0, 0, 1]])
    seen = message(detection("1", "door", [0, 0, 3], size=(0.9, 2, 0.1)))
    room = room_from_detections("a", seen, transform=optical)
    np.testing.assert_allclose([room.centers[0], room.sizes[0]], [[3, 0, 1], [0.9, 0.1, 2]])
    assert room.yaws[0] == pytest.approx(-np.pi / 2)


def test_a_building_of_detections_is_split_and_an_empty_one_empties_its_rooms(outlined):
    seen = message(*(detection(str(x), "cup", [x, 1, 1]) for x in (1, 5, 30)))
    options = outlined(TWO_ROOMS)
    assert members(rooms_from_detections("b", seen, options)) == {"no": [1], "010": [5], "b": [30]}
    assert members(rooms_from_detections("b", message(), options)) == {"no": [], "010": []}


def test_a_detection_that_is_nowhere_is_refused_by_room():
    with pytest.raises(RoomError, match=r"'hall': bbox.center.position must be finite"):
        room_from_detections("hall", message(detection("1", "cup", [np.nan, 0, 0])))
