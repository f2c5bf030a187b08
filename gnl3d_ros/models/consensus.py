"""What the rooms of a group agree on, and how it is handed back to each room."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.models.config import ListenerConfig
from gnl3d_ros.models.geometry import PROXIMITY
from gnl3d_ros.models.layers import CrossAttention, EncoderLayer, Pairs, key_bias


class ConsensusBranch(nn.Module):
    """A transformer decoder in which the words read a group's objects (equations 1 and 2)."""

    def __init__(self, config: ListenerConfig) -> None:
        super().__init__()
        layers = range(config.consensus_layers)
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in layers)
        self.reads = nn.ModuleList(CrossAttention(config) for _ in layers)
        self.layers = nn.ModuleList(EncoderLayer(config, spatial=False) for _ in layers)

    def forward(self, words: Tensor, word_mask: Tensor, objects: Tensor, allowed: Tensor) -> Tensor:
        """Words (G, T, D) read the `allowed` (G, S) objects (G, S, D), giving (G, T, D)."""
        # An empty token is always allowed, since the curriculum may hide every room of a group.
        objects, bias = pad(objects, (0, 0, 1, 0)), key_bias(pad(allowed, (1, 0), value=True))
        for norm, read, layer in zip(self.norms, self.reads, self.layers, strict=True):
            words = layer(words + read(norm(words), objects, bias), key_bias(word_mask))
        return words


class ConsensusAggregation(nn.Module):
    """The Language-guided Consensus Aggregation Module (LCAM, section 3.3)."""

    def __init__(self, config: ListenerConfig) -> None:
        super().__init__()
        self.semantic, self.contextual = ConsensusBranch(config), ConsensusBranch(config)
        self.norm = nn.LayerNorm(config.width)

    def forward(
        self,
        words: Tensor,
        word_mask: Tensor,
        semantic: Tensor,
        contextual: Tensor,
        mask: Tensor,
        visible: Tensor | None = None,
    ) -> Tensor:
        """The consensus Z (G, T, D) of G groups whose rooms (G * K, N, D) lie in order.

        `visible` (G * K,) is the curriculum's mask, which hides rooms from the contextual branch.
        """

        def by_group(tensor: Tensor) -> Tensor:
            return tensor.reshape(len(words), -1, *tensor.shape[2:])

        taught = mask if visible is None else mask & visible[:, None]
        return self.norm(
            self.semantic(words, word_mask, by_group(semantic), by_group(mask))
            + self.contextual(words, word_mask, by_group(contextual), by_group(taught))
        )


class DynamicWeights(nn.Module):
    """Consensus-adaptive weight generation (CAWG, equation 4), kept in its low-rank form."""

    def __init__(self, config: ListenerConfig) -> None:
        super().__init__()
        self.rank = config.width // config.reduction
        self.down = nn.Linear(config.width, self.rank, bias=False)
        self.up = nn.Linear(self.rank, 3 * config.width, bias=False)
        self.mixing = nn.Linear(config.width, self.rank**2)

    def forward(self, x: Tensor, consensus: Tensor) -> Tensor:
        """What each room's `consensus` (R, D) adds to the query, key and value of x (R, N, D)."""
        return self.up(self.down(x) @ self.mixing(consensus).unflatten(1, (self.rank, self.rank)))


class ConsensusRefinement(nn.Module):
    """The Consensus-modulated Feature Refinement Module (CFRM, section 3.4)."""

    def __init__(self, config: ListenerConfig) -> None:
        super().__init__()
        self.adaptation, self.pooling = CrossAttention(config), CrossAttention(config)
        self.layer_embeddings = nn.Parameter(torch.randn(1, config.refinement_layers, config.width))
        self.weights = DynamicWeights(config)
        self.layers = nn.ModuleList(
            EncoderLayer(config, spatial=True) for _ in range(config.refinement_layers)
        )

    def forward(
        self, objects: Tensor, mask: Tensor, pairs: Pairs, consensus: Tensor, word_mask: Tensor
    ) -> Tensor:
        """Objects (R, N, D), refined by their group's consensus (R, T, D)."""
        # Scene-specific consensus adaptation (SSCA), then layer-specific attentive pooling (LSAP).
        adapted = consensus + self.adaptation(consensus, objects, key_bias(mask))
        pooled = self.pooling(
            self.layer_embeddings.expand(len(objects), -1, -1), adapted, key_bias(word_mask)
        )
        bias = key_bias(mask) + pairs.features[:, None, :, :, PROXIMITY]
        for layer, own in zip(self.layers, pooled.unbind(1), strict=True):
            objects = layer(objects, bias, pairs, lambda x, own=own: self.weights(x, own))
        return objects
