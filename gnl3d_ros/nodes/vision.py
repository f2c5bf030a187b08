"""All use of `vision_msgs`, which is optional: import this module only where that may fail."""

from vision_msgs.msg import Detection3D, Detection3DArray, LabelInfo, ObjectHypothesisWithPose

from gnl3d_ros.msg import GroundingResult

__all__ = ["Detection3DArray", "LabelInfo", "class_names", "detections_message"]


def class_names(info: LabelInfo) -> dict[int, str]:
    return {each.class_id: each.class_name for each in info.class_map}


def detections_message(result: GroundingResult) -> Detection3DArray:
    """The targets, best first. Each id is `<room>/<instance id>`."""
    detections = []
    for target in result.targets:
        guess = ObjectHypothesisWithPose()
        guess.hypothesis.class_id, guess.hypothesis.score = target.label, target.score
        guess.pose.pose = target.pose
        detection = Detection3D(
            header=result.header, results=[guess], id=f"{target.room}/{target.instance_id}"
        )
        detection.bbox.center, detection.bbox.size = target.pose, target.size
        detections.append(detection)
    return Detection3DArray(header=result.header, detections=detections)
