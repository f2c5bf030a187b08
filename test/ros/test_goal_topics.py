"""When the real node publishes a goal, and when it does not."""

import math

import pytest
from furnished import (
    CHAIR,
    OFFICE,
    ground,
    room,
    send,
    set_parameter,
    xyz,
)
from geometry_msgs.msg import PoseStamped

from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.harness import wait_for


@pytest.fixture
def goals(probe):
    heard = probe.record(PoseStamped, "grounding/goal_pose")
    wait_for(lambda: probe.node.count_publishers("grounding/goal_pose"), "the goal's publisher")
    return heard


def test_a_repeated_text_sends_one_goal_that_faces_the_target(probe, goals):
    send(probe, room("office"))
    first, *repeats = [probe.query("find the chair") for _ in range(3)]
    last = probe.query("find the desk")
    wait_for(lambda: last.goal in goals, "the last goal")

    assert goals == [first.goal, last.goal]
    assert first.goal_sent
    assert all(each.has_goal and "goal not sent" in each.message for each in repeats)
    x, y, z = xyz(first.goal.pose)
    bearing = math.atan2(CHAIR.center[1] - y, CHAIR.center[0] - x)
    assert math.cos(messages.yaw_of(first.goal.pose.orientation) - bearing) > 0.999
    assert z == pytest.approx(0, abs=0.05)
    assert probe.node.count_publishers("goal_pose") == 0


def test_the_service_returns_the_goal_and_publishes_nothing(probe, goals):
    send(probe, room("office"))
    asked = ground(probe, "go to the chair")
    last = probe.query("go to the desk")
    wait_for(lambda: last.goal in goals, "the last goal")

    assert (asked.has_goal, asked.goal_sent) == (True, False)
    assert goals == [last.goal]
    assert probe.results == [last]


def test_equally_good_targets_are_ambiguous_and_a_parameter_refuses_them(probe):
    send(probe, room("one"), room("two", [thing.moved(10) for thing in OFFICE]))
    taken = ground(probe, "the chair")
    try:
        set_parameter(probe, "refuse_ambiguous", True)
        refused = ground(probe, "the chair")
    finally:
        set_parameter(probe, "refuse_ambiguous", False)

    assert (taken.ambiguous, taken.has_goal) == (True, True)
    assert (refused.ambiguous, refused.has_goal, len(refused.targets)) == (True, False, 2)
    assert "no goal: ambiguous" in refused.message
