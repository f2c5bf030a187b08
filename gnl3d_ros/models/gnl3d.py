"""GNL3D, the Grouped Neural Listener (Advancing 3D Object Grounding Beyond a Single 3D Scene)."""

from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.models.between import Between
from gnl3d_ros.models.config import GNL3DConfig
from gnl3d_ros.models.consensus import ConsensusAggregation, ConsensusRefinement, GlobalAttention
from gnl3d_ros.models.focus import landmarks, spoken_of
from gnl3d_ros.models.geometry import feature_counts
from gnl3d_ros.models.inputs import RoomBatch
from gnl3d_ros.models.layers import (
    EncoderLayer,
    Pairs,
    RelationalAttention,
    geometry_of,
    key_bias,
    mlp,
    shifted,
)
from gnl3d_ros.models.listener import (
    Consensus,
    EncodedRooms,
    Listener,
    Query,
    Scores,
    Voters,
    for_each_room,
)
from gnl3d_ros.models.matching import (
    MATCHES,
    RoomRelevance,
    TraitMatch,
    embed_labels,
)
from gnl3d_ros.models.text import Labels, Words


class SceneEncoder(nn.Module):
    """Objects from their points, labels and boxes, then the spatial transformer (section 3.2)."""

    def __init__(self, config: GNL3DConfig, text_width: int, point_width: int) -> None:
        super().__init__()
        features = feature_counts(config.relative_geometry)[0]
        self.points = nn.Linear(point_width, config.width, bias=False)
        self.label = nn.Linear(2 * text_width, config.width, bias=False)
        self.trust = nn.Linear(1, config.width)
        self.place = mlp(features, config.width, config.width)
        self.norm, self.last_norm = nn.LayerNorm(config.width), nn.LayerNorm(config.width)
        self.layers = nn.ModuleList(
            EncoderLayer(config, geometry_of(config)) for _ in range(config.spatial_layers)
        )

    def forward(self, rooms: RoomBatch, labels: Labels) -> EncodedRooms:
        named = embed_labels(self.label, labels, rooms.label, rooms.trust)
        semantic = self.norm(named + self.points(rooms.points) + self.trust(rooms.trust[..., :1]))
        place, pairs = 4 * self.place(rooms.objects), Pairs(rooms.pairs)
        objects = semantic
        for layer in self.layers:
            objects = layer(objects + place, key_bias(rooms.mask), pairs)
        contextual = self.last_norm(objects)
        return EncodedRooms(
            semantic,
            contextual,
            place,
            rooms.pairs,
            rooms.boxes,
            rooms.label,
            rooms.trust,
            rooms.mask,
        )


class SentenceEncoder(nn.Module):
    """Brings the pretrained encoder's tokens to the listener's width, then reads them further."""

    def __init__(self, config: GNL3DConfig, text_width: int) -> None:
        super().__init__()
        self.in_context, self.alone = (
            nn.Linear(text_width, config.width),
            nn.Linear(text_width, config.width),
        )
        self.neighbours = nn.Linear(3 * config.width, config.width) if config.word_layers else None
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.word_layers))
        self.norm = nn.LayerNorm(config.width)

    def forward(self, words: Words) -> Tensor:
        """(G, T, D)."""
        alone = self.alone(words.meaning * 12)
        alone = alone.gather(1, words.word[..., None].expand(-1, -1, alone.shape[2]))
        states = (self.in_context(words.states) + alone).float() * words.mask[..., None]
        if self.neighbours is not None:
            around = [shifted(states, by) for by in (-1, 1, 2)]
            states = states + self.neighbours(torch.cat(around, dim=2))
        for layer in self.layers:
            states = layer(states, key_bias(words.mask))
        return self.norm(states)


class Fusion(nn.Module):
    """One transformer over a room's objects and the words, with the two heads (section 3.5)."""

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        self.types = nn.Parameter(0.1 * torch.randn(2, config.width))
        geometry = RelationalAttention if config.relative_geometry else None
        self.layers = nn.ModuleList(
            EncoderLayer(config, geometry) for _ in range(config.fusion_layers)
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
        room = self.room_head(x[:, 0])[:, 0] + evidence
        return Scores(room, logits[..., 0], tuple(states), attended=rooms.mask)


class GNL3D(Listener):
    """Reads a group of rooms at once. Without the consensus it is 3D-VisTA."""

    def __init__(self, config: GNL3DConfig, text_width: int, point_width: int) -> None:
        scene = SceneEncoder(config, text_width, point_width)
        super().__init__(config, text_width, scene, SentenceEncoder(config, text_width))
        self.traits = TraitMatch(config) if config.trait_matching else None
        self.between = Between(config) if config.between else None
        self.relevance = RoomRelevance(config) if config.screen else None
        self.aggregation = ConsensusAggregation(config) if config.group == "consensus" else None
        self.refinement = ConsensusRefinement(config) if config.group == "consensus" else None
        self.attention = GlobalAttention(config) if config.group == "attention" else None
        self.fusion = Fusion(config)
        self.focuses = config.focus and config.label_matching

    def hear(self, words: Words, labels: Labels) -> Query:
        query = super().hear(words, labels)
        return replace(query, ends=self.between.hear(query.states)) if self.between else query

    def screen(self, query: Query, label: Tensor, summary: Tensor) -> Tensor | None:
        if self.relevance is None or query.match is None:
            return None
        groups = len(query.states)
        present = query.match.detach().sigmoid()[label].amax(dim=1).unflatten(0, (groups, -1))
        return self.relevance(
            query.states, query.mask, present, summary.unflatten(0, (groups, -1))
        ).flatten()

    def agree(self, query: Query, voters: Voters) -> Consensus | None:
        voters = voters.by_group(len(query.states))
        if self.aggregation is not None:
            return Consensus(self.aggregation(query.states, query.mask, voters), query.mask)
        return None if self.attention is None else self.attention.gather(voters)

    def forward(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        count, pairs = rooms.mask.shape[0], Pairs(rooms.pairs)
        if self.attention is not None:
            rooms = replace(rooms, contextual=self.attention(rooms.contextual, consensus))
        if self.focuses:
            mask = spoken_of(query, rooms.label, rooms.trust) | landmarks(rooms.boxes, rooms.mask)
            rooms = replace(rooms, mask=mask, trust=rooms.trust * mask[..., None])
        objects, affinity = self._named(query, rooms)
        if self.traits is not None:
            objects = objects + self.traits(query.states, affinity, rooms.place)
        if self.between is not None and query.ends is not None:
            objects = self.between(objects, query.ends, affinity, rooms.boxes)
        words, word_mask = (for_each_room(part, count) for part in (query.states, query.mask))
        if self.refinement is not None and consensus is not None:
            shared = for_each_room(consensus.states, count)
            objects = self.refinement(objects, rooms.mask, pairs, shared, word_mask)
        return self.fusion(words, word_mask, objects, rooms, pairs, affinity)
