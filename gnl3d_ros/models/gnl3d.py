"""GNL3D, the Grouped Neural Listener (Advancing 3D Object Grounding Beyond a Single 3D Scene)."""

from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.models.config import ListenerConfig
from gnl3d_ros.models.consensus import ConsensusAggregation, ConsensusRefinement
from gnl3d_ros.models.geometry import feature_counts
from gnl3d_ros.models.inputs import RoomBatch
from gnl3d_ros.models.layers import EncoderLayer, Pairs, key_bias, mlp
from gnl3d_ros.models.matching import (
    MATCHES,
    LabelMatch,
    RoomRelevance,
    TraitMatch,
    WordReading,
    mix_labels,
)
from gnl3d_ros.models.text import Labels, Words


@dataclass(frozen=True, eq=False)
class EncodedRooms:
    """All that the listener knows of R rooms before it hears a query."""

    semantic: Tensor
    """(R, N, D): each object alone."""
    contextual: Tensor
    """(R, N, D): each object among the others."""
    place: Tensor
    """(R, N, D): each object's box and colour."""
    pairs: Tensor
    label: Tensor
    trust: Tensor
    mask: Tensor

    def summary(self) -> Tensor:
        """(R, D): each room's mean object."""
        return (self.contextual * self.mask[..., None]).sum(dim=1) / self.mask.sum(
            dim=1, keepdim=True
        )


@dataclass(frozen=True, eq=False)
class Query:
    """G sentences, as far as they can be read without the rooms."""

    states: Tensor
    """(G, T, D)."""
    mask: Tensor
    match: Tensor | None
    """(G * L, T, MATCHES): logits for each label of the sentence's group."""


@dataclass(frozen=True, eq=False)
class Scores:
    """Logits for R rooms."""

    room: Tensor
    """(R,): the room holds a target."""
    objects: Tensor
    """(R, N): the object is a target, if its room holds one."""
    states: tuple[Tensor, ...]
    """(R, N, D) after each fusion layer, for the extra losses."""


class SceneEncoder(nn.Module):
    """Objects from their points, labels and boxes, then the spatial transformer (section 3.2)."""

    def __init__(self, config: ListenerConfig, text_width: int, point_width: int) -> None:
        super().__init__()
        features = feature_counts(config.relative_geometry)[0]
        self.points = nn.Linear(point_width, config.width, bias=False)
        self.label = nn.Linear(2 * text_width, config.width, bias=False)
        self.trust = nn.Linear(1, config.width)
        self.place = mlp(features, config.width, config.width)
        self.norm, self.last_norm = nn.LayerNorm(config.width), nn.LayerNorm(config.width)
        self.layers = nn.ModuleList(
            EncoderLayer(config, spatial=True) for _ in range(config.spatial_layers)
        )

    def forward(self, rooms: RoomBatch, labels: Labels) -> EncodedRooms:
        named = mix_labels(
            self.label(labels.meaning.flatten(-2) * 8).flatten(0, -2), rooms.label, rooms.trust
        )
        semantic = self.norm(named + self.points(rooms.points) + self.trust(rooms.trust[..., :1]))
        place, pairs = 4 * self.place(rooms.objects), Pairs(rooms.pairs)
        objects = semantic
        for layer in self.layers:
            objects = layer(objects + place, key_bias(rooms.mask), pairs)
        contextual = self.last_norm(objects)
        return EncodedRooms(
            semantic, contextual, place, rooms.pairs, rooms.label, rooms.trust, rooms.mask
        )


class SentenceEncoder(nn.Module):
    """Brings the pretrained encoder's tokens to the listener's width, then reads them further."""

    def __init__(self, config: ListenerConfig, text_width: int) -> None:
        super().__init__()
        self.in_context, self.alone = (
            nn.Linear(text_width, config.width),
            nn.Linear(text_width, config.width),
        )
        self.neighbours = nn.Linear(3 * config.width, config.width) if config.word_layers else None
        self.layers = nn.ModuleList(
            EncoderLayer(config, spatial=False) for _ in range(config.word_layers)
        )
        self.norm = nn.LayerNorm(config.width)

    def forward(self, words: Words) -> Tensor:
        """(G, T, D)."""
        alone = self.alone(words.meaning * 12)
        alone = alone.gather(1, words.word[..., None].expand(-1, -1, alone.shape[2]))
        states = (self.in_context(words.states) + alone).float() * words.mask[..., None]
        if self.neighbours is not None:
            shifted = [pad(states, (0, 0, shift, -shift)) for shift in (-1, 1, 2)]
            states = states + self.neighbours(torch.cat(shifted, dim=2))
        for layer in self.layers:
            states = layer(states, key_bias(words.mask))
        return self.norm(states)


