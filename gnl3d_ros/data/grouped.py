"""G-Sr3D-ST and G-Sr3D-MT: Sr3D as sentences about groups of rooms (section 4.1)."""

from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache
from random import Random
from typing import Literal

import numpy as np

from gnl3d_ros.data.meaning import Clause, Mention, read
from gnl3d_ros.data.merging import merged
from gnl3d_ros.data.nouns import Lexicon, plural
from gnl3d_ros.data.referit3d import Reference
from gnl3d_ros.data.relations import FILTERS
from gnl3d_ros.data.scenes import mapped_scene
from gnl3d_ros.scene.geometry import Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.survey import Survey

Targets = Literal["single", "multi"]
Negatives = Literal["none", "absent", "hard"]

_POSITIVES = 8  # rooms in a group
_PARTS, _MERGED_OBJECTS = 4, 48  # in a merged room
_MARGIN = 0.2  # metres, as in Sr3D's closest and farthest
_HARD_TRIES = 40
_NUMBERS = {2: "two", 3: "three"}


@dataclass(frozen=True)
class Case:
    """A sentence, and the ids of its targets in each room of its group."""

    reference: Reference
    """One of the references with this text."""
    targets: Mapping[str, frozenset[int]]


@dataclass(frozen=True)
class GroupedSet:
    """Cases, and how to make the merged rooms that they name."""

    cases: list[Case]
    merges: Mapping[str, Sequence[tuple[str, Ints]]]

    def room(self, name: str, rooms: Mapping[str, Room]) -> Room:
        """The room of this name, made of `rooms` with whatever labels they carry."""
        if name not in self.merges:
            return rooms[name]
        return merged(name, [(rooms[part], rows) for part, rows in self.merges[name]])

    def sizes(self) -> dict[str, int]:
        """How many groups have a single room, and how many have multiple rooms."""
        single = sum(len(case.targets) == 1 for case in self.cases)
        return {"single": single, "multiple": len(self.cases) - single}


def grouped(
    references: Sequence[Reference], rooms: Mapping[str, Room], targets: Targets, seed: int
) -> GroupedSet:
    """Groups of the rooms that share a sentence. `rooms` must carry their true labels."""
    if not all(reference.kind and reference.anchors for reference in references):
        raise ValueError("groups need Sr3D's columns instance_type and anchors_types")
    random = Random(seed)
    cases = _shared([(own, frozenset([own.target])) for own in references], random)
    if targets == "single":
        return GroupedSet(cases, {})
    merges: dict[str, Sequence[tuple[str, Ints]]] = {}
    joined = [_join(case, rooms, random, merges) for case in cases if len(case.targets) > 1]
    return GroupedSet(joined + _shared(list(_counted(references, rooms, random)), random), merges)


def _shared(found: list[tuple[Reference, frozenset[int]]], random: Random) -> list[Case]:
    by_text, first = defaultdict[str, dict[str, frozenset[int]]](dict), dict[str, Reference]()
    for reference, ids in found:
        first.setdefault(reference.text, reference)
        by_text[reference.text].setdefault(reference.room, ids)
    cases = []
    for text, answers in by_text.items():
        rooms = random.sample(list(answers.items()), len(answers))
        starts = range(0, len(rooms), _POSITIVES)
        cases += [Case(first[text], dict(rooms[at : at + _POSITIVES])) for at in starts]
    return cases


def _join(
    case: Case,
    rooms: Mapping[str, Room],
    random: Random,
    merges: dict[str, Sequence[tuple[str, Ints]]],
) -> Case:
    """`case` with its rooms merged a few at a time, each merge noted in `merges`."""
    left, targets = list(case.targets), dict[str, frozenset[int]]()
    while left:
        count = random.randint(1 if targets else 2, _PARTS)
        names, left = left[:count], left[count:]
        if len(names) == 1:
            targets[names[0]] = case.targets[names[0]]
            continue
        parts = [(own, _needed(rooms[own], case, len(names), random)) for own in names]
        flags = [np.isin(rooms[own].ids[rows], list(case.targets[own])) for own, rows in parts]
        merges[name := f"merge#{len(merges)}"] = parts
        targets[name] = frozenset(np.flatnonzero(np.concatenate(flags)).tolist())
    return Case(case.reference, targets)


