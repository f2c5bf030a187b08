"""What the rooms of a group agree on, and how it is handed back to each room."""

from functools import partial

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.models.config import GNL3DConfig
from gnl3d_ros.models.geometry import PROXIMITY
from gnl3d_ros.models.layers import CrossAttention, EncoderLayer, Pairs, geometry_of, key_bias, mlp
from gnl3d_ros.models.listener import Consensus, Voters


class ConsensusBranch(nn.Module):
    """A transformer decoder in which the words read a group's objects (equations 1 and 2)."""

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        layers = range(config.consensus_layers)
        self.norms = nn.ModuleList(nn.LayerNorm(config.width) for _ in layers)
        self.reads = nn.ModuleList(CrossAttention(config) for _ in layers)
        self.layers = nn.ModuleList(EncoderLayer(config) for _ in layers)

    def forward(self, words: Tensor, word_mask: Tensor, objects: Tensor, allowed: Tensor) -> Tensor:
        """Words (G, T, D) read the `allowed` (G, S) objects (G, S, D), giving (G, T, D)."""
        # An empty token is always allowed, since the curriculum may hide every room of a group.
        objects, bias = pad(objects, (0, 0, 1, 0)), key_bias(pad(allowed, (1, 0), value=True))
        for norm, read, layer in zip(self.norms, self.reads, self.layers, strict=True):
            words = layer(words + read(norm(words), objects, bias), key_bias(word_mask))
        return words


class ConsensusAggregation(nn.Module):
    """The Language-guided Consensus Aggregation Module (LCAM, section 3.3)."""

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        self.semantic = ConsensusBranch(config) if config.branches != "contextual" else None
        self.contextual = ConsensusBranch(config) if config.branches != "semantic" else None
        self.norm = nn.LayerNorm(config.width)

    def forward(self, words: Tensor, word_mask: Tensor, voters: Voters) -> Tensor:
        """The consensus Z (G, T, D) of each group's objects (G, S, D)."""
        branches = (
            (self.semantic, voters.semantic, voters.semantic_mask),
            (self.contextual, voters.contextual, voters.contextual_mask),
        )
        return self.norm(sum(read(words, word_mask, *own) for read, *own in branches if read))


class DynamicWeights(nn.Module):
    """Consensus-adaptive weight generation (CAWG, equation 4), kept in its low-rank form."""

    def __init__(self, config: GNL3DConfig) -> None:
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

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        layers, dynamic = range(config.refinement_layers), config.dynamic_weights
        self.adaptation = CrossAttention(config) if config.scene_adaptation else None
        self.pooling = CrossAttention(config) if config.attentive_pooling and dynamic else None
        if self.pooling is not None:
            self.layer_embeddings = nn.Parameter(torch.randn(1, len(layers), config.width))
        self.weights = DynamicWeights(config) if dynamic else None
        self.reads = nn.ModuleList(CrossAttention(config) for _ in layers if not dynamic)
        self.layers = nn.ModuleList(EncoderLayer(config, geometry_of(config)) for _ in layers)

    def forward(
        self, objects: Tensor, mask: Tensor, pairs: Pairs, consensus: Tensor, word_mask: Tensor
    ) -> Tensor:
        """Objects (R, N, D), refined by their group's consensus (R, T, D)."""
        if self.adaptation is not None:  # scene-specific consensus adaptation (SSCA)
            consensus = consensus + self.adaptation(consensus, objects, key_bias(mask))
        bias = key_bias(mask) + pairs.features[:, None, :, :, PROXIMITY]
        if self.weights is None:
            for read, layer in zip(self.reads, self.layers, strict=True):
                objects = objects + read(objects, consensus, key_bias(word_mask))
                objects = layer(objects, bias, pairs)
            return objects
        for layer, own in zip(self.layers, self._pooled(consensus, word_mask), strict=True):
            objects = layer(objects, bias, pairs, partial(self.weights, consensus=own))
        return objects

    def _pooled(self, consensus: Tensor, word_mask: Tensor) -> tuple[Tensor, ...]:
        """(R, D) for each layer, by layer-specific attentive pooling (LSAP) or as the mean."""
        if self.pooling is None:
            mean = (consensus * word_mask[..., None]).sum(dim=1) / word_mask.sum(1, keepdim=True)
            return (mean,) * len(self.layers)
        asking = self.layer_embeddings.expand(consensus.shape[0], -1, -1)
        return self.pooling(asking, consensus, key_bias(word_mask)).unbind(1)


class GlobalAttention(nn.Module):
    """The paper's baseline (GSA): self-attention among all of a group's objects, without words.

    It runs in two steps, so that rooms can be scored a batch at a time.
    """

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        width, layers = config.width, range(config.consensus_layers)
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in layers)
        self.reads = nn.ModuleList(CrossAttention(config) for _ in layers)
        self.mlps = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), mlp(width, config.feedforward, width))
            for _ in layers
        )

    def gather(self, voters: Voters) -> Consensus:
        """Each layer's input for a group's objects (G, S, D), side by side."""
        inputs, mask = [voters.contextual], voters.semantic_mask
        for at in range(len(self.reads) - 1):
            inputs.append(self._layer(at, inputs[-1], inputs[-1], mask))
        return Consensus(torch.cat(inputs, dim=2), mask)

    def forward(self, objects: Tensor, group: Consensus) -> Tensor:
        """Objects (G * K, N, D) after they have read their `group`."""
        joined = objects.reshape(len(group.mask), -1, objects.shape[2])
        for at, memory in enumerate(group.states.chunk(len(self.reads), dim=2)):
            joined = self._layer(at, joined, memory, group.mask)
        return joined.view_as(objects)

    def _layer(self, at: int, x: Tensor, memory: Tensor, mask: Tensor) -> Tensor:
        x = x + self.reads[at](self.norms[at](x), self.norms[at](memory), key_bias(mask))
        return x + self.mlps[at](x)
