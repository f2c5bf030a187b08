"""Accuracy in the conditions of a real building, through `Grounder`.

    python benchmarks/accuracy.py SCANNET REFERIT3D [--split train] [--model DIR] [--only NAME ...]

SCANNET holds objects.csv, splits.csv and scans/; REFERIT3D holds the sentence files.
"""

import argparse
import csv
import json
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean

import faults
import numpy as np
import probes
import torch

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.data.grouped import NegativeRooms, grouped
from gnl3d_ros.data.nouns import UNNAMED, catalog_lexicon
from gnl3d_ros.data.referit3d import Reference, read_references
from gnl3d_ros.models.folder import load_model
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.training.evaluate import answers, is_right
from gnl3d_ros.training.group_scores import group_score

Marks = dict[str, list[float]]
"""The outcomes whose mean is each figure."""


class Bench:
    """The model, and the rooms and Sr3D sentences of one split."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options, self.model = options, load_model(options.model)
        self.boxes = {room.name: room for room in load_map(options.scannet / "objects.csv")}
        with (options.scannet / "splits.csv").open() as file:
            wanted = "val" if options.split == "test" else "train"
            self.rooms = [
                self.boxes[row["room"]] for row in csv.DictReader(file) if row["split"] == wanted
            ]
        self.references = read_references(options.referit3d / f"sr3d_{options.split}.csv")

    @cached_property
    def scans(self) -> list[Room]:
        return load_map(self.options.scannet / "scans")

    @cached_property
    def about_scans(self) -> list[Reference]:
        names = {room.name for room in self.scans}
        return [
            r for r in read_references(self.options.referit3d / "sr3d_train.csv") if r.room in names
        ]

    def grounder(self, rooms: Iterable[Room] = (), **options: object) -> Grounder:
        grounder = Grounder(self.model, **options)
        for room in rooms:
            grounder.set_room(room)
        return grounder

    def marks(self, rooms: Iterable[Room], references: list[Reference]) -> list[float]:
        return [is_right(*answer) for answer in answers(self.grounder(), rooms, references)]

    def building(
        self, size: int, queries: int, random: Random
    ) -> tuple[list[Room], list[Reference]]:
        """Rooms at random, and sentences about them."""
        rooms = random.sample(self.rooms, size)
        names = {room.name for room in rooms}
        about = [reference for reference in self.references if reference.room in names]
        return rooms, random.sample(about, min(queries, len(about)))


def scans(bench: Bench, random: Random) -> Marks:
    """The real scans as boxes, as labelled clouds, and as clouds alone."""
    bare = [
        Room.from_points(r.name, r.cloud.xyz, r.cloud.instances(r.ids), r.cloud.rgb)
        for r in bench.scans
    ]
    forms = {"boxes": bench.boxes.values(), "labelled points": bench.scans}
    marks = {name: bench.marks(rooms, bench.about_scans) for name, rooms in forms.items()}
    answered = list(answers(bench.grounder(), bare, bench.about_scans))
    marks["no labels"] = [is_right(*answer) for answer in answered]
    marks["no labels, and not refused"] = [
        is_right(said, result) and bool(result.targets) for said, result in answered
    ]
    names, grounder = {room.name for room in bare}, bench.grounder(bare)
    people = read_references(bench.options.referit3d / "nr3d_train.csv")
    marks["no labels, Nr3D"] = bench.marks(bare, [said for said in people if said.room in names])
    marks["no labels, a room without the class answers"] = [
        bool(grounder.ground(f"the {kind}", [room.name]).targets)
        for kind in sorted({said.kind for said in bench.about_scans})
        for room in bench.scans
        if probes.head(kind) not in map(probes.head, room.labels)
    ]
    return marks


def frames(bench: Bench, random: Random) -> Marks:
    """Whether a scan gives the same targets after a turn and a shift."""

    def moved(room: Room) -> Room:
        xyz = turn(room.cloud.xyz, random.uniform(0, 2 * np.pi)) + [
            random.uniform(-100, 100) for _ in range(3)
        ]
        labels = dict(zip(room.ids.tolist(), room.labels, strict=True))
        return Room.from_points(
            room.name, xyz, room.cloud.instances(room.ids), room.cloud.rgb, labels
        )

    before, after = (
        [
            {t.instance_id for t in result.targets}
            for _, result in answers(bench.grounder(), rooms, bench.about_scans)
        ]
        for rooms in (bench.scans, map(moved, bench.scans))
    )
    return {"same targets": [old == new for old, new in zip(before, after, strict=True)]}


def buildings(bench: Bench, random: Random) -> Marks:
    """Sr3D in maps of 1, 100 and 1,000 rooms. The largest is filled up from either split."""
    rooms, references = bench.building(100, 400, random)
    names = {room.name for room in rooms}
    others = random.sample([room for room in bench.boxes.values() if room.name not in names], 900)
    grounder, marks = bench.grounder(rooms + others), defaultdict(list)
    for size, count in ((1, 400), (100, 400), (1000, 100)):
        for said in references[:count]:
            searched = (rooms + others)[:size] if size > 1 else [bench.boxes[said.room]]
            targets = grounder.ground(said.text, [room.name for room in searched]).targets
            own = [target.instance_id for target in targets if target.room == said.room]
            marks[f"{size}: the target is its room's only answer"].append(own == [said.target])
            answering = {target.room for target in targets}
            for room in searched:
                # An "office chair" is a chair, and a "doors" is a door.
                alike = any(probes.head(own) == probes.head(said.kind) for own in room.labels)
                for name, lacks in (
                    ("label", said.kind not in room.labels),
                    ("last word", not alike),
                ):
                    if lacks:
                        marks[f"{size}: a room without its {name} answers"].append(
                            room.name in answering
                        )
    return marks


def absent(bench: Bench, random: Random) -> Marks:
    """Asking maps of 40 rooms for a class of other rooms, where no label shares a word with it."""
    known = sorted({label for room in bench.boxes.values() for label in room.labels})
    marks, lexicon = defaultdict(list), catalog_lexicon()
    for _ in range(6):
        rooms = random.sample(bench.rooms, 40)
        grounder, labels = bench.grounder(rooms), {own for room in rooms for own in room.labels}
        words = {word.rstrip("s") for label in labels for word in label.split()}
        classes = [lexicon.numbers.get(label, UNNAMED) for label in labels]
        lacking = [own for own in known if not words & {word.rstrip("s") for word in own.split()}]
        nowhere = {label for label in lacking if not lexicon.fits(label)[classes].any()}
        for label in random.sample(lacking, 100):
            marks["no room answers"].append(refused := not grounder.ground(f"the {label}").targets)
            if label in nowhere:  # a "painting" is a picture
                marks["no room answers, the catalogue's synonyms aside"].append(refused)
        texts = sorted({said.text for said in bench.references if said.kind in nowhere})
        for text in random.sample(texts, min(len(texts), 50)):
            marks["no room answers an Sr3D sentence"].append(not grounder.ground(text).targets)
    return marks


def hard_negatives(bench: Bench, random: Random) -> Marks:
    """One sentence in a room where it holds, and in one with the same classes where it does not."""
    marks = defaultdict(list)
    for kind, text, positive, ids, negative in probes.hard_pairs(bench.rooms[:320], 110, random):
        found, refused = (
            bench.grounder([room]).ground(text).targets for room in (positive, negative)
        )
        for name in ("all", kind):
            marks[f"{name}: found"].append(any(target.instance_id in ids for target in found))
            marks[f"{name}: refused"].append(not refused)
    return marks


def many_targets(bench: Bench, random: Random) -> Marks:
    """F1 where two or more objects match."""
    marks = defaultdict(list)
    for kind, text, room, ids in probes.many_targets(bench.rooms[:320], 150, random):
        found = {target.instance_id for target in bench.grounder([room]).ground(text).targets}
        for name in ("all kinds", kind):
            marks[name].append(2 * len(found & ids) / (len(found) + len(ids)))
    return marks


def segmenters(bench: Bench, random: Random) -> Marks:
    """Sr3D after each of a segmenter's faults. Most touch one object in ten."""
    pool = [label for room in bench.rooms for label in room.labels]
    references = random.sample(bench.references, 1500)
    marks = {"none": bench.marks(bench.rooms, references)}
    for fault in faults.FAULTS:
        rooms = [fault(room, random, pool) for room in bench.rooms]
        marks[fault.__name__] = bench.marks(rooms, references)
    return marks


