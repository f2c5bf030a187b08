"""Accuracy in the conditions of a real building, through `Grounder`.

    python benchmarks/accuracy.py SCANNET REFERIT3D [--split train] [--model DIR] [--only NAME ...]

SCANNET holds objects.csv, splits.csv and scans/; REFERIT3D holds the sentence files.
"""

import argparse
import csv
import json
from ast import literal_eval
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from functools import cached_property
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
import probes

from gnl3d_ros import Grounder, Room, load_map
from gnl3d_ros.data.referit3d import Reference, read_references
from gnl3d_ros.models.folder import load_model
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.training.evaluate import answers, is_right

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
        path = options.referit3d / f"sr3d_{options.split}.csv"
        self.references = read_references(path)
        with path.open() as file:
            self.classes = {
                row["utterance"]: (row["instance_type"], literal_eval(row["anchors_types"]))
                for row in csv.DictReader(file)
            }

    @cached_property
    def scans(self) -> list[Room]:
        return load_map(self.options.scannet / "scans")

    @cached_property
    def about_scans(self) -> list[Reference]:
        names = {room.name for room in self.scans}
        return [
            r for r in read_references(self.options.referit3d / "sr3d_train.csv") if r.room in names
        ]

    def grounder(self, rooms: Iterable[Room] = (), exact: bool = False) -> Grounder:
        grounder = Grounder(self.model, exact=exact)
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
    forms = {"boxes": bench.boxes.values(), "labelled points": bench.scans, "no labels": bare}
    return {name: bench.marks(rooms, bench.about_scans) for name, rooms in forms.items()}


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


def hundred_rooms(bench: Bench, random: Random) -> Marks:
    """Sr3D in a map of 100 rooms, by default and with `exact`."""
    rooms, references = bench.building(100, 400, random)
    grounder, exact, marks = (
        bench.grounder(rooms),
        bench.grounder(rooms, exact=True),
        defaultdict(list),
    )
    for number, reference in enumerate(references):
        targets = grounder.ground(reference.text).targets
        own = [target.instance_id for target in targets if target.room == reference.room]
        marks["the target is its room's only answer"].append(own == [reference.target])
        answering, wanted = {target.room for target in targets}, bench.classes[reference.text][0]
        marks["a room without the class answers"] += [
            r.name in answering for r in rooms if wanted not in r.labels
        ]
        if number < 200:
            both = [
                {(t.room, t.instance_id) for t in found}
                for found in (targets, exact.ground(reference.text).targets)
            ]
            marks["same targets as exact"].append(both[0] == both[1])
    return marks


def absent(bench: Bench, random: Random) -> Marks:
    """Asking maps of 40 rooms for a class of other rooms, where no label shares a word with it."""
    marks, known = [], sorted({label for room in bench.boxes.values() for label in room.labels})
    for _ in range(4):
        rooms = random.sample(bench.rooms, 40)
        grounder = bench.grounder(rooms)
        words = {
            word.rstrip("s") for room in rooms for label in room.labels for word in label.split()
        }
        lacking = [
            label for label in known if not words & {word.rstrip("s") for word in label.split()}
        ]
        marks += [
            not grounder.ground(f"the {label}").targets for label in random.sample(lacking, 100)
        ]
    return {"no room answers": marks}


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


def wrong_labels(bench: Bench, random: Random) -> Marks:
    """Sr3D after each label is swapped, one time in ten, for another of the data set."""
    pool = [label for room in bench.rooms for label in room.labels]

    def spoilt(label: str) -> str:
        return (
            next(new for new in random.choices(pool, k=50) if new != label)
            if random.random() < 0.1
            else label
        )

    rooms = [replace(room, labels=tuple(map(spoilt, room.labels))) for room in bench.rooms]
    return {"accuracy": bench.marks(rooms, random.sample(bench.references, 2000))}


def groups(bench: Bench, random: Random) -> Marks:
    """The paper's mAcc: up to 8 rooms that share a sentence, and as many that lack a class."""
    shared, marks = defaultdict(dict), defaultdict(list)
    for reference in bench.references:
        shared[reference.text][reference.room] = reference.target
    texts = [text for text, rooms in shared.items() if len(rooms) > 1]
    whole = bench.grounder(bench.rooms)
    for text in random.sample(texts, min(400, len(texts))):
        wanted = dict(list(shared[text].items())[:8])
        needs = {bench.classes[text][0], *bench.classes[text][1]}
        negatives = random.sample(
            [r.name for r in bench.rooms if not needs <= set(r.labels)], len(wanted)
        )
        for consensus, scale in (("as trained", 1), ("zeroed", 0)):
            with bench.model.listener.aggregation.register_forward_hook(
                lambda *call, scale=scale: call[2] * scale
            ):
                for case, names in (("without", [*wanted]), ("with", [*wanted, *negatives])):
                    best = {
                        t.room: t.instance_id for t in whole.ground(text, rooms=names).targets[::-1]
                    }
                    marks[f"{case} negatives, consensus {consensus}"].append(
                        fmean(best.get(n) == wanted.get(n) for n in names)
                    )
    return marks


MEASURES: list[Callable[[Bench, Random], Marks]] = [
    scans,
    frames,
    hundred_rooms,
    absent,
    hard_negatives,
    many_targets,
    wrong_labels,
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
