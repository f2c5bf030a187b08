"""The part of speed.py that talks to the real node."""

import time
from collections.abc import Iterable
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

import psutil
from std_msgs.msg import String
from timing import Done, Turns, summary

from gnl3d_ros import Grounder
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.harness import PATIENCE_SECONDS, NodeProcess, Probe
from gnl3d_ros.srv import Ground

_IDLE_SECONDS = 5


def nodes(maps: Iterable[tuple[Grounder, list[str]]], model: Path | None, loading: float) -> None:
    """Time a node with each grounder's rooms against that, and its start against `loading`."""
    turns, starts, idle = Turns(), [], []
    for grounder, texts in maps:
        with TemporaryDirectory() as folder, Probe() as probe:
            save_map(grounder.rooms.values(), folder)
            start = time.perf_counter()
            with (
                NodeProcess("grounding", model=str(model or ""), device=grounder.device) as node,
                NodeProcess("map_publisher", map=folder),
            ):
                while probe.query(texts[0]).status != GroundingResult.FOUND:
                    time.sleep(0.05)
                starts.append(1000 * (time.perf_counter() - start))
                probe.wait_for_rooms(grounder.rooms)
                time.sleep(1)
                _queries(probe, grounder, texts[1:], turns)
                own = psutil.Process(node.process.pid)
                idle.append((own.cpu_percent(_IDLE_SECONDS), own.memory_info().rss / 2**30))
    summary("node start to first answer", starts, loading)
    turns.report()
    print("idle node, at most: {:.1f}% of a core, {:.2f} GB".format(*max(idle)))


def _queries(probe: Probe, grounder: Grounder, texts: list[str], turns: Turns) -> None:
    """Each is sent as soon as the one before is answered."""
    arrivals: SimpleQueue[Done] = SimpleQueue()
    probe.on_result = lambda _: arrivals.put(Done(time.perf_counter()))
    client = probe.node.create_client(Ground, "grounding/ground")
    client.wait_for_service()

    def by_topic(text: str) -> Done:
        probe.queries.publish(String(data=text))
        return arrivals.get(timeout=PATIENCE_SECONDS)

    def by_service(text: str) -> None:
        client.call(Ground.Request(query=text))

    calls = {"Python call": grounder.ground, "topic to result": by_topic, "service": by_service}
    turns.take(texts, calls)
