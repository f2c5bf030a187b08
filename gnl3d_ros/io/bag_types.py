"""Message layouts for bags that carry none, as Humble's sqlite3 bags do not."""

from typing import Any

ROOM_CLOUD = "gnl3d_ros/msg/RoomCloud"
POINTS = "sensor_msgs/msg/PointCloud2"
DETECTIONS = "vision_msgs/msg/Detection3DArray"
LABEL_INFO = "vision_msgs/msg/LabelInfo"
TRANSFORMS = "tf2_msgs/msg/TFMessage"

_FIELDS = {
    ROOM_CLOUD: (
        "string name, sensor_msgs/PointCloud2 cloud, int64[] instance_ids, string[] labels, "
        "bool from_disk"
    ),
    DETECTIONS: "std_msgs/Header header, Detection3D[] detections",
    "vision_msgs/msg/Detection3D": (
        "std_msgs/Header header, ObjectHypothesisWithPose[] results, BoundingBox3D bbox, string id"
    ),
    "vision_msgs/msg/ObjectHypothesisWithPose": (
        "ObjectHypothesis hypothesis, geometry_msgs/PoseWithCovariance pose"
    ),
    "vision_msgs/msg/ObjectHypothesis": "string class_id, float64 score",
    "vision_msgs/msg/BoundingBox3D": "geometry_msgs/Pose center, geometry_msgs/Vector3 size",
    LABEL_INFO: "std_msgs/Header header, VisionClass[] class_map, float32 threshold",
    "vision_msgs/msg/VisionClass": "uint16 class_id, string class_name",
}


def typestore() -> Any:
    """A `rosbags` type store with Humble's standard messages and those above."""
    from rosbags.typesys import Stores, get_types_from_msg, get_typestore

    store = get_typestore(Stores.ROS2_HUMBLE)
    for name, fields in _FIELDS.items():
        store.register(get_types_from_msg(fields.replace(", ", "\n"), name))
    return store
