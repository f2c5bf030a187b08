"""Generated rooms, and an endless, repeatable stream of batches about them."""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from tqdm import trange

from gnl3d_ros.data.groups import Answer, Group, GroupSampler
from gnl3d_ros.data.meaning import SENSES
from gnl3d_ros.data.nouns import Fit, catalog_lexicon
from gnl3d_ros.data.own import OwnData
from gnl3d_ros.data.scenes import generate_scene
from gnl3d_ros.models.folder import Model
from gnl3d_ros.models.inputs import RoomBatch, collate, label_rows, room_input, stack_padded
from gnl3d_ros.models.losses import Truth
from gnl3d_ros.models.text import Labels, Words
from gnl3d_ros.scene.geometry import Ints
from gnl3d_ros.scene.survey import right_of
from gnl3d_ros.training.config import DataConfig

_SORTED_STEPS = 12  # sentences for this many steps are sorted by length, which saves padding
_FITS = np.array([Fit.LOOSE, Fit.BROAD, Fit.EXACT])


@dataclass(frozen=True, eq=False)
class Batch:
    """G sentences with K rooms each."""

    words: Words
    labels: Labels
    """(G, L): the labels in each group."""
    rooms: RoomBatch
    truth: Truth
    lots: Tensor
    """(G * K,): random numbers for the curriculum."""


@dataclass(frozen=True)
class Draft:
    """A batch before it becomes tensors."""

    groups: Sequence[Group]
    room_size: int
    seed: int


class Corpus:
    """A fixed set of generated rooms and of the user's `own`, each described once."""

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
        self.scenes, self.inputs = [], []
        lexicon = own.lexicon if own else catalog_lexicon()
        for index in trange(rooms, desc="rooms", disable=quiet):
            rng = np.random.default_rng([*seed, index])
            self.scenes.append(generate_scene(rng, lexicon, scanned=rng.random() < config.scanned))
            self.inputs.append(room_input(self.scenes[-1].room, model.points, model.config))
        self.spoken = own.groups(first=rooms) if own else []
        if own:
            # Repeated, so that about as many sentences are about the user's rooms as are not.
            times = max(rooms // len(own.scenes), 1)
            self.scenes += own.scenes * times
            self.inputs += [
                room_input(s.room, model.points, model.config) for s in own.scenes
            ] * times
        self.sampler = GroupSampler(self.scenes)
        self._drafts: dict[int, tuple[int, list[Draft]]] = {}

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
        groups = [
            own.choice(self.spoken)
            if self.spoken and each == 1 and own.random() < self.config.spoken
            else self.sampler.draw(own, each)
            for _ in range(count * _SORTED_STEPS)
        ]
        groups.sort(key=lambda group: len(group.sentence.text))
        return [
            Draft(
                groups[at * count : (at + 1) * count],
                shared.choices(list(cuts), list(cuts.values()))[0],
                own.getrandbits(62),
            )
            for at in shared.sample(range(_SORTED_STEPS), _SORTED_STEPS)
        ]

    def batch(self, draft: Draft) -> Batch:
        """Tensors for `draft`, on the model's device."""
        rng, device = np.random.default_rng(draft.seed), self.model.text.model.device
        words = self.model.text([group.sentence.text for group in draft.groups])
        tables: list[dict[str, int]] = [{"": 0} for _ in draft.groups]
        rooms, label, facts = [], [], []
        mentions = [
            _mention_of_tokens(g, starts)
            for g, starts in zip(draft.groups, words.starts, strict=True)
        ]
        for group, table, mention in zip(draft.groups, tables, mentions, strict=True):
            for answer in group.answers:
                kept = _kept_rows(answer, draft.room_size, rng)
                rooms.append(self.inputs[answer.scene].rows(kept))
                label.append(label_rows(_renamed(rooms[-1].labels, kept, answer), table))
                facts.append(self._facts(answer, kept, mention))

        width, each = max(map(len, tables)), len(draft.groups[0].answers)
        label = [rows + at // each * width for at, rows in enumerate(label)]
        names = [name for table in tables for name in (*table, *[""] * (width - len(table)))]
        exists = [answer.exists for group in draft.groups for answer in group.answers]
        truth = Truth(
            exists=torch.tensor([bool(found) for found in exists], device=device),
            certain=torch.tensor([found is not None for found in exists], device=device),
            span=torch.from_numpy(np.stack(mentions) == 0).to(device),
            nouns=torch.from_numpy(np.stack(mentions) >= 0).to(device),
            senses=stack_padded(list(map(_senses, draft.groups, mentions))).to(device),
            **{name: stack_padded([own[name] for own in facts]).to(device) for name in facts[0]},
        )
        lots = torch.from_numpy(rng.random(len(rooms))).to(device)
        return Batch(
            words,
            self.model.text.labels(names, len(tables)),
            collate(rooms, label, device),
            truth,
            lots,
        )

    def _facts(self, answer: Answer, kept: Ints, mention: Ints) -> dict[str, NDArray]:
        """One room's rows of the fields of `Truth`."""
        scene = self.scenes[answer.scene]
        survey = scene.survey
        offsets = survey.centers[answer.best.argmax()] - survey.centers[kept]
        if self.model.config.listener.relative_geometry:  # then only an object's own frame is known
            front, flat = survey.front[kept], offsets[:, :2].copy()
            offsets[:, 0], offsets[:, 1] = (
                (flat * front).sum(axis=1),
                (flat * right_of(front)).sum(axis=1),
            )
        fit = answer.fit[:, kept]
        return {
            "targets": answer.targets[kept],
            "best": answer.best[kept],
            "doubtful": answer.doubtful[kept],
            "roles": np.stack([answer.anchors[kept], fit[0] >= Fit.BROAD], axis=1),
            "offsets": offsets,
            "hue": np.array([SENSES.get(paint, -1) + 1 for paint in scene.paints[kept]])
            * scene.coloured,
            "match": (fit[mention].T * (mention >= 0))[..., None] >= _FITS,
        }


def _mention_of_tokens(group: Group, starts: Ints) -> Ints:
    """(T,): which mention's noun each token is part of, or -1."""
    mention = np.full(len(starts), -1)
    for start, end, number in group.sentence.spans:
        mention[(starts >= start) & (starts < end)] = number
    return mention


def _senses(group: Group, mention: Ints) -> NDArray[np.bool_]:
    """(T, S): what is said of each token's noun."""
    senses = np.zeros((len(mention), len(SENSES)), dtype=bool)
    for number, said in enumerate(group.meaning.senses()):
        senses[np.ix_(mention == number, said)] = True
    return senses


def _kept_rows(answer: Answer, count: int, rng: np.random.Generator) -> Ints:
    """Up to `count` rows: the targets, the anchors, what the nouns name, and others by chance."""
    matter = 8 * answer.targets + 4 * answer.anchors + 2 * answer.fit.any(axis=0)
    return np.argsort(-(matter + rng.random(len(matter))))[:count]


def _renamed(labels: NDArray[np.object_], kept: Ints, answer: Answer) -> NDArray[np.object_]:
    if answer.renamed:
        labels[:, 0] = [
            answer.renamed.get(row, old)
            for row, old in zip(kept.tolist(), labels[:, 0], strict=True)
        ]
    return labels
