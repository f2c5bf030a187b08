"""Transformer layers, and how the geometry of pairs enters their attention."""

from collections.abc import Callable
from functools import cached_property

import torch
from torch import Tensor, nn
from torch.nn.functional import logsigmoid, pad

from gnl3d_ros.models.config import GNL3DConfig, LayerSizes
from gnl3d_ros.models.geometry import feature_counts


def key_bias(mask: Tensor) -> Tensor:
    """A mask (B, S) of real tokens as a term (B, 1, 1, S) for attention logits."""
    return torch.where(mask, 0.0, -1e4)[:, None, None]


def shifted(x: Tensor, by: int, axis: int = 1) -> Tensor:
    """`x` moved `by` places along an axis, with zeros coming in."""
    # Padding by a negative amount would do, but ONNX Runtime 1.18 gets that wrong on a short axis.
    padded = pad(x, (0, 0) * (x.dim() - 1 - axis) + (max(by, 0), max(-by, 0)))
    return padded.narrow(axis, max(-by, 0), x.shape[axis])


def mlp(inputs: int, hidden: int, outputs: int) -> nn.Sequential:
    """Two linear layers."""
    return nn.Sequential(
        nn.Linear(inputs, hidden), nn.ReLU(inplace=True), nn.Linear(hidden, outputs)
    )


def _split(x: Tensor, parts: int, heads: int) -> tuple[Tensor, ...]:
    """(B, S, parts * D) as `parts` tensors (B, heads, S, D / heads)."""
    # One copy here spares one in each product that follows.
    return x.view(*x.shape[:2], parts, heads, -1).permute(2, 0, 3, 1, 4).contiguous().unbind()


def _attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> tuple[Tensor, Tensor]:
    """The heads' outputs (B, T, D) and their weights (B, H, T, S).

    Torch's fused attention does not give the weights, and on a CPU its bf16 gradient is slow.
    """
    scale = int(key.shape[3]) ** -0.5  # a trace then takes it as a constant
    logits = (query * scale) @ key.transpose(2, 3) + bias.to(query.dtype)
    attention = logits.softmax(dim=3).to(value.dtype)
    return (attention @ value).transpose(1, 2).flatten(2), attention


class Pairs:
    """Features (R, N, N, F) of each object with each other object."""

    def __init__(self, features: Tensor) -> None:
        self.features = features.float()  # rooms keep them in half precision

    @cached_property
    def flipped(self) -> Tensor:
        """The same, indexed by the other object first. Every layer reads this one copy."""
        flipped = self.features.transpose(1, 2)
        # Products can read one room's in place, and a large room's fill most of a gigabyte.
        return flipped if len(flipped) == 1 else flipped.contiguous()


class SpatialAttention(nn.Module):
    """3D-VisTA's term for attention logits: each object weighs the features of its pairs."""

    def __init__(self, config: LayerSizes) -> None:
        super().__init__()
        self.heads = config.heads
        self.weights = nn.Linear(config.width, config.heads * (feature_counts(False)[1] + 1))

    def forward(self, objects: Tensor, pairs: Pairs) -> Tensor:
        """Objects (R, N, D) to (R, H, N, N)."""
        weights = self.weights(objects).unflatten(2, (self.heads, -1))
        scores = weights[..., 1:] @ pairs.features.transpose(2, 3) + weights[..., :1]
        return logsigmoid(scores).transpose(1, 2)


