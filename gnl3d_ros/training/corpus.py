"""A fixed set of rooms, and an endless, repeatable stream of sentences about them."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from random import Random

import numpy as np
from tqdm import tqdm, trange

from gnl3d_ros.data.augment import masked, with_synonyms
from gnl3d_ros.data.groups import Group, GroupSampler
from gnl3d_ros.data.nouns import catalog_lexicon
from gnl3d_ros.data.own import OwnData
from gnl3d_ros.data.scenes import Scene, generate_scene
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import RoomInput, room_input
from gnl3d_ros.training.config import DataConfig
from gnl3d_ros.training.prepared import prepared_backbone

_SORTED_STEPS = 12  # sentences for this many steps are sorted by length, which saves padding


@dataclass(frozen=True)
class Draft:
    """A batch before it becomes tensors."""

    groups: Sequence[Group]
    room_size: int
    seed: int


class Corpus:
    """`rooms` generated rooms and the `own` ones, each described once."""

    def __init__(
        self,
        model: Model,
        config: DataConfig,
        rooms: int,
        seed: Sequence[int],
        quiet: bool,
        own: OwnData | None = None,
    ) -> None:
        self.model, self.config, self.seed = model, config, tuple(seed)
        self.lexicon = own.lexicon if own else catalog_lexicon()
        self.scenes: list[Scene] = []
        self.inputs: list[tuple[RoomInput, ...]] = []
        """For each scene: as it is and, if it has any, with its other labels."""
        for index in trange(rooms, desc="rooms", disable=quiet or not rooms):
            rng = np.random.default_rng([*seed, index])
            scene = generate_scene(rng, self.lexicon, scanned=rng.random() < config.scanned)
            backbone = partial(model.points.describe, rng=rng)
            self.scenes.append(scene)
            self.inputs.append((room_input(scene.room, model.config, backbone),))
        self._spoken, self._spoken_share, described = list[Group](), 0.0, rooms
        if own:
            described = self._add(own, quiet)
        self._sampler = GroupSampler(self.scenes[:described])
        self._at_least = cache(lambda size: [g for g in self._spoken if len(g.answers) >= size])
        self._about = defaultdict[int, list[Group]](list)
        for group in self._spoken:
            self._about[group.answers[0].scene].append(group)
        self._drafts: dict[int, tuple[int, list[Draft]]] = {}

    def _add(self, own: OwnData, quiet: bool) -> int:
        """Add the `own` rooms, and count the scenes that generated sentences may be about."""
        backbone = prepared_backbone(self.model, own.config.cache)
        tracks = [[scene.room for scene in own.scenes], *([own.others] if own.others else [])]
        inputs = [
            tuple(room_input(track[row], self.model.config, backbone) for track in tracks)
            for row in tqdm(range(len(own.scenes)), desc="own rooms", disable=quiet)
        ]
        # Repeated, so that about as many sentences are about the user's rooms as are not.
        repeats = max(len(self.scenes) // own.plain, 1) - 1
        first = len(self.scenes) + repeats * own.plain
        self.scenes += own.scenes[: own.plain] * repeats + own.scenes
        self.inputs += inputs[: own.plain] * repeats + inputs
        self._spoken, self._spoken_share = own.groups(first), own.config.spoken
        return first + own.plain

    def draft(self, step: int, lane: int) -> Draft:
        """Batch number `lane` of a step. It depends on nothing but the seed and these two."""
        block, at = divmod(step, _SORTED_STEPS)
        if self._drafts.get(lane, (None,))[0] != block:
            self._drafts[lane] = block, self._draft_block(block, lane)
        return self._drafts[lane][1][at]

    def _draft_block(self, block: int, lane: int) -> list[Draft]:
        # Lanes agree on shapes, so that no process waits for another.
        shared, own = Random(f"{self.seed} {block}"), Random(f"{self.seed} {block} {lane}")
        sizes, cuts = self.config.group_sizes, self.config.room_sizes
        each = shared.choices(list(sizes), list(sizes.values()))[0]
        count = self.config.batch_rooms // each
        if self.config.one_room and self._spoken:
            batches = [self._about_one_room(own, count) for _ in range(_SORTED_STEPS)]
        else:
            groups = [self._group(own, each) for _ in range(count * _SORTED_STEPS)]
            groups.sort(key=lambda group: len(group.sentence.text))
            batches = [groups[at : at + count] for at in range(0, len(groups), count)]
        return [
            Draft(
                [self._reworded(group, own) for group in batches[at]],
                shared.choices(list(cuts), list(cuts.values()))[0],
                own.getrandbits(62),
            )
            for at in shared.sample(range(_SORTED_STEPS), _SORTED_STEPS)
        ]

    def _group(self, random: Random, rooms: int) -> Group:
        if (pool := self._at_least(rooms)) and random.random() < self._spoken_share:
            group = random.choice(pool)
            return replace(group, answers=tuple(random.sample(group.answers, rooms)))
        return self._sampler.draw(random, rooms)

    def _about_one_room(self, random: Random, count: int) -> list[Group]:
        pool = self._about[random.choice(self._spoken).answers[0].scene]
        chosen = random.sample(pool, min(count, len(pool)))
        return [replace(group, answers=group.answers[:1]) for group in chosen]

    def _reworded(self, group: Group, random: Random) -> Group:
        augment, sentence = self.config.augment, group.sentence
        if augment.synonyms:
            sentence = with_synonyms(sentence, augment.synonyms, random)
        if augment.mask_noun and random.random() < augment.mask_noun:
            sentence = masked(sentence, self.model.text.tokenizer.mask_token)
        return replace(group, sentence=sentence)
