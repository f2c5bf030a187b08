"""`vision_msgs/Detection3DArray` messages as rooms of boxes, with no ROS import."""

import hashlib
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import ArrayLike
from scipy.spatial.transform import Rotation

from gnl3d_ros.io import frames
from gnl3d_ros.io.boxes import Boxes
from gnl3d_ros.io.options import DEFAULT_OPTIONS, MapOptions
from gnl3d_ros.scene import checks
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room


def room_from_detections(
    name: str, msg: Any, options: MapOptions = DEFAULT_OPTIONS, transform: ArrayLike | None = None
) -> Room:
    """One room from a message. `transform` (4x4) leads from the message's frame to the map's."""
    with checks.naming(name):
        checks.object_count(len(msg.detections))
        boxes = _boxes(msg.detections, options, transform)
    return boxes.room(name, options)


def rooms_from_detections(
    name: str, msg: Any, options: MapOptions = DEFAULT_OPTIONS, transform: ArrayLike | None = None
) -> list[Room]:
    """A room for each of the options' outlines, and one called `name` for any objects outside."""
    if not options.outlines:
        return [room_from_detections(name, msg, options, transform)]
    with checks.naming(name):
        boxes = _boxes(msg.detections, options, transform)
    return boxes.rooms(name, options)


def _boxes(detections: Sequence[Any], options: MapOptions, transform: ArrayLike | None) -> Boxes:
    matrix = np.eye(4) if transform is None else checks.metres("transform", transform, (4, 4))
    boxes = [detection.bbox for detection in detections]
    centers = _vectors("bbox.center.position", [box.center.position for box in boxes], "xyz")
    sizes = _vectors("bbox.size", [box.size for box in boxes], "xyz")
    turns = _vectors("bbox.center.orientation", [box.center.orientation for box in boxes], "xyzw")
    # Detectors of axis-aligned boxes often leave the quaternion at zero.
    turns[np.linalg.norm(turns, axis=1) < 1e-6] = [0, 0, 0, 1]
    rotations = Rotation.from_quat(turns).as_matrix() if boxes else np.empty((0, 3, 3))
    sizes, yaws = frames.upright_boxes(checks.sizes(sizes), matrix[:3, :3] @ rotations)
    labels = options.name_labels([_label(detection) for detection in detections])
    ids = np.array(_ids([detection.id.strip() for detection in detections]), np.int64)
    return Boxes(ids, labels, frames.move(centers, matrix), sizes, yaws)


def _vectors(field: str, vectors: Sequence[Any], axes: str) -> Floats:
    values = [[getattr(vector, axis) for axis in axes] for vector in vectors]
    return checks.metres(field, values, (-1, len(axes)))


def _label(detection: Any) -> str:
    hypotheses = [result.hypothesis for result in detection.results]
    return max(hypotheses, key=lambda one: one.score).class_id.strip() if hypotheses else ""


def _ids(texts: Sequence[str]) -> list[int]:
    """A number is kept, other text is hashed, and no id at all gives the place in the list."""
    ids = {row: _id(text) for row, text in enumerate(texts) if text}
    taken = set(ids.values())
    spare = (own for own in range(2 * len(texts)) if own not in taken)
    return [ids[row] if row in ids else next(spare) for row in range(len(texts))]


def _id(text: str) -> int:
    if text.isdecimal() and len(text) < 20 and int(text) < 2**63:
        return int(text)
    return int.from_bytes(hashlib.sha256(text.encode()).digest()[:8], "big") >> 1
