"""The transforms recorded in a bag, looked up at a stamp as tf2 does."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

import numpy as np
from scipy.spatial.transform import Rotation, Slerp

from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats

_MAX_GAP = 10 * 10**9  # as long as tf2 remembers


class NoTransformError(RoomError):
    """The bag does not say where a frame was at some time."""


def nanoseconds(stamp: Any) -> int:
    """A `builtin_interfaces/Time` as one number."""
    return int(stamp.sec) * 10**9 + int(stamp.nanosec)


@dataclass(frozen=True)
class _Link:
    """A frame's pose in its parent at one time."""

    stamp: int
    parent: str
    position: tuple[float, float, float]
    quaternion: tuple[float, float, float, float]


class Transforms:
    """A tree of frames, from the `TransformStamped`s on `tf` and `tf_static`."""

    def __init__(self, moving: Iterable[Any], static: Iterable[Any]) -> None:
        self._static = dict(map(_link, static))
        self._moving: dict[str, list[_Link]] = defaultdict(list)
        for child, link in sorted(map(_link, moving), key=lambda pair: pair[1].stamp):
            self._moving[child].append(link)

    def between(self, source: str, target: str, stamp: int) -> Floats:
        """The 4x4 transform from `source` to `target` at `stamp`, where 0 means the latest."""
        up_source, up_target = self._ancestors(source, stamp), self._ancestors(target, stamp)
        for frame, matrix in up_source.items():
            if frame in up_target:
                return np.linalg.solve(up_target[frame], matrix)
        raise NoTransformError(
            f"the bag has no transform from frame {source!r} to {target!r} at {stamp / 1e9:.3f} s: "
            "record /tf and /tf_static too, or set the map_frame option (--map-frame)"
        )

    def _ancestors(self, frame: str, stamp: int) -> dict[str, Floats]:
        """The transform from `frame` to itself and to each frame above it, nearest first."""
        found: dict[str, Floats] = {frame: np.eye(4)}
        while (step := self._to_parent(frame, stamp)) and step[0] not in found:
            found[step[0]] = step[1] @ found[frame]
            frame = step[0]
        return found

    def _to_parent(self, frame: str, stamp: int) -> tuple[str, Floats] | None:
        if link := self._static.get(frame):
            return link.parent, _interpolate(link, link, 0.0)
        if not (links := self._moving.get(frame)):
            return None
        stamp = stamp or links[-1].stamp
        if not links[0].stamp <= stamp <= links[-1].stamp:
            return None
        index = bisect_left(links, stamp, key=lambda link: link.stamp)
        after = links[index]
        before = after if after.stamp == stamp else links[index - 1]
        gap = after.stamp - before.stamp
        if gap > _MAX_GAP or before.parent != after.parent:
            return None
        return after.parent, _interpolate(before, after, (stamp - before.stamp) / max(gap, 1))


def _link(message: Any) -> tuple[str, _Link]:
    shift, turn = message.transform.translation, message.transform.rotation
    return message.child_frame_id.removeprefix("/"), _Link(
        nanoseconds(message.header.stamp),
        message.header.frame_id.removeprefix("/"),
        (shift.x, shift.y, shift.z),
        (turn.x, turn.y, turn.z, turn.w),
    )


def _interpolate(before: _Link, after: _Link, share: float) -> Floats:
    what = f"a transform into frame {after.parent!r}"
    positions = checks.metres(what, [before.position, after.position], (2, 3))
    turns = Rotation.from_quat(checks.metres(what, [before.quaternion, after.quaternion], (2, 4)))
    matrix = np.eye(4)
    matrix[:3, :3] = Slerp([0, 1], turns)(share).as_matrix()
    matrix[:3, 3] = positions[0] + share * (positions[1] - positions[0])
    return matrix
