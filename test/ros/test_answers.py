"""What a query gets from the real node."""

import json
import math
import subprocess
import sys

import numpy as np
import pytest
from furnished import (
    BEDROOM,
    CHAIR,
    MONITOR,
    OFFICE,
    diagnostics,
    found,
    ground,
    room,
    send,
    set_parameter,
    xyz,
)
from geometry_msgs.msg import PoseArray
from rcl_interfaces.srv import DescribeParameters, GetParameters
from rclpy.serialization import serialize_message
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String
from visualization_msgs.msg import Marker, MarkerArray

from gnl3d_ros.io.pointcloud2 import decode
from gnl3d_ros.msg import GroundingResult, RoomCloud
from gnl3d_ros.nodes.ask import ask
from gnl3d_ros.nodes.harness import NodeProcess, Probe, wait_for
from gnl3d_ros.nodes.markers import AnswerMarkers
from gnl3d_ros.nodes.qos import BEST_EFFORT, LATCHED
from gnl3d_ros.nodes.settings import GroundingSettings


def test_a_query_becomes_poses_and_markers_that_a_late_subscriber_gets(probe):
    send(probe, room("office"), room("bedroom", [thing.moved(10) for thing in BEDROOM]))
    result = probe.query("the monitor on a desk")

    assert result.status == GroundingResult.FOUND
    assert found(result) == {("office", MONITOR.id)}
    assert (result.header.frame_id, result.rooms_searched, result.rooms_pending) == ("map", 2, 0)
    assert [score.room for score in result.room_scores] == ["office", "bedroom"]
    poses = probe.record(PoseArray, "grounding/target_poses", LATCHED)
    markers = probe.record(MarkerArray, "grounding/markers", LATCHED)
    wait_for(lambda: poses and markers, "the latched answer")
    assert [xyz(pose) for pose in poses[-1].poses] == [pytest.approx(MONITOR.center, abs=0.02)]
    clear, box, label, goal = markers[-1].markers
    assert (clear.action, clear.header.frame_id) == (Marker.DELETEALL, "map")
    assert (box.type, box.pose, box.scale) == (
        Marker.CUBE,
        poses[-1].poses[0],
        result.targets[0].size,
    )
    assert label.text == f"monitor {result.targets[0].score:.2f}"
    assert goal.pose == result.goal.pose
    assert len({(marker.ns, marker.id) for marker in markers[-1].markers}) == 4


def test_markers_keep_nothing_of_earlier_answers(probe):
    send(probe, *(room(f"r{n}", [thing.moved(10 * n) for thing in OFFICE]) for n in range(3)))
    results = [ground(probe, text) for text in ("a chair", "the toilet", "a desk")]
    results.insert(1, ground(probe, "a monitor", ["r2"]))
    markers = AnswerMarkers()

    assert [len(result.targets) for result in results] == [3, 1, 0, 3]
    for result in results:
        drawn = markers.draw(result)
        assert drawn == AnswerMarkers().draw(result)
        assert len(drawn.markers) == 1 + 2 * len(result.targets) + result.has_goal


def test_candidates_start_with_the_targets_and_the_goal_is_beside_its_target(probe):
    send(probe, room("one"), room("two", [thing.moved(10) for thing in OFFICE]))
    result = ground(probe, "a chair")

    assert result.candidates[:2] == result.targets
    assert len({(each.room, each.instance_id) for each in result.candidates}) > 2
    assert result.goal_target in result.targets
    assert math.dist(xyz(result.goal.pose)[:2], xyz(result.goal_target.pose)[:2]) < 1.5


@pytest.mark.parametrize(
    ("text", "status", "cause"),
    [
        ("the toilet", GroundingResult.NOT_FOUND, "nothing matches"),
        ("  ", GroundingResult.BAD_QUERY, "empty"),
        ("the chair " * 100, GroundingResult.BAD_QUERY, "128"),
    ],
    ids=["absent", "empty", "long"],
)
def test_a_query_without_targets_says_why_and_clears_the_last_answer(probe, text, status, cause):
    send(probe, room("office"))
    poses = probe.record(PoseArray, "grounding/target_poses", LATCHED)
    markers = probe.record(MarkerArray, "grounding/markers", LATCHED)
    assert probe.query("the chair").targets
    result = probe.query(text)

    assert (result.status, result.has_goal, result.targets) == (status, False, [])
    assert cause in result.message
    wait_for(
        lambda: (
            all((poses, markers))
            and poses[-1].header == markers[-1].markers[0].header == result.header
        ),
        "the cleared answer",
    )
    assert poses[-1].poses == []
    assert [marker.action for marker in markers[-1].markers] == [Marker.DELETEALL]


def test_a_query_before_any_room_gets_no_map(probe):
    assert probe.query("the chair").status == GroundingResult.NO_MAP


def test_a_query_right_behind_a_new_room_is_not_told_that_nothing_matches(probe):
    publisher = probe.publisher(RoomCloud, "rooms")
    for message, text in (room("office"), "the chair"), (room("bedroom", BEDROOM), "the bed"):
        publisher.publish(message)
        assert probe.query(text).status in (GroundingResult.MAP_INCOMPLETE, GroundingResult.FOUND)
        probe.wait_for_rooms([message.name])


