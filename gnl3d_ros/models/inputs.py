"""The one path from a `Room` to tensors, for training, evaluation and the robot."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn.functional import pad

from gnl3d_ros.models.config import ModelConfig
from gnl3d_ros.models.geometry import CENTRE, SIZE, describe, turned
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.scene.geometry import Floats, Ints
from gnl3d_ros.scene.room import Room
from gnl3d_ros.scene.survey import Survey


class Guesses(NamedTuple):
    """How many classes stand in for a missing label, and the least probability of one."""

    most: int
    least: float

    def of(self, logits: Tensor, classes: Sequence[str]) -> tuple[NDArray[np.object_], Floats]:
        """The `labels` and `trust` of objects with these logits (N, classes)."""
        chances, rows = pad(logits.float().cpu().softmax(dim=1), (0, self.most)).topk(self.most)
        trust = (chances - self.least).relu().sqrt().numpy()
        names = np.array([*classes, *[""] * self.most], dtype=object)[rows.numpy()]
        return np.where(trust > 0, names, ""), trust


FEW, MANY = Guesses(5, 0.02), Guesses(12, 0.005)
"""Those of the point encoder, and those of the classifiers that see the whole room."""

Backbone = Callable[[Room], tuple[Tensor, Tensor]]
"""The point features and class logits of a room's objects."""


@dataclass(frozen=True, eq=False)
class RoomInput:
    """What the listener is told about the N objects of one room."""

    objects: Floats
    """(N, U)."""
    pairs: Floats
    """(N, N, F)."""
    boxes: Floats
    """(N, 6): centres and sizes in the room's own frame."""
    points: Floats
    """(N, P): the point encoder's features, zero for boxes."""
    labels: NDArray[np.object_]
    """(N, guesses): the given label and empty texts, or else the likeliest classes."""
    trust: Floats
    """(N, guesses): 1 for a given label, else the root of each class's probability."""

    def rows(self, rows: Ints) -> "RoomInput":
        """Only these objects, still described as part of the whole room."""
        pairs = self.pairs[rows[:, None], rows]
        return RoomInput(
            self.objects[rows],
            pairs,
            self.boxes[rows],
            self.points[rows],
            self.labels[rows],
            self.trust[rows],
        )

    def moved(self, angle: float, shift: Floats) -> "RoomInput":
        """The paper's features, which depend on the frame, after a turn and a shift."""
        objects, pairs = turned(self.objects, self.pairs, angle)
        objects[:, CENTRE] += shift
        return replace(self, objects=objects, pairs=pairs, boxes=objects[:, : SIZE.stop])


@dataclass(frozen=True, eq=False)
class RoomBatch:
    """R rooms, padded to N objects. Shapes are those of `RoomInput`, after R."""

    objects: Tensor
    pairs: Tensor
    boxes: Tensor
    points: Tensor
    label: Tensor
    """Rows of a table of labels."""
    trust: Tensor
    mask: Tensor
    """(R, N): true for real objects."""


@torch.no_grad()
def room_input(
    room: Room,
    config: ModelConfig,
    backbone: Backbone,
    guesses: Guesses = FEW,
    corrections: Tensor | None = None,
) -> RoomInput:
    """Everything about a room that no query changes. It must have at least one object.

    `corrections` are the corrector's logits, which replace the labels that it knows.
    """
    labels = np.full((len(room), guesses.most), "", dtype=object)
    labels[:, 0] = [plain_label(label) for label in room.labels]
    trust, blank = (labels != "").astype(np.float32), labels[:, 0] == ""
    points = np.zeros((len(room), config.points.width), dtype=np.float16)
    if corrections is not None:
        known = blank | np.isin(labels[:, 0], config.corrected)
        labels[known], trust[known] = guesses.of(corrections[known], config.corrected)
    if room.cloud is not None:
        features, logits = backbone(room)
        points[:] = features.float().cpu().numpy()
        labels[blank], trust[blank] = guesses.of(logits[blank], config.classes)
    survey, relative = Survey(room), config.listener.relative_geometry
    objects, pairs = describe(survey, labels[:, 0].tolist(), room.colors, relative)
    boxes = np.hstack([survey.centers, survey.sizes])
    return RoomInput(objects, pairs, boxes, points, labels, trust)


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
        boxes=stack([room.boxes for room in rooms]),
        points=stack([room.points for room in rooms]),
        label=stack(label, torch.int64),
        trust=stack([room.trust for room in rooms]),
        mask=torch.arange(int(counts.max()), device=device) < counts[:, None],
    )
