"""Time of queries and of setting rooms, with each baseline in the same run.

    python benchmarks/speed.py MAP SENTENCES [--device cuda] [--quick]

MAP is a map of at least 1,000 rooms, and SENTENCES a ReferIt3D file about some of them. No query
is asked twice of one map, "a chair" aside.
"""

import argparse
import resource
import subprocess
import sys
import time
from collections.abc import Callable, Iterable
from dataclasses import replace
from pathlib import Path
from random import Random

import numpy as np
import torch

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.data.referit3d import read_references
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.models.text import TextEncoder
from gnl3d_ros.training.config import read_config

_WARM_UP = 3


def report(name: str, call: Callable, inputs: Iterable, against: float | None = None) -> float:
    """Print the median and 95th percentile of `call` over `inputs`, and give the median in ms."""
    times = []
    for value in inputs:
        start = time.perf_counter()
        call(value)
        times.append(1000 * (time.perf_counter() - start))
    median, tail = np.percentile(times[_WARM_UP:] if len(times) > 3 * _WARM_UP else times, [50, 95])
    ratio = (
        f"  {median / against:6.3f} of its baseline ({against / median:.1f} times faster)"
        if against
        else ""
    )
    print(f"{name:52} {median:9.2f} ms  p95 {tail:9.2f} ms{ratio}", flush=True)
    return float(median)


def filled(model: Model, rooms: list[Room], device: str, exact: bool = False) -> Grounder:
    grounder = Grounder(model, device, exact)
    for room in rooms:
        grounder.set_room(room)
    return grounder


def paper_baselines(
    model: Model, rooms: list[Room], texts: list[str], device: str
) -> tuple[float, float]:
    """The `paper` config with fresh weights, and as many plain layers of its size, per query."""
    config = replace(read_config("paper").model, classes=model.config.classes)
    paper = filled(Model(config, TextEncoder(config.text)), rooms, device)
    paper.room_threshold = 1.0  # untrained, it would otherwise spend time listing every object
    whole = report("paper config, 8 rooms", paper.ground, texts[:25])

    sizes = config.listener
    layer = torch.nn.TransformerEncoderLayer(
        sizes.width, sizes.heads, sizes.feedforward, batch_first=True
    )
    stacks = [
        torch.nn.TransformerEncoder(layer, count, enable_nested_tensor=False).to(device).eval()
        for count in (
            config.text.layers + 2 * sizes.consensus_layers,
            sizes.refinement_layers,
            sizes.fusion_layers,
        )
    ]
    objects = round(np.mean([len(room) for room in rooms]))

    @torch.inference_mode()
    def layers(text: str) -> None:
        tokens = len(text.split()) + 2
        for stack, shape in zip(
            stacks,
            ((1, tokens), (len(rooms), objects), (len(rooms), tokens + objects)),
            strict=True,
        ):
            stack(torch.ones(*shape, sizes.width, device=device)).sum().item()

    return whole, report("its transformer layers alone, unpadded", layers, texts[:25])


def cloud(points: int, seed: int, objects: int = 40) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    instance = rng.integers(-1, objects, points)
    xyz = rng.random((points, 3), np.float32) + rng.random((objects, 3), np.float32)[instance] * 5
    return xyz, instance, rng.integers(256, size=(points, 3), dtype=np.uint8)


def setting(model: Model, device: str) -> None:
    grounder = Grounder(model, device)
    keys = [np.random.default_rng(seed).integers(2**63 - 1, size=10**6) for seed in range(5)]
    sort = report("stable argsort of 1,000,000 int64", lambda k: np.argsort(k, kind="stable"), keys)
    for points in (50_000, 10**6, 10**7):
        clouds = (cloud(points, seed) for seed in range(3))
        report(
            f"from_points and set_room, {points:,} points",
            lambda c: grounder.set_room(Room.from_points("r", *c)),
            clouds,
            sort if points == 10**6 else None,
        )
    rooms = [Room.from_points(f"r{seed}", *cloud(10**6, seed)) for seed in range(5)]
    first = report("set_room alone", grounder.set_room, rooms)
    report("set_room again, unchanged", grounder.set_room, map(replace, rooms), first)
    for count in (10, 200, 2000):
        rng, grounder = np.random.default_rng(count), Grounder(model, device)
        labels = rng.choice(["chair", "table", "box", "lamp", "door"], count).tolist()
        boxes = [
            Room.from_boxes(
                "hall",
                range(count),
                rng.random((count, 3)) * [count**0.5, count**0.5, 2],
                rng.random((count, 3)),
                labels,
            )
            for _ in range(2)
        ]
        report(f"set_room, {count:,} boxes", grounder.set_room, boxes)
        report(
            f"query, 1 room of {count:,} boxes",
            grounder.ground,
            [f"the {a} closest to the {b}" for a in ("chair", "box") for b in ("door", "lamp")],
        )


def starting(model: Model, path: Path) -> None:
    def run(words: list[str]) -> None:
        subprocess.run([sys.executable, *words], check=True, capture_output=True)

    loads = (
        "from transformers import AutoModel\n"
        f"AutoModel.from_pretrained({model.config.text.name!r}, local_files_only=True)"
    )
    alone = report("a process that only loads the text encoder", run, [["-c", loads]] * 3)
    report(
        "gnl3d ground on the demo house",
        run,
        [["-m", "gnl3d_ros.cli", "ground", str(path), "a chair"]] * 3,
        alone,
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--quick", action="store_true", help="only queries")
    options = parser.parse_args()
    model, device, references = (
        load_model(options.model),
        options.device,
        read_references(options.sentences),
    )
    spoken = {reference.room for reference in references}
    rooms = load_map(options.map)
    Random(0).shuffle(rooms)
    rooms.sort(key=lambda room: room.name not in spoken)

    def texts(count: int) -> list[str]:
        names = {room.name for room in rooms[:count]}
        own = sorted({reference.text for reference in references if reference.room in names})
        return Random(0).sample(own, min(len(own), 100))

    objects = sum(map(len, rooms[:8]))
    print(f"{torch.get_num_threads()} threads on {device}; the 8 rooms hold {objects} objects")
    medians = {}
    for count in (1, 8, 100, 1000):
        grounder = filled(model, rooms[:count], device)
        medians[count] = report(f"query, {count:,} rooms", grounder.ground, texts(count))
    report('"a chair", 1,000 rooms', grounder.ground, ["a chair"] * 3)
    print(
        f"peak memory so far: {resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20:.2f} GB"
    )
    whole, layers = paper_baselines(model, rooms[:8], texts(8), device)
    report(
        "query, 8 rooms, exact",
        filled(model, rooms[:8], device, exact=True).ground,
        texts(8),
        whole,
    )
    print(f"8 rooms: {whole / medians[8]:.1f} times faster than the paper config")
    print(f"8 rooms: {layers / medians[8]:.1f} times faster than its layers alone")
    print(f"1,000 rooms: {medians[1000] / layers:.2f} of the time of those layers on 8")
    if not options.quick:
        setting(model, device)
        starting(model, DEMO_HOUSE)


if __name__ == "__main__":
    main()
