"""The one path from a room's cloud to the point encoder's tensors."""

from collections.abc import Sequence
from dataclasses import dataclass, fields

import numpy as np
import torch
from torch import Tensor

from gnl3d_ros.errors import RoomError
from gnl3d_ros.scene.geometry import Floats, spread_rows, turn
from gnl3d_ros.scene.room import Room

_QUARTER_TURNS = np.arange(4) * np.pi / 2
_LEAST_RADIUS = 1e-3
_GOLDEN_RATIO = (1 + 5**0.5) / 2


@dataclass(frozen=True, eq=False)
class ObjectPoints:
    """P points of each of N objects."""

    xyz: Tensor
    """(N, P, 3), centred and scaled into the unit sphere."""
    rgb: Tensor
    """(N, P, 3) from -1 to 1; zero where there is no colour."""
    radius: Tensor
    """(N,): the metres that one unit of `xyz` stands for."""
    height: Tensor
    """(N,): the metres from the floor up to the origin of `xyz`."""

    def __len__(self) -> int:
        return len(self.xyz)

    def __getitem__(self, rows: Tensor | slice) -> "ObjectPoints":
        return ObjectPoints(*(getattr(self, part.name)[rows] for part in fields(self)))

    def to(self, device: torch.device | str) -> "ObjectPoints":
        return ObjectPoints(*(getattr(self, part.name).to(device) for part in fields(self)))

    @classmethod
    def cat(cls, groups: Sequence["ObjectPoints"]) -> "ObjectPoints":
        """The objects of all `groups`, in order."""
        return cls(*(torch.cat([getattr(g, part.name) for g in groups]) for part in fields(cls)))


def object_points(room: Room, count: int) -> ObjectPoints:
    """`count` points of each object, repeated where it has fewer, whatever the room's frame."""
    if room.cloud is None:
        raise RoomError(f"room {room.name!r} holds boxes, and no points to encode")
    # Grouping takes the first points in a ball, so a sensor's scan order must not show.
    mixed = np.argsort(np.arange(count) * _GOLDEN_RATIO % 1)
    rows = spread_rows(room.cloud.offsets, count)[:, mixed]
    xyz: Floats = room.cloud.xyz[rows].astype(np.float64)
    centers = xyz.mean(axis=1)
    xyz = turn(xyz - centers[:, None], -room.heading)
    radius = np.maximum(np.linalg.norm(xyz, axis=2).max(axis=1), _LEAST_RADIUS)
    xyz /= radius[:, None, None]
    xyz = turn(xyz, _quarter_turns(xyz)[:, None])
    rgb = np.zeros_like(xyz) if room.cloud.rgb is None else room.cloud.rgb[rows] / 127.5 - 1
    parts = (xyz, rgb, radius, centers[:, 2] - room.floor)
    return ObjectPoints(*(torch.from_numpy(part).float() for part in parts))


def _quarter_turns(xyz: Floats) -> Floats:
    """For each object (N, P, 3), the turn that puts its long side along x and its back at +y."""
    spread = (xyz[..., 0] ** 2 - xyz[..., 1] ** 2).mean(axis=1)
    # The first point, off the diagonals, decides for an object that is symmetric.
    lean = (xyz * xyz[..., 2:]).mean(axis=1) + 0.002 * turn(xyz[:, 0], 0.4)
    scores = [
        0.5 * np.cos(2 * angle) * spread + 2 * turn(lean, angle)[:, 1] for angle in _QUARTER_TURNS
    ]
    return _QUARTER_TURNS[np.argmax(scores, axis=0)]


def distorted(objects: ObjectPoints, rng: np.random.Generator) -> ObjectPoints:
    """Out of shape, so that the encoder errs more on generated objects, as on real ones."""
    count, strength = len(objects), rng.uniform(0.2, 1.0)

    def noise(scale: float, *shape: int) -> Tensor:
        return torch.from_numpy(rng.normal(0, scale * strength, (count, *shape))).float()

    return ObjectPoints(
        xyz=objects.xyz @ (torch.eye(3) + noise(0.2, 3, 3)) * noise(0.35, 1, 3).exp(),
        rgb=(objects.rgb + noise(0.25, 1, 1) * (objects.rgb != 0)).clamp(-1, 1),
        radius=objects.radius * noise(0.35).exp(),
        height=objects.height * noise(0.3).exp(),
    )
