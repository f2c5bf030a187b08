"""The part of speed.py that talks to the real node."""

import threading
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import psutil
import torch
from std_msgs.msg import String
from timing import report

from gnl3d_ros import Grounder, Room
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.harness import PATIENCE_SECONDS, NodeProcess, Probe
from gnl3d_ros.srv import Ground

_IDLE_SECONDS = 10


def node(grounder: Grounder, texts: list[str], model: Path | None, loading: float) -> None:
    """Time a node with the rooms of `grounder` against that, and its start against `loading`."""
    rooms: list[Room] = list(grounder.rooms.values())
    settings = {"model": str(model or ""), "device": grounder.device}
    with TemporaryDirectory() as folder, Probe() as probe:
        save_map(rooms, folder)
        start = time.perf_counter()
        with (
            NodeProcess("grounding", **settings) as process,
            NodeProcess("map_publisher", map=folder),
        ):
            while probe.query(texts[0]).status != GroundingResult.FOUND:
                time.sleep(0.05)
            took = 1000 * (time.perf_counter() - start)
            print(
                f"node start to first answer: {took:.0f} ms, {took / loading:.2f} of its baseline"
            )
            probe.wait_for_rooms(grounder.rooms)
            time.sleep(2)
            _queries(probe, grounder, texts[1:])
            own = psutil.Process(process.process.pid)
            idle = own.cpu_percent(_IDLE_SECONDS)
            print(f"idle node: {idle:.1f}% of a core, {own.memory_info().rss / 2**30:.2f} GB")


def _queries(probe: Probe, grounder: Grounder, texts: list[str]) -> None:
    done, client = threading.Semaphore(0), probe.node.create_client(Ground, "grounding/ground")
    probe.on_result = lambda _: done.release()
    client.wait_for_service()

    def by_topic(text: str) -> None:
        probe.queries.publish(String(data=text))
        if not done.acquire(timeout=PATIENCE_SECONDS):
            raise TimeoutError(text)

    threads, count = torch.get_num_threads(), len(grounder.rooms)
    torch.set_num_threads(1)  # as the node has by default
    call = report(f"Python call on one thread, {count} rooms", grounder.ground, texts)
    torch.set_num_threads(threads)
    report("topic to result", by_topic, texts, call)
    report("service", lambda text: client.call(Ground.Request(query=text)), texts, call)
