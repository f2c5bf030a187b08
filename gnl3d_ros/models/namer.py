"""What an object is, judged by its box, the things around it, and its points or doubtful label."""

from collections.abc import Sequence
from dataclasses import replace

import torch
from torch import Tensor, nn

from gnl3d_ros.models.config import LayerSizes
from gnl3d_ros.models.geometry import describe, feature_counts
from gnl3d_ros.models.layers import EncoderLayer, Pairs, RelationalAttention, key_bias, mlp
from gnl3d_ros.models.object_points import object_points
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import TextEncoder, plain_label
from gnl3d_ros.scene.geometry import Floats
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.survey import Survey

# No config holds these sizes, so changing one changes the format of model folders.
_SIZES = LayerSizes(width=96, feedforward=192)
_LAYERS = 2
_VIEWS = 4  # samples of each object's points
_OWN_SAY = 0.25  # the weight of the point encoder's own classes


def surroundings(room: Room) -> tuple[Floats, Floats]:
    """The features of a room's objects and pairs, whatever their labels."""
    return describe(Survey(room), [""] * len(room), room.colors, relative=True)


class RoomClassifier(nn.Module):
    """A spatial transformer that classifies all of a room's objects at once."""

    def __init__(self, look_width: int, classes: int) -> None:
        super().__init__()
        config = _SIZES
        self.looks = nn.Linear(look_width, config.width)
        self.place = mlp(feature_counts(True)[0], config.feedforward, config.width)
        self.layers = nn.ModuleList(
            EncoderLayer(config, RelationalAttention) for _ in range(_LAYERS)
        )
        self.norm, self.classify = nn.LayerNorm(config.width), nn.Linear(config.width, classes)

    def forward(self, looks: Tensor, objects: Tensor, pairs: Tensor, mask: Tensor) -> Tensor:
        """What each object seems to be (R, N, P) and `surroundings`, to logits (R, N, classes)."""
        x = self.looks(looks) + 3 * self.place(objects)
        bias, shared = key_bias(mask), Pairs(pairs)
        for layer in self.layers:
            x = layer(x, bias, shared)
        return self.classify(self.norm(x))

    def read(self, looks: Tensor, room: Room) -> Tensor:
        """The same for one room, as logarithms of probabilities (N, classes)."""
        objects, pairs = (torch.from_numpy(part).to(looks)[None] for part in surroundings(room))
        mask = torch.ones_like(objects[..., 0], dtype=torch.bool)
        return self(looks[None], objects, pairs, mask)[0].log_softmax(dim=1)


class Namer(RoomClassifier):
    """Names the objects that have no label, from their points."""

    def name(self, room: Room, encoder: PointEncoder) -> Tensor:
        """Class logits (N, classes) for the objects of a room's cloud."""
        dense, views = object_points(room, _VIEWS * encoder.config.points), []
        for view in range(_VIEWS):
            xyz = dense.xyz[:, view::_VIEWS] * torch.tensor([(-1) ** view, 1, 1])
            views.append(encoder.encode(replace(dense, xyz=xyz, rgb=dense.rgb[:, view::_VIEWS])))
        points, alone = map(torch.stack, zip(*views, strict=True))
        alone = alone.softmax(dim=2).mean(dim=0).clamp(min=1e-9).log()
        return torch.lerp(self.read(points.mean(dim=0), room), alone, _OWN_SAY)


class Corrector(RoomClassifier):
    """Knows one segmenter's mistakes, and names objects from the labels that it gives them."""

    def name(self, room: Room, text: TextEncoder) -> Tensor:
        """Class logits (N, classes) for the objects of a room."""
        return self.read(label_looks(room.labels, text), room)


def label_looks(labels: Sequence[str], text: TextEncoder) -> Tensor:
    """(N, 2 * E): what the corrector reads of each label."""
    return 8 * text.labels(list(map(plain_label, labels))).meaning[0].flatten(1)
