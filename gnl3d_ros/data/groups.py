"""A sentence with a group of rooms, each of which has no, one or several targets."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.data.decoys import as_label, decoys
from gnl3d_ros.data.meaning import Mention, as_mask, closest_fit, read
from gnl3d_ros.data.nouns import Fit, is_vague, novel_noun
from gnl3d_ros.data.phrasebook import Sentence
from gnl3d_ros.data.relations import CHOICES
from gnl3d_ros.data.scenes import Mask, Scene
from gnl3d_ros.data.speaker import Speaker
from gnl3d_ros.data.wording import word
from gnl3d_ros.scene.geometry import Ints

_BARE = 0.11  # share of sentences that are only a noun
_PATIENCE = 1000  # relations to try
_CHATTY = 0.14
_RENAMED, _RENAMED_BARE = 0.12, 0.4  # share of nouns swapped for one outside the catalogue
_DECOYS = 8


@dataclass(frozen=True)
class Answer:
    """The truth about one sentence in one room. Masks have a flag for each object."""

    scene: int
    exists: bool | None
    """Whether the room has a target; None where people would disagree."""
    targets: Mask
    """The targets or, in a room without any, the objects that come nearest."""
    best: Mask
    """Those of `targets` that the noun names most exactly."""
    doubtful: Mask
    anchors: Mask
    fit: NDArray[np.int8]
    """(mentions, N): the `Fit` of each noun to each object."""
    renamed: dict[int, str]
    """New labels for the rows whose noun the sentence swaps."""


@dataclass(frozen=True)
class Group:
    """One training sample."""

    meaning: Mention
    sentence: Sentence
    answers: tuple[Answer, ...]
    decoys: tuple[str, ...] = ()
    """Labels for objects that the sentence is not about."""
    parsed: bool = True
    """Whether `meaning` is all that the sentence says, or only the target's class."""


class GroupSampler:
    """Draws groups from a fixed set of scenes, which share one lexicon."""

    def __init__(self, scenes: Sequence[Scene]) -> None:
        self.scenes = scenes
        self.lexicon = scenes[0].lexicon
        size = len(self.lexicon.kinds) + 1
        counts = [np.bincount(scene.kinds, minlength=size) for scene in scenes]
        self._counts = np.stack(counts, axis=1).clip(max=9).astype(np.int8)  # class, scene

    def draw(self, random: Random, rooms: int) -> Group:
        """A new sentence, and its answers in `rooms` rooms."""
        chatty = random.random() < _CHATTY
        home, mention = self._describe(random, chatty)
        # Without groups that lack their source, the listener would learn that one room must match.
        at_home = (0.62 if rooms == 1 else 0.85) if mention.clauses else 0.35
        chosen = [home] if random.random() < at_home else []
        if len(chosen) < rooms:
            chosen += self._others(random, mention, rooms - len(chosen))
        random.shuffle(chosen)

        nouns = {
            other.noun: novel_noun(random.random)
            for other in mention.walk()
            if random.random() < (_RENAMED if mention.clauses else _RENAMED_BARE)
            and all(self._plain(index, other.noun) for index in chosen)
        }
        sentence = word(mention, random, chatty, nouns)
        # People slip, and maps lack things: one false clause of many is no reason to refuse.
        slack = int(len(mention.clauses) + chatty >= 3)
        labels = {old: as_label(new, random) for old, new in nouns.items()}
        answers = tuple(self._answer(i, mention, slack, sentence, labels) for i in chosen)
        said = [nouns.get(other.noun, other.noun) for other in mention.walk()]
        misleads = nouns or not mention.clauses or random.random() < 0.3
        others = decoys(said, _DECOYS, self.lexicon, random) if misleads else ()
        return Group(mention, sentence, answers, others)

    def _describe(self, random: Random, chatty: bool) -> tuple[int, Mention]:
        speaker = Speaker(random)
        extra = random.choice([0, 1, 1, 1, 2, 2] if chatty else [0] * 8 + [1, 1, 2])
        for _ in range(_PATIENCE):
            relation = None if random.random() < _BARE else speaker.relation()
            for _ in range(25):
                home = random.randrange(len(self.scenes))
                if mention := speaker.describe(self.scenes[home], relation, extra):
                    if len(mention.clauses) + chatty >= 2 and random.random() < 0.15:
                        mention = speaker.mistake(self.scenes[home], mention)
                    return home, mention
        raise ValueError("the rooms hold nothing that a sentence could describe")

    def _others(self, random: Random, mention: Mention, count: int) -> list[int]:
        """Mostly rooms with every class mentioned, where only the relation decides."""
        target, *anchors = (
            self._counts[self.lexicon.fits(other.noun) >= Fit.BROAD].sum(axis=0, dtype=np.int8)
            for other in mention.walk()
        )
        anchored = np.logical_and.reduce([found > 0 for found in anchors], initial=True)
        compares = any(clause.relation in CHOICES for clause in mention.clauses)
        confusing = self._counts[self.lexicon.lookalikes(mention.noun)].any(axis=0)
        pools = [
            anchored & (target > compares),
            anchored & (target > 0),
            target > 0,
            anchored & (target == 0),
            anchored & (target == 0) & confusing,
            target >= 0,
        ]
        weights = [55, 7, 10, 8, 11, 9] if mention.clauses else [25, 0, 0, 35, 35, 5]
        rows: dict[int, Ints] = {}
        chosen = []
        for pool in random.choices(range(len(pools)), weights, k=count):
            if pool not in rows:
                rows[pool] = np.flatnonzero(pools[pool])
            found = rows[pool] if len(rows[pool]) else np.arange(len(self.scenes))
            chosen.append(int(found[random.randrange(len(found))]))
        return chosen

    def _plain(self, index: int, noun: str) -> bool:
        """Whether the noun names only exact fits here, so that swapping it keeps the truth."""
        scene = self.scenes[index]
        fit = scene.fit(noun)
        return (
            not is_vague(noun)
            and all(scene.room.labels)
            and bool(((fit == Fit.EXACT) | (fit == Fit.NONE)).all())
        )

    def _answer(
        self, index: int, mention: Mention, slack: int, sentence: Sentence, nouns: dict[str, str]
    ) -> Answer:
        scene = self.scenes[index]
        reading = read(scene, mention)
        exists: bool | None = len(reading.rows) > 0 and reading.misses <= slack
        if exists and reading.unsure and not slack:
            exists = None
        if (
            len(reading.rows)
            and reading.misses == slack + 1
            and sentence.rambling
            and len(sentence.text) > 60
        ):
            exists = None
        return Answer(
            scene=index,
            exists=exists,
            targets=as_mask(scene, reading.rows),
            best=as_mask(scene, closest_fit(scene, mention.noun, reading.rows)),
            doubtful=as_mask(scene, reading.doubtful),
            anchors=as_mask(scene, reading.anchors),
            fit=np.stack([scene.fit(other.noun) for other in mention.walk()]),
            renamed={
                row: new
                for old, new in nouns.items()
                for row in np.flatnonzero(scene.fit(old)).tolist()
            },
        )
