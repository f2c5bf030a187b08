"""From an answer to one pose that a ground robot can drive to."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from gnl3d_ros.scene.grid import Grid
from gnl3d_ros.scene.layout import KEPT, Layout, layout_of
from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room

__all__ = ["Goal", "GoalPose", "GoalSettings", "Grid", "choose_goal"]

_DISTANCE_STEP = 0.125


@dataclass(frozen=True)
class GoalSettings:
    """The robot's size and how it picks a target. Lengths are in metres."""

    standoff: float = 0.7
    """From the robot's centre to the target's box, seen from above."""
    standoff_slack: float = 0.5
    """How much nearer or farther it may stand when no place at `standoff` is free."""
    robot_radius: float = 0.25
    robot_height: float = 1.5
    score_margin: float = 0.1
    """Targets that score within this of the best one are equally good."""
    refuse_ambiguous: bool = False
    floor_tolerance: float = 1.0
    """A room whose floor is farther than this above or below the robot is on another floor."""

    def __post_init__(self) -> None:
        for name in ("standoff", "robot_radius", "robot_height", "floor_tolerance"):
            if not 0 < getattr(self, name) < math.inf:
                raise ValueError(f"{name} must be a length above 0, not {getattr(self, name)}")
        if not 0 <= self.standoff_slack <= 5:
            raise ValueError(f"standoff_slack must be from 0 to 5, not {self.standoff_slack}")
        if not 0 <= self.score_margin <= 1:
            raise ValueError(f"score_margin must be from 0 to 1, not {self.score_margin}")
        if self.standoff + self.standoff_slack <= self.robot_radius:
            raise ValueError("standoff plus standoff_slack must be more than robot_radius")

    @cached_property
    def distances(self) -> list[float]:
        """The distances from a target to try, in order."""
        steps = math.ceil(self.standoff_slack / _DISTANCE_STEP)
        shares = sorted(range(steps, -steps - 1, -1), key=abs)
        changes = [self.standoff_slack * share / max(steps, 1) for share in shares]
        return [self.standoff + by for by in changes if self.standoff + by > self.robot_radius]


@dataclass(frozen=True)
class GoalPose:
    """Where to stand, in the map's frame: `z` is the floor and `yaw` faces the target."""

    x: float
    y: float
    z: float
    yaw: float


@dataclass(frozen=True)
class Goal:
    """A target with its pose, or neither and the `reason`."""

    target: Target | None = None
    pose: GoalPose | None = None
    reason: str = ""
    ambiguous: bool = False
    """Whether several targets were equally good."""


def choose_goal(
    result: Result,
    settings: GoalSettings,
    robot: Sequence[float] | None = None,
    grid: Grid | None = None,
) -> Goal:
    """Of the best targets, the nearest to `robot` (x, y, z) that has a place to stand.

    Without `robot` they are tried best first.
    """
    if robot is not None and (np.shape(robot) != (3,) or not np.isfinite(robot).all()):
        raise ValueError(f"robot must be a finite x, y and z, not {robot}")
    if not result.targets:
        return Goal(reason="nothing was found")
    least = max(target.score for target in result.targets) - settings.score_margin
    best = [target for target in result.targets if target.score >= least]
    ambiguous = len(best) > 1

    def refusal(reason: str) -> Goal:
        return Goal(reason=reason, ambiguous=ambiguous)

    if ambiguous and settings.refuse_ambiguous:
        return refusal(f"ambiguous: {len(best)} targets match equally well")
    layout = layout_of(*result.rooms.values())
    if robot is None:
        if layout.rise > 2 * settings.floor_tolerance:
            return refusal("the map has several floors and the robot's position is unknown")
    else:
        best = _by_distance(best, result.rooms, robot, settings.floor_tolerance)
        if not best:
            return refusal("the target is on another floor")
    for target in best:
        if (pose := _pose_at(target, layout, settings, robot, grid)) is not None:
            return Goal(target, pose, ambiguous=ambiguous)
    return refusal("there is nowhere to stand near the target")


def prepare_goals(rooms: Mapping[str, Room], settings: GoalSettings) -> Iterator[None]:
    """Find the places round one object for each step, unless there are too many to keep."""
    if not 0 < sum(map(len, rooms.values())) <= KEPT:
        return
    layout = layout_of(*rooms.values())
    for room in rooms.values():
        for row in range(len(room)):
            _pose_at(Target.of(room, row, 1.0), layout, settings, None, None)
            yield


def _by_distance(
    targets: list[Target], rooms: Mapping[str, Room], robot: Sequence[float], tolerance: float
) -> list[Target]:
    """The targets on the robot's floor, nearest first."""
    level = [target for target in targets if abs(rooms[target.room].floor - robot[2]) <= tolerance]
    return sorted(level, key=lambda target: math.dist(target.center[:2], robot[:2]))


def _pose_at(
    target: Target,
    layout: Layout,
    settings: GoalSettings,
    robot: Sequence[float] | None,
    grid: Grid | None,
) -> GoalPose | None:
    reach = max(settings.distances) + settings.robot_radius
    around = layout.around(
        target.room, target.instance_id, reach, settings.robot_radius, settings.robot_height
    )
    place = around.place(settings.distances, None if robot is None else np.array(robot[:2]), grid)
    if place is None:
        return None
    x, y = place.tolist()
    yaw = math.atan2(target.center[1] - y, target.center[0] - x)
    return GoalPose(x, y, float(around.plan.floor.height(place)), yaw)
