"""Time each feature through each interface, with each baseline in the same run.

    scripts/speed MAP SENTENCES [--device cuda] [--only PART ...]

MAP is a map of at least 1,000 rooms, and SENTENCES a ReferIt3D file about some of them. No query
is asked twice through one interface, "a chair" aside. Peak memory is the process's so far.
"""

import argparse
import subprocess
import sys
from copy import deepcopy
from dataclasses import replace
from functools import partial
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from timing import report

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.data.referit3d import read_references
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.models.text import TextEncoder
from gnl3d_ros.training.config import checked_config, read_config
from gnl3d_ros.training.corpus import Corpus
from gnl3d_ros.training.evaluate import evaluate
from gnl3d_ros.training.run import Run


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
    paper = filled(Model(config, TextEncoder(config.text)), rooms, device, exact=True)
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

    @torch.inference_mode()
    def layers(text: str, objects: int) -> None:
        tokens = len(text.split()) + 2
        for stack, shape in zip(
            stacks,
            ((1, tokens), (len(rooms), objects), (len(rooms), tokens + objects)),
            strict=True,
        ):
            stack(torch.ones(*shape, sizes.width, device=device)).sum().item()

    counts = [len(room) for room in rooms]
    even = partial(layers, objects=round(np.mean(counts)))
    report("its layers alone, if no room were padded", even, texts[:25])
    return whole, report(
        "its layers alone, batched", partial(layers, objects=max(counts)), texts[:25]
    )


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
    report("set_room again, unchanged", grounder.set_room, map(deepcopy, rooms), first)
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


def run(words: list[str]) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True)


class Bench:
    """The parts of the benchmark. Rooms that have sentences come first."""

    PARTS = ("queries", "rooms", "files", "processes", "learning")

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.device = options, options.device
        self.model, self.references = load_model(options.model), read_references(options.sentences)
        spoken = {reference.room for reference in self.references}
        self.map = load_map(options.map)
        Random(0).shuffle(self.map)
        self.map.sort(key=lambda room: room.name not in spoken)

    def texts(self, rooms: int, count: int = 200) -> list[str]:
        names = {room.name for room in self.map[:rooms]}
        own = sorted({reference.text for reference in self.references if reference.room in names})
        return Random(0).sample(own, min(len(own), count))

    def queries(self) -> None:
        eight, medians = self.map[:8], {}
        print(
            f"{torch.get_num_threads()} threads; the 8 rooms hold {list(map(len, eight))} objects"
        )
        for count in (1, 8, 100, 1000):
            grounder = filled(self.model, self.map[:count], self.device)
            texts = self.texts(count, 200 if count < 100 else 60)
            medians[count] = report(f"query, {count:,} rooms", grounder.ground, texts)
        report('"a chair", 1,000 rooms', grounder.ground, ["a chair"] * 3)
        exact = filled(self.model, eight, self.device, exact=True)
        report("query, 8 rooms, exact", exact.ground, self.texts(8))
        whole, layers = paper_baselines(self.model, eight, self.texts(8), self.device)
        print(f"8 rooms: {whole / medians[8]:.1f} times faster than the paper config")
        print(f"8 rooms: {layers / medians[8]:.1f} times faster than its layers alone")
        print(f"1,000 rooms: {medians[1000] / layers:.2f} of the time of those layers on 8")

    def rooms(self) -> None:
        setting(self.model, self.device)

    def files(self) -> None:
        """benchmarks/loading.py times the other formats."""
        clouds = [Room.from_points(f"r{seed}", *cloud(200_000, seed)) for seed in range(50)]
        report(f"load_map, {self.options.map.name}", load_map, [self.options.map] * 3)
        for name, rooms in (("1,000 rooms of boxes", self.map[:1000]), ("50 clouds", clouds)):
            with TemporaryDirectory() as folder:
                report(f"save_map, {name}", partial(save_map, rooms), [folder] * 3)
                report(f"load_map, {name}", load_map, [folder] * 3)

    def processes(self) -> None:
        import speed_ros

        loads = (
            "from transformers import AutoModel, AutoTokenizer\n"
            "for part in AutoModel, AutoTokenizer:\n"
            f"    part.from_pretrained({self.model.config.text.name!r}, local_files_only=True)"
        )
        alone = report("a process that only loads the text encoder", run, [["-c", loads]] * 3)
        command = ["-m", "gnl3d_ros.cli", "ground", str(DEMO_HOUSE), "a chair"]
        report("gnl3d ground on the demo house", run, [command] * 3, alone)
        grounder = filled(self.model, self.map[:8], self.device)
        speed_ros.node(grounder, self.texts(8), self.options.model, alone)

    def learning(self) -> None:
        names = {room.name for room in self.map[:30]}
        said = [reference for reference in self.references if reference.room in names]
        score = partial(evaluate, Grounder(self.model, self.device), self.map)
        took = report(f"evaluating {len(said):,} sentences", score, [said])
        print(f"evaluation: {1000 * len(said) / took:.0f} sentences a second")
        small = {"rooms": 500, "scanned": 0, "validation_rooms": 20, "validation_batches": 1}
        config = checked_config({"points": None, "data": small})
        with TemporaryDirectory() as folder:
            training = Run(config, Path(folder))
            corpus = Corpus(training.model, config.data, config.data.rooms, (0,), quiet=True)
            took = report("a training step of 128 rooms", training.learn, [corpus] * 36)
        print(f"training: {128_000 / took:.0f} rooms a second")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("map", type=Path)
    parser.add_argument("sentences", type=Path)
    parser.add_argument("--device", default="cpu")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--only", nargs="+", choices=Bench.PARTS, default=Bench.PARTS)
    options = parser.parse_args()
    bench = Bench(options)
    for part in options.only:
        getattr(bench, part)()


if __name__ == "__main__":
    main()
