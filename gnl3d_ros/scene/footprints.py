"""Boxes and rooms seen from above."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np
from numpy.typing import NDArray

from gnl3d_ros.scene.geometry import Floats, turn
from gnl3d_ros.scene.room import Room

_CORNERS = np.array([[1, 1], [-1, 1], [-1, -1], [1, -1]])

_extents: WeakKeyDictionary[Room, Floats] = WeakKeyDictionary()


@dataclass(frozen=True, eq=False)
class Footprints:
    """N rectangles: centres (N, 2), half sizes (N, 2) and yaws (N,)."""

    centers: Floats
    halves: Floats
    yaws: Floats

    @classmethod
    def of(cls, room: Room) -> "Footprints":
        return cls(room.centers[:, :2], room.sizes[:, :2] / 2, room.yaws)

    def __getitem__(self, rows: NDArray) -> "Footprints":
        return Footprints(self.centers[rows], self.halves[rows], self.yaws[rows])

    def corners(self) -> Floats:
        """(N, 4, 2), anticlockwise."""
        return self.centers[:, None] + turn(self.halves[:, None] * _CORNERS, self.yaws[:, None])

    def distances(self, xy: Floats) -> Floats:
        """(K, N) from points (K, 2); zero inside a rectangle."""
        beyond = np.maximum(np.abs(self._local(xy)) - self.halves, 0)
        return np.hypot(beyond[..., 0], beyond[..., 1])

    def entries(self, starts: Floats, end: Floats) -> Floats:
        """(K, N): how far along each line to `end`, from 0 to 1, it enters; infinite if never."""
        origins = self._local(starts)
        steps = self._local(end[None]) - origins
        steps[steps == 0] = 1e-12
        near, far = (-self.halves - origins) / steps, (self.halves - origins) / steps
        first, last = np.minimum(near, far), np.maximum(near, far)
        enters = np.maximum(np.maximum(first[..., 0], first[..., 1]), 0)
        leaves = np.minimum(np.minimum(last[..., 0], last[..., 1]), 1)
        return np.where(enters <= leaves, enters, np.inf)

    def _local(self, xy: Floats) -> Floats:
        """(K, N, 2): points in each rectangle's frame. On complex numbers a turn is a product."""
        places, centers = (own[:, 0] + 1j * own[:, 1].astype(float) for own in (xy, self.centers))
        return ((places[:, None] - centers) * np.exp(-1j * self.yaws))[..., None].view(np.float64)


def is_blank(room: Room) -> bool:
    """Whether the room has neither an object nor a point."""
    return not len(room.ids if room.cloud is None else room.cloud.xyz)


def extents(rooms: Sequence[Room]) -> Floats:
    """(2, R, 2): the least and the greatest x and y of each room. None may be blank."""
    return np.array([_extent(room) for room in rooms]).transpose(1, 0, 2)


def _extent(room: Room) -> Floats:
    if (extent := _extents.get(room)) is None:
        points = Footprints.of(room).corners() if room.cloud is None else room.cloud.xyz
        x, y = points[..., 0], points[..., 1]
        extent = _extents[room] = np.array([[x.min(), y.min()], [x.max(), y.max()]], dtype=float)
    return extent
