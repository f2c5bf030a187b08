"""A map and sentences about it, a user's own or ScanNet's, as training data."""

import zlib
from collections.abc import Sequence
from pathlib import Path

import numpy as np
from pydantic.dataclasses import dataclass

from gnl3d_ros.data.grouped import Case, GroupedSet, NegativeRooms, Negatives, Targets, grouped
from gnl3d_ros.data.groups import Answer, Group
from gnl3d_ros.data.meaning import Mention
from gnl3d_ros.data.nouns import Fit, Lexicon
from gnl3d_ros.data.phrasebook import Sentence
from gnl3d_ros.data.referit3d import Reference, read_references
from gnl3d_ros.data.scenes import mapped_scene
from gnl3d_ros.data.tracks import relabelled
from gnl3d_ros.io.text import naming, read_text
from gnl3d_ros.models.config import STRICT, Share
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.scene.room import Room


@dataclass(frozen=True, config=STRICT)
class OwnConfig:
    """Real rooms and sentences."""

    map: str | None = None
    """A map with true labels, whose rooms join the generated ones."""
    sentences: tuple[str, ...] = ()
    """Files of sentences about it, in ReferIt3D's columns."""
    room_list: str | None = None
    """A file with one room's name on each line. Other rooms and their sentences are left out."""
    held_out: Share = 0.0
    """The share of the rooms kept for validation. Names alike up to the last `_` go together."""
    spoken: Share = 0.6
    """How often a sentence comes from the files, where they have a group that is large enough."""
    groups: Targets | None = None
    """Regroup the sentences as G-Sr3D-ST (`single`) or G-Sr3D-MT (`multi`)."""
    negatives: Negatives = "absent"
    """The groups' negative rooms."""
    other_labels: str | None = None
    """What the listener may see in place of the true labels: `hidden`, or a CSV of labels."""
    other_share: Share = 0.5
    """How often it does."""
    fade: Share = 0.0
    """The share of the run over which `other_share` rises from zero."""
    corrector: bool = False
    """Also train a corrector of the `other_labels`. The model then doubts the labels of any map."""
    cache: str | None = None
    """A folder that keeps the rooms and their point features for later runs."""

    def __post_init__(self) -> None:
        if self.groups and self.map and not self.sentences:
            raise ValueError("groups need sentences")
        if self.corrector and self.map and self.other_labels in (None, "hidden"):
            raise ValueError("a corrector needs other_labels, a CSV of the segmenter's labels")


class OwnData:
    """Rooms as scenes, and each of `references` as a group of them."""

    def __init__(
        self,
        rooms: Sequence[Room],
        references: Sequence[Reference],
        lexicon: Lexicon,
        config: OwnConfig,
    ) -> None:
        self.lexicon, self.config = lexicon, config
        true = {room.name: room for room in rooms}
        if config.groups:
            built = grouped(references, true, config.groups, seed=0)
            self._cases = list(NegativeRooms(true).added(built.cases, config.negatives, seed=0))
        else:
            built = GroupedSet([], {})
            self._cases = [Case(own, {own.room: frozenset([own.target])}) for own in references]
        self._rows = {name: row for row, name in enumerate([*true, *built.merges])}
        self.plain = len(true)
        """How many of `scenes` are rooms of the map. Merged rooms follow them."""
        self.scenes = [mapped_scene(built.room(name, true), lexicon) for name in self._rows]
        self.others: list[Room] = []
        """Each scene's room with the other labels, if there are any."""
        if source := config.other_labels:
            others = relabelled(rooms, None if source == "hidden" else Path(source))
            seen = {room.name: room for room in others}
            self.others = [built.room(name, seen) for name in self._rows]

    def groups(self, first: int) -> list[Group]:
        """Each sentence with its rooms, where `scenes` are numbered from `first`."""
        groups = []
        for case in self._cases:
            said = case.reference
            answers = [
                self._answer(said, self._rows[name], ids, first)
                for name, ids in case.targets.items()
            ]
            sentence = Sentence(said.text, ((*said.span, 0),) if said.span else (), rambling=True)
            groups.append(Group(Mention(said.kind), sentence, tuple(answers), parsed=False))
        return groups

    def _answer(self, said: Reference, row: int, ids: frozenset[int], first: int) -> Answer:
        scene, text = self.scenes[row], said.text.lower()
        targets = np.isin(scene.room.ids, list(ids))
        alike = np.isin(scene.kinds, scene.kinds[targets])
        # Only to keep these objects when the room is cut down for a batch.
        spoken_of = np.array(
            [plain_label(own).split(" ")[-1].rstrip("s") in text for own in scene.room.labels]
        )
        fit, doubtful = (alike * np.int8(Fit.EXACT))[None], np.zeros_like(targets)
        return Answer(
            first + row, bool(ids), targets, targets, doubtful, spoken_of | alike, fit, {}
        )


def own_data(rooms: Sequence[Room], config: OwnConfig) -> tuple[OwnData, OwnData | None]:
    """The data to train on, and any that is held out."""
    references = [said for path in config.sentences for said in _checked(path, rooms, config)]
    if config.room_list:
        with naming(path := Path(config.room_list)):
            listed = {line.strip() for line in read_text(path).splitlines()}
        rooms = [room for room in rooms if room.name in listed]
    rooms = [room for room in rooms if len(room)]
    labels = {plain_label(label) for room in rooms for label in room.labels}
    if not rooms or not (references or any(labels)):
        raise ValueError(f"{config.map} has no labelled objects to make sentences about")
    lexicon = Lexicon(labels)

    def side(held: bool) -> OwnData | None:
        own = {room.name: room for room in rooms if (_lot(room.name) < config.held_out) == held}
        about = [said for said in references if said.room in own]
        return OwnData(list(own.values()), about, lexicon, config) if own else None

    if (trained := side(held=False)) is None:
        raise ValueError(f"own.held_out leaves no room of {config.map} to train on")
    return trained, side(held=True)


def _lot(name: str) -> float:
    return zlib.crc32(name.rsplit("_", 1)[0].encode(errors="replace")) / 2**32


def _checked(path: str, rooms: Sequence[Room], config: OwnConfig) -> list[Reference]:
    references, by_name = read_references(Path(path)), {room.name: room for room in rooms}
    if not references:
        raise ValueError(f"{path} holds no sentences")
    for said in references:
        if said.room in by_name and said.target not in by_name[said.room].ids:
            raise ValueError(f"{path}: room {said.room!r} has no object {said.target}")
        if said.room not in by_name and not config.room_list:
            raise ValueError(f"{path}: {config.map} has no room {said.room!r}")
    return references
