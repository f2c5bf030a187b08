"""G-Sr3D's builders and scores."""

import json
import sys
from dataclasses import replace
from types import SimpleNamespace

import numpy as np
import pytest
from sample_rooms import moved, office

from gnl3d_ros import Room, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.cli import main
from gnl3d_ros.data.grouped import Case, NegativeRooms, grouped
from gnl3d_ros.data.merging import merged
from gnl3d_ros.data.referit3d import Reference
from gnl3d_ros.data.tracks import relabelled
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.training.group_scores import group_score

ROOMS = {
    **{f"with{n}": office(f"with{n}") for n in range(10)},
    **{f"lacks{n}": office(f"lacks{n}", without=[7]) for n in range(9)},
    **{f"hard{n}": office(f"hard{n}", without=[8]) for n in range(3)},
}
ON = [
    Reference("the monitor on the desk", f"with{n}", 8, (), "monitor", "supported-by", ("desk",))
    for n in range(10)
]
NEAR = Reference("the chair near the door", "with0", 12, (), "chair", "closest", ("door",))


def test_rooms_that_share_a_sentence_form_groups_of_at_most_eight():
    built = grouped([*ON, NEAR], ROOMS, "single", seed=0)
    assert [len(case.targets) for case in built.cases] == [8, 2, 1]
    assert built.sizes() == {"single": 1, "multiple": 2}
    assert built == grouped([*ON, NEAR], ROOMS, "single", seed=0)
    assert built != grouped([*ON, NEAR], ROOMS, "single", seed=1)


@pytest.mark.parametrize(
    ("kind", "prefix", "counts"), [("absent", "lacks", [8, 2]), ("hard", "hard", [3, 2])]
)
def test_negative_rooms_lack_a_class_or_only_the_relation(kind, prefix, counts):
    cases = grouped([*ON, NEAR], ROOMS, "single", seed=0).cases
    negatives = [
        [name for name, ids in case.targets.items() if not ids]
        for case in NegativeRooms(ROOMS).added(cases, kind, seed=0)
    ]
    assert list(map(len, negatives)) == counts  # every room has a chair and a door
    assert all(name.startswith(prefix) for names in negatives for name in names)


def test_multi_target_groups_merge_rooms_and_count_objects():
    built = grouped([*ON, NEAR], ROOMS, "multi", seed=0)
    *joined, counted = built.cases
    assert counted.reference.text == "find two chairs closest to the door"
    assert counted.targets == {"with0": {11, 12}}
    assert sum(len(ids) for case in joined for ids in case.targets.values()) == len(ON)
    assert built.merges
    for case in joined:
        for name, ids in case.targets.items():
            room = built.room(name, ROOMS)
            assert len(room) <= 48
            assert room.sizes[np.isin(room.ids, list(ids))].tolist() == [[0.55, 0.2, 0.44]] * len(
                ids
            )


def test_a_merged_room_keeps_each_target_whatever_its_label():
    count = 60
    centers, sizes = np.arange(3 * count).reshape(-1, 3), np.ones((count, 3))
    names = ("a", "b")
    rooms = {n: Room.from_boxes(n, range(count), centers, sizes, ["tv"] * count) for n in names}
    said = [replace(ON[0], room=name, target=at) for at, name in enumerate(names)]
    for seed in range(5):
        (case,) = grouped(said, rooms, "multi", seed).cases
        assert [len(ids) for ids in case.targets.values()] == [2]


def test_merged_clouds_stand_apart_with_their_points_in_their_boxes():
    rooms = [moved(room, 0.5, (9, 9, 3)) for room in load_map(DEMO_HOUSE)[:2]]
    room = merged("both", [(own, np.arange(len(own))) for own in rooms])
    for row in range(len(room)):
        apart = np.abs(room.cloud.of_object(row) - room.centers[row])
        assert (apart <= room.sizes[row] / 2 + 1e-3).all()
    split = room.cloud.offsets[len(rooms[0])]
    assert room.cloud.xyz[:split, 0].max() < room.cloud.xyz[split:, 0].min()


def test_a_group_scores_the_mean_of_its_rooms():
    found = [
        SimpleNamespace(room=room, instance_id=own)
        for room, own in [("a", 1), ("a", 5), ("b", 3), ("b", 2), ("c", 1)]
    ]
    case = Case(NEAR, {"a": {1}, "b": {2}, "c": set(), "d": set()})
    assert group_score(case, found, "single") == (1 + 0 + 0 + 1) / 4
    assert group_score(case, found, "multi") == pytest.approx((2 / 3 + 2 / 3 + 0 + 1) / 4)


@pytest.mark.parametrize(
    ("text", "kind", "noun"),
    [
        ("The Trash-cans by the can", "trash can", "Trash-cans"),
        ("the armchair or that chair", "office chair", "chair"),
        ("the seat", "chair", None),
        ("the seat", "", None),
    ],
)
def test_a_span_comes_from_the_targets_class(text, kind, noun):
    span = replace(NEAR, text=text, kind=kind).span
    assert (span and text[slice(*span)]) == noun


def test_a_file_of_labels_replaces_each_label_or_names_the_one_that_it_lacks(tmp_path):
    rows = "".join(f"office;{own};thing {own}\n" for own in range(16))
    (tmp_path / "labels.csv").write_text(f"Room;ID;Label\n{rows}")
    assert relabelled([office()], tmp_path / "labels.csv")[0].labels[3] == "thing 3"
    with pytest.raises(ValueError, match="no row for room 'attic', id 0"):
        relabelled([office("attic")], tmp_path / "labels.csv")


@pytest.mark.parametrize("groups", ["single", "multi"])
def test_the_command_scores_groups_with_each_kind_of_negative(
    groups, tmp_path, monkeypatch, capsys
):
    save_map(ROOMS.values(), tmp_path / "map")
    rows = [f"{r.room},8,{r.text},monitor,supported-by,['desk']" for r in ON[:2]]
    rows += [f"{name},5,the door by a box,door,closest,['box']" for name in ("lacks0", "hard0")]
    header = "scan_id,target_id,utterance,instance_type,reference_type,anchors_types"
    (tmp_path / "sr3d.csv").write_text("\n".join([header, *rows]))
    options = ["--sentences", tmp_path / "sr3d.csv", "--map", tmp_path / "map", "--groups", groups]
    monkeypatch.setattr(sys, "argv", ["gnl3d", "eval", "--json", *map(str, options)])
    with pytest.raises(SystemExit, match="0"):
        main()
    report = json.loads(capsys.readouterr().out)
    assert report["subsets"]["negatives none/all"]["count"] == 2
    assert {"negatives absent/all", "negatives hard/all"} < report["subsets"].keys()
    assert report["subsets"]["negatives none/all"]["accuracy"] >= 0.8