def test_a_query_that_is_not_text_leaves_the_node_hearing():
    with Probe("/garbled") as probe, NodeProcess("grounding", "/garbled", model="none") as node:
        probe.query("the chair")
        probe.queries.publish(serialize_message(String(data="ab")).replace(b"ab", b"\xff\xfe"))
        assert probe.query("the desk").status == GroundingResult.ERROR
        assert node.stop() == 0


def test_each_query_of_a_burst_gets_one_result_in_order(probe):
    send(probe, room("office"))
    texts = ["the chair", "", "the desk", "the desk"] * 10
    for text in texts:
        probe.queries.publish(String(data=text))
    probe.query("the bed")

    assert [result.query for result in probe.results] == [*texts, "the bed"]
    assert set(np.diff([result.query_id for result in probe.results])) == {1}


def test_a_best_effort_query_is_heard_by_the_one_subscription(probe):
    publisher = probe.publisher(String, "query", BEST_EFFORT)

    def answered():
        publisher.publish(String(data="the chair"))
        return probe.results

    assert wait_for(answered, "a result", period=0.2)[0].query == "the chair"
    wait_for(lambda: probe.node.count_subscribers("query") == 1, "one subscription")
    probe.node.destroy_publisher(publisher)
    wait_for(
        lambda: (
            [
                each.qos_profile.reliability.name
                for each in probe.node.get_subscriptions_info_by_topic("/query")
            ]
            == ["RELIABLE"]
        ),
        "a reliable subscription again",
    )


def test_the_service_searches_the_rooms_named(probe):
    send(probe, room("study"), room("küche 1", [thing.moved(10) for thing in OFFICE]))

    assert found(ground(probe, "the chair")) == {("study", CHAIR.id), ("küche 1", CHAIR.id)}
    assert found(ground(probe, "the chair", ["küche 1"])) == {("küche 1", CHAIR.id)}
    assert found(ground(probe, "the chair in the den")) == {("study", CHAIR.id)}
    unknown = ground(probe, "the chair", ["attic"])
    assert unknown.status == GroundingResult.BAD_QUERY
    assert "attic" in unknown.message


def test_gnl3d_ask_prints_the_nodes_answer(probe):
    send(probe, room("office"))
    command = [sys.executable, "-c", "from gnl3d_ros.cli import main; main()"]
    done = subprocess.run(
        [*command, "ask", "the chair", "--json", "--timeout", "60"], capture_output=True, check=True
    )

    (target,) = json.loads(done.stdout)["targets"]
    assert (target["room"], target["instance_id"]) == ("office", CHAIR.id)
    assert target["center"] == pytest.approx(CHAIR.center, abs=0.02)


def test_ask_names_the_service_that_nobody_offers():
    with pytest.raises(TimeoutError, match="/nobody/grounding/ground"):
        ask("the chair", namespace="nobody", timeout=0.1)
    with pytest.raises(ValueError, match="namespace"):
        ask("the chair", namespace="no body")


def test_thresholds_change_at_run_time_and_bad_values_are_refused(probe):
    send(probe, room("office"))
    names = ["room_threshold", "object_threshold"]
    stored = probe.call(GetParameters, "grounding_node/get_parameters", names=names).values
    assert all(0 < value.double_value < 1 for value in stored)
    try:
        assert all(set_parameter(probe, name, 0).successful for name in names)
        assert len(ground(probe, "the toilet").targets) > 1
    finally:
        for name, value in zip(names, stored, strict=True):
            set_parameter(probe, name, value.double_value)

    for name, value in [("object_threshold", 1.5), ("standoff", -1.0), ("robot_radius", "wide")]:
        refusal = set_parameter(probe, name, value)
        assert not refusal.successful
        assert name in refusal.reason
    assert not set_parameter(probe, "navigate", True).successful
    assert ground(probe, "the toilet").status == GroundingResult.NOT_FOUND


def test_every_parameter_is_described(probe):
    names = list(GroundingSettings.model_fields)
    described = probe.call(DescribeParameters, "grounding_node/describe_parameters", names=names)
    assert [each.name for each in described.descriptors if each.description] == names


def test_diagnostics_give_the_device_rooms_latency_and_last_refusal(probe, node):
    send(probe, room("office"))
    refusal = probe.query("").message

    values = diagnostics(probe, refusal)
    assert (values["device"], values["rooms"]) == ("cpu", "1")
    assert float(values["latency_p95_ms"]) > 0
    assert "runs on cpu" in node.log


def test_each_answer_is_logged(probe, node):
    send(probe, room("office"))
    texts = ["the {desk} %s", "a 'logged' desk"]
    for result in [probe.query(text) for text in texts]:
        wait_for(lambda result=result: f"{result.query!r}: " in node.log, "its line in the log")
    assert [node.log.count(repr(text)) for text in texts] == [1, 1]


def test_rviz_gets_the_map_as_one_cloud(probe):
    send(probe, room("office", points=400), room("bedroom", BEDROOM, points=200))
    views = probe.record(PointCloud2, "grounding/map_cloud", LATCHED)

    points = decode(wait_for(lambda: views and views[-1], "the map's cloud"))
    assert points.dtype.names == ("x", "y", "z", "rgb")
    assert len(points) == 600
