"""Run the real node under a changing map, steady queries and bad messages, and judge it.

    scripts/soak --seconds 600

The exit status is 0 only if every criterion holds.
"""

import contextlib
import signal
import tempfile
import time
from collections import Counter
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np
import psutil
import typer
from sensor_msgs.msg import PointField
from std_msgs.msg import Header, String
from tqdm import tqdm

from gnl3d_ros import load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.io.pointcloud2 import decode
from gnl3d_ros.msg import GroundingResult, RoomCloud
from gnl3d_ros.nodes import messages
from gnl3d_ros.nodes.clouds import room_message
from gnl3d_ros.nodes.harness import NodeProcess, Probe, wait_for
from gnl3d_ros.srv import RemoveRoom, SaveMap

ROOMS, POINTS = 50, 200_000
QUERY_HZ, QUERIES_PER_CLOUD = 10, 5
BAD_EVERY = 20
IDLE_SHARE, WARM_UP_SHARE = 0.1, 0.25
MOST_GROWTH, MOST_SLOWDOWN = 0.05, 3.0
MOST_IDLE_MS = 500
SPACING = 40.0  # metres between copies of the demo house
QUERIES = (
    "the chair",
    "the monitor on a desk",
    "the lamp next to the bed",
    "the chair closest to the door",
    "the elephant",
    "the table near the window",
    "the largest cabinet",
)
BAD_QUERIES = ("", "the chair " * 200)


class Clouds:
    """Dense copies of the demo house's rooms, each a little different every time."""

    def __init__(self, probe):
        self._clock, self._random = probe.node.get_clock(), np.random.default_rng(0)
        self._house = load_map(DEMO_HOUSE)
        self.names = [f"room {number}" for number in range(ROOMS)]

    def good(self, number):
        copy, index = divmod(number % ROOMS, len(self._house))
        header = Header(frame_id="map", stamp=self._clock.now().to_msg())
        message = room_message(self._house[index], header)
        message.name, cloud = self.names[number % ROOMS], message.cloud
        sample = decode(cloud)
        points = sample.take(self._random.integers(len(sample), size=POINTS))
        points["x"] += SPACING * copy + self._random.uniform(0, 0.01, POINTS)
        cloud.width, cloud.row_step = POINTS, points.nbytes
        cloud.data = []
        cloud.data.frombytes(points.tobytes())
        return message

    def bad(self, number):
        message = self.good(number)
        cloud = message.cloud
        match number // BAD_EVERY % 5:
            case 0:
                cloud.data = cloud.data[:1000]
            case 1:
                cloud.fields = cloud.fields[:3]
            case 2:
                cloud.header.frame_id = "nowhere"
            case 3:
                cloud.header.stamp.sec -= 1000
            case 4:
                cloud.fields.append(PointField(name="beyond", offset=999, datatype=7, count=1))
        return message


@dataclass
class Phase:
    """What was sent and heard during one stretch of queries."""

    sent: list[tuple[float, str]] = field(default_factory=list)
    heard: list[tuple[float, GroundingResult]] = field(default_factory=list)
    megabytes: list[float] = field(default_factory=list)

    @property
    def paired(self):
        return [text for _, text in self.sent] == [result.query for _, result in self.heard]

    def latency_ms(self, percentile):
        waits = [end - start for (start, _), (end, _) in zip(self.sent, self.heard, strict=False)]
        return 1000 * np.percentile(waits, percentile)


