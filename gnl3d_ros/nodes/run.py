"""The life of a node's process: start, spin, and a clean end on Ctrl-C or SIGTERM."""

import gc
import signal
import sys
import traceback
import warnings
from collections.abc import Callable

import rclpy
import rclpy.logging
from rclpy.clock import Clock, ClockType
from rclpy.executors import SingleThreadedExecutor
from rclpy.node import Node
from rclpy.signals import SignalHandlerOptions

_SIGNAL_CHECK_SECONDS = 0.25


def run(make_node: Callable[[], Node]) -> None:
    """Spin the node until a signal comes. A `ValueError` while making it ends the process."""
    # rclpy's own handlers would end the context under threads that still publish.
    signals: list[int] = []
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda received, _: signals.append(received))
    rclpy.init(signal_handler_options=SignalHandlerOptions.NO)
    log = rclpy.logging.get_logger("gnl3d_ros")
    warnings.showwarning = lambda message, *_, **__: log.warning(str(message))
    try:
        node = make_node()
    except ValueError as error:
        rclpy.shutdown()
        sys.exit(str(error))
    gc.freeze()  # or a query would now and then wait for a walk over all that torch has imported
    executor = SingleThreadedExecutor()
    executor.add_node(node)
    every(node, _SIGNAL_CHECK_SECONDS, lambda: None)  # a timeout would make a timer for each wait
    while not signals:
        try:
            executor.spin_once()
        except Exception:  # one message, however bad, must not cost the map
            node.get_logger().error(traceback.format_exc())
    node.destroy_node()
    rclpy.shutdown()


def every(node: Node, seconds: float, callback: Callable[[], object]) -> None:
    """Start a timer that runs even while simulated time stands still."""
    node.create_timer(seconds, callback, clock=Clock(clock_type=ClockType.STEADY_TIME))
