"""Ask for a goal at every object of a map, and check each goal against the full clouds.

python benchmarks/goals.py FOLDER [--no-labels] [--boxes] [--pad-to ROOMS]

FOLDER holds `<room>.ply` files with an `instance` field, and `<room>.json` labels.
"""

import json
import time
from collections import Counter
from dataclasses import dataclass, replace
from itertools import cycle
from pathlib import Path

import numpy as np
import typer

from gnl3d_ros.io.maps import load_map
from gnl3d_ros.io.ply import read_ply
from gnl3d_ros.scene.goals import GoalPose, GoalSettings, choose_goal
from gnl3d_ros.scene.result import Result, Target
from gnl3d_ros.scene.room import Room

STRUCTURE = ("wall", "floor", "ceiling")
UNDERFOOT = ("floor", "rug", "carpet", "mat")
FURNITURE = (
    *("chair", "table", "desk", "couch", "sofa", "bed", "cabinet", "cabinets", "shelf", "stool"),
    *("nightstand", "dresser", "ottoman", "bench", "stand", "wardrobe", "counter", "rack"),
)


@dataclass(frozen=True)
class Scan:
    """Every point of one file, with its label."""

    xyz: np.ndarray
    instance: np.ndarray
    labels: np.ndarray

    @classmethod
    def read(cls, path: Path) -> "Scan":
        fields = read_ply(path)
        names = json.loads(path.with_suffix(".json").read_text())
        labels = np.array([names.get(str(own), "") for own in fields["instance"]])
        return cls(np.stack([fields[axis] for axis in "xyz"], axis=1), fields["instance"], labels)

    def touches(self, pose: GoalPose, settings: GoalSettings) -> bool:
        """Whether the robot's cylinder holds a point of an object, or a raised point of none."""
        heights = self.xyz[:, 2] - pose.z
        within = np.hypot(*(self.xyz[:, :2] - (pose.x, pose.y)).T) < settings.robot_radius
        within &= (heights < settings.robot_height) & ((self.instance >= 0) | (heights > 0.1))
        return not np.isin(self.labels[within], UNDERFOOT).all()

    def off_floor(self, pose: GoalPose) -> bool:
        """Whether no point at floor level was seen within 0.3 m."""
        low = self.xyz[(np.abs(self.xyz[:, 2] - pose.z) < 0.1) | (self.labels == "floor")]
        return bool(np.hypot(*(low[:, :2] - (pose.x, pose.y)).T).min() > 0.3)

    def walled_off(self, pose: GoalPose, target: Target) -> bool:
        """Whether wall points lie on the way to the target, short of its last 0.2 m."""
        offsets = self.xyz[:, 0] - pose.x + 1j * (self.xyz[:, 1] - pose.y)
        ahead = offsets * np.exp(-1j * pose.yaw)
        end = np.abs(offsets[self.instance == target.instance_id]).min() - 0.2
        on_way = (np.abs(ahead.imag) < 0.05) & (ahead.real > 0) & (ahead.real < end)
        return bool((on_way & (self.labels == "wall")).sum() >= 5)


def as_given(room: Room, scan: Scan, labels: bool, boxes: bool) -> Room:
    """The room as the planner gets it."""
    if not labels:
        room = Room.from_points(room.name, scan.xyz, scan.instance)
    return replace(room, cloud=None) if boxes else room


def main(folder: Path, labels: bool = True, boxes: bool = False, pad_to: int = 0) -> None:
    settings, counts, seconds = GoalSettings(), Counter[str](), []
    rooms = {room.name: room for room in load_map(folder)}
    scans = {name: Scan.read(folder / f"{name}.ply") for name in rooms}
    seen = {name: as_given(rooms[name], scans[name], labels, boxes) for name in rooms}
    for index, room in zip(range(pad_to - len(rooms)), cycle(rooms.values())):
        centers = room.centers + np.array([20.0 * (index + 1), 0, 0])
        seen[f"copy {index}"] = replace(room, name=f"copy {index}", centers=centers, cloud=None)
    for name, scan in scans.items():
        truth = dict(zip(rooms[name].ids, rooms[name].labels, strict=True))
        for row, own in enumerate(seen[name].ids):
            if (label := truth[own]) in STRUCTURE:
                continue
            target = Target.of(seen[name], row, 1.0)
            start = time.process_time()
            pose = choose_goal(Result([target], [target], {}, seen), settings).pose
            seconds.append(time.process_time() - start)
            furniture = label.endswith(FURNITURE)
            counts.update(targets=1, furniture=furniture)
            if pose is not None:
                counts.update(
                    goals=1,
                    furniture_goals=furniture,
                    clear=not scan.touches(pose, settings),
                    on_floor=not scan.off_floor(pose),
                    in_sight=not scan.walled_off(pose, target),
                )
    for title, part, whole in [
        ("targets with a goal", "goals", "targets"),
        ("furniture with a goal", "furniture_goals", "furniture"),
        ("goals that touch nothing", "clear", "goals"),
        ("goals on scanned floor", "on_floor", "goals"),
        ("goals with no wall between", "in_sight", "goals"),
    ]:
        share = counts[part] / max(counts[whole], 1)
        print(f"{title:28}{counts[part]:5} of {counts[whole]:<5}{share:7.1%}")
    median, high = 1000 * np.percentile(seconds, [50, 95])
    print(f"{'time for one goal':28}median {median:.1f} ms, p95 {high:.1f} ms")


if __name__ == "__main__":
    typer.run(main)
