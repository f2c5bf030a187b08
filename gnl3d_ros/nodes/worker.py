"""A thread for slow work, so that the executor keeps hearing messages."""

import concurrent.futures
import contextlib
import traceback
from collections.abc import Callable, Iterator
from typing import Any

from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.node import Node
from rclpy.task import Future

from gnl3d_ros.nodes.run import every


class Worker:
    """Runs jobs one at a time, in the order given."""

    def __init__(self, node: Node) -> None:
        self._node = node
        self._pool = concurrent.futures.ThreadPoolExecutor(max_workers=1)

    def submit(self, job: Callable[..., Any], *arguments: Any) -> concurrent.futures.Future:
        """Put `job` in line. What it raises is logged."""
        return self._pool.submit(self._logged, job, *arguments)

    def between_jobs(self, steps: Iterator[None]) -> None:
        """Run through `steps`, going to the back of the line after each."""

        def step() -> None:
            if next(steps, StopIteration) is not StopIteration:
                with contextlib.suppress(RuntimeError):  # the worker has been closed
                    self.submit(step)

        self.submit(step)

    def every(self, seconds: float, job: Callable[[], object]) -> None:
        """Run `job` regularly, skipping a turn while the last one is unfinished."""
        last = self.submit(lambda: None)

        def start() -> None:
            nonlocal last
            if last.done():
                last = self.submit(job)

        every(self._node, seconds, start)

    def serve(self, kind: type, name: str, respond: Callable[[Any], Any]) -> None:
        """Offer a service whose responses come from `respond(request)` on this thread."""

        async def callback(request: Any, empty: Any) -> Any:
            executor = self._node.executor
            response = Future(executor=executor)

            def finish(job: concurrent.futures.Future) -> None:
                response.set_result(empty if job.cancelled() else job.result() or empty)
                executor.wake()

            self.submit(respond, request).add_done_callback(finish)
            return await response

        self._node.create_service(kind, name, callback, callback_group=ReentrantCallbackGroup())

    def close(self) -> None:
        """Finish the job in hand and drop those in line."""
        self._pool.shutdown(cancel_futures=True)

    def _logged(self, job: Callable[..., Any], *arguments: Any) -> Any:
        try:
            return job(*arguments)
        except Exception:
            self._node.get_logger().error(traceback.format_exc())
            return None
