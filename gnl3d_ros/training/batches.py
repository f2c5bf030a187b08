"""A draft of groups as tensors, with the truth that the losses need."""

from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gnl3d_ros.data.groups import Answer, Group
from gnl3d_ros.data.meaning import SENSES
from gnl3d_ros.data.nouns import UNNAMED, Fit
from gnl3d_ros.data.scenes import Scene
from gnl3d_ros.models.inputs import RoomBatch, RoomInput, collate, label_rows, stack_padded
from gnl3d_ros.models.losses import Truth
from gnl3d_ros.models.text import Labels, Words
from gnl3d_ros.scene.geometry import Ints, turn
from gnl3d_ros.scene.survey import right_of
from gnl3d_ros.training.corpus import Corpus, Draft

_MISLABELLED = 5  # objects of a room, at most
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


def batch_of(corpus: Corpus, draft: Draft, other_share: float = 0.0) -> Batch:
    """Tensors for `draft`. Rooms that have other labels show them `other_share` of the time."""
    text, groups, rng = corpus.model.text, draft.groups, np.random.default_rng(draft.seed)
    words, device = text([group.sentence.text for group in groups]), text.model.device
    tables: list[dict[str, int]] = [{"": 0} for _ in groups]
    mentions = list(map(_mention_of_tokens, groups, words.starts))
    rooms, label, facts = [], [], []
    for group, table, mention in zip(groups, tables, mentions, strict=True):
        for answer in group.answers:
            room, own = _room(corpus, group, answer, mention, draft.room_size, other_share, rng)
            rooms.append(room)
            label.append(label_rows(room.labels, table))
            facts.append(own)

    width, each = max(map(len, tables)), len(groups[0].answers)
    label = [rows + at // each * width for at, rows in enumerate(label)]
    names = [name for table in tables for name in (*table, *[""] * (width - len(table)))]
    senses = stack_padded(list(map(_senses, groups, mentions))).to(device)
    kinds = [corpus.lexicon.numbers.get(group.meaning.noun, UNNAMED) for group in groups]
    parsed = np.array([[group.parsed] for group in groups])
    exists = [answer.exists for group in groups for answer in group.answers]
    truth = Truth(
        exists=torch.tensor([bool(found) for found in exists], device=device),
        certain=torch.tensor([found is not None for found in exists], device=device),
        span=torch.from_numpy(np.stack(mentions) == 0).to(device),
        nouns=torch.from_numpy((np.stack(mentions) >= 0) & parsed).to(device),
        kind=torch.tensor(kinds, device=device),
        senses=senses,
        ends=_ends(senses),
        **{name: stack_padded([own[name] for own in facts]).to(device) for name in facts[0]},
    )
    lots = torch.from_numpy(rng.random(len(rooms))).to(device)
    return Batch(words, text.labels(names, len(tables)), collate(rooms, label, device), truth, lots)


def _room(
    corpus: Corpus,
    group: Group,
    answer: Answer,
    mention: Ints,
    size: int,
    other_share: float,
    rng: np.random.Generator,
) -> tuple[RoomInput, dict[str, NDArray]]:
    """One room, cut down and augmented, and its rows of the fields of `Truth`."""
    scene, augment = corpus.scenes[answer.scene], corpus.config.augment
    true, *others = corpus.inputs[answer.scene]
    kept = _kept_rows(scene, answer, size, augment.crop, rng)
    room = (others[0] if others and rng.random() < other_share else true).rows(kept)
    for at, row in enumerate(kept.tolist() if answer.renamed else ()):
        room.labels[at, 0] = answer.renamed.get(row, room.labels[at, 0])
    idle = ~(answer.fit.any(axis=0) | scene.structure)[kept] & (room.trust[:, 0] == 1)
    # The kept rows come in random order, so these are any.
    for at, decoy in zip(
        np.flatnonzero(idle)[:_MISLABELLED], rng.permutation(group.decoys), strict=False
    ):
        room.labels[at, 0] = str(decoy)
    offsets = scene.survey.centers[answer.best.argmax()] - scene.survey.centers[kept]
    if corpus.model.config.listener.relative_geometry:  # then only an object's own frame is known
        front = scene.survey.front[kept]
        axes = np.stack([front, right_of(front)], axis=1)
        offsets[:, :2] = (offsets[:, None, :2] * axes).sum(axis=2)
    elif augment.rotations > 1 or augment.shift:
        angle = 2 * np.pi * rng.integers(augment.rotations) / augment.rotations
        room = room.moved(angle, rng.normal(0, augment.shift, 3) * [1, 1, 0.1])
        offsets[:] = turn(offsets, angle)
    fit = answer.fit[:, kept]
    return room, {
        "targets": answer.targets[kept],
        "best": answer.best[kept],
        "doubtful": answer.doubtful[kept],
        "roles": np.stack([answer.anchors[kept], fit[0] >= Fit.BROAD], axis=1),
        "offsets": offsets,
        "hue": np.array([SENSES.get(own, -1) + 1 for own in scene.paints[kept]]) * scene.coloured,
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


def _ends(senses: Tensor) -> Tensor:
    either, both, second = (
        senses[..., SENSES[name]]
        for name in ("anchors between", "anchors between two", "is second anchor")
    )
    return torch.stack([both | (either & ~second), both | (either & second)], dim=2)


def _kept_rows(
    scene: Scene, answer: Answer, count: int, crop: float | None, rng: np.random.Generator
) -> Ints:
    """Up to `count` rows: the targets, the anchors, what the nouns name, and others by chance."""
    matter = 8 * answer.targets + 4 * answer.anchors + 2 * answer.fit.any(axis=0)
    rows = np.argsort(-(matter + rng.random(len(matter))))
    if crop:
        middle = scene.survey.centers[rows[0], :2] + rng.uniform(-crop, crop, 2) / 2
        inside = (np.abs(scene.survey.centers[rows, :2] - middle) <= crop / 2).all(axis=1)
        rows = rows[inside | (matter[rows] > 0)]
    return rows[:count]