def unseen(bench: Bench, random: Random) -> Marks:
    """Sr3D with the target's class renamed, in map and sentence, to one never trained on."""
    names = [
        "autosampler",
        "dehumidifier",
        "glovebox isolator",
        "gachapon",
        "pachinko",
        "samovar",
    ]
    marks = []
    for said in random.sample(bench.references, 500):
        room, name = bench.boxes[said.room], random.choice(names)
        labels = tuple(name if label == said.kind else label for label in room.labels)
        if said.text.count(said.kind) == 1:
            renamed = replace(said, text=said.text.replace(said.kind, name))
            marks += bench.marks([replace(room, labels=labels)], [renamed])
    return {"accuracy": marks}


def exactness(bench: Bench, random: Random) -> Marks:
    """The default against `exact`."""
    return compared(bench, random, {"default": {}, "exact": {"exact": True}})


def devices(bench: Bench, random: Random) -> Marks:
    """The default on CUDA, if there is one, against the default on the CPU."""
    ways = {device: {"device": device} for device in ("cuda", "cpu")}
    return compared(bench, random, ways) if torch.cuda.is_available() else {}


def compared(bench: Bench, random: Random, ways: dict[str, dict]) -> Marks:
    """Two grounders, on Sr3D and Nr3D sentences in their room and seven others."""
    people = read_references(bench.options.referit3d / f"nr3d_{bench.options.split}.csv")
    references = random.sample([*bench.references, *people], 3000)
    grounders = {name: bench.grounder(bench.rooms, **options) for name, options in ways.items()}
    marks = defaultdict(list)
    for said in references:
        names, found = [said.room, *(room.name for room in random.sample(bench.rooms, 7))], []
        for name, grounder in grounders.items():
            targets = grounder.ground(said.text, names).targets
            own = [target.instance_id for target in targets if target.room == said.room]
            marks[f"its room's best target is right, {name}"].append(own[:1] == [said.target])
            found.append({(target.room, target.instance_id) for target in targets})
        marks["same targets"].append(found[0] == found[1])
        marks["same in its room"].append(all(room != said.room for room, _ in found[0] ^ found[1]))
    return marks


