"""The one relation of three objects, which features of pairs cannot express."""

import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.models.config import GNL3DConfig
from gnl3d_ros.models.focus import prominence
from gnl3d_ros.models.layers import mlp
from gnl3d_ros.models.listener import for_each_room

_ENDS = 5  # objects that are tried at each end
_MEASURES, _FITS = 7, 8
_FAINT = 0.1  # a token less likely than this to name an end names none


def corridor(box: Tensor, first: Tensor, second: Tensor) -> Tensor:
    """How boxes (..., 6) lie to the corridor between two others, as (..., _MEASURES)."""
    line = second[..., :2] - first[..., :2]
    length = line.norm(dim=-1).clamp(min=1e-3)
    dx, dy = (line / length[..., None]).unbind(-1)
    x, y = (box[..., :2] - first[..., :2]).unbind(-1)
    along, aside = x * dx + y * dy, (y * dx - x * dy).abs()

    def reach(of: Tensor, x: Tensor, y: Tensor) -> Tensor:
        return (of[..., 3] * x.abs() + of[..., 4] * y.abs()) / 2

    half = torch.lerp(reach(first, dy, dx), reach(second, dy, dx), (along / length).clamp(0, 1))
    clear = torch.minimum(along - reach(first, dx, dy), length - along - reach(second, dx, dy))
    overlaps = (
        (box[..., 5] + end[..., 5]) / 2 - (box[..., 2] - end[..., 2]).abs()
        for end in (first, second)
    )
    measures = [
        (half - aside) / (reach(box, dy, dx) + 0.02),
        (half - aside) / 1.5,
        aside / (half + 0.3),
        torch.minimum(along, length - along) / 0.4,
        clear / 0.3,
        torch.minimum(*overlaps) / 0.15,
        length.expand_as(along) / 4,
    ]
    return torch.stack(measures, dim=-1).tanh()


class Between(nn.Module):
    """Tells each object how it lies between the two things that the sentence puts at its sides."""

    def __init__(self, config: GNL3DConfig) -> None:
        super().__init__()
        self.ends = nn.Linear(config.width, 2)
        """Logits that a token names the first end, and the second."""
        nn.init.constant_(self.ends.bias, -4)
        self.fit = mlp(_MEASURES, 16, _FITS)
        self.out = nn.Linear(_FITS, config.width, bias=False)

    def hear(self, states: Tensor) -> Tensor:
        """`Query.ends`, from token states (G, T, D)."""
        return (self.ends(states).detach().float().sigmoid() - _FAINT).relu()

    def forward(self, objects: Tensor, ends: Tensor, affinity: Tensor, boxes: Tensor) -> Tensor:
        """Objects (G * K, N, D), given what `hear` made of the words, affinities and boxes."""
        rooms, count = boxes.shape[:2]
        ends = for_each_room(ends, rooms)
        named = (affinity.detach()[..., :3].mean(dim=3, keepdim=True) * ends[:, None]).amax(dim=2)
        # Size and place settle ties, so that the order of the objects does not.
        rank = named + 1e-3 * prominence(boxes).log1p()[..., None]
        # In a room with too few objects, the last is tried again.
        rows = pad(rank, (0, 0, 0, _ENDS), value=-1).topk(_ENDS, dim=1).indices.clamp(max=count - 1)
        room = torch.arange(rooms, device=boxes.device)[:, None, None, None]
        own = torch.arange(count, device=boxes.device)[:, None, None]
        first, second = rows[:, None, :, None, 0], rows[:, None, None, :, 1]
        weight = named[room, first, 0] * named[room, second, 1]
        weight = weight * ((first != second) & (own != first) & (own != second))
        measures = corridor(boxes[:, :, None, None], boxes[room, first], boxes[room, second])
        fits = (self.fit(2 * measures).sigmoid() * weight[..., None]).amax(dim=(2, 3))
        return objects + self.out(8 * fits)
