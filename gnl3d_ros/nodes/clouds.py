"""Rooms as `RoomCloud` and `PointCloud2` messages."""

from array import array
from dataclasses import asdict

from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from gnl3d_ros.io import pointcloud2
from gnl3d_ros.msg import RoomCloud
from gnl3d_ros.scene.room import Room


def cloud_message(buffer: pointcloud2.Buffer, header: Header) -> PointCloud2:
    return PointCloud2(
        header=header,
        height=buffer.height,
        width=buffer.width,
        fields=[PointField(**asdict(field)) for field in buffer.fields],
        is_bigendian=buffer.is_bigendian,
        point_step=buffer.point_step,
        row_step=buffer.row_step,
        data=array("B", buffer.data),  # given bytes, rclpy would check each one in Python
        is_dense=buffer.is_dense,
    )


def room_message(room: Room, header: Header, from_disk: bool = False) -> RoomCloud:
    """The message from which the grounding node builds `room` again."""
    return RoomCloud(
        name=room.name,
        cloud=cloud_message(pointcloud2.encode(room), header),
        instance_ids=room.ids.tolist(),
        labels=list(room.labels),
        from_disk=from_disk,
    )
