"""Goal poses: where the robot stands, and which target it goes to."""

import math
from dataclasses import replace

import numpy as np
import pytest

from gnl3d_ros.scene.footprints import Footprints
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.scene.goals import GoalSettings, Grid, choose_goal, prepare_goals
from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room

SETTINGS = GoalSettings()
CHAIR = ("chair", (0, 0, 0.45), (0.5, 0.5, 0.9))
SHELL = [
    ("floor", (0, 0, -0.01), (8, 6, 0.02)),
    ("ceiling", (0, 0, 2.5), (8, 6, 0.02)),
    *[("wall", (x, 0, 1.25), (0.1, 6, 2.5)) for x in (-4, 4)],
    *[("wall", (0, y, 1.25), (8, 0.1, 2.5)) for y in (-3, 3)],
]
PARTITION = ("wall", (0.4, 0, 1.25), (0.1, 5, 2.5))


def of_boxes(things, name="room", shift=(0, 0, 0), yaw=0.0):
    labels, centers, sizes = zip(*things, strict=True)
    centers = turn(np.array(centers, dtype=float), yaw) + shift
    ids = range(len(things))
    return Room.from_boxes(name, ids, centers, sizes, labels, yaws=[yaw] * len(things))


def of_points(things, name="room", shift=(0, 0, 0), yaw=0.0):
    rng, xyz = np.random.default_rng(0), []
    for _, center, size in things:
        unit = rng.uniform(-0.5, 0.5, (2000, 3))
        xyz.append(center + size * unit / np.abs(2 * unit).max(axis=1, keepdims=True))
    owners = np.repeat([-1 if thing[0] is None else i for i, thing in enumerate(things)], 2000)
    labels = dict(enumerate(thing[0] for thing in things))
    return Room.from_points(name, turn(np.concatenate(xyz), yaw) + shift, owners, labels=labels)


def unlabelled(build):
    return lambda things, **where: build([("", *thing[1:]) for thing in things], **where)


@pytest.fixture(
    params=[of_boxes, of_points, unlabelled(of_boxes), unlabelled(of_points)],
    ids=["boxes", "points", "unlabelled boxes", "unlabelled points"],
)
def build(request):
    return request.param


def answer(*rooms, scores=(0.9,)):
    """The first object of each of the first rooms."""
    targets = [Target.of(room, 0, score) for room, score in zip(rooms, scores, strict=False)]
    return Result(targets, targets, {}, {room.name: room for room in rooms})


@pytest.mark.parametrize(("shift", "yaw"), [((0, 0, 0), 0), ((5e5, 4e6, 12), 0.6)])
def test_goal_is_at_the_standoff_on_the_floor_facing_the_target(build, shift, yaw):
    room = build([CHAIR, *SHELL], shift=shift, yaw=yaw)
    goal = choose_goal(answer(room), SETTINGS)
    place = np.array([goal.pose.x, goal.pose.y])
    assert Footprints.of(room).distances(place[None])[0, 0] == pytest.approx(SETTINGS.standoff)
    assert goal.pose.z == pytest.approx(shift[2], abs=0.03)
    toward = room.centers[0, :2] - place
    assert goal.pose.yaw == pytest.approx(math.atan2(toward[1], toward[0]))
    assert (goal.reason, goal.ambiguous) == ("", False)


def test_a_lone_object_gets_a_goal_on_the_robots_side(build):
    assert choose_goal(answer(build([CHAIR])), SETTINGS, robot=(0, -5, 0)).pose.y < -0.9


def test_goal_is_never_behind_a_wall_even_when_the_robot_is(build):
    room = build([CHAIR, PARTITION, *SHELL])
    assert choose_goal(answer(room), SETTINGS, robot=(3, 0, 0)).pose.x < 0.1


@pytest.mark.parametrize("x", [0.33, 0.36], ids=["on its face", "sunk into it"])
def test_a_picture_is_seen_from_its_own_side_of_the_wall(build, x):
    room = build([("picture", (x, 0, 1.5), (0.04, 0.6, 0.4)), PARTITION, *SHELL])
    assert choose_goal(answer(room), SETTINGS, robot=(3, 0, 0)).pose.x < 0.1


def test_a_window_is_seen_from_inside(build):
    room = build([("window", (4, 0, 1.5), (0.14, 1, 1)), *SHELL])
    assert choose_goal(answer(room), SETTINGS, robot=(9, 0, 0)).pose.x < 3.7


def test_goal_stays_on_the_mapped_floor_of_a_room_without_walls(build):
    room = build([("chair", (3.7, 0, 0.45), CHAIR[2]), SHELL[0]])
    assert choose_goal(answer(room), SETTINGS, robot=(9, 0, 0)).pose.x < 4


def test_a_shelf_does_not_hide_what_it_holds(build):
    things = [("book", (0, 0, 1.2), (0.2, 0.2, 0.2)), ("shelf", (0, 0, 1), (1, 0.4, 2))]
    assert choose_goal(answer(build([*things, *SHELL])), SETTINGS).pose is not None


