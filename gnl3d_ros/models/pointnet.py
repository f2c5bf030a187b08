"""PointNet++ (Qi and others, 2017) with single-scale grouping, in plain torch."""

from dataclasses import dataclass
from itertools import pairwise
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import max_pool2d

from gnl3d_ros.models.object_points import ObjectPoints, distorted, object_points
from gnl3d_ros.scene.room import Room

_MEASURES = 10
_BATCH = 256  # objects
_TIE_BREAK = 1e-4  # squared distance: far above rounding, far below the gaps between centres


@dataclass(frozen=True)
class PointNetConfig:
    """Sizes of the point encoder. The tuples hold one entry for each set abstraction level."""

    name: Literal["pointnet"] = "pointnet"
    points: int = 128
    centers: tuple[int, ...] = (32, 8)
    radii: tuple[float, ...] = (0.35, 0.8)
    neighbours: tuple[int, ...] = (8, 8)
    widths: tuple[tuple[int, ...], ...] = ((32, 48), (64, 96))
    global_widths: tuple[int, ...] = (128, 192)
    width: int = 256
    """Of the feature that describes an object."""
    measures: bool = True
    """Also read the object's size and its height above the floor, which the paper does not."""

    def __post_init__(self) -> None:
        if len({len(self.centers), len(self.radii), len(self.neighbours), len(self.widths)}) != 1:
            raise ValueError("centers, radii, neighbours and widths need one entry for each level")
        inputs = (self.points, *self.centers)
        for given, centers, neighbours in zip(inputs, self.centers, self.neighbours, strict=False):
            if not (0 < centers <= given and 0 < neighbours <= given):
                raise ValueError(f"a level's centers and neighbours must be from 1 to {given}")
        if not all((*self.widths, self.global_widths)):
            raise ValueError("each level needs at least one width")

    @classmethod
    def paper(cls) -> "PointNetConfig":
        """The sizes that GNL3D takes from 3D-VisTA."""
        return cls(
            points=1024,
            centers=(32, 16),
            radii=(0.2, 0.4),
            neighbours=(32, 32),
            widths=((64, 64, 128), (128, 128, 256)),
            global_widths=(256, 512, 768),
            width=768,
            measures=False,
        )


def farthest_points(xyz: Tensor, count: int) -> Tensor:
    """Rows (N, count) of points (N, P, 3), each as far as can be from those before it."""
    planes = xyz.transpose(1, 2).contiguous()
    # Earlier rows win ties, so rounding does not choose among the points of a regular grid.
    bonus = torch.linspace(_TIE_BREAK, 0, xyz.shape[1], device=xyz.device)
    gaps = torch.full_like(planes[:, 0], torch.inf)
    rows = [torch.zeros(len(xyz), 1, dtype=torch.long, device=xyz.device)]
    for _ in range(count - 1):
        last = planes.gather(2, rows[-1][:, None].expand(-1, 3, 1))
        gaps = torch.minimum(gaps, (planes - last).square().sum(dim=1) + bonus)
        rows.append(gaps.max(dim=1, keepdim=True).indices)
    return torch.cat(rows, dim=1)


def ball_query(xyz: Tensor, centers: Tensor, radius: float, count: int) -> Tensor:
    """Rows (N, C, count) of the first points (N, P, 3) within `radius` of centres (N, C, 3).

    A ball with fewer points repeats them. Each centre must be one of the points.
    """
    seen = (torch.cdist(centers, xyz) <= radius).cumsum(dim=2)
    ranks = torch.arange(count, device=xyz.device) % seen[..., -1:].clamp(min=1)
    return torch.searchsorted(seen, ranks + 1).clamp(max=xyz.shape[1] - 1)


def _take(values: Tensor, rows: Tensor) -> Tensor:
    """`rows` (N, ...) of each object's `values` (N, P, D), as (N, ..., D)."""
    starts = torch.arange(len(values), device=values.device) * values.shape[1]
    flat = (rows.flatten(1) + starts[:, None]).flatten()
    return values.flatten(0, 1).index_select(0, flat).view(*rows.shape, values.shape[2])


def _layers(*widths: int) -> nn.Sequential:
    layers: list[nn.Module] = []
    for narrow, wide in pairwise(widths):
        layers += [nn.Linear(narrow, wide, bias=False), nn.BatchNorm1d(wide), nn.ReLU(inplace=True)]
    return nn.Sequential(*layers)


