"""The part of speed.py that talks to the real node."""

import time
from array import array
from collections.abc import Callable, Iterable
from pathlib import Path
from queue import SimpleQueue
from tempfile import TemporaryDirectory

import numpy as np
import psutil
from geometry_msgs.msg import PoseArray
from nav_msgs.msg import OccupancyGrid
from scipy.ndimage import binary_closing
from std_msgs.msg import Header, String
from timing import Done, Turns, summary
from visualization_msgs.msg import MarkerArray

from gnl3d_ros import Grounder
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.msg import GroundingResult
from gnl3d_ros.nodes.harness import PATIENCE_SECONDS, NodeProcess, Probe
from gnl3d_ros.nodes.qos import LATCHED
from gnl3d_ros.srv import Ground, RemoveRoom

_IDLE_SECONDS = 5
_CELL = 0.05


def nodes(
    maps: Iterable[tuple[Grounder, list[str]]],
    model: Path | None,
    loading: float,
    before: Callable[[Probe, Grounder], None] | None = None,
) -> None:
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
                if before:
                    before(probe, grounder)
                _queries(probe, grounder, texts[1:], turns)
                own = psutil.Process(node.process.pid)
                idle.append((own.cpu_percent(_IDLE_SECONDS), own.memory_info().rss / 2**30))
    summary("node start to first answer", starts, loading)
    turns.report()
    print("idle node, at most: {:.1f}% of a core, {:.2f} GB".format(*max(idle)))


def change_the_map(probe: Probe, grounder: Grounder) -> None:
    """Remove a room, so that no goal finds its places ready."""
    name = list(grounder.rooms)[-1]
    grounder.remove_room(name)
    probe.call(RemoveRoom, "grounding/remove_room", name=name)


def add_grid_and_viewer(probe: Probe, grounder: Grounder) -> None:
    """Publish a grid that is unknown where no point is, and take the markers and poses as bytes."""
    xyz = np.concatenate([room.cloud.xyz for room in grounder.rooms.values()])
    x, y, _ = xyz[(xyz[:, 2] > 0.1) & (xyz[:, 2] < 0.5)].T
    edges = np.arange(-25, 25, _CELL)
    seen = binary_closing(np.histogram2d(xyz[:, 1], xyz[:, 0], edges)[0], iterations=4)
    cells = np.select([np.histogram2d(y, x, edges)[0] > 0, seen], [100, 0], -1).astype(np.int8)
    grid = OccupancyGrid(header=Header(frame_id="map"), data=array("b", cells.tobytes()))
    grid.info.resolution, (grid.info.height, grid.info.width) = _CELL, cells.shape
    grid.info.origin.position.x = grid.info.origin.position.y = float(edges[0])
    probe.publisher(OccupancyGrid, "map", LATCHED).publish(grid)
    for kind, topic in (MarkerArray, "markers"), (PoseArray, "target_poses"):
        probe.node.create_subscription(kind, f"grounding/{topic}", len, 1, raw=True)
    time.sleep(1)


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
