"""Time each feature through each interface, with each baseline in the same run.

    scripts/speed MAP SENTENCES [--device cuda] [--only PART ...]

MAP is a map of at least 1,000 rooms, and SENTENCES a ReferIt3D file about some of them. Within one
figure no query is asked twice of a map, "a chair" aside. Peak memory is the part's so far.
"""

import argparse
import os
import subprocess
import sys
from collections.abc import Callable
from copy import deepcopy
from dataclasses import replace
from functools import partial
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np
import torch
from huggingface_hub.constants import HF_HOME
from timing import Turns, report

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.assets import DEMO_HOUSE
from gnl3d_ros.data.referit3d import read_references
from gnl3d_ros.io.saved import save_map
from gnl3d_ros.models.config import ModelConfig
from gnl3d_ros.models.folder import Model, load_model
from gnl3d_ros.models.text import TextEncoder
from gnl3d_ros.training.config import checked_config, read_config
from gnl3d_ros.training.corpus import Corpus
from gnl3d_ros.training.evaluate import evaluate
from gnl3d_ros.training.run import Run

_PROFILED = 8  # rooms


def filled(model: Model, rooms: list[Room], device: str, **options: int) -> Grounder:
    grounder = Grounder(model, device, **options)
    for room in rooms:
        grounder.set_room(room)
    return grounder


def paper_layers(config: ModelConfig, device: str) -> Callable[[int, int, str], None]:
    """Plain layers, as many and as large as that config runs for a query."""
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
    def layers(rooms: int, objects: int, text: str) -> None:
        tokens = len(text.split()) + 2
        shapes = (1, tokens), (rooms, objects), (rooms, tokens + objects)
        for stack, shape in zip(stacks, shapes, strict=True):
            stack(torch.ones(*shape, sizes.width, device=device)).sum().item()

    return layers


def cloud(points: int, seed: int, objects: int = 40) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    rng = np.random.default_rng(seed)
    instance = rng.integers(-1, objects, points)
    xyz = rng.random((points, 3), np.float32) + rng.random((objects, 3), np.float32)[instance] * 5
    return xyz, instance, rng.integers(256, size=(points, 3), dtype=np.uint8)


def about_pairs(rooms: list[Room], count: int, seed: int) -> list[str]:
    """Distinct sentences for rooms that have none."""
    things = [set(room.labels) - {"wall", "floor"} for room in rooms]
    texts = {f"the {a} closest to the {b}" for own in things for a, b in permutations(own, 2)}
    return Random(seed).sample(sorted(texts), count)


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


def run(words: list[str], **env: str) -> None:
    subprocess.run([sys.executable, *words], check=True, capture_output=True, env=os.environ | env)


def run_untraced(words: list[str]) -> None:
    with TemporaryDirectory() as cache:
        run(words, XDG_CACHE_HOME=cache, HF_HOME=HF_HOME)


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

    def texts(self, rooms: list[Room], count: int) -> list[str]:
        names = {room.name for room in rooms}
        own = sorted({reference.text for reference in self.references if reference.room in names})
        return Random(0).sample(own, min(len(own), count))

    def groups(self, size: int, count: int) -> list[list[Room]]:
        """Maps that share no room. The first rooms are left out: they served for profiling."""
        return [self.map[_PROFILED + size * at :][:size] for at in range(count)]

    def queries(self) -> None:
        for size, count in ((1, 10), (100, 1), (1000, 1)):
            turns = Turns()
            for rooms in self.groups(size, count):
                grounder = filled(self.model, rooms, self.device)
                turns.take(self.texts(rooms, 60), {f"query, {size:,} rooms": grounder.ground})
            (thousand,) = turns.report()
        report('"a chair", 1,000 rooms', grounder.ground, ["a chair"] * 3)
        grounder = filled(self.model, rooms, self.device, threads=2)
        report("query, 1,000 rooms, threads=2", grounder.ground, self.texts(rooms, 60))
        del grounder
        self._beside_a_busy_core()

        config = replace(read_config("paper").model, classes=self.model.config.classes)
        layers, paper = paper_layers(config, self.device), Model(config, TextEncoder(config.text))
        turns = Turns()
        for rooms in self.groups(8, 10):
            texts, counts = self.texts(rooms, 60), [len(room) for room in rooms]
            default, exact, whole = (
                filled(model, rooms, self.device, exact=exact)
                for model, exact in ((self.model, False), (self.model, True), (paper, True))
            )
            whole.room_threshold = 1.0  # untrained, it would spend time listing every object
            baselines = {
                "the paper config": whole.ground,
                "its layers, if no room were padded": partial(layers, 8, round(np.mean(counts))),
                "its layers alone, batched": partial(layers, 8, max(counts)),
            }
            for some in (texts[::2], texts[1::2]):
                turns.take(some, {"query, 8 rooms": default.ground, "exact": exact.ground})
                turns.take(some[:3], baselines)
        baseline = turns.report()[-1]
        print(f"1,000 rooms: {thousand / baseline:.2f} of the time of those layers on 8")

    def _beside_a_busy_core(self) -> None:
        (rooms,) = self.groups(8, 1)
        grounder = filled(self.model, rooms, self.device)
        report("query, one group of 8 rooms", grounder.ground, self.texts(rooms, 200))
        with subprocess.Popen([sys.executable, "-c", "while True: pass"]) as busy:
            try:
                report("the same, beside a busy core", grounder.ground, self.texts(rooms, 200))
            finally:
                busy.kill()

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
        report("the same, before the model is traced", run_untraced, [command] * 3, alone)

        def real(size: int, count: int) -> list[tuple[list[Room], list[str]]]:
            return [(rooms, self.texts(rooms, 120)) for rooms in self.groups(size, count)]

        house = load_map(DEMO_HOUSE)
        scanned = [(house, about_pairs(house, 120, seed)) for seed in range(2)]
        for title, cases, before in (
            ("8 rooms", real(8, 5), None),
            ("1 room", real(1, 5), None),
            ("100 rooms", real(100, 1), None),
            ("8 rooms, just after a ninth was removed", real(9, 5), speed_ros.change_the_map),
            ("the demo house", scanned, None),
            ("the demo house, a grid and a viewer", scanned, speed_ros.add_grid_and_viewer),
        ):
            print(f"Nodes with {title}")
            maps = ((filled(self.model, rooms, self.device), texts) for rooms, texts in cases)
            speed_ros.nodes(maps, self.options.model, alone, before)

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
    if len(options.only) == 1:
        getattr(Bench(options), options.only[0])()
        return
    for part in options.only:  # each in a new process, which the one before has not slowed
        subprocess.run([sys.executable, *sys.argv, "--only", part], check=True)


if __name__ == "__main__":
    main()