class PointNet(nn.Module):
    """The same layers on each member of a set, then the maximum over the set."""

    def __init__(self, *widths: int) -> None:
        super().__init__()
        layers = _layers(*widths)
        # The last normalisation follows the maximum, where it has far fewer rows to read.
        self.before, self.after = layers[:-2], layers[-2:]
        self.width = widths[-1]

    def forward(self, sets: Tensor) -> Tensor:
        """(S, K, D) to (S, width)."""
        members = self.before(sets.flatten(0, 1)).unflatten(0, sets.shape[:2])
        # As a channels-last image, for which torch has a far faster maximum on a CPU.
        image = members[:, :, None].permute(0, 3, 1, 2)
        return self.after(max_pool2d(image, (sets.shape[1], 1)).flatten(1))


class SetAbstraction(nn.Module):
    """Sample centres, group the points round each, and describe each group."""

    def __init__(self, config: PointNetConfig, level: int, features: int) -> None:
        super().__init__()
        self.centers, self.radius = config.centers[level], config.radii[level]
        self.neighbours = config.neighbours[level]
        self.describe = PointNet(3 + features, *config.widths[level])

    def forward(self, xyz: Tensor, features: Tensor) -> tuple[Tensor, Tensor]:
        """Points (N, P, 3) with features (N, P, D) to centres (N, C, 3) with (N, C, width)."""
        # Which points group together must not depend on the precision of the layers.
        with torch.autocast(xyz.device.type, enabled=False):
            centers = _take(xyz, farthest_points(xyz, self.centers))
            rows = ball_query(xyz, centers, self.radius, self.neighbours)
            offsets = (_take(xyz, rows) - centers[:, :, None]) / self.radius
        groups = torch.cat([offsets.to(features.dtype), _take(features, rows)], dim=3)
        return centers, self.describe(groups.flatten(0, 1)).unflatten(0, rows.shape[:2])


class PointEncoder(nn.Module):
    """An object's points to a feature and a class. It has batch norm: `eval()` a frozen one."""

    def __init__(self, config: PointNetConfig, classes: int) -> None:
        super().__init__()
        self.config = config
        features = [6, *(widths[-1] for widths in config.widths)]
        self.levels = nn.ModuleList(
            SetAbstraction(config, level, features[level]) for level in range(len(config.centers))
        )
        self.whole = PointNet(3 + features[-1], *config.global_widths)
        measured = config.width // 2 if config.measures else 0
        self.measure = _layers(_MEASURES, measured, measured) if measured else None
        self.project = _layers(self.whole.width + measured, config.width)
        self.classify = nn.Linear(config.width, classes)

    def forward(self, objects: ObjectPoints) -> tuple[Tensor, Tensor]:
        """Features (N, width) and class logits (N, classes)."""
        xyz, features = objects.xyz, torch.cat([objects.xyz, objects.rgb], dim=2)
        for level in self.levels:
            xyz, features = level(xyz, features)
        features = self.whole(torch.cat([xyz.to(features.dtype), features], dim=2))
        if self.measure is not None:
            features = torch.cat([features, self.measure(_measures(objects))], dim=1)
        features = self.project(features)
        return features, self.classify(features)

    def describe(self, room: Room, rng: np.random.Generator | None = None) -> tuple[Tensor, Tensor]:
        """The same for the objects of a room, which `rng` distorts if it is given."""
        objects = object_points(room, self.config.points)
        return self.encode(distorted(objects, rng) if rng else objects)

    def encode(self, objects: ObjectPoints) -> tuple[Tensor, Tensor]:
        """The same for any number of objects, a batch at a time."""
        objects = objects.to(self.classify.weight.device)
        parts = [self(objects[at : at + _BATCH]) for at in range(0, len(objects), _BATCH)]
        features, logits = map(torch.cat, zip(*parts, strict=True))
        return features, logits


def _measures(objects: ObjectPoints) -> Tensor:
    """(N, 10): extents and spreads on a log scale, radius, and three heights above the floor."""
    radius, height = objects.radius[:, None], objects.height[:, None]
    planes = (objects.xyz * radius[:, None]).transpose(1, 2).contiguous()
    low, high = planes.amin(dim=2), planes.amax(dim=2)
    lengths = torch.cat([high - low, 3 * planes.square().mean(dim=2).sqrt(), radius], dim=1)
    heights = torch.cat([height + low[:, 2:], height, height + high[:, 2:]], dim=1)
    return torch.cat([(lengths + 0.05).log(), heights.clamp(-0.5, 3.0)], dim=1)
