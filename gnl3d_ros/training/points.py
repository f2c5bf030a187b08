"""Pretraining of the point encoder, as a classifier of the objects in labelled clouds."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import islice

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import cross_entropy
from tqdm import trange

from gnl3d_ros.data.found import loosened
from gnl3d_ros.data.layout import furnish
from gnl3d_ros.data.scans import scan
from gnl3d_ros.models.object_points import ObjectPoints, object_points
from gnl3d_ros.models.pointnet import PointEncoder
from gnl3d_ros.models.text import plain_label
from gnl3d_ros.models.unet import SparseUNet
from gnl3d_ros.scene.room import Room

_HELD_OUT = 0.04  # of the rooms
_COLOURLESS = 0.4  # of the objects


@dataclass(frozen=True)
class PointTraining:
    """How long and how fast the point encoder learns."""

    rooms: int = 4500
    steps: int = 5000
    batch: int = 96
    """Objects. The UNet takes a whole room in each step."""
    learning_rate: float = 6e-3
    namer: bool = True
    """With PointNet++ and generated rooms, also train the namer, on as many rooms and steps."""

    def __post_init__(self) -> None:
        for name, least in (("rooms", 2), ("steps", 1), ("batch", 2)):
            if getattr(self, name) < least:
                raise ValueError(f"{name} must be at least {least}, not {getattr(self, name)}")
        if not self.learning_rate > 0:
            raise ValueError(f"learning_rate must be above 0, not {self.learning_rate}")


def held_out(rooms: int) -> int:
    """How many of these rooms are kept back, to measure a classifier on."""
    return max(int(_HELD_OUT * rooms), 1)


def train_point_encoder(
    encoder: PointEncoder | SparseUNet,
    classes: Sequence[str],
    settings: PointTraining,
    seed: int,
    device: torch.device | str,
    rooms: Sequence[Room] = (),
) -> float:
    """Train `encoder` from fresh weights on labelled clouds: `rooms`, or else generated ones.

    Returns its accuracy on the last few, which it has not seen. It is left on `device`, in
    evaluation mode.
    """
    if len(classes) != encoder.classify.out_features:
        raise ValueError(
            f"{len(classes)} classes for an encoder of {encoder.classify.out_features}"
        )
    rng, count = np.random.default_rng(seed), len(rooms) or settings.rooms
    if count < 2:
        raise ValueError("the point encoder needs at least two rooms with points")
    scans = iter(rooms) if rooms else _scans(count, rng)
    index = {name: row for row, name in enumerate(classes)}
    labelled = (
        (room, torch.tensor([index.get(plain_label(own), -1) for own in room.labels]))
        for room in scans
    )
    taught = islice(labelled, count - held_out(count))
    with torch.random.fork_rng(devices=[]):
        torch.default_generator.manual_seed(seed)
        if isinstance(encoder, SparseUNet):
            encoder.load_state_dict(SparseUNet(encoder.config, len(classes)).state_dict())
            steps = _by_room(encoder.to(device), list(taught), rng)
        else:
            encoder.load_state_dict(PointEncoder(encoder.config, len(classes)).state_dict())
            steps = _by_object(encoder.to(device), taught, settings.batch)
        fit(encoder, steps, settings)
    with torch.no_grad():
        right = [
            (encoder.describe(room)[1].argmax(dim=1).cpu() == labels)[labels >= 0]
            for room, labels in labelled
        ]
    return torch.cat(right).float().mean().item()


def fit(
    encoder: nn.Module,
    steps: Iterator[tuple[Tensor, Tensor]],
    settings: PointTraining,
    name: str = "point encoder",
) -> None:
    """Learn from `steps`, which gives logits and their classes."""
    optimizer = torch.optim.AdamW(encoder.parameters(), settings.learning_rate, weight_decay=0.05)
    schedule = torch.optim.lr_scheduler.OneCycleLR(
        optimizer, settings.learning_rate, total_steps=settings.steps + 1, pct_start=0.15
    )
    encoder.train()
    for _ in (bar := trange(settings.steps, desc=name)):
        logits, labels = next(steps)
        loss = cross_entropy(logits, labels.to(logits.device), label_smoothing=0.05)
        optimizer.zero_grad()
        loss.backward()
        optimizer.step()
        schedule.step()
        bar.set_postfix(loss=f"{loss.item():.2f}", refresh=False)
    encoder.eval()


def _by_object(
    encoder: PointEncoder, rooms: Iterable[tuple[Room, Tensor]], batch: int
) -> Iterator[tuple[Tensor, Tensor]]:
    known = [
        (object_points(room, encoder.config.points)[labels >= 0], labels[labels >= 0])
        for room, labels in rooms
    ]
    objects, labels = ObjectPoints.cat([o for o, _ in known]), torch.cat([c for _, c in known])
    if not len(labels):
        raise ValueError("the rooms hold none of the classes")
    while True:
        rows = torch.randint(len(labels), (batch,))
        yield encoder(varied(objects[rows]).to(encoder.classify.weight.device))[1], labels[rows]


def _by_room(
    encoder: SparseUNet, rooms: Sequence[tuple[Room, Tensor]], rng: np.random.Generator
) -> Iterator[tuple[Tensor, Tensor]]:
    if not (known := [(room, labels) for room, labels in rooms if (labels >= 0).any()]):
        raise ValueError("the rooms hold none of the classes")
    while True:
        room, labels = known[rng.integers(len(known))]
        yield encoder.describe(room, rng)[1][labels >= 0], labels[labels >= 0]


def _scans(count: int, rng: np.random.Generator) -> Iterator[Room]:
    for _ in trange(count, desc="scans"):
        items = [loosened(item, rng) for item in furnish(rng)]
        yield scan("generated", items, rng, wear=rng.uniform(0.3, 1.4))


def varied(objects: ObjectPoints) -> ObjectPoints:
    """Mirrored, stretched, reordered, and often without colour."""
    count, points = objects.xyz.shape[:2]
    order = torch.randperm(points)
    stretch = (0.07 * torch.randn(count, 1, 3)).exp()
    stretch[:, 0, 0] *= torch.randint(2, (count,)) * 2 - 1
    light = (objects.rgb[:, order] + 1) * (0.15 * torch.randn(count, 1, 1)).exp() - 1
    return ObjectPoints(
        xyz=objects.xyz[:, order] * stretch,
        rgb=light.clamp(max=1) * (torch.rand(count, 1, 1) > _COLOURLESS),
        radius=objects.radius * (0.06 * torch.randn(count)).exp(),
        height=objects.height * (0.08 * torch.randn(count)).exp() + 0.03 * torch.randn(count),
    )
