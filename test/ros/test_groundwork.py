"""What the node works out between queries."""

import threading
from dataclasses import replace

import pytest
from furnished import OFFICE

from gnl3d_ros import Grounder, Room
from gnl3d_ros.nodes.groundwork import Groundwork
from gnl3d_ros.nodes.harness import Probe, wait_for
from gnl3d_ros.nodes.live_map import LiveMap, Update
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.nodes.worker import Worker
from gnl3d_ros.scene.goals import GoalSettings, choose_goal
from gnl3d_ros.scene.standing import Surroundings


@pytest.fixture
def node():
    with Probe("/groundwork") as probe:
        yield probe.node


@pytest.fixture
def worker(node):
    started = Worker(node)
    yield started
    started.close()


@pytest.fixture
def live():
    started = LiveMap(Grounder(device="cpu"), lambda: 0.0, pytest.fail, {}, lambda: 1.5)
    yield started
    started.close()


@pytest.fixture
def rings(monkeypatch):
    """Grows whenever the places round an object are searched."""
    searched, search = [], Surroundings._ring
    monkeypatch.setattr(Surroundings, "_ring", lambda *given: searched.append(1) or search(*given))
    return searched


def send_office(live):
    ids, labels, centers, sizes = zip(*(vars(thing).values() for thing in OFFICE), strict=True)
    room, version = Room.from_boxes("office", ids, centers, sizes, labels), live.version
    live.submit(Update("office", lambda: [room]))
    wait_for(lambda: live.version > version, "the office")


def drain(worker):
    for _ in range(len(OFFICE) + 2):
        worker.submit(lambda: None).result()


def test_a_goal_in_a_still_map_is_ready_and_the_same_as_otherwise(node, worker, live, rings):
    groundwork = Groundwork(live, Parameters(node, GroundingSettings), worker)
    send_office(live)
    groundwork.refresh()
    groundwork.refresh()
    drain(worker)
    assert rings
    rings.clear()

    result, robot = live.grounder.ground("the chair"), (-3, 1, 0)
    ready = choose_goal(result, GoalSettings(), robot)
    assert not rings
    anew = replace(result, rooms={"office": replace(result.rooms["office"])})
    assert ready.pose is not None
    assert choose_goal(anew, GoalSettings(), robot) == ready
    assert rings


def test_a_map_that_keeps_changing_is_left_alone(node, worker, live, rings):
    groundwork = Groundwork(live, Parameters(node, GroundingSettings), worker)
    for _ in range(3):
        send_office(live)
        groundwork.refresh()
        drain(worker)
    assert not rings


def test_a_map_that_waits_for_a_room_is_left_alone(node, worker, live, rings):
    groundwork = Groundwork(live, Parameters(node, GroundingSettings), worker)
    send_office(live)
    live.expect(["attic"])
    groundwork.refresh()
    groundwork.refresh()
    drain(worker)
    assert not rings


def test_a_query_waits_for_one_step_at_most(worker):
    done, go = [], threading.Event()
    worker.submit(go.wait)
    worker.between_jobs(done.append(step) for step in range(3))
    worker.submit(done.append, "query")
    go.set()
    drain(worker)
    assert done == [0, "query", 1, 2]