def groups(bench: Bench, random: Random) -> Marks:
    """The paper's mAcc on G-Sr3D-ST, with the consensus as trained and with it zeroed."""
    rooms, marks = {room.name: room for room in bench.rooms}, defaultdict(list)
    cases = grouped(bench.references, rooms, "single", seed=0).cases
    cases = random.sample([case for case in cases if len(case.targets) > 1], 400)
    # A hook has no effect on the default's traced graphs.
    grounder = bench.grounder(bench.rooms, exact=True)
    aggregation = grounder.model.listener.aggregation
    for consensus, scale in (("as trained", 1), ("zeroed", 0)):
        with aggregation.register_forward_hook(lambda *call, scale=scale: call[2] * scale):
            for negatives in ("none", "absent", "hard"):
                for case in NegativeRooms(rooms).added(cases, negatives, seed=0):
                    found = grounder.ground(case.reference.text, case.targets).targets
                    marks[f"negatives {negatives}, consensus {consensus}"].append(
                        group_score(case, found, "single")
                    )
    return marks


MEASURES: list[Callable[[Bench, Random], Marks]] = [
    scans,
    frames,
    buildings,
    absent,
    hard_negatives,
    many_targets,
    segmenters,
    unseen,
    exactness,
    devices,
    groups,
]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scannet", type=Path)
    parser.add_argument("referit3d", type=Path)
    parser.add_argument("--split", choices=["train", "test"], default="test")
    parser.add_argument("--model", type=Path)
    parser.add_argument("--only", nargs="+", choices=[measure.__name__ for measure in MEASURES])
    options = parser.parse_args()
    bench = Bench(options)
    for measure in MEASURES:
        if not options.only or measure.__name__ in options.only:
            marks = sorted(measure(bench, Random(0)).items())
            print(
                measure.__name__,
                json.dumps({k: f"{100 * fmean(v):.1f} of {len(v)}" for k, v in marks}, indent=1),
                flush=True,
            )


if __name__ == "__main__":
    main()
