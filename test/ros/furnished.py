"""Small rooms for the nodes' tests, and short ways to send and ask."""

from dataclasses import dataclass, replace

import numpy as np
from builtin_interfaces.msg import Time
from diagnostic_msgs.msg import DiagnosticArray
from rcl_interfaces.srv import SetParameters
from rclpy.parameter import Parameter
from sensor_msgs.msg import PointCloud2, PointField
from std_msgs.msg import Header

from gnl3d_ros.msg import RoomCloud
from gnl3d_ros.nodes.harness import wait_for
from gnl3d_ros.srv import Ground


@dataclass(frozen=True)
class Thing:
    id: int
    label: str
    center: tuple[float, float, float]
    size: tuple[float, float, float]

    def moved(self, x, y=0.0, z=0.0):
        return replace(self, center=tuple(np.add(self.center, (x, y, z))))


FLOOR = Thing(0, "floor", (0.0, 0.0, -0.01), (6.0, 6.0, 0.02))
DESK = Thing(1, "desk", (1.5, 2.0, 0.37), (1.4, 0.7, 0.74))
MONITOR = Thing(2, "monitor", (1.5, 2.1, 0.95), (0.55, 0.15, 0.42))
CHAIR = Thing(3, "chair", (-1.0, 0.0, 0.45), (0.5, 0.5, 0.9))
BED = Thing(4, "bed", (1.0, -1.0, 0.3), (2.0, 1.5, 0.6))
OFFICE = (FLOOR, DESK, MONITOR, CHAIR)
BEDROOM = (FLOOR, BED)
CLASSES = {thing.id: thing.label for thing in (*OFFICE, BED)}


def header(stamp=0.0, frame="map"):
    return Header(stamp=Time(sec=int(stamp), nanosec=int(stamp % 1 * 1e9)), frame_id=frame)


def cloud(things, stamp=0.0, frame="map", points=4000, ids=("instance",)):
    """Points that fill each thing's box, with its id in each field of `ids`."""
    each = points // len(things)
    spread = np.random.default_rng(0).uniform(-0.5, 0.5, (each, 3))
    rows = np.zeros(each * len(things), [("xyz", "<f4", 3), ("ids", "<i4", (len(ids),))])
    rows["xyz"] = np.concatenate([thing.center + spread * thing.size for thing in things])
    rows["ids"] = np.repeat([thing.id for thing in things], each)[:, None]
    kinds = dict.fromkeys("xyz", PointField.FLOAT32) | dict.fromkeys(ids, PointField.INT32)
    message = PointCloud2(
        header=header(stamp, frame),
        height=1,
        width=len(rows),
        fields=[
            PointField(name=name, offset=4 * number, datatype=kind, count=1)
            for number, (name, kind) in enumerate(kinds.items())
        ],
        point_step=rows.itemsize,
        row_step=rows.nbytes,
    )
    message.data.frombytes(rows.tobytes())
    return message


def room(name, things=OFFICE, **options):
    return RoomCloud(
        name=name,
        cloud=cloud(things, **options),
        instance_ids=[thing.id for thing in things],
        labels=[thing.label for thing in things],
    )


def send(probe, *rooms):
    """Publish rooms, wait until they are in the map, and return the publisher."""
    publisher = probe.publisher(RoomCloud, "rooms")
    for message in rooms:
        publisher.publish(message)
    probe.wait_for_rooms([message.name for message in rooms])
    return publisher


def ground(probe, text, rooms=()):
    return probe.call(Ground, "grounding/ground", query=text, rooms=list(rooms)).result


def found(result):
    return {(target.room, target.instance_id) for target in result.targets}


def xyz(pose):
    return pose.position.x, pose.position.y, pose.position.z


def object_counts(probe):
    listed = probe.rooms()
    return dict(zip(listed.names, listed.object_counts, strict=True))


def set_parameter(probe, name, value):
    parameters = [Parameter(name, value=value).to_parameter_msg()]
    return probe.call(
        SetParameters, "grounding_node/set_parameters", parameters=parameters
    ).results[0]


def diagnostics(probe, refusal=""):
    """The values of the first new diagnostics whose last refusal holds the text `refusal`."""
    heard = probe.record(DiagnosticArray, "diagnostics")

    def matching():
        reports = ({pair.key: pair.value for pair in each.status[0].values} for each in heard)
        return next((values for values in reports if refusal in values["last_refusal"]), None)

    return wait_for(matching, f"diagnostics with the refusal {refusal!r}")
