"""What needs packages that every stock ROS install has and PyPI's wheels lack."""

import math
import signal
import subprocess
import sys
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest
from furnished import (
    BED,
    BEDROOM,
    CHAIR,
    CLASSES,
    OFFICE,
    diagnostics,
    found,
    ground,
    header,
    object_counts,
    room,
    send,
    xyz,
)
from geometry_msgs.msg import TransformStamped

from gnl3d_ros import Room
from gnl3d_ros.io.pointcloud2 import decode
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.clouds import room_message
from gnl3d_ros.nodes.harness import PATIENCE_SECONDS, Probe, wait_for
from gnl3d_ros.nodes.qos import LATCHED

EXAMPLE = Path(__file__).parents[2] / "examples/publish_room.py"
LAUNCH = ["ros2", "launch", "gnl3d_ros", "grounding.launch.py"]


def needs(module):
    return pytest.importorskip(module, reason=f"{module} comes only with a stock ROS install")


@contextmanager
def running(*command, **options):
    with subprocess.Popen(command, **options) as process:
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)


def transform(child, x, y=0.0, z=0.0, yaw=0.0, stamp=0.0):
    message = TransformStamped(header=header(stamp), child_frame_id=child)
    shift, turn = message.transform.translation, message.transform.rotation
    shift.x, shift.y, shift.z = x, y, z
    turn.z, turn.w = np.sin(yaw / 2), np.cos(yaw / 2)
    return needs("tf2_msgs.msg").TFMessage(transforms=[message])


def detections(things):
    vision = needs("vision_msgs.msg")
    message = vision.Detection3DArray(header=header())
    for thing in things:
        detection = vision.Detection3D(
            id=str(thing.id), results=[vision.ObjectHypothesisWithPose()]
        )
        detection.results[0].hypothesis.class_id = thing.label
        messages.set_pose(detection.bbox.center, *thing.center, 0.0)
        detection.bbox.size.x, detection.bbox.size.y, detection.bbox.size.z = thing.size
        message.detections.append(detection)
    return message


def test_a_cloud_in_another_frame_goes_through_tf_at_its_stamp(probe):
    needs("tf2_ros")
    steps = [transform("odom", 10 * t, yaw=math.pi / 2, stamp=100 + t) for t in (0.0, 1.0, 2.0)]
    publisher = probe.publisher(type(steps[0]), "tf")
    for step in steps:
        publisher.publish(step)
    rooms = send(probe, room("turned", frame="odom", stamp=100.5))

    (target,) = ground(probe, "the chair").targets
    assert xyz(target.pose) == pytest.approx((5.0, -1.0, 0.45), abs=0.02)
    rooms.publish(room("turned", BEDROOM, frame="odom", stamp=200.0))
    assert "'turned'" in diagnostics(probe, "from frame 'odom'")["last_refusal"]
    assert object_counts(probe) == {"turned": len(OFFICE)}


def test_detections_go_in_and_out(probe):
    kind = needs("vision_msgs.msg").Detection3DArray
    heard = probe.record(kind, "grounding/detections")
    probe.publisher(kind, "rooms/detected/detections").publish(detections(OFFICE))
    probe.publisher(kind, "building/detections").publish(detections([BED.moved(10)]))
    probe.wait_for_rooms(["detected", "building"])

    assert found(ground(probe, "the bed")) == {("building", BED.id)}
    probe.query("the chair")
    (detection,) = wait_for(lambda: heard, "the detections")[0].detections
    assert (detection.id, detection.results[0].hypothesis.class_id) == ("detected/3", "chair")
    assert xyz(detection.bbox.center) == pytest.approx(CHAIR.center)


def test_the_example_is_answered_once_label_info_names_its_classes(probe):
    needs("sensor_msgs_py")
    vision = needs("vision_msgs.msg")
    with running(sys.executable, EXAMPLE):
        probe.wait_for_rooms(["office"])
    assert {target.label for target in ground(probe, "the chair").candidates} == {""}

    names = [vision.VisionClass(class_id=own, class_name=name) for own, name in CLASSES.items()]
    publisher = probe.publisher(vision.LabelInfo, "label_info", LATCHED)
    publisher.publish(vision.LabelInfo(class_map=names))
    wait_for(lambda: ground(probe, "the chair").candidates[0].label, "the names")
    assert found(ground(probe, "the monitor on the desk")) == {("office", 2)}


def test_sensor_msgs_py_and_this_package_read_each_others_clouds():
    point_cloud2 = needs("sensor_msgs_py.point_cloud2")
    points = np.random.default_rng(0).uniform(0, 1, (50, 3)).astype(np.float32)
    ours = Room.from_points("hall", points, np.full(50, 7), rgb=np.tile([1, 2, 3], (50, 1)))

    read = point_cloud2.read_points(room_message(ours, header()).cloud)
    assert np.array_equal(np.stack([read[axis] for axis in "xyz"], axis=1), points)
    assert {*read["instance"]} == {7}
    assert {*read["rgb"].copy().view(np.uint32)} == {0x010203}
    theirs = decode(point_cloud2.create_cloud_xyz32(header(), points))
    assert np.array_equal(np.stack([theirs[axis] for axis in "xyz"], axis=1), points)


def test_the_launch_file_puts_the_map_tf_and_goal_in_its_namespace(tmp_path):
    needs("launch_ros")
    boxes = [[thing.moved(x) for thing in OFFICE] for x in (0, 10)]
    rooms = [
        Room.from_boxes(
            name, *zip(*((t.id, t.center, t.size, t.label) for t in things), strict=True)
        )
        for name, things in zip(("near", "far"), boxes, strict=True)
    ]
    save_map(rooms, tmp_path / "2024")  # a name that YAML would take for a number
    arguments = ["map:=2024", "namespace:=rover", "navigate:=true", "device:=cpu"]
    with Probe("/rover") as probe, running(*LAUNCH, *arguments, cwd=tmp_path) as launch:
        probe.wait_for_rooms(["near", "far"])
        assert probe.node.count_publishers("goal_pose") == 1
        assert not any(
            each.node_namespace == "/rover"
            for each in probe.node.get_subscriptions_info_by_topic("/tf")
        )
        publisher = probe.publisher(needs("tf2_msgs.msg").TFMessage, "tf")

        def answer_at(stamp, x, z=0.0):
            publisher.publish(transform("base_link", x, z=z, stamp=stamp))
            return ground(probe, "the chair")

        wait_for(lambda: answer_at(1.0, x=9.0).goal_target.room == "far", "the nearer chair")
        wait_for(lambda: answer_at(2.0, x=1.0).goal_target.room == "near", "the nearer chair")
        wait_for(lambda: "another floor" in answer_at(3.0, x=1.0, z=3.0).message, "no goal")
    assert launch.returncode == 0


def test_the_launch_file_refuses_to_navigate_by_the_demo_house():
    needs("launch_ros")
    command = [*LAUNCH, "demo:=true", "navigate:=true"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=PATIENCE_SECONDS)

    assert done.returncode != 0
    assert "demo:=true with navigate:=true" in done.stdout + done.stderr
    assert "process started" not in done.stdout
