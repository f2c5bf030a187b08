"""A user's own map and sentences, as training data."""

from pathlib import Path

import numpy as np

from gnl3d_ros.data.groups import Answer, Group
from gnl3d_ros.data.meaning import Mention
from gnl3d_ros.data.nouns import Fit, Lexicon
from gnl3d_ros.data.phrasebook import Sentence
from gnl3d_ros.data.referit3d import Reference, read_references
from gnl3d_ros.data.scenes import mapped_scene
from gnl3d_ros.io.maps import load_map
from gnl3d_ros.models.text import plain_label


class OwnData:
    """The rooms of `own_map`, and any `sentences` about them."""

    def __init__(self, own_map: str, sentences: str | None) -> None:
        rooms = [room for room in load_map(own_map) if len(room)]
        labels = {plain_label(label) for room in rooms for label in room.labels}
        if not rooms or not (sentences or any(labels)):
            raise ValueError(f"{own_map} has no labelled objects to make sentences about")
        self.lexicon = Lexicon(labels)
        self.scenes = [mapped_scene(room, self.lexicon) for room in rooms]
        self._rows = {room.name: row for row, room in enumerate(rooms)}
        self._references = read_references(Path(sentences)) if sentences else []
        if sentences and not self._references:
            raise ValueError(f"{sentences} holds no sentences")
        for said in self._references:
            if said.room not in self._rows:
                raise ValueError(f"{sentences}: {own_map} has no room {said.room!r} with objects")
            if said.target not in rooms[self._rows[said.room]].ids:
                raise ValueError(f"{sentences}: room {said.room!r} has no object {said.target}")

    def groups(self, first: int) -> list[Group]:
        """Each sentence with its room, where `scenes` are numbered from `first`."""
        return [self._group(reference, first) for reference in self._references]

    def _group(self, reference: Reference, first: int) -> Group:
        row = self._rows[reference.room]
        scene, text = self.scenes[row], reference.text.lower()
        target = scene.room.ids == reference.target
        alike = scene.kinds == scene.kinds[target]
        # Only to keep these objects when the room is cut down for a batch.
        spoken_of = np.array(
            [plain_label(own).split(" ")[-1].rstrip("s") in text for own in scene.room.labels]
        )
        fit = (alike * np.int8(Fit.EXACT))[None]
        answer = Answer(
            first + row, True, target, target, np.zeros_like(target), spoken_of | alike, fit, {}
        )
        return Group(Mention(""), Sentence(reference.text, (), rambling=True), (answer,))
