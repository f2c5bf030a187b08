"""The curriculum: which rooms the contextual consensus may read at each step (section 3.3)."""

import math

import torch
from torch import Tensor

from gnl3d_ros.training.config import CurriculumConfig


def negative_share(config: CurriculumConfig, progress: float) -> float:
    """The paper's t / k, once `progress` (0 to 1) of the run is done."""
    x = min(progress / config.share, 1.0)
    paced = {
        "none": 1.0,
        "linear": x,
        "exponential": (10**x - 1) / 9,
        "logarithmic": math.log10(1 + 9 * x),
    }[config.pacing]
    return min(math.floor(paced * (config.stages + 1)), config.stages) / config.stages


def visible_rooms(positive: Tensor, lots: Tensor, share: float) -> Tensor:
    """Every `positive` room, and each other room whose lot (0 to 1) falls within `share`."""
    return positive | (lots < share)


def most_relevant(relevance: Tensor, groups: int, limit: int) -> Tensor:
    """(G * K,): whether each room is among the `limit` most relevant of its group."""
    ranks = relevance.view(groups, -1).argsort(dim=1, descending=True).argsort(dim=1)
    return torch.flatten(ranks < limit)
