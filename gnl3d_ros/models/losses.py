"""GNL3D's two losses, AsphaltNet's offset and span losses, and the compact model's extra ones."""

from dataclasses import dataclass

import torch
from pydantic import NonNegativeFloat
from pydantic.dataclasses import dataclass as checked
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits

from gnl3d_ros.models.config import STRICT, ListenerConfig
from gnl3d_ros.models.gnl3d import GNL3D, EncodedRooms, Query, Scores
from gnl3d_ros.models.matching import HUES


@checked(frozen=True, config=STRICT)
class LossWeights:
    """The weight of each loss."""

    room: NonNegativeFloat = 1.0
    objects: NonNegativeFloat = 0.5
    """Binary cross-entropy on each object, for a multi-target model."""
    selection: NonNegativeFloat = 1.0
    """Cross-entropy over a room's objects."""
    offset: NonNegativeFloat = 0.05
    span: NonNegativeFloat = 0.2
    roles: NonNegativeFloat = 0.15
    """Whether an object is an anchor, and whether it is of the target's class."""
    match: NonNegativeFloat = 0.15
    """Whether a token names an object."""
    senses: NonNegativeFloat = 0.1
    """Which relations each noun is the subject or the anchor of."""
    hues: NonNegativeFloat = 0.3
    """Which colour each object has, and each noun is said to have."""
    relevance: NonNegativeFloat = 0.2


@dataclass(frozen=True, eq=False)
class Truth:
    """What is true of G sentences of T tokens in R rooms of N objects."""

    exists: Tensor
    """(R,): the room holds a target."""
    certain: Tensor
    """(R,): `exists` is beyond doubt."""
    targets: Tensor
    """(R, N): the targets, or the nearest misses in a room with none."""
    best: Tensor
    """(R, N): the targets that should rank first."""
    doubtful: Tensor
    roles: Tensor
    """(R, N, 2): an anchor; of the target's class."""
    offsets: Tensor
    """(R, N, 3): metres from each object to the first of `best`."""
    span: Tensor
    """(G, T): the token is part of the target's noun."""
    senses: Tensor
    """(G, T, S): what is said of the token's noun, its `HUES` first."""
    nouns: Tensor
    """(G, T): the token is part of any noun."""
    hue: Tensor
    """(R, N): the object's colour, from 1; zero where the room has none."""
    match: Tensor
    """(R, N, T, 3): the token names the object loosely, broadly, exactly."""


def _mean(values: Tensor, chosen: Tensor) -> Tensor:
    """The mean over the rows that are `chosen`, or zero if none is."""
    return (values * chosen).sum() / chosen.sum().clamp(min=1)


def _binary(logits: Tensor, truth: Tensor) -> Tensor:
    return binary_cross_entropy_with_logits(logits.float(), truth.float(), reduction="none")


def room_loss(logits: Tensor, truth: Truth) -> Tensor:
    """The paper's scene-level loss."""
    return _mean(_binary(logits, truth.exists), truth.certain)


def selection_loss(logits: Tensor, truth: Truth) -> Tensor:
    """The single-target loss. Any best object will do, and a nearest miss counts for less."""
    missed = logits.logsumexp(dim=1) - logits.masked_fill(~truth.best, -1e4).logsumexp(dim=1)
    return _mean(missed * torch.where(truth.exists, 1.0, 0.3), truth.best.any(dim=1))


def object_loss(logits: Tensor, truth: Truth) -> Tensor:
    """The multi-target loss, in rooms that hold a target."""
    judged = truth.targets | ~truth.doubtful
    return _mean((_binary(logits, truth.targets) * judged).sum(dim=1), truth.exists)


def offset_loss(offsets: Tensor, truth: Truth, mask: Tensor) -> Tensor:
    """AsphaltNet's equation 5, pointing from the object to the target, in rooms with one target."""
    single = truth.exists & (truth.targets.sum(dim=1) == 1)
    return _mean((offsets.float() - truth.offsets).norm(dim=2), mask & single[:, None])


class Losses(nn.Module):
    """Every loss of a batch, with the heads that only training needs."""

    def __init__(self, config: ListenerConfig, weights: LossWeights, senses: int) -> None:
        super().__init__()
        self.weights, self.multi_target = weights, config.multi_target
        self.span, self.senses = nn.Linear(config.width, 1), nn.Linear(config.width, senses - HUES)
        nn.init.constant_(self.senses.bias, -4)
        self.norm = nn.LayerNorm(config.width, elementwise_affine=False)
        self.offset, self.roles = nn.Linear(config.width, 3), nn.Linear(config.width, 2)

    def forward(
        self,
        listener: GNL3D,
        query: Query,
        rooms: EncodedRooms,
        scores: Scores,
        relevance: Tensor | None,
        truth: Truth,
    ) -> dict[str, Tensor]:
        """Each loss by the name of its weight, already weighed."""
        states = [self.norm(state) for state in scores.states]
        # A user's own sentence comes without its nouns marked, and teaches only its target.
        parsed = truth.nouns.any(dim=1, keepdim=True)
        known = rooms.mask & parsed.repeat_interleave(len(rooms.mask) // len(parsed), dim=0)
        span = _binary(self.span(query.states)[..., 0], truth.span)
        roles = _binary(self.roles(states[0]), truth.roles).sum(dim=2)
        losses = {
            "room": room_loss(scores.room, truth),
            "selection": selection_loss(scores.objects, truth),
            "offset": torch.stack(
                [offset_loss(self.offset(s), truth, rooms.mask) for s in states]
            ).mean(),
            "span": (span * (query.mask & parsed)).sum(dim=1).mean(),
            "roles": (roles * known).sum(dim=1).mean(),
        }
        said = _binary(self.senses(query.states), truth.senses[..., HUES:]).sum(dim=2)
        losses["senses"] = 2 * _mean(said, truth.nouns)
        if listener.traits is not None:
            said = _binary(listener.traits.asked_hue(query.states), truth.senses[..., :HUES])
            chances = listener.traits.hue(rooms.place).float().log_softmax(dim=2)
            seen = -chances.gather(2, (truth.hue[..., None] - 1).clamp(min=0))[..., 0]
            losses["hues"] = 2 * _mean(said.sum(dim=2), truth.nouns) + _mean(seen, truth.hue > 0)
        if self.multi_target:
            losses["objects"] = object_loss(scores.objects, truth)
        if relevance is not None:
            losses["relevance"] = room_loss(relevance, truth)
        if query.match is not None:
            wrong = _binary(query.match[..., :3][rooms.label[..., 0]], truth.match).sum(dim=(2, 3))
            # A guessed label says too little of its object to teach what words mean.
            losses["match"] = (wrong * (known & (rooms.trust[..., 0] == 1))).sum(dim=1).mean() / 3
        return {name: getattr(self.weights, name) * loss for name, loss in losses.items()}