def test_rugs_and_things_overhead_are_no_obstacles(build):
    things = [("rug", (0, 0, 0.01), (4, 4, 0.02)), ("lamp", (0, 0, 2.2), (4, 4, 0.2))]
    assert choose_goal(answer(build([CHAIR, *things, *SHELL])), SETTINGS).pose is not None


def test_a_boxed_in_target_gets_no_goal(build):
    crates = [("crate", (x, y, 0.3), (1.1, 1.1, 0.6)) for x in (-1.1, 0, 1.1) for y in (-1.1, 1.1)]
    crates += [("crate", (x, 0, 0.3), (1.1, 1.1, 0.6)) for x in (-1.1, 1.1)]
    goal = choose_goal(answer(build([CHAIR, *crates, *SHELL])), SETTINGS)
    assert (goal.target, goal.pose) == (None, None)
    assert "nowhere to stand" in goal.reason


def test_the_robot_stands_farther_off_only_within_the_slack():
    things = [("cup", (0, 0, 0.8), (0.1, 0.1, 0.1)), ("table", (0, 0, 0.37), (1.6, 1.6, 0.75))]
    result = answer(of_boxes([*things, *SHELL]))
    pose = choose_goal(result, SETTINGS).pose
    assert 0.8 + SETTINGS.robot_radius < max(abs(pose.x), abs(pose.y)) < 1.26
    assert choose_goal(result, replace(SETTINGS, standoff_slack=0)).pose is None


def test_a_scan_that_is_off_level_gets_a_goal_on_its_unlabelled_floor():
    level = of_points([("chair", (3, 0, 0.45), CHAIR[2]), (None, *SHELL[0][1:])])
    xyz = level.cloud.xyz + level.cloud.xyz[:, :1] * [0, 0, 0.08]
    room = Room.from_points("room", xyz, level.cloud.instances(level.ids))
    pose = choose_goal(answer(room), SETTINGS).pose
    assert pose.z == pytest.approx(0.08 * pose.x, abs=0.03)


def test_points_of_no_object_are_obstacles():
    room = of_points([CHAIR, (None, (1, 0, 0.2), (0.4, 1, 0.4)), *SHELL])
    pose = choose_goal(answer(room), SETTINGS, robot=(3, 0, 0)).pose
    assert math.hypot(max(abs(pose.x - 1) - 0.2, 0), max(abs(pose.y) - 0.5, 0)) > 0.25


def test_an_l_shaped_counter_blocks_its_arms_but_not_the_floor_between_them():
    arms = [("counter", (0.9, 0, 0.4), (0.6, 4, 0.8)), ("counter", (-1, -1.7, 0.4), (4, 0.6, 0.8))]
    cloud = of_points([CHAIR, *arms]).cloud
    owners = cloud.instances(np.array([0, 1, 1]))
    room = Room.from_points("room", cloud.xyz, owners, labels={0: "chair", 1: "counter"})
    pose = choose_goal(answer(room), SETTINGS, robot=(5, 0, 0)).pose
    assert pose.x < 0.6 - SETTINGS.robot_radius
    assert pose.y > -1.4 + SETTINGS.robot_radius


def test_a_neighbouring_rooms_things_are_obstacles_unless_it_is_upstairs(build):
    room, sofa = build([CHAIR]), [("sofa", (1.2, 0, 0.4), (1, 3, 0.8))]
    beside, above = build(sofa, name="hall"), build(sofa, name="loft", shift=(0, 0, 3))
    assert choose_goal(answer(room, beside), SETTINGS, robot=(3, 0, 0)).pose.x < 0.45
    assert choose_goal(answer(room, above), SETTINGS, robot=(3, 0, 0)).pose.x > 0.9


def test_scans_that_lie_on_top_of_each_other_do_not_block_each_other():
    room = of_boxes([CHAIR, *SHELL])
    other = of_boxes([("stage", (0, 0, 0.4), (6, 5, 0.8)), *SHELL], name="other")
    assert choose_goal(answer(room, other), SETTINGS) == choose_goal(answer(room), SETTINGS)


@pytest.mark.parametrize("value", [100, -1])
def test_goal_is_clear_of_occupied_and_unknown_cells_of_a_turned_grid(value):
    cells = np.zeros((160, 160), dtype=np.int8)
    cells[:80] = value  # rows run along -x, so this is all of x > 0
    grid = Grid(cells, 0.05, origin=(4, -4), yaw=np.pi / 2)
    goal = choose_goal(answer(of_boxes([CHAIR, *SHELL])), SETTINGS, (3, 0, 0), grid)
    assert goal.pose.x <= -SETTINGS.robot_radius


def test_a_wall_that_only_the_grid_shows_is_respected():
    cells = np.zeros((160, 160), dtype=np.int8)
    cells[:, 88] = cells[75:85, 75:85] = 100  # a wall at x = 0.4, and the chair
    goal = choose_goal(answer(of_boxes([CHAIR])), SETTINGS, (3, 0, 0), Grid(cells, 0.05, (-4, -4)))
    assert goal.pose.x < 0.2


def test_no_goal_lies_beyond_the_grid():
    grid = Grid(np.zeros((10, 10), dtype=np.int8), 0.05, origin=(20, 20))
    assert choose_goal(answer(of_boxes([CHAIR])), SETTINGS, grid=grid).pose is None


