"""A second node, in a namespace: it starts late, navigates, saves and restarts."""

import signal
import time

import numpy as np
import pytest
from furnished import (
    BED,
    BEDROOM,
    CHAIR,
    CLASSES,
    DESK,
    FLOOR,
    MONITOR,
    OFFICE,
    cloud,
    found,
    ground,
    header,
    room,
    send,
)
from geometry_msgs.msg import PoseStamped
from nav_msgs.msg import OccupancyGrid
from sensor_msgs.msg import PointCloud2

from gnl3d_ros import load_map
from gnl3d_ros.msg import GroundingResult, RoomCloud
from gnl3d_ros.nodes.goal_gate import QUIET_SECONDS
from gnl3d_ros.nodes.harness import NodeProcess, Probe, wait_for
from gnl3d_ros.nodes.qos import LATCHED
from gnl3d_ros.srv import RemoveRoom, SaveMap

EARLY = [f"early {number}" for number in range(40)]


@pytest.fixture(scope="module")
def robot(tmp_path_factory):
    """A probe in /robot, whose node started after 40 rooms of 4 MB were published."""
    outlines = tmp_path_factory.mktemp("robot") / "rooms.yaml"
    outlines.write_text(
        "west: [[-3, 17], [3, 17], [3, 23], [-3, 23]]\neast: [[7, 17], [13, 17], [13, 23], [7, 23]]"
    )
    with Probe("/robot") as probe:
        publisher = probe.node.create_publisher(RoomCloud, "rooms", LATCHED.profile(len(EARLY)))
        for number, name in enumerate(EARLY):
            things = OFFICE if number == 0 else [thing.moved(10 * number) for thing in BEDROOM]
            publisher.publish(room(name, things, points=262_144))
        settings = {"class_names": [*CLASSES.values()], "room_polygons": str(outlines)}
        with NodeProcess("grounding", "/robot", device="cpu", navigate=True, **settings):
            probe.wait_for_rooms(EARLY)
            time.sleep(QUIET_SECONDS)
            yield probe


def test_40_rooms_of_4_mb_all_reach_a_late_joiner(robot):
    assert {*EARLY} <= {*robot.rooms().names}
    assert len(ground(robot, "the bed", EARLY).targets) == len(EARLY) - 1


def test_two_namespaces_do_not_cross(robot, probe):
    send(probe, room("root only"))
    robot.publisher(PointCloud2, "rooms/robot_only/points").publish(cloud([FLOOR.moved(0, -20)]))
    robot.wait_for_rooms(["robot_only"])
    root_goals = probe.record(PoseStamped, "goal_pose")
    goals = robot.record(PoseStamped, "goal_pose")
    before = len(robot.results)

    assert found(probe.query("the desk")) == {("root only", DESK.id)}
    result = robot.query("the monitor")
    assert found(result) == {(EARLY[0], MONITOR.id)}
    assert wait_for(lambda: goals, "the goal for Nav2") == [result.goal]
    assert probe.rooms().names == ["root only"]
    assert "root only" not in robot.rooms().names
    assert (len(probe.results), len(robot.results) - before, root_goals) == (1, 1, [])


def test_a_buildings_cloud_is_split_into_rooms_with_named_classes(robot):
    west = [thing.moved(0, 20) for thing in (DESK, CHAIR)]
    building = cloud([*west, BED.moved(10, 20)], ids=("instance", "label"))
    robot.publisher(PointCloud2, "building/points").publish(building)
    robot.wait_for_rooms(["west", "east"])
    try:
        assert found(ground(robot, "the bed", ["west", "east"])) == {("east", BED.id)}
    finally:
        for name in ("west", "east"):
            robot.call(RemoveRoom, "grounding/remove_room", name=name)


def test_goals_keep_to_the_free_cells_of_the_occupancy_grid(robot):
    publisher = robot.publisher(OccupancyGrid, "map", LATCHED)

    def answer_with(cells, holds):
        grid = OccupancyGrid(header=header(), data=cells.ravel().tolist())
        grid.info.height, grid.info.width = cells.shape
        grid.info.resolution = 0.1
        grid.info.origin.position.x = grid.info.origin.position.y = -3.0
        publisher.publish(grid)
        return wait_for(
            lambda: holds(result := ground(robot, "the chair", EARLY[:1])) and result, "the grid"
        )

    cells = np.full((60, 60), -1)
    assert "nowhere to stand" in answer_with(cells, lambda result: not result.has_goal).message
    cells[:27, :] = 0  # free where y is under -0.3
    assert answer_with(cells, lambda result: result.has_goal).goal.pose.position.y < -0.5
    cells[:] = 0
    answer_with(cells, lambda result: ground(robot, "the monitor", EARLY[:1]).has_goal)


def test_a_restarted_node_has_its_saved_map_and_sends_no_goal_for_a_text_left_running(tmp_path):
    settings = {"device": "cpu", "navigate": True, "save_folder": str(tmp_path)}
    with (
        Probe("/saver") as probe,
        NodeProcess("grounding", "/saver", save_period=0.2, **settings) as node,
    ):
        publisher = send(probe, room("office"))
        wait_for(lambda: any(tmp_path.glob("[!.]*")), "a periodic save")
        publisher.publish(room("bedroom", [thing.moved(10) for thing in BEDROOM]))
        probe.wait_for_rooms(["bedroom"])
        assert node.stop(signal.SIGTERM) == 0
        assert "Traceback" not in node.log
    assert {each.name for each in load_map(tmp_path)} == {"office", "bedroom"}

    with Probe("/again") as probe, NodeProcess("grounding", "/again", **settings) as node:
        result = wait_for(
            lambda: (result := probe.query("the bed")).has_goal and result, "the restored map"
        )
        assert found(result) == {("bedroom", BED.id)}
        assert not any(each.goal_sent for each in probe.results)
        assert "after start" in result.message
        assert "saved 2 rooms" in probe.call(SaveMap, "grounding/save_map").message
        assert node.stop(signal.SIGINT) == 0
        assert "Traceback" not in node.log


def test_a_node_with_a_broken_model_stays_up_and_says_so(tmp_path):
    with Probe("/broken") as probe, NodeProcess("grounding", "/broken", model=str(tmp_path)):
        results = [ground(probe, "the chair"), probe.query("the chair")]

    assert {each.status for each in results} == {GroundingResult.ERROR}
    assert all(str(tmp_path) in each.message for each in results)


def test_a_bad_parameter_stops_the_node_with_its_name():
    with NodeProcess("grounding", "/misconfigured", robot_radius=-1.0) as node:
        assert node.process.wait(120) == 1
        assert "robot_radius" in node.log
        assert "Traceback" not in node.log
