"""The topics that feed the map, found in the node's namespace as they appear."""

import re
from collections.abc import Callable
from functools import partial
from typing import Any

from rclpy.node import Node
from sensor_msgs.msg import PointCloud2

from gnl3d_ros.errors import MAX_ROOMS
from gnl3d_ros.msg import RoomCloud, RoomIndex
from gnl3d_ros.nodes.live_map import BUILDING, DISK, LiveMap
from gnl3d_ros.nodes.qos import LATCHED, Listener
from gnl3d_ros.nodes.room_reader import RoomReader

_TYPES = {
    "points": "sensor_msgs/msg/PointCloud2",
    "detections": "vision_msgs/msg/Detection3DArray",
    "label_info": "vision_msgs/msg/LabelInfo",
}
_DEPTH = 3
# A segmenter may advertise a room long before it sees it, so the wait for a first cloud ends.
_FIRST_CLOUD_SECONDS = 5.0


class Inputs:
    """Subscribes to whatever offers rooms. Call `refresh` regularly."""

    def __init__(self, node: Node, live: LiveMap, reader: RoomReader) -> None:
        self._node, self._live, self._reader = node, live, reader
        self._rooms = Listener(
            node, RoomCloud, "rooms", reader.room_cloud, MAX_ROOMS, standing=True
        )
        self._index = node.create_subscription(
            RoomIndex, "room_index", self._on_index, LATCHED.profile(_DEPTH)
        )
        self._promised: set[str] = set()
        self._listeners: dict[str, Listener] = {}
        self._unusable: set[str] = set()
        rooms, building, self._label_info = map(
            node.resolve_topic_name, ("rooms", BUILDING, "label_info")
        )
        self._pattern = re.compile(
            rf"(?:{re.escape(rooms)}/(\w+)|{re.escape(building)})/(points|detections)"
        )

    def refresh(self) -> None:
        """Follow the topics and publishers that are there now."""
        self._reader.release()
        self._rooms.refresh()
        for topic, listener in list(self._listeners.items()):
            listener.refresh()
            if listener.idle:
                del self._listeners[topic]
        graph = dict(self._node.get_topic_names_and_types())
        self._unusable &= graph.keys()
        for topic in graph.keys() - self._listeners.keys() - self._unusable:
            if match := self._pattern.fullmatch(topic):
                self._listen(topic, graph[topic], kind=match[2], room=match[1])
            elif topic == self._label_info:
                self._listen(topic, graph[topic], kind="label_info", room=None)
        if self._promised and not self._node.count_publishers(self._index.topic_name):
            self._live.stop_expecting(self._promised)
            self._promised = set()

    def _listen(self, topic: str, types: list[str], kind: str, room: str | None) -> None:
        if not self._node.count_publishers(topic):
            return
        source = topic if kind == "label_info" else room or BUILDING
        try:
            if _TYPES[kind] not in types:
                raise TypeError(f"it carries {', '.join(types)}, not {_TYPES[kind]}")
            message_type, callback = self._handler(kind, room)
        except (ImportError, TypeError) as error:
            self._unusable.add(topic)
            self._live.refuse(source, f"topic {topic}: {error}")
            return
        self._listeners[topic] = Listener(self._node, message_type, topic, callback, _DEPTH)
        if kind != "label_info":
            self._live.expect([source], _FIRST_CLOUD_SECONDS)

    def _handler(self, kind: str, room: str | None) -> tuple[type, Callable[[Any], None]]:
        if kind == "points":
            return PointCloud2, partial(self._reader.points, room)
        from gnl3d_ros.nodes import vision

        if kind == "detections":
            return vision.Detection3DArray, partial(self._reader.detections, room)
        return vision.LabelInfo, lambda info: self._reader.class_names(vision.class_names(info))

    def _on_index(self, index: RoomIndex) -> None:
        names = [DISK] if index.loading else index.names
        self._promised.update(names)
        self._live.expect(names)
        if index.error:
            self._live.refuse(DISK, index.error)
        elif not index.loading:
            self._live.forget(DISK)
