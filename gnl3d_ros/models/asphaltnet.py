"""AsphaltNet, a listener for one room with offset and span losses. Equations are its paper's."""

import math
from dataclasses import replace

import torch
from torch import Tensor, nn
from torch.nn.functional import one_hot, pad

from gnl3d_ros.models.config import AsphaltConfig
from gnl3d_ros.models.geometry import SIZE, TINT
from gnl3d_ros.models.inputs import RoomBatch
from gnl3d_ros.models.layers import CrossAttention, EncoderLayer, key_bias, mlp
from gnl3d_ros.models.listener import (
    Consensus,
    EncodedRooms,
    Listener,
    Query,
    Scores,
    for_each_room,
)
from gnl3d_ros.models.matching import embed_labels
from gnl3d_ros.models.text import Labels, Words

_SURE = 20.0  # there is no room head: every room is taken to hold the target


class InstanceEncoder(nn.Module):
    """Pooled features and mean colour (equation 1). The first three channels await the centre."""

    def __init__(self, config: AsphaltConfig, text_width: int, point_width: int) -> None:
        super().__init__()
        width = config.width - 6
        self.points, self.norm = nn.Linear(point_width, width), nn.LayerNorm(width)
        self.label = nn.Linear(2 * text_width, width, bias=False) if config.labels else None
        self.size = nn.Linear(3, width) if config.labels else None

    def forward(self, rooms: RoomBatch, labels: Labels) -> EncodedRooms:
        features = self.points(rooms.points)
        if self.label is not None and self.size is not None:
            sizes = rooms.objects[..., SIZE]
            sizes = torch.cat([sizes[..., :2].sort().values, sizes[..., 2:]], dim=2)
            features = features + embed_labels(self.label, labels, rooms.label, rooms.trust)
            features = features + self.size((sizes + 0.05).log() / 2)
        tokens = torch.cat([rooms.objects[..., TINT], self.norm(features).float() / 2], dim=2)
        tokens = pad(tokens, (3, 0))
        return EncodedRooms(
            tokens, tokens, tokens, rooms.pairs, rooms.boxes, rooms.label, rooms.trust, rooms.mask
        )


class LanguageLayers(nn.Module):
    """The frozen encoder's tokens, projected, with sinusoidal positions (section 3.2)."""

    def __init__(self, config: AsphaltConfig, text_width: int) -> None:
        super().__init__()
        self.project, self.norm = nn.Linear(text_width, config.width), nn.LayerNorm(config.width)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in range(config.word_layers))

    def forward(self, words: Words) -> Tensor:
        """(G, T, D)."""
        states = self.project(words.states).float()
        place, channel = (torch.arange(size, device=states.device) for size in states.shape[1:])
        angles = place[:, None] / 1e4 ** (channel // 2 * 2 / len(channel))
        states = states + (angles + channel % 2 * math.pi / 2).sin() / 2
        for layer in self.layers:
            states = layer(states, key_bias(words.mask))
        return self.norm(states)


class CrossBlock(nn.Module):
    """One modality attends to the other (equation 2), then a feed-forward network."""

    def __init__(self, config: AsphaltConfig) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in range(3))
        self.attention = CrossAttention(config)
        self.mlp = mlp(config.width, config.feedforward, config.width)

    def forward(self, x: Tensor, other: Tensor, other_mask: Tensor) -> Tensor:
        x = x + self.attention(self.norms[0](x), self.norms[1](other), key_bias(other_mask))
        return x + self.mlp(self.norms[2](x))


def spherical_mask(centers: Tensor, radius: float | None) -> Tensor:
    """M (R, 1, N, N) of equation 3, for centres (R, N, 3)."""
    apart = (centers[:, :, None] - centers[:, None]).norm(dim=3)
    return torch.where(apart < (radius or math.inf), 0.0, -1e4)[:, None]


class FusionBlock(nn.Module):
    """One block of top-down bidirectional attentive fusion (TBA), with its offset head."""

    def __init__(self, config: AsphaltConfig, radius: float | None) -> None:
        super().__init__()
        self.radius = radius
        self.among, self.hears = EncoderLayer(config), CrossBlock(config)
        self.sees = CrossBlock(config) if config.bidirectional else None
        self.offset = mlp(config.width, config.width, 3)

    def forward(
        self, objects: Tensor, words: Tensor, centers: Tensor, mask: Tensor, word_mask: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Objects (R, N, D) and words (R, T, D) to the same, and offsets (R, N, 3)."""
        objects = self.among(objects, key_bias(mask) + spherical_mask(centers, self.radius))
        heard = self.hears(objects, words, word_mask)
        words = words if self.sees is None else self.sees(words, objects, mask)
        return heard, words, self.offset(heard)


def majority(logits: Tensor) -> Tensor:
    """Logits (V, R, N) of V views as one (R, N). The mean probability settles a tied vote."""
    votes = one_hot(logits.argmax(dim=2), logits.shape[2]).sum(dim=0)
    return (votes + logits.softmax(dim=2).mean(dim=0) / 2).log().clamp(min=-1e4)


class AsphaltNet(Listener):
    """Each room is read alone, and answers with one object."""

    def __init__(self, config: AsphaltConfig, text_width: int, point_width: int) -> None:
        scene = InstanceEncoder(config, text_width, point_width)
        super().__init__(config, text_width, scene, LanguageLayers(config, text_width))
        self.views = config.views
        radii = config.radii if config.top_down else config.radii[::-1]
        self.blocks = nn.ModuleList(FusionBlock(config, radius) for radius in radii)
        self.norm, self.select = nn.LayerNorm(config.width), nn.Linear(config.width, 1)

    def forward(self, query: Query, consensus: Consensus | None, rooms: EncodedRooms) -> Scores:
        objects = self._named(query, rooms)[0]
        views = [
            self._view(query, objects, rooms, 2 * math.pi * view / self.views)
            for view in range(1 if torch.is_grad_enabled() else self.views)
        ]
        if len(views) == 1:
            return views[0]
        return replace(views[0], objects=majority(torch.stack([view.objects for view in views])))

    def _view(self, query: Query, objects: Tensor, rooms: EncodedRooms, angle: float) -> Scores:
        """Scores with the objects' centres turned by `angle`."""
        x, y, z = rooms.boxes[..., :3].unbind(2)
        cos, sin = math.cos(angle), math.sin(angle)
        centers = torch.stack([cos * x - sin * y, sin * x + cos * y, z], dim=2)
        objects = objects + pad(centers, (0, objects.shape[2] - 3))
        count = objects.shape[0]
        words, word_mask = (for_each_room(part, count) for part in (query.states, query.mask))
        states, offsets = [], []
        for block in self.blocks:
            objects, words, offset = block(objects, words, centers, rooms.mask, word_mask)
            states.append(objects)
            offsets.append(offset)
        logits = self.select(self.norm(objects))[..., 0].float().masked_fill(~rooms.mask, -1e4)
        return Scores(
            torch.full_like(logits[:, 0], _SURE), logits, tuple(states), tuple(offsets), words
        )
