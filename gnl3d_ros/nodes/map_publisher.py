"""Publishes a map on disk, latched, so that a grounding node gets it whenever it starts."""

from rclpy.node import Node
from std_msgs.msg import Header

from gnl3d_ros.errors import RoomError
from gnl3d_ros.io.maps import load_map
from gnl3d_ros.msg import RoomCloud, RoomIndex
from gnl3d_ros.nodes.clouds import room_message
from gnl3d_ros.nodes.parameters import Parameters
from gnl3d_ros.nodes.qos import LATCHED
from gnl3d_ros.nodes.run import run
from gnl3d_ros.nodes.settings import PublisherSettings


class MapPublisher(Node):
    """Publishes every room on `rooms`, and their names or the failure on `room_index`."""

    def __init__(self) -> None:
        super().__init__("map_publisher")
        settings = Parameters(self, PublisherSettings).now
        if not settings.map:
            raise ValueError("give the map to publish: --ros-args -p map:=PATH")
        index = self.create_publisher(RoomIndex, "room_index", LATCHED.profile(1))
        index.publish(RoomIndex(loading=True))
        try:
            rooms = load_map(settings.map, settings.map_options())
        except RoomError as error:  # the node stays up, so that answers can name this cause
            index.publish(RoomIndex(error=str(error)))
            self.get_logger().error(str(error))
            return
        index.publish(RoomIndex(names=[room.name for room in rooms]))
        # A latched topic keeps its last `depth` messages, so it needs one place for each room.
        publisher = self.create_publisher(RoomCloud, "rooms", LATCHED.profile(max(len(rooms), 1)))
        header = Header(frame_id=settings.map_frame)
        for room in rooms:
            publisher.publish(room_message(room, header, from_disk=True))
        self.get_logger().info(f"Published {len(rooms)} rooms from {settings.map}")


def main() -> None:
    run(MapPublisher)


if __name__ == "__main__":
    main()
