import threading

import pytest
import torch
from sample_rooms import OFFICE, found, office

from gnl3d_ros import Grounder, Room
from gnl3d_ros.errors import ModelError, NoMapError, QueryError, RoomError
from gnl3d_ros.scene.places import Places


def test_a_target_has_the_callers_id_and_box(grounder):
    big = 2**62 + 1
    grounder.set_room(
        Room.from_boxes(
            "küche 1",
            [big, 0],
            [(1, 2, 0.9), (3, 1, 0.4)],
            [(0.7, 0.8, 1.8), (0.5, 0.5, 0.8)],
            ["Fridge", "chair"],
            yaws=[0.3, 0],
        )
    )
    (target,) = grounder.ground("the fridge").targets
    assert (target.room, target.instance_id, target.label) == ("küche 1", big, "Fridge")
    assert (target.center, target.size, target.yaw) == ((1, 2, 0.9), (0.7, 0.8, 1.8), 0.3)
    assert 0.5 < target.score <= 1


def test_targets_and_candidates_come_best_first(grounder):
    grounder.set_room(office("a"))
    grounder.set_room(office("b", without=[11]))
    result = grounder.ground("a chair")
    for listed in (result.targets, result.candidates):
        assert len(listed) == 5
        assert [t.score for t in listed] == sorted((t.score for t in listed), reverse=True)


def test_rooms_can_be_replaced_and_removed(grounder):
    grounder.set_room(office("a"))
    grounder.set_room(office("b"))
    grounder.set_room(office("a", without=[7]))
    assert found(grounder.ground("the desk")) == {("b", 7)}
    grounder.remove_room("b")
    assert found(grounder.ground("the desk")) == set()
    with pytest.raises(RoomError, match="no room 'b'"):
        grounder.remove_room("b")


def test_a_relabelled_room_is_encoded_again(grounder):
    grounder.set_room(office())
    grounder.set_room(office(rename={"desk": "piano"}))
    assert found(grounder.ground("the piano")) == {("office", 7)}


def test_a_room_without_objects_answers_nothing(grounder):
    grounder.set_room(Room.from_boxes("bare", [], [], [], []))
    result = grounder.ground("the desk")
    assert (result.targets, result.candidates, result.room_scores) == ([], [], {"bare": 0})


def test_the_search_can_be_narrowed_by_argument_name_or_alias(grounder):
    grounder.set_room(office("staff_lounge"), aliases=["break room"])
    grounder.set_room(office("lab"))
    assert found(grounder.ground("the desk", rooms=["lab"])) == {("lab", 7)}
    assert found(grounder.ground("the desk in the staff lounge")) == {("staff_lounge", 7)}
    assert found(grounder.ground("In the break room, find the desk")) == {("staff_lounge", 7)}
    assert found(grounder.ground("the desk in the lab", rooms=["staff_lounge"])) == set()
    with pytest.raises(QueryError, match="no room 'attic'"):
        grounder.ground("the desk", rooms=["attic"])


@pytest.mark.parametrize(
    ("text", "rest", "rooms"),
    [
        ("the office chair in the kitchen", "the office chair", {"kitchen"}),
        ("the office chair", None, None),
        ("the bag in the office chair", None, None),
        ("the cup in the kitchen cabinet", None, None),
        ("the chair in the office next to the door", "the chair next to the door", {"office"}),
        ("the chair that is in the Office.", "the chair .", {"office"}),
        ("go to the kitchen and find a cup", "find a cup", {"kitchen"}),
        ("a cup in the kitchen or the office", "a cup", {"kitchen", "office"}),
        ("the lamp in bedroom 2", "the lamp", {"bedroom_2"}),
        ("the lamp in the bedroom", "the lamp", {"bedroom_1", "bedroom_2"}),
        ("the lamp in room 101", "the lamp", {"101"}),
        ("a lamp that is not in the bedroom", "a lamp", {"kitchen", "office", "101"}),
        ("the lamp in the room", None, None),
        ("the chair farthest from the kitchen", None, None),
        ("in the kitchen", None, None),
    ],
)
def test_only_a_name_used_as_a_place_narrows_the_search(text, rest, rooms):
    places = Places(dict.fromkeys(["kitchen", "office", "bedroom_1", "bedroom_2", "101"], ()))
    assert places.split(text) == (rest or text, rooms)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("", "empty"),
        (" \n", "empty"),
        ("chair " * 129, "128 tokens"),
        ("x" * 10**6, "128 tokens"),
        (None, "text"),
        ("a \ud800", "Unicode"),
    ],
    ids=["empty", "blank", "long", "huge", "none", "surrogate"],
)
def test_a_bad_query_is_named_and_the_map_survives(grounder, text, cause):
    grounder.set_room(office())
    with pytest.raises(QueryError, match=cause):
        grounder.ground(text)
    assert found(grounder.ground("the desk")) == {("office", 7)}


def test_a_query_at_the_limit_is_read_whole(grounder):
    assert grounder.model.text(["chair " * 128]).mask.sum() == 130


def test_a_query_before_any_room_says_so(grounder):
    with pytest.raises(NoMapError, match="no rooms"):
        grounder.ground("the desk")


def test_a_full_map_refuses_new_rooms_but_takes_updates(grounder, monkeypatch):
    monkeypatch.setattr("gnl3d_ros.grounder.MAX_ROOMS", 1)
    grounder.set_room(office("a"))
    grounder.set_room(office("a", without=[7]))
    with pytest.raises(RoomError, match="limit"):
        grounder.set_room(office("b"))
    assert [len(room) for room in grounder.rooms.values()] == [len(OFFICE) - 1]


@pytest.mark.parametrize("device", ["gpu", "cuda:99"])
def test_a_device_that_is_not_there_is_named(device):
    with pytest.raises(ModelError, match=device):
        Grounder(device=device)


def test_running_out_of_memory_is_an_error_that_leaves_the_map_whole(shipped_model):
    def exhausted(*_):
        raise torch.cuda.OutOfMemoryError

    grounder = Grounder(shipped_model, "cpu", exact=True)  # in torch, as on a GPU
    grounder.set_room(office())
    listener = grounder.model.listener
    with (
        listener.register_forward_hook(exhausted),
        listener.scene.register_forward_hook(exhausted),
    ):
        with pytest.raises(ModelError, match="out of memory"):
            grounder.ground("the desk")
        with pytest.raises(ModelError, match="out of memory"):
            grounder.set_room(office(without=[7]))
    assert found(grounder.ground("the desk")) == {("office", 7)}


def test_thresholds_can_change(grounder):
    grounder.set_room(office())
    grounder.room_threshold = 1.0
    assert grounder.ground("the desk").targets == []
    grounder.room_threshold = 0.0
    assert grounder.ground("the toilet").targets


def test_a_query_sees_a_room_wholly_old_or_wholly_new(grounder):
    versions = [office(), office(without=[5, 11, 12])]
    grounder.set_room(versions[0])
    writer = threading.Thread(
        target=lambda: [grounder.set_room(versions[n % 2]) for n in range(40)]
    )
    writer.start()
    results = [grounder.ground("all the chairs") for _ in range(40)]
    writer.join()
    for result in results:
        room = result.rooms["office"]
        chairs = {own for own, label in zip(room.ids, room.labels, strict=True) if label == "chair"}
        assert {target.instance_id for target in result.targets} == chairs
