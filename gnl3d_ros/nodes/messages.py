"""Poses, targets and grids as messages, and back."""

import math

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Point, Pose, Quaternion, Vector3
from nav_msgs.msg import OccupancyGrid
from scipy.spatial.transform import Rotation

from gnl3d_ros import msg
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.grid import Grid
from gnl3d_ros.scene.result import Target

STATUS_NAMES = {
    getattr(msg.GroundingResult, name): name
    for name in ("FOUND", "NOT_FOUND", "NO_MAP", "MAP_INCOMPLETE", "BAD_QUERY", "ERROR")
}


def seconds_of(stamp: Time) -> float | None:
    """A stamp in seconds; None for zero, which is what a sender without a clock leaves."""
    return stamp.sec + stamp.nanosec * 1e-9 or None


def set_pose(pose: Pose, x: float, y: float, z: float, yaw: float) -> None:
    """Fill in a new message's pose. A message makes its own parts even where it is given some."""
    point, turn = pose.position, pose.orientation
    point.x, point.y, point.z = float(x), float(y), float(z)
    turn.z, turn.w = math.sin(yaw / 2), math.cos(yaw / 2)


def yaw_of(orientation: Quaternion) -> float:
    """The yaw of an orientation that turns about z alone."""
    return 2 * math.atan2(orientation.z, orientation.w)


def matrix_of(position: Point | Vector3, orientation: Quaternion) -> Floats:
    """A 4 x 4 transform. A quaternion of zeros, as some senders leave it, is no turn."""
    matrix = np.eye(4)
    if any(quaternion := [orientation.x, orientation.y, orientation.z, orientation.w]):
        matrix[:3, :3] = Rotation.from_quat(quaternion).as_matrix()
    matrix[:3, 3] = position.x, position.y, position.z
    return matrix


def target_message(target: Target) -> msg.Target:
    message = msg.Target(
        room=target.room,
        instance_id=target.instance_id,
        label=target.label,
        score=float(target.score),
    )
    set_pose(message.pose, *target.center, target.yaw)
    message.size.x, message.size.y, message.size.z = target.size
    return message


def target_from(message: msg.Target) -> Target:
    center, size = message.pose.position, message.size
    return Target(
        room=message.room,
        instance_id=message.instance_id,
        label=message.label,
        score=message.score,
        center=(center.x, center.y, center.z),
        size=(size.x, size.y, size.z),
        yaw=yaw_of(message.pose.orientation),
    )


def grid_from(message: OccupancyGrid, transform: Floats | None) -> Grid:
    """The grid in the map's frame. Raises `ValueError` if it is malformed."""
    info = message.info
    if len(message.data) != info.width * info.height:
        raise ValueError(f"it has {len(message.data)} cells, not {info.width} x {info.height}")
    origin = matrix_of(info.origin.position, info.origin.orientation)
    if transform is not None:
        origin = transform @ origin
    return Grid(
        cells=np.frombuffer(message.data, np.int8).reshape(info.height, info.width),
        resolution=info.resolution,
        origin=(origin[0, 3], origin[1, 3]),
        yaw=math.atan2(origin[1, 0], origin[0, 0]),
    )
