"""The node's health, on `diagnostics` once a second, and its log of answers and refusals."""

import threading
import time
from collections import deque

import numpy as np
from diagnostic_msgs.msg import DiagnosticArray, DiagnosticStatus, KeyValue
from rclpy.node import Node

from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.messages import STATUS_NAMES

_RECENT_QUERIES = 100
_WARNING_SECONDS = 10.0  # after a refusal
_LOG_SECONDS = 10.0  # between two logs of the same refusal
_LOGGED_REFUSALS = 100
_LOGGED_LETTERS = 200  # of a query


class Diagnostics:
    """Counts queries and refusals, from any thread."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._publisher = node.create_publisher(DiagnosticArray, "diagnostics", 10)
        self._lock = threading.Lock()
        self._latencies: deque[float] = deque(maxlen=_RECENT_QUERIES)
        self._queries = self._refusals = 0
        self._last_refusal, self._refused_at = "", -np.inf
        self._logged_at: dict[str, float] = {}
        self._unlogged: deque[str] = deque()

    def answered(self, seconds: float) -> None:
        with self._lock:
            self._queries += 1
            self._latencies.append(seconds)

    def note(self, result: GroundingResult) -> None:
        """Keep an answer for `log`. Logging it now would hold up a reader on the same core."""
        query, status = result.query[:_LOGGED_LETTERS], STATUS_NAMES[result.status]
        self._unlogged.append(f"{query!r}: {status}: {result.message}")

    def log(self) -> None:
        """Log the answers that were noted. Call it regularly, from one thread."""
        for _ in range(len(self._unlogged)):
            self._node.get_logger().info(self._unlogged.popleft())

    def refused(self, reason: str) -> None:
        """Record and log why some input was not used."""
        now = time.monotonic()
        with self._lock:
            self._refusals += 1
            self._last_refusal, self._refused_at = reason, now
            if now - self._logged_at.get(reason, -np.inf) < _LOG_SECONDS:
                return
            if len(self._logged_at) >= _LOGGED_REFUSALS:
                self._logged_at.clear()
            self._logged_at[reason] = now
        self._node.get_logger().warning(f"Refused: {reason}")

    def publish(self, device: str, rooms: int, pending: int, error: str) -> None:
        """Publish the counts with the state of the map. `error` says why no query can work."""
        with self._lock:
            median, p95 = np.percentile(self._latencies or [0.0], [50, 95]) * 1000
            values = {
                "device": device,
                "rooms": rooms,
                "rooms_pending": pending,
                "queries": self._queries,
                "latency_median_ms": f"{median:.1f}",
                "latency_p95_ms": f"{p95:.1f}",
                "refusals": self._refusals,
                "last_refusal": self._last_refusal,
            }
            if error:
                level, message = DiagnosticStatus.ERROR, error
            elif time.monotonic() - self._refused_at < _WARNING_SECONDS:
                level, message = DiagnosticStatus.WARN, self._last_refusal
            elif not rooms:
                level, message = DiagnosticStatus.WARN, "the map has no rooms"
            else:
                level, message = DiagnosticStatus.OK, "ready"
        status = DiagnosticStatus(
            level=level,
            name=self._node.get_fully_qualified_name(),
            message=message,
            hardware_id=device,
            values=[KeyValue(key=key, value=str(value)) for key, value in values.items()],
        )
        array = DiagnosticArray(status=[status])
        array.header.stamp = self._node.get_clock().now().to_msg()
        self._publisher.publish(array)