def run_phase(probe, node, seconds, title, change_room=None):
    phase, process = Phase(), psutil.Process(node.process.pid)

    def hear(result):
        slim = GroundingResult(query=result.query, status=result.status)
        phase.heard.append((time.monotonic(), slim))

    probe.on_result = hear
    began = time.monotonic()
    for tick in tqdm(range(round(seconds * QUERY_HZ)), desc=title, unit="query", disable=None):
        time.sleep(max(0.0, began + tick / QUERY_HZ - time.monotonic()))
        turn, place = divmod(tick, BAD_EVERY)
        bad = change_room and place == BAD_EVERY - 1
        text = BAD_QUERIES[turn % len(BAD_QUERIES)] if bad else QUERIES[tick % len(QUERIES)]
        phase.sent.append((time.monotonic(), text))
        probe.queries.publish(String(data=text))
        if change_room and tick % QUERIES_PER_CLOUD == 0:
            change_room(tick // QUERIES_PER_CLOUD)
        phase.megabytes.append(process.memory_info().rss / 2**20)
    with contextlib.suppress(TimeoutError):  # a missing result is for `judge` to report
        wait_for(lambda: len(phase.heard) >= len(phase.sent), "the last results")
    time.sleep(1)  # for any result that comes twice
    return phase


def survives_a_kill(probe, node, clouds):
    """Kill the node while it writes a second map; whether the first is then still whole."""
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        probe.call(SaveMap, "grounding/save_map", folder=name)
        (saved,) = folder.iterdir()
        before = saved.read_bytes()
        probe.call(RemoveRoom, "grounding/remove_room", name=clouds.names[0])
        client = probe.node.create_client(SaveMap, "grounding/save_map")
        client.wait_for_service()
        client.call_async(SaveMap.Request(folder=name))
        wait_for(
            lambda: any(path != saved and path.stat().st_size for path in folder.iterdir()),
            "the second save to begin",
            period=0.0002,
        )
        node.stop(signal.SIGKILL)
        count = len(load_map(folder))
        return saved.read_bytes() == before and count == ROOMS, f"{count} rooms load"


def judge(idle, loaded):
    """Each criterion's name, whether it holds, and the figures."""
    statuses = Counter(messages.STATUS_NAMES[result.status] for _, result in loaded.heard)
    bad = sum(text in BAD_QUERIES for _, text in loaded.sent)
    answered = statuses["FOUND"] + statuses["NOT_FOUND"]
    yield (
        "every query gets one result",
        idle.paired
        and loaded.paired
        and (answered, statuses["BAD_QUERY"]) == (len(loaded.sent) - bad, bad),
        f"{len(loaded.sent)} sent, {bad} of them bad; heard {dict(statuses)}",
    )
    warm = loaded.megabytes[int(WARM_UP_SHARE * len(loaded.megabytes)) :]
    first, _, last = map(np.median, np.array_split(warm, 3))
    yield (
        f"memory grows under {MOST_GROWTH:.0%} after warm-up",
        last <= first * (1 + MOST_GROWTH),
        f"{first:.0f} MB, then {last:.0f} MB; peak {max(loaded.megabytes):.0f} MB",
    )
    calm, busy = idle.latency_ms(95), loaded.latency_ms(95)
    # An idle node that falls behind would make any ratio to it meaningless.
    yield "the idle node keeps up", calm <= MOST_IDLE_MS, f"p95 {calm:.0f} ms, limit {MOST_IDLE_MS}"
    yield (
        f"p95 latency is within {MOST_SLOWDOWN:g} times the idle figure",
        busy <= MOST_SLOWDOWN * calm,
        f"{busy:.0f} ms against {calm:.0f} ms ({busy / calm:.2f} times); "
        f"medians {loaded.latency_ms(50):.0f} and {idle.latency_ms(50):.0f} ms",
    )


def main(
    seconds: Annotated[float, typer.Option(min=10, help="How long the load lasts.")] = 600,
    device: str = "auto",
    threads: int = 1,
):
    with NodeProcess("grounding", device=device, threads=threads) as node, Probe() as probe:
        clouds, publisher = Clouds(probe), probe.publisher(RoomCloud, "rooms")
        for number in range(ROOMS):
            publisher.publish(clouds.good(number))
        probe.wait_for_rooms(clouds.names)
        for text in QUERIES:
            probe.query(text)

        def change_room(number):
            bad = number % BAD_EVERY == BAD_EVERY - 1
            publisher.publish(clouds.bad(number) if bad else clouds.good(number))

        idle = run_phase(probe, node, max(IDLE_SHARE * seconds, 10), "idle")
        loaded = run_phase(probe, node, seconds, "loaded", change_room)
        verdicts = list(judge(idle, loaded))
        held = len(probe.rooms().names)
        verdicts.append(
            (
                "bad clouds cost no room and raise nothing",
                held == ROOMS and "Traceback" not in node.log,
                f"{held} rooms; {node.log.count('Refused: room')} refusals logged",
            )
        )
        verdicts.append(
            ("a kill during a save keeps the earlier map", *survives_a_kill(probe, node, clouds))
        )
    for criterion, holds, figures in verdicts:
        print(f"{'PASS' if holds else 'FAIL'}  {criterion}: {figures}")
    raise typer.Exit(0 if all(holds for _, holds, _ in verdicts) else 1)


if __name__ == "__main__":
    typer.run(main)
