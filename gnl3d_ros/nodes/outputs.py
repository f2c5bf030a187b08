"""The topics on which the answer to `query` goes out."""

import importlib.util

from geometry_msgs.msg import PoseArray, PoseStamped
from rclpy.node import Node
from visualization_msgs.msg import MarkerArray

from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.goal_gate import Request
from gnl3d_ros.nodes.markers import AnswerMarkers
from gnl3d_ros.nodes.qos import VOLATILE, latched_publisher


class Outputs:
    """The only publisher of goals."""

    def __init__(self, node: Node, navigate: bool) -> None:
        # Goals are never latched: a navigator that starts later must not get an old one.
        topics = ["grounding/goal_pose", *(["goal_pose"] if navigate else [])]
        self._goals = [node.create_publisher(PoseStamped, t, VOLATILE.profile(1)) for t in topics]
        views = [
            (PoseArray, "grounding/target_poses", _poses),
            (MarkerArray, "grounding/markers", AnswerMarkers().draw),
        ]
        if importlib.util.find_spec("vision_msgs"):
            from gnl3d_ros.nodes.vision import Detection3DArray, detections_message

            views.append((Detection3DArray, "grounding/detections", detections_message))
        self._views = [(latched_publisher(node, kind, topic), view) for kind, topic, view in views]
        self._result = latched_publisher(node, GroundingResult, "grounding/result")

    def publish(self, result: GroundingResult, request: Request) -> None:
        """Publish an answer, and its goal if the request may still send one."""
        if result.has_goal and request.refusal:
            result.message += f"; goal not sent: {request.refusal}"
        elif result.has_goal:
            request.spend()
            result.goal_sent = True
        self._result.publish(result)
        if result.goal_sent:
            for publisher in self._goals:
                publisher.publish(result.goal)
        for publisher, view in self._views:
            publisher.publish(view(result))


def _poses(result: GroundingResult) -> PoseArray:
    return PoseArray(header=result.header, poses=[target.pose for target in result.targets])
