"""The rules that depend on time and order, on clocks that the tests set."""

import threading

import pytest
from furnished import (
    CHAIR,
)

from gnl3d_ros import Grounder, Room
from gnl3d_ros.errors import RoomError
from gnl3d_ros.nodes.goal_gate import GoalGate
from gnl3d_ros.nodes.harness import wait_for
from gnl3d_ros.nodes.live_map import BUILDING, LiveMap, Update
from gnl3d_ros.nodes.stamps import Stamps
from gnl3d_ros.scene import floorplan
from gnl3d_ros.scene.goals import GoalSettings, choose_goal


def goals_sent(gate, hearings):
    sent = []
    for text, now in hearings:
        request = gate.hear(text, now)
        if not request.refusal:
            request.spend()
            sent.append((text, now))
    return sent


def test_a_text_sends_no_second_goal_until_it_has_been_absent_for_5_s():
    hearings = [*(("a", t) for t in range(20)), ("b", 20), ("a", 23.9), ("a", 29)]
    assert goals_sent(GoalGate(0, navigate=False), hearings) == [("a", 0), ("b", 20), ("a", 29)]


def test_two_texts_that_take_turns_send_one_goal_each():
    hearings = [("ab"[t % 2], t) for t in range(20)]
    assert goals_sent(GoalGate(0, navigate=False), hearings) == [("a", 0), ("b", 1)]


def test_with_navigate_a_text_heard_in_the_first_5_s_sends_no_goal_while_it_repeats():
    hearings = [*(("a", t) for t in range(4, 20)), ("b", 19.5), ("a", 30)]
    assert goals_sent(GoalGate(0, navigate=True), hearings) == [("b", 19.5), ("a", 30)]


def test_only_an_older_stamp_is_stale():
    stamps = Stamps(clock=lambda: 1000.0)
    stamps.note("hall", 900.0)
    assert [stamps.is_stale("hall", t) for t in (899.0, 900.0, 901.0, None)] == [True, *[False] * 3]
    assert not stamps.is_stale("other", 1.0)


def test_an_older_stamp_is_taken_once_the_nodes_clock_has_jumped_back():
    stamps = Stamps(clock=lambda: 10.0)
    stamps.note("hall", 900.0)
    assert stamps.is_stale("hall", 800.0)
    assert not stamps.is_stale("hall", 9.5)


@pytest.mark.parametrize(
    ("stamps_sent", "period", "taken"),
    [(range(1, 9), 1.0, True), (range(1, 9), 0.01, False), ([5] * 8, 1.0, False)],
    ids=["a looping bag", "a burst of history", "one old cloud repeated"],
)
def test_old_stamps_are_taken_only_when_they_keep_rising_for_5_s(stamps_sent, period, taken):
    steady = [0.0]
    stamps = Stamps(clock=lambda: 1000.0, steady=lambda: steady[0])
    stamps.note("hall", 900.0)
    stale = []
    for stamp in stamps_sent:
        stale.append(stamps.is_stale("hall", stamp))
        steady[0] += period
    assert all(stale[:5])
    assert stale[-1] != taken


class Line:
    """A live map whose thread is kept busy until `finish`, so that updates wait in line."""

    def __init__(self, grounder):
        self.refusals, self.built = [], []
        self.live = LiveMap(grounder, lambda: 1e9, self.refusals.append, {}, lambda: 1.5)
        self._go = threading.Event()
        self.live.submit(Update("busy", lambda: self._go.wait() and []))

    def add(self, source, number, stamp=None, rooms=None):
        """Put in line rooms of one object whose id is `number`; a negative one is refused."""

        def build():
            self.built.append(number)
            box = [number], [CHAIR.center], [CHAIR.size], ["chair"]
            return [Room.from_boxes(name, *box) for name in rooms or [source]]

        self.live.submit(Update(source, build, stamp))

    def finish(self):
        """Each room's object id, once the line is empty."""
        self._go.set()
        done = threading.Event()
        self.live.submit(Update("last", lambda: done.set() or []))
        wait_for(done.is_set, "the line")
        return {name: room.ids[0] for name, room in self.live.grounder.rooms.items()}


@pytest.fixture(scope="module")
def grounder():
    return Grounder(device="cpu")


@pytest.fixture
def line(grounder):
    started = Line(grounder)
    yield started
    for name in started.finish():
        grounder.remove_room(name)
    started.live.close()


def test_only_a_rooms_newest_cloud_is_encoded(line):
    for number in (1, 2, 9, 3, 4, 5, 6):
        line.add("hall", number, stamp=float(number))
    assert "hall" in line.live.pending()
    assert line.finish() == {"hall": 9}
    assert line.built == [9]
    assert "hall" not in line.live.pending()


def test_a_bad_cloud_does_not_cost_the_good_one_that_waited_before_it(line):
    line.add("hall", 1)
    line.add("hall", -1)
    assert line.finish() == {"hall": 1}
    assert len(line.refusals) == 1
    assert line.live.missing() == []


def test_the_first_goal_in_a_room_does_not_wait_for_its_floor_plan(line, monkeypatch):
    line.add("hall", 1)
    line.finish()
    monkeypatch.delattr(floorplan, "_draw")
    assert choose_goal(line.live.grounder.ground("the chair"), GoalSettings()).pose


def test_removing_a_room_also_drops_its_cloud_in_line(line):
    line.add("hall", 1)
    line.live.remove("hall")
    assert line.finish() == {}
    with pytest.raises(RoomError, match="hall"):
        line.live.remove("hall")


def test_a_buildings_cloud_replaces_its_rooms_but_not_one_with_a_newer_cloud(line):
    line.add(BUILDING, 1, stamp=1.0, rooms=["hall", "lab", "yard"])
    line.add("lab", 5, stamp=5.0)
    assert line.finish() == {"hall": 1, "lab": 5, "yard": 1}
    line.add(BUILDING, 2, stamp=2.0, rooms=["hall", "lab"])
    assert line.finish() == {"hall": 2, "lab": 5}
