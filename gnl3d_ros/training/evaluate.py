"""`gnl3d eval`: ReferIt3D's accuracy, through the same `Grounder` that users call."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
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


def evaluate(grounder: Grounder, rooms: Iterable[Room], sentences: Path) -> dict[str, Any]:
    """Accuracy in all and by subset. Sentences about rooms that the map lacks are `skipped`."""
    references = read_references(sentences)
    marks, answered, subsets = [], [], defaultdict(list)
    for reference, result in answers(grounder, rooms, references):
        marks.append(is_right(reference, result))
        answered.append(bool(result.targets))
        for name in reference.subsets:
            subsets[name].append(marks[-1])
    if not marks:
        raise ValueError(
            f"none of the {len(references)} sentences of {sentences} is about a room of the map"
        )
    return {
        "count": len(marks),
        "skipped": len(references) - len(marks),
        "accuracy": fmean(marks),
        "answered": fmean(answered),
        "subsets": {
            name: {"count": len(own), "accuracy": fmean(own)}
            for name, own in sorted(subsets.items())
        },
    }
