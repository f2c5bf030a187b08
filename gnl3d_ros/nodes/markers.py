"""What RViz draws of an answer: each target's box with its label and score, and the goal."""

from geometry_msgs.msg import Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from gnl3d_ros.msg import GroundingResult, Target

_LEAST_SIDE = 0.02  # RViz refuses a scale of zero
_TEXT_HEIGHT = 0.22
_TEXT_SCALE = Vector3(x=_TEXT_HEIGHT / 2, y=_TEXT_HEIGHT, z=_TEXT_HEIGHT)  # x: a space in rviz2
_GOAL_SCALE = Vector3(x=0.5, y=0.12, z=0.12)
_TARGET = ColorRGBA(r=0.1, g=0.9, b=0.3, a=0.5)
_CHOSEN = ColorRGBA(r=1.0, g=0.55, b=0.0, a=0.6)
_GOAL = ColorRGBA(r=1.0, g=0.55, b=0.0, a=1.0)
_TEXT = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)
_KEPT = 1000  # targets


class AnswerMarkers:
    """Fills in the same messages for each answer, since a new marker is a dozen new objects."""

    def __init__(self) -> None:
        self._clear = Marker(ns="clear", action=Marker.DELETEALL)
        self._goal = Marker(ns="goal", type=Marker.ARROW, scale=_GOAL_SCALE, color=_GOAL)
        self._pairs: list[tuple[Marker, Marker]] = []

    def draw(self, result: GroundingResult) -> MarkerArray:
        """Markers that replace those of the answer before. They hold until the next call."""
        self._pairs += map(_box_and_label, range(len(self._pairs), len(result.targets)))
        markers = [self._clear]
        for target, (box, label) in zip(result.targets, self._pairs, strict=False):
            _show(target, box, label, chosen=result.has_goal and target == result.goal_target)
            markers += box, label
        del self._pairs[_KEPT:]
        if result.has_goal:
            self._goal.pose = result.goal.pose
            markers.append(self._goal)
        for marker in markers:
            marker.header = result.header
        return MarkerArray(markers=markers)


def _box_and_label(number: int) -> tuple[Marker, Marker]:
    return (
        Marker(ns="boxes", id=number, type=Marker.CUBE),
        Marker(
            ns="labels", id=number, type=Marker.TEXT_VIEW_FACING, scale=_TEXT_SCALE, color=_TEXT
        ),
    )


def _show(target: Target, box: Marker, label: Marker, chosen: bool) -> None:
    size, scale = target.size, box.scale
    scale.x, scale.y, scale.z = (max(side, _LEAST_SIDE) for side in (size.x, size.y, size.z))
    box.pose, box.color = target.pose, _CHOSEN if chosen else _TARGET
    center, above = target.pose.position, label.pose.position
    above.x, above.y, above.z = center.x, center.y, center.z + scale.z / 2 + _TEXT_HEIGHT
    label.text = f"{target.label or f'#{target.instance_id}'} {target.score:.2f}"
