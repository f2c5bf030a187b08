"""Which objects a query attends to: those that a word may name, and a few landmarks.

Every object has already shaped the features of the others, when the room was set.
"""

from torch import Tensor
from torch.nn.functional import pad

from gnl3d_ros.models.listener import Query
from gnl3d_ros.models.matching import mix_labels

_LANDMARKS = 5
_FAINTEST = 0.03  # affinity


def prominence(boxes: Tensor) -> Tensor:
    """A rank for boxes (..., 6), by size and then place, that ignores their order and the frame."""
    return boxes[..., 3:].sum(dim=-1) + 0.1 * boxes[..., :2].norm(dim=-1)


def landmarks(boxes: Tensor, mask: Tensor) -> Tensor:
    """(R, N): the most prominent objects of each room."""
    rank = prominence(boxes) * mask
    return mask & (rank >= pad(rank, (0, _LANDMARKS)).topk(_LANDMARKS).values[:, -1:])


def spoken_of(query: Query, label: Tensor, trust: Tensor) -> Tensor:
    """(R, N): whether any word may name the objects with these labels (R, N, k)."""
    assert query.match is not None
    likeness = query.match.detach()[..., :3].amax(dim=(1, 2)).sigmoid()
    return mix_labels(likeness[:, None], label, trust)[..., 0] > _FAINTEST
