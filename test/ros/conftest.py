"""Real nodes in their own processes, spoken to over DDS on this machine alone."""

import os
import random

import pytest

# Set before ROS starts, so that a test never talks to a robot, however pytest was run.
os.environ["ROS_AUTOMATIC_DISCOVERY_RANGE"] = "LOCALHOST"
os.environ["ROS_DOMAIN_ID"] = str(random.randrange(30, 100))
if os.environ.get("ROS_DISTRO") == "humble":
    os.environ["ROS_LOCALHOST_ONLY"] = "1"
for name in ("ROS_DISCOVERY_SERVER", "ROS_STATIC_PEERS"):
    os.environ.pop(name, None)
os.environ["ROS_PYTHON_CHECK_FIELDS"] = "1"  # check the types of message fields, as Humble does

pytest.importorskip("gnl3d_ros.msg", reason="the messages are not built: run scripts/test")

from gnl3d_ros.nodes.harness import NodeProcess, Probe  # noqa: E402
from gnl3d_ros.srv import RemoveRoom  # noqa: E402


@pytest.fixture(scope="session")
def node():
    """The grounding node that most tests share, in the root namespace."""
    with NodeProcess("grounding", device="cpu", room_aliases=["den=study"]) as started:
        yield started


@pytest.fixture
def probe(node):
    """A probe at the shared node, whose map starts empty."""
    logged = len(node.log)
    with Probe() as started:
        started.wait_for_rooms([])
        yield started
        listed = started.rooms()
        for name in [*listed.names, *listed.pending]:
            started.call(RemoveRoom, "grounding/remove_room", name=name)
    print(node.log[logged:])
    assert "Traceback" not in node.log[logged:]
