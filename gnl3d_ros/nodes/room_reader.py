"""From each kind of message that holds a room to an update of the live map."""

import time
from collections.abc import Callable, Mapping
from dataclasses import replace
from typing import Any

from sensor_msgs.msg import PointCloud2
from std_msgs.msg import Header

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io import detections, fields, pointcloud2, points
from gnl3d_ros.io.options import DEFAULT_OPTIONS
from gnl3d_ros.msg import RoomCloud
from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.frames import Frames
from gnl3d_ros.nodes.live_map import BUILDING, LiveMap, Update
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.settings import GroundingSettings
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room


class RoomReader:
    """Its methods only put a message in line; the map's thread does the reading."""

    def __init__(
        self, live: LiveMap, frames: Frames, parameters: Parameters[GroundingSettings]
    ) -> None:
        self._live, self._frames, self._parameters = live, frames, parameters
        self._configured = self._options = parameters.now.map_options()
        self._awaiting_names: dict[str, Update] = {}

    def room_cloud(self, message: RoomCloud) -> None:
        def build(transform: Floats | None) -> list[Room]:
            with checks.naming(message.name):
                array, labels = pointcloud2.decode(message.cloud), pointcloud2.labels_of(message)
            # The map publisher has applied the options already.
            options = DEFAULT_OPTIONS if message.from_disk else self._options
            return [points.room_from_fields(message.name, array, options, labels, transform)]

        classes = not message.labels and self._has_classes(message.cloud)
        self._submit(message.name, message.cloud.header, build, classes, message.from_disk)

    def points(self, room: str | None, cloud: PointCloud2) -> None:
        """The cloud of one room or, with None, of the building."""

        def build(transform: Floats | None) -> list[Room]:
            with checks.naming(room or BUILDING):
                array = pointcloud2.decode(cloud)
            if room is None:
                return points.rooms_from_fields(BUILDING, array, self._options, None, transform)
            return [points.room_from_fields(room, array, self._options, None, transform)]

        self._submit(room or BUILDING, cloud.header, build, self._has_classes(cloud))

    def detections(self, room: str | None, message: Any) -> None:
        """The `Detection3DArray` of one room or, with None, of the building."""

        def build(transform: Floats | None) -> list[Room]:
            if room is None:
                return detections.rooms_from_detections(BUILDING, message, self._options, transform)
            return [detections.room_from_detections(room, message, self._options, transform)]

        self._submit(room or BUILDING, message.header, build, classes=True)

    def class_names(self, names: Mapping[int, str]) -> None:
        """Names of class ids, which give way to those of the parameters."""
        merged = {**names, **self._configured.classes}
        if merged == self._options.classes:
            return
        self._options = replace(self._configured, class_names=merged, label_file=None)
        while self._awaiting_names:
            self._live.submit(self._awaiting_names.popitem()[1])

    def release(self) -> None:
        """Stop keeping the clouds of rooms that were refused or removed."""
        kept = self._awaiting_names.items()
        self._awaiting_names = {name: update for name, update in kept if self._live.holds(name)}

    def _has_classes(self, cloud: PointCloud2) -> bool:
        layout = PointCloud2(fields=cloud.fields, point_step=cloud.point_step)
        try:
            array = pointcloud2.decode(layout)
            return fields.find(array, fields.CLASS, self._options.label_field) is not None
        except RoomError:
            return False  # the map's thread reports it

    def _submit(
        self,
        source: str,
        header: Header,
        build: Callable[[Floats | None], list[Room]],
        classes: bool,
        from_disk: bool = False,
    ) -> None:
        deadline = time.monotonic() + self._parameters.now.transform_timeout

        def transform_and_build() -> list[Room]:
            try:
                transform = self._frames.to_map(header, wait=deadline - time.monotonic())
            except LookupError as error:
                raise RoomError(f"room {source!r}: {error}") from None
            return build(transform)

        update = Update(source, transform_and_build, messages.seconds_of(header.stamp), from_disk)
        self._live.submit(update)
        # A cloud can overtake the names of its classes, and may never be sent again.
        if classes and not self._options.classes:
            self._awaiting_names[source] = update
        elif not from_disk:
            self._awaiting_names.pop(source, None)
