"""Nodes in processes of their own, and a probe that talks to them: for demos, tests, benchmarks."""

import json
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Callable, Collection
from pathlib import Path
from typing import Any, TypeVar

import rclpy
from rclpy.context import Context
from rclpy.executors import SingleThreadedExecutor
from rclpy.publisher import Publisher
from std_msgs.msg import String

from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.qos import VOLATILE, Offer
from gnl3d_ros.srv import ListRooms

PATIENCE_SECONDS = 120.0
_DEPTH = 1000
Value = TypeVar("Value")


def wait_for(condition: Callable[[], Value | None], what: str, period: float = 0.02) -> Value:
    """The first true value of `condition`. Raises `TimeoutError` if there is none for long."""
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"waited {PATIENCE_SECONDS:g} s for {what}")
        time.sleep(period)
    return value


class NodeProcess:
    """`gnl3d_ros.nodes.<module>`, running until the `with` block ends."""

    def __init__(self, module: str, namespace: str = "/", **parameters: Any) -> None:
        self._folder = tempfile.TemporaryDirectory()
        self._log, settings = (Path(self._folder.name) / name for name in ("log", "params.yaml"))
        values = {"use_sim_time": False, **parameters}  # ROS cannot read an empty mapping
        settings.write_text(json.dumps({"/**": {"ros__parameters": values}}, ensure_ascii=False))
        command = [sys.executable, "-m", f"gnl3d_ros.nodes.{module}", "--ros-args"]
        command += ["-r", f"__ns:={namespace}", "--params-file", str(settings)]
        with self._log.open("wb") as log:
            self.process = subprocess.Popen(command, stdout=log, stderr=subprocess.STDOUT)

    def __enter__(self) -> "NodeProcess":
        return self

    def __exit__(self, failure: type | None, *_: object) -> None:
        self.stop()
        if failure:
            print(self.log, file=sys.stderr)
        self._folder.cleanup()

    @property
    def log(self) -> str:
        """All that the node has printed."""
        return self._log.read_text(errors="replace")

    def stop(self, how: signal.Signals = signal.SIGINT) -> int:
        """Signal the node and return its exit status."""
        self.process.send_signal(how)
        try:
            return self.process.wait(PATIENCE_SECONDS)
        finally:
            self.process.kill()


class Probe:
    """A node in a namespace, spinning on its own thread until the `with` block ends."""

    def __init__(self, namespace: str = "/") -> None:
        self._context = Context()
        rclpy.init(args=[], context=self._context)
        self.node = rclpy.create_node("probe", namespace=namespace, context=self._context)
        self._clients: dict[str, Any] = {}
        self.results: list[GroundingResult] = []
        self.on_result: Callable[[GroundingResult], None] = self.results.append
        self.node.create_subscription(
            GroundingResult,
            "grounding/result",
            lambda result: self.on_result(result),
            VOLATILE.profile(_DEPTH),
        )
        self.queries = self.node.create_publisher(String, "query", _DEPTH)
        self._executor = SingleThreadedExecutor(context=self._context)
        self._executor.add_node(self.node)
        self._spinning = True
        self._thread = threading.Thread(target=self._spin, daemon=True)
        self._thread.start()

    def __enter__(self) -> "Probe":
        return self

    def __exit__(self, *_: object) -> None:
        self._spinning = False
        self._executor.wake()
        self._thread.join()
        self.node.destroy_node()
        rclpy.shutdown(context=self._context)

    def record(self, kind: type, topic: str, offer: Offer = VOLATILE) -> list[Any]:
        """A list that grows with each message on `topic`."""
        heard: list[Any] = []
        self.node.create_subscription(kind, topic, heard.append, offer.profile(_DEPTH))
        return heard

    def publisher(
        self, kind: type, topic: str, offer: Offer = VOLATILE, depth: int = 100
    ) -> Publisher:
        """A publisher, once somebody listens to it."""
        publisher = self.node.create_publisher(kind, topic, offer.profile(depth))
        wait_for(publisher.get_subscription_count, f"a subscriber to {topic}")
        return publisher

    def call(self, kind: Any, service: str, **fields: Any) -> Any:
        """A service's response."""
        if service not in self._clients:
            self._clients[service] = self.node.create_client(kind, service)
        wait_for(self._clients[service].service_is_ready, f"the service {service}")
        future = self._clients[service].call_async(kind.Request(**fields))
        wait_for(future.done, f"a response from {service}", period=0.002)
        return future.result()

    def rooms(self) -> ListRooms.Response:
        """What the grounding node's map holds and waits for."""
        return self.call(ListRooms, "grounding/list_rooms")

    def wait_for_rooms(self, names: Collection[str]) -> None:
        """Wait until the map holds these rooms and waits for no other."""

        def complete() -> bool:
            listed = self.rooms()
            return {*names} <= {*listed.names} and not listed.pending

        wait_for(complete, f"{len(names)} rooms", period=0.1)

    def query(self, text: str) -> GroundingResult:
        """Publish `text` on `query`, and return the result that it gets."""
        wait_for(self.queries.get_subscription_count, "a subscriber to query")
        before = len(self.results)
        self.queries.publish(String(data=text))
        return wait_for(
            lambda: next((each for each in self.results[before:] if each.query == text), None),
            f"the result of {text!r}",
            period=0.002,
        )

    def _spin(self) -> None:
        while self._spinning:
            self._executor.spin_once(0.1)
