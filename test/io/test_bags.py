"""Real bags, written with rosbags."""

import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from io_samples import (
    CENTERS,
    LABELS,
    assert_same,
    message_of,
    study_array,
    study_room,
    transform_of,
)

from gnl3d_ros import load_map
from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import bag_types
from gnl3d_ros.io.options import MapOptions
from gnl3d_ros.io.text import MapWarning

rosbag2 = pytest.importorskip("rosbags.rosbag2", reason="needs the bags extra")
STORE = bag_types.typestore()


def make(kind, *values, **named):
    return STORE.types[kind.replace("/", "/msg/")](*values, **named)


def header(seconds, frame="map"):
    return make("std_msgs/Header", make("builtin_interfaces/Time", seconds, 0), frame)


def cloud(seconds=1, frame="map", shift=0.0, array=None):
    array = study_array() if array is None else array
    array["x"] += shift
    parts = vars(message_of(array))
    parts["fields"] = [make("sensor_msgs/PointField", **vars(field)) for field in parts["fields"]]
    parts["data"] = np.frombuffer(parts["data"], np.uint8)
    return make("sensor_msgs/PointCloud2", header(seconds, frame), is_dense=True, **parts)


def turn(yaw):
    return make("geometry_msgs/Quaternion", 0, 0, np.sin(yaw / 2), np.cos(yaw / 2))


def tf(seconds, parent, child, x, yaw=0.0):
    move = make("geometry_msgs/Transform", make("geometry_msgs/Vector3", x, 0, 0), turn(yaw))
    stamped = make("geometry_msgs/TransformStamped", header(seconds, parent), child, move)
    return make("tf2_msgs/TFMessage", [stamped])


def record(folder, *messages, storage="SQLITE3"):
    path, connections = folder / "bag", {}
    with rosbag2.Writer(path, version=8, storage_plugin=rosbag2.StoragePlugin[storage]) as writer:
        for time, (topic, message) in enumerate(messages, 1):
            kind = message.__msgtype__
            if topic not in connections:
                connections[topic] = writer.add_connection(topic, kind, typestore=STORE)
            writer.write(connections[topic], time, STORE.serialize_cdr(message, kind))
    return path


def room_cloud(name):
    return make(
        "gnl3d_ros/RoomCloud", name, cloud(), np.array([*LABELS]), [*LABELS.values()], False
    )


@pytest.mark.parametrize("storage", ["SQLITE3", "MCAP"])
def test_each_room_is_its_newest_cloud(tmp_path, storage):
    clouds = [("/rooms/hall/points", cloud(stamp, shift=stamp)) for stamp in (1, 5, 2, 3, 4)]
    others = [("/rooms", room_cloud("küche 1")), ("/camera/points", cloud())]
    path = record(tmp_path, *clouds, *others, storage=storage)
    for source in (path, tmp_path, next(path.glob("bag*"))):
        hall, kitchen = load_map(source)
        np.testing.assert_allclose(hall.centers, CENTERS + np.array([5, 0, 0]), atol=0.01)
        assert_same(kitchen, study_room("küche 1"))


def test_a_bag_without_message_definitions_loads_as_humble_writes_it(tmp_path):
    path = record(tmp_path, ("/rooms", room_cloud("study")))
    (database,) = path.glob("*.db3")
    with closing(sqlite3.connect(database)) as connection:
        connection.executescript(
            "DROP TABLE message_definitions; UPDATE schema SET schema_version=3;"
        )
    assert_same(*load_map(database), study_room())


def test_the_built_in_layout_of_room_cloud_is_that_of_its_message_file():
    from rosbags.typesys import get_types_from_msg

    text = (Path(__file__).parents[2] / "msg/RoomCloud.msg").read_text()
    name = bag_types.ROOM_CLOUD
    assert STORE.fielddefs[name] == get_types_from_msg(text, name)[name]


