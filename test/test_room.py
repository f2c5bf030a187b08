"""What a `Room` makes of a caller's points and boxes."""

import numpy as np
import pytest

from gnl3d_ros import Room
from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.scene.sample import LOOSE_POINTS, OBJECT_POINTS

DESK = ([1, 1, 0.4], [1.6, 0.8, 0.8], 5)
CHAIR = ([3, 2, 0.45], [0.5, 0.5, 0.9], 9)
WHOLE = ([2, 2, 1.25], [5, 5, 2.5])


def cloud(*boxes, count=3000):
    """Points that fill boxes given as (centre, size, id), and their ids."""
    rng = np.random.default_rng(0)
    xyz = [center + (rng.random((count, 3)) - 0.5) * size for center, size, _ in boxes]
    return np.vstack(xyz), np.repeat([own for *_, own in boxes], count)


def test_boxes_labels_and_colours_come_from_the_points():
    xyz, instance = cloud(CHAIR, DESK)
    rgb = np.where(instance[:, None] == 5, [200, 100, 0], [0, 0, 50])
    room = Room.from_points("study", xyz, instance, rgb, {"5": "desk", 77: "absent"})
    assert (room.ids.tolist(), room.labels) == ([5, 9], ("desk", ""))
    np.testing.assert_allclose(room.centers, [DESK[0], CHAIR[0]], atol=0.02)
    np.testing.assert_allclose(room.sizes, [DESK[1], CHAIR[1]], atol=0.02)
    assert room.colors.tolist() == [[200, 100, 0], [0, 0, 50]]
    assert (room.heading, room.floor) == pytest.approx((0, 0), abs=0.02)


def test_a_turned_and_shifted_cloud_keeps_the_same_sample_and_boxes():
    xyz, instance = cloud(DESK, CHAIR, (*WHOLE, -1), count=40_000)
    shift = np.array([5e5, -4e6, 30])
    room = Room.from_points("a", xyz, instance)
    moved = Room.from_points("a", turn(xyz, 0.6) + shift, instance)
    np.testing.assert_allclose(moved.cloud.xyz - shift, turn(room.cloud.xyz, 0.6), atol=1e-6)
    np.testing.assert_allclose(moved.sizes, room.sizes, atol=1e-6)
    assert (moved.heading, moved.floor) == pytest.approx((room.heading + 0.6, room.floor + 30))


def test_the_sample_is_bounded_and_sampling_it_again_changes_nothing():
    room = Room.from_points("a", *cloud(DESK, (*WHOLE, 0), (*WHOLE, -1), count=40_000))
    assert len(room.cloud.of_object(0)) == OBJECT_POINTS
    assert 0 < len(room.cloud.loose) <= LOOSE_POINTS
    again = Room.from_points("a", room.cloud.xyz, room.cloud.instances(room.ids))
    assert np.array_equal(again.cloud.xyz, room.cloud.xyz)
    assert np.array_equal(again.centers, room.centers)


def test_a_cloud_ordered_as_a_grid_keeps_its_extent():
    xyz = np.indices((32, 32, 32)).reshape(3, -1).T / 31
    room = Room.from_points("a", xyz, np.ones(len(xyz), int))
    np.testing.assert_allclose(room.sizes, [[1, 1, 1]], atol=0.01)


def test_a_small_obstacle_outlives_a_densely_seen_floor():
    floor, instance = cloud(([2, 2, 0], [4, 4, 0], -1), count=200_000)
    room = Room.from_points("a", np.vstack([floor, [1, 1, 0.3]]), np.append(instance, -1))
    assert room.cloud.loose[:, 2].max() == 0.3