def _needed(room: Room, case: Case, parts: int, random: Random) -> Ints:
    """Rows of the classes that the sentence names, and others by chance up to this part's share."""
    named = np.isin(room.labels, [case.reference.kind, *case.reference.anchors])
    named |= np.isin(room.ids, list(case.targets[room.name]))
    others = np.flatnonzero(~named).tolist()
    spare = min(max(_MERGED_OBJECTS // parts - int(named.sum()), 0), len(others))
    named[random.sample(others, spare)] = True
    return np.flatnonzero(named)


def _counted(
    references: Sequence[Reference], rooms: Mapping[str, Room], random: Random
) -> Iterator[tuple[Reference, frozenset[int]]]:
    """The template number-target-relation-anchor, wherever the count leaves no doubt."""
    gaps = cache(lambda name: Survey(rooms[name]).gap)
    distinct = {
        (own.room, own.kind, own.relation, own.anchors): own
        for own in references
        if own.relation in ("closest", "farthest")
    }
    for own in distinct.values():
        room, labels = rooms[own.room], np.array(rooms[own.room].labels)
        rows, anchors = (np.flatnonzero(labels == name) for name in (own.kind, own.anchors[0]))
        if len(anchors) != 1:
            continue
        apart = gaps(own.room)[rows, anchors[0]] * (1 if own.relation == "closest" else -1)
        order, steps = apart.argsort(), np.diff(np.sort(apart))
        if counts := [n for n in _NUMBERS if n < len(rows) and steps[n - 1] > _MARGIN]:
            count = random.choice(counts)
            words = "closest to" if own.relation == "closest" else "farthest from"
            text = f"find {_NUMBERS[count]} {plural(own.kind)} {words} the {own.anchors[0]}"
            yield replace(own, text=text), frozenset(room.ids[rows[order[:count]]].tolist())


class NegativeRooms:
    """Finds rooms of which a sentence is false."""

    def __init__(self, rooms: Mapping[str, Room]) -> None:
        self._labels = {name: set(room.labels) for name, room in rooms.items()}
        lexicon = Lexicon(label for room in rooms.values() for label in room.labels)
        self._scene = cache(lambda name: mapped_scene(rooms[name], lexicon))

    def added(self, cases: Sequence[Case], kind: Negatives, seed: int) -> Iterator[Case]:
        """Each case with as many negative rooms as positive ones, as far as there are any.

        A group of one room stays one room, which is negative half of the time. Cases for which no
        negative room exists are left out.
        """
        random = Random(seed)
        for case in cases:
            if kind == "none":
                yield case
                continue
            found = self._find(case.reference, kind == "hard", len(case.targets), random)
            empty = {name: frozenset[int]() for name in found if name not in case.targets}
            if len(case.targets) > 1 and empty:
                yield Case(case.reference, {**case.targets, **empty})
            elif empty:
                yield random.choice([case, Case(case.reference, empty)])

    def _find(self, said: Reference, hard: bool, count: int, random: Random) -> list[str]:
        """The paper's negatives lack a class. Hard ones have each class, but not the relation."""
        needs = {said.kind, *said.anchors}
        names = [name for name, labels in self._labels.items() if (needs <= labels) == hard]
        names = random.sample(names, min(len(names), _HARD_TRIES if hard else count))
        if not hard:
            return names
        relation = "on" if said.relation == "supported-by" else said.relation
        if relation not in FILTERS:  # something is always the closest
            return []
        mention = Mention(said.kind, (Clause(relation, tuple(map(Mention, said.anchors))),))
        readings = ((name, read(self._scene(name), mention)) for name in names)
        return [name for name, reading in readings if reading.misses and not reading.unsure][:count]
