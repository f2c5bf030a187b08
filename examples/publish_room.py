"""Publish one segmented room, as your own segmenter would. It needs no message of gnl3d_ros.

Start the grounding node with the names of the classes, run this file, and ask:

    ros2 run gnl3d_ros grounding_node --ros-args -p "class_names:=[floor, desk, monitor, chair]"
    python3 examples/publish_room.py
    gnl3d ask "the monitor on the desk"
"""

import contextlib

import numpy as np
import rclpy
from rclpy.executors import ExternalShutdownException
from rclpy.qos import DurabilityPolicy, QoSProfile
from sensor_msgs.msg import PointCloud2, PointField
from sensor_msgs_py import point_cloud2
from std_msgs.msg import Header

FIELDS = [
    PointField(name="x", offset=0, datatype=PointField.FLOAT32, count=1),
    PointField(name="y", offset=4, datatype=PointField.FLOAT32, count=1),
    PointField(name="z", offset=8, datatype=PointField.FLOAT32, count=1),
    PointField(name="rgb", offset=12, datatype=PointField.UINT32, count=1),
    PointField(name="instance", offset=16, datatype=PointField.INT32, count=1),
    PointField(name="label", offset=20, datatype=PointField.INT32, count=1),
]
# Instance id, class id, colour, centre and size.
OBJECTS = [
    (0, 0, 0x807870, (0.0, 0.0, 0.0), (5.0, 4.0, 0.02)),
    (1, 1, 0xA07040, (1.0, 1.2, 0.37), (1.4, 0.7, 0.74)),
    (2, 2, 0x202020, (1.0, 1.3, 0.95), (0.55, 0.15, 0.42)),
    (3, 3, 0x3050B0, (0.9, 0.4, 0.45), (0.5, 0.5, 0.9)),
]


def segment():
    """Stands for your segmenter: one row for each point of the whole room so far."""
    random = np.random.default_rng(0)
    return [
        (*point, rgb, instance, label)
        for instance, label, rgb, center, size in OBJECTS
        for point in center + size * random.uniform(-0.5, 0.5, (2000, 3))
    ]


def main():
    rclpy.init()
    node = rclpy.create_node("segmenter")
    # Latched, so that a grounding node that starts later still gets the room.
    latched = QoSProfile(depth=1, durability=DurabilityPolicy.TRANSIENT_LOCAL)
    publisher = node.create_publisher(PointCloud2, "rooms/office/points", latched)
    header = Header(frame_id="map", stamp=node.get_clock().now().to_msg())
    publisher.publish(point_cloud2.create_cloud(header, FIELDS, segment()))
    with contextlib.suppress(KeyboardInterrupt, ExternalShutdownException):
        rclpy.spin(node)


if __name__ == "__main__":
    main()
