"""Transforms into the map frame. Without tf2_ros, only that frame is known."""

from typing import Any

import numpy as np
from rclpy.clock import JumpThreshold
from rclpy.duration import Duration
from rclpy.node import Node
from rclpy.time import Time
from std_msgs.msg import Header

from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.qos import BEST_EFFORT, LATCHED
from gnl3d_ros.scene.geometry import Floats

try:
    import tf2_ros
    from tf2_msgs.msg import TFMessage
except ImportError:
    tf2_ros = None

_CACHE_SECONDS = 120  # a cloud may wait in line that long and still find its transform
_DEPTH = 100


class Frames:
    """Listens to `tf` and `tf_static` in the node's namespace."""

    def __init__(self, node: Node, map_frame: str) -> None:
        self.map_frame = map_frame
        self._buffer: Any = None
        if tf2_ros is None:
            return
        self._buffer = buffer = tf2_ros.Buffer(cache_time=Duration(seconds=_CACHE_SECONDS))
        # TransformListener would take /tf whatever the namespace, so two robots would cross.
        for topic, offer, store in (
            ("tf", BEST_EFFORT, buffer.set_transform),
            ("tf_static", LATCHED, buffer.set_transform_static),
        ):
            node.create_subscription(TFMessage, topic, _storing(store), offer.profile(_DEPTH))
        back = JumpThreshold(min_forward=None, min_backward=Duration(seconds=-1))
        self._on_jump = node.get_clock().create_jump_callback(
            back, post_callback=lambda _: buffer.clear()
        )

    def to_map(self, header: Header, wait: float = 0.0) -> Floats | None:
        """The 4 x 4 transform at the header's stamp, or None if it is in the map's frame already.

        Raises `LookupError` if there is none within `wait` seconds.
        """
        frame = header.frame_id.removeprefix("/")
        if frame == self.map_frame:
            return None
        problem = f"no transform from frame {frame!r} to {self.map_frame!r}"
        if not frame:
            raise LookupError(
                f"header.frame_id is empty; set it, to {self.map_frame!r} if that fits"
            )
        if self._buffer is None:
            raise LookupError(f"{problem}: tf2_ros is not installed")
        try:
            found = self._buffer.lookup_transform(
                self.map_frame, frame, Time.from_msg(header.stamp), Duration(seconds=max(wait, 0))
            ).transform
        except (tf2_ros.TransformException, ValueError) as error:
            raise LookupError(f"{problem}: {error}") from error
        return messages.matrix_of(found.translation, found.rotation)

    def position(self, frame: str) -> list[float] | None:
        """Where `frame` last was in the map, if that is known."""
        try:
            transform = self.to_map(Header(frame_id=frame))
        except LookupError:
            return None
        return (np.eye(4) if transform is None else transform)[:3, 3].tolist()


def _storing(store: Any) -> Any:
    def callback(message: Any) -> None:
        for transform in message.transforms:
            store(transform, "gnl3d_ros")

    return callback
