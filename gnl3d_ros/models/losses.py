"""GNL3D's two losses, AsphaltNet's offset and span losses, and the compact model's extra ones."""

from dataclasses import dataclass, replace

import torch
from pydantic import NonNegativeFloat
from pydantic.dataclasses import dataclass as checked
from torch import Tensor, nn
from torch.nn.functional import binary_cross_entropy_with_logits, cross_entropy

from gnl3d_ros.models.config import STRICT, ListenerConfig
from gnl3d_ros.models.gnl3d import GNL3D
from gnl3d_ros.models.listener import EncodedRooms, Listener, Query, Scores, for_each_room
from gnl3d_ros.models.matching import HUES, TraitMatch, naming_logits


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
    sentence_class: NonNegativeFloat = 0.0
    """The target's class from the whole sentence, which the span loss replaces."""
    roles: NonNegativeFloat = 0.15
    """Whether an object is an anchor, and whether it is of the target's class."""
    match: NonNegativeFloat = 0.15
    """Whether a token names an object."""
    senses: NonNegativeFloat = 0.1
    """Which relations each noun is the subject or the anchor of."""
    hues: NonNegativeFloat = 0.3
    """Which colour each object has, and each noun is said to have."""
    relevance: NonNegativeFloat = 0.4
    own_names: NonNegativeFloat = 0.0
    """Some word of a sentence from a file names its target's label."""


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
    kind: Tensor
    """(G,): the class that it names."""
    senses: Tensor
    """(G, T, S): what is said of the token's noun, its `HUES` first."""
    ends: Tensor
    """(G, T, 2): the token names the first, the second of the two that something is between."""
    nouns: Tensor
    """(G, T): the token is part of any noun. Only generated sentences have them marked."""
    hue: Tensor
    """(R, N): the object's colour, from 1; zero where the room has none."""
    match: Tensor
    """(R, N, T, 3): the token names the object loosely, broadly, exactly."""

    @property
    def parsed(self) -> Tensor:
        """(G, 1): the sentence has its nouns marked."""
        return self.nouns.any(dim=1, keepdim=True)

    def among(self, attended: Tensor) -> "Truth":
        """What there is to learn from these objects (R, N). A room without its target is moot."""
        best = self.best & attended
        lost = self.exists & ~best.any(dim=1)
        return replace(
            self,
            exists=self.exists & ~lost,
            certain=self.certain & ~lost,
            targets=self.targets & attended,
            best=best,
        )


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


def span_loss(logits: Tensor, span: Tensor, mask: Tensor) -> Tensor:
    """AsphaltNet's equation 6, for logits (R, T). A sentence without a span teaches nothing."""
    return (_binary(logits, span) * (mask & span.any(dim=1, keepdim=True))).sum(dim=1).mean()


class Losses(nn.Module):
    """Every loss of a batch, with the heads that only training needs."""

    def __init__(
        self, config: ListenerConfig, weights: LossWeights, senses: int, classes: int
    ) -> None:
        super().__init__()
        self.weights, self.multi_target = weights, config.multi_target
        self.span, self.senses = nn.Linear(config.width, 1), nn.Linear(config.width, senses - HUES)
        nn.init.constant_(self.senses.bias, -4)
        self.norm = nn.LayerNorm(config.width, elementwise_affine=False)
        self.offset = nn.Linear(config.width, 3) if config.name == "gnl3d" else None
        self.roles = nn.Linear(config.width, 2)
        self.kind = nn.Linear(config.width, classes) if weights.sentence_class else None

    def forward(
        self,
        listener: Listener,
        query: Query,
        rooms: EncodedRooms,
        scores: Scores,
        relevance: Tensor | None,
        truth: Truth,
    ) -> dict[str, Tensor]:
        """Each loss by the name of its weight, already weighed."""
        attended = rooms.mask if scores.attended is None else scores.attended
        whole, truth = truth, truth.among(attended)
        states = [self.norm(state) for state in scores.states]
        offsets = scores.offsets if self.offset is None else map(self.offset, states)
        words = query.states if scores.words is None else self.norm(scores.words)
        span, mask, kind = (
            for_each_room(part, len(words)) for part in (truth.span, query.mask, truth.kind)
        )
        losses = {
            "room": room_loss(scores.room, truth),
            "selection": selection_loss(scores.objects, truth),
            "offset": torch.stack([offset_loss(own, truth, attended) for own in offsets]).mean(),
            "span": span_loss(self.span(words)[..., 0], span, mask),
            **self._of_meaning(query, rooms, states[0], truth),
        }
        if self.kind is not None:
            losses["sentence_class"] = cross_entropy(self.kind(words[:, 0]).float(), kind)
        if self.weights.own_names and query.match is not None:
            losses["own_names"] = _naming_loss(query.match, rooms, whole)
        if self.multi_target:
            losses["objects"] = object_loss(scores.objects, truth)
        if relevance is not None:
            losses["relevance"] = room_loss(relevance, truth)
        if isinstance(listener, GNL3D) and listener.between is not None:
            ends = _binary(listener.between.ends(query.states), truth.ends).sum(dim=2)
            losses["senses"] += 2 * (ends * (query.mask & truth.parsed)).sum(dim=1).mean()
        if isinstance(listener, GNL3D) and listener.traits is not None:
            losses["hues"] = _hue_loss(listener.traits, query, rooms, truth)
        return {name: getattr(self.weights, name) * loss for name, loss in losses.items()}

    def _of_meaning(
        self, query: Query, rooms: EncodedRooms, objects: Tensor, truth: Truth
    ) -> dict[str, Tensor]:
        """The losses that need every noun marked, as only generated sentences have them."""
        known = rooms.mask & for_each_room(truth.parsed, len(rooms.mask))
        roles = _binary(self.roles(objects), truth.roles).sum(dim=2)
        said = _binary(self.senses(query.states), truth.senses[..., HUES:]).sum(dim=2)
        losses = {
            "roles": (roles * known).sum(dim=1).mean(),
            "senses": 2 * _mean(said, truth.nouns),
        }
        if query.match is not None:
            wrong = _binary(query.match[..., :3][rooms.label[..., 0]], truth.match).sum(dim=(2, 3))
            # A guessed label says too little of its object to teach what words mean.
            losses["match"] = (wrong * (known & (rooms.trust[..., 0] == 1))).sum(dim=1).mean() / 3
        return losses


def _naming_loss(match: Tensor, rooms: EncodedRooms, truth: Truth) -> Tensor:
    logits = naming_logits(match)[rooms.label[..., 0]]
    spoken = truth.exists[:, None] & ~for_each_room(truth.parsed, len(logits))
    return _mean(_binary(logits, truth.best), truth.best & spoken & (rooms.trust[..., 0] == 1))


def _hue_loss(traits: TraitMatch, query: Query, rooms: EncodedRooms, truth: Truth) -> Tensor:
    said = _binary(traits.asked_hue(query.states), truth.senses[..., :HUES])
    chances = traits.hue(rooms.place).float().log_softmax(dim=2)
    seen = -chances.gather(2, (truth.hue[..., None] - 1).clamp(min=0))[..., 0]
    return 2 * _mean(said.sum(dim=2), truth.nouns) + _mean(seen, truth.hue > 0)
