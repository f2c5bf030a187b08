"""The whole map as one coloured cloud, for RViz."""

import math

import numpy as np
from numpy.typing import NDArray
from rclpy.node import Node
from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from gnl3d_ros.io.pointcloud2 import Buffer, Field
from gnl3d_ros.nodes.clouds import cloud_message
from gnl3d_ros.nodes.live_map import LiveMap
from gnl3d_ros.nodes.qos import latched_publisher
from gnl3d_ros.nodes.worker import Worker
from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.room import Room

_MOST_POINTS = 500_000
_PERIOD_SECONDS = 2.0
_GREY = 160
_POINT = np.dtype([("xyz", "<f4", 3), ("bgra", "u1", 4)])
_FIELDS = tuple(Field(name, 4 * n, datatype=7) for n, name in enumerate(("x", "y", "z", "rgb")))
# Points along the twelve edges of a unit cube.
_EDGES = np.concatenate(
    [
        np.roll([(along, a, b) for along in np.linspace(-0.5, 0.5, 25)], axis, axis=1)
        for axis in range(3)
        for a in (-0.5, 0.5)
        for b in (-0.5, 0.5)
    ]
)


class MapView:
    """Publishes `grounding/map_cloud` when the map has changed and somebody looks."""

    def __init__(self, node: Node, live: LiveMap, map_frame: str) -> None:
        self._live, self._header = live, Header(frame_id=map_frame)
        self._publisher = latched_publisher(node, PointCloud2, "grounding/map_cloud")
        self._shown_version = 0
        worker = Worker(node)
        worker.every(_PERIOD_SECONDS, self._publish)
        self.close = worker.close

    def _publish(self) -> None:
        version = self._live.version
        if version == self._shown_version or not self._publisher.get_subscription_count():
            return
        rooms = self._live.grounder.rooms
        parts = [_points(room, _MOST_POINTS // len(rooms)) for room in rooms.values()]
        points = np.concatenate([np.empty(0, _POINT), *parts])
        buffer = Buffer(
            1, len(points), _FIELDS, False, _POINT.itemsize, points.nbytes, points.tobytes()
        )
        self._publisher.publish(cloud_message(buffer, self._header))
        self._shown_version = version


def _points(room: Room, most: int) -> NDArray:
    """At most `most` of a room's points; of its boxes' edges if it has none."""
    xyz: Floats
    rgb: Floats | NDArray[np.uint8] | None
    if room.cloud is None:
        edges = turn(room.sizes[:, None] * _EDGES, room.yaws[:, None]) + room.centers[:, None]
        xyz = edges.reshape(-1, 3)
        rgb = np.nan_to_num(room.colors, nan=_GREY).repeat(len(_EDGES), axis=0)
    else:
        xyz, rgb = room.cloud.xyz, room.cloud.rgb
    step = math.ceil(len(xyz) / most) or 1
    points = np.zeros(len(xyz[::step]), _POINT)
    points["xyz"] = xyz[::step]
    points["bgra"][:, :3] = _GREY if rgb is None else rgb[::step, ::-1]
    return points