class RelationalAttention(nn.Module):
    """Both objects of a pair weigh its features, and each object keeps those that it attended to.

    An anchor has read which relation it anchors, so its weights say which pairs would fit.
    """

    def __init__(self, config: LayerSizes) -> None:
        super().__init__()
        self.heads, features = config.heads, feature_counts(True)[1]
        self.weights = nn.Linear(config.width, 2 * config.heads * features)
        self.keep = nn.Linear(config.heads * (features + 1), config.width, bias=False)
        nn.init.normal_(self.weights.weight, std=0.01)

    def forward(self, objects: Tensor, pairs: Pairs) -> Tensor:
        """Objects (R, N, D) to (R, H, N, N)."""
        own, other = self.weights(objects).unflatten(2, (2, self.heads, -1)).unbind(2)
        asked = (own @ pairs.features.transpose(2, 3)).transpose(1, 2)
        return asked + (other @ pairs.flipped.transpose(2, 3)).permute(0, 2, 3, 1)

    def attended(self, attention: Tensor, scores: Tensor, pairs: Pairs) -> Tensor:
        """The mean pair and mean score under `attention` (R, H, N, N), as (R, N, D)."""
        mean = attention.transpose(1, 2) @ pairs.features
        fit = (attention * scores).sum(dim=3, dtype=mean.dtype).transpose(1, 2)[..., None]
        return self.keep(torch.cat([mean, fit / 4], dim=3).flatten(2))


def geometry_of(config: GNL3DConfig) -> type[SpatialAttention | RelationalAttention]:
    """How the pairs enter attention."""
    return RelationalAttention if config.relative_geometry else SpatialAttention


class EncoderLayer(nn.Module):
    """Self-attention, then a feed-forward network. With `geometry`, objects are the last tokens."""

    def __init__(
        self,
        config: LayerSizes,
        geometry: type[SpatialAttention | RelationalAttention] | None = None,
    ) -> None:
        super().__init__()
        self.heads = config.heads
        self.norm, self.mlp_norm = nn.LayerNorm(config.width), nn.LayerNorm(config.width)
        self.qkv, self.out = (
            nn.Linear(config.width, 3 * config.width),
            nn.Linear(config.width, config.width),
        )
        self.mlp = mlp(config.width, config.feedforward, config.width)
        self.geometry = geometry(config) if geometry else None

    def forward(
        self,
        x: Tensor,
        bias: Tensor,
        pairs: Pairs | None = None,
        dynamic: Callable[[Tensor], Tensor] | None = None,
    ) -> Tensor:
        """Tokens (B, S, D), with `bias` added to the logits and `dynamic` to the projections."""
        normed = self.norm(x)
        qkv = self.qkv(normed) if dynamic is None else self.qkv(normed) + dynamic(normed)
        x = x + self._mix(normed, *_split(qkv, 3, self.heads), bias=bias, pairs=pairs)
        return x + self.mlp(self.mlp_norm(x))

    def _mix(self, x: Tensor, *qkv: Tensor, bias: Tensor, pairs: Pairs | None) -> Tensor:
        query, key, value = qkv
        if self.geometry is None or pairs is None:
            return self.out(_attend(query, key, value, bias)[0])
        start = x.shape[1] - pairs.features.shape[1]
        objects = x[:, start:].contiguous()
        scores = self.geometry(objects, pairs)
        mixed, attention = _attend(query, key, value, bias + pad(scores, (start, 0, start, 0)))
        mixed = self.out(mixed)
        if isinstance(self.geometry, RelationalAttention):
            kept = self.geometry.attended(attention[..., start:, start:], scores, pairs)
            mixed = mixed + pad(kept, (0, 0, start, 0))
        return mixed


class CrossAttention(nn.Module):
    """Plain multi-head attention from queries to a memory."""

    def __init__(self, config: LayerSizes) -> None:
        super().__init__()
        self.heads = config.heads
        self.query, self.out = (
            nn.Linear(config.width, config.width),
            nn.Linear(config.width, config.width),
        )
        self.memory = nn.Linear(config.width, 2 * config.width)

    def forward(self, queries: Tensor, memory: Tensor, bias: Tensor) -> Tensor:
        """Queries (B, T, D) over a memory (B, S, D), as (B, T, D)."""
        (query,), (key, value) = (
            _split(self.query(queries), 1, self.heads),
            _split(self.memory(memory), 2, self.heads),
        )
        return self.out(_attend(query, key, value, bias)[0])
