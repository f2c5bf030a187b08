"""The rooms in a ROS 2 bag, through `rosbags`: the newest message about each."""

import re
import warnings
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import bag_types, detections, pointcloud2, points
from gnl3d_ros.io.bag_transforms import NoTransformError, Transforms, nanoseconds
from gnl3d_ros.io.options import DEFAULT_OPTIONS, MapOptions
from gnl3d_ros.io.text import MapWarning, needing
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room

_BUILDING = "building"
_TOPICS = {
    bag_types.ROOM_CLOUD: r"(?P<namespace>.*)/rooms",
    bag_types.POINTS: r"(?P<namespace>.*?)/(?:rooms/(?P<room>\w+)|building)/points",
    bag_types.DETECTIONS: r"(?P<namespace>.*?)/(?:rooms/(?P<room>\w+)|building)/detections",
}
# A recording can stop between a room's last cloud and its transform.
_KEPT = 3


@dataclass(frozen=True)
class _Message:
    """A message about one room or, where `room` is None, the building."""

    room: str | None
    kind: str
    content: Any

    @property
    def header(self) -> Any:
        return (self.content.cloud if self.kind == bag_types.ROOM_CLOUD else self.content).header

    @property
    def from_disk(self) -> bool:
        return getattr(self.content, "from_disk", False)

    def rank(self) -> tuple[bool, int]:
        return not self.from_disk, nanoseconds(self.header.stamp)

    def rooms(self, options: MapOptions, transform: Floats | None) -> list[Room]:
        name, cloud, labels = _BUILDING if self.room is None else self.room, self.content, None
        if self.kind == bag_types.DETECTIONS:
            if self.room is None:
                return detections.rooms_from_detections(name, self.content, options, transform)
            return [detections.room_from_detections(name, self.content, options, transform)]
        with checks.naming(name):
            if self.kind == bag_types.ROOM_CLOUD:
                cloud, labels = self.content.cloud, pointcloud2.labels_of(self.content)
            array = pointcloud2.decode(cloud)
        if self.room is None:
            return points.rooms_from_fields(name, array, options, labels, transform)
        # The map publisher has applied the options already.
        options = DEFAULT_OPTIONS if self.from_disk else options
        return [points.room_from_fields(name, array, options, labels, transform)]


def is_bag(folder: Path) -> bool:
    """Whether a folder is one that `ros2 bag record` wrote."""
    storage = (".db3", ".mcap", ".zstd")
    return (folder / "metadata.yaml").exists() and any(
        f.suffix in storage for f in folder.iterdir()
    )


def read_bag(path: Path, options: MapOptions) -> list[Room]:
    """The rooms as they stood at the end of a bag: its folder, or one `.db3` or `.mcap` file."""
    with needing("bags", "a ROS 2 bag"):
        from rosbags.highlevel import AnyReader

    try:
        with AnyReader([path], default_typestore=bag_types.typestore()) as reader:
            return _Bag(reader, options).rooms()
    except RoomError:
        raise
    except Exception as error:  # the errors of SQLite, zstd and lz4 share no narrower class
        raise RoomError(f"cannot read the bag: {error or type(error).__name__}") from error


class _Bag:
    def __init__(self, reader: Any, options: MapOptions) -> None:
        self._reader, self._options = reader, options
        self._matches = {
            connection.topic: match
            for connection in reader.connections
            if connection.msgtype in _TOPICS and connection.msgcount
            if (match := re.fullmatch(_TOPICS[connection.msgtype], connection.topic))
        }
        self._namespace = self._choose_namespace()

    def rooms(self) -> list[Room]:
        names = {
            int(one.class_id): one.class_name
            for _, _, info in self._read({f"{self._namespace}/label_info"}, bag_types.LABEL_INFO)
            for one in info.class_map
        }
        options = replace(self._options, class_names=names | dict(self._options.classes))
        placed = [self._place(messages) for messages in self._newest()]
        rooms = {
            room.name: room
            for message, transform in sorted(placed, key=lambda pair: pair[0].rank())
            for room in message.rooms(options, transform)
        }
        return [rooms[name] for name in sorted(rooms)]

    def _choose_namespace(self) -> str:
        found = sorted({match["namespace"] or "/" for match in self._matches.values()})
        if not found:
            topics = ", ".join(sorted({one.topic for one in self._reader.connections})[:20])
            raise RoomError(
                "the bag has no message on /rooms, /rooms/<name>/points, /building/points or their "
                f"detections; its topics are {topics or 'none'}"
            )
        chosen = self._options.bag_namespace
        wanted = [name for name in found if not chosen or name.strip("/") == chosen.strip("/")]
        if len(wanted) != 1:
            raise RoomError(
                f"the bag has rooms in the namespaces {', '.join(found)}: "
                "choose one with the bag_namespace option (--bag-namespace)"
            )
        return wanted[0].rstrip("/")

    def _newest(self) -> list[list[_Message]]:
        """The last few messages about each room, oldest first."""
        topics = {t for t, match in self._matches.items() if match["namespace"] == self._namespace}
        kept: dict[str | None, list[_Message]] = defaultdict(list)
        for topic, kind, content in self._read(topics, *_TOPICS):
            room = content.name if kind == bag_types.ROOM_CLOUD else self._matches[topic]["room"]
            messages = [*kept[room], _Message(room, kind, content)]
            kept[room] = sorted(messages, key=_Message.rank)[-_KEPT:]
            checks.room_count(len(kept))
        return list(kept.values())

    def _place(self, messages: list[_Message]) -> tuple[_Message, Floats | None]:
        """The newest of a room's messages that can be brought into the map frame, and how."""
        refusal = ""
        for message in reversed(messages):
            try:
                transform = self._to_map(message.header)
            except NoTransformError as error:
                refusal = refusal or f"room {message.room or _BUILDING!r}: {error}"
                continue
            if refusal:
                warnings.warn(f"{refusal}; an earlier message is used", MapWarning, stacklevel=1)
            return message, transform
        raise RoomError(refusal)

    def _to_map(self, header: Any) -> Floats | None:
        frame, map_frame = header.frame_id.removeprefix("/"), self._options.map_frame
        if frame == map_frame:
            return None
        return self._transforms.between(frame, map_frame, nanoseconds(header.stamp))

    @cached_property
    def _transforms(self) -> Transforms:
        # A robot with a tree of its own has frames named like every other robot's.
        own = {f"{self._namespace}/tf", f"{self._namespace}/tf_static"}
        prefix = self._namespace if any(c.topic in own for c in self._reader.connections) else ""

        def transforms(topic: str) -> Iterator[Any]:
            for _, _, message in self._read({f"{prefix}/{topic}"}, bag_types.TRANSFORMS):
                yield from message.transforms

        return Transforms(transforms("tf"), transforms("tf_static"))

    def _read(self, topics: set[str], *kinds: str) -> Iterator[tuple[str, str, Any]]:
        wanted = [c for c in self._reader.connections if c.topic in topics and c.msgtype in kinds]
        # rosbags takes no connections to mean all.
        for connection, _, data in self._reader.messages(wanted) if wanted else ():
            kind = connection.msgtype
            yield connection.topic, kind, self._reader.deserialize(data, kind)
