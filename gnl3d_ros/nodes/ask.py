"""Ask a running grounding node, through its service."""

import os
from collections.abc import Sequence
from dataclasses import dataclass

import rclpy
from rclpy.context import Context
from rclpy.exceptions import InvalidNamespaceException
from rclpy.executors import SingleThreadedExecutor

from gnl3d_ros.nodes import messages
from gnl3d_ros.scene.result import Target
from gnl3d_ros.srv import Ground


@dataclass(frozen=True)
class Reply:
    """A `GroundingResult` in plain Python."""

    status: str
    """FOUND, NOT_FOUND, NO_MAP, MAP_INCOMPLETE, BAD_QUERY or ERROR."""
    message: str
    targets: list[Target]
    candidates: list[Target]
    goal: tuple[float, float, float, float] | None
    """x, y, z and yaw of where to stand."""
    ambiguous: bool


def ask(text: str, rooms: Sequence[str] = (), namespace: str = "", timeout: float = 10.0) -> Reply:
    """The node's answer, which never moves the robot. Raises `TimeoutError` if none comes."""
    context = Context()
    rclpy.init(args=[], context=context)
    try:
        name = f"gnl3d_ask_{os.getpid()}"
        node = rclpy.create_node(name, namespace=namespace, context=context, enable_rosout=False)
        client = node.create_client(Ground, "grounding/ground")
        service = node.resolve_service_name(client.srv_name)
        if not client.wait_for_service(timeout):
            raise TimeoutError(f"no grounding node offers {service} after {timeout:g} s")
        future = client.call_async(Ground.Request(query=text, rooms=list(rooms or ())))
        rclpy.spin_until_future_complete(
            node, future, SingleThreadedExecutor(context=context), timeout
        )
        if not future.done():
            raise TimeoutError(f"{service} did not answer within {timeout:g} s")
    except InvalidNamespaceException as error:
        raise ValueError(str(error)) from error
    finally:
        rclpy.shutdown(context=context)
    result = future.result().result
    place = result.goal.pose.position
    goal = (place.x, place.y, place.z, messages.yaw_of(result.goal.pose.orientation))
    return Reply(
        status=messages.STATUS_NAMES[result.status],
        message=result.message,
        targets=[messages.target_from(target) for target in result.targets],
        candidates=[messages.target_from(target) for target in result.candidates],
        goal=goal if result.has_goal else None,
        ambiguous=result.ambiguous,
    )