@pytest.fixture
def two_rooms():
    return of_boxes([CHAIR], name="far", shift=(20, 0, 0)), of_boxes([CHAIR], name="near")


@pytest.mark.parametrize(("second", "room"), [(0.85, "near"), (0.6, "far")])
def test_the_nearest_of_the_equally_good_targets_wins(two_rooms, second, room):
    goal = choose_goal(answer(*two_rooms, scores=(0.9, second)), SETTINGS, robot=(3, 0, 0))
    assert (goal.target.room, goal.ambiguous) == (room, room == "near")


def test_a_nearer_target_with_no_place_gives_way(two_rooms):
    grid = Grid(np.zeros((100, 100), dtype=np.int8), 0.1, origin=(15, -5))
    goal = choose_goal(answer(*two_rooms, scores=(0.9, 0.9)), SETTINGS, (3, 0, 0), grid)
    assert goal.target.room == "far"


def test_ambiguity_can_be_refused(two_rooms):
    goal = choose_goal(answer(*two_rooms, scores=(0.9, 0.9)), GoalSettings(refuse_ambiguous=True))
    assert goal.pose is None and goal.ambiguous and "2 targets" in goal.reason


def test_no_goal_goes_to_another_floor_or_to_one_that_might_be():
    result = answer(of_boxes([CHAIR], name="loft", shift=(0, 0, 3)), of_boxes([CHAIR]))
    assert "another floor" in choose_goal(result, SETTINGS, robot=(0, 0, 0.2)).reason
    assert "several floors" in choose_goal(result, SETTINGS).reason
    assert choose_goal(result, SETTINGS, robot=(0, 0, 3.2)).pose.z == pytest.approx(3)


def test_not_found_gives_no_goal():
    assert choose_goal(Result([], [], {}, {}), SETTINGS).reason == "nothing was found"


def test_rooms_without_objects_and_an_object_of_one_point_do_no_harm():
    speck = Room.from_points("speck", [[0.0, 0.0, 0.0]], [7])
    loose = Room.from_points("loose", [[1.0, 0, 0], [1.0, 0, 0.5]], [-1, -1])
    empty = Room.from_boxes("empty", [], [], [], [])
    pose = choose_goal(answer(speck, loose, empty), SETTINGS, robot=(3, 0, 0)).pose
    assert math.hypot(pose.x, pose.y) == pytest.approx(SETTINGS.standoff)


@pytest.mark.parametrize(
    "bad", [{"standoff": 0}, {"robot_radius": math.nan}, {"score_margin": 2}, {"robot_radius": 2}]
)
def test_bad_settings_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        GoalSettings(**bad)


def test_bad_grids_and_robot_positions_are_refused():
    with pytest.raises(ValueError, match="resolution"):
        Grid(np.zeros((2, 2), dtype=np.int8), 0.0)
    with pytest.raises(ValueError, match="rows and columns"):
        Grid(np.zeros(4, dtype=np.int8), 0.05)
    with pytest.raises(ValueError, match="robot"):
        choose_goal(answer(of_boxes([CHAIR])), SETTINGS, robot=(0, math.nan, 0))


def test_goals_are_prepared_only_for_a_map_whose_places_can_all_be_kept():
    rooms = {name: of_boxes([CHAIR] * 1001, name=name) for name in "ab"}
    empty = Room.from_boxes("empty", [], [], [], [])
    assert not list(prepare_goals(rooms, SETTINGS))
    assert not list(prepare_goals({"empty": empty}, SETTINGS))
    assert len(list(prepare_goals({"empty": empty, "room": of_boxes(SHELL)}, SETTINGS))) == 6


def test_a_goal_owes_nothing_to_those_asked_for_before(build):
    things, crate = [CHAIR, PARTITION, *SHELL], [("crate", (-1, 0, 0.4), (0.5, 1.5, 0.8))]
    cells = np.zeros((120, 160), dtype=np.int8)
    cells[:50] = 100
    cases = [
        {"settings": SETTINGS, "robot": (-1, -3, 0)},
        {"settings": SETTINGS, "robot": (-1, 3, 0)},
        {"settings": SETTINGS, "robot": (-1, -3, 0), "grid": Grid(cells, 0.05, (-4, -3))},
        {"settings": replace(SETTINGS, robot_radius=0.6, standoff_slack=0.15), "robot": (3, 3, 0)},
        {"settings": replace(SETTINGS, standoff=1.0)},
        {"settings": SETTINGS},
    ]
    fresh = [choose_goal(answer(build(things)), **case).pose for case in cases]
    room = build(things)
    assert [choose_goal(answer(room), **case).pose for case in cases * 2] == fresh * 2
    assert len(set(fresh)) == len(cases)
    beside = build([*crate, ("box", (-30, 0, 0.4), (0.5, 0.5, 0.8))], name="next door")
    free = choose_goal(answer(room), SETTINGS, (-3, 0, 0)).pose
    assert choose_goal(answer(room, beside), SETTINGS, (-3, 0, 0)).pose != free