@pytest.mark.parametrize(
    ("boxes", "labels", "kept"),
    [
        ([DESK, CHAIR, (*WHOLE, 0)], {}, [5, 9]),
        ([DESK, (*WHOLE, 7)], {7: "Unknown"}, [5]),
        ([(*WHOLE, 0)], {}, []),
        ([DESK, (*WHOLE, 0)], {0: "wall"}, [0, 5]),
        ([([1, 1, 0.3], [2, 1.8, 0.6], 0), ([2.2, 1, 0.3], [0.3, 0.3, 0.6], 1)], {}, [0, 1]),
    ],
    ids=["id 0", "named unknown", "alone", "labelled", "a bed is no background"],
)
def test_a_segmenters_background_is_no_object(boxes, labels, kept):
    assert Room.from_points("a", *cloud(*boxes), labels=labels).ids.tolist() == kept


@pytest.mark.parametrize(
    ("instance", "ids"),
    [
        (np.array([0, -1, -7], np.int8), [0]),
        (np.array([255, 254, 0], np.uint8), [0, 254]),
        (np.array([2**64 - 1, 2**62 + 1, 2**62], np.uint64), [2**62, 2**62 + 1]),
        (np.array([3.0, np.nan, -1.0], np.float32), [3]),
    ],
)
def test_ids_are_exact_and_some_mark_no_object(instance, ids):
    assert Room.from_points("a", np.eye(3), instance).ids.tolist() == ids


def test_a_room_shares_no_memory_with_the_callers_arrays():
    xyz, instance = cloud(DESK, (*WHOLE, 0), count=50)
    room = Room.from_points("a", xyz, instance, ignore_instances=[5])
    assert instance.tolist() == [5] * 50 + [0] * 50
    assert not np.shares_memory(room.cloud.xyz, xyz)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"xyz": np.zeros((3, 2))}, "xyz has shape"),
        ({"xyz": np.eye(3) * 1e30}, "xyz must be finite and within"),
        ({"xyz": np.broadcast_to(0.0, (20_000_001, 3))}, "limit of 20,000,000"),
        ({"xyz": np.zeros((2001, 3)), "instance": np.arange(2001)}, "limit of 2,000"),
        ({"instance": [1, 2]}, "instance has shape"),
        ({"instance": [1, 2, 2.5]}, "fractions"),
        ({"instance": np.full(3, 2**24, np.float32)}, "float32 rounds"),
        ({"rgb": np.full((3, 3), 256)}, "rgb must be from 0 to 255"),
        ({"labels": {1: 7}}, "labels must be text"),
    ],
)
def test_bad_points_are_refused_by_room_and_field(changes, cause):
    with pytest.raises(RoomError, match=f"room 'hall': .*{cause}"):
        Room.from_points("hall", **{"xyz": np.eye(3), "instance": [1, 2, 3], **changes})


BOXES = {"ids": [9, 5], "centers": [CHAIR[0], DESK[0]], "sizes": [CHAIR[1], DESK[1]]}


def test_boxes_are_sorted_by_id_with_all_that_belongs_to_them():
    room = Room.from_boxes(
        "a", **BOXES, labels=["chair", "desk"], colors=[[1] * 3, [2] * 3], yaws=[0.1, 0.2]
    )
    assert (room.ids.tolist(), room.labels) == ([5, 9], ("desk", "chair"))
    assert (room.centers[0].tolist(), room.colors[0, 0], room.yaws[0]) == (DESK[0], 2, 0.2)


@pytest.mark.parametrize(
    ("changes", "cause"),
    [
        ({"ids": [5, 5]}, "5 more than once"),
        ({"ids": [5, -1]}, "marks no object"),
        ({"ids": range(2001)}, "limit of 2,000"),
        ({"centers": [[0, 0, np.nan]] * 2}, "centers must be finite"),
        ({"sizes": [[1, 1, -1]] * 2}, "negative"),
        ({"labels": "ab"}, "one text for each"),
        ({"name": " "}, "name must be text"),
    ],
)
def test_bad_boxes_are_refused(changes, cause):
    with pytest.raises(RoomError, match=cause):
        Room.from_boxes(**{"name": "a", **BOXES, "labels": ["a", "b"], **changes})
