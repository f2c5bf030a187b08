"""How rooms reach the real node, change and leave."""

import time

import pytest
from furnished import (
    BED,
    BEDROOM,
    CHAIR,
    DESK,
    OFFICE,
    cloud,
    diagnostics,
    found,
    ground,
    object_counts,
    room,
    send,
    xyz,
)
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import String

from gnl3d_ros import Grounder, load_map
from gnl3d_ros.msg import GroundingResult, RoomCloud, RoomIndex
from gnl3d_ros.nodes.harness import NodeProcess, Probe, wait_for
from gnl3d_ros.nodes.qos import BEST_EFFORT, LATCHED, VOLATILE, Listener, Offer
from gnl3d_ros.srv import RemoveRoom, SaveMap

OFFERS = [VOLATILE, LATCHED, BEST_EFFORT, Offer(reliable=False, latched=True)]
POINTS_IN_4_MB = 262_144


def test_a_room_topic_is_found_whatever_its_publisher_offers(probe):
    names = [f"offer_{number}" for number in range(len(OFFERS))]
    publishers = [
        probe.publisher(PointCloud2, f"rooms/{name}/points", offer)
        for name, offer in zip(names, OFFERS, strict=True)
    ]

    def all_heard():
        for publisher in publishers:
            publisher.publish(cloud([DESK, CHAIR]))
        return object_counts(probe) == dict.fromkeys(names, 2)

    wait_for(all_heard, "every room", period=0.3)
    for publisher, offer in zip(publishers, OFFERS, strict=True):
        (subscription,) = probe.node.get_subscriptions_info_by_topic(publisher.topic_name)
        assert subscription.qos_profile.reliability == offer.profile(1).reliability


def test_mixed_publishers_of_one_topic_are_heard_once_each():
    with Probe("/mixed") as probe:
        publishers = [probe.node.create_publisher(String, "t", each.profile(10)) for each in OFFERS]
        publishers[1].publish(String(data="before"))
        heard = []
        listener = Listener(probe.node, String, "t", lambda text: heard.append(text.data), 10)
        wait_for(
            lambda: listener.refresh() or publishers[1].get_subscription_count() == len(OFFERS),
            "a subscription for each offer",
        )
        texts = [f"from {number}" for number in range(len(OFFERS))]
        for publisher, text in [*zip(publishers, texts, strict=True)] * 2:
            publisher.publish(String(data=text))
        wait_for(lambda: len(heard) >= 9, "every message")
        time.sleep(0.5)  # for any copies

    assert sorted(heard) == sorted(["before", *texts, *texts])


def test_40_rooms_of_4_mb_all_arrive_in_a_burst(probe):
    rooms = [room(f"burst {number}", points=POINTS_IN_4_MB) for number in range(40)]
    assert len(rooms[0].cloud.data) == 4 * 2**20
    send(probe, *rooms)

    assert object_counts(probe) == {each.name: len(OFFICE) for each in rooms}


def test_a_room_is_replaced_and_removed(probe):
    publisher = send(probe, room("changing"))
    publisher.publish(room("changing", BEDROOM))
    wait_for(lambda: object_counts(probe) == {"changing": len(BEDROOM)}, "the new content")
    assert found(ground(probe, "the bed")) == {("changing", BED.id)}

    assert probe.call(RemoveRoom, "grounding/remove_room", name="changing").success
    assert ground(probe, "the bed").status == GroundingResult.NO_MAP
    again = probe.call(RemoveRoom, "grounding/remove_room", name="changing")
    assert not again.success
    assert "changing" in again.message


