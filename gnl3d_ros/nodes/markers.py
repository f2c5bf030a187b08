"""What RViz draws of an answer: each target's box with its label and score, and the goal."""

from geometry_msgs.msg import Point, Pose, Vector3
from std_msgs.msg import ColorRGBA
from visualization_msgs.msg import Marker, MarkerArray

from gnl3d_ros.msg import GroundingResult

_LEAST_SIDE = 0.02  # RViz refuses a scale of zero
_TEXT_HEIGHT = 0.22
_TARGET = ColorRGBA(r=0.1, g=0.9, b=0.3, a=0.5)
_CHOSEN = ColorRGBA(r=1.0, g=0.55, b=0.0, a=0.6)
_GOAL = ColorRGBA(r=1.0, g=0.55, b=0.0, a=1.0)
_TEXT = ColorRGBA(r=1.0, g=1.0, b=1.0, a=1.0)


def answer_markers(result: GroundingResult) -> MarkerArray:
    """Markers that replace those of the answer before."""
    markers = [Marker(header=result.header, ns="clear", action=Marker.DELETEALL)]

    def add(ns: str, number: int, kind: int, **fields: object) -> None:
        markers.append(Marker(header=result.header, ns=ns, id=number, type=kind, **fields))

    for number, target in enumerate(result.targets):
        x, y, z = (max(side, _LEAST_SIDE) for side in (target.size.x, target.size.y, target.size.z))
        color = _CHOSEN if result.has_goal and target == result.goal_target else _TARGET
        add(
            "boxes",
            number,
            Marker.CUBE,
            pose=target.pose,
            scale=Vector3(x=x, y=y, z=z),
            color=color,
        )
        center = target.pose.position
        above = Pose(position=Point(x=center.x, y=center.y, z=center.z + z / 2 + _TEXT_HEIGHT))
        text = f"{target.label or f'#{target.instance_id}'} {target.score:.2f}"
        scale = Vector3(x=_TEXT_HEIGHT / 2, y=_TEXT_HEIGHT, z=_TEXT_HEIGHT)  # x: a space in rviz2
        add(
            "labels",
            number,
            Marker.TEXT_VIEW_FACING,
            pose=above,
            scale=scale,
            color=_TEXT,
            text=text,
        )
    if result.has_goal:
        scale = Vector3(x=0.5, y=0.12, z=0.12)
        add("goal", 0, Marker.ARROW, pose=result.goal.pose, scale=scale, color=_GOAL)
    return MarkerArray(markers=markers)
