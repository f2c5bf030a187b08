"""The one path from a `Room` to tensors, for training, evaluation and the robot."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor

from gnl3d_ros.models.config import ModelConfig
from gnl3d_ros.models.geometry import describe
from gnl3d_ros.models.object_points import object_points
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.survey import Survey

GUESSES = 3
"""How many classes stand in for the label of an unlabelled object."""
_POINT_BATCH = 256


@dataclass(frozen=True, eq=False)
class RoomInput:
    """What the listener is told about the N objects of one room."""

    objects: Floats
    """(N, U)."""
    pairs: Floats
    """(N, N, F)."""
    points: Floats
    """(N, P): the point encoder's features, zero for boxes."""
    labels: NDArray[np.object_]
    """(N, GUESSES): the given label and empty texts, or else the likeliest classes."""
    trust: Floats
    """(N, GUESSES): 1 for a given label, else each class's probability."""

    def rows(self, rows: Ints) -> "RoomInput":
        """Only these objects, still described as part of the whole room."""
        pairs = self.pairs[rows[:, None], rows]
        return RoomInput(
            self.objects[rows], pairs, self.points[rows], self.labels[rows], self.trust[rows]
        )


@dataclass(frozen=True, eq=False)
class RoomBatch:
    """R rooms, padded to N objects. Shapes are those of `RoomInput`, after R."""

    objects: Tensor
    pairs: Tensor
    points: Tensor
    label: Tensor
    """Rows of a table of labels."""
    trust: Tensor
    mask: Tensor
    """(R, N): true for real objects."""


@torch.no_grad()
def room_input(room: Room, encoder: PointEncoder, config: ModelConfig) -> RoomInput:
    """Everything about a room that no query changes. It must have at least one object."""
    labels = np.full((len(room), GUESSES), "", dtype=object)
    labels[:, 0] = [plain_label(label) for label in room.labels]
    trust = (labels != "").astype(np.float32)
    points = np.zeros((len(room), encoder.width), dtype=np.float16)
    if room.cloud is not None:
        clouds = object_points(room, config.points.points).to(encoder.classify.weight.device)
        parts = [
            encoder(clouds[at : at + _POINT_BATCH]) for at in range(0, len(room), _POINT_BATCH)
        ]
        features, logits = (torch.cat(column).float().cpu() for column in zip(*parts, strict=True))
        points[:] = features.numpy()
        chances, guesses = logits.softmax(dim=1).topk(GUESSES)
        blank = labels[:, 0] == ""
        labels[blank] = np.array(config.classes, dtype=object)[guesses.numpy()[blank]]
        trust[blank] = chances.numpy()[blank]
    relative = config.listener.relative_geometry
    objects, pairs = describe(Survey(room), labels[:, 0].tolist(), room.colors, relative)
    return RoomInput(objects, pairs, points, labels, trust)


def label_rows(labels: NDArray[np.object_], table: dict[str, int]) -> Ints:
    """The row of each of `labels` in `table`, which gains those that it lacks."""
    rows = [table.setdefault(label, len(table)) for label in labels.ravel().tolist()]
    return np.array(rows, dtype=np.int64).reshape(labels.shape)


def stack_padded(arrays: Sequence[NDArray]) -> Tensor:
    """Arrays of different sizes as one tensor, padded with zeros."""
    shape = [max(sizes) for sizes in zip(*(array.shape for array in arrays), strict=True)]
    padded = np.zeros((len(arrays), *shape), dtype=arrays[0].dtype)
    for row, array in enumerate(arrays):
        padded[row][tuple(slice(size) for size in array.shape)] = array
    return torch.from_numpy(padded)


def collate(
    rooms: Sequence[RoomInput], label: Sequence[Ints], device: torch.device | str
) -> RoomBatch:
    """Pad rooms into a batch. `label` is each room's `label_rows`."""

    def stack(arrays: Sequence[NDArray], dtype: torch.dtype = torch.float32) -> Tensor:
        return stack_padded(arrays).to(device, dtype)

    counts = torch.tensor([len(room.objects) for room in rooms], device=device)
    return RoomBatch(
        objects=stack([room.objects for room in rooms]),
        pairs=stack([room.pairs for room in rooms]),
        points=stack([room.points for room in rooms]),
        label=stack(label, torch.int64),
        trust=stack([room.trust for room in rooms]),
        mask=torch.arange(int(counts.max()), device=device) < counts[:, None],
    )
