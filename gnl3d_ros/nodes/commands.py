"""A topic of commands, heard on a thread of its own.

rclpy's executor gathers all of a node's entities again for each message, which a query would
wait for. This thread waits on one subscription, with the calls that `wait_for_message` uses.
"""

import threading
import time
import traceback
from collections.abc import Callable
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.impl.implementation_singleton import rclpy_implementation
from rclpy.node import Node

from gnl3d_ros.nodes.qos import BEST_EFFORT, DISCOVERY_SECONDS, VOLATILE, Topic


class _NotForTheExecutor(ReentrantCallbackGroup):
    def can_execute(self, entity: object) -> bool:
        return False


class Commands(Topic):
    """One volatile subscription, so that nothing said in the past is acted on.

    It is reliable except while a best-effort publisher is there.
    """

    def __init__(
        self, node: Node, kind: type, name: str, callback: Callable[[Any], None], depth: int
    ) -> None:
        super().__init__(node, kind, name, depth)
        self._callback, self._group, self._offer = callback, _NotForTheExecutor(), VOLATILE
        self._subscription = self._subscribe(self._offer, callback, group=self._group)
        self._wait_set = rclpy_implementation.WaitSet(1, 1, 0, 0, 0, 0, node.context.handle)
        self._wake = node.create_guard_condition(lambda: None, self._group)
        self._closed = False
        self._thread = threading.Thread(target=self._listen, daemon=True)
        self._thread.start()

    def close(self) -> None:
        """Hear no more."""
        self._closed = True
        self._wake.trigger()
        self._thread.join()

    def _listen(self) -> None:
        due = 0.0
        while not self._closed:
            try:
                if (now := time.monotonic()) >= due:
                    due = now + DISCOVERY_SECONDS
                    self._follow_publishers()
                self._hear(due - now)
            except Exception:  # one message, however bad, must not leave the node deaf
                self._node.get_logger().error(traceback.format_exc())

    def _hear(self, seconds: float) -> None:
        handle = self._subscription.handle
        self._wait_set.clear_entities()
        self._wait_set.add_subscription(handle)
        self._wait_set.add_guard_condition(self._wake.handle)
        self._wait_set.wait(int(seconds * 1e9))
        if (taken := handle.take_message(self._kind, False)) is not None:
            self._callback(taken[0])

    def _follow_publishers(self) -> None:
        offer = VOLATILE if all(each.reliable for each in self._offers()) else BEST_EFFORT
        if offer != self._offer:
            self._node.destroy_subscription(self._subscription)
            self._offer = offer
            self._subscription = self._subscribe(offer, self._callback, group=self._group)