def test_a_cloud_in_another_frame_is_transformed_at_its_stamp(tmp_path):
    path = record(
        tmp_path,
        ("/tf_static", tf(0, "base", "lidar", 1.0)),
        ("/tf_static", tf(0, "earth", "map", 100.0, 1.0)),
        ("/tf", tf(10, "map", "base", 0.0)),
        ("/rooms/hall/points", cloud(11, "lidar")),
        ("/tf", tf(14, "map", "base", 8.0, 1.2)),
    )
    matrix = transform_of(0.3, [2, 0, 0]) @ transform_of(0, [1, 0, 0])
    expected = CENTERS @ matrix[:3, :3].T + matrix[:3, 3]
    np.testing.assert_allclose(load_map(path)[0].centers, expected, atol=0.01)


@pytest.mark.parametrize(("frame", "seconds"), [("lidar", 11), ("base", 20), ("", 11)])
def test_a_cloud_that_cannot_be_transformed_is_refused_by_name(tmp_path, frame, seconds):
    moves = [("/tf", tf(stamp, "map", "base", 1.0)) for stamp in (10, 12)]
    path = record(tmp_path, *moves, ("/rooms/hall/points", cloud(seconds, frame)))
    with pytest.raises(
        RoomError, match=rf"room 'hall': .*no transform from frame '{frame}' to 'map'"
    ):
        load_map(path)


def test_a_last_cloud_that_outran_its_transform_gives_way_to_the_one_before(tmp_path):
    clouds = [("/rooms/hall/points", cloud(stamp, "base", shift=stamp)) for stamp in (10, 11)]
    path = record(tmp_path, ("/tf", tf(10, "map", "base", 1.0)), *clouds)
    with pytest.warns(MapWarning, match="an earlier message is used"):
        assert load_map(path)[0].centers[0, 0] == pytest.approx(12, abs=0.01)
    assert load_map(path, MapOptions(map_frame="base"))[0].centers[0, 0] == pytest.approx(
        12, abs=0.01
    )


def test_two_robots_in_one_bag_do_not_cross(tmp_path):
    messages = [
        message
        for robot, x in (("a", 10.0), ("b", 20.0))
        for message in (
            (f"/{robot}/tf_static", tf(0, "map", "base", x)),
            (f"/{robot}/rooms/hall/points", cloud(1, "base")),
        )
    ]
    path = record(tmp_path, *messages)
    with pytest.raises(RoomError, match=r"/a, /b: .*bag_namespace"):
        load_map(path)
    assert load_map(path, MapOptions(bag_namespace="a"))[0].centers[0, 0] == pytest.approx(
        11, abs=0.01
    )


def test_a_building_of_detections_is_named_by_label_info(tmp_path):
    pose = make("geometry_msgs/Pose", make("geometry_msgs/Point", 1, 1, 1), turn(0))
    guess = make(
        "vision_msgs/ObjectHypothesisWithPose",
        make("vision_msgs/ObjectHypothesis", "4", 0.9),
        make("geometry_msgs/PoseWithCovariance", pose, np.zeros(36)),
    )
    box = make("vision_msgs/BoundingBox3D", pose, make("geometry_msgs/Vector3", 1, 1, 1))
    found = [make("vision_msgs/Detection3D", header(1), [guess], box, "8")]
    names = [make("vision_msgs/VisionClass", 4, "sofa")]
    path = record(
        tmp_path,
        ("/building/detections", make("vision_msgs/Detection3DArray", header(1), found)),
        ("/label_info", make("vision_msgs/LabelInfo", header(1), names, 0.5)),
    )
    (tmp_path / "rooms.yaml").write_text("lounge: [[0, 0], [4, 0], [0, 4]]")
    (room,) = load_map(path, MapOptions(room_polygons=tmp_path / "rooms.yaml"))
    assert (room.name, room.ids.tolist(), room.labels) == ("lounge", [8], ("sofa",))


def test_a_bag_without_rooms_lists_its_topics_and_a_damaged_one_says_so(tmp_path):
    path = record(tmp_path, ("/camera/points", cloud()))
    with pytest.raises(RoomError, match="its topics are /camera/points"):
        load_map(path)
    next(path.glob("*.db3")).write_bytes(b"junk" * 100)
    with pytest.raises(RoomError, match="cannot read the bag"):
        load_map(path)