def test_a_query_sees_a_changing_room_wholly_old_or_wholly_new(probe):
    shifts = (0.0, 20.0)
    versions = [room("flicker", [thing.moved(x) for thing in OFFICE]) for x in shifts]
    publisher = send(probe, versions[0])
    places = {thing.id: thing.center[0] for thing in OFFICE}
    seen = []

    def both_seen_often():
        publisher.publish(versions[len(seen) // 3 % 2])
        result = ground(probe, "the chair")
        (shift,) = {round(xyz(t.pose)[0] - places[t.instance_id]) for t in result.candidates}
        assert abs(result.goal.pose.position.x - shift) < 4
        seen.append(shift)
        return min(map(seen.count, shifts)) >= 6

    wait_for(both_seen_often, "both versions")


def test_an_older_cloud_never_overwrites_the_room(probe):
    publisher = send(probe, room("dated", stamp=2000.0))
    publisher.publish(room("dated", BEDROOM, stamp=1999.0))

    assert "'dated'" in diagnostics(probe, "older")["last_refusal"]
    assert object_counts(probe) == {"dated": len(OFFICE)}


def test_a_map_on_disk_never_overwrites_a_live_room(probe):
    publisher = send(probe, room("live"))
    for name in ("live", "stored"):
        message = room(name, BEDROOM)
        message.from_disk = True
        publisher.publish(message)
    probe.wait_for_rooms(["stored"])

    assert object_counts(probe) == {"live": len(OFFICE), "stored": len(BEDROOM)}


def test_a_bad_cloud_is_refused_by_name_and_the_map_is_kept(probe):
    short, unlabelled = room("kept", BEDROOM), room("kept", BEDROOM)
    short.cloud.data = short.cloud.data[:-5]
    unlabelled.labels = ["floor"]
    publisher = send(probe, room("kept"))
    for message, cause in [
        (room("kept", BEDROOM, ids=("intensity",)), "no instance field"),
        (room("kept", BEDROOM, frame="camera"), "no transform from frame 'camera'"),
        (room("kept", BEDROOM, frame=""), "frame_id is empty"),
        (short, "bytes"),
        (unlabelled, "2 instance_ids but 1 labels"),
    ]:
        publisher.publish(message)
        assert "'kept'" in diagnostics(probe, cause)["last_refusal"]

    assert found(probe.query("the chair")) == {("kept", CHAIR.id)}


def test_an_empty_answer_names_a_room_that_was_refused(probe):
    probe.publisher(RoomCloud, "rooms").publish(room("raw", ids=("intensity",)))
    diagnostics(probe, "'raw'")

    result = probe.query("the chair")
    assert result.status == GroundingResult.NO_MAP
    assert "room 'raw': the cloud has no instance field" in result.message
    assert probe.call(RemoveRoom, "grounding/remove_room", name="raw").success
    assert "'raw'" not in probe.query("the chair").message


def test_a_room_topic_of_another_type_is_reported(probe):
    probe.node.create_publisher(String, "rooms/wordy/points", 1)
    assert "std_msgs/msg/String" in diagnostics(probe, "/rooms/wordy/points")["last_refusal"]


def test_while_a_room_is_pending_nothing_is_not_found_and_there_is_no_goal(probe):
    publisher = send(probe, room("office"))
    probe.publisher(RoomIndex, "room_index", LATCHED).publish(RoomIndex(names=["office", "late"]))
    wait_for(lambda: probe.rooms().pending == ["late"], "the index")

    bed, chair = probe.query("the bed"), probe.query("a chair")
    assert (bed.status, bed.rooms_pending) == (GroundingResult.MAP_INCOMPLETE, 1)
    assert (chair.status, chair.has_goal, chair.goal_sent) == (GroundingResult.FOUND, False, False)
    assert ground(probe, "the bed", ["late"]).status == GroundingResult.MAP_INCOMPLETE
    assert ground(probe, "the bed", ["office"]).status == GroundingResult.NOT_FOUND
    publisher.publish(room("late", [thing.moved(10) for thing in BEDROOM]))
    probe.wait_for_rooms(["late"])
    assert found(probe.query("the bed")) == {("late", BED.id)}


def test_the_map_publisher_carries_boxes_and_64_bit_ids(probe, tmp_path):
    big = 2**62 + 1
    rows = [f"101,{big + t.id},{t.label},{','.join(map(str, t.center + t.size))}" for t in OFFICE]
    table = tmp_path / "objects.csv"
    table.write_text("\n".join(["room,id,label,x,y,z,size_x,size_y,size_z", *rows]))
    with NodeProcess("map_publisher", map=str(table)) as publisher:
        probe.wait_for_rooms(["101"])
        assert publisher.stop() == 0

    (target,) = probe.query("the chair").targets
    assert (target.room, target.instance_id) == ("101", big + CHAIR.id)
    assert xyz(target.pose) == pytest.approx(CHAIR.center)


def test_a_broken_map_file_is_named_in_the_answer(probe, tmp_path):
    (tmp_path / "hall.ply").write_text("not a cloud")
    with NodeProcess("map_publisher", map=str(tmp_path)):
        diagnostics(probe, "hall.ply")
        result = probe.query("the chair")

    assert result.status == GroundingResult.NO_MAP
    assert "hall.ply" in result.message


def test_a_saved_map_gives_the_same_answers_and_stays_in_its_folder(probe, tmp_path):
    send(probe, room("../escape"), room("bedroom", [thing.moved(10) for thing in BEDROOM]))
    assert "save_folder" in probe.call(SaveMap, "grounding/save_map").message
    assert probe.call(SaveMap, "grounding/save_map", folder=str(tmp_path / "saved")).success

    assert [path.name for path in tmp_path.iterdir()] == ["saved"]
    grounder = Grounder(device="cpu")
    for each in load_map(tmp_path / "saved"):
        grounder.set_room(each)
    live, saved = ground(probe, "the chair").candidates, grounder.ground("the chair").candidates
    assert [(t.room, t.instance_id) for t in live] == [(t.room, t.instance_id) for t in saved]
    assert [t.score for t in live] == pytest.approx([t.score for t in saved], abs=1e-4)
