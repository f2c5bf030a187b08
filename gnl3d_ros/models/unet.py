"""A sparse-voxel 3D UNet in plain torch: AsphaltNet's backbone."""

from dataclasses import dataclass
from itertools import pairwise, product
from typing import Literal

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn.functional import pad

from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene.geometry import turn
from gnl3d_ros.scene.room import Room

_AROUND = torch.tensor(list(product((-1, 0, 1), repeat=3)))
_CHILDREN = torch.tensor(list(product((0, 1), repeat=3)))
_INPUTS = 5  # colour, height above the floor, and a one


@dataclass(frozen=True)
class UNetConfig:
    """Sizes of the UNet."""

    name: Literal["unet"] = "unet"
    voxel: float = 0.1
    """Metres."""
    widths: tuple[int, ...] = (24, 32, 48, 64)
    """One for each level. Each level's voxels are twice as long as the last one's."""
    blocks: int = 1
    """Residual blocks on each side of a level."""

    def __post_init__(self) -> None:
        if not (self.voxel > 0 and self.blocks > 0 and min(self.widths, default=0) > 0):
            raise ValueError("voxel, blocks and widths must be above 0")

    @property
    def width(self) -> int:
        """Of the feature that describes an object."""
        return self.widths[0]


def _keys(cells: Tensor) -> Tensor:
    return (cells[..., 0] << 42) + (cells[..., 1] << 21) + cells[..., 2]


def occupied(cells: Tensor) -> tuple[Tensor, Tensor]:
    """The distinct rows (V, 3) of whole-number `cells` in sorted order, and each one's row."""
    keys, rows = _keys(cells).unique(return_inverse=True)
    return cells.new_empty(len(keys), 3).index_copy_(0, rows, cells), rows


def find(cells: Tensor, wanted: Tensor) -> Tensor:
    """The row of each of `wanted` (..., 3) among sorted `cells`, or their count if it is empty."""
    keys, asked = _keys(cells), _keys(wanted)
    rows = torch.searchsorted(keys, asked).clamp(max=len(keys) - 1)
    return torch.where(keys[rows] == asked, rows, len(keys))


def _means(values: Tensor, rows: Tensor, count: int) -> Tensor:
    totals = values.new_zeros(count, values.shape[1]).index_add(0, rows, values)
    return totals / rows.bincount(minlength=count).clamp(min=1)[:, None]


class SparseConvolution(nn.Module):
    """A convolution that reads only occupied voxels, through a table of each one's inputs."""

    def __init__(self, inputs: int, outputs: int, taps: int = len(_AROUND)) -> None:
        super().__init__()
        self.linear = nn.Linear(taps * inputs, outputs)

    def forward(self, features: Tensor, table: Tensor) -> Tensor:
        """Features (V, C) and rows (W, taps), in which V is an empty voxel, to (W, outputs)."""
        taken = pad(features, (0, 0, 0, 1)).index_select(0, table.flatten())
        return self.linear(taken.view(len(table), -1))


class Residuals(nn.Module):
    """Residual blocks of two convolutions each."""

    def __init__(self, width: int, blocks: int) -> None:
        super().__init__()
        self.norms = nn.ModuleList(nn.LayerNorm(width) for _ in range(2 * blocks))
        self.layers = nn.ModuleList(SparseConvolution(width, width) for _ in range(2 * blocks))

    def forward(self, features: Tensor, around: Tensor) -> Tensor:
        for at in range(0, len(self.layers), 2):
            inner = self.layers[at](self.norms[at](features).relu(), around)
            features = features + self.layers[at + 1](self.norms[at + 1](inner).relu(), around)
        return features


class Level(nn.Module):
    """One resolution of the UNet, with every coarser one inside it."""

    def __init__(self, widths: tuple[int, ...], blocks: int) -> None:
        super().__init__()
        self.before, self.coarser = Residuals(widths[0], blocks), None
        for fine, coarse in pairwise(widths[:2]):
            self.down = SparseConvolution(fine, coarse, len(_CHILDREN))
            self.coarser = Level(widths[1:], blocks)
            self.up = nn.Linear(coarse, len(_CHILDREN) * fine)
            self.join, self.after = nn.Linear(2 * fine, fine), Residuals(fine, blocks)

    def forward(self, features: Tensor, cells: Tensor, around: Tensor) -> Tensor:
        """Features (V, C) of `cells` (V, 3), whose neighbours are `around`, to the same."""
        features = self.before(features, around)
        if self.coarser is None:
            return features
        parents, parent = occupied(cells >> 1)
        children = find(cells, 2 * parents[:, None] + _CHILDREN.to(cells.device))
        coarse = self.coarser(self.down(features, children), parents, neighbours(parents))
        x, y, z = (cells & 1).unbind(1)
        # With several threads, plain indexing would sum its gradient in no fixed order.
        spread = self.up(coarse).view(-1, features.shape[1])
        spread = spread.index_select(0, 8 * parent + 4 * x + 2 * y + z)
        return self.after(self.join(torch.cat([features, spread], dim=1)), around)


def neighbours(cells: Tensor) -> Tensor:
    """(V, 27): the rows around each of sorted `cells`."""
    return find(cells, cells[:, None] + _AROUND.to(cells.device))


class SparseUNet(nn.Module):
    """A room's cloud to a feature and a class for each object."""

    def __init__(self, config: UNetConfig, classes: int) -> None:
        super().__init__()
        self.config = config
        self.stem = SparseConvolution(_INPUTS, config.width)
        self.levels, self.norm = Level(config.widths, config.blocks), nn.LayerNorm(config.width)
        self.classify = nn.Linear(config.width, classes)

    def forward(self, xyz: Tensor, rgb: Tensor) -> Tensor:
        """Points (P, 3) with the floor at zero, and colours from -1 to 1, to (P, width)."""
        cells, rows = occupied((xyz / self.config.voxel).floor().long())
        inputs = _means(pad(torch.cat([rgb, xyz[:, 2:]], dim=1), (0, 1), value=1), rows, len(cells))
        around = neighbours(cells)
        features = self.norm(self.levels(self.stem(inputs, around), cells, around))
        return features.index_select(0, rows)

    def describe(self, room: Room, rng: np.random.Generator | None = None) -> tuple[Tensor, Tensor]:
        """Each object's mean feature (N, width), as in equation 1, and class logits (N, classes).

        With `rng`, the room is turned, stretched and shifted by chance.
        """
        if room.cloud is None:
            raise RoomError(f"room {room.name!r} holds boxes, and no points to encode")
        xyz = turn(room.cloud.xyz - [*room.centers[:, :2].mean(axis=0), room.floor], -room.heading)
        rgb = np.zeros_like(xyz) if room.cloud.rgb is None else room.cloud.rgb / 127.5 - 1
        if rng is not None:
            xyz = turn(xyz, rng.integers(4) * np.pi / 2 + rng.normal(0, 0.05))
            xyz = xyz * rng.lognormal(0, 0.07, 3) + rng.normal(0, (1, 1, 0.03))
            rgb = rgb * (rng.random() < 0.7)
        device = self.classify.weight.device
        points = self(*(torch.from_numpy(part).float().to(device) for part in (xyz, rgb)))
        owned = room.cloud.offsets[-1]
        owners = torch.from_numpy(room.cloud.instances(np.arange(len(room)))[:owned])
        features = _means(points[:owned].float(), owners.to(device), len(room))
        return features, self.classify(features)