class Fusion(nn.Module):
    """One transformer over a room's objects and the words, with the two heads (section 3.5)."""

    def __init__(self, config: ListenerConfig) -> None:
        super().__init__()
        self.types = nn.Parameter(0.1 * torch.randn(2, config.width))
        self.layers = nn.ModuleList(
            EncoderLayer(config, config.relative_geometry) for _ in range(config.fusion_layers)
        )
        self.pull = nn.Linear(MATCHES, config.heads, bias=False) if config.label_matching else None
        self.norm = nn.LayerNorm(config.width)
        self.room_head = mlp(config.width, config.width, 1)
        self.object_head = mlp(config.width, config.width, 1 + config.object_evidence)

    def forward(
        self,
        words: Tensor,
        word_mask: Tensor,
        objects: Tensor,
        rooms: EncodedRooms,
        pairs: Pairs,
        affinity: Tensor | None,
    ) -> Scores:
        """Words (R, T, D) and objects (R, N, D) to scores."""
        tokens, count = words.shape[1], objects.shape[1]
        x = torch.cat([words + self.types[0], objects + self.types[1]], dim=1)
        bias = key_bias(torch.cat([word_mask, rooms.mask], dim=1))
        if self.pull is not None and affinity is not None:
            pull = pad(4 * self.pull(affinity).permute(0, 3, 1, 2), (0, count, tokens, 0))
            bias = bias + (pull + pull.transpose(2, 3))
        place, states = pad(rooms.place, (0, 0, tokens, 0)) / len(self.layers), []
        for layer in self.layers:
            x = layer(x + place, bias, pairs)
            states.append(x[:, tokens:])
        x = self.norm(x)
        logits = self.object_head(x[:, tokens:]).float().masked_fill(~rooms.mask[..., None], -1e4)
        evidence = logits[..., 1:].logsumexp(dim=1).sum(dim=1)
        return Scores(self.room_head(x[:, 0])[:, 0] + evidence, logits[..., 0], tuple(states))


class GNL3D(nn.Module):
    """The listener, in steps: `scene` runs once for a room, and the others for each query.

    Rooms lie in order of their group, K for each of G sentences. A query on a map has G = 1.
    """

    def __init__(self, config: ListenerConfig, text_width: int, point_width: int) -> None:
        super().__init__()
        self.scene = SceneEncoder(config, text_width, point_width)
        self.sentence = SentenceEncoder(config, text_width)
        self.matching = LabelMatch(config, text_width) if config.label_matching else None
        self.reading = WordReading(config) if config.label_matching else None
        self.traits = TraitMatch(config) if config.trait_matching else None
        self.relevance = RoomRelevance(config) if config.consensus_rooms else None
        self.aggregation = ConsensusAggregation(config)
        self.refinement = ConsensusRefinement(config)
        self.fusion = Fusion(config)

    def hear(self, words: Words, labels: Labels) -> Query:
        """Read the sentences, and match them with their groups' labels (G, L)."""
        states = self.sentence(words)
        match = (
            None if self.matching is None else self.matching(states, words, labels).flatten(0, 1)
        )
        return Query(states, words.mask, match)

    def screen(self, query: Query, label: Tensor, summary: Tensor) -> Tensor | None:
        """Cheap room logits (R,), from rooms' labels (R, any) and summaries; None if not built."""
        if self.relevance is None or query.match is None:
            return None
        groups = len(query.states)
        present = query.match.detach().sigmoid()[label].amax(dim=1).unflatten(0, (groups, -1))
        return self.relevance(
            query.states, query.mask, present, summary.unflatten(0, (groups, -1))
        ).flatten()

    def agree(
        self,
        query: Query,
        rooms: EncodedRooms,
        chosen: Tensor | None = None,
        visible: Tensor | None = None,
    ) -> Tensor:
        """The consensus (G, T, D) of the `chosen` rooms (R,), under the curriculum's `visible`."""
        mask = rooms.mask if chosen is None else rooms.mask & chosen[:, None]
        return self.aggregation(
            query.states, query.mask, rooms.semantic, rooms.contextual, mask, visible
        )

    def forward(self, query: Query, consensus: Tensor, rooms: EncodedRooms) -> Scores:
        """Score `rooms`, which need not be the ones that the consensus read."""
        each = len(rooms.mask) // len(query.mask)
        words, word_mask, consensus = (
            t.repeat_interleave(each, dim=0) for t in (query.states, query.mask, consensus)
        )
        objects, pairs, affinity = rooms.contextual, Pairs(rooms.pairs), None
        if self.reading is not None and query.match is not None:
            affinity = mix_labels(query.match.sigmoid(), rooms.label, rooms.trust)
            objects = objects + self.reading(query.states, affinity)
            if self.traits is not None:
                objects = objects + self.traits(query.states, affinity, rooms.place)
        objects = self.refinement(objects, rooms.mask, pairs, consensus, word_mask)
        return self.fusion(words, word_mask, objects, rooms, pairs, affinity)
