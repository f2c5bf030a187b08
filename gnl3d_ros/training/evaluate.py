"""`gnl3d eval`: ReferIt3D's accuracy, through the same `Grounder` that users call."""

import math
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from statistics import fmean
from typing import Any

from tqdm import tqdm

from gnl3d_ros.data.referit3d import Reference, read_references
from gnl3d_ros.errors import QueryError
from gnl3d_ros.grounder import Grounder
from gnl3d_ros.scene.result import Result
from gnl3d_ros.scene.room import Room


def answers(
    grounder: Grounder, rooms: Iterable[Room], references: Sequence[Reference]
) -> Iterator[tuple[Reference, Result]]:
    """Each reference to one of `rooms`, with its answer when that room is searched alone."""
    by_room = defaultdict(list)
    for reference in references:
        by_room[reference.room].append(reference)
    for room in tqdm([room for room in rooms if room.name in by_room], desc="rooms", disable=None):
        grounder.set_room(room)
        for reference in by_room[room.name]:
            try:
                yield reference, grounder.ground(reference.text, rooms=[room.name])
            except QueryError:  # a sentence that a user could not ask counts as wrong
                yield reference, Result([], [], {}, grounder.rooms)
        grounder.remove_room(room.name)


def is_right(reference: Reference, result: Result) -> bool:
    """Whether the best candidate is the target."""
    return any(best.instance_id == reference.target for best in result.candidates[:1])


def by_subset(marks: Mapping[str, Sequence[float]]) -> dict[str, dict[str, float]]:
    """The count and the mean of each subset's marks."""
    return {
        name: {"count": len(own), "accuracy": fmean(own)} for name, own in sorted(marks.items())
    }


def references_in(sentences: Path, rooms: Collection[str]) -> tuple[list[Reference], int]:
    """The sentences about `rooms`, and how many others the file has."""
    every = read_references(sentences)
    if not (own := [reference for reference in every if reference.room in rooms]):
        raise ValueError(
            f"none of the {len(every)} sentences of {sentences} is about a room of the map"
        )
    return own, len(every) - len(own)


def evaluate(
    grounder: Grounder, rooms: Iterable[Room], references: Sequence[Reference]
) -> dict[str, Any]:
    """Accuracy in all and by subset, and how far from the target the best candidate is."""
    marks, answered, misses, subsets = [], [], [], defaultdict(list)
    for reference, result in answers(grounder, rooms, references):
        marks.append(is_right(reference, result))
        answered.append(bool(result.targets))
        for name in reference.subsets:
            subsets[name].append(marks[-1])
        room = result.rooms[reference.room]
        for target in room.centers[room.ids == reference.target] if not marks[-1] else ():
            misses += [math.dist(best.center, target) for best in result.candidates[:1]]
    return {
        "count": len(marks),
        "accuracy": fmean(marks),
        "answered": fmean(answered),
        "distance": {"overall": sum(misses) / len(marks), "failures": fmean(misses or [0])},
        "spans": sum(reference.span is not None for reference in references),
        "subsets": by_subset(subsets),
    }
